#include "load/lane.hpp"

#ifdef PAWL_CLIENT_TLS
#include "lane_link.hpp"
#endif

namespace pawl::cli {

#ifdef PAWL_CLIENT_TLS
namespace {

protocol::Lane::Micros laneTime() {
    const auto now = std::chrono::steady_clock::now().time_since_epoch();
    return std::chrono::duration_cast<std::chrono::microseconds>(now).count();
}

}  // namespace

LoadLane::LoadLane() = default;

void LoadLane::open(asio::io_context& io, const asio::ip::tcp::endpoint& dialled,
                    const wire::LaneOffer& offer, std::function<void(protocol::ByteView)> onBytes) {
    close();
    const auto port = offer.port == 0 ? dialled.port() : static_cast<std::uint16_t>(offer.port);
    link_ = client::LaneLink::open(io, {dialled.address(), port}, offer,
                                   [this, onBytes = std::move(onBytes)] {
                                       lane_.setPathUp(link_->isUp());
                                       for (const Bytes& datagram : link_->takeDatagrams()) {
                                           onBytes(lane_.fromDatagram(datagram, laneTime()));
                                       }
                                   });
}

void LoadLane::close() {
    if (link_) link_->close();
    link_.reset();
}

void LoadLane::wrote(protocol::ByteView bytes) {
    lane_.wrote(bytes, laneTime());
    if (!link_) return;
    link_->tend();
    lane_.setPathUp(link_->isUp());
    while (const Optional<Bytes> datagram = lane_.nextDatagram(laneTime())) link_->send(*datagram);
}
#else
LoadLane::LoadLane() {
    throw Error(ErrorCode::invalid, "--lane needs a build with -DPAWL_CLIENT_TLS=ON");
}

void LoadLane::open(asio::io_context& /*io*/, const asio::ip::tcp::endpoint& /*dialled*/,
                    const wire::LaneOffer& /*offer*/,
                    std::function<void(protocol::ByteView)> /*onBytes*/) {}
void LoadLane::close() {}
void LoadLane::wrote(protocol::ByteView /*bytes*/) {}
#endif

}  // namespace pawl::cli

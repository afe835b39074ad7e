#include "net/lane/lane_port.hpp"

#include "net/lane/lane_stream.hpp"
#include "net/lane/psk_path.hpp"
#include "net/lane/random_bytes.hpp"
#include "net/lane/webrtc_path.hpp"
#include "psk_session.hpp"

namespace pawl::server {

void LanePort::open(const ServerOptions& options, bool anyPortWillDo) {
    try {
        socket_ =
            std::make_shared<UdpSocket>(options.host, options.lane.port.value_or(options.port));
    } catch (const Error&) {
        if (!anyPortWillDo) throw;
        socket_ = std::make_shared<UdpSocket>(options.host, 0);
    }
    kinds_.push_back(makePskPathKind());
    kinds_.push_back(makeWebRtcPathKind());
    advertised_.host = options.lane.publicHost;
    // 0 stands for the port that the client dialled, which is right behind a mapping of ports too.
    const std::uint16_t own = socket_->port() == options.port ? 0 : socket_->port();
    advertised_.port = options.lane.publicPort.value_or(own);
    table_->setSocket(socket_);
    reader_ = std::thread([this] { readPackets(); });
    number_ = socket_->port();
}

void LanePort::stop() {
    if (!reader_.joinable()) return;
    number_ = 0;
    socket_->interrupt();
    reader_.join();
    table_->setSocket(nullptr);
    socket_.reset();
}

void LanePort::readPackets() {
    while (const Optional<UdpSocket::Packet> packet = socket_->receive()) {
        Optional<LaneId> lane;
        for (const std::unique_ptr<PathKind>& kind : kinds_) {
            if (!lane && !packet->bytes.empty()) lane = kind->laneOf(packet->bytes);
        }
        table_->sort(lane, *packet, steadyNow());
    }
}

void LanePort::offer(Connection& connection, const wire::Hello& hello, std::size_t helloBytes) {
    if (number_ == 0) return;
    wire::LaneOffer offer = advertised_;
    offer.id = secureRandomBytes(dtls::laneIdBytes);
    offer.key = secureRandomBytes(dtls::keyBytes);
    const auto end = std::make_shared<LaneEnd>(table_, laneIdOf(offer.id), connection.strand(),
                                               helloBytes + connection.undeliveredBytes());
    for (const std::unique_ptr<PathKind>& kind : kinds_) {
        std::unique_ptr<SecurePath> path = kind->open(hello, offer, *end);
        if (!path) continue;
        connection.wrapStream([&](std::unique_ptr<Stream> stream) {
            return end->join(std::move(stream), std::move(path));
        });
        connection.send(makeFrame(offer));
        ++table_->counters().offers;
        return;
    }
}

}  // namespace pawl::server

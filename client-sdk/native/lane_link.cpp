#include "lane_link.hpp"

namespace pawl::client {
namespace {

constexpr std::size_t maxUnreadDatagrams = 256;
/// The server sends a Status twice a second, so a longer silence may mean that our address is gone.
constexpr std::chrono::steady_clock::duration leastPatience = std::chrono::milliseconds(1500);
constexpr std::chrono::steady_clock::duration mostPatience = std::chrono::seconds(12);
constexpr auto leastSocketLife = std::chrono::milliseconds(250);

/// Windows reports as a reset what others report as a refusal.
bool isPortClosed(asio::error_code error) {
    return error == asio::error::connection_refused || error == asio::error::connection_reset;
}

/// The socket's address has gone, as when a phone leaves its Wi-Fi.
bool isUnroutable(asio::error_code error) {
    return error && error != asio::error::would_block && error != asio::error::message_size &&
           error != asio::error::no_buffer_space && !isPortClosed(error);
}

}  // namespace

std::shared_ptr<LaneLink> LaneLink::open(asio::io_context& io,
                                         const asio::ip::udp::endpoint& server,
                                         const wire::LaneOffer& offer,
                                         std::function<void()> onNews) {
    if (offer.id.size() != dtls::laneIdBytes || offer.key.size() != dtls::keyBytes) return nullptr;
    try {
        auto link = std::make_shared<LaneLink>(io, server, offer, std::move(onNews));
        link->bind();
        link->session_.start();
        link->flush();
        return link;
    } catch (const Error&) {
        return nullptr;
    }
}

LaneLink::LaneLink(asio::io_context& io, asio::ip::udp::endpoint server,
                   const wire::LaneOffer& offer, std::function<void()> onNews)
    : socket_(io),
      server_(std::move(server)),
      id_(offer.id),
      session_(dtls::Side::client, offer.key),
      onNews_(std::move(onNews)),
      patience_(leastPatience) {}

void LaneLink::bind() {
    close();
    boundAt_ = Clock::now();
    asio::error_code error;
    // Connecting picks the address that now leads to the server, and shuts out other senders.
    error = socket_.connect(server_, error);
    if (!error) error = socket_.non_blocking(true, error);
    unroutable_ = static_cast<bool>(error);
    error ? close() : listen();
}

void LaneLink::close() {
    ++generation_;
    asio::error_code ignored;
    ignored = socket_.close(ignored);
}

void LaneLink::listen() {
    socket_.async_wait(asio::socket_base::wait_read, [self = shared_from_this(),
                                                      generation = generation_](auto error) {
        if (generation != self->generation_) return;
        for (std::size_t count = 0; !error && count < maxUnreadDatagrams; ++count) {
            const std::size_t size = self->socket_.receive(asio::buffer(self->incoming_), 0, error);
            if (!error) self->take(std::span(self->incoming_).first(size));
        }
        self->unroutable_ = self->unroutable_ || isUnroutable(error);
        if (!self->unroutable_) self->listen();
        if (self->onNews_ && self->hasNews()) self->onNews_();
    });
}

void LaneLink::take(protocol::ByteView packet) {
    for (const Bytes& message : session_.receive(packet)) {
        heardAt_ = Clock::now();
        patience_ = leastPatience;
        const auto kind = static_cast<dtls::MessageKind>(message[0]);
        const protocol::ByteView body = std::span(message).subspan(1);
        if (kind == dtls::MessageKind::challenge) {
            session_.send(dtls::MessageKind::response, body);
        } else if (kind == dtls::MessageKind::datagram && received_.size() < maxUnreadDatagrams) {
            received_.emplace_back(body.begin(), body.end());
        }
    }
    flush();
}

void LaneLink::send(protocol::ByteView datagram) {
    session_.send(dtls::MessageKind::datagram, datagram);
    flush();
}

void LaneLink::flush() {
    for (const Bytes& records : session_.takePackets()) {
        const std::size_t least = session_.established() ? 0 : dtls::paddedPacketBytes;
        Bytes packet(std::max(least, dtls::nativeHeaderBytes + records.size()));
        packet[0] = dtls::nativeMark;
        std::copy(id_.begin(), id_.end(), packet.begin() + 1);
        std::copy_backward(records.begin(), records.end(), packet.end());
        asio::error_code error;
        socket_.send(asio::buffer(packet), 0, error);
        unroutable_ = unroutable_ || isUnroutable(error);
    }
}

void LaneLink::tend() {
    if (session_.failed()) {
        close();
        return;
    }
    const Clock::time_point now = Clock::now();
    if (unroutable_ && now - boundAt_ > leastSocketLife) {
        bind();
    } else if (now - std::max(boundAt_, heardAt_) > patience_) {
        patience_ = std::min(2 * patience_, mostPatience);
        bind();
    }
    session_.retransmit();
    flush();
}

}  // namespace pawl::client

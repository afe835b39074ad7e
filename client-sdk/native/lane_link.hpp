// The client's end of a lane's path: DTLS on a UDP socket. It never waits, and reports no failure,
// since the connection goes on without it.
#pragma once

#include <asio/io_context.hpp>
#include <asio/ip/udp.hpp>

#include "pawl/client/types.hpp"
#include "psk_session.hpp"

namespace pawl::client {

/// Its handlers keep it alive, so `close` it before letting go.
class LaneLink : public std::enable_shared_from_this<LaneLink> {
public:
    /// Null if the offer or this OpenSSL is unfit. `onNews` runs in `io` when a datagram has come.
    static std::shared_ptr<LaneLink> open(asio::io_context& io,
                                          const asio::ip::udp::endpoint& server,
                                          const wire::LaneOffer& offer,
                                          std::function<void()> onNews = {});
    LaneLink(asio::io_context& io, asio::ip::udp::endpoint server, const wire::LaneOffer& offer,
             std::function<void()> onNews);

    [[nodiscard]] bool isUp() const { return session_.established(); }
    [[nodiscard]] bool hasNews() const { return !received_.empty(); }
    std::vector<Bytes> takeDatagrams() { return std::exchange(received_, {}); }
    void send(protocol::ByteView datagram);
    /// Call it often, after polling `io`: it repeats the handshake, and notices a dead socket.
    void tend();
    void close();

private:
    using Clock = std::chrono::steady_clock;

    void bind();
    void listen();
    void take(protocol::ByteView packet);
    void flush();

    asio::ip::udp::socket socket_;
    asio::ip::udp::endpoint server_;
    Bytes id_;
    dtls::PskSession session_;
    std::function<void()> onNews_;
    /// Counts the sockets, so that a late handler of an old one does nothing.
    std::uint64_t generation_ = 0;
    Clock::time_point boundAt_;
    Clock::time_point heardAt_;
    Clock::duration patience_;
    bool unroutable_ = false;
    std::array<std::uint8_t, 1500> incoming_{};
    std::vector<Bytes> received_;
};

}  // namespace pawl::client

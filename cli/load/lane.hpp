// The datagram lane of one of `pawl load`'s clients, on the SDK's own path.
#pragma once

#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>

#include "pawl/protocol/lane.hpp"
#include "pawl/protocol/wire.hpp"

namespace pawl::client {
class LaneLink;
}  // namespace pawl::client

namespace pawl::cli {

class LoadLane {
public:
    /// Throws Error if this build's client has no OpenSSL.
    LoadLane();

    /// It writes only to the dialled host, whatever the offer says, so that load stays on loopback.
    /// `onBytes` gets those of the stream that the lane brings first.
    void open(asio::io_context& io, const asio::ip::tcp::endpoint& dialled,
              const wire::LaneOffer& offer, std::function<void(protocol::ByteView)> onBytes);
    void close();
    [[nodiscard]] bool isActive() const { return lane_.state() == protocol::LaneState::active; }

    [[nodiscard]] protocol::ByteView fromStream(protocol::ByteView bytes) {
        return lane_.fromStream(bytes);
    }
    /// Also sends whatever else is due, so call it often, even with no bytes.
    void wrote(protocol::ByteView bytes);

private:
    protocol::Lane lane_;
    std::shared_ptr<client::LaneLink> link_;
};

}  // namespace pawl::cli

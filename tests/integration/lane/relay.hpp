// Stands between one client and a server on loopback, for TCP and UDP on one port as a NAT would.
// It has no thread: nothing moves between calls of `pump`.
#pragma once

#include <deque>
#include <functional>
#include <string>

#include "pawl/protocol/codec.hpp"

namespace pawl::test {

/// It never waits, and is connected if it is given a peer.
class LoopbackSocket {
public:
    explicit LoopbackSocket(int descriptor);
    static LoopbackSocket udp(std::uint16_t port = 0);
    static LoopbackSocket to(int type, const std::string& host, std::uint16_t port);
    LoopbackSocket(const LoopbackSocket&) = delete;
    LoopbackSocket(LoopbackSocket&& other) noexcept;
    LoopbackSocket& operator=(const LoopbackSocket&) = delete;
    LoopbackSocket& operator=(LoopbackSocket&& other) noexcept;
    ~LoopbackSocket();

    [[nodiscard]] int descriptor() const { return descriptor_; }
    [[nodiscard]] std::uint16_t port() const;
    void send(protocol::ByteView bytes) const;
    /// Nothing if nothing has come, and empty at a stream's end.
    [[nodiscard]] Optional<Bytes> receive() const;

private:
    int descriptor_;
};

class Relay {
public:
    /// One of the addresses from which the server hears the client's packets.
    struct Outlet {
        LoopbackSocket socket;
        std::size_t bytesToServer = 0;
        std::size_t bytesFromServer = 0;
    };
    /// False drops the packet.
    using Filter = std::function<bool(const Bytes& packet)>;

    Relay();

    [[nodiscard]] std::uint16_t port() const { return listener_.port(); }
    void aimAt(std::string host, std::uint16_t streamPort, std::uint16_t lanePort);
    void pump();
    /// Only the new outlet passes packets on from now. The old ones still count them.
    Outlet& changeAddress();
    void breakStream();

    Filter toServer = [](const Bytes& /*packet*/) { return true; };
    Filter toClient = toServer;
    bool holdsStream = false;
    std::deque<Outlet> outlets;
    /// Each port that the client has sent packets from, in order.
    std::vector<std::uint16_t> clientPorts;
    Bytes lastFromClient;
    std::size_t largestPacket = 0;

private:
    void pumpStream();
    void pumpPackets();

    LoopbackSocket listener_{-1};
    LoopbackSocket inlet_{-1};
    LoopbackSocket clientStream_{-1};
    LoopbackSocket serverStream_{-1};
    std::string host_;
    std::uint16_t streamPort_ = 0;
    std::uint16_t lanePort_ = 0;
};

}  // namespace pawl::test

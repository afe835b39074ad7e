// A UDP socket that knows which of the host's addresses each packet was written to.
#pragma once

#include <atomic>
#include <string>

#include "net/lane/route.hpp"
#include "pawl/protocol/codec.hpp"

namespace pawl::server {

class UdpSocket {
public:
    struct Packet {
        Route route{};
        /// Valid until the next `receive`. Empty if the packet was too large.
        protocol::ByteView bytes{};
    };

    /// Port 0 picks a free one. Throws Error.
    UdpSocket(const std::string& host, std::uint16_t port);

    [[nodiscard]] std::uint16_t port() const { return port_; }
    /// For one thread. It waits for a packet, and gives nothing once it has been interrupted.
    Optional<Packet> receive();
    /// From any thread. It never waits, and gives false if the packet was dropped.
    [[nodiscard]] bool send(const Route& to, protocol::ByteView packet) const;
    /// From any thread, and for good.
    void interrupt();

private:
    class Descriptor {
    public:
        Descriptor() = default;
        Descriptor(const Descriptor&) = delete;
        Descriptor(Descriptor&&) = delete;
        Descriptor& operator=(const Descriptor&) = delete;
        Descriptor& operator=(Descriptor&&) = delete;
        ~Descriptor() { reset(-1); }

        void reset(int number);
        [[nodiscard]] int get() const { return number_; }

    private:
        int number_ = -1;
    };

    Optional<Packet> receiveNow();

    Descriptor socket_;
    /// A pipe, whose closing ends the wait for a packet.
    Descriptor interruptReader_;
    Descriptor interruptWriter_;
    std::atomic<bool> interrupted_ = false;
    bool ipv6_ = false;
    std::uint16_t port_ = 0;
    std::array<std::uint8_t, 1500> incoming_{};
};

}  // namespace pawl::server

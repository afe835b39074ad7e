// WebRTC's data channel (RFC 8831): SCTP from usrsctp, as packets in and packets out.
#pragma once

#include <chrono>

#include "pawl/protocol/reflect.hpp"

struct socket;

namespace pawl::server {

/// Stream 0 of an association between ports 5000, which both ends have agreed on beforehand. Its
/// messages are unordered, and are sent at once or never. Each may be used from its own thread.
class DataChannel {
public:
    /// SCTP's common header, and that of one DATA chunk.
    static constexpr std::size_t overheadBytes = 28;
    /// Sending drops a message while this much is unacknowledged.
    static constexpr std::size_t windowBytes = 48 << 10;

    /// Starts to connect. It neither gives a packet nor takes a message of over `packetBytes`.
    /// Throws Error.
    explicit DataChannel(std::size_t packetBytes);
    DataChannel(const DataChannel&) = delete;
    DataChannel& operator=(const DataChannel&) = delete;
    ~DataChannel();

    /// Gives the messages that the packet completes.
    [[nodiscard]] std::vector<Bytes> receive(protocol::ByteView packet);
    /// Whether it was taken.
    bool send(protocol::ByteView message);
    /// Call it after the two above, and a few times a second. It also runs the timers of all
    /// channels, so all must use one clock.
    [[nodiscard]] std::vector<Bytes> takePackets(std::chrono::nanoseconds now);

private:
    struct Outlet;
    class Stack;

    bool connect();
    void release();

    Outlet* outlet_ = nullptr;
    struct socket* socket_ = nullptr;
    /// The rest of a message that is too large is still to be read.
    bool discarding_ = false;
};

}  // namespace pawl::server

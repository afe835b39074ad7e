// The datagram lane: a second, redundant carrier of a connection's byte stream.
//
// Everything still goes over TCP or WebSocket. Datagrams repeat the latest bytes by their offset,
// and the receiver takes each byte from whichever brings it first, so a lost segment no longer
// holds up those behind it. Both ends use this class. It does no I/O, and trusts the transport to
// authenticate datagrams. docs/datagrams.md has the format.
#pragma once

#include <memory>

#include "pawl/protocol/reflect.hpp"

namespace pawl::protocol {

/// 1,200 bytes on the wire, less 100 for IPv6, UDP and DTLS.
inline constexpr std::size_t defaultLanePacketBytes = 1100;
inline constexpr std::size_t minLanePacketBytes = 128;
/// A larger datagram is malformed.
inline constexpr std::size_t maxLanePacketBytes = 1400;
/// The lane gives out no byte that is further than this ahead of the stream.
inline constexpr std::size_t maxLaneLeadBytes = 64 << 10;

enum class LaneState : std::uint8_t {
    /// The transport has no path.
    down,
    /// The peer has not answered yet, or has stopped. Only probes are sent.
    probing,
    active,
    /// It sends fewer copies, or only probes.
    congested,
};
constexpr auto namesOf(LaneState /*tag*/) {
    return nameList("down", "probing", "active", "congested");
}

/// Counts since the lane was made. Sizes leave out the transport's overhead.
struct LaneStatistics {
    std::uint64_t datagramsSent = 0;
    std::uint64_t bytesSent = 0;
    std::uint64_t datagramsReceived = 0;
    std::uint64_t bytesReceived = 0;
    /// Of those sent, by the peer's reports.
    std::uint64_t datagramsLost = 0;
    /// Of those received. They have no effect.
    std::uint64_t datagramsMalformed = 0;
    /// Bytes that came by the lane before the stream brought them.
    std::uint64_t bytesFirst = 0;
    /// Bytes that were written while it had a path, and that it left to the stream.
    std::uint64_t bytesSkipped = 0;
    /// How often it became congested.
    std::uint64_t backoffs = 0;
    /// These two are as of now. The round trip is 0 until it is known.
    std::int64_t roundTripMicros = 0;
    std::size_t packetBytes = 0;
};

/// One for each connection. After any other call, send what `nextDatagram` gives until it gives
/// nothing, and do so again at `nextWake`.
class Lane {
public:
    /// On a steady clock, from any origin.
    using Micros = std::int64_t;

    /// For a stream that has already carried this many bytes of frames each way.
    explicit Lane(std::uint64_t written = 0, std::uint64_t read = 0);
    Lane(const Lane&) = delete;
    Lane(Lane&& other) noexcept;
    Lane& operator=(const Lane&) = delete;
    Lane& operator=(Lane&& other) noexcept;
    ~Lane();

    /// Tell it of every byte that is given to the stream, in order, with or without a path.
    void wrote(ByteView bytes, Micros now);

    /// Pass it every byte that the stream brings. These two give the bytes that are new, in order.
    /// The view lasts until the next call of either, and no longer than the argument.
    [[nodiscard]] ByteView fromStream(ByteView bytes);
    /// Never throws: a malformed datagram is counted and dropped.
    [[nodiscard]] ByteView fromDatagram(ByteView datagram, Micros now);

    [[nodiscard]] Optional<Bytes> nextDatagram(Micros now);
    /// When it may next have a datagram, if nothing else happens. It may have passed.
    [[nodiscard]] Optional<Micros> nextWake() const;

    /// Whether the transport can carry datagrams. It starts down.
    void setPathUp(bool up);
    /// Turn it off while the stream is not being read: datagrams then bring no bytes.
    void setReading(bool reading);
    /// The largest datagram that the transport takes. It is clamped to the limits above.
    void setPacketBytes(std::size_t bytes);

    [[nodiscard]] LaneState state() const;
    [[nodiscard]] LaneStatistics statistics() const;

private:
    class Ends;
    std::unique_ptr<Ends> ends_;
};

}  // namespace pawl::protocol

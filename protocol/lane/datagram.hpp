// The layout of a lane's datagram, which docs/datagrams.md describes.
#pragma once

#include "pawl/protocol/lane.hpp"

namespace pawl::protocol::lane {

/// How many datagrams before the newest a receipt tells of.
inline constexpr std::uint64_t receiptSpan = 28;
/// It stands for this long or longer.
inline constexpr std::uint64_t maxHeldMillis = 255;
/// For a range's offset and size.
inline constexpr std::size_t maxRangeHeadBytes = 10;

/// Which of the peer's datagrams have come.
struct Receipt {
    /// 0 if none has.
    std::uint64_t newest = 0;
    /// Since that one came.
    std::uint64_t heldMillis = 0;
    /// Bit N is set if the one numbered `newest` - 1 - N has not.
    std::uint64_t missing = 0;
    bool operator==(const Receipt&) const = default;
};

struct Header {
    /// Asks for an answer at once.
    bool probe = false;
    /// Counts from 1.
    std::uint64_t number = 0;
    Receipt receipt{};
    /// How much of the peer's stream the sender has, by either carrier.
    std::uint64_t acknowledged = 0;
    bool operator==(const Header&) const = default;
};

struct StreamRange {
    std::uint64_t offset = 0;
    ByteView bytes{};
};

struct Datagram {
    Header header{};
    std::vector<StreamRange> ranges{};
};

/// A datagram is a header and then any number of ranges.
void appendHeader(Bytes& datagram, const Header& header);
void appendRange(Bytes& datagram, const StreamRange& range);

/// Nothing if it is malformed. The ranges point into `bytes`.
Optional<Datagram> parseDatagram(ByteView bytes);

}  // namespace pawl::protocol::lane

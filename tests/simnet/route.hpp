// What the network between one client and the server does to their traffic.
#pragma once

#include "pawl/protocol/lane.hpp"
#include "simnet/random.hpp"

namespace pawl::simnet {

using Micros = protocol::Lane::Micros;
constexpr Micros millis = 1000;
constexpr Micros seconds = 1000 * millis;

/// What strikes datagrams alone.
struct DatagramFaults {
    bool blocked = false;
    unsigned duplicatePercent = 0;
    /// Larger ones vanish.
    std::size_t maxBytes = 1500;
    /// A bottleneck, unless it is 0. It drops what would wait for longer than `maxQueueTime`.
    std::int64_t bytesPerSecond = 0;
    Micros maxQueueTime = 500 * millis;
};

/// It may change at any time.
struct Route {
    /// Each way. Jitter reorders datagrams.
    Micros delay = 5 * millis;
    Micros jitter = 0;
    /// How much the server can have on its way, or unread, before it gets a backlog.
    std::size_t windowBytes = 64 << 10;
    /// Nothing gets through, and neither end is told.
    bool partitioned = false;
    /// Each way. A datagram vanishes, and a segment holds up the stream until it is sent again.
    unsigned lossPercent = 0;
    DatagramFaults datagrams{};
};

}  // namespace pawl::simnet

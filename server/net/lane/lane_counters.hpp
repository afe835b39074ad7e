#pragma once

#include <atomic>
#include <cstdint>

namespace pawl::server {

/// Of all lanes together, for /metrics. Any thread may use them.
struct LaneCounters {
    using Count = std::atomic<std::uint64_t>;

    Count offers = 0;
    /// Those whose client is answering now.
    Count up = 0;
    Count addressChanges = 0;
    Count packetsReceived = 0;
    Count bytesReceived = 0;
    Count packetsSent = 0;
    Count bytesSent = 0;

    /// Packets that came, and named no lane or were past their lane's allowance.
    Count droppedUnknown = 0;
    Count droppedOverLimit = 0;
    /// Packets that were not sent: to an unproven address, or for the socket's refusal.
    Count droppedUnproven = 0;
    Count droppedUnsent = 0;

    /// Sums of protocol::LaneStatistics.
    Count datagramsLost = 0;
    Count bytesFirst = 0;
    Count backoffs = 0;
};

}  // namespace pawl::server

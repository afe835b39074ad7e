// What a journal holds, read without simulating it.
#pragma once

#include "pawl/replay/recording.hpp"

namespace pawl::replay {

struct JournalSummary {
    Tick firstTick = 0;
    Tick lastTick = 0;
    /// As recorded at `lastTick`.
    std::uint64_t hash = 0;
    std::uint64_t keyframes = 0;
    std::uint64_t commands = 0;
    std::uint64_t events = 0;
    /// Of those who wrote it, each listed once, in the order of first use.
    std::vector<std::uint32_t> revisions{};
    std::vector<std::string> builds{};
    bool hasTornTail = false;
};

/// Reads every record. Throws Error on damage.
JournalSummary summarize(Recording& journal);

/// Reads only the last segment, and stops at any damage in it.
Tick lastReadableTick(Recording& journal);

}  // namespace pawl::replay

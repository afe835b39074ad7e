// Copies a part of a journal. Neither function changes its input or overwrites a recording.
#pragma once

#include "pawl/replay/recording.hpp"

namespace pawl::replay {

/// Both ends are included.
struct TickRange {
    Tick first = 0;
    Tick last = 0;
    bool operator==(const TickRange&) const = default;
};

struct Cut {
    TickRange ticks{};
    std::size_t bytes = 0;
};

/// Writes ticks `from` to `to` as one new file, which starts at the last keyframe at or before
/// `from`. Throws Error on damage, or if the journal has none of those ticks.
Cut cut(Recording& journal, const std::string& file, Tick from = 0, Tick to = lastTick);

/// Copies all that can be read to a new folder, which a server can resume. Returns each unbroken
/// range of ticks that it kept, and tells `onDamage` of each place that it skipped. Throws Error if
/// no keyframe can be read.
std::vector<TickRange> salvage(Recording& journal, const std::string& folder,
                               const Warn& onDamage = {});

}  // namespace pawl::replay

// Checks that this build gets the hashes that a journal recorded.
#pragma once

#include "pawl/replay/replayer.hpp"

namespace pawl::replay {

struct Verification {
    /// False if it stopped at a wrong hash. The replayer then stands at that entry.
    bool matches = true;
    /// Ticks whose hash was right. Those of another simulation revision cannot be checked.
    Tick checkedTicks = 0;
};

/// Checks the entry that `replayer` stands at, and each one after it up to tick `to`. `visit` sees
/// each before it is checked. Throws Error on damage.
Verification verify(Replayer& replayer, Tick to = lastTick,
                    const std::function<void(const Replayer&)>& visit = {});

}  // namespace pawl::replay

// Runs shared rules against a journal, to find where they part from those that it was made with.
#pragma once

#include "pawl/replay/replayer.hpp"
#include "pawl/rules/game.hpp"

namespace pawl::replay {

struct RulesDifference {
    /// As the rules see it: the commands apply to the world at this tick.
    Tick tick = 0;
    /// Among those that the rules issued in that tick, from 0.
    std::size_t command = 0;
    /// Either is empty if that side issued fewer.
    Optional<Command> recorded{};
    Optional<Command> issued{};
    /// What the rules threw, or that they finished the match early.
    Optional<std::string> failure{};
};

/// Goes from the keyframe that `replayer` stands at up to tick `to`, or to the first difference.
/// Throws Error on damage.
Optional<RulesDifference> checkRules(Replayer& replayer, rules::SharedRules& rules,
                                     Tick to = lastTick);

}  // namespace pawl::replay

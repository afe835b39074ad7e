// Holds a player's operations to the room's build rules.
#pragma once

#include "simulation.hpp"

namespace pawl {

/// Throws Error if the operation breaks a rule. Its sender has been authorized. A push that passes
/// is added to the sender's tally.
void vetAgainstBuildRules(Simulation& sim, PlayerId sender, const Operation& operation);

}  // namespace pawl

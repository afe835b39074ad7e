// The Lua rules that some seeds play under.
#pragma once

#include "simnet/seeded/audit.hpp"

namespace pawl::simnet {

/// Each press spawns and signals, and each of the ball's touches counts. `faulty` ones issue the
/// same, and then fail.
protocol::RulesFile yardRules(bool faulty = false);

/// Running the rules through the whole journal must give every hash in it. So no restart has lost
/// or repeated an event, or a tick of the rules.
void auditRules(const Disk& disk, Tally& tally);

}  // namespace pawl::simnet

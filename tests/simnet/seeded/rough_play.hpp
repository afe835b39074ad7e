// What a player who means harm sends, within the quotas.
#pragma once

#include <span>

#include "pawl/commands.hpp"
#include "simnet/random.hpp"
#include "simnet/seeds.hpp"

namespace pawl::simnet {

/// A flood of messages, a heap of overlapping shapes, or a batch of teleports. `own` is the
/// player's bodies, oldest first. Its messages are on a channel that no client has.
std::vector<Operation> roughCommand(Random& random, std::span<const Id> own, Tally& tally);

}  // namespace pawl::simnet

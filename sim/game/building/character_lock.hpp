// Under build rules, a player may move a character and do nothing else to it, whatever they may do
// to other bodies. Otherwise each power that a game grants for vehicles would let its heroes fly.
#pragma once

#include "simulation.hpp"

namespace pawl {

/// For a player's operation, in a world with build rules. Throws Error.
void checkCharactersAreLeftAlone(const Simulation& sim, const Operation& operation);

}  // namespace pawl

// Who may do what, and how much they may own. docs/players.md gives the rules and their reasons.
#pragma once

#include "simulation.hpp"

namespace pawl {

/// Throws Error unless the sender may apply the operation to the world as it now stands. Each
/// item of a blueprint is authorized in its turn, as an operation of its own.
void authorize(const Simulation& world, PlayerId sender, const Operation& operation);

/// Whether a player may act on what `owner` owns.
bool hasAccess(const Memory& world, const Player& player, PlayerId owner);

}  // namespace pawl

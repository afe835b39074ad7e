// Players' buttons, aims and opaque input. They are state for a game's rules to read. A tick shows
// at most one press of a button, and any more wait their turn, so that none is lost or doubled.
#pragma once

#include "simulation.hpp"

namespace pawl {

/// Starts a tick: the last one's presses make way for those that have waited.
void showNextPresses(Memory& world);
/// Restarts the wait after which the player's buttons are released.
void keepButtonsHeld(Memory& world, Slot player);
/// Presses that are waiting still show.
void releaseButtons(Memory& world, Slot player);
void releaseSilentButtons(Memory& world);

void readInput(const Memory& world, Slot player, PlayerState& into);

/// For loaded state. Throws Error.
void checkLoadedInput(const Memory& world, Slot player);

}  // namespace pawl

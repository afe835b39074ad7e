// Held controls, and the motors that follow them. Commands only move a control; its motors follow
// once a tick, so a flood of input costs no more than one change.
#pragma once

#include "simulation.hpp"

namespace pawl {

bool holdsControl(const Player& player);
/// Restarts the wait after which the player's controls go neutral.
void noteHeard(Memory& world, Slot player);
/// Starts a tick: each control takes the next of the values that wait their turn.
void moveWaitingControls(Memory& world);
/// Drops the values that wait, too.
void releaseControls(Memory& world, Slot player);
/// Releases the controls of silent players, and has motors follow the controls that have moved.
void driveMotors(Simulation& sim);

/// Null if the joint is not bound.
const Binding* bindingOf(const Memory& world, Id joint);
/// Drops the binding of a joint that is gone. One that has a new owner follows their control.
void updateBinding(Simulation& sim, Id joint);

/// For loaded state. Throws Error.
void indexBinding(Memory& world, Slot binding);

}  // namespace pawl

// What a character's joints mean to it: a seat, a load that it carries, or a tether.
#pragma once

#include "simulation.hpp"

namespace pawl {

/// Whether a joint that holds its angle ties it to something that it cannot carry.
bool isSeated(const Simulation& sim, Slot body);
/// Whether a joint, other than to what it carries, bears a good part of its weight.
bool isTethered(const Simulation& sim, Slot body);

/// These two move the character, with all that it carries.
void shiftCharacter(Simulation& sim, Slot body, Vec2 offset);
void accelerateCharacter(Simulation& sim, Slot body, Vec2 change);

/// With what it carries.
double ladenMass(const Simulation& sim, Slot body);

}  // namespace pawl

#pragma once

#include "simulation.hpp"

namespace pawl {

/// Gives each character its input for the coming step: its player's, or what a command left it.
void driveCharacters(Simulation& sim);
/// A character that followed its owner's input follows the next owner's.
void handOverCharacter(Memory& world, Slot body, PlayerId from, PlayerId to);

}  // namespace pawl

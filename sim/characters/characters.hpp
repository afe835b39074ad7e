// Making, tuning and commanding characters, and their two stages of a step.
#pragma once

#include "simulation.hpp"

namespace pawl {

/// Every setting is there.
const CharacterSettings& characterDefaults();
/// Makes the body a character, retunes it, or makes it plain again. Follow it with `updateBulk`.
void setCharacter(Simulation& sim, Slot body, const CharacterSettings& given);
/// For a body that a command has moved, and which may not be a character.
void loseGround(Memory& world, Slot body);
/// Throws Error if there is no such body, or if it is not a character.
Slot characterSlot(const Memory& world, const Ref& body);
/// `move` lasts for the coming step.
void pressForCharacter(Simulation& sim, Slot body, float move, bool jump, bool drop);
/// Its player is not holding the jump button.
void cutJump(Simulation& sim, Slot body);

/// Before contacts begin: jumps, steering in the air, and the traction of each contact.
void steerCharacters(Simulation& sim);
/// After bodies have moved: steps, following the ground down, and landings.
void groundCharacters(Simulation& sim);

}  // namespace pawl

// Steps up and down. Both move a character after the solver has, by casts of its shapes.
#pragma once

#include "characters/surroundings.hpp"

namespace pawl {

/// The normal of the walkable face beside the edge that it touches, or else that of the touch.
Vec2 surfaceNormal(const Simulation& sim, Slot body, const Touch& touch);

/// Moves it down to ground that is within a step, or that a crest has dropped away from at this
/// speed. The touch is from its new place.
std::optional<Touch> stepDown(Simulation& sim, Slot body, float speed);

/// Lifts it, moves it sideways by `travel` and sets it down, if that puts it on a step.
std::optional<Touch> stepUp(Simulation& sim, Slot body, float travel);

/// A step may be this much over `step_height`, since the character has sunk into its ground.
inline constexpr float stepTolerance = linearSlop;

}  // namespace pawl

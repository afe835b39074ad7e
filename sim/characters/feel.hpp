// What a character's contacts say after the step. They are those that the step was solved with, so
// they tell what pushed it, but not where the ground is now.
#pragma once

#include "characters/surroundings.hpp"
#include "solver/scratch.hpp"

namespace pawl {

/// Ground this near needs no following.
inline constexpr float restingGap = 0.003F;
/// Leaving the ground faster than this, it was lifted, and the ground did not fall away.
inline constexpr float liftOffSpeed = 0.02F;
/// A normal that rises or falls by less is a wall's, and one that leans by less is a floor's.
inline constexpr float leastTilt = 0.05F;
/// The cosine between two normals that count as one.
inline constexpr float sameSlope = 0.9999F;

/// What its contacts add up to. None of it depends on their order.
struct Felt {
    /// The nearest walkable piece, with the present gap as its distance.
    std::optional<Touch> ground;
    /// Something that it can stand on was pushing as the step ended...
    bool supported = false;
    /// ...and at another angle than the surface that it ran along.
    bool deflected = false;
    /// Something was in the way of its run.
    bool blocked = false;
    /// Among those: one that it cannot stand on, one that cannot be pushed, one above a step.
    bool blockedByWall = false;
    bool blockedByScenery = false;
    bool blockedHigh = false;
    /// It ran into something that faces upward, and into a loose, small such thing.
    bool glanced = false;
    bool tripped = false;
    /// The fastest that any of those rises, other than the small ones.
    float lift = 0;
    /// The steep slopes that push it to the left and to the right.
    std::array<std::optional<Touch>, 2> slopes;
};

Felt feelContacts(const Simulation& sim, const Stride& stride);

/// Whether the body is loose and no larger than the character, and so more a step than a slope.
bool isDebris(const Simulation& sim, Slot body, Slot character);

}  // namespace pawl

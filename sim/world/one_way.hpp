// A one-way piece holds what comes from its body's +y side. That is judged once, as a contact
// begins, by where the two were a step before. What it does not hold has no contact.
#pragma once

#include "world/manifolds.hpp"
#include "world/passes.hpp"
#include "world/placed_collider.hpp"

namespace pawl {

inline bool isOneWay(const Simulation& sim, Slot collider) {
    return sim.cache.oneWay.colliders.contains(collider);
}
/// Whether one of the two is one-way, and neither is a sensor.
inline bool isOneWayPair(const Simulation& sim, Slot a, Slot b) {
    return hasOneWays(sim) && (isOneWay(sim, a) || isOneWay(sim, b)) &&
           !sim.state.colliders[a].sensor && !sim.state.colliders[b].sensor;
}

/// Lets a dynamic body fall through the one-way pieces that it rests on. Not within a solve.
void dropThrough(Simulation& sim, Slot body);

/// Whether the piece holds the collider now, or would if that came straight down on it.
bool holdsCollider(const Simulation& sim, Slot oneWayCollider, Slot collider);
/// `holdsCollider` charges nothing. This is what it costs.
Work priceOfHolding(const Simulation& sim, Slot body);

/// Moves a manifold that does not push upward to the piece's top, or empties it.
void fitToTop(const PlacedCollider& piece, const PlacedCollider& mover, Manifold& manifold);

/// Whether a one-way pair that touches as the step begins gets its contact. If a body must pass as
/// a whole, that is added to `passes`.
bool mayBegin(const Simulation& sim, const Contact& contact, std::vector<Pass>& passes);
/// Whether one of the bodies of a one-way pair has a pass for the other's piece.
bool isLetThrough(const Simulation& sim, const NearPair& pair);
/// For a contact that has just begun: the walls that its piece adjoins may now be hidden.
void renewWallsBeside(Simulation& sim, const Contact& contact);

/// Whether a one-way pair that a sweep has brought together, at these poses, stops there.
bool stopsSweep(const Simulation& sim, const NearPair& pair, const PosePair& poses);
/// Whether a contact that was found within the step may begin.
bool mayBeginInStep(const Simulation& sim, const Contact& contact);
/// Only what is awake is swept, so a fast one-way piece wakes what lies ahead of it.
void wakeAheadOfOneWays(Simulation& sim);

}  // namespace pawl

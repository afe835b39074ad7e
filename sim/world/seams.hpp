// Shapes that adjoin make one surface: the faces and corners that they hide do not push.
#pragma once

#include "world/placed_collider.hpp"

namespace pawl {

/// Static shapes adjoin each other, and any other shape only those of its own body.
inline bool mayHaveSeams(const Simulation& sim, Slot body) {
    return sim.cache.collidersOf.count(body) > 1 || sim.isStatic(body);
}

/// If a neighbour hides the part of `tile` that pushes, moves the manifold to an exposed face or
/// empties it. `contact` holds the manifold from before.
void avoidSeams(const PlacedCollider& tile, const PlacedCollider& mover, const Contact& contact,
                Manifold& manifold);

/// The contact of a mover with one face of `side`, however deep that is.
Manifold contactWithFace(const PlacedCollider& side, const Edge& face, const AnyHull& mover);

/// Has a contact's manifold and seams found again in the next update.
void renewContact(Simulation& sim, Slot contact);
/// Has the contacts around some of a body's colliders found again, because they come or go.
void renewContactsAround(Simulation& sim, Slot changed, std::span<const Slot> colliders);

}  // namespace pawl

// The life of a contact: who may touch, its colour, its manifold and its events.
#pragma once

#include "world/charges.hpp"
#include "world/manifolds.hpp"

namespace pawl {

/// It has no manifold yet.
inline Contact contactOf(const NearPair& pair) {
    Contact contact;
    contact.colliderA = pair.colliderA;
    contact.colliderB = pair.colliderB;
    contact.bodyA = pair.bodyA;
    contact.bodyB = pair.bodyB;
    return contact;
}

/// Whether two colliders may touch at all: their bodies, filters and joints.
bool mayTouch(const Simulation& sim, Slot colliderA, Slot colliderB);
bool haveContact(const Simulation& sim, const NearPair& pair);
/// Puts the pair in its canonical order.
NearPair orderPair(const Simulation& sim, Slot colliderA, Slot colliderB);

/// Runs the narrow phase for the contact's colliders. If they touch, it stores the manifold and
/// carries over the impulses of the points that remain.
bool findManifold(const Simulation& sim, Contact& contact, ContactImpulses& impulses);
/// The same at other poses. It leaves the contact as it was if there are no points.
bool findManifoldAt(const Simulation& sim, Contact& contact, ContactImpulses& impulses,
                    const PosePair& poses);

/// `contact` has its colliders, bodies and manifold.
Slot addContact(Simulation& sim, Contact contact);
void chargeForNewContact(const Simulation& sim, const Contact& contact);
/// Asks for the direct solver where a rig is about to bounce, since only that knows its whole mass.
void strainIfBouncing(Simulation& sim, const Contact& contact);
/// Sets its friction, restitution and surface speed from those of its colliders.
void mixMaterials(const State& state, Contact& contact);
/// Call it when the mass of one of its bodies has changed.
void compareMasses(Simulation& sim, Slot contact);
void removeContact(Simulation& sim, Slot contact);
Event contactEvent(const State& state, EventType type, const Contact& contact);

/// For loaded state. Throws Error if the contact's colour does not fit its bodies.
void indexContact(Simulation& sim, Slot contact);

}  // namespace pawl

// Bodies and their shapes: the edits that keep state and cache in step. None of them can fail, so
// commands check everything first.
#pragma once

#include "simulation.hpp"

namespace pawl {

/// It starts static and shapeless, at the origin.
Slot addBody(Simulation& sim, Id id, PlayerId owner, std::string_view name);
/// With its shapes, contacts, joints and parts. Whatever it touched wakes.
void removeBody(Simulation& sim, Slot body);

void addColliders(Simulation& sim, Slot body, std::span<const Collider> colliders);
/// They are the body's, in ascending order.
void removeColliders(Simulation& sim, Slot body, std::span<const Slot> colliders);
/// The last step of that, for one that nothing refers to any more.
void dropCollider(Simulation& sim, Slot collider);
/// In ascending order, without the pieces of its tiles.
std::vector<Slot> ownColliders(const Memory& world, Slot body);
/// Those, in the order of their shape and piece numbers.
std::vector<Slot> collidersInOrder(const Memory& world, Slot body);
/// The shapes that colliders in that order make.
std::vector<ShapeDef> describeShapes(std::span<const ShapePiece> colliders);

/// Follow it with `updateBulk`, and with `disturb` unless the body is now disabled.
void setBodyType(Simulation& sim, Slot body, BodyType type, bool enabled);
/// Call it when the body has become a bullet, or is one no longer.
void indexSweep(Memory& world, Slot body);
/// Works out the mass again after a change to the body's shapes or settings.
void updateBulk(Simulation& sim, Slot body);
/// Follows any change to the body's pose or shapes that a step did not make.
void disturb(Simulation& sim, Slot body);
/// Moves it as a step would have, so it does not count as placed.
void shiftAwakeBody(Simulation& sim, Slot body, Vec2 offset);
/// Has the broad phase find the body's pairs again.
void findPairsAgain(Simulation& sim, Slot body);
/// Wakes the body and changes its velocity, unless it is not dynamic.
void applyImpulse(Simulation& sim, Slot body, Point linear, double angular);

/// For loaded state: a body's cache, and then that of each of its colliders.
void indexBody(Memory& world, Slot body);
void indexCollider(Memory& world, Slot collider);
/// Once the body's colliders are indexed.
void measureBody(Memory& world, Slot body);

}  // namespace pawl

#include "world/one_sided.hpp"

#include "collision/chain_side.hpp"
#include "world/contacts.hpp"

namespace pawl {
namespace {

void chargeForSides(const PlacedCollider& segment, const PlacedCollider& mover, Work work) {
    chargePair(segment.sim, {segment.collider, mover.collider, segment.body, mover.body},
               WorkKind::contacts, work);
}

/// Whether the mover's body already has a contact with the segment's chain, or too many to tell.
bool isHeld(const PlacedCollider& segment, const PlacedCollider& mover) {
    const State& state = segment.sim.state;
    const auto& contactsOf = segment.sim.cache.contactsOf;
    const std::uint32_t contacts =
        minOf(contactsOf.count(segment.body), contactsOf.count(mover.body));
    if (contacts > mostContactsToSearch) return true;
    chargeForSides(segment, mover, price::visit * contacts);
    const std::uint32_t chain = state.colliders[segment.collider].shapeNumber;
    return contactsOf.anyBetween(segment.body, mover.body, [&](Slot slot) {
        const Contact& contact = state.contacts[slot];
        if (std::minmax(contact.bodyA, contact.bodyB) != std::minmax(segment.body, mover.body))
            return false;
        const Slot own = contact.bodyA == segment.body ? contact.colliderA : contact.colliderB;
        return !contact.isSensor() && state.colliders[own].shapeNumber == chain;
    });
}

/// The speed of the body's point along a direction, both in the manifold's frame.
float speedAlong(const PlacedCollider& side, Vec2 point, Vec2 direction) {
    const Simulation& sim = side.sim;
    const Motion& motion = sim.state.motions[side.body];
    const Vec2 arm =
        convert<float>(side.pointInBody(point)) - sim.cache.bulks[side.body].localCenter;
    const Vec2 velocity = unrotate(sim.cache.frames[side.body].pose.rotation, motion.velocity);
    return dot(velocity + motion.spin * leftOf(arm), side.directionInBody(direction));
}

/// How deep a landing could be by now. It allows two ticks, as the last may have slowed the mover.
float landingDepth(const PlacedCollider& segment, const PlacedCollider& mover, Vec2 point,
                   Vec2 normal) {
    const Simulation& sim = segment.sim;
    const float closing = closingSpeedAt(segment, mover, point, normal);
    const auto tickRate = static_cast<float>(sim.state.settings().tickRate);
    // A point that is leaving now may have been swung in earlier in the tick.
    const float spin = sim.state.motions[mover.body].spin;
    const float turn = minOf(magnitude(spin) / tickRate, 1.0F);
    const float swing = turn * turn * sim.cache.bulks[mover.body].outerRadius;
    return chainCatchDepth + 2 * maxOf(closing, 0.0F) / tickRate + swing;
}

}  // namespace

float closingSpeedAt(const PlacedCollider& side, const PlacedCollider& mover, Vec2 point,
                     Vec2 normal) {
    return speedAlong(side, point, normal) - speedAlong(mover, point, normal);
}

bool isPassingThrough(const PlacedCollider& segment, const PlacedCollider& mover,
                      const Manifold& manifold) {
    const Simulation& sim = segment.sim;
    const Vec2 normal = segment.outward(manifold.normal);
    const AnyHull line = segment.hull();
    const AnyHull hull = mover.hull();
    const float depth = line.reach(normal) + hull.reach(-normal) + hull.radius;
    const std::uint32_t limbs = sim.cache.collidersOf.count(mover.body);
    const bool compound = limbs > 1 && limbs <= mostLimbs;
    if (depth <= chainCatchDepth && !compound) return false;

    // What a command has just put here came from neither side.
    const State& state = sim.state;
    if (state.motions[mover.body].disturbed || state.motions[segment.body].disturbed) return false;
    if (state.colliders[segment.collider].sensor || state.colliders[mover.collider].sensor)
        return false;
    if (isHeld(segment, mover)) return false;
    if (depth > landingDepth(segment, mover, deepestPoint(manifold).offset, normal)) return true;

    if (!compound) return false;
    chargeForSides(segment, mover, price::manifold * limbs);
    // A torso that has cleared the chain must not land while the legs are still through it.
    return sim.cache.collidersOf.any(mover.body, [&](Slot other) {
        if (other == mover.collider || state.colliders[other].sensor) return false;
        const AnyHull limb = mover.hullOf(other);
        const Vec2 up = line.normal(1);
        const Edge lowest = limb.edgeFacing(up);
        const Vec2 tip = dot(up, lowest.from) < dot(up, lowest.to) ? lowest.from : lowest.to;
        const float allowed = landingDepth(segment, mover, tip, up);
        if (dot(up, line.vertex(0) - tip) + limb.radius <= allowed) return false;
        const Separation apart = separationOf(line, limb);
        const bool crosses = apart.distance < -allowed || (apart.distance < speculativeDistance &&
                                                           dot(apart.normal, up) < -0.99F);
        return crosses && mayTouch(sim, segment.collider, other);
    });
}

}  // namespace pawl

// What touches a body, and what is joined to it.
#include "collision/distance.hpp"
#include "math/float_environment.hpp"
#include "world/entities.hpp"
#include "world/tile_touches.hpp"

namespace pawl {
namespace {

/// The manifold is from before the bodies last moved. Its normal turns with A and its points with
/// B, which is wrong for a circle that rolls, so a circle's come from where its centre is now.
BodyContact contactSeenByB(const Simulation& sim, Slot slot) {
    const Contact& contact = sim.state.contacts[slot];
    const Collider& a = sim.state.colliders[contact.colliderA];
    const Collider& b = sim.state.colliders[contact.colliderB];
    const Transform& poseA = sim.cache.frames[a.body].pose;
    const Transform& poseB = sim.cache.frames[b.body].pose;
    Transform bInA = relative(poseA, poseB);
    bInA.position = clampEach(bInA.position, farthestOffset);
    const Separation gap =
        separationOf(sim.geometry(contact.colliderA), sim.geometry(contact.colliderB), bInA);

    const bool roundA = a.piece.kind == GeometryKind::circle;
    const Vec2 normal = rotate(poseA.rotation, roundA ? gap.normal : contact.normal);
    const auto onRim = [&](const Transform& pose, const Piece& circle, float side) {
        return toWorld(pose, circle.vertices[0]) +
               convert<double>(side * (circle.radius + gap.distance / 2) * normal);
    };
    const Vec2 offset =
        contact.separation1 < contact.separation0 ? contact.offset1 : contact.offset0;
    Point point = toWorld(poseB, unrotate(contact.rotation, offset));
    if (roundA) point = onRim(poseA, a.piece, 1);
    if (b.piece.kind == GeometryKind::circle) point = onRim(poseB, b.piece, -1);

    const auto& pushes = sim.state.contactImpulses[slot].normal;
    return {.other = sim.state.bodies[a.body].id,
            .shape = b.shapeNumber,
            .otherShape = a.shapeNumber,
            .sensor = contact.isSensor(),
            .normal = normal,
            .point = point,
            .separation = gap.distance,
            .impulse = (pushes[0] + pushes[1]) * static_cast<float>(sim.state.settings().substeps)};
}

}  // namespace

std::vector<BodyContact> World::contactsOf(const Ref& body) const {
    const FloatEnvironment strict;
    const Slot own = slotOf(*sim_, EntityType::body, body);
    const State& state = sim_->state;
    const auto rank = [&](Slot slot) {
        const Contact& contact = state.contacts[slot];
        const bool isA = contact.bodyA == own;
        const Collider& mine = state.colliders[isA ? contact.colliderA : contact.colliderB];
        const Collider& theirs = state.colliders[isA ? contact.colliderB : contact.colliderA];
        return std::tuple(state.bodies[theirs.body].id, mine.shapeNumber, theirs.shapeNumber,
                          mine.pieceNumber, theirs.pieceNumber);
    };
    std::vector<Slot> slots = sim_->cache.contactsOf.sorted(own);
    std::sort(slots.begin(), slots.end(), [&](Slot a, Slot b) { return rank(a) < rank(b); });

    std::vector<BodyContact> found;
    for (const Slot slot : slots) {
        BodyContact& seen = found.emplace_back(contactSeenByB(*sim_, slot));
        const Contact& contact = state.contacts[slot];
        seen.cell = cellTouched(*sim_, contact,
                                contact.bodyB == own ? contact.colliderA : contact.colliderB);
        if (contact.bodyB == own) continue;
        seen.other = state.bodies[contact.bodyB].id;
        std::swap(seen.shape, seen.otherShape);
        seen.normal = -seen.normal;
    }
    return found;
}

std::vector<Id> World::jointsOf(const Ref& body) const {
    std::vector<Id> joints;
    sim_->cache.jointsOf.forEach(slotOf(*sim_, EntityType::body, body), [&](Slot slot) {
        // Those without an id are the engine's own, such as the spans of a belt.
        if (const Id id = sim_->state.joints[slot].id) joints.push_back(id);
    });
    std::sort(joints.begin(), joints.end());
    return joints;
}

}  // namespace pawl

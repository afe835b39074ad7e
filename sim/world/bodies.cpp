#include "world/bodies.hpp"

#include "math/trig.hpp"
#include "world/bulk.hpp"
#include "world/contacts.hpp"
#include "world/crowding.hpp"
#include "world/entities.hpp"
#include "world/joints.hpp"
#include "world/passes.hpp"
#include "world/seams.hpp"
#include "world/sleep.hpp"

namespace pawl {
namespace {

Layer layerOf(const State& state, Slot body) {
    if (state.bodies[body].disabled) return Layer::absent;
    if (state.bodies[body].type == BodyType::fixed) return Layer::fixed;
    return state.motions[body].awake ? Layer::awake : Layer::asleep;
}

void updateFrame(Memory& world, Slot body) {
    const Motion& motion = world.state.motions[body];
    const Rotation rotation = bodyRotation(motion.angle);
    world.cache.frames.reach(body) = {{motion.position, rotation},
                                      rotate(rotation, world.cache.bulks[body].localCenter)};
}

void removeContacts(Simulation& sim, Slot body) {
    for (const Slot contact : sim.cache.contactsOf.sorted(body)) removeContact(sim, contact);
}

/// For a body that is about to leave the static scenery, or has just joined it.
void renewSceneryAround(Simulation& sim, Slot body) {
    if (sim.isStatic(body)) renewContactsAround(sim, body, sim.cache.collidersOf.sorted(body));
}

}  // namespace

void indexBody(Memory& world, Slot body) {
    Cache& cache = world.cache;
    cache.bulks.reach(body) = {};
    cache.usedColors.reach(body) = 0;
    cache.rigs.bodies.reach(body) = {};
    cache.game.accounts.reach(body) = noSlot;
    updateFrame(world, body);
    if (world.state.motions[body].awake) cache.awakeBodies.insert(body);
    if (world.state.motions[body].disturbed) cache.disturbedBodies.insert(body);
}

void indexCollider(Memory& world, Slot collider) {
    Cache& cache = world.cache;
    const Collider& record = world.state.colliders[collider];
    cache.collidersOf.attach(collider, 0, record.body);
    if (record.rollingResistance > 0) ++cache.resistingColliders;
    indexOneWay(world, collider);
    cache.details.reach(collider) = detailOf(record.piece);
    cache.bounds.reach(collider) = boundsOf(record.piece, cache.frames[record.body].pose);
    cache.broadPhase.add(collider, cache.bounds[collider], layerOf(world.state, record.body));
    if (isActive(cache, record.body)) cache.broadPhase.touch(collider);
    if (cache.awakeBodies.contains(record.body)) cache.awakeColliders.insert(collider);
}

void measureBody(Memory& world, Slot body) {
    world.cache.bulks.edit(body) = bulkOf(world, body);
    updateFrame(world, body);
    indexSweep(world, body);
}

void indexSweep(Memory& world, Slot body) {
    if (world.state.bodies[body].bullet || world.cache.bulks[body].elastic) {
        world.cache.sweptAgainstAll.insert(body);
    } else {
        world.cache.sweptAgainstAll.erase(body);
    }
}

Slot addBody(Simulation& sim, Id id, PlayerId owner, std::string_view name) {
    const Slot body = sim.state.bodies.add(
        {.id = id, .owner = owner, .centerOfMass = {}, .type = BodyType::fixed});
    sim.state.motions.put(body, {});
    indexBody(sim, body);
    if (id) registerEntity(sim, id, {EntityType::body, body}, name);
    return body;
}

void removeBody(Simulation& sim, Slot body) {
    Cache& cache = sim.cache;
    wakeWithNeighbors(sim, body);
    // A belt takes its hidden joints with it, so parts go first.
    for (const Dependent& each : sim.dependents) each.leaveBody(sim, body);
    for (const Slot joint : cache.jointsOf.sorted(body)) removeJoint(sim, joint);
    removeContacts(sim, body);
    removeColliders(sim, body, cache.collidersOf.sorted(body));
    forgetPasser(sim, body);
    unregisterEntity(sim, sim.state.bodies[body].id);
    cache.awakeBodies.erase(body);
    cache.disturbedBodies.erase(body);
    cache.sweptAgainstAll.erase(body);
    cache.game.meteredBodies.erase(body);
    if (sim.state.pushes.contains(body)) sim.state.pushes.remove(body);
    if (sim.state.characters.contains(body)) {
        sim.state.characters.remove(body);
        sim.state.characterTunings.remove(body);
    }
    if (sim.state.immersions.contains(body)) sim.state.immersions.remove(body);
    sim.state.motions.remove(body);
    sim.state.bodies.remove(body);
}

void addColliders(Simulation& sim, Slot body, std::span<const Collider> colliders) {
    sim.meter.edits += price::shape * colliders.size();
    std::vector<Slot> added;
    for (Collider collider : colliders) {
        collider.body = body;
        added.push_back(sim.state.colliders.add(collider));
        indexCollider(sim, added.back());
    }
    renewContactsAround(sim, body, added);
}

void removeColliders(Simulation& sim, Slot body, std::span<const Slot> colliders) {
    sim.meter.edits +=
        price::shape * colliders.size() + price::weighedShape * sim.cache.contactsOf.count(body);
    for (const Slot slot : sim.cache.contactsOf.sorted(body)) {
        const Contact& contact = sim.state.contacts[slot];
        const Slot own = contact.bodyA == body ? contact.colliderA : contact.colliderB;
        if (std::binary_search(colliders.begin(), colliders.end(), own)) removeContact(sim, slot);
    }
    renewContactsAround(sim, body, colliders);
    forgetOneWays(sim, colliders);
    for (const Slot collider : colliders) dropCollider(sim, collider);
}

void dropCollider(Simulation& sim, Slot collider) {
    const Slot body = sim.state.colliders[collider].body;
    if (sim.state.colliders[collider].rollingResistance > 0) --sim.cache.resistingColliders;
    sim.cache.broadPhase.remove(collider);
    sim.cache.awakeColliders.erase(collider);
    sim.cache.collidersOf.detach(collider, 0, body);
    if (sim.state.areas.contains(collider)) sim.state.areas.remove(collider);
    sim.state.colliders.remove(collider);
}

std::vector<Slot> ownColliders(const Memory& world, Slot body) {
    std::vector<Slot> colliders = world.cache.collidersOf.sorted(body);
    std::erase_if(colliders, [&](Slot slot) { return isTile(world.state.colliders[slot]); });
    return colliders;
}

std::vector<Slot> collidersInOrder(const Memory& world, Slot body) {
    std::vector<Slot> colliders = ownColliders(world, body);
    const auto rank = [&](Slot slot) {
        const Collider& collider = world.state.colliders[slot];
        return std::tuple(collider.shapeNumber, collider.pieceNumber, slot);
    };
    std::sort(colliders.begin(), colliders.end(),
              [&](Slot a, Slot b) { return rank(a) < rank(b); });
    return colliders;
}

void setBodyType(Simulation& sim, Slot body, BodyType type, bool enabled) {
    const Body& before = sim.state.bodies[body];
    if (before.type == type && before.disabled != enabled) return;
    wakeWithNeighbors(sim, body);
    // Their colours, and which side is A, follow from the types.
    removeContacts(sim, body);
    renewSceneryAround(sim, body);
    retypeOneWays(sim, body, type);
    Body& record = sim.state.bodies.edit(body);
    record.type = type;
    record.disabled = !enabled;
    if (record.isStatic()) {
        if (sim.state.immersions.contains(body)) sim.state.immersions.remove(body);
        freeze(sim, body, layerOf(sim.state, body));
    } else {
        wake(sim, body);
    }
}

void updateBulk(Simulation& sim, Slot body) {
    const Cache& cache = sim.cache;
    sim.meter.edits +=
        price::weighedShape * cache.collidersOf.count(body) +
        price::visit * (cache.contactsOf.count(body) + 4 * cache.jointsOf.count(body));
    const Vec2 oldCenter = sim.cache.frames[body].toCenter;
    // Before and after, since what a joint is to a cluster depends on its bodies' types.
    sim.cache.jointsOf.forEach(body, [&](Slot joint) { forgetPlan(sim, joint); });
    measureBody(sim, body);
    // The velocity is that of the centre of mass, which may have moved within the body.
    Motion& motion = sim.state.motions.edit(body);
    const Vec2 shift = sim.cache.frames[body].toCenter - oldCenter;
    motion.velocity = clampEach(motion.velocity + motion.spin * leftOf(shift), fastestSpeed);
    if (sim.isDynamic(body) && sim.cache.bulks[body].inverseInertia == 0) motion.spin = 0;
    sim.cache.jointsOf.forEach(body, [&](Slot joint) { forgetPlan(sim, joint); });
    sim.cache.contactsOf.forEach(body, [&](Slot contact) { compareMasses(sim, contact); });
}

void disturb(Simulation& sim, Slot body) {
    Cache& cache = sim.cache;
    sim.meter.edits += price::movedShape * cache.collidersOf.count(body);
    renewSceneryAround(sim, body);
    updateFrame(sim, body);
    sim.state.motions.edit(body).disturbed = true;
    cache.disturbedBodies.insert(body);
    cache.collidersOf.forEach(body, [&](Slot collider) {
        const Piece& piece = sim.state.colliders[collider].piece;
        cache.bounds.edit(collider) = boundsOf(piece, cache.frames[body].pose);
        cache.broadPhase.move(collider, cache.bounds[collider], {});
    });
    renewSceneryAround(sim, body);
    findPairsAgain(sim, body);
}

void shiftAwakeBody(Simulation& sim, Slot body, Vec2 offset) {
    Cache& cache = sim.cache;
    Motion& motion = sim.state.motions.edit(body);
    motion.position = clampEach(motion.position + convert<double>(offset), ranges::position.max);
    cache.frames.edit(body).pose.position = motion.position;
    const Vec2 travel = 1 / static_cast<float>(sim.state.settings().tickRate) * motion.velocity;
    cache.collidersOf.forEach(body, [&](Slot collider) {
        const Piece& piece = sim.state.colliders[collider].piece;
        cache.bounds.edit(collider) = boundsOf(piece, cache.frames[body].pose);
        cache.broadPhase.move(collider, cache.bounds[collider], travel);
    });
}

void findPairsAgain(Simulation& sim, Slot body) {
    sim.meter.edits += price::visit * sim.cache.collidersOf.count(body);
    sim.cache.collidersOf.forEach(body,
                                  [&](Slot collider) { sim.cache.broadPhase.touch(collider); });
}

void applyImpulse(Simulation& sim, Slot body, Point linear, double angular) {
    if (!sim.isDynamic(body)) return;
    wake(sim, body);
    const Bulk& bulk = sim.cache.bulks[body];
    Motion& motion = sim.state.motions.edit(body);
    const Point velocity = convert<double>(motion.velocity) + bulk.inverseMass * linear;
    motion.velocity = convert<float>(clampEach(velocity, fastestSpeed));
    motion.spin = static_cast<float>(
        clampTo<double>(motion.spin + bulk.inverseInertia * angular, fastestSpeed));
}

}  // namespace pawl

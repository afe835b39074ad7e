#include "world/contacts.hpp"

#include "solver/constants.hpp"
#include "solver/direct/squeezed_bodies.hpp"
#include "world/busy_bodies.hpp"
#include "world/tile_touches.hpp"
#include "world/traction.hpp"

namespace pawl {
namespace {

/// A manifold is used again until the pair has moved this far, or this share of the smaller piece.
constexpr float recycleDistance = 0.01F;
constexpr float recycleShare = 0.05F;

bool filtersAllow(const Collider& a, const Collider& b) {
    if (a.group == b.group && a.group != 0) return a.group > 0;
    return (a.category & b.mask) != 0 && (b.category & a.mask) != 0;
}

/// Chunks open only for the shapes of bodies that can move.
bool missesTiles(const Simulation& sim, const Collider& tile, const Collider& other) {
    return isTile(tile) && (isTile(other) || sim.isStatic(other.body));
}

float mixed(Mix rule, float a, float b) {
    switch (rule) {
        case Mix::mean:
            return (a + b) / 2;
        case Mix::smaller:
            return minOf(a, b);
        case Mix::larger:
            return maxOf(a, b);
        case Mix::product:
            return a * b;
        case Mix::geometricMean:
            break;
    }
    return squareRoot(a * b);
}

/// How far a turn of its body by one radian can move the piece's core.
float reachOf(Geometry geometry) {
    return length(geometry.detail.centroid) + geometry.detail.outerRadius - geometry.piece.radius;
}

std::uint32_t colorsTaken(const Simulation& sim, const Contact& contact) {
    return sim.cache.usedColors[contact.bodyA] | sim.cache.usedColors[contact.bodyB];
}

void toggleColor(Simulation& sim, const Contact& contact) {
    for (const Slot body : {contact.bodyA, contact.bodyB}) {
        if (sim.isDynamic(body)) sim.cache.usedColors.edit(body) ^= colors::bit(contact.color);
    }
}

void link(Simulation& sim, Slot slot) {
    const Contact& contact = sim.state.contacts[slot];
    toggleColor(sim, contact);
    attachContact(sim, slot);
    compareMasses(sim, slot);
    if (sim.isAwake(contact.bodyA) || sim.isAwake(contact.bodyB)) {
        sim.cache.awakeContacts.insert(slot);
    }
}

/// A light rig that meets a far heavier body would be torn open before its load could tell.
void strainIfOutweighed(Simulation& sim, Slot body, Slot other) {
    if (sim.cache.bulks[other].mass <= tuning::crushingMassRatio * sim.cache.bulks[body].mass)
        return;
    sim.cache.jointsOf.forEach(
        body, [&](Slot joint) { sim.state.jointLoads.edit(joint).markStrained(); });
}

void storePoints(const Manifold& manifold, Contact& contact, ContactImpulses& impulses) {
    const ManifoldPoint absent{manifold.points[0].offset, absentSeparation, 0};
    const std::array points{manifold.points[0], manifold.count > 1 ? manifold.points[1] : absent};
    std::array<float, 2> kept{};
    for (std::size_t now = 0; now < manifold.count; ++now) {
        for (std::size_t before = 0; before < contact.pointCount; ++before) {
            if (contact.features[before] == points[now].feature)
                kept[now] = impulses.normal[before];
        }
    }
    // A body that rolls from one feature to the next goes on carrying the same load.
    if (manifold.count == 1 && contact.pointCount == 1) kept[0] = impulses.normal[0];
    if (kept[0] + kept[1] == 0) impulses.friction = 0;
    impulses.normal = kept;

    contact.normal = manifold.normal;
    contact.offset0 = points[0].offset;
    contact.offset1 = points[1].offset;
    contact.separation0 = points[0].separation;
    contact.separation1 = points[1].separation;
    contact.features = {points[0].feature, points[1].feature};
    contact.pointCount = static_cast<std::uint8_t>(manifold.count);
}

}  // namespace

bool mayTouch(const Simulation& sim, Slot colliderA, Slot colliderB) {
    const Collider& a = sim.state.colliders[colliderA];
    const Collider& b = sim.state.colliders[colliderB];
    if (a.body == b.body || !filtersAllow(a, b) || (a.sensor && b.sensor)) return false;
    if (!a.sensor && !b.sensor && !sim.isDynamic(a.body) && !sim.isDynamic(b.body)) return false;
    if ((a.sensor || b.sensor) && (missesTiles(sim, a, b) || missesTiles(sim, b, a))) return false;
    if (!canCollide(a.piece.kind, b.piece.kind)) return false;
    const Cache& cache = sim.cache;
    // A boat that is moored to the level still floats in the level's water.
    return cache.jointsOf.count(a.body) == 0 || cache.jointsOf.count(b.body) == 0 ||
           cache.partingJoints.find(keyOfPair(a.body, b.body)) == noSlot ||
           sim.state.areas.contains(colliderA) || sim.state.areas.contains(colliderB);
}

bool haveContact(const Simulation& sim, const NearPair& pair) {
    const std::uint64_t key = keyOfPair(pair.colliderA, pair.colliderB);
    if (areBusy(sim.cache, pair)) return sim.cache.contactOfPair.find(key) != noSlot;
    return sim.cache.contactsOf.anyBetween(pair.bodyA, pair.bodyB, [&](Slot slot) {
        const Contact& contact = sim.state.contacts[slot];
        return keyOfPair(contact.colliderA, contact.colliderB) == key;
    });
}

NearPair orderPair(const Simulation& sim, Slot colliderA, Slot colliderB) {
    // B is dynamic if either is, and else the piece nearer its body's origin, because points are
    // kept as floats from B's origin. Near pairs are cache, so this must rest on nothing that can
    // change without their being found again.
    const auto rank = [&](Slot collider) {
        const Slot body = sim.state.colliders[collider].body;
        const PieceDetail& detail = sim.cache.details[collider];
        const float reach =
            magnitude(detail.centroid.x) + magnitude(detail.centroid.y) + detail.outerRadius;
        return std::tuple(sim.isDynamic(body), -reach, collider);
    };
    if (rank(colliderB) < rank(colliderA)) std::swap(colliderA, colliderB);
    return pairOf(sim, colliderA, colliderB);
}

bool findManifold(const Simulation& sim, Contact& contact, ContactImpulses& impulses) {
    const Cache& cache = sim.cache;
    // The boxes are part of what touching means, so that the broad phase's margins cannot matter.
    if (!overlaps(cache.bounds[contact.colliderA], cache.bounds[contact.colliderB])) return false;
    return findManifoldAt(sim, contact, impulses,
                          {cache.frames[contact.bodyA].pose, cache.frames[contact.bodyB].pose});
}

bool findManifoldAt(const Simulation& sim, Contact& contact, ContactImpulses& impulses,
                    const PosePair& poses) {
    const Transform bInA = relative(poses.a, poses.b);
    const Manifold manifold = manifoldOf(sim, contact, bInA);
    if (manifold.count == 0) return false;
    contact.position = bInA.position;
    contact.rotation = bInA.rotation;
    storePoints(manifold, contact, impulses);
    setTractionIfAny(sim, contact, impulses);
    const bool sensor = sim.state.colliders[contact.colliderA].sensor ||
                        sim.state.colliders[contact.colliderB].sensor;
    return !sensor || minOf(contact.separation0, contact.separation1) < 0;
}

Event contactEvent(const State& state, EventType type, const Contact& contact) {
    const Collider* a = &state.colliders[contact.colliderA];
    const Collider* b = &state.colliders[contact.colliderB];
    if (b->sensor) std::swap(a, b);
    return {.type = type,
            .bodyA = state.bodies[a->body].id,
            .bodyB = state.bodies[b->body].id,
            .shapeA = a->shapeNumber,
            .shapeB = b->shapeNumber};
}

void strainIfBouncing(Simulation& sim, const Contact& contact) {
    if (contact.restitution == 0 ||
        closingSpeedOf(sim, contact) <= sim.state.settings().bounceSpeed)
        return;
    for (const Slot body : {contact.bodyA, contact.bodyB}) {
        if (!sim.isDynamic(body)) continue;
        sim.cache.jointsOf.forEach(
            body, [&](Slot joint) { sim.state.jointLoads.edit(joint).markStrained(); });
    }
}

void mixMaterials(const State& state, Contact& contact) {
    const Collider& a = state.colliders[contact.colliderA];
    const Collider& b = state.colliders[contact.colliderB];
    contact.friction = mixed(state.settings().frictionMix, a.friction, b.friction);
    contact.restitution = mixed(state.settings().restitutionMix, a.restitution, b.restitution);
    contact.surfaceSpeed = a.surfaceSpeed + b.surfaceSpeed;
}

void compareMasses(Simulation& sim, Slot contact) {
    const Contact& record = sim.state.contacts[contact];
    const auto [lighter, heavier] =
        std::minmax(sim.cache.bulks[record.bodyA].mass, sim.cache.bulks[record.bodyB].mass);
    if (!record.isSensor() && lighter > 0 && heavier > tuning::unevenMassRatio * lighter) {
        sim.cache.unevenContacts.insert(contact);
    } else {
        sim.cache.unevenContacts.erase(contact);
    }
}

Slot addContact(Simulation& sim, Contact contact) {
    State& state = sim.state;
    const Collider& a = state.colliders[contact.colliderA];
    const Collider& b = state.colliders[contact.colliderB];
    mixMaterials(state, contact);
    setTractionIfAny(sim, contact, {});
    contact.reach = maxOf(reachOf(sim.geometry(contact.colliderB)), 0.0F);
    if (a.sensor || b.sensor) {
        contact.color = colors::sensor;
    } else {
        const float size = minOf(sim.cache.details[contact.colliderA].outerRadius,
                                 sim.cache.details[contact.colliderB].outerRadius);
        const float tolerance = minOf(recycleDistance, recycleShare * size);
        contact.toleranceMicrons = static_cast<std::uint16_t>(1e6F * tolerance);
        contact.color = colors::firstFree(colorsTaken(sim, contact), !sim.isDynamic(contact.bodyA));
        strainIfBouncing(sim, contact);
        if (sim.isDynamic(contact.bodyA)) {
            strainIfOutweighed(sim, contact.bodyA, contact.bodyB);
            strainIfOutweighed(sim, contact.bodyB, contact.bodyA);
        }
    }
    const Slot slot = state.contacts.add(contact);
    state.contactImpulses.put(slot, {});
    link(sim, slot);
    const EventType type = contact.isSensor() ? EventType::sensorBegin : EventType::contactBegin;
    if (beginTouch(sim, contact)) sim.result.events.push_back(touchEvent(sim, type, contact));
    return slot;
}

void chargeForNewContact(const Simulation& sim, const Contact& contact) {
    if (!sim.meter.isActive()) return;
    // It may strain each joint of its bodies.
    const auto jointsOn = [&](Slot body) {
        return sim.isDynamic(body) ? sim.cache.jointsOf.count(body) : 0;
    };
    chargePair(
        sim, pairOf(contact), WorkKind::contacts,
        price::newContact + price::visit * (jointsOn(contact.bodyA) + jointsOn(contact.bodyB)));
}

void removeContact(Simulation& sim, Slot slot) {
    const Contact& contact = sim.state.contacts[slot];
    const EventType type = contact.isSensor() ? EventType::sensorEnd : EventType::contactEnd;
    if (endTouch(sim, contact)) sim.result.events.push_back(touchEvent(sim, type, contact));
    toggleColor(sim, contact);
    detachContact(sim, slot);
    sim.meter.edits += price::newContact / 2;
    sim.cache.awakeContacts.erase(slot);
    sim.state.contactImpulses.remove(slot);
    sim.state.contacts.remove(slot);
}

void indexContact(Simulation& sim, Slot slot) {
    const Contact& contact = sim.state.contacts[slot];
    const bool anchored = contact.color >= colors::firstAnchored;
    const bool fits = sim.isDynamic(contact.bodyB) && anchored != sim.isDynamic(contact.bodyA) &&
                      (colorsTaken(sim, contact) & colors::bit(contact.color)) == 0;
    if (!contact.isSensor() && !fits) {
        throw Error(ErrorCode::corrupt, "its colour does not fit its bodies");
    }
    link(sim, slot);
    beginTouch(sim, contact);
}

}  // namespace pawl

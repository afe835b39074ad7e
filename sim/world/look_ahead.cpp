#include "world/look_ahead.hpp"

#include "solver/constants.hpp"
#include "world/contacts.hpp"
#include "world/one_way.hpp"
#include "world/sleep.hpp"

namespace pawl {

// Conservative advancement: each manifold's plane says how far the two can go without touching.
Outlook lookAhead(const Simulation& sim, Contact& contact, ContactImpulses& impulses, Vec2 drift) {
    const Transform& poseA = sim.cache.frames[contact.bodyA].pose;
    const Transform& poseB = sim.cache.frames[contact.bodyB].pose;
    // The solver looks a substep past the end of the step.
    const WorldTuning& settings = sim.state.settings();
    const float seconds =
        (1 + 1 / static_cast<float>(settings.substeps)) / static_cast<float>(settings.tickRate);
    const Motion& a = sim.state.motions[contact.bodyA];
    const Motion& b = sim.state.motions[contact.bodyB];
    const Vec2 travel = seconds * (b.velocity - a.velocity);
    const Vec2 localTravel = unrotate(poseA.rotation, travel);
    float gap = minOf(contact.separation0, contact.separation1) + dot(contact.normal, drift);
    float closing = -dot(contact.normal, localTravel);
    const float sideways = magnitude(cross(contact.normal, localTravel));
    if (closing <= gap || sideways < tuning::minLookAheadTravel) return Outlook::unchanged;
    // A straight path says little about pieces that mostly swing.
    const float reachA = sim.cache.bulks[contact.bodyA].outerRadius;
    if (seconds * (magnitude(a.spin) * reachA + magnitude(b.spin) * contact.reach) > sideways / 2)
        return Outlook::unchanged;

    Contact ahead = contact;
    ContactImpulses none;
    float time = 0;
    for (int i = 0; i < tuning::maxLookAheadSteps && gap > tuning::lookAheadTolerance; ++i) {
        if (closing * (1 - time) <= gap) return Outlook::misses;
        chargePair(sim, pairOf(contact), WorkKind::contacts, manifoldPrice(sim, pairOf(contact)));
        time += gap / closing;
        const Transform later{poseB.position + convert<double>(time * travel), poseB.rotation};
        if (!findManifoldAt(sim, ahead, none, {poseA, later})) return Outlook::misses;
        gap = minOf(ahead.separation0, ahead.separation1);
        closing = -dot(ahead.normal, localTravel);
    }
    if (closing <= 0) return Outlook::misses;
    if (ahead.normal == contact.normal) return Outlook::unchanged;
    contact = ahead;
    impulses.friction = 0;
    return Outlook::renewed;
}

std::optional<ContactPlace> addContactAt(Simulation& sim, const SweepHit& impact) {
    const NearPair pair = orderPair(sim, impact.moving, impact.obstacle);
    if (sim.state.contacts.size() == limits::contacts || haveContact(sim, pair))
        return std::nullopt;
    const auto [a, b] = sweepsOf(sim, impact, pair);
    const PosePair poses{poseAt(a, impact.time), poseAt(b, impact.time)};
    Contact contact = contactOf(pair);
    ContactImpulses none;
    if (!findManifoldAt(sim, contact, none, poses)) return std::nullopt;
    if (isOneWayPair(sim, pair.colliderA, pair.colliderB) && !mayBeginInStep(sim, contact))
        return std::nullopt;
    for (const Slot body : {pair.bodyA, pair.bodyB}) {
        if (!sim.isAwake(body)) wake(sim, body);
    }

    // The rows are those of the impact, set back by the moves that lead up to it.
    ContactPlace place;
    place.rotationA = poses.a.rotation;
    place.fromCenterA = convert<float>(offsetBetween(poses.a.position, poses.b.position)) -
                        rotate(poses.a.rotation, a.localCenter);
    place.fromCenterB = -rotate(poses.b.rotation, b.localCenter);
    const Vec2 moveOfB = b.translation + b.turn * leftOf(place.fromCenterB);
    const Vec2 moveOfA = a.translation + a.turn * leftOf(place.fromCenterA);
    place.drift = unrotate(poses.a.rotation, impact.time * (moveOfA - moveOfB));
    place.turn = impact.time * (a.turn - b.turn);
    chargeForNewContact(sim, contact);
    place.contact = addContact(sim, contact);
    // The pair may be listed as near, and must not get a second contact that way.
    sim.cache.broadPhase.touch(impact.moving);
    return place;
}

}  // namespace pawl

// Who pays for a piece of work.
#pragma once

#include "simulation.hpp"
#include "world/prices.hpp"

namespace pawl {

inline bool isMetered(const Simulation& sim, Slot body) {
    return sim.cache.game.accounts[body] != noSlot;
}

/// Only in a step.
inline void charge(const Simulation& sim, Slot body, WorkKind kind, Work work) {
    const Slot account = sim.cache.game.accounts[body];
    if (account == noSlot) {
        sim.meter.countUnmetered(work);
    } else {
        sim.meter.charge(account, body, kind, work);
    }
}

/// The body that pays for a pair of colliders: a metered one, then a sensor, and then the one whose
/// radius times its account's extent is the greater. To make many pairs with a machine, a player
/// needs shapes that are large or many, and either way bears the cost.
inline Slot payerOf(const Simulation& sim, const NearPair& pair) {
    const bool meteredA = isMetered(sim, pair.bodyA);
    if (meteredA != isMetered(sim, pair.bodyB)) return meteredA ? pair.bodyA : pair.bodyB;
    const auto rank = [&](Slot collider, Slot body) {
        const double extent =
            meteredA ? sim.meter.accounts()[sim.cache.game.accounts[body]].extent : 1;
        return std::tuple(static_cast<bool>(sim.state.colliders[collider].sensor),
                          extent * sim.cache.details[collider].outerRadius, collider);
    };
    return rank(pair.colliderB, pair.bodyB) < rank(pair.colliderA, pair.bodyA) ? pair.bodyA
                                                                               : pair.bodyB;
}

/// A sweep is the mover's doing, unless it is the host's or what it crosses is a player's sensor.
inline Slot payerOfSweep(const Simulation& sim, Slot moving, Slot obstacle) {
    const Collider& met = sim.state.colliders[obstacle];
    const Slot mover = sim.state.colliders[moving].body;
    return isMetered(sim, met.body) && (met.sensor || !isMetered(sim, mover)) ? met.body : mover;
}

inline void chargePair(const Simulation& sim, const NearPair& pair, WorkKind kind, Work work) {
    if (sim.meter.isActive()) charge(sim, payerOf(sim, pair), kind, work);
}

inline NearPair pairOf(const Contact& contact) {
    return {contact.colliderA, contact.colliderB, contact.bodyA, contact.bodyB};
}

inline NearPair pairOf(const Simulation& sim, Slot colliderA, Slot colliderB) {
    const auto& colliders = sim.state.colliders;
    return {colliderA, colliderB, colliders[colliderA].body, colliders[colliderB].body};
}

/// The body that pays for a joint: one that moves, where there is a choice, and then for an
/// attachment its owner's.
inline Slot payerOf(const Simulation& sim, const Joint& joint) {
    const auto rank = [&](Slot body) {
        const bool chose = joint.tuning.attachment && sim.state.bodies[body].owner == joint.owner;
        return std::tuple(isMetered(sim, body), sim.isAwake(body), chose);
    };
    return rank(joint.bodyB) < rank(joint.bodyA) ? joint.bodyA : joint.bodyB;
}

inline Work verticesOf(const Simulation& sim, const NearPair& pair) {
    const auto& colliders = sim.state.colliders;
    return Work{colliders[pair.colliderA].piece.count} + colliders[pair.colliderB].piece.count;
}

/// One run of the narrow phase.
inline Work manifoldPrice(const Simulation& sim, const NearPair& pair) {
    return price::manifold + price::manifoldVertex * verticesOf(sim, pair);
}

}  // namespace pawl

// Who pays for a piece of work.
#pragma once

#include "simulation.hpp"
#include "world/prices.hpp"

namespace pawl {

inline bool isMetered(const Simulation& sim, Slot body) {
    return sim.cache.game.accounts[body] != noSlot;
}

/// Only in a step. It does nothing for a body that is not metered.
inline void charge(const Simulation& sim, Slot body, WorkKind kind, Work work) {
    const Slot account = sim.cache.game.accounts[body];
    if (account != noSlot) sim.meter.charge(account, body, kind, work);
}

/// The body that pays for a pair of colliders. A metered one pays before one that is not. Otherwise
/// the larger collider does, so that a player who covers another's machine bears the cost.
inline Slot payerOf(const Simulation& sim, const NearPair& pair) {
    const bool meteredA = isMetered(sim, pair.bodyA);
    if (meteredA != isMetered(sim, pair.bodyB)) return meteredA ? pair.bodyA : pair.bodyB;
    const auto rank = [&](Slot collider) {
        return std::pair(sim.cache.details[collider].outerRadius, collider);
    };
    return rank(pair.colliderB) < rank(pair.colliderA) ? pair.bodyA : pair.bodyB;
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

/// The body that pays for a joint: one that moves, where there is a choice.
inline Slot payerOf(const Simulation& sim, const Joint& joint) {
    const auto rank = [&](Slot body) { return std::pair(isMetered(sim, body), sim.isAwake(body)); };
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

// Which bodies are on their way through which one-way pieces, and where bodies came from.
#pragma once

#include "simulation.hpp"

namespace pawl {

/// A pass covers the whole floor that its piece is part of, so a body needs few.
inline constexpr std::uint32_t mostPassesOfABody = 64;

inline bool hasOneWays(const Simulation& sim) {
    return sim.cache.oneWay.pieces > 0;
}

/// The body's pose before its last step.
Transform lastPoseOf(const Simulation& sim, Slot body);
/// Keeps what that needs. Only while the world has one-way pieces.
void rememberMove(Simulation& sim, Slot body, const LastMove& move);

/// Whether the body has a pass for the piece, or for another stretch of the same floor.
bool isPassing(const Simulation& sim, Slot piece, Slot body);
/// Does nothing if the body has that pass, or as many as it may.
void addPass(Simulation& sim, const Pass& pass);
/// Ends the passes of bodies that are through, or have stayed on top.
void endPasses(Simulation& sim);

/// Counts a collider that has just been added or loaded.
void indexOneWay(Memory& world, Slot collider);
/// For colliders that are about to go.
void forgetOneWays(Simulation& sim, std::span<const Slot> colliders);
/// For a body whose type is about to change.
void retypeOneWays(Simulation& sim, Slot body, BodyType type);
/// For a body that is about to go.
void forgetPasser(Simulation& sim, Slot body);
/// Throws Error if the pass could not have been made.
void loadPass(Simulation& sim, Slot slot);

}  // namespace pawl

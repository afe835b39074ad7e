// Opening and closing the chunks of tile maps. Which are open is state, and follows from where
// bodies are and have been, so every replica has the same colliders in the same slots.
#pragma once

#include "tiles/grid.hpp"

namespace pawl {

inline bool hasTileMaps(const Memory& world) {
    return world.state.tileMaps.size() > 0;
}

/// The first stage of a step: opens the chunks that bodies have come near, and closes a few that
/// all have left.
void updateOpenChunks(Simulation& sim);
/// Opens those that a fast body's box, at its start, meets on its way.
void openChunksAlong(Simulation& sim, Slot mover, const Bounds& start, Point travel);

bool hasRoomForChunk(const Memory& world);
void closeChunk(Simulation& sim, Slot chunk);
/// With its chunks and their contacts, if the body has one.
void removeMapOfBody(Simulation& sim, Slot body);

Slot addTilePiece(Simulation& sim, Slot chunk, const Collider& piece);
/// They have no contacts.
void removeTilePieces(Simulation& sim, Slot chunk, std::span<const Slot> pieces);
/// By slot, of some of a body's colliders, which are in ascending order.
std::vector<Slot> contactsOfPieces(Simulation& sim, Slot body, std::span<const Slot> pieces);

/// Calls `visit(collider)` for each in a box of the world that is no tile and can move, in any
/// order, until that returns false.
template <class Visit>
void forEachMoverIn(const Memory& world, const Bounds& box, Layer last, Visit visit) {
    world.cache.broadPhase.queryWhile(box, Layer::asleep, last, [&](Slot slot) {
        return isTile(world.state.colliders[slot]) || !overlaps(box, world.cache.bounds[slot]) ||
               visit(slot);
    });
}

}  // namespace pawl

#include "world/tile_chunks.hpp"

#include "tiles/maps.hpp"
#include "tiles/pieces.hpp"
#include "world/bodies.hpp"
#include "world/budgets.hpp"
#include "world/contacts.hpp"
#include "world/crowding.hpp"
#include "world/passes.hpp"

namespace pawl {
namespace {

/// A chunk opens for a shape this near, so that a body's surroundings are whole before it touches
/// them, and stays open for one twice as far.
double openingDistance(const MapIndex& map) {
    return minOf(1.0, chunkSide * minOf(map.tileSize.x, map.tileSize.y));
}

Slot payerOfOpening(const Simulation& sim, const MapIndex& map, Slot mover) {
    return isMetered(sim, mover) ? mover : map.body;
}

Work openChunk(Simulation& sim, const MapIndex& map, Slot chunk) {
    const std::vector<Collider> pieces = piecesOfChunk(map, sim.state.tileChunks[chunk]);
    sim.state.openChunks.put(chunk, {map.body});
    for (const Collider& piece : pieces) addTilePiece(sim, chunk, piece);
    return price::chunk + price::tilePiece * pieces.size();
}

/// False if it stopped short, because whoever pays has had all that a step allows.
bool openAlong(Simulation& sim, const MapIndex& map, Slot mover, const Bounds& start, Point travel,
               WorkKind kind) {
    const Transform& pose = sim.cache.frames[map.body].pose;
    const Bounds box = grownBy(boxInFrame(pose, start), openingDistance(map) + map.overhang);
    const Slot payer = payerOfOpening(sim, map, mover);
    const bool metered = isMetered(sim, payer);
    if (isMetered(sim, map.body)) charge(sim, map.body, kind, price::visit);
    bool whole = true;
    forEachSquare(double{chunkSide} * map.tileSize, map.chunks, box,
                  unrotate(convert<double>(pose.rotation), travel), [&](Cell at, auto /*arrival*/) {
                      const Slot chunk = map.chunkSlots[at.y * map.chunks.x + at.x];
                      Work work = price::listedShape;
                      if (!sim.state.openChunks.contains(chunk) && hasRoomForChunk(sim))
                          work += openChunk(sim, map, chunk);
                      if (!metered) return true;
                      charge(sim, payer, kind, work);
                      return whole = !isExhausted(sim, payer);
                  });
    return whole;
}

void openAround(Simulation& sim, const MapIndex& map, const SlotSet& colliders) {
    colliders.forEach([&](Slot slot) {
        const Slot body = sim.state.colliders[slot].body;
        if (body == map.body || isTile(sim.state.colliders[slot])) return;
        // Each pass but the last has disabled a body, which may be either of these.
        while (!sim.isStatic(body) && !sim.state.bodies[map.body].disabled &&
               !openAlong(sim, map, body, sim.cache.bounds[slot], {}, WorkKind::overlaps) &&
               shedExcess(sim)) {
        }
    });
}

Bounds surroundingsOf(const Memory& world, const MapIndex& map, Cell first, Cell last) {
    return boxInWorld(
        world.cache.frames[map.body].pose,
        grownBy(boxOfCells(map, first, last), 2 * openingDistance(map) + map.overhang));
}

SlotSet sleepersOn(const Simulation& sim, const MapIndex& map) {
    SlotSet sleepers;
    const Bounds box = surroundingsOf(sim, map, {}, {map.tiles.x - 1, map.tiles.y - 1});
    forEachMoverIn(sim, box, Layer::asleep, [&](Slot slot) {
        sleepers.insert(slot);
        return true;
    });
    return sleepers;
}

bool isDeserted(const Simulation& sim, Slot slot) {
    const TileChunk& chunk = sim.state.tileChunks[slot];
    const MapIndex& map = mapOf(sim, chunk.body);
    bool deserted = true;
    forEachMoverIn(sim,
                   surroundingsOf(sim, map, cellInChunk(map, chunk.number, 0),
                                  cellInChunk(map, chunk.number, tilesPerChunk - 1)),
                   Layer::awake, [&](Slot /*mover*/) { return deserted = false; });
    return deserted;
}

/// Each chunk has its turn on one tick in 64.
void closeDesertedChunks(Simulation& sim) {
    const Table<OpenChunk>& open = sim.state.openChunks;
    const std::size_t end = open.slots().words().size() * SlotSet::wordBits;
    for (auto chunk = static_cast<Slot>(sim.state.tick() % SlotSet::wordBits); chunk < end;
         chunk += SlotSet::wordBits) {
        if (open.contains(chunk) && isDeserted(sim, chunk)) closeChunk(sim, chunk);
    }
}

}  // namespace

void updateOpenChunks(Simulation& sim) {
    if (!hasTileMaps(sim)) return;
    closeDesertedChunks(sim);
    const SlotSet active = activeColliders(sim.cache);
    for (const auto& map : *sim.cache.tiles.maps) {
        if (map->solid) openAround(sim, *map, active);
        if (map->solid && isActive(sim.cache, map->body))
            openAround(sim, *map, sleepersOn(sim, *map));
    }
}

void openChunksAlong(Simulation& sim, Slot mover, const Bounds& start, Point travel) {
    for (const auto& map : *sim.cache.tiles.maps) {
        if (map->solid && !sim.state.bodies[map->body].disabled &&
            !isExhausted(sim, payerOfOpening(sim, *map, mover)))
            openAlong(sim, *map, mover, start, travel, WorkKind::sweeps);
    }
}

bool hasRoomForChunk(const Memory& world) {
    constexpr std::size_t mostInAChunk = tilesPerChunk * limits::shapesPerTile.value;
    return world.cache.tiles.pieces < limits::tilePieces &&
           world.state.colliders.size() + mostInAChunk <= limits::shapes;
}

void closeChunk(Simulation& sim, Slot chunk) {
    const std::vector<Slot> pieces = sim.cache.tiles.piecesOf.sorted(chunk);
    for (const Slot contact : contactsOfPieces(sim, sim.state.openChunks[chunk].body, pieces))
        removeContact(sim, contact);
    removeTilePieces(sim, chunk, pieces);
    sim.state.openChunks.remove(chunk);
}

void removeMapOfBody(Simulation& sim, Slot body) {
    const MapIndex* map = findMap(sim, body);
    if (map == nullptr) return;
    for (const Slot contact : sim.cache.contactsOf.sorted(body)) removeContact(sim, contact);
    for (const Slot chunk : map->chunkSlots) {
        if (sim.state.openChunks.contains(chunk)) closeChunk(sim, chunk);
    }
    sim.meter.edits += price::visit * map->weight;
    removeMap(sim, body);
}

Slot addTilePiece(Simulation& sim, Slot chunk, const Collider& piece) {
    const Slot slot = sim.state.colliders.add(piece);
    indexCollider(sim, slot);
    if (const Optional<Area> area = areaOfTile(mapOf(sim, piece.body), piece))
        sim.state.areas.put(slot, *area);
    // Bodies that have not left their boxes would not look for it.
    sim.cache.broadPhase.touch(slot);
    sim.cache.tiles.piecesOf.attach(slot, 0, chunk);
    ++sim.cache.tiles.pieces;
    sim.meter.edits += price::shape;
    return slot;
}

void removeTilePieces(Simulation& sim, Slot chunk, std::span<const Slot> pieces) {
    sim.meter.edits += price::shape * pieces.size();
    forgetOneWays(sim, pieces);
    for (const Slot piece : pieces) {
        sim.cache.tiles.piecesOf.detach(piece, 0, chunk);
        --sim.cache.tiles.pieces;
        dropCollider(sim, piece);
    }
}

std::vector<Slot> contactsOfPieces(Simulation& sim, Slot body, std::span<const Slot> pieces) {
    std::vector<Slot> found;
    if (pieces.empty()) return found;
    sim.meter.edits += price::visit * sim.cache.contactsOf.count(body);
    sim.cache.contactsOf.forEach(body, [&](Slot slot) {
        const Contact& contact = sim.state.contacts[slot];
        const Slot own = contact.bodyA == body ? contact.colliderA : contact.colliderB;
        if (std::binary_search(pieces.begin(), pieces.end(), own)) found.push_back(slot);
    });
    std::sort(found.begin(), found.end());
    return found;
}

}  // namespace pawl

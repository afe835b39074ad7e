#include "world/tile_edits.hpp"

#include "tiles/pieces.hpp"
#include "world/busy_bodies.hpp"
#include "world/contacts.hpp"
#include "world/seams.hpp"
#include "world/sleep.hpp"
#include "world/tile_chunks.hpp"

namespace pawl {
namespace {

/// Brings an open chunk's pieces up to date. A merged piece may be cut up far from the tile that
/// changed, so its contacts pass to the pieces that take its place, with their impulses.
class ChunkRebuild {
public:
    ChunkRebuild(Simulation& sim, const MapIndex& map, Slot chunk)
        : sim_(sim), map_(map), chunk_(chunk) {}

    /// False if no piece changed.
    bool run() {
        addWhatIsNew();
        if (gone_.empty() && added_.empty()) return false;
        renewContactsAround(sim_, map_.body, gone_);
        renewContactsAround(sim_, map_.body, added_);
        for (const Slot contact : contactsOfPieces(sim_, map_.body, gone_)) {
            if (!passOn(contact)) removeContact(sim_, contact);
        }
        removeTilePieces(sim_, chunk_, gone_);
        return true;
    }

private:
    void addWhatIsNew() {
        const std::vector<Collider> wanted = piecesOfChunk(map_, sim_.state.tileChunks[chunk_]);
        sim_.meter.edits += price::chunk + price::weighedShape * wanted.size();
        std::vector<bool> present(wanted.size());
        for (const Slot slot : sim_.cache.tiles.piecesOf.sorted(chunk_)) {
            const Collider& piece = sim_.state.colliders[slot];
            const auto match = std::partition_point(
                wanted.begin(), wanted.end(),
                [&](const Collider& each) { return each.pieceNumber < piece.pieceNumber; });
            if (match != wanted.end() && areIdentical(*match, piece)) {
                present[static_cast<std::size_t>(match - wanted.begin())] = true;
            } else {
                gone_.push_back(slot);
            }
        }
        for (std::size_t i = 0; i < wanted.size(); ++i) {
            if (!present[i]) added_.push_back(addTilePiece(sim_, chunk_, wanted[i]));
        }
    }

    /// The pair with the new piece of the same source that is touched most like the old one.
    [[nodiscard]] Optional<NearPair> heirOf(const Contact& contact) const {
        const bool tileIsA = contact.bodyA == map_.body;
        const auto& colliders = sim_.state.colliders;
        const Collider& old = colliders[tileIsA ? contact.colliderA : contact.colliderB];
        const ShapePiece& source = sourceOf(map_, old);
        if (!source.joinsAcross && !source.joinsUp) return std::nullopt;
        const Transform bInA =
            relative(sim_.cache.frames[contact.bodyA].pose, sim_.cache.frames[contact.bodyB].pose);
        Optional<NearPair> heir;
        std::pair<float, unsigned> best{-infinity, 0};
        sim_.meter.edits += price::visit * added_.size();
        for (const Slot piece : added_) {
            NearPair pair = pairOf(contact);
            (tileIsA ? pair.colliderA : pair.colliderB) = piece;
            if (!haveOneSource(old, colliders[piece]) ||
                !overlaps(sim_.cache.bounds[pair.colliderA], sim_.cache.bounds[pair.colliderB]))
                continue;
            sim_.meter.edits += manifoldPrice(sim_, pair);
            const Manifold manifold =
                collide(sim_.geometry(pair.colliderA), sim_.geometry(pair.colliderB), bInA);
            if (manifold.count == 0) continue;
            const std::pair<float, unsigned> likeness{dot(manifold.normal, contact.normal),
                                                      manifold.count};
            if (likeness <= best) continue;
            best = likeness;
            heir = pair;
        }
        return heir;
    }

    bool passOn(Slot slot) {
        const Optional<NearPair> heir = heirOf(sim_.state.contacts[slot]);
        if (!heir) return false;
        if (haveContact(sim_, *heir)) {
            addLoad(slot, *heir);
            return false;
        }
        detachContact(sim_, slot);
        Contact& contact = sim_.state.contacts.edit(slot);
        contact.colliderA = heir->colliderA;
        contact.colliderB = heir->colliderB;
        attachContact(sim_, slot);
        return true;
    }

    /// Two pieces that shared a body's weight have become one.
    void addLoad(Slot from, const NearPair& onto) {
        const ContactImpulses load = sim_.state.contactImpulses[from];
        const Slot mover = sim_.state.contacts[from].other(map_.body);
        sim_.meter.edits += price::visit * sim_.cache.contactsOf.count(mover);
        sim_.cache.contactsOf.forEach(mover, [&](Slot slot) {
            const Contact& contact = sim_.state.contacts[slot];
            if (contact.colliderA != onto.colliderA || contact.colliderB != onto.colliderB) return;
            ContactImpulses& sum = sim_.state.contactImpulses.edit(slot);
            const float share =
                (load.normal[0] + load.normal[1]) / static_cast<float>(contact.pointCount);
            for (std::size_t i = 0; i < contact.pointCount; ++i)
                sum.normal[i] = clampTo(sum.normal[i] + share, largestLoad);
            sum.friction = clampTo(sum.friction + load.friction, largestLoad);
        });
    }

    Simulation& sim_;
    const MapIndex& map_;
    Slot chunk_;
    /// In ascending order.
    std::vector<Slot> gone_, added_;
};

void wakeAround(Simulation& sim, const MapIndex& map, Cell first, Cell last) {
    const Bounds box = grownBy(boxOfCells(map, first, last), map.overhang + speculativeDistance);
    SlotSet bodies;
    forEachMoverIn(sim, boxInWorld(sim.cache.frames[map.body].pose, box), Layer::awake,
                   [&](Slot slot) {
                       sim.meter.edits += price::overlap;
                       bodies.insert(sim.state.colliders[slot].body);
                       return true;
                   });
    bodies.forEach([&](Slot body) { wake(sim, body); });
}

/// The rectangle is within one chunk.
bool fillChunk(Simulation& sim, const MapIndex& map, Cell first, Cell last, std::uint32_t tile) {
    const Slot slot = map.chunkSlots[chunkNumberOf(map, first)];
    Cell low = last;
    Cell high = first;
    bool changed = false;
    for (std::uint32_t y = first.y; y <= last.y; ++y) {
        for (std::uint32_t x = first.x; x <= last.x; ++x) {
            if (sim.state.tileChunks[slot].tile(placeInChunk({x, y})) == tile) continue;
            sim.state.tileChunks.edit(slot).setTile(placeInChunk({x, y}), tile);
            low = {minOf(low.x, x), minOf(low.y, y)};
            high = {maxOf(high.x, x), maxOf(high.y, y)};
            changed = true;
        }
    }
    sim.meter.edits += price::tile * (last.x - first.x + 1) * (last.y - first.y + 1);
    // No body is near a chunk that is closed.
    if (!changed || !sim.state.openChunks.contains(slot)) return changed;
    if (!hasRoomForChunk(sim)) {
        wakeAround(sim, map, cellInChunk(map, chunkNumberOf(map, first), 0),
                   cellInChunk(map, chunkNumberOf(map, first), tilesPerChunk - 1));
        closeChunk(sim, slot);
    } else if (ChunkRebuild(sim, map, slot).run()) {
        wakeAround(sim, map, low, high);
    }
    return true;
}

}  // namespace

bool fillTiles(Simulation& sim, const MapIndex& map, Cell first, Cell last, std::uint32_t tile) {
    const auto endOfChunk = [](std::uint32_t at) { return at | (chunkSide - 1); };
    bool changed = false;
    for (std::uint32_t y = first.y; y <= last.y; y = endOfChunk(y) + 1) {
        for (std::uint32_t x = first.x; x <= last.x; x = endOfChunk(x) + 1) {
            const Cell end{minOf(last.x, endOfChunk(x)), minOf(last.y, endOfChunk(y))};
            changed = fillChunk(sim, map, {x, y}, end, tile) || changed;
        }
    }
    return changed;
}

}  // namespace pawl

// Colliders and tiles alike, by slot, for a query that comes back to what it has met.
#pragma once

#include <deque>
#include <map>

#include "queries/probe.hpp"
#include "tiles/search.hpp"

namespace pawl {

/// A tile's piece is placed when it is first met, and given a slot past those of colliders.
class Obstacles {
public:
    Obstacles(const Simulation& sim, const QueryFilter& filter) : sim_(sim), filter_(filter) {}

    [[nodiscard]] const Collider& record(Slot slot) const {
        return slot < firstTile ? sim_.state.colliders[slot] : tiles_[slot - firstTile].record;
    }
    [[nodiscard]] Geometry geometry(Slot slot) const {
        if (slot < firstTile) return sim_.geometry(slot);
        return {record(slot).piece, tiles_[slot - firstTile].detail};
    }

    /// Calls `visit(slot)`, in any order, for each that passes the filter and may overlap the box.
    /// Of tiles it gives only as many as an overlap test does.
    template <class Visit>
    void forEachIn(const Bounds& box, Visit visit) const {
        sim_.cache.broadPhase.query(box, false, [&](Slot slot) {
            if (overlaps(box, sim_.cache.bounds[slot]) && counts(slot)) visit(slot);
        });
        std::uint32_t met = 0;
        forEachTile(box, {}, 1, [&](Slot slot) {
            visit(slot);
            return ++met < limits::tilesPerOverlap;
        });
    }

    /// The same for a box on its way. `visit` may lower `latest`, the share of the way that
    /// matters.
    template <class Visit>
    void forEachAlong(const Bounds& box, Point travel, const double& latest, Visit visit) const {
        sim_.cache.broadPhase.cast(box, convert<float>(travel), [&](Slot slot) {
            if (counts(slot) && BroadPhase::meets(box, travel, sim_.cache.bounds[slot]))
                visit(slot);
        });
        forEachTile(box, travel, latest, [&](Slot slot) {
            visit(slot);
            return true;
        });
    }

private:
    static constexpr Slot firstTile = limits::shapes;

    struct PlacedTile {
        Collider record;
        PieceDetail detail;
    };

    [[nodiscard]] bool counts(Slot slot) const {
        return passesFilter(sim_, sim_.state.colliders[slot], filter_);
    }

    template <class Visit>
    void forEachTile(const Bounds& box, Point travel, const double& latest, Visit visit) const {
        const auto wanted = [&](const Collider& collider, std::uint32_t /*kind*/, auto arrival) {
            return passesFilter(collider, filter_) && arrival() <= latest;
        };
        for (const auto& map : *sim_.cache.tiles.maps) {
            if (!map->solid || sim_.state.bodies[map->body].id == filter_.ignoreBody) continue;
            const Transform& pose = sim_.cache.frames[map->body].pose;
            searchTiles(sim_.state, *map, grownBy(boxInFrame(pose, box), speculativeDistance / 2),
                        unrotate(convert<double>(pose.rotation), travel), wanted,
                        [&](const FoundTile& tile) { return visit(slotOf(tile)); });
        }
    }

    Slot slotOf(const FoundTile& tile) const {
        const Collider record =
            colliderOfTile(tile.map, tile.cell, tile.kind, tile.index, tile.geometry.piece);
        const auto [known, isNew] = slots_.try_emplace(
            {record.body, record.pieceNumber}, firstTile + static_cast<Slot>(tiles_.size()));
        if (isNew) tiles_.push_back({record, tile.geometry.detail});
        return known->second;
    }

    const Simulation& sim_;
    QueryFilter filter_;
    /// A deque, so that a geometry stands while more are met.
    mutable std::deque<PlacedTile> tiles_;
    mutable std::map<std::pair<Slot, std::uint32_t>, Slot> slots_;
};

}  // namespace pawl

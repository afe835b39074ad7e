#include "queries/tile_queries.hpp"

#include <map>

#include "collision/cast.hpp"
#include "queries/probe.hpp"
#include "tiles/search.hpp"

namespace pawl {
namespace {

/// At a seam, the face that is in the open wins over the one that the next tile covers.
std::uint32_t rankOfHit(const State& state, const FoundTile& tile, Point normal) {
    const auto step = [](double along) { return along > 0.99 ? 1U : along < -0.99 ? ~0U : 0U; };
    const Cell next{tile.cell.x + step(normal.x), tile.cell.y + step(normal.y)};
    const bool covered = next != tile.cell && isInside(tile.map, next) &&
                         !tile.map.kinds[tileIn(state, tile.map, next)].pieces.empty();
    return (covered ? 1U << 31U : 0) + tile.cell.y * tile.map.tiles.x + tile.cell.x;
}

void castAtMap(const Simulation& sim, const MapIndex& map, Geometry probe, const Transform& start,
               Point travel, const QueryFilter& filter, std::vector<PieceHit>& found) {
    const Transform& pose = sim.cache.frames[map.body].pose;
    const auto rotation = convert<double>(pose.rotation);
    const Transform local = relative(pose, start);
    const Point way = unrotate(rotation, travel);
    std::map<std::uint32_t, PieceHit> firstOfKind;
    const auto mayBeFirst = [&](const Collider& collider, std::uint32_t kind, auto arrival) {
        if (!passesFilter(collider, filter)) return false;
        const auto first = firstOfKind.find(kind);
        return first == firstOfKind.end() ||
               static_cast<float>(arrival()) <= first->second.hit.fraction;
    };
    const auto test = [&](const FoundTile& tile) {
        const std::optional<Impact> impact = castPiece(probe, local, way, tile.geometry);
        if (!impact || (tile.collider.isOneWay() && !meetsTop(tile.geometry, probe, local, way,
                                                              impact->fraction, impact->normal)))
            return true;
        const PieceHit hit{{sim.state.bodies[map.body].id, tileShapes + tile.kind,
                            static_cast<float>(impact->fraction), pointInWorld(pose, impact->point),
                            convert<float>(rotate(rotation, impact->normal)), tile.cell},
                           rankOfHit(sim.state, tile, impact->normal)};
        PieceHit& first = firstOfKind.try_emplace(tile.kind, hit).first->second;
        if (std::tie(hit.hit.fraction, hit.pieceNumber) <
            std::tie(first.hit.fraction, first.pieceNumber))
            first = hit;
        return true;
    };
    searchTiles(sim.state, map, boundsOf(probe.piece, local), way, mayBeFirst, test);
    for (const auto& [kind, hit] : firstOfKind) found.push_back(hit);
}

}  // namespace

void castAtTiles(const Simulation& sim, Geometry probe, const Transform& start, Point travel,
                 const QueryFilter& filter, std::vector<PieceHit>& found) {
    for (const auto& map : *sim.cache.tiles.maps) {
        if (map->solid && sim.state.bodies[map->body].id != filter.ignoreBody)
            castAtMap(sim, *map, probe, start, travel, filter, found);
    }
}

void overlapTiles(const Simulation& sim, Geometry probe, const Transform& pose,
                  const QueryFilter& filter, std::size_t most, std::vector<ShapeRef>& found) {
    const auto wanted = [&](const Collider& collider, std::uint32_t /*kind*/, auto /*arrival*/) {
        return passesFilter(collider, filter);
    };
    for (const auto& map : *sim.cache.tiles.maps) {
        const Id body = sim.state.bodies[map->body].id;
        if (!map->solid || body == filter.ignoreBody) continue;
        const Transform local = relative(sim.cache.frames[map->body].pose, pose);
        const auto test = [&](const FoundTile& tile) {
            if (found.size() >= most) return false;
            const ShapeRef shape{body, tileShapes + tile.kind, tile.cell};
            const bool listed = !found.empty() && found.back() == shape;
            if (!listed && separationOf(tile.geometry, probe, local).distance <= 0)
                found.push_back(shape);
            return true;
        };
        searchTiles(sim.state, *map, boundsOf(probe.piece, local), {}, wanted, test);
    }
}

}  // namespace pawl

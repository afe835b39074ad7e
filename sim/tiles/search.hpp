// Queries read the tiles themselves, so they find the same whichever chunks are open.
#pragma once

#include "tiles/pieces.hpp"

namespace pawl {

/// One piece of one tile, in its map's frame.
struct FoundTile {
    const MapIndex& map;
    Cell cell;
    std::uint32_t kind;
    /// Among its kind's pieces.
    std::uint32_t index;
    /// For its material and filters.
    const Collider& collider;
    Geometry geometry;
};

/// Goes through the tiles that a box in the map's frame may meet on its way, until `visit(tile)`
/// returns false. `wanted(collider, kind, arrival)` can spare a piece the work of being placed.
template <class Wanted, class Visit>
void searchTiles(const State& state, const MapIndex& map, const Bounds& box, Point travel,
                 Wanted wanted, Visit visit) {
    if (state.bodies[map.body].disabled) return;
    const auto searchCell = [&](Cell cell, auto arrival) {
        const std::uint32_t kind = tileIn(state, map, cell);
        const std::vector<ShapePiece>& pieces = map.kinds[kind].pieces;
        for (std::uint32_t index = 0; index < pieces.size(); ++index) {
            const ShapePiece& each = pieces[index];
            if (!wanted(each.collider, kind, arrival)) continue;
            const Optional<Piece> piece = placePiece(each.collider.piece, map.tileSize, cell);
            if (!piece) continue;
            const PieceDetail detail = detailOf(*piece);
            if (!visit(FoundTile{map, cell, kind, index, each.collider, {*piece, detail}}))
                return false;
        }
        return true;
    };
    forEachSquare(map.tileSize, map.tiles, grownBy(box, map.overhang), travel, searchCell);
}

}  // namespace pawl

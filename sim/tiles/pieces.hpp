// From tiles to the pieces that collide. Rectangles that fill their tiles merge within a chunk.
#pragma once

#include "tiles/grid.hpp"

namespace pawl {

ShapePiece shapePieceOf(const Collider& collider, const Optional<Area>& area, Point tileSize);
/// How far the piece reaches out of its tile.
double overhangOf(const Piece& piece, Point tileSize);

/// In the map's frame, stretched over `span` tiles. Nothing if it is too fine for a float there.
Optional<Piece> placePiece(const Piece& piece, Point tileSize, Cell cell, Cell span = {1, 1});

/// Of a kind's piece with this index, which has been placed from the cell.
Collider colliderOfTile(const MapIndex& map, Cell cell, std::uint32_t kind, std::uint32_t index,
                        const Piece& placed);

/// In the order of their piece numbers, which say where each starts.
std::vector<Collider> piecesOfChunk(const MapIndex& map, const TileChunk& chunk);

// These take one of those.
std::uint32_t chunkNumberOf(const Collider& tile);
const ShapePiece& sourceOf(const MapIndex& map, const Collider& tile);
/// What it does to the bodies in it. An attraction's centre is its own tile's.
Optional<Area> areaOfTile(const MapIndex& map, const Collider& tile);
/// Of the cells that it spans, the nearest to a point in the map's frame.
Cell cellNearest(const MapIndex& map, const Collider& tile, Point point);

/// Whether both are tiles, from one piece of one kind of one map.
bool haveOneSource(const Collider& a, const Collider& b);

/// Of records, by their bytes, as the hash sees them.
template <class Record>
bool areIdentical(const Record& a, const Record& b) {
    const auto bytesOf = [](const Record& each) {
        return std::string_view(reinterpret_cast<const char*>(&each), sizeof each);
    };
    return bytesOf(a) == bytesOf(b);
}

}  // namespace pawl

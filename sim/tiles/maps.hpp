// The records of whole maps, and their indexes.
#pragma once

#include "tiles/grid.hpp"

namespace pawl {

/// Null if the body has none.
const MapIndex* findMap(const Memory& world, Slot body);
/// For a body that has one.
const MapIndex& mapOf(const Memory& world, Slot body);
/// As quotas count them. The pieces of open chunks are not among them.
std::uint32_t countOwnedShapes(const Memory& world, Slot body);

struct KindDraft {
    std::vector<Collider> shapes{};
    Text tag{};
    std::vector<StoredDatum> data{};
    /// By shape number.
    std::vector<Optional<Area>> areas{};
};

/// A map that has been checked, and has yet to be given a body.
struct MapDraft {
    TileMap size{};
    std::vector<KindDraft> kinds{};
    std::vector<TileChunk> chunks{};
};

/// Throws Error if a map cannot be this large.
void checkMapSize(const TileMap& size);
/// Throws Error if the piece cannot be part of a tile in such a map.
void checkTilePiece(const TileMap& size, const Piece& piece);

void addMap(Memory& world, Slot body, const MapDraft& draft);
/// Its chunks must be closed.
void removeMap(Memory& world, Slot body);

/// A map's index with no slots in it, and the end of one whose slots have been filled in.
MapIndex blankIndex(Slot body, const TileMap& size);
void finishIndex(Memory& world, MapIndex map);

}  // namespace pawl

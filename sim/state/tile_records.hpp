// The state of tile maps. A tile is two bytes in a chunk, and only the chunks that are open, for
// being near a body that can move, have colliders.
#pragma once

#include "pawl/results.hpp"
#include "state/area_records.hpp"
#include "state/body_records.hpp"
#include "state/game_records.hpp"

namespace pawl {

inline constexpr std::uint32_t chunkSide = limits::tileChunkSide;
inline constexpr std::uint32_t tilesPerChunk = chunkSide * chunkSide;

/// It has the slot of its body.
struct TileMap {
    Vec2 tileSize{1, 1};
    std::uint32_t width = 1;
    std::uint32_t height = 1;
    std::uint32_t kinds = 0;

    static constexpr auto fields() {
        using S = TileMap;
        constexpr Range side{1, limits::tileMapSide};
        return fieldList(field(0, "tile_size", &S::tileSize, ranges::tileSize),
                         field(1, "width", &S::width, side), field(2, "height", &S::height, side),
                         field(3, "kinds", &S::kinds, Range{0, limits::tileKinds.value}));
    }
};

struct TileChunk {
    Slot body = noSlot;
    /// Row by row through its map, as its tiles are through it.
    std::uint32_t number = 0;
    Blob<std::size_t{2} * tilesPerChunk> tiles;

    [[nodiscard]] std::uint32_t tile(std::size_t place) const {
        return tiles.bytes[2 * place] | std::uint32_t{tiles.bytes[2 * place + 1]} << 8U;
    }
    void setTile(std::size_t place, std::uint32_t kind) {
        tiles.bytes[2 * place] = static_cast<std::uint8_t>(kind);
        tiles.bytes[2 * place + 1] = static_cast<std::uint8_t>(kind >> 8U);
    }
    static constexpr auto fields() {
        using S = TileChunk;
        return fieldList(field(0, "body", &S::body), field(1, "number", &S::number),
                         field(2, "tiles", &S::tiles));
    }
};

/// It has the slot of its chunk.
struct OpenChunk {
    Slot body = noSlot;

    static constexpr auto fields() { return fieldList(field(0, "body", &OpenChunk::body)); }
};

struct StoredTileKind {
    Slot body = noSlot;
    /// From 1.
    std::uint32_t number = 0;
    Text tag;

    static constexpr auto fields() {
        using S = StoredTileKind;
        return fieldList(field(0, "body", &S::body), field(1, "number", &S::number),
                         field(2, "tag", &S::tag));
    }
};

/// A piece of a kind's shape, in the tile's frame. Its `body` is the slot of the kind.
struct TileShape : Collider {};
struct TileArea : Area {};

struct TileDatum {
    /// A slot, as wide as its neighbour needs.
    std::uint64_t kind = noSlot;
    StoredDatum datum;

    static constexpr auto fields() {
        return fieldList(field(0, "kind", &TileDatum::kind, Range{0, noSlot}),
                         field(1, "datum", &TileDatum::datum, Flatten{}));
    }
};

/// Whether an open chunk made it.
inline bool isTile(const Collider& collider) {
    return collider.shapeNumber >= tileShapes;
}

}  // namespace pawl

// Grids of tiles, which a body can carry.
#pragma once

#include "pawl/datum.hpp"
#include "pawl/shapes.hpp"

namespace pawl {

/// What all tiles with one number are. With no shapes it is decoration, or a mark for rules to
/// read.
struct TileKind {
    /// In metres from the tile's lower left corner. They may reach one tile past its edges.
    std::vector<ShapeDef> shapes{};
    std::string tag{};
    GameData data{};
    /// The ASCII character that stands for it in `rows`. It does not read back.
    std::string symbol{};

    bool operator==(const TileKind&) const = default;
    static constexpr auto fields() {
        using S = TileKind;
        return fieldList(field(0, "shapes", &S::shapes, limits::shapesPerTile),
                         field(1, "tag", &S::tag, limits::nameBytes),
                         field(2, "data", &S::data, limits::dataPerEntity),
                         field(3, "symbol", &S::symbol, MaxSize{1}));
    }
};

/// A grid of tiles, whose lower left corner is its body's origin. See docs/tile-maps.md.
struct TileMapDef {
    /// [1, 1]
    std::optional<Vec2> tileSize{};
    /// [from `rows`] In tiles.
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::vector<TileKind> kinds{};
    /// [all empty] Row by row from the lower left: 0 for none, and k for `kinds[k - 1]`.
    std::vector<std::uint16_t> tiles{};
    /// In place of `tiles`, a picture with its top row first: each kind's `symbol`, and a space or
    /// a dot for none. It reads back as `tiles`.
    std::vector<std::string> rows{};

    [[nodiscard]] Vec2 sizeOfTile() const { return tileSize.value_or(Vec2{1, 1}); }
    bool operator==(const TileMapDef&) const = default;
    static constexpr auto fields() {
        using S = TileMapDef;
        constexpr Range side{0, limits::tileMapSide};
        return fieldList(field(0, "tile_size", &S::tileSize, ranges::tileSize),
                         field(1, "width", &S::width, side), field(2, "height", &S::height, side),
                         field(3, "kinds", &S::kinds, limits::tileKinds),
                         field(4, "tiles", &S::tiles, limits::tilesPerMap),
                         field(5, "rows", &S::rows, MaxSize{limits::tileMapSide}));
    }
};

/// As `Additions` and quotas count them: one for each chunk and kind, and for each shape and
/// data value of a kind.
std::size_t countShapes(const TileMapDef& map);

}  // namespace pawl

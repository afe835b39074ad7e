// Short ways to write tile maps, for tests and benchmarks.
#pragma once

#include "pawl/world.hpp"

namespace pawl::tiles {

inline TileKind block(float side, ShapeDef material = {}, std::string tag = {}) {
    material.type = ShapeType::box;
    material.center = material.halfExtents = {side / 2, side / 2};
    return {.shapes = {material}, .tag = std::move(tag)};
}

/// It rises to the right at 45 degrees.
inline TileKind ramp(float side, ShapeDef material = {}) {
    material.type = ShapeType::polygon;
    material.vertices = {{0, 0}, {side, 0}, {side, side}};
    return {.shapes = {material}};
}

/// `tileAt(x, y)` gives each tile's number.
template <class TileAt>
TileMapDef drawn(float side, std::uint32_t width, std::uint32_t height, std::vector<TileKind> kinds,
                 TileAt tileAt) {
    TileMapDef map{Vec2{side, side}, width, height, std::move(kinds)};
    map.tiles.reserve(std::size_t{width} * height);
    for (std::uint32_t y = 0; y < height; ++y) {
        for (std::uint32_t x = 0; x < width; ++x)
            map.tiles.push_back(static_cast<std::uint16_t>(tileAt(x, y)));
    }
    return map;
}

/// Its lowest `depth` rows are of the first kind.
inline TileMapDef plain(float side, std::uint32_t width, std::uint32_t height, std::uint32_t depth,
                        std::vector<TileKind> kinds) {
    return drawn(side, width, height, std::move(kinds),
                 [depth](std::uint32_t, std::uint32_t y) { return y < depth ? 1 : 0; });
}

inline BodyDef level(TileMapDef map, Point at = {}, BodySettings settings = {}) {
    settings.position = at;
    BodyDef def{.name = "level", .settings = settings};
    def.tileMap = std::move(map);
    return def;
}

/// The same number for the same cell, with no pattern between cells.
inline std::uint32_t noiseAt(std::uint32_t x, std::uint32_t y) {
    std::uint64_t bits = (std::uint64_t{x} << 32U | y) * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 31U) * 0xBF58476D1CE4E5B9U;
    return static_cast<std::uint32_t>(bits >> 40U);
}

}  // namespace pawl::tiles

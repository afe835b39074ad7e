// What a map is made of, as Tiled has it: in pixels, with y down.
#pragma once

#include <map>

#include "tiled/figures.hpp"
#include "tiled/layer_data.hpp"
#include "tiled/properties.hpp"

namespace pawl::tiled {

struct Tileset;

struct TileRef {
    /// Null for no tile.
    const Tileset* tileset = nullptr;
    std::uint32_t id = 0;
    Gid flips = 0;
};

/// With its template applied.
struct Object {
    Element at;
    std::uint32_t id = 0;
    std::string_view name{};
    std::string_view className{};
    Point position{};
    /// Clockwise about `position`, in degrees.
    double rotation = 0;
    Figure figure{};
    TileRef tile{};
    Properties properties{};
};

/// One that its tileset says something about.
struct Tile {
    std::string_view className{};
    /// [the tileset's]
    Optional<Point> size{};
    Properties properties{};
    /// Its collision shapes, from the top left of its image.
    std::vector<Object> objects{};
};

struct Tileset {
    Element at;
    Point tileSize{};
    Point offset{};
    /// Where a tile object's position is in its image, from 0 to 1.
    Point alignment{};
    /// In a layer, each tile is drawn at the size of a cell.
    bool fitsGrid = false;
    bool keepsAspect = false;
    /// Each tile has an image of its own, so `tiles` has them all.
    bool isCollection = false;
    /// 0 if the file does not say.
    std::uint32_t count = 0;
    Properties properties{};
    std::map<std::uint32_t, Tile> tiles{};

    /// A blank one, if the tileset says nothing of it.
    [[nodiscard]] const Tile& tile(std::uint32_t id) const {
        static const Tile blank;
        const auto found = tiles.find(id);
        return found == tiles.end() ? blank : found->second;
    }
};

/// By the gid of their first tile.
using Tilesets = std::map<Gid, const Tileset*>;

/// A tile or object layer, with what its groups hand down.
struct Layer {
    Element at;
    Point offset{};
    std::string_view className{};
    Properties properties{};
    /// [as its tiles and objects say]
    Optional<bool> collides{};
    bool hasTiles = false;
    std::vector<Object> objects{};
};

}  // namespace pawl::tiled

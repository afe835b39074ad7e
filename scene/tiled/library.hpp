// Reads tilesets and objects, which need each other: a tile's collision shapes are objects, and an
// object's template may be a tile.
#pragma once

#include "tiled/files.hpp"
#include "tiled/parts.hpp"

namespace pawl::tiled {

class Library {
public:
    Library(ReadFile read, Warnings& warnings, Tallies& tallies)
        : files_(std::move(read), warnings), tallies_(&tallies) {}

    /// Adds the tileset that a map or a template embeds or names.
    void addTileset(const Element& entry, Tilesets& into);
    /// With no tilesets it is a tile's collision shape, and its gid is passed over.
    Object readObject(const Element& at, const Tilesets* tilesets);

private:
    const Tileset& tilesetOf(const Element& at);
    Tile readTile(const Element& at);
    const Object& templateOf(const Element& instance, bool withTile);
    static void overlay(Object& object, const Element& at, const Tilesets* tilesets);

    ExternalFiles files_;
    Tallies* tallies_;
    std::map<const Node*, Tileset> tilesets_;
    std::map<std::pair<const Node*, bool>, Object> templates_;
};

/// No tileset if none of them has the tile.
TileRef findTile(const Tilesets& tilesets, Gid gid);

}  // namespace pawl::tiled

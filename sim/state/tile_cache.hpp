#pragma once

#include <memory>

#include "containers/adjacency.hpp"
#include "containers/key_map.hpp"
#include "state/tile_records.hpp"

namespace pawl {

/// With all that its shape gave it.
struct ShapePiece {
    Collider collider;
    Optional<Area> area{};
    /// In a tile: it is a rectangle from edge to edge, which is one with its like in the next tile.
    bool joinsAcross = false;
    bool joinsUp = false;
};

struct KindIndex {
    Slot slot = noSlot;
    /// These two run side by side, in the order of shape and piece numbers.
    std::vector<Slot> shapes{};
    std::vector<ShapePiece> pieces{};
    std::vector<Slot> data{};
};

/// All of a map that is fixed once it is made. Saved worlds share it.
struct MapIndex {
    Slot body = noSlot;
    Point tileSize{};
    Cell tiles{};
    Cell chunks{};
    /// The farthest that a shape reaches out of its tile.
    double overhang = 0;
    /// Some kind has a shape.
    bool solid = false;
    /// What it takes of its owner's quota of shapes.
    std::uint32_t weight = 0;
    /// By their numbers. Kind 0 is empty.
    std::vector<Slot> chunkSlots{};
    std::vector<KindIndex> kinds{};
};

struct TileCache {
    /// In the order of their bodies' slots.
    Tracked<std::vector<std::shared_ptr<const MapIndex>>> maps;
    /// By chunk: its colliders.
    Adjacency<1> piecesOf;
    std::uint32_t pieces = 0;
    /// By collider, map and kind: how many contacts they have.
    KeyMap touches;

    static auto members(auto& self) {
        return std::tie(self.maps, self.piecesOf, self.pieces, self.touches);
    }
};

}  // namespace pawl

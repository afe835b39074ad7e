// Tile maps under build rules. These throw Error.
#pragma once

#include "game/building/vet_shapes.hpp"
#include "tiles/grid.hpp"

namespace pawl {

/// Returns its outline.
WeighedPiece vetTileMap(const Inspector& inspector, const TileMapDef& def);
void vetTiles(const Inspector& inspector, const SetTiles& op);

/// The rectangle that holds all that a map's tiles can cover, which stands for it in regions.
WeighedPiece outlineOf(const MapIndex& map);

}  // namespace pawl

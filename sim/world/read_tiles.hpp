#pragma once

#include "tiles/maps.hpp"

namespace pawl {

/// These two throw Error.
const MapIndex& requireMap(const Simulation& sim, const Ref& body);
void checkTileNumber(std::uint32_t tile, std::size_t kinds);

/// As `TileMapDef` has them.
std::vector<std::uint16_t> tilesOf(const State& state, const MapIndex& map);

}  // namespace pawl

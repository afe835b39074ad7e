#pragma once

#include "tiles/grid.hpp"

namespace pawl {

/// Fills a rectangle that is inside the map, and wakes what is near a tile whose shapes change.
/// False if all of it had that tile already.
bool fillTiles(Simulation& sim, const MapIndex& map, Cell first, Cell last, std::uint32_t tile);

}  // namespace pawl

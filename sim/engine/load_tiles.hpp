// Checks and indexes the tile maps of loaded state. Both throw Error.
#pragma once

#include "simulation.hpp"

namespace pawl {

/// Once bodies are indexed.
void loadTileMaps(Simulation& sim);
/// Once colliders are. Each open chunk must have exactly the pieces that its tiles give.
void loadTilePieces(Simulation& sim);

}  // namespace pawl

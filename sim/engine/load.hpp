#pragma once

#include "simulation.hpp"

namespace pawl {

/// Builds the cache of freshly loaded state, checking how its records refer to each other.
/// Throws Error.
void indexLoadedState(Simulation& sim);

}  // namespace pawl

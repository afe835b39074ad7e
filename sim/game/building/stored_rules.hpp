// Stating build rules, and reading them back.
#pragma once

#include "simulation.hpp"

namespace pawl {

/// For loaded state. Throws Error.
void checkLoadedBuildRules(const State& state);

}  // namespace pawl

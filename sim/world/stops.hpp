// The last resort against tunnelling: a body stops short, and the next step's contact takes over.
#pragma once

#include "world/impacts.hpp"

namespace pawl {

/// Cuts short the moves of the bodies in the scratch's impacts, and of their rigs.
void stopAtImpacts(Simulation& sim);

}  // namespace pawl

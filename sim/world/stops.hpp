// The last resort against tunnelling: a body stops short, and the next step's contact takes over.
#pragma once

#include "world/impacts.hpp"

namespace pawl {

/// Cuts short the moves of the bodies that make these impacts, and of their rigs.
void stopAtImpacts(Simulation& sim, std::span<const SweepHit> impacts);

}  // namespace pawl

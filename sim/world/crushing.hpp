// The host's bodies have no budget, but a player can make them dear by crushing them.
#pragma once

#include "simulation.hpp"

namespace pawl {

/// Call it after the solve. If the host's bodies have cost far more than any pile does, that is
/// charged to the player's body that pushes them hardest, provided that it is violent.
void chargeForCrushing(Simulation& sim);

}  // namespace pawl

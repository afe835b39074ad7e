// Charges players for the solver's work on their bodies.
#pragma once

#include "solver/zones.hpp"

namespace pawl {

/// For all that is awake, before the step's first solve.
void chargeForAwake(const Simulation& sim);
/// For a zone that is to be solved again.
void chargeForZone(const Simulation& sim, const Zone& zone);
/// After each solve, for what could not be known before it: direct solves, and planning.
void chargeForRigs(const Simulation& sim);

}  // namespace pawl

#pragma once

#include "solver/zones.hpp"

namespace pawl {

/// Brings the awake contacts up to date and runs the substeps. It leaves impulses in the state, and
/// velocities and moves in the scratch.
void solve(Simulation& sim);
/// The same for some whole islands, whose records have been marked as edited. See ZoneRun.
void solveAgain(Simulation& sim, const Zone& zone, std::span<const ContactPlace> ahead);

}  // namespace pawl

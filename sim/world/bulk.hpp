#pragma once

#include "simulation.hpp"

namespace pawl {

/// Adds up a body's shapes, under the mass, inertia and centre that it was given.
Bulk bulkOf(const Memory& world, Slot body);

/// Merges a piece into a running total, by the parallel axis theorem. `area` holds mass there.
void addMass(MassData& total, const Piece& piece, double density);

}  // namespace pawl

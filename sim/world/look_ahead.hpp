// A manifold that is found as the step begins is a plane, which a body that slides or flies past a
// corner would meet although it misses the corner. These find it where the two will meet instead.
#pragma once

#include "simulation.hpp"
#include "solver/kernels.hpp"
#include "world/impacts.hpp"

namespace pawl {

enum class Outlook : std::uint8_t { unchanged, renewed, misses };

/// For a contact that is apart and bears no load, by its bodies' present velocities. `drift` is
/// that of its ContactPlace.
Outlook lookAhead(const Simulation& sim, Contact& contact, ContactImpulses& impulses, Vec2 drift);

/// Makes a contact for an impact, and gives its rows but for the solver's indices. Nothing if the
/// two would not push each other there.
std::optional<ContactPlace> addContactAt(Simulation& sim, const SweepHit& impact);

}  // namespace pawl

// Where two colliders touch, in the world that they are part of.
#pragma once

#include "collision/narrow_phase.hpp"
#include "simulation.hpp"

namespace pawl {

/// The poses of a contact's two bodies: the present ones, or those of a moment later in the step.
struct PosePair {
    Transform a, b;
};

/// The contact has its colliders and bodies. If it is new, it has no points.
Manifold manifoldOf(const Simulation& sim, const Contact& contact, const Transform& bInA);

}  // namespace pawl

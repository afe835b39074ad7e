// The laws of drag, summed along a body's surface. Points are from its centre of mass, in the
// world's axes.
#pragma once

#include "collision/arc_polygon.hpp"
#include "solver/medium_loads.hpp"

namespace pawl {

/// Water or air, as one piece of a body meets it.
struct Medium {
    bool isAir = false;
    double density = 0;
    double drag = 1;
    /// An edge is resisted by the density, times this, times its own speed and length.
    double dampingSpeed = 0;
    /// At the body's centre, with the spin of the body that carries it.
    Triple velocity;
};

/// Adds the drag on an edge, of a body that moves at `velocity`.
void dragEdge(const ArcEdge& edge, const Medium& medium, const Triple& velocity,
              MediumForces& forces);

}  // namespace pawl

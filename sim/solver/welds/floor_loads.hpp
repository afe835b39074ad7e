// A rigid body on a floor can rest on any of its contacts, and the solver's choice among them is
// arbitrary. Its welds are read as if the floor were evenly elastic, which spreads the same total
// force and moment over the contacts with the least sum of squares.
#pragma once

#include <span>

#include "solver/direct/triple.hpp"

namespace pawl {

/// A contact between a cluster and a body that cannot yield, in the cluster's frame.
struct Footing {
    std::uint32_t member = 0;
    /// From the cluster's centre. The normal points into the cluster.
    Point place, normal;
    /// Of its line of contact. Zero for one point.
    double halfWidth = 0;
    bool grips = false;
    /// On the cluster, about its centre.
    Triple impulse;
    bool lifted = false;
};

/// It leaves them as they are if they cannot carry the total that way.
void spreadEvenly(std::span<Footing> footings);

}  // namespace pawl

// The nearest point that is on the free side of a few lines.
#pragma once

#include <optional>
#include <span>

#include "math/vector.hpp"

namespace pawl {

/// The points `p` for which `dot(normal, p) >= least`.
struct HalfPlane {
    Point normal;
    double least = 0;
};

/// The point nearest to `wanted` that is in them all, if each is moved back by `slack`. It takes
/// time in the cube of their number.
std::optional<Point> nearestWithin(std::span<const HalfPlane> planes, Point wanted,
                                   double slack = 0);

}  // namespace pawl

// Turning a point with the engine's own trigonometry, which gives the same bits on every platform.
#pragma once

#include "pawl/types.hpp"

namespace pawl {

/// About the origin, counter-clockwise.
Point turned(Point point, double angle);
/// Counter-clockwise from the x axis, from -pi to pi. It is 0 for the zero vector.
double directionAngle(Point direction);

}  // namespace pawl

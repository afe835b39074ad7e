// Pools for the tests of fluids and force areas.
#pragma once

#include "support/sweep.hpp"

namespace pawl::sandbox {

/// Its surface is at `at`, and it is 2 * `half` wide and deep.
inline BodyDef pool(FluidDef fluid, Point at = {}, float half = 200) {
    ShapeDef water = box(half, half, {.fluid = fluid});
    water.center = {0, -half};
    return fixed("pool", at, water);
}
inline BodyDef field(ForceAreaDef forces, Point at = {}, float half = 1000) {
    return fixed("field", at, box(half, half, {.forceArea = forces}));
}
/// Half of the draws are 10 km from the origin.
inline Point anywhere(Draws& draws) {
    const double far = draws.between(0, 1) < 0.5F ? 0 : 10'000;
    const double x = draws.between(-5, 5);
    return {far + x, draws.between(-5, 5) - far};
}
inline Point offset(Point from, double x, double y) {
    return {from.x + x, from.y + y};
}
inline float powerOfTen(Draws& draws, float low, float high) {
    return std::pow(10.0F, draws.between(low, high));
}

}  // namespace pawl::sandbox

// Between tables of records and the portable columns of an image.
#pragma once

#include "pawl/image.hpp"
#include "state/state.hpp"

namespace pawl {

StateImage imageOf(const State& state);
/// Fills empty tables. It checks each value's range, but not how records refer to each other.
/// Throws Error.
void loadImage(const StateImage& image, const WorldTuning& defaults, State& state);

}  // namespace pawl

#pragma once

#include <limits>

#include "pawl/protocol/lane.hpp"

namespace pawl::protocol::lane {

using Micros = Lane::Micros;
inline constexpr Micros millis = 1000;
inline constexpr Micros seconds = 1000 * millis;
/// Past any clock's reach, with room to add and subtract.
inline constexpr Micros never = std::numeric_limits<Micros>::max() / 4;
inline constexpr Micros longAgo = -never;

}  // namespace pawl::protocol::lane

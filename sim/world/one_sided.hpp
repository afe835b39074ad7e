// A one-sided chain holds only what comes from its solid side.
#pragma once

#include "world/placed_collider.hpp"

namespace pawl {

/// For a pair that has a manifold but no contact yet: whether the mover is part of the way through
/// the segment, having come from behind.
bool isPassingThrough(const PlacedCollider& segment, const PlacedCollider& mover,
                      const Manifold& manifold);

}  // namespace pawl

// A one-sided chain holds only what comes from its solid side.
#pragma once

#include "world/placed_collider.hpp"

namespace pawl {

/// A body's contacts are not searched if it has more.
inline constexpr std::uint32_t mostContactsToSearch = 256;
/// The pieces of a body with more land one by one.
inline constexpr std::uint32_t mostLimbs = 64;

/// At a point and along a normal out of `side`, both in the manifold's frame.
float closingSpeedAt(const PlacedCollider& side, const PlacedCollider& mover, Vec2 point,
                     Vec2 normal);

/// For a pair that has a manifold but no contact yet: whether the mover is part of the way through
/// the segment, having come from behind.
bool isPassingThrough(const PlacedCollider& segment, const PlacedCollider& mover,
                      const Manifold& manifold);

}  // namespace pawl

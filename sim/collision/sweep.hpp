// Continuous collision: how far a piece gets along its step before it meets another.
#pragma once

#include "collision/geometry.hpp"

namespace pawl {

/// A body's motion over one step: its centre of mass moves straight while it turns evenly.
struct Sweep {
    Point startCenter;
    double startAngle = 0;
    Vec2 translation;
    float turn = 0;
    /// The centre of mass in the body's frame.
    Vec2 localCenter;
};

/// The fraction of the sweep at which `moving` must stop so as not to sink into `obstacle`, or
/// `limit` if that is sooner. A stopped piece is within the speculative distance. Sliding or
/// rolling along a surface never stops it, nor do a chain's seams or its open side.
/// It adds the steps that it takes to `advances`.
float timeOfImpact(Geometry moving, const Sweep& sweep, Geometry obstacle,
                   const Transform& obstaclePose, float limit, unsigned* advances = nullptr);

}  // namespace pawl

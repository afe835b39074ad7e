// The state of fluids and force areas, and of the bodies in them.
#pragma once

#include "pawl/areas.hpp"
#include "state/stored.hpp"

namespace pawl {

/// What a collider does to the bodies in it. The collider itself is marked as a sensor.
struct Area {
    /// Its definition said so too.
    Flag sensor;
    Flag hasFluid;
    FluidDef fluid;
    Flag hasForces;
    Flag hasWind;
    Vec2 wind;
    float airDensity = 0;
    Vec2 gravity;
    float attraction = 0;
    Vec2 center;
    float surfaceRadius = 0;
    Flag replacesGravity;

    static constexpr auto fields() {
        using S = Area;
        return fieldList(field(0, "sensor", &S::sensor), field(1, "has_fluid", &S::hasFluid),
                         field(2, "fluid", &S::fluid), field(3, "has_forces", &S::hasForces),
                         field(4, "has_wind", &S::hasWind),
                         field(5, "wind", &S::wind, ranges::speed),
                         field(6, "air_density", &S::airDensity, ranges::density),
                         field(7, "gravity", &S::gravity, ranges::acceleration),
                         field(8, "attraction", &S::attraction, ranges::acceleration),
                         field(9, "center", &S::center, ranges::local),
                         field(10, "surface_radius", &S::surfaceRadius, ranges::size),
                         field(11, "replaces_gravity", &S::replacesGravity));
    }
};

inline constexpr double largestMassRatio = 1e30;

/// How a body lay in fluids and wind in its last step. One that was in none has no record.
struct Immersion {
    float submerged = 0;
    /// The mass and inertia that it was solved with, over its own. See solver/medium_loads.hpp.
    float massRatio = 1;
    float inertiaRatio = 1;

    bool operator==(const Immersion&) const = default;
    static constexpr auto fields() {
        using S = Immersion;
        constexpr Range ratio{1, largestMassRatio};
        return fieldList(field(0, "submerged", &S::submerged, ranges::fraction),
                         field(1, "mass_ratio", &S::massRatio, ratio),
                         field(2, "inertia_ratio", &S::inertiaRatio, ratio));
    }
};

}  // namespace pawl

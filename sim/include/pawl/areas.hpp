// What makes a shape a volume of water, wind or gravity. Such a shape is a sensor: it is not solid,
// has no mass, and reports what enters and leaves. Its vectors are in its body's frame, and so turn
// and move with that. See docs/fluids.md.
#pragma once

#include <optional>

#include "pawl/fields.hpp"

namespace pawl {

struct FluidDef {
    /// What is less dense floats.
    float density = 1;
    /// Against each leading edge, by the square of its speed.
    float drag = 1;
    /// Against every edge, by its speed. It is what brings bobbing to an end.
    float damping = 1;
    Vec2 flow{};

    bool operator==(const FluidDef&) const = default;
    static constexpr auto fields() {
        using S = FluidDef;
        return fieldList(field(0, "density", &S::density, ranges::density),
                         field(1, "drag", &S::drag, ranges::coefficient),
                         field(2, "damping", &S::damping, ranges::coefficient),
                         field(3, "flow", &S::flow, ranges::speed));
    }
};

struct ForceAreaDef {
    /// [no air] The air's velocity. Still air slows what moves through it.
    std::optional<Vec2> wind{};
    float airDensity = 0.1F;
    /// Felt by each body whose centre of mass is inside, as is the attraction.
    Vec2 gravity{};
    /// An acceleration toward `center`. Negative repels.
    float attraction = 0;
    Vec2 center{};
    /// [0: the same everywhere] The attraction is as given at this distance. It falls with the
    /// square of the distance outside, and evenly to nothing inside.
    float surfaceRadius = 0;
    /// The world's gravity does not act here.
    bool replacesGravity = false;

    bool operator==(const ForceAreaDef&) const = default;
    static constexpr auto fields() {
        using S = ForceAreaDef;
        return fieldList(field(0, "wind", &S::wind, ranges::speed),
                         field(1, "air_density", &S::airDensity, ranges::density),
                         field(2, "gravity", &S::gravity, ranges::acceleration),
                         field(3, "attraction", &S::attraction, ranges::acceleration),
                         field(4, "center", &S::center, ranges::local),
                         field(5, "surface_radius", &S::surfaceRadius, ranges::size),
                         field(6, "replaces_gravity", &S::replacesGravity));
    }
};

}  // namespace pawl

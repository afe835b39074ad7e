// The shapes of bodies, tiles and queries.
#pragma once

#include <span>

#include "pawl/areas.hpp"

namespace pawl {

enum class ShapeType : std::uint8_t { circle, box, polygon, capsule, segment, chain };
constexpr auto namesOf(ShapeType /*tag*/) {
    return nameList("circle", "box", "polygon", "capsule", "segment", "chain");
}

/// A shape in its body's frame. A box reads back as a polygon.
struct ShapeDef {
    ShapeType type = ShapeType::circle;
    /// Circle and capsule; the rounding of a box or polygon.
    float radius = 0;
    /// Circle and box.
    Vec2 center{};
    /// Box.
    Vec2 halfExtents{};
    float angle = 0;
    /// Capsule and segment.
    Vec2 a{};
    Vec2 b{};
    /// Polygon (convex) and chain (solid from its left side).
    std::vector<Vec2> vertices{};
    /// Chain.
    bool loop = false;
    /// Chain: solid from its right side too.
    bool twoSided = false;

    float density = 1;
    /// A pair mixes these two as the world's settings say.
    float friction = 0.6F;
    /// Above 1, a bounce adds speed.
    float restitution = 0;
    /// A conveyor. Positive carries what lies on top of the shape to the right.
    float surfaceSpeed = 0;
    /// Reports overlaps and pushes nothing.
    bool sensor = false;
    /// Two shapes collide when each one's category meets the other's mask...
    std::uint32_t category = 1;
    std::uint32_t mask = 0xFFFFFFFF;
    /// ...unless they share a group: then never if it is negative, and always if positive.
    std::int32_t group = 0;
    /// The torque against rolling, as a share of the normal force times the larger radius. A pair
    /// uses the larger.
    float rollingResistance = 0;
    /// Either makes it a sensor that acts on what is in it. Not for a segment or chain.
    Optional<FluidDef> fluid{};
    Optional<ForceAreaDef> forceArea{};
    /// Solid only from its body's +y side. It makes a chain two-sided, and does nothing to a
    /// sensor.
    bool oneWay = false;

    bool operator==(const ShapeDef&) const = default;
    static constexpr auto fields() {
        using S = ShapeDef;
        return fieldList(
            field(0, "type", &S::type), field(1, "radius", &S::radius, ranges::size),
            field(2, "center", &S::center, ranges::local),
            field(3, "half_extents", &S::halfExtents, ranges::size),
            field(4, "angle", &S::angle, ranges::scale), field(5, "a", &S::a, ranges::local),
            field(6, "b", &S::b, ranges::local),
            field(7, "vertices", &S::vertices, ranges::local, limits::outlineVertices),
            field(8, "loop", &S::loop), field(9, "density", &S::density, ranges::density),
            field(10, "friction", &S::friction, ranges::coefficient),
            field(11, "restitution", &S::restitution, ranges::restitution),
            field(12, "surface_speed", &S::surfaceSpeed, ranges::speed),
            field(13, "sensor", &S::sensor), field(14, "category", &S::category),
            field(15, "mask", &S::mask), field(16, "group", &S::group),
            field(17, "two_sided", &S::twoSided),
            field(18, "rolling_resistance", &S::rollingResistance, ranges::coefficient),
            field(19, "fluid", &S::fluid), field(20, "force_area", &S::forceArea),
            field(21, "one_way", &S::oneWay));
    }
};

/// As `Additions` counts them.
inline std::size_t countShapes(std::span<const ShapeDef> shapes) {
    std::size_t count = 0;
    for (const ShapeDef& shape : shapes) {
        count += shape.type == ShapeType::chain ? shape.vertices.size() : 1;
    }
    return count;
}

}  // namespace pawl

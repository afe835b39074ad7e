// One-way platforms of every kind, and what meets them.
#pragma once

#include "support/sweep.hpp"

namespace pawl::sandbox {

inline ShapeDef oneWay(ShapeDef shape) {
    shape.oneWay = true;
    return shape;
}

inline ShapeDef line(Vec2 from, Vec2 to) {
    return {.type = ShapeType::segment, .a = from, .b = to};
}

inline constexpr std::size_t platformKinds = 8;

/// Its top is at y = 0, from x = -half to half, where `half` is a whole number.
inline std::vector<ShapeDef> platformShapes(std::size_t kind, float half) {
    std::vector<ShapeDef> shapes;
    std::vector<Vec2> corners;
    for (int i = 0; i <= 2 * static_cast<int>(half); ++i)
        corners.push_back({static_cast<float>(i) - half, 0});
    kind %= platformKinds;
    if (kind == 0) shapes = {box(half, 0.1F, {.center = {0, -0.1F}})};
    if (kind == 1) shapes = {line({half, 0}, {-half, 0})};
    if (kind == 2) {
        shapes = {
            {.type = ShapeType::capsule, .radius = 0.2F, .a = {-half, -0.2F}, .b = {half, -0.2F}}};
    }
    if (kind == 3) {
        shapes = {{.type = ShapeType::polygon, .vertices = {{-half, 0}, {0, -0.6F}, {half, 0}}}};
    }
    if (kind == 4) std::reverse(corners.begin(), corners.end());
    if (kind == 4 || kind == 5) shapes = {{.type = ShapeType::chain, .vertices = corners}};
    for (std::size_t i = 1; kind > 5 && i < corners.size(); ++i) {
        shapes.push_back(kind == 6 ? box(0.5F, 0.25F, {.center = {corners[i].x - 0.5F, -0.25F}})
                                   : line(corners[i - 1], corners[i]));
    }
    for (ShapeDef& shape : shapes) shape.oneWay = true;
    return shapes;
}

inline BodyDef oneWayFloor(std::size_t kind, Point at, float half = 4,
                           BodySettings settings = {.type = BodyType::fixed}) {
    settings.position = at;
    return {.name = "platform", .settings = settings, .shapes = platformShapes(kind, half)};
}

/// A circle, a box or a capsule that reaches `height` above and below its origin.
inline ShapeDef walker(std::size_t kind, float height, ShapeDef material = {}) {
    if (kind % 3 == 0) return circle(height, material);
    if (kind % 3 == 1) return box(0.8F * height, height, material);
    material.type = ShapeType::capsule;
    material.radius = height / 2;
    material.a = {0, -height / 2};
    material.b = {0, height / 2};
    return material;
}

/// Calls `check(draws, trial, origin)`, with every fifth origin 10 km out.
template <class Check>
void sweepTrials(std::size_t trials, Check check) {
    for (std::size_t trial = 0; trial < trials; ++trial) {
        SCOPED_TRACE("trial " + std::to_string(trial));
        Draws draws(trial + 1);
        check(draws, trial, trial % 5 == 0 ? Point{10000.3, -9000.7} : Point{});
    }
}

inline Point beside(Point origin, double x, double y) {
    return {origin.x + x, origin.y + y};
}

}  // namespace pawl::sandbox

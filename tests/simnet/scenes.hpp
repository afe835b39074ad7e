// Small worlds for the simulated network.
#pragma once

#include "pawl/world.hpp"

namespace pawl::simnet {

inline BodyDef box(std::string name, Point position, Vec2 halfExtents = {0.5F, 0.5F}) {
    return {.name = std::move(name),
            .settings = {.position = position},
            .shapes = {{.type = ShapeType::box, .halfExtents = halfExtents}}};
}

inline BodyDef ball(std::string name, Point position, float restitution = 0) {
    return {.name = std::move(name),
            .settings = {.position = position},
            .shapes = {{.radius = 0.5F, .restitution = restitution}}};
}

/// Its floor is at y = 0, and its walls at x = -10 and 10.
inline BodyDef pit() {
    return {.name = "pit",
            .settings = {.type = BodyType::fixed},
            .shapes = {{.type = ShapeType::chain,
                        .vertices = {{-10, 100}, {-10, 0}, {10, 0}, {10, 100}}}}};
}

/// A crate and a ball in a pit, which any player may push.
inline World yard(std::uint32_t tickRate = 60, std::uint64_t workBudget = 0) {
    const std::vector<Operation> setup{pit(), box("crate", {0, 0.5}), ball("ball", {3, 4}, 0.8F)};
    return World({.tickRate = tickRate, .playersEditOthers = true, .maxWorkPerPlayer = workBudget},
                 setup);
}

}  // namespace pawl::simnet

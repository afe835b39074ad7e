// Things that are made of welded blocks.
#pragma once

#include "support/sandbox.hpp"

namespace pawl::sandbox {

inline void append(Operations& setup, const Operations& more) {
    setup.insert(setup.end(), more.begin(), more.end());
}

/// It is 0.48 m wide, has 1 kg unless told otherwise, and misses other blocks.
inline BodyDef block(std::string name, Point at, BodySettings settings = {}) {
    if (!settings.mass) settings.mass = 1;
    return body(std::move(name), at, box(0.24F, 0.24F, {.group = -1}), settings);
}

/// Named after its bodies, such as "a+b". An empty `a` is the fixed world.
inline JointDef weld(const std::string& a, const std::string& b, Point at,
                     const JointSettings& settings = {}) {
    return joint(JointType::weld, a + "+" + b, a.empty() ? Ref{} : Ref{a}, b, settings, at);
}

/// Such as "s3_0".
inline std::string cell(const std::string& slab, int column, int row) {
    return slab + std::to_string(column) + "_" + std::to_string(row);
}

/// Blocks at a pitch of 0.5 m, up and to the right from `corner`, each welded to its neighbours.
inline Operations slab(const std::string& name, Point corner, int columns, int rows,
                       const BodySettings& each = {}) {
    Operations setup;
    for (int i = 0; i < columns; ++i) {
        for (int j = 0; j < rows; ++j) {
            const Point at{corner.x + 0.5 * i, corner.y + 0.5 * j};
            const std::string here = cell(name, i, j);
            setup.emplace_back(block(here, at, each));
            if (i > 0) setup.emplace_back(weld(cell(name, i - 1, j), here, {at.x - 0.25, at.y}));
            if (j > 0) setup.emplace_back(weld(cell(name, i, j - 1), here, {at.x, at.y - 0.25}));
        }
    }
    return setup;
}

inline constexpr std::uint32_t weldsPerVehicle = 47;

/// The ground, with 10 by 3 slabs "v0.", "v1.", ... that drive along it on four wheels each.
inline Operations weldedVehicles(int count) {
    Operations setup{fixed("ground", {0, -1}, box(1000, 1))};
    for (int number = 0; number < count; ++number) {
        const std::string name = "v" + std::to_string(number) + ".";
        const Point corner{7.0 * number, 1.2 + 0.05 * number};
        append(setup, slab(name, corner, 10, 3));
        for (const int column : {0, 3, 6, 9}) {
            const std::string wheel = name + "w" + std::to_string(column);
            const Point hub{corner.x + 0.5 * column, corner.y - 0.6};
            setup.emplace_back(body(wheel, hub, circle(0.45F, {.group = -1}), {.mass = 3}));
            setup.emplace_back(joint(JointType::wheel, wheel, cell(name, column, 0), wheel,
                                     spring(6, 0.7F, motor(-8, 15)), hub));
        }
    }
    return setup;
}

}  // namespace pawl::sandbox

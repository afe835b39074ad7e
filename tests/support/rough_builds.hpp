// The dearest things that one player can do within the quotas, at any size and from a seed.
// Some builds need `playersEditWorld`, for static bodies and explosions.
#pragma once

#include "pawl/world.hpp"

namespace pawl {

struct RoughPlan {
    /// One of `roughBuildNames`.
    std::string_view build;
    /// The share of the default quotas that it fills, up to 1.
    double size = 1;
    std::uint64_t seed = 1;
    PlayerId player = 1;
    /// Its floor is at this height, and it keeps within 200 m until something flies off.
    Point origin{};
    /// The player enables again whatever is disabled.
    bool stubborn = false;
};

std::vector<std::string_view> roughBuildNames();

/// What the player sends for the coming tick. `age` is how many ticks they have been at it.
std::vector<Command> roughCommands(const RoughPlan& plan, const World& world, Tick age);

}  // namespace pawl

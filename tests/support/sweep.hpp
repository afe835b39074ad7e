// Seeded cases for tests whose result must not depend on where in a tick something happens.
#pragma once

#include "support/sandbox.hpp"

namespace pawl::sandbox {

/// The standard distributions differ between libraries, so this has its own.
class Draws {
public:
    explicit Draws(std::uint64_t seed) : state_(seed * 0x9E3779B97F4A7C15U) {}

    float between(float low, float high) {
        state_ = state_ * 6364136223846793005U + 1442695040888963407U;
        return low + (high - low) * static_cast<float>(state_ >> 40) * 0x1p-24F;
    }

private:
    std::uint64_t state_;
};

/// Calls `check(draws, settings)` for each seed, with 1, 2, 4 and 8 substeps in turn.
template <class Check>
void sweepSubsteps(std::uint32_t seeds, WorldSettings settings, Check check) {
    for (std::uint32_t seed = 0; seed < seeds; ++seed) {
        SCOPED_TRACE("seed " + std::to_string(seed));
        Draws draws(seed);
        settings.substeps = 1U << (seed % 4);
        check(draws, settings);
    }
}

/// Calls `check(draws)` for each seed.
template <class Check>
void sweepSeeds(std::uint32_t seeds, Check check) {
    sweepSubsteps(seeds, {}, [&](Draws& draws, const WorldSettings&) { check(draws); });
}

inline ShapeDef slick(float restitution = 0) {
    return {.friction = 0, .restitution = restitution};
}
inline BodySettings moving(float x, float y, BodySettings more = {}) {
    more.velocity = Vec2{x, y};
    return more;
}
inline std::string numbered(const char* prefix, int number) {
    return prefix + std::to_string(number);
}
inline double kineticEnergy(const World& world) {
    double sum = 0;
    for (const BodyState& each : world.bodies()) {
        sum +=
            (each.mass * speedOf(each) * speedOf(each) + each.inertia * each.spin * each.spin) / 2;
    }
    return sum;
}

}  // namespace pawl::sandbox

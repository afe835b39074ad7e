// Light bodies under heavy ones.
#include "support/sweep.hpp"

namespace pawl::sandbox {
namespace {

TEST(MassRatios, ADeadLandingOnABrakedLiftDoesNotRebound) {
    sweepSubsteps(16, sleepless, [](Draws& draws, const WorldSettings& settings) {
        Sandbox s({body("deck", {}, box(1, 0.1F), {.mass = draws.between(1, 70)}),
                   body("hero", {0, draws.between(1.5F, 3)}, box(0.3F, 0.5F),
                        {.mass = 70, .fixedRotation = true}),
                   joint(JointType::prismatic, "lift", {}, "deck",
                         motor(0, 1e7F, {.axis = Vec2{0, 1}}), Point{})},
                  settings);
        const Series rises = s.trace(60, [&] { return s.body("hero").velocity.y; });
        EXPECT_LT(highest(rises), -0.05 * lowest(rises));
        EXPECT_NEAR(s.run(180).body("hero").position.y, 0.6, 0.01);
    });
}

TEST(MassRatios, AHeavyCrateDoesNotSinkIntoALightOne) {
    sweepSubsteps(12, sleepless, [](Draws& draws, const WorldSettings& settings) {
        const float mass = draws.between(20, 1000);
        Sandbox s({ground(), body("low", {0, 0.5}, box(0.5F, 0.5F), {.mass = 1}),
                   body("top", {draws.between(-0.2F, 0.2F), 1.5}, box(0.5F, 0.5F), {.mass = mass})},
                  settings);
        EXPECT_NEAR(s.run(120).body("top").position.y, 1.5, 0.01);
        EXPECT_LT(speedOf(s.body("top")), 0.01);
    });
}

}  // namespace
}  // namespace pawl::sandbox

// What may sleep, and when.
#include "support/sweep.hpp"

namespace pawl::sandbox {
namespace {

TEST(Sleep, ASlowPendulumDoesNotFreezeOffCentre) {
    sweepSeeds(6, [](Draws& draws) {
        const double angle = draws.between(0.1F, 0.3F);
        Sandbox s(
            {body("b", {2 * std::sin(angle), -2 * std::cos(angle)}, circle(0.2F)), axle("b", {})},
            {.gravity = Vec2{0, -draws.between(0.7F, 2)}});
        EXPECT_TRUE(s.run(600).body("b").awake);
    });
}

TEST(Sleep, ASlowConveyorKeepsCarrying) {
    sweepSubsteps(8, {}, [](Draws& draws, const WorldSettings& settings) {
        const float speed = draws.between(0.005F, 0.05F);
        Sandbox s({ground({.surfaceSpeed = speed}), body("b", {0, 0.5}, box(0.5F, 0.5F))},
                  settings);
        EXPECT_NEAR(s.run(180).body("b").position.x, 3 * speed, 0.15 * speed);
    });
}

TEST(Sleep, ABodyUnderTheSpeedSleepsAfterTheTime) {
    sweepSeeds(12, [](Draws& draws) {
        const float speed = draws.between(0.01F, 1);
        const float seconds = draws.between(0.1F, 2);
        Sandbox s({body("slow", {}, circle(0.5F), moving(0.9F * speed, 0)),
                   body("fast", {0, 5}, circle(0.5F), moving(1.1F * speed, 0))},
                  {.gravity = Vec2{}, .sleepSpeed = speed, .sleepSeconds = seconds});
        EXPECT_TRUE(s.run(static_cast<int>(60 * seconds) - 1).body("slow").awake);
        // Islands are looked at on one tick in eight.
        EXPECT_FALSE(s.run(10).body("slow").awake);
        EXPECT_TRUE(s.run(60).body("fast").awake);
        s.apply(SetWorld{{.sleepSpeed = speed / 2}});
        EXPECT_TRUE(s.body("slow").awake);
    });
}

}  // namespace
}  // namespace pawl::sandbox

// Rolling resistance, and how frictions mix.
#include "support/sweep.hpp"

namespace pawl::sandbox {
namespace {

TEST(Friction, RollingResistanceSlowsADiscAtItsRateAndStopsIt) {
    for (const bool onGround : {false, true}) {
        sweepSubsteps(8, sleepless, [&](Draws& draws, const WorldSettings& settings) {
            const float radius = draws.between(0.1F, 1);
            const ShapeDef rough{.rollingResistance = draws.between(0.1F, 0.2F)};
            Sandbox s({ground(onGround ? rough : ShapeDef{}),
                       body("b", {0, radius}, circle(radius, onGround ? ShapeDef{} : rough),
                            moving(2, 0, {.spin = -2 / radius}))},
                      settings);
            const double before = s.run(15).body("b").velocity.x;
            // A rolling disc resists as if it had 1.5 times its mass.
            const double rate = rough.rollingResistance * g / 1.5;
            EXPECT_NEAR(before - s.run(60).body("b").velocity.x, rate, 0.02 * rate);
            EXPECT_NEAR(s.run(150).body("b").velocity.x, 0, 0.001);
        });
    }
}

TEST(Friction, FrictionsMixAsTheWorldSaysFromTheTickThatItChanges) {
    for (const auto& [mix, expected] : {std::pair{Mix::geometricMean, 0.4},
                                        {Mix::mean, 0.5},
                                        {Mix::smaller, 0.2},
                                        {Mix::larger, 0.8},
                                        {Mix::product, 0.16}}) {
        Sandbox s({ground({.friction = 0.8F}),
                   body("b", {0, 0.1}, box(1, 0.1F, {.friction = 0.2F}), moving(8, 0))});
        const double before = s.run(10).body("b").velocity.x;
        s.apply(SetWorld{{.frictionMix = mix}});
        EXPECT_NEAR(before - s.run(29).body("b").velocity.x, expected * g / 2, 0.02);
    }
}

}  // namespace
}  // namespace pawl::sandbox

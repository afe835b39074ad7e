// A spring loses what its damping ratio says.
#include "support/sweep.hpp"
#include "support/welded.hpp"

namespace pawl::sandbox {
namespace {

/// It starts 0.5 m from its rest at x = 2.
Sandbox plucked(float hertz, float ratio, Solver solver = Solver::automatic) {
    return Sandbox({body("b", {2.5, 0}, circle(0.1F)),
                    joint(JointType::distance, "j", {}, "b", spring(hertz, ratio, {.length = 2}))},
                   weightless, solver);
}

TEST(Springs, AnUndampedOneKeepsItsPeriodAndAmplitude) {
    sweepSeeds(8, [](Draws& draws) {
        const float hertz = draws.between(0.5F, 6);
        Sandbox s = plucked(hertz, 0);
        EXPECT_NEAR(period(s.xs("b", 480), 2) * hertz, 1, 0.01);
        EXPECT_NEAR(highest(s.xs("b", 120)) - 2, 0.5, 0.05);
    });
    EXPECT_NEAR(highest(plucked(21, 0).run(120).xs("b", 60)) - 2, 0.5, 0.1);
}

TEST(Springs, ADampedOneDecaysByItsRatio) {
    sweepSeeds(8, [](Draws& draws) {
        const float hertz = draws.between(1, 4);
        const float ratio = draws.between(0.005F, 0.05F);
        const BodyState end = plucked(hertz, ratio).run(120).body("b");
        const double amplitude = std::hypot(end.position.x - 2, end.velocity.x / (tau * hertz));
        EXPECT_NEAR(amplitude / (0.5 * std::exp(-2 * tau * hertz * ratio)), 1, 0.1);
    });
}

TEST(Springs, AStiffOneIsStable) {
    for (const Solver solver : {Solver::automatic, Solver::iterative}) {
        for (const float hertz : {25.0F, 35.0F, 50.0F, 120.0F, 1000.0F, 10000.0F}) {
            const Series xs = plucked(hertz, 0, solver).xs("b", 120);
            EXPECT_LT(highest(xs), 2.5) << hertz;
            EXPECT_GT(lowest(xs), 1.5) << hertz;
        }
    }
}

TEST(Springs, OneOnAWeldedClusterIsSizedByItsOwnBody) {
    Sandbox s({block("a", {}), block("b", {0, -1}, {.mass = 9}), weld("a", "b", {0, -0.5}),
               joint(JointType::distance, "j", {}, "a", spring(2, 1, {.anchorA = Point{0, 3}}))});
    EXPECT_NEAR(s.run(300).body("a").position.y, -10 * g / (4 * tau * tau), 0.005);
    EXPECT_EQ(s.world.counts().mergedWelds, 1U);
}

}  // namespace
}  // namespace pawl::sandbox

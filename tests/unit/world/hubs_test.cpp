// Many joints on one body must not make energy when they are iterated.
#include "support/sweep.hpp"

namespace pawl::sandbox {
namespace {

TEST(Hubs, ACheapOneSwingsWithoutGainingEnergy) {
    const ShapeDef ghost{.group = -1};
    Operations setup{body("hub", {}, circle(0.3F, ghost), {.mass = 1}),
                     joint(JointType::distance, "", {}, "hub",
                           {.anchorA = Point{-3, 0}, .solver = SolverChoice::cheap})};
    for (int i = 0; i < 30; ++i) {
        const Point out{std::cos(tau * i / 30), std::sin(tau * i / 30)};
        setup.emplace_back(
            body(numbered("s", i), {2 * out.x, 2 * out.y}, circle(0.1F, ghost), {.mass = 1}));
        setup.emplace_back(joint(JointType::distance, "", "hub", numbered("s", i),
                                 {.anchorA = Point{0.3 * out.x, 0.3 * out.y}}));
    }
    Sandbox s(setup);
    const Series energies = s.trace(300, [&] {
        double sum = kineticEnergy(s.world);
        for (const BodyState& each : s.world.bodies()) sum += each.mass * g * each.position.y;
        return sum;
    });
    // It starts with none, and the swing trades about 1000 J.
    EXPECT_LT(highest(energies), 1);
    EXPECT_EQ(s.world.counts().directJoints, 0U);
}

TEST(Hubs, AThicketOfRedundantRodsStaysAtRest) {
    for (const auto& [knots, solver] : {std::pair{12, SolverChoice::cheap},
                                        {24, SolverChoice::cheap},
                                        {48, SolverChoice::cheap},
                                        {96, SolverChoice::automatic}}) {
        SCOPED_TRACE(knots);
        Operations setup;
        for (int i = 0; i < knots; ++i) {
            setup.emplace_back(
                BodyDef{.name = numbered("k", i),
                        .settings = {.position = Point{1.0 * i, i * i / 100.0}, .mass = 1}});
            for (int j = 0; j < i; ++j) {
                setup.emplace_back(joint(JointType::distance, "", numbered("k", j),
                                         numbered("k", i), {.solver = solver}));
            }
        }
        Sandbox s(setup, weightless);
        EXPECT_LT(highest(s.trace(40, [&] { return kineticEnergy(s.world); })), 1e-3);
    }
}

}  // namespace
}  // namespace pawl::sandbox

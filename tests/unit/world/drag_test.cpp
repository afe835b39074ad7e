// Drag in fluids and wind, local gravity, and stability at every ratio of densities.
#include "support/water.hpp"

namespace pawl::sandbox {
namespace {

/// By docs/fluids.md, for a box that sinks with a side of `width` leading, at 60 Hz.
double sinkingSpeed(double width, double height, double densityRatio) {
    const double damping = std::max(0.5 * std::sqrt(g * std::min(width, height)), 3 * g / 60);
    const double linear = 2 * damping * (width + 0.15 * height);
    const double weight = (densityRatio - 1) * width * height * g;
    return (std::sqrt(linear * linear + 2 * width * weight) - linear) / width;
}

TEST(Drag, APlankSinksAtItsTerminalSpeedAndFasterEdgeOn) {
    sweepSubsteps(12, sleepless, [](Draws& draws, const WorldSettings& settings) {
        const Point at = anywhere(draws);
        const float length = draws.between(1, 3);
        const float thickness = draws.between(0.05F, 0.3F);
        const float ratio = draws.between(1.5F, 4);
        const ShapeDef plank = box(length / 2, thickness / 2, {.density = 1000 * ratio});
        Sandbox s(
            {pool({.density = 1000}, at), body("flat", offset(at, -5, -5), plank),
             body("edge", offset(at, 5, -5), plank, {.angle = tau / 4, .fixedRotation = true})},
            settings);
        s.run(720);
        EXPECT_NEAR(-s.body("flat").velocity.y / sinkingSpeed(length, thickness, ratio), 1, 0.002);
        EXPECT_NEAR(-s.body("edge").velocity.y / sinkingSpeed(thickness, length, ratio), 1, 0.002);
        EXPECT_LT(s.body("edge").velocity.y, 1.5 * s.body("flat").velocity.y);
    });
}

TEST(Drag, AFlowCarriesARaftAtItsSpeedAndKeepsItAwake) {
    sweepSubsteps(12, {}, [](Draws& draws, const WorldSettings& settings) {
        const Point at = anywhere(draws);
        const float flow = powerOfTen(draws, -2.5F, 0.7F);
        const float density = powerOfTen(draws, -3, 2.8F);
        Sandbox s({pool({.density = 1000, .flow = {flow, 0}}, at),
                   body("raft", offset(at, 0, 0.2), box(2, 0.2F, {.density = density}))},
                  settings);
        const BodyState raft = s.run(900).body("raft");
        EXPECT_NEAR(raft.velocity.x / flow, 1, 0.01);
        EXPECT_TRUE(raft.awake);
    });
}

TEST(Drag, AFluidMovesAndTurnsWithItsBodyAndAddsNoMassToIt) {
    BodyDef tank = body("tank", {}, box(50, 50, {.fluid = FluidDef{.flow = {1, 0}}}),
                        moving(2, 0, {.angle = tau / 4}));
    tank.shapes.push_back(box(0.5F, 0.5F, {.center = {60, 0}}));
    Sandbox s({tank, body("mote", {}, circle(0.1F))}, weightless);
    EXPECT_EQ(s.body("tank").mass, 1);
    EXPECT_NEAR(s.run(600).body("mote").velocity.x, 2, 0.001);
    EXPECT_NEAR(s.body("mote").velocity.y, 1, 0.001);
}

TEST(Drag, ASegmentIsAPaddleAndABallStopsSpinning) {
    const ShapeDef blade{.type = ShapeType::segment, .a = {-1, 0}, .b = {1, 0}};
    Sandbox s({pool({.density = 2}), body("blade", {0, -5}, blade, {.mass = 2}),
               body("ball", {9, 0}, circle(0.5F), {.spin = 20})},
              {});
    // Its weight of 20 is 2 v^2 by drag, and 4 v by the least damping on both faces.
    EXPECT_NEAR(s.run(600).body("blade").velocity.y, 1 - std::sqrt(11.0), 0.001);
    EXPECT_FALSE(s.body("ball").awake);
}

TEST(Drag, NothingLeavesAFluidWithMoreEnergyThanItBrought) {
    sweepSubsteps(1000, sleepless, [](Draws& draws, WorldSettings settings) {
        const auto rate = static_cast<int>(powerOfTen(draws, 0, 2.5F));
        settings.tickRate = rate;
        const float size = powerOfTen(draws, -2.2F, 2);
        const float water = powerOfTen(draws, 0, 3);
        const ShapeDef stuff{.density = powerOfTen(draws, -3, 3)};
        const float slimness = draws.between(0.05F, 1.3F);
        const ShapeDef shape =
            slimness > 1 ? circle(size, stuff) : box(size, size * slimness, stuff);
        const float drag = draws.between(0, 1) < 0.3F ? 0 : 1;
        const float speed = powerOfTen(draws, -1, 2.5F);
        const double angle = draws.between(0, 3);
        Sandbox s({pool({.density = water, .drag = drag, .damping = drag}, {}, 5e4F),
                   body("it", {0, 2 * size}, shape,
                        moving(speed * draws.between(-1, 1), -speed, {.angle = angle}))},
                  settings);
        const auto energy = [&] {
            return kineticEnergy(s.world) / s.body("it").mass + g * s.body("it").position.y;
        };
        const double before = energy();
        EXPECT_LE(highest(s.trace(400, energy)), before * 1.0001);
    });
}

TEST(Drag, ABalloonComesUpAndSleepsAtAnyTickRateAndSize) {
    sweepSubsteps(400, {}, [](Draws& draws, WorldSettings settings) {
        const auto rate = static_cast<int>(powerOfTen(draws, 1, 2.4F));
        settings.tickRate = rate;
        const float size = powerOfTen(draws, -1.5F, 1);
        const ShapeDef light{.density = 0.001F};
        const ShapeDef shape =
            draws.between(0, 1) < 0.5F ? circle(size, light) : box(2 * size, size, light);
        Sandbox s({pool({.density = 1000}), body("balloon", {0, -3 * size}, shape)}, settings);
        EXPECT_LT(highest(s.ys("balloon", 20 * rate)), 1.01 * size);
        // It may sleep at a hundredth of its size a second, with some 30 ticks' rise to go.
        EXPECT_NEAR(s.body("balloon").position.y, size, 0.01 * size * std::max(1.0, 30.0 / rate));
        EXPECT_FALSE(s.body("balloon").awake);
    });
}

TEST(Drag, AMoteComesAllTheWayUpAndAHeapOfPebblesSleepsOnTheBed) {
    Operations setup{pool({.density = 1000}, {0, 1}), ground(),
                     body("mote", {-5, 0.95}, circle(0.0005F, {.density = 100}))};
    Draws draws(1);
    for (int i = 0; i < 40; ++i) {
        setup.emplace_back(body("", {draws.between(-0.3F, 0.3F), 0.2 + 0.15 * i},
                                box(0.05F, 0.04F, {.density = 2500})));
    }
    Sandbox s(setup, {});
    EXPECT_NEAR(s.run(1200).body("mote").submerged, 0.1, 0.01);
    EXPECT_EQ(s.world.counts().awakeBodies, 0U);
}

TEST(Drag, ABalloonThatIsShotIntoWaterCannotShoveACrate) {
    Sandbox s({pool({.density = 1000}), body("crate", {0, -2}, box(0.5F, 0.5F, {.density = 1000})),
               body("balloon", {0, 0.7}, circle(0.5F, {.density = 0.001F}), moving(0, -80))});
    EXPECT_LT(highest(s.trace(60, [&] { return speedOf(s.body("crate")); })), 0.1);
}

TEST(Wind, PushesByTheWidthShownAndTheSquareOfTheRelativeSpeed) {
    sweepSeeds(24, [](Draws& draws) {
        const Point at = anywhere(draws);
        const float wind = draws.between(-30, 30);
        const float own = draws.between(-30, 30);
        const double angle = draws.between(-3, 3);
        const BodySettings start = moving(own, 0, {.angle = angle, .mass = 50});
        BodyDef pair =
            body("pair", offset(at, 0, 20), box(0.5F, 0.2F, {.center = {-0.5F, 0}}), start);
        pair.shapes.push_back(box(0.5F, 0.2F, {.center = {0.5F, 0}}));
        Sandbox s({field({.wind = Vec2{wind, 0}, .airDensity = 1.2F}, at), pair,
                   body("plank", at, box(1, 0.2F), start),
                   body("ball", offset(at, 0, 10), circle(0.7F), start)},
                  weightless);
        s.run(1);
        const double perWidth = 0.6 * (wind - own) * std::abs(wind - own) / 50 / 60;
        const double width = 2 * std::abs(std::sin(angle)) + 0.4 * std::abs(std::cos(angle));
        for (const char* name : {"plank", "pair"})
            EXPECT_NEAR(s.body(name).velocity.x - own, width * perWidth,
                        1e-3 * std::abs(perWidth) + 1e-5);
        EXPECT_NEAR(s.body("ball").velocity.x - own, 1.4 * perWidth,
                    0.03 * std::abs(perWidth) + 1e-5);
        EXPECT_NEAR(s.body("plank").velocity.y, 0, 1e-6);
    });
}

TEST(Wind, TakesALeafToItsOwnSpeedAndNoFaster) {
    Sandbox s({field({.wind = Vec2{20, 0}}), body("leaf", {}, box(0.1F, 0.1F, {.density = 1e-5F}))},
              weightless);
    const Series speeds = s.trace(60, [&] { return s.body("leaf").velocity.x; });
    EXPECT_LE(highest(speeds), 20);
    EXPECT_GT(speeds.back(), 19.9);
}

TEST(Wind, LoadsALightSailInFullAndMissesWhatIsUnderWater) {
    for (const float density : {100.0F, 1e-4F}) {
        Sandbox s({field({.wind = Vec2{20, 0}}), pool({.density = 0}),
                   body("sail", {0, 1}, box(0.1F, 2, {.density = density})),
                   joint(JointType::weld, "mast", {}, "sail", {}, Point{0, 1})},
                  weightless);
        EXPECT_NEAR(s.run(60).joint("mast").force, 0.05 * 3 * 400, 0.1) << density;
    }
}

TEST(LocalGravity, AddsToTheWorldsOrReplacesItWhereTheCentreIsInside) {
    for (const bool replaces : {false, true}) {
        BodyDef twice = body("scaled", {0, 3}, circle(0.5F), {.gravityScale = 2});
        twice.shapes.push_back(circle(0.5F));
        Sandbox s({field({.gravity = {6, 0}, .replacesGravity = replaces}, {}, 10), twice,
                   body("inside", {9.9, 0}, circle(1)), body("outside", {-10.1, 0}, circle(1))});
        s.run(1);
        EXPECT_NEAR(s.body("inside").velocity.x, 0.1, 1e-6);
        EXPECT_NEAR(s.body("inside").velocity.y, replaces ? 0 : -g / 60, 1e-6);
        EXPECT_NEAR(s.body("scaled").velocity.x, 0.2, 1e-6);
        EXPECT_EQ(s.body("outside").velocity.x, 0);
        EXPECT_NEAR(s.body("outside").velocity.y, -g / 60, 1e-6);
    }
}

TEST(LocalGravity, AnOrbitKeepsItsRadiusAndKeplersPeriod) {
    sweepSubsteps(8, sleepless, [](Draws& draws, const WorldSettings& settings) {
        const Point at = anywhere(draws);
        const float radius = draws.between(6, 12);
        const float speed = std::sqrt(10 * 25 / radius);
        Sandbox s({field({.attraction = 10, .surfaceRadius = 5, .replacesGravity = true}, at),
                   body("moon", offset(at, radius, 0), circle(0.2F), moving(0, speed))},
                  settings);
        EXPECT_NEAR(period(s.ys("moon", 3600), at.y) / (tau * radius / speed), 1, 0.002);
        EXPECT_NEAR(distance(s.body("moon").position, at) / radius, 1, 0.01);
    });
}

TEST(LocalGravity, ACrateSleepsOnTheUndersideOfAPlanet) {
    BodyDef planet = field({.attraction = 10, .replacesGravity = true});
    planet.shapes.push_back(circle(5));
    Sandbox s({planet, body("crate", {0, -8}, box(0.5F, 0.5F))}, {});
    EXPECT_NEAR(s.run(240).body("crate").position.y, -5.5, 0.01);
    EXPECT_FALSE(s.body("crate").awake);
}

}  // namespace
}  // namespace pawl::sandbox

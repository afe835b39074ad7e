// What floats, how deep, and when it sleeps.
#include "support/water.hpp"

namespace pawl::sandbox {
namespace {

/// The area of a shape under y = 0 and its moment about `at`, by thin upright strips.
std::pair<double, double> areaUnder(const ShapeDef& shape, Point at, double angle) {
    const World probe({}, Operations{body("it", at, shape, {.angle = angle})});
    constexpr int strips = 1500;
    constexpr double width = 6.0 / strips;
    double area = 0;
    double moment = 0;
    for (int i = 0; i < strips; ++i) {
        const double x = -3 + (i + 0.5) * width;
        const auto up = probe.castRay({at.x + x, at.y - 4}, {0, 8});
        const auto down = probe.castRay({at.x + x, at.y + 4}, {0, -8});
        if (up.empty() || down.empty()) continue;
        const double height = std::min(down[0].point.y, 0.0) - std::min(up[0].point.y, 0.0);
        area += width * height;
        moment += width * height * x;
    }
    return {area, moment};
}

TEST(Buoyancy, IsTheWeightDisplacedAndActsAtItsCentroidForEveryShape) {
    const std::array shapes{
        circle(0.8F, {.center = {0.3F, 0}}), box(1, 0.4F), box(0.8F, 0.3F, {.radius = 0.4F}),
        ShapeDef{.type = ShapeType::capsule, .radius = 0.5F, .a = {-1, 0}, .b = {0.7F, 0.2F}},
        ShapeDef{
            .type = ShapeType::polygon, .radius = 0.3F, .vertices = {{-1, 0}, {1, 0}, {0, 1}}}};
    for (const ShapeDef& shape : shapes) {
        sweepSeeds(6, [&](Draws& draws) {
            const Point surface = anywhere(draws);
            const double height = draws.between(-1, 0.3F);
            const double angle = draws.between(-3, 3);
            const auto [area, moment] = areaUnder(shape, {0, height}, angle);
            const BodySettings heavy{
                .angle = angle, .mass = 100, .inertia = 100, .centerOfMass = Vec2{}};
            Sandbox s({pool({.density = 20}, surface),
                       body("it", offset(surface, 0, height), shape, heavy)});
            const BodyState after = s.run(1).body("it");
            EXPECT_NEAR((after.velocity.y * 60 + g) * 100 / (20 * g), area, 0.003);
            EXPECT_NEAR(after.spin * 60 * 100 / (20 * g), moment, 0.003);
            EXPECT_EQ(after.velocity.x, 0);
        });
    }
}

TEST(Buoyancy, ACircleReadsTheAreaOfItsSegment) {
    sweepSeeds(40, [](Draws& draws) {
        const Point surface = anywhere(draws);
        const float radius = powerOfTen(draws, -2, 2);
        const double rise = draws.between(-0.99F, 0.99F);
        Sandbox s(
            {pool({}, surface), body("it", offset(surface, 0, rise * radius), circle(radius))});
        const double share = (std::acos(rise) - rise * std::sqrt(1 - rise * rise)) / (tau / 2);
        EXPECT_NEAR(s.run(1).body("it").submerged, share, 1e-6);
    });
}

TEST(Buoyancy, ARaftSleepsLevelAtTheDepthThatItsDensityGives) {
    sweepSubsteps(24, {}, [](Draws& draws, const WorldSettings& settings) {
        const Point surface = anywhere(draws);
        const float water = powerOfTen(draws, -1, 3);
        const float share = draws.between(0.05F, 0.9F);
        const float half = draws.between(0.1F, 0.4F);
        const double drop = draws.between(0, 2);
        Sandbox s({pool({.density = water}, surface),
                   body("raft", offset(surface, 0, drop), box(2, half, {.density = share * water}),
                        {.angle = draws.between(-0.3F, 0.3F)})},
                  settings);
        const BodyState raft = s.run(720).body("raft");
        EXPECT_FALSE(raft.awake);
        EXPECT_NEAR(raft.position.y - surface.y, half * (1 - 2 * share), 0.002);
        EXPECT_NEAR(raft.angle, 0, 0.002);
        EXPECT_NEAR(raft.submerged, share, 0.01);
    });
}

TEST(Buoyancy, ATallPlankTipsOverFromTheLeastTilt) {
    for (const double tilt : {0.3, 0.02, -0.001}) {
        Sandbox s({pool({.density = 2}), body("plank", {}, box(0.1F, 1), {.angle = tilt})}, {});
        const BodyState plank = s.run(900).body("plank");
        EXPECT_NEAR(std::abs(plank.angle), tau / 4, 0.01) << tilt;
        EXPECT_FALSE(plank.awake);
    }
}

TEST(Buoyancy, WhatIsAlmostAsDenseAsTheFluidDoesNotSleepOnItsWayUp) {
    Sandbox s({pool({}), body("log", {0, -1}, box(1, 0.5F, {.density = 0.99F}))}, {});
    EXPECT_NEAR(s.run(2400).body("log").position.y, -0.49, 0.01);
}

TEST(Buoyancy, ALoadedRaftFloatsByTheTotalMass) {
    enum class Tie : std::uint8_t { loose, weld, hinges };
    for (const Tie tie : {Tie::loose, Tie::weld, Tie::hinges}) {
        for (const float density : {300.0F, 10.0F, 0.001F}) {
            SCOPED_TRACE(std::to_string(static_cast<int>(tie)) + " " + std::to_string(density));
            Operations setup{pool({.density = 1000}),
                             body("raft", {0, 0.25}, box(3, 0.25F, {.density = density})),
                             body("cargo", {0, 0.75}, box(0.5F, 0.25F), {.mass = 900})};
            if (tie == Tie::weld)
                setup.emplace_back(joint(JointType::weld, "", "raft", "cargo", {}, Point{0, 0.5}));
            for (const double x : {-0.5, 0.5}) {
                if (tie != Tie::hinges) break;
                setup.emplace_back(
                    joint(JointType::revolute, "", "raft", "cargo", {}, Point{x, 0.5}));
            }
            Sandbox s(setup, {});
            const BodyState raft = s.run(600).body("raft");
            const double draught = (900 + 3 * density) / 6000;
            EXPECT_NEAR(raft.position.y, 0.25 - draught, 0.002);
            EXPECT_NEAR(s.body("cargo").position.y, 0.75 - draught, 0.02);
            EXPECT_NEAR(raft.angle, 0, 0.002);
            EXPECT_FALSE(raft.awake);
        }
    }
}

TEST(Buoyancy, AWeldCarriesWhatItsFloatHoldsUp) {
    for (const float density : {200.0F, 0.01F}) {
        Sandbox s({pool({.density = 1000}), body("float", {}, box(2, 0.5F, {.density = density})),
                   body("keel", {0, -2}, box(0.25F, 0.25F, {.density = 3000})),
                   joint(JointType::weld, "mast", "float", "keel", {}, Point{0, -1})});
        EXPECT_NEAR(s.run(900).joint("mast").force, 0.25 * 2000 * g, 5);
    }
}

TEST(Buoyancy, ACompoundBodyFloatsAndDriftsAsOneShapeDoes) {
    BodyDef parts = body("it", {0, 1}, {}, moving(3, 0));
    parts.shapes.clear();
    for (const float x : {-1.5F, -0.5F, 0.5F, 1.5F})
        parts.shapes.push_back(box(0.5F, 0.25F, {.center = {x, 0}}));
    Sandbox joined({pool({.density = 2}), parts});
    Sandbox whole({pool({.density = 2}), body("it", {0, 1}, box(2, 0.25F), moving(3, 0))});
    EXPECT_LT(distance(joined.run(300).body("it").position, whole.run(300).body("it").position),
              0.02);
}

TEST(Buoyancy, PoolsThatAbutOrOverlapActAsOne) {
    for (const float half : {0.5F, 0.8F}) {
        sweepSeeds(4, [&](Draws& draws) {
            const Point surface = anywhere(draws);
            BodyDef tiles = pool({}, surface);
            tiles.shapes.clear();
            for (int x = -12; x <= 12; ++x) {
                for (int y = 0; y < 5; ++y) {
                    const Vec2 center{static_cast<float>(x), -half - static_cast<float>(y)};
                    tiles.shapes.push_back(
                        box(half, half, {.center = center, .fluid = FluidDef{.density = 2}}));
                }
            }
            const BodyDef log = body("log", offset(surface, 0, 1), box(1, 0.2F, {.radius = 0.2F}),
                                     moving(draws.between(-3, 3), -3, {.angle = 0.5}));
            Sandbox tiled({tiles, log});
            Sandbox whole({pool({.density = 2}, surface), log});
            EXPECT_LT(
                distance(tiled.run(240).body("log").position, whole.run(240).body("log").position),
                0.01);
            EXPECT_NEAR(tiled.body("log").angle, whole.body("log").angle, 0.01);
        });
    }
}

TEST(Buoyancy, TheDenserOfTwoFluidsTakesTheirOverlap) {
    BodyDef brine = pool({.density = 3}, {0, -5});
    brine.name = "brine";
    Sandbox s({pool({.density = 1}), brine, body("it", {0, -4}, box(2, 0.5F, {.density = 1.5F}))});
    EXPECT_NEAR(s.run(900).body("it").position.y, -4.75, 0.002);
    EXPECT_NEAR(s.body("it").submerged, 1, 1e-6);
}

TEST(Buoyancy, ARoundOceanHoldsABallAtItsSurfaceOnEverySide) {
    sweepSeeds(6, [](Draws& draws) {
        const double turn = draws.between(0, 6.28F);
        BodyDef planet = field({.attraction = 10, .replacesGravity = true});
        planet.shapes.push_back(circle(50, {.fluid = FluidDef{.density = 2}}));
        Sandbox s({planet, body("ball", {51 * std::cos(turn), 51 * std::sin(turn)}, circle(0.5F))},
                  {});
        EXPECT_NEAR(distance(s.run(720).body("ball").position, {}), 50, 0.004);
        EXPECT_FALSE(s.body("ball").awake);
    });
}

TEST(Buoyancy, GravityScaleChangesNoDepthAndFiltersKeepABodyDry) {
    Sandbox s({pool({.density = 4}), body("heavy", {0, 1}, box(1, 0.25F), {.gravityScale = 3}),
               body("hovering", {5, -3}, box(1, 0.25F), {.gravityScale = 0}),
               body("dry", {10, 0}, box(1, 0.25F, {.mask = 2}))});
    s.run(300);
    EXPECT_NEAR(s.body("heavy").position.y, 0.125, 0.002);
    EXPECT_EQ(s.body("hovering").position.y, -3);
    EXPECT_NEAR(s.body("dry").velocity.y, -5 * g, 0.01);
    EXPECT_EQ(s.body("dry").submerged, 0);
}

TEST(Buoyancy, ABoatThatIsMooredToThePoolsBodyStillFloats) {
    Sandbox s({pool({.density = 2}), body("boat", {3, 0}, box(1, 0.25F))});
    s.run(5).apply(joint(JointType::distance, "", "pool", "boat"));
    EXPECT_NEAR(s.run(300).body("boat").position.y, 0, 0.002);
    EXPECT_TRUE(s.events(EventType::sensorEnd).empty());
}

TEST(Buoyancy, ASleeperWakesWhenItsFluidOrGravityChanges) {
    const std::vector<std::pair<Operation, double>> changes{
        {SetBody{"pool", {.position = Point{0, 1}}}, 1},
        {SetBody{.body = "pool", .shapes = pool({.density = 4}).shapes}, 0.125},
        {AddShape{"pool", box(9, 1, {.fluid = FluidDef{.density = 2}})}, 1},
        {fixed("flood", {}, box(9, 2, {.fluid = FluidDef{.density = 2}})), 2}};
    const auto asleep = [] {
        Sandbox s({pool({.density = 2}), body("raft", {}, box(1, 0.25F))}, {});
        EXPECT_FALSE(s.run(60).body("raft").awake);
        return s;
    };
    for (const auto& [change, height] : changes) {
        Sandbox s = asleep();
        s.apply(change);
        EXPECT_NEAR(s.run(600).body("raft").position.y, height, 0.002);
    }
    for (const Operation& change : Operations{DestroyBody{"pool"}, RemoveShape{"pool", 0},
                                              SetBody{"pool", {.enabled = false}}}) {
        Sandbox s = asleep();
        s.apply(change);
        EXPECT_NEAR(s.body("raft").velocity.y, -g / 60, 1e-5);
        EXPECT_EQ(s.body("raft").submerged, 0);
    }
    Sandbox s = asleep();
    s.apply(SetWorld{{.gravity = Vec2{0, -5}}});
    EXPECT_TRUE(s.body("raft").awake);
}

TEST(Buoyancy, ASlowTideLiftsASleepingRaftWhichSleepsAgainAfterIt) {
    BodyDef tide = pool({.density = 2});
    tide.settings.type = BodyType::kinematic;
    Sandbox s({tide, body("raft", {}, box(1, 0.25F))}, {});
    ASSERT_FALSE(s.run(60).body("raft").awake);
    s.apply(SetBody{"pool", {.velocity = Vec2{0, 0.005F}}});
    EXPECT_NEAR(s.run(1199).body("raft").position.y, 0.1, 0.001);
    s.apply(SetBody{"pool", {.velocity = Vec2{}}});
    EXPECT_EQ(s.run(180).world.counts().awakeBodies, 0U);
}

TEST(Buoyancy, ARaftThatABulletWakesIsBuoyedInThatStep) {
    Sandbox s({pool({.density = 2}), body("raft", {}, box(1, 0.25F))}, {});
    s.run(60).apply(
        body("shot", {0, 2}, circle(0.01F), moving(0, -200, {.mass = 1e-6F, .bullet = true})));
    ASSERT_TRUE(s.body("raft").awake);
    EXPECT_NEAR(s.body("raft").velocity.y, 0, 0.001);
}

}  // namespace
}  // namespace pawl::sandbox

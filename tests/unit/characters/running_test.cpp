// Running on level ground, slopes and steps.
#include "support/runner.hpp"

namespace pawl::sandbox {
namespace {

int ticksToRun(const Runner& r, double distance) {
    return static_cast<int>(60 * (distance / r.speed + r.speed / 100));
}

TEST(Running, ItGainsAndLosesSpeedAtItsAccelerationAndThenSleeps) {
    sweepRunners(48, [](Runner& r) {
        const float acceleration = r.draws.between(5, 80);
        Sandbox s({r.floor(), r.hero(0, 0, {.acceleration = acceleration})},
                  {.substeps = 1U << (r.seed % 4)});
        s.run(10).apply(r.go());
        s.run(179);
        const double lag = r.speed * r.speed / (2 * acceleration);
        EXPECT_NEAR(r.x(s), 3 * r.speed - lag, 0.01 * r.speed + 0.02 * lag);
        EXPECT_NEAR(r.facing * s.body("hero").velocity.x, r.speed, 1e-3);
        const double from = r.x(s);
        s.apply(r.go(0));
        EXPECT_EQ(ticksInAir(s, 240), 0);
        EXPECT_NEAR(r.x(s) - from, lag, 0.01 * r.speed + 0.02 * lag);
        EXPECT_FALSE(s.body("hero").awake);
        EXPECT_EQ(s.body("hero").angle, 0);
    });
}

TEST(Running, ItStandsStillUpToItsSteepestSlopeAndSlidesFreelyPastIt) {
    sweepRunners(96, [](Runner& r) {
        const float steepest = r.draws.between(0.3F, 1.3F);
        const bool walkable = r.draws.between(0, 1) < 0.6F;
        const float slope = walkable ? std::min(steepest, steepest * r.draws.between(0, 1.5F))
                                     : steepest + r.draws.between(0.01F, 0.1F);
        const float rise = 30 * std::tan(slope);
        BodyDef hill = r.terrain({{-30, -rise}, {30, rise}});
        hill.shapes[0].friction = r.draws.between(0, 1);
        Sandbox s({hill, r.hero(0, 0.02 + r.halfWidth * std::tan(slope), {.maxSlope = steepest})});
        const BodyState before = s.run(60).body("hero");
        EXPECT_EQ(ticksInAir(s, 60), walkable ? 0 : 60);
        if (walkable) {
            EXPECT_LT(distance(before.position, s.body("hero").position), 1e-3);
            EXPECT_NEAR(r.x(s), 0, 0.02);
            EXPECT_NEAR(r.facing * stateOf(s).normal.x, -std::sin(slope), 1e-3);
        } else {
            EXPECT_NEAR(speedOf(s.body("hero")) - speedOf(before), g * std::sin(slope), 0.05);
        }
    });
}

TEST(Running, ItKeepsItsFeetAndItsSpeedOverHills) {
    sweepRunners(96, [](Runner& r) {
        std::vector<Vec2> points{{-5, 0}, {3, 0}};
        double length = 3;
        while (length < 50) {
            const float slope = r.draws.between(-0.85F, 0.85F);
            const float part = r.draws.between(1.5F, 5);
            const Vec2 last = points.back();
            points.push_back({last.x + part * std::cos(slope), last.y + part * std::sin(slope)});
            length += part;
        }
        Sandbox s({r.terrain(points), r.hero(0, 0)});
        s.run(10).apply(r.go());
        s.run(20);
        const Series speeds = s.trace(
            ticksToRun(r, 30), [&] { return stateOf(s).grounded ? speedOf(s.body("hero")) : 0.0; });
        EXPECT_GT(lowest(speeds), 0.9 * r.speed);
        EXPECT_LT(highest(speeds), 1.05 * r.speed + 0.2);
    });
}

TEST(Running, ASlopeThatIsTooSteepStopsItLikeAWallAndJumpsDoNotClimbIt) {
    sweepRunners(48, [](Runner& r) {
        const float slope = r.draws.between(0.9F, 1.5F);
        Sandbox s({r.terrain({{-9, 0}, {3, 0}, {3 + 40 * std::cos(slope), 40 * std::sin(slope)}}),
                   r.hero(0, 0)});
        s.run(10).apply(r.go());
        EXPECT_LT(highest(s.trace(240, [&] { return r.sole(s); })), 0.01);
        EXPECT_LT(speedOf(s.body("hero")), 0.01);
        EXPECT_TRUE(stateOf(s).grounded);
        double top = 0;
        for (int i = 0; i < 400; ++i) {
            s.apply(jumpPress());
            top = std::max(top, r.sole(s));
        }
        EXPECT_LT(top, (25 + r.speed * r.speed) / (2 * g) + 0.05);
    });
}

TEST(Running, ItTakesAStepUpToItsStepHeightInItsStrideAndNoHigherOne) {
    sweepRunners(240, [](Runner& r) {
        const float stepHeight = r.draws.between(0.2F, 0.6F);
        const bool fits = r.draws.between(0, 1) < 0.7F;
        const float height = fits ? std::min(stepHeight, r.draws.between(0.01F, 1.3F) * stepHeight)
                                  : stepHeight + r.draws.between(0.02F, 0.3F);
        const float edge = r.draws.between(2, 3);
        Sandbox s({r.floor(), r.block({edge, 0}, {20, height}),
                   r.hero(0, 0, {.stepHeight = stepHeight})});
        s.run(10).apply(r.go());
        EXPECT_EQ(ticksInAir(s, ticksToRun(r, 6)), 0);
        EXPECT_NEAR(r.sole(s), fits ? height : 0, 0.005) << height << " of " << stepHeight;
        if (fits) {
            EXPECT_NEAR(r.x(s), 6, 0.25) << height << " of " << stepHeight;
        }
    });
}

TEST(Running, ItGoesUpAndDownStairsWithoutLeavingThemAndCanStopOnThem) {
    sweepRunners(96, [](Runner& r) {
        const float rise = r.draws.between(0.1F, 0.29F);
        const float tread = r.draws.between(0.25F, 0.6F);
        Operations scene{r.floor(), r.hero(0, 0)};
        for (int step = 0; step < 10; ++step) {
            const auto i = static_cast<float>(step);
            scene.emplace_back(
                r.block({2 + i * tread, i * rise}, {20 - i * tread, (i + 1) * rise}));
        }
        Sandbox s(scene);
        s.run(10).apply(r.go());
        EXPECT_EQ(ticksInAir(s, ticksToRun(r, 11)), 0);
        EXPECT_NEAR(r.sole(s), 10 * rise, 0.005);
        EXPECT_NEAR(r.x(s), 11, 0.7);
        EXPECT_EQ(ticksInAir(s, ticksToRun(r, 13)), 0) << rise << " by " << tread;
        EXPECT_NEAR(r.sole(s), 0, 0.005);

        Sandbox slow(scene);
        slow.apply(r.go(0.5F / r.speed));
        slow.run(static_cast<int>(120 * (2 + r.draws.between(0, 1)))).apply(r.go(0));
        const Point stopped = slow.run(10).body("hero").position;
        EXPECT_EQ(ticksInAir(slow, 60), 0);
        EXPECT_GT(r.sole(slow), rise / 2);
        EXPECT_LT(distance(stopped, slow.body("hero").position), 0.005);
    });
}

TEST(Running, ALowCeilingOverAStepStopsIt) {
    sweepRunners(24, [](Runner& r) {
        const bool fits = r.seed % 2 == 0;
        const float ceiling = 2 * r.halfHeight + (fits ? 0.27F : 0.15F);
        Sandbox s({r.floor(), r.block({2, 0}, {20, 0.25F}), r.block({-9, ceiling}, {20, 4}),
                   r.hero(0, 0)});
        s.run(10).apply(r.go());
        s.run(ticksToRun(r, 6));
        EXPECT_EQ(r.x(s) > 2.1, fits);
        EXPECT_NEAR(speedOf(s.body("hero")), fits ? r.speed : 0, 0.01);
        EXPECT_LT(r.sole(s) + 2 * r.halfHeight, ceiling + 0.01);
    });
}

TEST(Running, ItLeavesALedgeLevelAndAtFullSpeed) {
    sweepRunners(48, [](Runner& r) {
        Sandbox s({r.block({-9, -2}, {r.draws.between(3, 4), 0}), r.hero(0, 0)});
        s.run(10).apply(r.go());
        for (int i = 0; i < 400 && stateOf(s).grounded; ++i) s.run(1);
        EXPECT_FALSE(stateOf(s).grounded);
        EXPECT_NEAR(r.facing * s.body("hero").velocity.x, r.speed, 0.05 * r.speed + 0.1);
        EXPECT_GT(s.body("hero").velocity.y, -0.6);
        EXPECT_GT(r.sole(s), -0.4 * r.halfWidth);
    });
}

TEST(Running, NoSeamOfAFloorAWallOrACeilingCatchesIt) {
    sweepRunners(48, [](Runner& r) {
        const float size = r.draws.between(0.25F, 1);
        Operations floor{r.hero(0, 0)};
        Operations wall{r.hero(0.99 - r.halfWidth, 0)};
        Operations ceiling{r.hero(0, -2 * r.halfHeight - 0.05)};
        for (int tile = -8; tile < 100; ++tile) {
            const float from = static_cast<float>(tile) * size;
            floor.emplace_back(r.block({from, -size}, {from + size, 0}));
            wall.emplace_back(r.block({1, -from - size}, {1 + size, -from}));
            ceiling.emplace_back(r.block({from, 0}, {from + size, size}));
        }
        Sandbox along(floor);
        along.run(10).apply(r.go());
        const Series xs = along.run(20).trace(90, [&] { return r.x(along); });
        for (std::size_t i = 1; i < xs.size(); ++i)
            ASSERT_NEAR(xs[i] - xs[i - 1], r.speed / 60, 1e-4);

        Sandbox down(wall);
        down.apply(r.go());
        EXPECT_EQ(ticksInAir(down, 89), 89);
        EXPECT_NEAR(down.body("hero").velocity.y, -1.5 * g, 0.01);

        Sandbox under(ceiling);
        under.apply(SetBody{"hero", {.velocity = Vec2{r.facing * r.speed, 3}}});
        for (int i = 0; i < 60; ++i) under.apply(ApplyForce{"hero", {0, 30 * r.mass}});
        EXPECT_NEAR(r.facing * under.body("hero").velocity.x, r.speed, 0.01);
    });
}

TEST(Running, SlipperyGroundScalesItsAcceleration) {
    sweepRunners(12, [](Runner& r) {
        BodyDef ice = r.floor();
        ice.shapes[0].friction = r.draws.between(0.001F, 0.008F);
        Sandbox s({ice, r.hero(0, 0, {.slipperyFriction = 0.5F})});
        s.run(10).apply(r.go());
        EXPECT_NEAR(speedOf(s.run(59).body("hero")), 50 * ice.shapes[0].friction / 0.5, 0.01);
    });
}

TEST(Running, UpIsAgainstGravity) {
    sweepRunners(12, [](Runner& r) {
        const double angle = r.draws.between(-3, 3);
        const Vec2 up{static_cast<float>(-std::sin(angle)), static_cast<float>(std::cos(angle))};
        BodyDef hero = r.hero(0, 0);
        hero.settings.position = Point{3 * up.x, 3 * up.y};
        Sandbox s({body("floor", {}, box(99, 1), {.type = BodyType::fixed, .angle = angle}), hero},
                  {.gravity = Vec2{-10 * up.x, -10 * up.y}});
        s.run(90).apply(MoveCharacter{"hero", 1});
        EXPECT_EQ(ticksInAir(s, 60), 0);
        EXPECT_NEAR(s.body("hero").angle, angle, 1e-3);
        EXPECT_NEAR(s.body("hero").velocity.x, r.speed * up.y, 0.01);
        EXPECT_NEAR(s.body("hero").velocity.y, -r.speed * up.x, 0.01);
    });
}

}  // namespace
}  // namespace pawl::sandbox

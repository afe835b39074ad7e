// Jumps, landings and the air.
#include "support/runner.hpp"

namespace pawl::sandbox {
namespace {

TEST(Jumping, ItRisesAsItsJumpSpeedSaysOnAnySlopeAndReportsBothEnds) {
    sweepRunners(48, [](Runner& r) {
        const float jumpSpeed = r.draws.between(2, 14);
        const float rise = r.seed % 2 == 0 ? 0 : r.draws.between(-30, 30);
        Sandbox s({r.terrain({{-30, -rise}, {30, rise}}), r.hero(0, 0.5, {.jumpSpeed = jumpSpeed})},
                  {});
        const Point from = s.run(120).body("hero").position;
        ASSERT_FALSE(s.body("hero").awake);
        s.apply(jumpPress());
        EXPECT_NEAR(s.body("hero").velocity.y, jumpSpeed - g / 60, 1e-3);
        EXPECT_NEAR(highest(s.ys("hero", 200)) - from.y, jumpSpeed * jumpSpeed / (2 * g),
                    0.004 * jumpSpeed);
        // It may slip for the substep in which it lands.
        EXPECT_LT(distance(from, s.body("hero").position), jumpSpeed / 240);

        ASSERT_EQ(s.events(EventType::jump).size(), 1U);
        ASSERT_EQ(s.events(EventType::land).size(), 2U);
        const Event& landing = s.events(EventType::land)[1];
        EXPECT_EQ(s.world.name(landing.subject), "hero");
        EXPECT_EQ(s.world.name(landing.bodyA), "terrain");
        EXPECT_NEAR(landing.speed, jumpSpeed * landing.normal.y, 0.35);
        EXPECT_NEAR(static_cast<double>(s.ticksOf(EventType::land)[1] - 120), 12 * jumpSpeed, 1.5);
    });
}

TEST(Jumping, PressingOnEveryTickNeverGetsItHigherEvenBesideAWall) {
    sweepRunners(24, [](Runner& r) {
        Operations scene{r.floor(), r.hero(0, 0)};
        for (int tile = 0; tile < 12; ++tile) {
            const float from = 0.5F * static_cast<float>(tile);
            scene.emplace_back(r.block({1, from}, {2, from + 0.5F}));
        }
        Sandbox s(scene);
        s.apply(r.go());
        double top = 0;
        for (int i = 0; i < 400; ++i) {
            s.apply(jumpPress());
            top = std::max(top, r.sole(s));
        }
        EXPECT_NEAR(top, 1.25, 0.02);
        EXPECT_NEAR(static_cast<double>(s.events(EventType::jump).size()), 7, 0.5);
    });
}

TEST(Jumping, ItCanJumpForItsCoyoteTimeAfterALedge) {
    for (const int grace : {0, 3, 6, 15}) {
        for (const int late : {grace, grace + 1}) {
            const Runner r(1);
            Sandbox s({r.block({-9, -2}, {3, 0}),
                       r.hero(0, 0, {.coyoteTime = static_cast<float>(grace) / 60})});
            s.run(10).apply(r.go());
            // This many steps end in the air before the press.
            while (stateOf(s).airTicks < 1U + static_cast<unsigned>(late) - 1 ||
                   (late > 0 && stateOf(s).grounded))
                s.run(1);
            s.apply(jumpPress());
            EXPECT_EQ(s.body("hero").velocity.y > 4.5, late <= grace) << grace << ", " << late;
        }
    }
}

TEST(Jumping, APressJustBeforeALandingCountsForItsJumpBuffer) {
    const Runner r(0);
    const Tick landing = Sandbox({r.floor(), r.hero(0, 2)}).run(60).ticksOf(EventType::land).at(0);
    for (const int buffer : {0, 3, 6, 15}) {
        for (const int early : {buffer, buffer + 1}) {
            Sandbox s({r.floor(), r.hero(0, 2, {.jumpBuffer = static_cast<float>(buffer) / 60})});
            s.run(static_cast<int>(landing) - early).apply(jumpPress());
            EXPECT_EQ(s.run(120).events(EventType::jump).size(), early <= buffer ? 1U : 0U);
        }
    }
}

TEST(Jumping, ItSteersAndBrakesInTheAirAtItsShares) {
    sweepRunners(12, [](Runner& r) {
        const float control = r.draws.between(0.05F, 1);
        const float braking = r.draws.between(0, 0.3F);
        Sandbox s({r.hero(0, 0, {.speed = 20, .airControl = control, .airBraking = braking})});
        s.apply(r.go());
        EXPECT_NEAR(r.facing * s.run(11).body("hero").velocity.x, 10 * control, 1e-3);
        EXPECT_NEAR(r.facing * s.run(500).body("hero").velocity.x, 20, 1e-3);
        s.apply(r.go(0));
        EXPECT_NEAR(r.facing * s.run(59).body("hero").velocity.x, 20 - 50 * braking, 1e-3);
    });
}

TEST(Jumping, ThrownOrLiftedItLeavesTheGroundLikeAnyBody) {
    sweepRunners(24, [](Runner& r) {
        const Vec2 kick{r.draws.between(-20, 20), r.draws.between(1, 10)};
        Sandbox s({r.floor(), r.hero(0, 0)});
        s.run(10).apply(ApplyImpulse{"hero", {r.mass * kick.x, r.mass * kick.y}});
        EXPECT_FALSE(stateOf(s).grounded);
        EXPECT_NEAR(s.run(5).body("hero").velocity.x, kick.x, 0.01);
        EXPECT_NEAR(s.body("hero").velocity.y, kick.y - 1, 0.01);

        Sandbox blown({r.floor(), r.hero(0, 0)});
        blown.run(10).apply(Explode{r.at(-1, -0.9), 5, 0, 15 * r.mass});
        EXPECT_GT(r.sole(blown.run(10)), 0.2);

        const float lift = r.draws.between(11.5F, 30);
        Sandbox lifted({r.floor(), r.hero(0, 0)});
        lifted.run(10);
        for (int i = 0; i < 60; ++i) lifted.apply(ApplyForce{"hero", {0, lift * r.mass}});
        EXPECT_NEAR(r.sole(lifted), (lift - g) / 2, 0.05 * (lift - g));
    });
}

TEST(Jumping, ItDoesNotSinkIntoWhatItLandsOnOrRunsInto) {
    sweepRunners(72, [](Runner& r) {
        const std::array types{BodyType::fixed, BodyType::kinematic, BodyType::dynamic};
        Sandbox s({r.block({-9, -3}, {30, -1}), r.block({3, 0.01F}, {4, 9}),
                   r.block({-9, -1}, {9, 0}, {.type = types[r.seed / 24 % 3], .mass = 50 * r.mass}),
                   r.hero(0, r.draws.between(0.2F, 6))});
        EXPECT_GT(lowest(s.trace(80, [&] { return r.sole(s); })), -0.035);
        s.apply(r.go());
        EXPECT_LT(highest(s.trace(200, [&] { return r.x(s); })), 3.035 - r.halfWidth);
    });
}

TEST(Jumping, ItJumpsUpThroughOneWayFloorsRunsAlongThemAndDropsOneAtATime) {
    sweepRunners(48, [](Runner& r) {
        const float storey = r.draws.between(0.4F, 1.1F);
        Operations scene{r.floor(), r.hero(0, 0)};
        for (int i = 0; i < 3 * 30; ++i) {
            const auto from = static_cast<float>(i % 30 - 2);
            const int level = 1 + i / 30;
            const float top = storey * static_cast<float>(level);
            BodyDef plank = r.block({from, top - 0.1F}, {from + 1, top});
            plank.shapes[0].oneWay = true;
            scene.emplace_back(plank);
        }
        Sandbox s(scene, {});
        s.run(10);
        for (int i = 0; i < 3; ++i) {
            s.apply(jumpPress());
            s.run(70);
        }
        EXPECT_NEAR(r.sole(s), 3 * storey, 0.005);
        for (int level = 2; level >= -1; --level) {
            s.apply(r.go());
            EXPECT_EQ(ticksInAir(s, 20), 0);
            EXPECT_NEAR(speedOf(s.body("hero")), r.speed, 0.01);
            s.apply(r.go(0));
            s.run(80).apply(MoveCharacter{.body = "hero", .drop = true});
            EXPECT_NEAR(r.sole(s.run(40)), std::max(level, 0) * static_cast<double>(storey), 0.005);
        }
    });
}

TEST(Jumping, ALedgeThatItClipsOrAPebbleThatItKicksDoesNotThrowIt) {
    sweepRunners(240, [](Runner& r) {
        Sandbox s({r.floor(), r.block({6, 0}, {90, 1}), r.hero(0, 0)});
        s.run(10).apply(r.go());
        const double takeOff = 6 - r.halfWidth - r.speed * r.draws.between(0.1F, 0.35F);
        for (int i = 0; i < 600 && r.x(s) < takeOff; ++i) s.run(1);
        s.apply(jumpPress());
        EXPECT_LT(highest(s.trace(60, [&] { return r.sole(s); })), 1.45);

        const float size = r.draws.between(0.03F, 0.12F);
        const BodySettings mass{.mass = r.mass * std::pow(10.0F, r.draws.between(-3, 0))};
        const ShapeDef shape = r.seed % 2 == 0 ? circle(size) : box(size, size);
        Sandbox kicked({r.floor(), r.hero(0, 0), body("pebble", r.at(3, size), shape, mass)});
        kicked.run(10).apply(r.go());
        EXPECT_LT(highest(kicked.trace(240, [&] { return r.sole(kicked); })), 2 * size + 0.2);
    });
}

TEST(Jumping, AStackThatJumpsAtOnceRisesNoHigherThanOne) {
    sweepRunners(12, [](Runner& r) {
        Operations scene{r.floor()};
        Operations presses;
        for (int i = 0; i < 4; ++i) {
            // In either order of their slots.
            const int place = r.seed % 2 == 0 ? i : 3 - i;
            BodyDef hero = r.hero(0, 2 * r.halfHeight * static_cast<float>(place));
            hero.name = numbered("h", place);
            scene.emplace_back(hero);
            presses.emplace_back(MoveCharacter{.body = hero.name, .jump = true});
        }
        Sandbox s(scene);
        const double top = s.run(60).body("h3").position.y;
        EXPECT_TRUE(s.attempt(presses).ok());
        EXPECT_NEAR(s.body("h0").velocity.y, 5 - g / 60, 0.1);
        EXPECT_NEAR(highest(s.ys("h3", 60)) - top, 1.25, 0.05);
    });
}

TEST(Jumping, ATrampolineThrowsItBack) {
    sweepRunners(24, [](Runner& r) {
        BodyDef trampoline = r.floor();
        trampoline.shapes[0].restitution = 0.8F;
        const double height = r.draws.between(1, 4);
        Sandbox s({trampoline, r.hero(0, height)});
        s.run(static_cast<int>(60 * std::sqrt(2 * height / g)) + 3);
        EXPECT_NEAR(highest(s.trace(60, [&] { return r.sole(s); })), 0.64 * height, 0.03 * height);
    });
}

TEST(Jumping, ItCanJumpOutFromBetweenTwoSteepSlopes) {
    sweepRunners(24, [](Runner& r) {
        Sandbox s({r.terrain({{-2, 2 * r.draws.between(1.3F, 4)}, {0, 0}, {2, 5}}), r.hero(0, 2)});
        const double bottom = r.sole(s.run(180));
        EXPECT_TRUE(stateOf(s).grounded);
        s.apply(jumpPress());
        EXPECT_NEAR(highest(s.trace(50, [&] { return r.sole(s); })) - bottom, 1.25, 0.03);
    });
}

TEST(Jumping, JumpingOffWhatItHasBroughtAlongIsNoWayToFly) {
    sweepRunners(24, [](Runner& r) {
        const float plankMass = r.mass * std::pow(10.0F, r.draws.between(-2, 1));
        Sandbox s(
            {r.hero(0, 0),
             r.block({-1, -0.2F}, {1, 0}, {.mass = plankMass, .fixedRotation = true}, "plank"),
             joint(JointType::distance, "", "plank", "hero",
                   spring(0, 0, {.maxLength = r.halfHeight + 0.15F, .connectedCollision = true}))});
        for (int i = 0; i < 120; ++i) s.apply(jumpPress());
        EXPECT_FALSE(s.events(EventType::jump).empty());
        const double momentum =
            r.mass * s.body("hero").velocity.y + plankMass * s.body("plank").velocity.y;
        EXPECT_LT(momentum / (r.mass + plankMass), -2 * g + 0.01);
    });
}

TEST(Jumping, ItJumpsAsHighFromALightCrateOnTheFloor) {
    sweepRunners(24, [](Runner& r) {
        const float crateMass = r.mass * std::pow(10.0F, r.draws.between(-1.5F, 1));
        Sandbox s(
            {r.floor(), r.block({-1, 0}, {1, 0.5F}, {.mass = crateMass}, "crate"), r.hero(0, 0.5)});
        s.run(60).apply(jumpPress());
        EXPECT_NEAR(highest(s.trace(50, [&] { return r.sole(s); })), 1.75, 0.03);
        EXPECT_LT(distance(s.body("crate").position, r.at(0, 0.25)), 0.01);
    });
}

}  // namespace
}  // namespace pawl::sandbox

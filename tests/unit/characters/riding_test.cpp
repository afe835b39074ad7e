// A character among moving things: platforms, crates, bridges, ropes and vehicles.
#include "support/runner.hpp"

namespace pawl::sandbox {
namespace {

constexpr BodySettings kinematic{.type = BodyType::kinematic};

TEST(Riding, APlatformTakesItThroughEveryChangeOfDirection) {
    sweepRunners(48, [](Runner& r) {
        Sandbox s({r.block({-2, -0.5F}, {2, 0}, kinematic, "lift"), r.hero(0, 0)}, {});
        s.run(r.seed % 2 == 0 ? 10 : 100);
        for (int leg = 0; leg < 6; ++leg) {
            const Vec2 velocity{r.draws.between(-4, 4), r.draws.between(-4, 4)};
            s.apply(SetBody{"lift", {.velocity = velocity}});
            EXPECT_EQ(ticksInAir(s, 30), 0);
        }
        EXPECT_NEAR(r.x(s), r.x(s, "lift"), 0.01);
        s.apply(jumpPress());
        EXPECT_TRUE(stateOf(s.run(70)).grounded);
        EXPECT_NEAR(r.x(s), r.x(s, "lift"), 0.02);
        s.apply(r.go(1 / r.speed));
        EXPECT_NEAR(r.x(s.run(59)) - r.x(s, "lift"), 1, 0.04);
    });
}

TEST(Riding, AConveyorCarriesItAndAddsToItsRun) {
    sweepRunners(24, [](Runner& r) {
        BodyDef belt = r.floor();
        belt.shapes[0].surfaceSpeed = r.draws.between(-5, 5);
        Sandbox s({belt, r.hero(0, 0)}, {});
        EXPECT_NEAR(s.run(120).body("hero").velocity.x, belt.shapes[0].surfaceSpeed, 1e-3);
        s.apply(r.go());
        EXPECT_NEAR(s.run(30).body("hero").velocity.x,
                    belt.shapes[0].surfaceSpeed + r.facing * r.speed, 1e-3);
    });
}

TEST(Riding, ItStaysOnItsSpotOfATurningPlatform) {
    sweepRunners(48, [](Runner& r) {
        const double radius = r.draws.between(0, 4);
        const float spin = r.draws.between(-1, 1);
        Sandbox s({r.block({-6, -0.25F}, {6, 0.25F}, kinematic, "arm"), r.hero(radius, 0.25)});
        s.run(10).apply(SetBody{"arm", {.spin = spin}});
        EXPECT_EQ(ticksInAir(s, 40), 0);
        const double angle = s.body("arm").angle;
        const Point hero = s.body("hero").position;
        const Vec2 foot = stateOf(s).foot;
        const double along = (hero.x + foot.x - r.origin.x) * std::cos(angle) +
                             (hero.y + foot.y - r.origin.y) * std::sin(angle);
        // The point on which it stands shifts as the platform turns under it.
        EXPECT_NEAR(r.facing * along, radius, r.halfWidth + 0.05);
        EXPECT_NEAR(stateOf(s).normal.x, -std::sin(angle), 0.02);
    });
}

TEST(Riding, ItLoadsAJointedPlatformWithItsWeightAndRidesItsSwing) {
    sweepRunners(24, [](Runner& r) {
        const float deckMass = r.mass * r.draws.between(0.2F, 5);
        const auto rope = [&](const char* name, double x) {
            return joint(JointType::distance, name, {}, "deck",
                         {.anchorA = r.at(x, 5), .anchorB = Point{r.facing * x, 0}});
        };
        Sandbox s({r.block({-2, -0.2F}, {2, 0}, {.mass = deckMass}, "deck"), rope("left", -2),
                   rope("right", 2), r.hero(1, 0)});
        s.run(60);
        // A box that cannot tip may bear on either of its corners.
        const double spread = r.isBox() ? g * r.halfWidth / 4 : 0.1;
        EXPECT_NEAR(s.joint("right").force, g * (deckMass / 2 + 0.75 * r.mass), spread * r.mass);
        s.apply(ApplyImpulse{"deck", {deckMass + r.mass, 0}});
        const double place = r.x(s.run(20)) - r.x(s, "deck");
        EXPECT_EQ(ticksInAir(s, 300), 0);
        EXPECT_NEAR(r.x(s) - r.x(s, "deck"), place, 0.02);
    });
}

TEST(Riding, RunningOnAFreeCartPushesItBack) {
    sweepRunners(24, [](Runner& r) {
        const float cartMass = r.mass * r.draws.between(0.3F, 5);
        Sandbox s({r.block({-20, -0.2F}, {20, 0}, {.mass = cartMass}, "cart"),
                   joint(JointType::prismatic, "", {}, "cart", {.axis = Vec2{1, 0}}, r.at(0, -0.1)),
                   r.hero(0, 0)});
        s.run(10).apply(r.go());
        s.run(40);
        EXPECT_NEAR(r.facing * s.body("hero").velocity.x, r.speed * cartMass / (cartMass + r.mass),
                    0.01 * r.speed);
        EXPECT_NEAR(r.facing * s.body("cart").velocity.x, -r.speed * r.mass / (cartMass + r.mass),
                    0.01 * r.speed);
    });
}

TEST(Riding, ItPushesACrateAsHardAsItsAccelerationAllows) {
    sweepRunners(48, [](Runner& r) {
        // Friction holds the crate with 6 N for each kilogram, and it pushes with 50.
        const bool moves = r.seed % 4 != 0;
        const float ratio = moves ? r.draws.between(0.2F, 5) : r.draws.between(9, 30);
        Sandbox s({r.floor(), r.block({1, 0}, {6, 1}, {.mass = ratio * r.mass}, "crate"),
                   r.hero(0.98 - r.halfWidth, 0)});
        s.run(10).apply(r.go());
        EXPECT_EQ(ticksInAir(s, 300), 0);
        EXPECT_NEAR(r.facing * s.body("crate").velocity.x, moves ? r.speed : 0, 0.02) << ratio;
        EXPECT_LT(r.sole(s), 0.01);
    });
}

TEST(Riding, ItCrossesABridgeThatBearsItAndBreaksOneThatDoesNot) {
    sweepRunners(24, [](Runner& r) {
        const bool holds = r.seed % 4 < 2;
        r.speed = std::min(r.speed, 6.0F);
        Operations scene{r.block({-9, -2}, {0, 0}), r.block({10, -2}, {30, 0}), r.hero(-2, 0)};
        const auto sag = [](int i) { return -0.1 - 0.006 * i * (20 - i); };
        for (int i = 0; i <= 20; ++i) {
            if (i < 20) {
                const double slope = std::atan2(sag(i + 1) - sag(i), 0.5);
                scene.emplace_back(
                    body(numbered("p", i), r.at(0.5 * i + 0.25, (sag(i) + sag(i + 1)) / 2),
                         box(0.24F, 0.06F), {.angle = r.facing * slope, .mass = r.mass / 40}));
            }
            // With a sag of 6%, the bridge alone pulls with 1.1 of the hero's weight.
            const JointSettings strength{.breakForce = (holds ? 5000.0F : 20.0F) * r.mass};
            scene.emplace_back(
                joint(JointType::revolute, "", i % 20 == 0 ? Ref{} : numbered("p", i - 1),
                      numbered("p", std::min(i, 19)), strength, r.at(0.5 * i, sag(i))));
        }
        Sandbox s(scene);
        EXPECT_TRUE(s.run(60).events(EventType::jointBreak).empty());
        s.apply(r.go());
        s.run(static_cast<int>(60 * (16 / r.speed + 1)));
        EXPECT_EQ(s.events(EventType::jointBreak).empty(), holds);
        EXPECT_EQ(r.x(s) > 11 && r.sole(s) > -0.01, holds);
    });
}

TEST(Riding, OnARopeItSwingsLikeAPendulumAndCannotJump) {
    sweepRunners(12, [](Runner& r) {
        const double length = r.draws.between(2, 6);
        Sandbox s({r.hero(0.1 * length, -length * std::sqrt(0.99) - r.halfHeight),
                   joint(JointType::distance, "", {}, "hero", {.anchorA = r.at(0, 0)})});
        s.apply(jumpPress());
        EXPECT_NEAR(period(s.xs("hero", 900), r.origin.x), tau * std::sqrt(length / g), 0.02);
        EXPECT_TRUE(s.events(EventType::jump).empty());
    });
}

TEST(Riding, SteeringOnARopeSwingsItButNotOverTheAnchor) {
    sweepRunners(12, [](Runner& r) {
        const double length = r.draws.between(1, 8);
        Sandbox s({r.hero(0, -length - r.halfHeight, {.speed = 12}),
                   joint(JointType::distance, "", {}, "hero", {.anchorA = r.at(0, 0)})});
        s.run(5).apply(r.go());
        // A steady push of g / 2 swings it out to twice atan(1 / 2), whose sine is 0.8.
        EXPECT_NEAR(highest(s.trace(600, [&] { return r.x(s); })), 0.8 * length, 0.03 * length);
    });
}

TEST(Riding, AWinchLiftsItOffTheGround) {
    sweepRunners(12, [](Runner& r) {
        Sandbox s({r.floor(), r.hero(0, 0),
                   joint(JointType::distance, "rope", {}, "hero",
                         {.length = 5, .anchorA = r.at(0, 5 + r.halfHeight)})});
        s.run(10);
        for (int i = 1; i <= 100; ++i) s.apply(SetJoint{"rope", {.length = 5 - 0.002 * i}});
        EXPECT_NEAR(r.sole(s), 0.2, 0.005);
        EXPECT_FALSE(stateOf(s).grounded);
    });
}

TEST(Riding, WeldedIntoAVehicleItTurnsWithItAndThenStandsUpAgain) {
    sweepRunners(12, [](Runner& r) {
        Sandbox s({r.hero(0, 0),
                   body("car", r.at(0, r.halfHeight), box(1, 0.3F), {.mass = 2 * r.mass}),
                   joint(JointType::weld, "seat", "car", "hero", {}, r.at(0, r.halfHeight))});
        s.apply(r.go(), jumpPress());
        const double inertia = s.body("car").inertia + s.body("hero").inertia;
        s.apply(ApplyAngularImpulse{"car", static_cast<float>(inertia)});
        EXPECT_NEAR(s.run(59).body("hero").angle, 1, 0.01);
        EXPECT_NEAR(s.body("car").velocity.x, 0, 1e-3);
        EXPECT_TRUE(stateOf(s).seated);
        s.apply(DestroyBody{"car"});
        EXPECT_NEAR(s.run(20).body("hero").angle, 0, 1e-3);
        EXPECT_FALSE(stateOf(s).seated);
    });
}

TEST(Riding, WhatItCarriesJumpsAndClimbsWithIt) {
    sweepRunners(24, [](Runner& r) {
        const Point top = r.at(0, 2 * r.halfHeight + 0.2);
        Sandbox s({r.floor(), r.block({2, 0}, {90, 0.25F}), r.hero(0, 0),
                   body("hat", top, circle(0.1F), {.mass = r.mass / 4}),
                   joint(JointType::weld, "strap", "hero", "hat", {}, top)});
        s.run(10).apply(jumpPress());
        EXPECT_NEAR(highest(s.trace(70, [&] { return r.sole(s); })), 1.25, 0.02);
        s.apply(r.go());
        EXPECT_LT(highest(s.trace(240, [&] { return s.joint("strap").linearSeparation; })), 1e-3);
        EXPECT_NEAR(r.sole(s), 0.25, 0.005);
        EXPECT_NEAR(s.body("hero").angle, 0, 1e-3);
    });
}

}  // namespace
}  // namespace pawl::sandbox

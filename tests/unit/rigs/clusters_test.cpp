// Welded bodies move as one, through every edit that changes which bodies those are.
#include "support/welded.hpp"

namespace pawl::sandbox {
namespace {

float widestWeldGap(const World& world) {
    float widest = 0;
    for (const Id id : world.list(EntityType::joint)) {
        const JointState state = world.joint(id);
        widest = std::max({widest, state.linearSeparation, state.angularSeparation});
    }
    return widest;
}

TEST(Clusters, AWeldThatGoesLeavesEachPieceItsOwnMotion) {
    Sandbox s({block("a", {-1, 0}, {.velocity = Vec2{0, -2}, .spin = 2}),
               block("b", {1, 0}, {.velocity = Vec2{0, 2}, .spin = 2}), weld("a", "b", {})},
              weightless);
    const BodyState before = s.run(20).body("b");
    s.apply(DestroyJoint{"a+b"});
    EXPECT_EQ(s.run(20).world.counts().mergedWelds, 0U);
    EXPECT_EQ(s.body("b").velocity, before.velocity);
    EXPECT_NEAR(speedOf(s.body("b")), 2, 1e-4);
    EXPECT_NEAR(s.body("a").spin, 2, 1e-4);
}

TEST(Clusters, OneSplitsOnlyWhenItsLastLinkGoes) {
    Operations setup = slab("b", {}, 2, 2);
    setup.emplace_back(weld("", "b0_0", {}));
    Sandbox s(setup);
    s.apply(DestroyJoint{"b0_0+b1_0"});
    EXPECT_NEAR(s.run(30).body("b1_0").position.y, 0, 1e-4);
    EXPECT_NEAR(s.joint("b0_1+b1_1").force, 20, 0.01);
    s.apply(DestroyBody{"b0_1"});
    EXPECT_NEAR(s.run(29).body("b1_0").velocity.y, -g / 2, 1e-3);
    EXPECT_EQ(s.world.counts().mergedWelds, 1U);
    EXPECT_NEAR(s.body("b0_0").position.y, 0, 1e-4);
}

TEST(Clusters, JoiningTwoKeepsMomentumAndAngularMomentum) {
    Operations setup = slab("a", {}, 2, 1, {.velocity = Vec2{0, 3}});
    append(setup, slab("b", {1, 0}, 2, 1, {.mass = 2}));
    Sandbox s(setup, weightless);
    s.apply(weld("a1_0", "b0_0", {0.75, 0}));
    EXPECT_EQ(s.run(30).world.counts().mergedWelds, 3U);
    Point momentum;
    double angular = 0;
    for (const BodyState& each : s.world.bodies()) {
        const Point own{each.mass * each.velocity.x, each.mass * each.velocity.y};
        momentum = {momentum.x + own.x, momentum.y + own.y};
        angular += each.position.x * own.y - each.position.y * own.x + each.inertia * each.spin;
    }
    EXPECT_NEAR(momentum.x, 0, 1e-4);
    EXPECT_NEAR(momentum.y, 6, 1e-4);
    EXPECT_NEAR(angular, 1.5, 1e-3);
    EXPECT_LT(widestWeldGap(s.world), 1e-5);
}

TEST(Clusters, TeleportingEveryMemberMovesItWhole) {
    Sandbox s(slab("b", {}, 2, 1), weightless);
    s.run(1).apply(SetBody{"b0_0", {.position = Point{100, 7}, .angle = tau / 4}},
                   SetBody{"b1_0", {.position = Point{100, 7.5}, .angle = tau / 4}});
    EXPECT_LT(distance(s.run(5).body("b1_0").position, {100, 7.5}), 1e-6);
    EXPECT_NEAR(s.joint("b0_0+b1_0").force, 0, 1e-3);
}

TEST(Clusters, TeleportingOneMemberClosesItUpWithoutThrowingIt) {
    for (const char* moved : {"b0_0", "b2_1"}) {
        Sandbox s(slab("b", {}, 3, 2), weightless);
        s.run(1).apply(SetBody{moved, {.position = Point{5, 3}, .angle = 1}});
        EXPECT_LT(widestWeldGap(s.run(60).world), 1e-5) << moved;
        for (const BodyState& each : s.world.bodies()) {
            EXPECT_LT(speedOf(each) + std::abs(each.spin), 1e-3) << moved;
        }
    }
}

TEST(Clusters, AMemberThatTurnsStaticHoldsTheRestUntilItTurnsBack) {
    Sandbox s(slab("b", {}, 3, 1));
    s.apply(SetBody{"b0_0", {.type = BodyType::fixed}});
    EXPECT_EQ(s.run(30).world.counts().mergedWelds, 1U);
    EXPECT_NEAR(s.body("b2_0").position.y, 0, 1e-4);
    EXPECT_NEAR(s.joint("b0_0+b1_0").force, 20, 0.01);

    s.apply(SetBody{"b0_0", {.type = BodyType::dynamic}});
    EXPECT_EQ(s.run(29).world.counts().mergedWelds, 2U);
    EXPECT_NEAR(s.body("b2_0").velocity.y, -g / 2, 1e-3);
    EXPECT_NEAR(s.joint("b0_0+b1_0").force, 0, 0.01);
}

TEST(Clusters, AKinematicMemberCarriesTheRest) {
    Sandbox s(slab("b", {}, 3, 1));
    s.apply(SetBody{"b0_0", {.type = BodyType::kinematic, .velocity = Vec2{0, 1}}});
    EXPECT_LT(distance(s.run(59).body("b2_0").position, {1, 1}), 1e-3);
}

TEST(Clusters, ANewMassOrShapeCountsAtOnce) {
    Operations setup = slab("b", {}, 3, 1);
    setup.emplace_back(weld("", "b0_0", {}));
    Sandbox s(setup);
    s.run(5).apply(SetBody{"b2_0", {.mass = 9}});
    EXPECT_NEAR(s.joint("b0_0+b1_0").force, 100, 0.05);
    EXPECT_NEAR(s.joint("b1_0+b2_0").torque, 90 * 0.25, 0.05);

    const Operations shifted{
        SetBody{.body = "b2_0", .shapes = std::vector{circle(0.2F, {.center = {1, 0}})}}};
    ASSERT_TRUE(s.attempt(shifted).ok());
    EXPECT_NEAR(s.joint("b1_0+b2_0").torque, g * s.body("b2_0").mass * 1.25, 0.05);
    EXPECT_LT(distance(s.body("b2_0").position, {1, 0}), 1e-4);
}

TEST(Clusters, AWeldThatIsGivenASpringLeavesAndComesBack) {
    Sandbox s({block("a", {}), block("b", {0, -0.5}), weld("", "a", {}), weld("a", "b", {})});
    s.apply(SetJoint{"a+b", {.linearSpringHertz = 2, .linearSpringDampingRatio = 1}});
    EXPECT_EQ(s.run(120).world.counts().mergedWelds, 0U);
    EXPECT_LT(s.body("b").position.y, -0.55);
    s.apply(SetJoint{"a+b", {.linearSpringHertz = 0}});
    EXPECT_EQ(s.run(30).world.counts().mergedWelds, 1U);
    EXPECT_NEAR(s.body("b").position.y, -0.5, 1e-4);
}

TEST(Clusters, OneSleepsAndWakesAsAWholeAndKeepsItsLoads) {
    Operations setup = slab("b", {0, 0.3}, 1, 3);
    setup.emplace_back(ground());
    Sandbox s(setup, {});
    EXPECT_EQ(s.run(120).world.counts().awakeBodies, 0U);
    EXPECT_EQ(s.world.counts().mergedWelds, 0U);
    EXPECT_NEAR(s.joint("b0_0+b0_1").force, 20, 0.1);
    s.apply(ApplyImpulse{"b0_2", {0, 9}});
    EXPECT_EQ(s.world.counts().awakeBodies, 3U);
    EXPECT_NEAR(s.body("b0_0").velocity.y, 3, 0.2);
}

TEST(Clusters, AFastOneStopsWholeAtAThinWall) {
    const ShapeDef wall{.type = ShapeType::segment, .a = {0, -50}, .b = {0, 50}};
    Operations setup = slab("b", {}, 3, 2, {.velocity = Vec2{200, 10}});
    setup.emplace_back(fixed("wall", {10, 0}, wall));
    Sandbox s(setup, weightless);
    for (int tick = 0; tick < 30; ++tick) {
        ASSERT_LT(widestWeldGap(s.run(1).world), 1e-4) << tick;
        for (const BodyState& each : s.world.bodies()) ASSERT_LE(each.position.x, 10) << tick;
    }
    EXPECT_FALSE(s.events(EventType::contactBegin).empty());
}

TEST(Clusters, ABulletThatHitsOneMemberPushesThemAll) {
    Operations setup = slab("b", {10, -0.5}, 1, 3);
    setup.emplace_back(
        body("shot", {}, circle(0.05F), {.velocity = Vec2{200, 0}, .mass = 0.1F, .bullet = true}));
    Sandbox s(setup, weightless);
    s.run(20);
    EXPECT_LT(s.body("shot").position.x, s.body("b0_1").position.x);
    for (const char* name : {"b0_0", "b0_1", "b0_2"}) {
        EXPECT_NEAR(s.body(name).velocity.x, 20 / 3.1, 0.1) << name;
    }
}

TEST(Clusters, AWeldedBulletDoesNotPassThroughADynamicPlate) {
    Operations setup = slab("b", {}, 2, 1, {.velocity = Vec2{200, 0}, .bullet = true});
    setup.emplace_back(body("plate", {12, 0}, box(0.02F, 3), {.mass = 50}));
    Sandbox s(setup, weightless);
    EXPECT_LT(widestWeldGap(s.run(20).world), 1e-4);
    EXPECT_LT(s.body("b1_0").position.x, s.body("plate").position.x);
    EXPECT_NEAR(s.body("plate").velocity.x, 400 / 52.0, 0.2);
}

}  // namespace
}  // namespace pawl::sandbox

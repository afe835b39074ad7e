// The welds of a cluster are not solved, so their loads are worked out from all else that acts on
// it.
#include "support/welded.hpp"

namespace pawl::sandbox {
namespace {

/// Five blocks in a row, "b0_0" to "b4_0", held by the left end at the origin.
Operations cantilever() {
    Operations setup = slab("b", {0.25, 0}, 5, 1);
    setup.emplace_back(weld("", "b0_0", {}));
    return setup;
}

std::string weldBefore(int column, int row = 0) {
    return cell("b", column - 1, row) + "+" + cell("b", column, row);
}

TEST(WeldLoads, ACantileverCarriesTheWeightAndMomentBeyondEachWeld) {
    Sandbox s(cantilever());
    for (const int ticks : {1, 60}) {
        EXPECT_EQ(s.run(ticks).world.counts().mergedWelds, 4U);
        for (int i = 1; i < 5; ++i) {
            const double beyond = 5 - i;
            EXPECT_NEAR(s.joint(weldBefore(i)).force, g * beyond, 0.01);
            EXPECT_NEAR(s.joint(weldBefore(i)).torque, g * beyond * beyond / 4, 0.01);
            EXPECT_LT(s.joint(weldBefore(i)).linearSeparation, 1e-6);
        }
    }
}

TEST(WeldLoads, AnotherJointsLoadPassesThroughThem) {
    Operations setup = cantilever();
    append(setup, {block("weight", {2.25, -2}, {.mass = 50}),
                   joint(JointType::distance, "rope", "b4_0", "weight")});
    Sandbox s(setup);
    s.run(30);
    EXPECT_NEAR(s.joint("rope").force, 500, 0.1);
    EXPECT_NEAR(s.joint(weldBefore(1)).force, 540, 0.1);
    EXPECT_NEAR(s.joint(weldBefore(1)).torque, 40 + 500 * 1.75, 0.2);
}

TEST(WeldLoads, TwoWeldsSideBySideShareALoad) {
    Sandbox s({block("a", {}), block("b", {0, -0.5}, {.mass = 4}), axle("a", {}),
               weld("a", "b", {-0.2, -0.25}), weld("b", "a", {0.2, -0.25})});
    s.run(10);
    EXPECT_NEAR(s.joint("a+b").force, 20, 0.01);
    EXPECT_NEAR(s.joint("b+a").force, 20, 0.01);
}

TEST(WeldLoads, EveryCutThroughASlabBalancesWhatIsBeyondIt) {
    constexpr int columns = 6;
    constexpr int rows = 4;
    Operations setup = slab("b", {0.25, 0}, columns, rows);
    setup.emplace_back(weld("", "b0_0", {}));
    Sandbox s(setup);
    s.run(10);
    for (int i = 1; i < columns; ++i) {
        Point force;
        for (int j = 0; j < rows; ++j) {
            force.x += 60.0 * s.joint(weldBefore(i, j)).impulse.x;
            force.y += 60.0 * s.joint(weldBefore(i, j)).impulse.y;
        }
        EXPECT_NEAR(force.x, 0, 0.02) << i;
        EXPECT_NEAR(force.y, g * rows * (columns - i), 0.02) << i;
    }
    // It bends as a beam does: the top is pulled back, and the bottom is pushed out.
    EXPECT_LT(s.joint(weldBefore(3, rows - 1)).impulse.x, 0);
    EXPECT_GT(s.joint(weldBefore(3, 0)).impulse.x, 0);
}

TEST(WeldLoads, ContactsLoadTheMembersThatTheyTouch) {
    Operations setup = slab("b", {0, 0.24}, 1, 3);
    append(setup, {ground(), body("crate", {0, 1.68}, box(0.2F, 0.2F), {.mass = 5})});
    Sandbox s(setup);
    s.run(120);
    EXPECT_NEAR(s.joint("b0_0+b0_1").force, 70, 0.1);
    EXPECT_NEAR(s.joint("b0_1+b0_2").force, 60, 0.1);
}

TEST(WeldLoads, AForceOrTorqueOnOneMemberIsSharedByMassOrInertia) {
    Sandbox row(slab("b", {}, 3, 1), weightless);
    row.apply(ApplyForce{"b2_0", {30, 0}});
    EXPECT_NEAR(row.joint(weldBefore(1)).force, 10, 1e-3);
    EXPECT_NEAR(row.joint(weldBefore(2)).force, 20, 1e-3);
    EXPECT_NEAR(row.body("b0_0").velocity.x, 10.0 / 60, 1e-6);
    EXPECT_NEAR(row.run(1).joint(weldBefore(2)).force, 0, 1e-3);

    Sandbox pair({disc("a", {}), disc("b", {}), weld("a", "b", {})}, weightless);
    pair.apply(ApplyTorque{"a", 12});
    EXPECT_NEAR(pair.joint("a+b").torque, 6, 1e-3);
    EXPECT_NEAR(pair.body("b").spin, 6.0 / 60, 1e-6);
}

TEST(WeldLoads, AnImpulseOnOneMemberReadsAsItsMeanForce) {
    Sandbox s(slab("b", {}, 2, 1), weightless);
    s.apply(ApplyImpulse{"b0_0", {2, 0}});
    EXPECT_NEAR(s.joint(weldBefore(1)).force, 60, 0.01);
    EXPECT_NEAR(s.body("b1_0").velocity.x, 1, 1e-6);
}

TEST(WeldLoads, ASpinningPairPullsWithTheCentripetalForce) {
    Sandbox s({block("a", {-1, 0}, {.velocity = Vec2{0, -4}, .spin = 4}),
               block("b", {1, 0}, {.velocity = Vec2{0, 4}, .spin = 4}), weld("a", "b", {})},
              weightless);
    const Series forces = s.forces("a+b", 300);
    EXPECT_NEAR(lowest(forces), 16, 0.05);
    EXPECT_NEAR(highest(forces), 16, 0.05);
    EXPECT_NEAR(s.body("a").spin, 4, 1e-3);
}

TEST(WeldLoads, ASwingingBracketReadsAsItDoesWithVeryStiffSprings) {
    // It swings through about 0.7 radians.
    const WorldSettings tilted{.gravity = Vec2{10, -1}, .sleep = false};
    const auto bracket = [&](const JointSettings& settings) {
        return Sandbox({block("a", {0.5, 0}), block("b", {1, 0}, {.mass = 2}),
                        block("c", {1, 0.5}, {.mass = 3}), axle("a", {}),
                        weld("a", "b", {0.75, 0}, settings), weld("b", "c", {1, 0.25}, settings)},
                       tilted);
    };
    Sandbox merged = bracket({});
    Sandbox sprung = bracket({.linearSpringHertz = 5000,
                              .linearSpringDampingRatio = 1,
                              .angularSpringHertz = 5000,
                              .angularSpringDampingRatio = 1});
    for (int tick = 0; tick < 60; ++tick) {
        SCOPED_TRACE(tick);
        ASSERT_EQ(merged.run(1).world.counts().mergedWelds, 2U);
        ASSERT_EQ(sprung.run(1).world.counts().mergedWelds, 0U);
        ASSERT_LT(distance(merged.body("c").position, sprung.body("c").position), 0.01);
        for (const char* name : {"a+b", "b+c"}) {
            ASSERT_NEAR(merged.joint(name).force, sprung.joint(name).force, 0.6) << name;
            ASSERT_NEAR(merged.joint(name).torque, sprung.joint(name).torque, 0.3) << name;
        }
    }
}

TEST(WeldLoads, ABracketInAFastSwingReadsWhatMovesItsFarEnd) {
    Sandbox s({block("a", {0.5, 0}), block("b", {1, 0}, {.mass = 2}),
               block("c", {1, 0.5}, {.mass = 3}), axle("a", {}), weld("a", "b", {0.75, 0}),
               weld("b", "c", {1, 0.25})});
    // A block's inertia for each kilogram, and that of all three about the hinge.
    constexpr double gyration = 0.48 * 0.48 / 6;
    constexpr double inertia = 0.25 + 2 + 3 * 1.25 + 6 * gyration;
    for (int tick = 0; tick < 60; ++tick) {
        const BodyState before = s.body("a");
        const BodyState after = s.run(1).body("a");
        const double angle = (before.angle + after.angle) / 2;
        const double spin = (before.spin + after.spin) / 2;
        const Point down{-g * std::sin(angle), -g * std::cos(angle)};
        const double spinUp = (5.5 * down.y - 1.5 * down.x) / inertia;
        double moment = 5 * gyration * spinUp;
        for (const auto& [mass, y] : {std::pair{2.0, 0.0}, {3.0, 0.5}}) {
            const Point pull{-spinUp * y - spin * spin - down.x, spinUp - spin * spin * y - down.y};
            moment += mass * (0.25 * pull.y - y * pull.x);
        }
        ASSERT_NEAR(s.joint("a+b").torque, std::abs(moment), 0.3 + 0.01 * std::abs(moment)) << tick;
    }
}

TEST(WeldLoads, AMemberThatCannotTurnKeepsItsWeldsAsJointsAndTakesTheMoment) {
    Operations setup = slab("b", {0.25, 0}, 5, 1);
    append(setup, {axle("b0_0", {}), SetBody{"b0_0", {.fixedRotation = true}}});
    Sandbox held(setup);
    Sandbox merged(cantilever());
    EXPECT_EQ(held.run(30).world.counts().mergedWelds, 3U);
    merged.run(30);
    for (int i = 1; i < 5; ++i) {
        EXPECT_NEAR(held.joint(weldBefore(i)).force, merged.joint(weldBefore(i)).force, 0.01);
        EXPECT_NEAR(held.joint(weldBefore(i)).torque, merged.joint(weldBefore(i)).torque, 0.01);
    }
}

TEST(WeldLoads, ALimitAtThePeakHoldsAndOneJustUnderItBreaks) {
    const std::string name = weldBefore(2);
    const auto drop = [&](float breakForce) {
        Operations setup = slab("b", {0, 2}, 4, 2, {.velocity = Vec2{1, 0}});
        append(setup, {ground(), fixed("kerb", {0.5, 0.2}, box(0.2F, 0.2F)),
                       SetJoint{name, {.breakForce = breakForce}}});
        return Sandbox(setup);
    };
    const Series free = drop(std::numeric_limits<float>::infinity()).forces(name, 90);
    const auto peak = static_cast<float>(highest(free));
    ASSERT_GT(peak, 100);
    EXPECT_EQ(drop(peak).forces(name, 90), free);

    Sandbox weak = drop(std::nextafter(peak, 0.0F));
    ASSERT_EQ(weak.run(90).events(EventType::jointBreak).size(), 1U);
    EXPECT_EQ(weak.events(EventType::jointBreak)[0].force, peak);
    EXPECT_EQ(free.at(weak.ticksOf(EventType::jointBreak)[0] - 1), peak);
}

}  // namespace
}  // namespace pawl::sandbox

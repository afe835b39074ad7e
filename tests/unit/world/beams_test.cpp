// Welded beams on several supports, against the closed forms for elastic ones.
#include "support/sweep.hpp"
#include "support/welded.hpp"

namespace pawl::sandbox {
namespace {

/// Metre cubes "b0", "b1", ... of 10 N each, from x = 0 and with their undersides at y = 0.
Operations metreBeam(int length, const Operations& supports) {
    Operations setup;
    for (int i = 0; i < length; ++i) {
        setup.emplace_back(body(numbered("b", i), {i + 0.5, 0.5}, box(0.5F, 0.5F)));
        if (i > 0) setup.emplace_back(weld(numbered("b", i - 1), numbered("b", i), {1.0 * i, 0.5}));
    }
    append(setup, supports);
    return setup;
}

TEST(Beams, OneWeldedAtBothEndsSharesItsMoment) {
    Sandbox s(metreBeam(10, {weld("", "b0", {0, 0.5}), weld("", "b9", {10, 0.5})}));
    s.run(60);
    for (const char* end : {"+b0", "+b9"}) {
        EXPECT_NEAR(s.joint(end).force, 50, 0.5);
        EXPECT_NEAR(s.joint(end).torque, 1000.0 / 12, 2);
    }
    EXPECT_NEAR(s.joint("b4+b5").torque, 1000.0 / 24, 2);
}

TEST(Beams, APropTakesThreeEighthsOfACantilever) {
    Sandbox s(metreBeam(10, {weld("", "b0", {0, 0.5}), axle("b9", {10, 0.5})}));
    EXPECT_NEAR(s.run(60).joint("b9_axle").force, 37.5, 0.5);
    EXPECT_NEAR(s.joint("+b0").force, 62.5, 0.5);
    EXPECT_NEAR(s.joint("+b0").torque, 125, 3);
}

TEST(Beams, TheMiddleOfThreePiersTakesFiveEighths) {
    Sandbox s(
        metreBeam(20, {axle("b0", {0, 0.5}), axle("b10", {10, 0.5}), axle("b19", {20, 0.5})}));
    EXPECT_NEAR(s.run(60).joint("b10_axle").force, 125, 1.5);
    EXPECT_NEAR(s.joint("b0_axle").force, 37.5, 1);
    EXPECT_NEAR(s.joint("b19_axle").force, 37.5, 1);
}

TEST(Beams, OneOnAFloorCarriesNothing) {
    Sandbox s(metreBeam(30, {ground()}));
    s.run(60);
    for (const Id id : s.world.list(EntityType::joint)) {
        EXPECT_LT(s.joint(id).force, 1) << s.world.name(id);
        EXPECT_LT(s.joint(id).torque, 1) << s.world.name(id);
    }
}

TEST(Beams, AWeldWhoseAnchorMovesJacksUpItsLoad) {
    Sandbox s({ground(), body("a", {0, 0.5}, box(0.5F, 0.5F)),
               body("b", {0, 1.5}, box(0.5F, 0.5F), {.mass = 10}), weld("a", "b", {0, 1})});
    s.run(30).apply(SetJoint{"a+b", {.anchorB = Point{0, -1.5}}});
    EXPECT_NEAR(s.run(180).body("b").position.y, 2.5, 0.01);
    EXPECT_NEAR(s.body("a").position.y, 0.5, 0.01);
}

}  // namespace
}  // namespace pawl::sandbox

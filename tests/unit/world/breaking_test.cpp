// A joint passes on only about what its limit allows.
#include "support/sweep.hpp"
#include "support/welded.hpp"

namespace pawl::sandbox {
namespace {

/// A tonne that reaches x = -0.1 on about its third tick.
BodyDef wreckingBall(Draws& draws, float speed) {
    return body("ball", {-0.6 - speed * draws.between(2, 3) / 60, 0}, circle(0.5F),
                moving(speed, 0, {.mass = 1000}));
}
BodyDef pane() {
    return body("pane", {}, box(0.1F, 1), {.mass = 1});
}

TEST(Breaking, AHeavyBodySmashesThroughAWeakJoint) {
    for (const JointType type : {JointType::weld, JointType::revolute, JointType::prismatic}) {
        SCOPED_TRACE(nameOf(type));
        sweepSubsteps(16, weightless, [&](Draws& draws, const WorldSettings& settings) {
            const float speed = draws.between(2, 20);
            JointSettings putty{.breakForce = draws.between(10, 1000)};
            if (type == JointType::prismatic) putty.axis = Vec2{0, 1};
            Sandbox s(
                {pane(), wreckingBall(draws, speed), joint(type, "j", {}, "pane", putty, Point{})},
                settings);
            EXPECT_EQ(s.run(10).events(EventType::jointBreak).size(), 1U);
            EXPECT_NEAR(s.body("ball").velocity.x, speed, 0.02 * speed);
        });
    }
}

TEST(Breaking, TheEventHasTheLoadThatAStrongerJointReads) {
    sweepSubsteps(16, weightless, [](Draws& draws, const WorldSettings& settings) {
        const BodyDef ball = wreckingBall(draws, draws.between(2, 20));
        const auto heldBy = [&](float most) {
            return Sandbox({pane(), ball, weld("", "pane", {}, {.breakForce = most})}, settings);
        };
        const Series loads = heldBy(std::numeric_limits<float>::infinity()).forces("+pane", 10);
        const auto peak = static_cast<float>(highest(loads));
        EXPECT_EQ(heldBy(peak).forces("+pane", 10), loads);
        for (const float most : {std::nextafter(peak, 0.0F), peak / 2, peak / 1000}) {
            Sandbox s = heldBy(most);
            ASSERT_EQ(s.run(10).events(EventType::jointBreak).size(), 1U);
            const auto first =
                std::find_if(loads.begin(), loads.end(), [&](double load) { return load > most; });
            EXPECT_EQ(s.events(EventType::jointBreak)[0].force, *first);
            EXPECT_EQ(s.ticksOf(EventType::jointBreak)[0],
                      static_cast<Tick>(first - loads.begin()) + 1);
        }
    });
}

TEST(Breaking, AWeakJointSparesTheStrongOneBehindIt) {
    sweepSubsteps(16, weightless, [](Draws& draws, const WorldSettings& settings) {
        const BodyDef ball = wreckingBall(draws, draws.between(5, 20));
        Sandbox s({pane(), ball, BodyDef{.name = "frame", .settings = {.mass = 1, .inertia = 1}},
                   weld("", "frame", {}, {.breakForce = 5000}),
                   weld("frame", "pane", {}, {.breakForce = 100})},
                  settings);
        s.run(10);
        EXPECT_FALSE(s.has(EntityType::joint, "frame+pane"));
        EXPECT_TRUE(s.has(EntityType::joint, "+frame"));
    });
}

TEST(Breaking, ACollapseRunsThroughEveryFloor) {
    sweepSubsteps(8, sleepless, [](Draws& draws, const WorldSettings& settings) {
        constexpr int floors = 8;
        Operations setup{body("safe", {0, draws.between(0.7F, 0.9F)}, box(0.5F, 0.5F),
                              moving(0, -10, {.mass = 1000}))};
        const double pitch = draws.between(0.25F, 0.6F);
        for (int i = 0; i < floors; ++i) {
            append(setup, {body(numbered("f", i), {0, -pitch * i}, box(1, 0.1F), {.mass = 1}),
                           weld("", numbered("f", i), {0, -pitch * i}, {.breakForce = 100})});
        }
        Sandbox s(setup, settings);
        EXPECT_EQ(s.run(30).events(EventType::jointBreak).size(), std::size_t{floors});
        EXPECT_NEAR(s.body("safe").velocity.y, -10 - g / 2, 0.5);
    });
}

}  // namespace
}  // namespace pawl::sandbox

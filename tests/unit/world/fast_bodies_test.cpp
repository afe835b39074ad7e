// Bodies that go further in a tick than they are wide.
#include "support/sweep.hpp"

namespace pawl::sandbox {
namespace {

TEST(FastBodies, AFlipperStrikesABulletBall) {
    sweepSubsteps(32, sleepless, [](Draws& draws, const WorldSettings& settings) {
        const double x = draws.between(0.8F, 1.7F);
        const ShapeDef blade{.type = ShapeType::capsule, .radius = 0.1F, .b = {2, 0}};
        Sandbox s({body("flipper", {}, blade, {.angle = -0.5, .mass = 10}),
                   body("b", {x, x * std::tan(-0.5) + 0.32 / std::cos(0.5)}, circle(0.12F),
                        moving(0, -1, {.mass = 0.1F, .bullet = true})),
                   axle("flipper", {}, motor(draws.between(10, 30), 1e5F, limit(0, 1)))},
                  settings);
        EXPECT_GT(s.run(12).body("b").velocity.y, 1);
    });
}

TEST(FastBodies, TwoBulletsMeet) {
    sweepSubsteps(32, weightless, [](Draws& draws, const WorldSettings& settings) {
        const float left = draws.between(20, 150);
        const float right = -draws.between(20, 150);
        Sandbox s(
            {body("a", {-draws.between(3, 6), 0}, circle(0.1F), moving(left, 0, {.bullet = true})),
             body("b", {3, 0}, circle(0.1F), moving(right, 0, {.bullet = true}))},
            settings);
        s.run(20);
        EXPECT_LT(s.body("a").position.x, s.body("b").position.x);
        EXPECT_NEAR(s.body("a").velocity.x, (left + right) / 2, 0.02 * (left - right));
    });
}

TEST(FastBodies, EachCrossingOfAThinSensorBeginsAndEndsOnce) {
    for (const bool bullet : {false, true}) {
        sweepSubsteps(32, weightless, [&](Draws& draws, const WorldSettings& settings) {
            const float speed = draws.between(30, 200);
            Sandbox s({fixed("line", {}, box(0.05F, 5, {.sensor = true})),
                       body("b", {-draws.between(3, 6), 0}, circle(0.1F),
                            moving(speed, 0, {.bullet = bullet}))},
                      settings);
            EXPECT_EQ(s.run(20).events(EventType::sensorBegin).size(), 1U);
            EXPECT_EQ(s.events(EventType::sensorEnd).size(), 1U);
            EXPECT_EQ(s.body("b").velocity.x, speed);
        });
    }
}

TEST(FastBodies, RicochetsLoseNoTime) {
    sweepSubsteps(12, weightless, [](Draws& draws, const WorldSettings& settings) {
        const float across = draws.between(10, 60);
        Sandbox s(
            {ground(slick()), fixed("roof", {0, 3}, box(100, 1, slick())),
             body("b", {0, draws.between(0.5F, 1.5F)}, circle(0.1F, slick(1)), moving(10, across))},
            settings);
        EXPECT_NEAR(s.run(120).body("b").position.x, 20, 0.2);
        EXPECT_NEAR(std::abs(s.body("b").velocity.y), across, 0.01 * across);
    });
}

TEST(FastBodies, TinyShapesDoNotPassASegment) {
    sweepSubsteps(32, sleepless, [](Draws& draws, const WorldSettings& settings) {
        const float size = draws.between(0.001F, 0.02F);
        const ShapeDef pill{
            .type = ShapeType::capsule, .radius = size / 2, .a = {-size, 0}, .b = {size, 0}};
        for (const ShapeDef& shape : {circle(size), box(size, size), pill}) {
            const BodySettings shot{.angle = draws.between(0, 3),
                                    .velocity = Vec2{draws.between(-5, 5), -draws.between(5, 200)}};
            Sandbox s(
                {fixed("line", {}, {.type = ShapeType::segment, .a = {-100, 0}, .b = {100, 0}}),
                 body("b", {0, draws.between(0.5F, 1)}, shape, shot)},
                settings);
            EXPECT_GT(s.run(30).body("b").position.y, 0) << nameOf(shape.type) << " of " << size;
        }
    });
}

}  // namespace
}  // namespace pawl::sandbox

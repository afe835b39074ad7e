// Restitution and hits, wherever in a tick the impact falls.
#include "support/sweep.hpp"

namespace pawl::sandbox {
namespace {

/// A ball that meets a wall within its third tick or so.
Sandbox afterWall(Draws& draws, const WorldSettings& settings, float speed, float ofBall,
                  float ofWall = 0) {
    const double start = -0.25 - speed * draws.between(2, 3) / 60;
    Sandbox s({fixed("wall", {0.5, 0}, box(0.5F, 5, slick(ofWall))),
               body("b", {start, 0}, circle(0.25F, slick(ofBall)), moving(speed, 0))},
              settings);
    s.run(8);
    return s;
}

TEST(Bounces, EveryImpactBouncesAndMakesOneHit) {
    for (const float restitution : {0.0F, 0.5F, 1.0F, 1.5F}) {
        SCOPED_TRACE(restitution);
        sweepSubsteps(64, weightless, [&](Draws& draws, const WorldSettings& settings) {
            const float root = draws.between(1.1F, 5);
            const float speed = root * root;
            const Sandbox s = afterWall(draws, settings, speed, restitution);
            EXPECT_NEAR(s.body("b").velocity.x, -restitution * speed, 0.02 * speed);
            ASSERT_EQ(s.events(EventType::hit).size(), 1U);
            EXPECT_NEAR(s.events(EventType::hit)[0].speed, speed, 0.02 * speed);
        });
    }
}

TEST(Bounces, ASlowImpactNeitherBouncesNorHits) {
    sweepSubsteps(16, weightless, [](Draws& draws, const WorldSettings& settings) {
        const Sandbox s = afterWall(draws, settings, draws.between(0.2F, 0.9F), 1);
        EXPECT_NEAR(s.body("b").velocity.x, 0, 0.01);
        EXPECT_TRUE(s.events(EventType::hit).empty());
    });
}

TEST(Bounces, RestitutionsMixAsTheWorldSays) {
    for (const auto& [mix, expected] : {std::pair{Mix::geometricMean, 0.6},
                                        {Mix::mean, 0.65},
                                        {Mix::smaller, 0.4},
                                        {Mix::larger, 0.9},
                                        {Mix::product, 0.36}}) {
        Draws draws(1);
        WorldSettings settings = weightless;
        settings.restitutionMix = mix;
        EXPECT_NEAR(afterWall(draws, settings, 5, 0.4F, 0.9F).body("b").velocity.x, -5 * expected,
                    0.02);
    }
}

TEST(Bounces, AnElasticBallKeepsItsHeightAndNeverGains) {
    sweepSubsteps(8, sleepless, [](Draws& draws, const WorldSettings& settings) {
        const double height = draws.between(0.5F, 3);
        const auto flight = static_cast<int>(std::ceil(120 * std::sqrt(2 * height / g)));
        Sandbox s({ground(), body("b", {0, height + 0.25}, circle(0.25F, slick(1)))}, settings);
        EXPECT_LT(highest(s.ys("b", 9 * flight)) - 0.25, 1.001 * height);
        EXPECT_NEAR(highest(s.ys("b", flight)) - 0.25, height, 0.03 * height);
    });
}

TEST(Bounces, ABouncePassesAlongARowOfBalls) {
    for (const double gap : {0.0, 0.003, 0.03}) {
        SCOPED_TRACE(gap);
        sweepSubsteps(12, weightless, [&](Draws& draws, const WorldSettings& settings) {
            const float speed = draws.between(2, 8);
            Operations setup{body("b0", {-draws.between(0.2F, 0.4F), 0}, circle(0.25F, slick(1)),
                                  moving(speed, 0))};
            for (int i = 1; i < 5; ++i) {
                setup.emplace_back(
                    body(numbered("b", i), {i * (0.5 + gap), 0}, circle(0.25F, slick(1))));
            }
            Sandbox s(setup, settings);
            const double before = kineticEnergy(s.world);
            EXPECT_NEAR(s.run(30).body("b4").velocity.x, speed, 0.05 * speed);
            EXPECT_LT(kineticEnergy(s.world), 1.001 * before);
        });
    }
}

TEST(Bounces, APoolBallLeavesAlongTheLineOfCentres) {
    sweepSubsteps(32, weightless, [](Draws& draws, const WorldSettings& settings) {
        constexpr float radius = 0.0286F;
        const double cut = draws.between(0, 1);
        const float speed = draws.between(2, 8);
        const Point start{-draws.between(0.3F, 0.5F), -2 * radius * std::sin(cut)};
        Sandbox s({body("cue", start, circle(radius, slick(1)), moving(speed, 0)),
                   body("red", {}, circle(radius, slick(1)))},
                  settings);
        const BodyState red = s.run(20).body("red");
        EXPECT_NEAR(std::atan2(red.velocity.y, red.velocity.x), cut, tau / 360);
        EXPECT_NEAR(speedOf(red), speed * std::cos(cut), 0.02 * speed);
    });
}

TEST(Bounces, ACrowdOfElasticBodiesGainsNoEnergy) {
    sweepSubsteps(8, weightless, [](Draws& draws, const WorldSettings& settings) {
        Operations setup;
        for (const double side : {-2.5, 2.5}) {
            setup.emplace_back(fixed("", {side, 0}, box(1, 4, slick())));
            setup.emplace_back(fixed("", {0, side}, box(4, 1, slick())));
        }
        for (const double x : {-0.9, 0.0, 0.9}) {
            for (const double y : {-0.9, 0.0, 0.9}) {
                const BodySettings motion{
                    .velocity = Vec2{draws.between(-6, 6), draws.between(-6, 6)},
                    .mass = draws.between(1, 5)};
                setup.emplace_back(
                    body("", {x, y}, x == 0 ? box(0.25F, 0.2F, slick(1)) : circle(0.3F, slick(1)),
                         motion));
            }
        }
        Sandbox s(setup, settings);
        const double before = kineticEnergy(s.world);
        EXPECT_LT(highest(s.trace(120, [&] { return kineticEnergy(s.world); })), 1.001 * before);
    });
}

TEST(Bounces, ABallThatClearsACornerIsNotTurned) {
    sweepSubsteps(48, weightless, [](Draws& draws, const WorldSettings& settings) {
        const float radius = draws.between(0.025F, 0.3F);
        const float speed = draws.between(2, 20);
        const Point start{-draws.between(1, 1.4F), 0.51 + radius};
        Sandbox s({fixed("block", {}, box(0.5F, 0.5F)),
                   body("b", start, circle(radius), moving(speed, 0))},
                  settings);
        const BodyState end = s.run(60).body("b");
        EXPECT_NEAR(std::atan2(end.velocity.y, end.velocity.x), 0, tau / 360);
        EXPECT_NEAR(end.velocity.x, speed, 0.01 * speed);
        EXPECT_TRUE(s.events(EventType::hit).empty());
    });
}

}  // namespace
}  // namespace pawl::sandbox

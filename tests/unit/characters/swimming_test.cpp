// Strokes in a fluid, and jumps that their player cuts short.
#include "support/runner.hpp"
#include "support/water.hpp"

namespace pawl::sandbox {
namespace {

/// With no weight, in a fluid so thin that only a stroke changes its velocity.
Sandbox afloat(const Runner& r, double depth, CharacterSettings settings) {
    BodyDef hero = r.hero(0, -depth - r.halfHeight, settings);
    hero.settings.gravityScale = 0;
    return Sandbox({pool({.density = 1e-6F}, r.origin), hero});
}

TEST(Swimming, AJumpIsAStrokeUpAndADropIsOneDownAndStrokesDoNotAddUp) {
    sweepRunners(24, [](Runner& r) {
        const float speed = r.draws.between(1, 12);
        Sandbox s = afloat(r, 50, {.swimSpeed = speed});
        s.run(60);
        for (int stroke = 0; stroke < 3; ++stroke) {
            s.apply(jumpPress());
            EXPECT_NEAR(s.body("hero").velocity.y, speed, 1e-3 * speed);
        }
        s.apply(MoveCharacter{.body = "hero", .drop = true});
        EXPECT_NEAR(s.body("hero").velocity.y, -speed, 1e-3 * speed);
    });
}

TEST(Swimming, ItTakesASwimSpeedAndHalfOfItUnder) {
    sweepRunners(12, [](Runner& r) {
        const auto rises = [&](double depth, float speed) {
            Sandbox s = afloat(r, depth, {.swimSpeed = speed});
            s.run(2).apply(jumpPress());
            return s.body("hero").velocity.y > 0.1F;
        };
        EXPECT_TRUE(rises(0.02, 4));
        EXPECT_FALSE(rises(-0.02, 4));
        EXPECT_FALSE(rises(5, 0));
    });
}

TEST(JumpCut, LettingTheButtonGoTakesItsShareOfWhatIsLeftOfTheJump) {
    sweepRunners(36, [](Runner& r) {
        const float jumpSpeed = r.draws.between(4, 12);
        const float cut = r.seed % 4 == 0 ? 0 : r.draws.between(0, 1);
        const int heldTicks = 1 + static_cast<int>(r.draws.between(0, 60));
        Sandbox s({Join{1}, r.floor(),
                   r.hero(0, 0, {.jumpSpeed = jumpSpeed, .player = 1, .jumpCut = cut})});
        World& world = s.run(30).world;
        const double from = r.sole(s);
        double top = from;
        for (int tick = 0; tick < 90; ++tick) {
            const Command input{
                {SetInput{.buttons = tick < heldTicks ? 1U : 0U, .presses = tick == 0 ? 1U : 0U}},
                1};
            world = World(world.image());
            world.advance({&input, 1});
            top = std::max(top, r.sole(s));
        }
        const double left = std::max(jumpSpeed - g * heldTicks / 60.0, 0.0);
        const double kept = (1 - cut) * left;
        EXPECT_NEAR(top - from, (jumpSpeed * jumpSpeed - left * left + kept * kept) / (2 * g),
                    0.004 * jumpSpeed);
    });
}

}  // namespace
}  // namespace pawl::sandbox

// The example machines do what docs/links.md and docs/joints.md say that they do.
#include <fstream>
#include <sstream>

#include "pawl/protocol/json.hpp"
#include "support/paths.hpp"
#include "support/sandbox.hpp"

namespace pawl::sandbox {
namespace {

class Example {
public:
    explicit Example(const std::string& name) {
        std::ostringstream text;
        text << std::ifstream(test::sourcePath("examples/scenes/" + name)).rdbuf();
        scene_ = protocol::readScene(text.str(), name);
        world = protocol::makeWorld(scene_);
    }

    /// Runs the script up to a tick. No command may be refused, and nothing may break.
    Example& until(Tick tick) {
        while (world.tick() < tick) {
            std::vector<Command> due;
            for (const auto& scripted : scene_.script) {
                if (scripted.tick == world.tick()) due.push_back(scripted.command);
            }
            const TickResult& result = world.advance(due);
            for (const Outcome& outcome : result.outcomes) EXPECT_EQ(outcome.message, "");
            for (const Event& event : result.events) {
                EXPECT_NE(event.type, EventType::jointBreak);
                EXPECT_NE(event.type, EventType::beltBreak);
            }
        }
        return *this;
    }
    [[nodiscard]] BodyState body(const Ref& ref) const { return world.body(ref); }

    World world;

private:
    protocol::Scene scene_;
};

TEST(Examples, ThePaddleBoatGoesAheadAndAsternAndComesToRest) {
    Example lake("paddle_boat.json");
    const double farthest = lake.until(600).body("hull").position.x;
    EXPECT_GT(farthest, 8);
    EXPECT_GT(lake.body("hull").velocity.x, 1);
    EXPECT_LT(lake.until(1020).body("hull").position.x, farthest - 3);
    EXPECT_FALSE(lake.until(3000).body("hull").awake);
    EXPECT_NEAR(lake.body("cargo").position.x, lake.body("hull").position.x - 1.8, 0.1);
    EXPECT_NEAR(lake.body("stone").position.y, -3.7, 0.01);
}

TEST(Examples, TheClockworkKeepsTime) {
    Example clock("clockwork.json");
    for (int minutes = 1; minutes <= 3; ++minutes) {
        EXPECT_NEAR(clock.until(3600 * Tick(minutes)).body("seconds").angle, -tau * minutes, 0.01);
        EXPECT_NEAR(clock.body("minutes").angle, clock.body("seconds").angle / 60, 1e-5);
        EXPECT_NEAR(clock.body("hours").angle, clock.body("seconds").angle / 720, 1e-5);
    }
}

TEST(Examples, TheTackleLiftsOnceTheBucketPassesAQuarterOfTheLoad) {
    Example tackle("block_and_tackle.json");
    EXPECT_NEAR(tackle.until(180).body("crate").position.y, 0.7, 0.005);
    EXPECT_NEAR(tackle.world.joint("fall").force, 19 * g, 1);
    EXPECT_NEAR(tackle.until(900).body("bucket").position.y, 0, 0.01);
    EXPECT_NEAR(tackle.body("crate").position.y, 0.7 + 8.0 / 4, 0.02);
    EXPECT_NEAR(tackle.world.joint("fall").force, 100 * g / 4, 1);
}

TEST(Examples, TheWinchLiftsItsLoadAndThePawlHoldsIt) {
    Example winch("ratchet_winch.json");
    const double start = winch.body("load").position.y;
    const double wound = winch.until(720).body("drum").angle;
    EXPECT_GT(winch.body("load").position.y, start + 2);
    EXPECT_NEAR(winch.until(1200).body("drum").angle, wound, 0.05);
    EXPECT_GT(winch.body("load").position.y, start + 2);
    EXPECT_GT(winch.world.joint("holding_pawl").torque, 50 * g * 0.6);
}

TEST(Examples, TheBeltDrivesTheVehicleOverTheHills) {
    Example car("belt_vehicle.json");
    EXPECT_GT(car.until(1000).body("chassis").position.x, 48);
    const auto turned = [&](const char* name) {
        return car.body(name).angle - car.body("chassis").angle;
    };
    const double beltRun = 0.15 * turned("engine");
    EXPECT_NEAR(0.3 * turned("rear"), beltRun, 0.05);
    EXPECT_NEAR(0.3 * turned("front"), beltRun, 0.05);
    EXPECT_NEAR(0.12 * turned("idler"), -beltRun, 0.05);
    EXPECT_FALSE(car.until(1400).body("chassis").awake);
}

}  // namespace
}  // namespace pawl::sandbox

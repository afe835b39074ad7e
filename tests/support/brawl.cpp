#include "support/brawl.hpp"

#include "pawl/tiled/scene.hpp"
#include "pawl/turn.hpp"
#include "support/paths.hpp"

namespace pawl::test::brawl {

World makeWorld() {
    const std::string path = sourcePath("examples/brawl/level.tmj");
    return protocol::makeWorld(tiled::readScene(tiled::readFromDisk(path), path));
}

protocol::RulesFile rulesFile() {
    const std::string path = sourcePath("examples/brawl/rules.lua");
    return rules::readRulesFile(path, tiled::readFromDisk(path));
}

std::string settings(int pointsToWin, int roundSeconds) {
    return R"({"points": )" + std::to_string(pointsToWin) + R"(, "seconds": )" +
           std::to_string(roundSeconds) + "}";
}

Command Frame::commandOf(PlayerId player, const World& world) const {
    const std::uint32_t before = world.player(player).value_or(PlayerState{}).buttons;
    return {{SetControl{brawl::run, run},
             SetInput{.buttons = buttons, .presses = buttons & ~before, .aim = aim}},
            player};
}

double BusyPlayer::share() {
    return 0x1p-64 * static_cast<double>(random_());
}

bool BusyPlayer::happens(double timesPerSecond) {
    return share() * framesPerSecond_ < timesPerSecond;
}

Frame BusyPlayer::next() {
    struct Habit {
        std::uint32_t button;
        double secondsUp;
        double secondsDown;
    };
    constexpr std::array<Habit, buttonCount> habits{
        {{jump, 0.75, 0.25}, {drop, 5, 0.1}, {fire, 0.7, 0.15}, {hook, 1.4, 0.6}, {use, 3, 0.1}}};

    Frame frame{last_.run};
    if (happens(3)) frame.run = static_cast<float>(random_() % 3) - 1;
    if (happens(2)) sweep_ = 12 * share() - 6;
    angle_ += sweep_ / framesPerSecond_;
    frame.aim = turned({1, 0}, angle_);
    for (const Habit& habit : habits) {
        const bool down = last_.holds(habit.button);
        frame.hold(habit.button, down != happens(1 / (down ? habit.secondsDown : habit.secondsUp)));
    }
    last_ = frame;
    return frame;
}

}  // namespace pawl::test::brawl

// The games in examples/rules, and a player for one of them. Link pawl::example_rules.
#pragma once

#include <random>

#include "pawl/rules/lua_rules.hpp"

namespace pawl::test {

/// Such as "platformer.lua".
protocol::RulesFile exampleRules(const std::string& name);

/// The input of platformer.lua.
namespace platformer {

inline constexpr std::uint32_t run = 0;
inline constexpr std::uint32_t jump = 0, fire = 1, build = 2;

inline std::string heroOf(PlayerId player) {
    return "hero/" + std::to_string(player);
}

/// Turns round or stops about twice a second, jumps once, fires twice, builds every four seconds,
/// and never holds its aim still. Each tap lasts one frame.
class BusyPlayer {
public:
    struct Frame {
        float run = 0;
        Point aim{};
        /// A bit for each button that is tapped.
        std::uint32_t taps = 0;
    };

    BusyPlayer(std::uint64_t seed, int framesPerSecond)
        : random_(seed), framesPerSecond_(framesPerSecond) {}

    Frame next();

private:
    bool happens(double timesPerSecond);

    std::mt19937_64 random_;
    int framesPerSecond_;
    int framesSinceJump_ = 0;
    Frame last_{.aim = {1, 0}};
};

/// A tick's input from players 1 and up, who make a frame a tick. They join in the first.
std::vector<Command> commandsOf(std::span<BusyPlayer> players, const World& world);

}  // namespace platformer
}  // namespace pawl::test

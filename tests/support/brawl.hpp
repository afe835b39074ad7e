// The game in examples/brawl, and a blind player for it. Link pawl::brawl.
#pragma once

#include <random>

#include "pawl/rules/lua_rules.hpp"

namespace pawl::test::brawl {

inline constexpr std::uint32_t run = 0;
inline constexpr std::uint32_t jump = 0, drop = 1, fire = 2, hook = 3, use = 4, buttonCount = 5;

World makeWorld();
protocol::RulesFile rulesFile();
/// As JSON, for the `start` of the rules. Each is from 1 to 1,000,000.
std::string settings(int pointsToWin, int roundSeconds);

inline std::string heroOf(PlayerId player) {
    return "hero/" + std::to_string(player);
}

/// A player's hands in one frame.
struct Frame {
    float run = 0;
    Point aim{1, 0};
    /// A bit for each button that is down.
    std::uint32_t buttons = 0;

    [[nodiscard]] bool holds(std::uint32_t button) const { return (buttons >> button & 1U) != 0; }
    void hold(std::uint32_t button, bool down = true) { buttons |= (down ? 1U : 0U) << button; }

    /// `client` is a client::Core or a client::Client.
    void sendTo(auto& client) const {
        client.setControl(brawl::run, run);
        client.setAim(aim);
        for (std::uint32_t button = 0; button < buttonCount; ++button)
            client.setButton(button, holds(button));
    }
    /// The same input, for a world with no network.
    [[nodiscard]] Command commandOf(PlayerId player, const World& world) const;
};

/// Never looks at the world. It aims anew on every frame, turns round or stops about twice a
/// second, jumps and fires about once a second, hooks every two, and now and then drops or tries a
/// buggy.
class BusyPlayer {
public:
    BusyPlayer(std::uint64_t seed, int framesPerSecond)
        : random_(seed), framesPerSecond_(framesPerSecond) {}

    Frame next();

private:
    double share();
    bool happens(double timesPerSecond);

    std::mt19937_64 random_;
    int framesPerSecond_;
    double angle_ = 1;
    /// In radians a second.
    double sweep_ = 2;
    Frame last_;
};

}  // namespace pawl::test::brawl

// What the protocol's tests share.
#pragma once

#include <gtest/gtest.h>

#include "pawl/protocol/json.hpp"

namespace pawl::protocol {

/// Passes if `work` throws an Error with this code whose message has these words.
inline testing::AssertionResult refuses(const std::function<void()>& work, ErrorCode code,
                                        std::string_view words) {
    try {
        work();
    } catch (const Error& error) {
        if (error.code() == code &&
            std::string_view(error.what()).find(words) != std::string::npos) {
            return testing::AssertionSuccess();
        }
        return testing::AssertionFailure() << nameOf(error.code()) << ": " << error.what();
    }
    return testing::AssertionFailure() << "nothing was thrown";
}

/// The rope breaks at tick 6, and the crate lands before tick 40.
inline constexpr std::string_view crateScene = R"({
 "bodies": [{"type": "static", "position": [0, -1], "shapes": [{"type": "box", "half_extents": [50, 1]}]},
            {"name": "crate", "position": [0, 3], "shapes": [{"type": "box", "half_extents": [0.5, 0.5]}]}],
 "joints": [{"name": "rope", "type": "distance", "body_b": "crate", "anchor_a": [0, 8], "break_force": 30}],
 "script": [{"tick": 5, "op": "apply_impulse", "body": "crate", "impulse": [0, -5]},
            {"tick": 24, "op": "apply_impulse", "body": "crate", "impulse": [1, 0]}]})";

inline std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
    std::string changed(text);
    return changed.replace(changed.find(from), from.size(), to);
}

inline std::vector<Command> commandsAt(const Scene& scene, Tick tick) {
    std::vector<Command> commands;
    for (const ScriptedCommand& each : scene.script) {
        if (each.tick == tick) {
            commands.push_back(each.command);
        }
    }
    return commands;
}

/// Every operation there is, with no field at its default. Its numbers are in range.
Command commandWithEveryField();

}  // namespace pawl::protocol

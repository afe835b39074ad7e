// What a player must know of Coin Rush, whether its rules are ../rules/coin_rush.lua or rules.hpp.
#pragma once

#include "pawl/world.hpp"

namespace coin_rush {

constexpr double arenaHalfWidth = 12;
/// The control that drives a buggy: 1 is flat out to the right.
constexpr std::uint32_t throttle = 0;

/// A key of the game state, whose value is a number as JSON.
inline std::string scoreKey(pawl::PlayerId player) {
    return "score/" + std::to_string(player);
}

inline int scoreOf(const pawl::World& world, pawl::PlayerId player) {
    const pawl::Bytes score = world.value(scoreKey(player));
    return score.empty() ? 0 : std::stoi(std::string(score.begin(), score.end()));
}

/// The zero id if the player has no buggy.
inline pawl::Id chassisOf(const pawl::World& world, pawl::PlayerId player) {
    return world.find(pawl::EntityType::body, std::to_string(player) + "/chassis");
}

}  // namespace coin_rush

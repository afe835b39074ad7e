// The worlds that seeds are made of, and what must hold of any world, whatever made it.
#pragma once

#include "pawl/protocol/json.hpp"

namespace pawl::fuzz {

/// Of the files in a folder of the source tree, by name.
std::vector<Bytes> filesIn(const std::string& folder, std::string_view extension);
/// The examples, the format fixtures' scene, and one with every shape, joint and operation.
std::vector<Bytes> sceneFiles();
std::vector<protocol::Scene> scenes();
std::vector<Command> scriptAt(const protocol::Scene& scene, Tick tick);
/// Lua with every hook, which no client can make fail.
protocol::RulesFile seedRules();

/// Bounds the work of one input.
bool isQuickToStep(const World& world);

/// Its state loads, which checks every range and cross-reference, and has the same hash.
World reloaded(const World& world);
/// All that can be read back is finite, and queries answer.
void requireReadable(const World& world);

/// Steps the world, and a twin that was loaded from its image and has no SIMD. The twin is not
/// given the operations of refused commands, which must have changed nothing.
void requireSameStep(World& world, World& twin, std::span<const Command> commands);

}  // namespace pawl::fuzz

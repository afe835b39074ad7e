// Steers a fuzzer toward dear ticks, and reports those that the budgets should have prevented.
#pragma once

#include "pawl/world.hpp"

namespace pawl::fuzz {

/// Takes a step. Past the players' budgets, its work must be linear in what the world holds. If
/// PAWL_FUZZ_SLOW_MS is set, it must also take less CPU time than that, which finds work that is
/// not metered at all.
const TickResult& advanceInBoundedWork(World& world, std::span<const Command> commands);

}  // namespace pawl::fuzz

#include "fuzz/support/slow_ticks.hpp"

#include <bit>
#include <cstdlib>
#include <ctime>

#include "fuzz/support/target.hpp"

namespace pawl::fuzz {
namespace {

/// libFuzzer keeps each input that is the first to set one of these: here, to double the work.
// NOLINTNEXTLINE(*-avoid-non-const-global-variables)
__attribute__((used, section("__libfuzzer_extra_counters"))) std::array<std::uint8_t, 65> workSeen;

constexpr std::uint64_t budgetsPerPlayer = 8;
/// A shape may overlap 32 others, and each pair is charged before its bodies can be disabled.
constexpr std::uint64_t workPerItem = 40'000;

std::uint64_t itemsIn(const World& world) {
    const Counts counts = world.counts();
    return std::uint64_t{counts.bodies} + counts.shapes + counts.joints;
}

}  // namespace

const TickResult& advanceInBoundedWork(World& world, std::span<const Command> commands) {
    std::uint64_t items = itemsIn(world);
    const std::uint64_t budgetBefore = world.workBudget();
    const std::clock_t start = std::clock();
    const TickResult& result = world.advance(commands);
    const double millis = 1000.0 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;

    workSeen.at(std::bit_width(result.work)) = 1;
    items += itemsIn(world) + commands.size();
    for (const Command& command : commands) items += command.operations.size();
    const std::uint64_t budgets = budgetsPerPlayer * (world.players().size() + 1) *
                                  std::max(budgetBefore, world.workBudget());
    require(result.work <= budgets + workPerItem * items,
            "a tick's work is bounded, but it was " + std::to_string(result.work));
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing sets a variable.
    if (const char* slowest = std::getenv("PAWL_FUZZ_SLOW_MS"))
        require(millis < std::stod(slowest), "a tick took " + std::to_string(millis) + " ms");
    return result;
}

}  // namespace pawl::fuzz

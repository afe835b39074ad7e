// What one rough player costs a room, in CPU time and in metered work. The player enables again
// whatever is disabled. Where `ns/work` is well above the others, a price in sim/world/prices.hpp
// is too low.
//
//   rough_bench [BUILD [SIZE]]
#include <algorithm>
#include <cstdio>
#include <ctime>

#include "support/rough_builds.hpp"

namespace pawl {
namespace {

constexpr Tick ticks = 120;
/// A room is held up by ticks that are slow together, so the mean is of the worst run of this many.
constexpr std::size_t window = 30;

double cpuMillis() {
    return 1000.0 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

void measure(const RoughPlan& plan) {
    const BodyDef floor{.settings = {.type = BodyType::fixed, .position = Point{0, -1}},
                        .shapes = {{.type = ShapeType::box, .halfExtents = {500, 1}}}};
    World world({.playersEditWorld = true},
                std::vector<Operation>{floor, Join{.player = plan.player}});
    std::vector<double> millis;
    double totalMillis = 0;
    double work = 0;
    std::size_t disabled = 0;
    std::size_t refused = 0;
    for (Tick age = 0; age < ticks; ++age) {
        const std::vector<Command> commands = roughCommands(plan, world, age);
        const double start = cpuMillis();
        const TickResult& result = world.advance(commands);
        totalMillis += millis.emplace_back(cpuMillis() - start);
        work += static_cast<double>(result.work);
        for (const Event& event : result.events)
            disabled += event.type == EventType::bodyDisabled ? 1 : 0;
        for (const Outcome& outcome : result.outcomes) refused += outcome.ok() ? 0 : 1;
    }
    double running = 0;
    double worstRun = 0;
    for (std::size_t i = 0; i < millis.size(); ++i) {
        running += millis[i] - (i >= window ? millis[i - window] : 0);
        worstRun = std::max(worstRun, running);
    }
    std::printf("%-24s %5.2f %9.1f %9.1f %8.2f %9zu %8zu\n", std::string(plan.build).c_str(),
                plan.size, std::ranges::max(millis), worstRun / window, 1e6 * totalMillis / work,
                disabled, refused);
    static_cast<void>(std::fflush(stdout));
}

void measureAll(std::span<char*> arguments) {
    std::printf("%-24s %5s %9s %9s %8s %9s %8s\n", "build", "size", "worst ms", "mean ms",
                "ns/work", "disabled", "refused");
    std::vector sizes{0.03, 0.1, 0.3, 1.0};
    if (arguments.size() > 1) sizes = {std::stod(arguments[1])};
    for (const std::string_view build :
         arguments.empty() ? roughBuildNames() : std::vector<std::string_view>{arguments[0]}) {
        for (const double size : sizes) measure({.build = build, .size = size, .stubborn = true});
    }
}

}  // namespace
}  // namespace pawl

int main(int count, char** arguments) try {
    pawl::measureAll(std::span(arguments, static_cast<std::size_t>(count)).subspan(1));
    return 0;
} catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "rough_bench: %s\n", error.what()));
    return 1;
}

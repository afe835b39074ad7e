// What Lua rules cost for eight busy players, beside a step of a scene. The two take turns tick by
// tick, so each finds the caches as the other left them.
//
//   rules_bench RULES SCENE TICKS
#include <algorithm>
#include <cstdio>
#include <ctime>

#include "pawl/protocol/json.hpp"
#include "pawl/protocol/json_writer.hpp"
#include "pawl/protocol/script.hpp"
#include "pawl/protocol/storage.hpp"
#include "support/example_rules.hpp"

namespace pawl {
namespace {

constexpr std::size_t rounds = 9;
constexpr std::size_t players = 8;

double threadMicros() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return 1e6 * static_cast<double>(time.tv_sec) + 1e-3 * static_cast<double>(time.tv_nsec);
}

/// The time includes applying the commands that they issue, and collecting their garbage.
struct TimedRules : rules::SharedRules {
    explicit TimedRules(const protocol::RulesFile& file) : lua(file) {}

    void beforeStep(rules::Game& game) override {
        const double start = threadMicros();
        lua.beforeStep(game);
        micros += threadMicros() - start;
    }

    rules::LuaRules lua;
    double micros = 0;
};

/// Means for a tick.
struct Round {
    double rulesMicros = 0;
    double stepMicros = 0;
    double commands = 0;

    [[nodiscard]] double ratio() const { return rulesMicros / stepMicros; }
};

Round measureRound(const protocol::RulesFile& file, const protocol::Scene& scene, Tick ticks) {
    World room = protocol::makeWorld(scene);
    protocol::ScriptCursor script(scene);
    room.advance(script.take(0));

    TimedRules timed(file);
    World game;
    game.advance(timed.lua.start(game, "{}"));
    std::vector<test::platformer::BusyPlayer> hands;
    while (hands.size() < players) hands.emplace_back(hands.size(), 60);
    std::vector<Event> events;
    Round sums;
    for (Tick tick = 1; tick <= ticks; ++tick) {
        const std::vector<Command> input = test::platformer::commandsOf(hands, game);
        const rules::Turn turn = rules::advance(game, input, timed, events);
        if (turn.failure) throw std::runtime_error(*turn.failure);
        sums.commands += static_cast<double>(turn.commands.size());

        const std::vector<Command> scripted = script.take(tick);
        const double start = threadMicros();
        room.advance(scripted);
        sums.stepMicros += threadMicros() - start;
    }
    const auto count = static_cast<double>(ticks);
    return {timed.micros / count, sums.stepMicros / count, sums.commands / count};
}

std::string textOf(const std::string& path) {
    return std::string(protocol::asText(protocol::readFile(path, std::size_t{64} << 20U)));
}

/// A row of a table: the median round, and the range of the ratio.
void report(const std::string& rulesPath, const std::string& scenePath, Tick ticks) {
    const protocol::RulesFile file = rules::readRulesFile(rulesPath, textOf(rulesPath));
    const protocol::Scene scene = protocol::readScene(textOf(scenePath), scenePath);
    std::array<Round, rounds> all;
    for (Round& round : all) round = measureRound(file, scene, ticks);
    std::ranges::sort(all, {}, &Round::ratio);
    const Round& median = all[rounds / 2];
    std::printf("| %s | %.1f | %.1f | %.1f | %.3f | %.3f to %.3f |\n", file.name.c_str(),
                median.commands, median.rulesMicros, median.stepMicros, median.ratio(),
                all.front().ratio(), all.back().ratio());
}

}  // namespace
}  // namespace pawl

int main(int count, char** arguments) try {
    if (count != 4) throw std::invalid_argument("usage: rules_bench RULES SCENE TICKS");
    pawl::report(arguments[1], arguments[2], std::max<pawl::Tick>(1, std::stoull(arguments[3])));
    return 0;
} catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "rules_bench: %s\n", error.what()));
    return 1;
}

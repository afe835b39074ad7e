// Sequences of commands into a world. An input is a Play, as a FlatBuffer.
#include "fuzz/support/target.hpp"
#include "fuzz/support/worlds.hpp"
#include "pawl/protocol/codec.hpp"
#include "support/random_commands.hpp"
#include "support/rough_builds.hpp"

namespace pawl::fuzz {
namespace {

constexpr Tick maxTicks = 64;

struct Step {
    std::vector<Command> commands{};
    /// Ticks with no commands that follow.
    std::uint32_t restTicks = 0;
    /// First guess wrongly, and roll back.
    bool rollBack = false;

    static constexpr auto fields() {
        return fieldList(field(0, "commands", &Step::commands),
                         field(1, "rest_ticks", &Step::restTicks, Range{0, 40}),
                         field(2, "roll_back", &Step::rollBack));
    }
};

struct Play {
    WorldSettings settings{};
    std::vector<Step> steps{};

    static constexpr auto fields() {
        return fieldList(field(0, "settings", &Play::settings), field(1, "steps", &Play::steps));
    }
};

/// The scene is built by commands, and its script runs without the waits.
Play playOf(const protocol::Scene& scene) {
    Play play{scene.settings, {{}, {.restTicks = 2, .rollBack = true}}};
    for (const Operation& each : scene.setup) play.steps[0].commands.push_back({{each}});
    for (const protocol::ScriptedCommand& each : scene.script) {
        if (play.steps.back().commands.size() >= 8) play.steps.emplace_back();
        play.steps.back().commands.push_back(each.command);
    }
    return play;
}

Play randomPlay(std::uint64_t seed) {
    RandomCommands random(seed);
    // A slow tick brings sleep and timeouts within reach.
    Play play{{.tickRate = seed % 2 == 0 ? 60 : 8}, {{{{RandomCommands::setup()}}}}};
    World world(play.settings, RandomCommands::setup());
    while (world.tick() < 40) {
        if (world.tick() % 10 == 0) play.steps.push_back({.restTicks = 1});
        const std::vector<Command> commands = random.next(world);
        const TickResult& result = world.advance(commands);
        for (std::size_t i = 0; i < commands.size(); ++i) {
            if (result.outcomes[i].ok()) play.steps.back().commands.push_back(commands[i]);
        }
    }
    return play;
}

/// A small rough build, against a budget that it soon meets.
Play roughPlay(std::string_view build) {
    const RoughPlan plan{.build = build, .size = 0.01, .stubborn = true};
    const Command join{{Join{.player = plan.player}}};
    Play play{{.playersEditWorld = true, .maxWorkPerPlayer = 20'000}, {{{join}}}};
    World world(play.settings, join.operations);
    for (Tick age = 0; age < 2; ++age) {
        std::vector<Command> commands = roughCommands(plan, world, age);
        commands.resize(std::min<std::size_t>(commands.size(), 2));
        world.advance(commands);
        play.steps.push_back({std::move(commands), 4});
    }
    return play;
}

}  // namespace

std::vector<Bytes> makeSeeds() {
    std::vector<Bytes> seeds;
    for (const protocol::Scene& scene : scenes()) seeds.push_back(protocol::encode(playOf(scene)));
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        seeds.push_back(protocol::encode(randomPlay(seed)));
    }
    for (const std::string_view build : roughBuildNames())
        seeds.push_back(protocol::encode(roughPlay(build)));
    return seeds;
}

void mutate(Bytes& input, Mutator& mutator) {
    auto play = protocol::decode<Play>(input, {.checkMaxSize = false});
    do {
        mutator.change(play);
    } while (mutator.percent(70));
    input = protocol::encode(play);
}

void run(ByteView input) {
    const auto play =
        unlessRefused([&] { return protocol::decode<Play>(input, {.checkMaxSize = false}); });
    auto world = play ? unlessRefused([&] { return World(play->settings); }) : std::nullopt;
    if (!play || !world) return;
    World twin = reloaded(*world);
    const auto mayGoOn = [&] { return world->tick() < maxTicks && isQuickToStep(*world); };
    for (const Step& step : play->steps) {
        if (!mayGoOn()) break;
        if (step.rollBack) {
            SavedWorld saved;
            world->save(saved);
            world->advance(play->steps.back().commands);
            world->restore(saved);
        }
        requireSameStep(*world, twin, step.commands);
        twin = reloaded(*world);
        for (Tick rested = 0; rested < step.restTicks && mayGoOn(); ++rested) {
            requireSameStep(*world, twin, {});
        }
    }
    requireReadable(reloaded(*world));
}

}  // namespace pawl::fuzz

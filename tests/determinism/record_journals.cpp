// record_journals FOLDER SCENE... records each scene, and some random play, as FOLDER/NAME.journal.
// It prints "NAME TICK HASH" for every tick, and fails if the journals leave anything out.
#include <filesystem>
#include <iostream>
#include <set>

#include "journal_file.hpp"
#include "pawl/protocol/codec.hpp"
#include "pawl/protocol/json.hpp"
#include "support/example_rules.hpp"
#include "support/random_commands.hpp"
#include "support/rough_builds.hpp"

namespace pawl::protocol {
namespace {

constexpr Tick roughTicks = 20;
constexpr Tick crowdedSceneTicks = 90;
constexpr std::size_t crowdedSceneOperations = 1000;
constexpr Tick sceneTicks = 300;
constexpr Tick randomTicks = 600;
constexpr std::array extremePercents{0U, 0U, 3U, 3U, 3U, 30U};

/// What no journal has shown yet. It starts from the type lists, so a new kind must be covered.
class Coverage {
public:
    Coverage() {
        expectOperations(std::make_index_sequence<std::variant_size_v<Operation>>{});
        expectAll<ShapeType>("shape ");
        expectAll<BodyType>("body ");
        expectAll<JointType>("joint ");
        expectAll<PartType>("part ");
        expectAll<LinkType>("link ");
        expectAll<EventType>("event ");
        missing_.insert({"a bullet", "a refusal", "falling asleep", "the direct solver",
                         "the iterative joint solver", "a welded cluster", "a softened rig"});
    }

    void note(const World& world, std::span<const Command> commands, const TickResult& result) {
        for (std::size_t i = 0; i < commands.size(); ++i) {
            if (!result.outcomes[i].ok()) {
                missing_.erase("a refusal");
                continue;
            }
            for (const Operation& operation : commands[i].operations) {
                std::visit([this](const auto& op) { noteAccepted(op); }, operation);
            }
        }
        for (const Event& event : result.events) saw("event ", event.type);

        const Counts counts = world.counts();
        if (commands.empty() && counts.awakeBodies < awakeBefore_) missing_.erase("falling asleep");
        awakeBefore_ = counts.awakeBodies;
        if (counts.directJoints > 0) missing_.erase("the direct solver");
        if (counts.mergedWelds > 0) missing_.erase("a welded cluster");
        if (counts.softened > 0) missing_.erase("a softened rig");
        // Most bodies are awake, so most of these joints are not left out for being asleep.
        if (counts.joints > 2 * counts.directJoints + counts.mergedWelds + 100 &&
            counts.awakeBodies * 2 > counts.bodies) {
            missing_.erase("the iterative joint solver");
        }
    }

    [[nodiscard]] const std::set<std::string>& missing() const { return missing_; }

private:
    template <std::size_t... Index>
    void expectOperations(std::index_sequence<Index...> /*all*/) {
        (missing_.emplace(std::variant_alternative_t<Index, Operation>::op), ...);
    }
    template <class Enum>
    void expectAll(const std::string& prefix) {
        for (const std::string_view name : namesOf(Enum{}))
            missing_.insert(prefix + std::string(name));
    }
    template <class Enum>
    void saw(const std::string& prefix, Enum value) {
        missing_.erase(prefix + std::string(nameOf(value)));
    }

    template <class Op>
    void noteAccepted(const Op& op) {
        missing_.erase(std::string(Op::op));
        if constexpr (std::is_same_v<Op, BodyDef>) {
            saw("body ", op.settings.type.value_or(BodyType::dynamic));
            for (const ShapeDef& shape : op.shapes) saw("shape ", shape.type);
            if (op.settings.bullet.value_or(false)) missing_.erase("a bullet");
        }
        if constexpr (std::is_same_v<Op, JointDef>) saw("joint ", op.type);
        if constexpr (std::is_same_v<Op, PartDef>) saw("part ", op.type);
        if constexpr (std::is_same_v<Op, LinkDef>) saw("link ", op.type);
    }

    std::set<std::string> missing_;
    std::uint32_t awakeBefore_ = 0;
};

struct Play {
    std::string name;
    WorldSettings settings;
    std::vector<Operation> setup;
    Tick ticks;
    std::function<std::vector<Command>(const World&)> commandsFor;
    /// What they issue is journaled, so no platform that plays the journal needs them.
    std::shared_ptr<rules::SharedRules> rules{};
};

/// The world starts empty, so that each platform builds it for itself from the first tick's
/// commands.
void record(const Play& play, const std::string& folder, Coverage& coverage) {
    JournalFile journal(folder + "/" + play.name + ".journal");
    World world(play.settings);
    journal.add(makeKeyframe(world));
    std::vector<Event> events;
    while (world.tick() < play.ticks) {
        std::vector<Command> commands;
        if (world.tick() == 0) {
            for (const Operation& operation : play.setup) commands.push_back({{operation}});
        }
        for (Command& command : play.commandsFor(world)) {
            try {
                commands.push_back(decode<Command>(encode(command)));
            } catch (const Error&) {
                // A server would not have sealed what does not decode, such as a bad enum.
                continue;
            }
        }
        if (play.rules) {
            const rules::Turn turn = rules::advance(world, commands, *play.rules, events);
            if (turn.failure) throw std::runtime_error(*turn.failure);
            commands.insert(commands.end(), turn.commands.begin(), turn.commands.end());
        }
        const TickResult& result = play.rules ? world.lastResult() : world.advance(commands);
        coverage.note(world, commands, result);
        journal.add(makeTickRecord(world, {world.tick(), std::move(commands), world.hash()},
                                   result.events));
        if (world.tick() == play.ticks / 2) journal.add(makeKeyframe(world));
        std::cout << play.name << ' ' << world.tick() << ' ' << hashText(world.hash()) << '\n';
    }
}

Play scenePlay(const std::string& path) {
    const Scene scene = readScene(asText(readWhole(path)), path);
    const auto script = [script = scene.script](const World& world) {
        std::vector<Command> due;
        for (const ScriptedCommand& each : script) {
            if (each.tick == world.tick()) due.push_back(each.command);
        }
        return due;
    };
    const Tick ticks = scene.setup.size() > crowdedSceneOperations ? crowdedSceneTicks : sceneTicks;
    return {std::filesystem::path(path).stem(), scene.settings, scene.setup, ticks, script};
}

Play randomPlay(std::size_t seed) {
    const auto dice = [random = RandomCommands(seed, extremePercents.at(seed - 1))](
                          const World& world) mutable { return random.next(world); };
    return {"random_" + std::to_string(seed), {}, RandomCommands::setup(), randomTicks, dice};
}

/// Every rough build in one small room, each by a player of its own.
Play roughPlay() {
    const std::vector<std::string_view> builds = roughBuildNames();
    Play play{"rough", {.playersEditWorld = true, .maxWorkPerPlayer = 60'000}, {}, roughTicks, {}};
    for (PlayerId player = 1; player <= builds.size(); ++player)
        play.setup.emplace_back(Join{.player = player});
    play.commandsFor = [builds](const World& world) {
        std::vector<Command> commands;
        for (PlayerId player = 1; player <= builds.size(); ++player) {
            const RoughPlan plan{builds[player - 1],  0.02, player, player,
                                 {500.0 * player, 0}, true};
            std::vector<Command> own = roughCommands(plan, world, world.tick());
            own.resize(std::min<std::size_t>(own.size(), 3));
            commands.insert(commands.end(), own.begin(), own.end());
        }
        return commands;
    };
    return play;
}

/// Too dense for the direct solver, although it asks for it.
Play tanglePlay() {
    return {"tangle", {}, {}, roughTicks, [](const World& world) {
                const RoughPlan plan{.build = "fighting_motors", .size = 0.5, .player = hostPlayer};
                return roughCommands(plan, world, world.tick());
            }};
}

/// Its rules spawn and signal.
Play platformerPlay() {
    using test::platformer::BusyPlayer;
    const auto lua = std::make_shared<rules::LuaRules>(test::exampleRules("platformer.lua"));
    const auto input = [lua, players = std::vector<BusyPlayer>{{1, 60}, {2, 60}, {3, 60}}](
                           const World& world) mutable {
        return world.tick() == 0 ? lua->start(world, "{}")
                                 : test::platformer::commandsOf(players, world);
    };
    return {"platformer", {}, {}, sceneTicks, input, lua};
}

int recordAll(const std::string& folder, std::span<char*> scenes) {
    Coverage coverage;
    for (const char* path : scenes) record(scenePlay(path), folder, coverage);
    for (std::size_t seed = 1; seed <= extremePercents.size(); ++seed) {
        record(randomPlay(seed), folder, coverage);
    }
    record(roughPlay(), folder, coverage);
    record(tanglePlay(), folder, coverage);
    record(platformerPlay(), folder, coverage);
    for (const std::string& gap : coverage.missing()) std::cerr << "no journal has " << gap << '\n';
    return coverage.missing().empty() ? 0 : 1;
}

}  // namespace
}  // namespace pawl::protocol

int main(int argc, char** argv) {
    try {
        if (argc >= 2) return pawl::protocol::recordAll(argv[1], {argv + 2, argv + argc});
        std::cerr << "usage: record_journals FOLDER SCENE...\n";
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
    }
    return 2;
}

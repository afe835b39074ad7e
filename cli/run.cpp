#include "input/game_settings.hpp"
#include "input/rules.hpp"
#include "input/scenes.hpp"
#include "options/execution.hpp"
#include "output/print.hpp"
#include "output/progress.hpp"
#include "output/records.hpp"
#include "pawl/protocol/snapshot.hpp"
#include "pawl/replay/recorder.hpp"
#include "subcommands.hpp"

namespace pawl::cli {
namespace {

using namespace protocol;

struct RunOptions {
    std::string scene;
    Optional<double> pixelsPerMetre;
    Tick ticks = 0;
    std::string rules;
    std::string game;
    std::string journal;
    Tick keyframeEvery = 600;
    Tick reloadEvery = 0;
    std::string snapshot;
    RecordPrinter printer;
    ExecutionOptions execution;
};

/// Takes the ticks of a run, with or without rules and a journal.
class Stepper {
public:
    Stepper(const RunOptions& options, const Scene& scene, const World& world) {
        RulesFile file;
        if (!options.rules.empty()) {
            file = loadRules(options.rules);
            const std::string game = options.game.empty() ? "{}" : loadGameSettings(options.game);
            opening_ = rules_.emplace(file).start(world, game);
            for (const std::string& note : rules_->takeNotes()) printNotice("start: " + note);
        }
        if (!options.journal.empty()) {
            recorder_.emplace(options.journal, world, options.keyframeEvery, scene.script, file);
        }
    }

    /// False once the rules have finished the match. Throws Error if they fail.
    bool advance(World& world, std::vector<Command> commands) {
        if (!rules_) {
            recorder_ ? recorder_->advance(world, commands) : world.advance(commands);
            return true;
        }
        std::ranges::move(std::exchange(opening_, {}), std::back_inserter(commands));
        const std::string when = "tick " + std::to_string(world.tick()) + ": ";
        const rules::Turn turn = recorder_ ? recorder_->advance(world, commands, *rules_)
                                           : rules::advance(world, commands, *rules_, events_);
        for (const std::string& note : turn.notes) printNotice(when + note);
        if (turn.failure) {
            sync();
            throw Error(ErrorCode::invalid, when + *turn.failure);
        }
        if (turn.result) printNotice(when + "the match has finished: " + *turn.result);
        return !turn.result;
    }

    void sync() {
        if (recorder_) recorder_->sync();
    }

private:
    std::optional<rules::LuaRules> rules_;
    std::vector<Command> opening_;
    std::vector<Event> events_;
    std::optional<replay::Recorder> recorder_;
};

Exit run(RunOptions& options) {
    const Execution execution = options.execution.start();
    const Scene scene = loadScene(options.scene, options.pixelsPerMetre);
    World world = makeWorld(scene, execution);
    Stepper stepper(options, scene, world);
    ScriptPlayer script(scene);
    bool goesOn = true;
    for (Progress progress(0, options.ticks); goesOn && world.tick() < options.ticks;) {
        goesOn = stepper.advance(world, script.take(world.tick()));
        script.reportRefusals(world.lastResult());
        options.printer.afterStep(world, world.lastResult().events);
        if (options.reloadEvery != 0 && world.tick() % options.reloadEvery == 0) {
            world = World(decodeSnapshot(encodeSnapshot(world.image())), execution);
        }
        progress.update(world.tick());
    }
    stepper.sync();
    if (!options.snapshot.empty()) {
        writeFile(options.snapshot, encodeSnapshot(world.image()));
    }
    options.printer.finish(world);
    return Exit::success;
}

}  // namespace

void addRun(Subcommand& pawl) {
    const auto options = std::make_shared<RunOptions>();
    Subcommand command =
        pawl.subcommand("run", "Step a scene as fast as possible, with no network");
    command.option("SCENE", options->scene, "A JSON scene, a Tiled map or a R.U.B.E. export")
        .required();
    addScaleOption(command, options->pixelsPerMetre);
    command.option("--ticks", options->ticks, "How many steps to take").required();
    options->printer.addTo(command);
    command.option("--rules", options->rules, "Run the rules in this Lua file").valueName("FILE");
    command.option("--game", options->game, "The settings that the rules start with, as JSON")
        .valueName("FILE");
    command.option("--journal", options->journal, "Record a journal in this new folder")
        .valueName("PATH");
    command
        .option("--keyframe-every", options->keyframeEvery, "Ticks between a journal's keyframes",
                1)
        .valueName("K");
    command.option("--snapshot", options->snapshot, "Write the last state to this file")
        .valueName("FILE");
    command
        .option("--reload-every", options->reloadEvery,
                "Every K ticks, drop the world and go on from its portable snapshot", 1)
        .valueName("K");
    options->execution.addTo(command);
    command.footer("Example:\n  pawl run examples/scenes/playground.json --ticks 600 --every 60");
    command.action([options] { return run(*options); });
}

}  // namespace pawl::cli

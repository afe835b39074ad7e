#include "input/scenes.hpp"
#include "options/execution.hpp"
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
    Tick ticks = 0;
    std::string journal;
    Tick keyframeEvery = 600;
    Tick reloadEvery = 0;
    std::string snapshot;
    RecordPrinter printer;
    ExecutionOptions execution;
};

Exit run(RunOptions& options) {
    const Execution execution = options.execution.start();
    const Scene scene = loadScene(options.scene);
    World world = makeWorld(scene, execution);
    std::optional<replay::Recorder> recorder;
    if (!options.journal.empty()) {
        recorder.emplace(options.journal, world, options.keyframeEvery, scene.script);
    }
    ScriptPlayer script(scene);
    for (Progress progress(0, options.ticks); world.tick() < options.ticks;) {
        const std::vector<Command> commands = script.take(world.tick());
        const TickResult& result =
            recorder ? recorder->advance(world, commands) : world.advance(commands);
        script.reportRefusals(result);
        options.printer.afterStep(world, result.events);
        if (options.reloadEvery != 0 && world.tick() % options.reloadEvery == 0) {
            world = World(decodeSnapshot(encodeSnapshot(world.image())), execution);
        }
        progress.update(world.tick());
    }
    if (recorder) {
        recorder->sync();
    }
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
    command.option("SCENE", options->scene, "A JSON scene, or a R.U.B.E. export").required();
    command.option("--ticks", options->ticks, "How many steps to take").required();
    options->printer.addTo(command);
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

#include <algorithm>
#include <chrono>
#include <fstream>

#include "input/scenes.hpp"
#include "options/execution.hpp"
#include "pawl/protocol/snapshot.hpp"
#include "subcommands.hpp"

namespace pawl::cli {
namespace {

using namespace protocol;

constexpr int copyRuns = 5;
constexpr Tick mostRollbackTicks = 64;

struct BenchOptions {
    std::string scene;
    Optional<double> pixelsPerMetre;
    Tick ticks = 0;
    Tick rollback = 0;
    bool json = false;
    ExecutionOptions execution;
};

template <class Work>
double millisecondsOf(Work work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
        .count();
}

/// Of this process, where the system tells it.
std::optional<std::uint64_t> peakMemoryBytes() {
    std::ifstream status("/proc/self/status");
    std::uint64_t kibibytes = 0;
    for (std::string word; status >> word;) {
        if (word == "VmHWM:" && status >> kibibytes) return kibibytes * 1024;
    }
    return std::nullopt;
}

/// Plays the scene as a rollback client would: it hashes and saves on every tick, and goes back
/// over each run of `depth` ticks once.
void timeRollbacks(const Scene& scene, Execution execution, const BenchOptions& options,
                   JsonWriter& json) {
    const Tick depth = options.rollback;
    World world = makeWorld(scene, execution);
    ScriptPlayer script(scene);
    world.advance(script.take(0));
    std::vector<SavedWorld> saves(depth);
    for (SavedWorld& save : saves) world.save(save);
    std::vector<std::vector<Command>> commands(depth);
    double stepMs = 0;
    double saveMs = 0;
    double restoreMs = 0;
    double replayMs = 0;
    const Tick rounds = std::max<Tick>(options.ticks / depth, 1);
    for (Tick round = 0; round < rounds; ++round) {
        std::uint64_t hash = 0;
        for (Tick i = 0; i < depth; ++i) {
            commands[i] = script.take(world.tick());
            saveMs += millisecondsOf([&] { world.save(saves[i]); });
            stepMs += millisecondsOf([&] { world.advance(commands[i]); });
            hash = world.hash();
        }
        restoreMs += millisecondsOf([&] { world.restore(saves[0]); });
        std::uint64_t again = 0;
        replayMs += millisecondsOf([&] {
            for (Tick i = 0; i < depth; ++i) {
                world.save(saves[i]);
                world.advance(commands[i]);
                again = world.hash();
            }
        });
        if (again != hash) throw Error(ErrorCode::corrupt, "a rollback changed the result");
    }
    const auto count = static_cast<double>(rounds);
    const double ticks = count * static_cast<double>(depth);
    json.member("tick_save_ms", saveMs / ticks).member("rollback_restore_ms", restoreMs / count);
    json.member("rollback_ms", (restoreMs + replayMs) / count);
    json.member("rollback_steps", (restoreMs + replayMs) / count / (stepMs / ticks));
}

Exit bench(BenchOptions& options) {
    const Scene scene = loadScene(options.scene, options.pixelsPerMetre);
    const Execution execution = options.execution.start();
    World world = makeWorld(scene, execution);
    ScriptPlayer script(scene);
    double stepMs = 0;
    double hashMs = 0;
    std::uint64_t hash = 0;
    std::vector<double> steps;
    std::uint32_t softened = 0;
    for (Tick tick = 0; tick <= options.ticks; ++tick) {
        const std::vector<Command> commands = script.take(tick);
        const TickResult* result = nullptr;
        const double step = millisecondsOf([&] { result = &world.advance(commands); });
        const double hashing = millisecondsOf([&] { hash = world.hash(); });
        script.reportRefusals(*result);
        // The first tick finds every pair and sizes every buffer.
        stepMs += tick > 0 ? step : 0;
        hashMs += tick > 0 ? hashing : 0;
        if (tick > 0) steps.push_back(step);
        softened = std::max(softened, world.counts().softened);
    }
    const std::optional<std::uint64_t> memory = peakMemoryBytes();
    SavedWorld saved;
    // An empty copy has no source to forget, so its first restore would skip what is unchanged.
    world.save(saved);
    double saveMs = std::numeric_limits<double>::infinity();
    double restoreMs = saveMs;
    for (int run = 0; run < copyRuns; ++run) {
        saved.forgetSource();
        saveMs = std::min(saveMs, millisecondsOf([&] { world.save(saved); }));
        restoreMs = std::min(restoreMs, millisecondsOf([&] { world.restore(saved); }));
    }
    const auto ticks = static_cast<double>(options.ticks);
    JsonWriter json;
    json.beginObject().member("step_ms", stepMs / ticks).member("hash_ms", hashMs / ticks);
    std::sort(steps.begin(), steps.end());
    json.member("step_p99_ms", steps[(steps.size() * 99 + 99) / 100 - 1]);
    json.member("step_worst_ms", steps.back()).member("most_softened", softened);
    json.member("save_ms", saveMs).member("restore_ms", restoreMs);
    json.member("snapshot_bytes", encodeSnapshot(world.image()).size());
    if (memory) json.member("peak_memory_bytes", *memory);
    if (options.rollback > 0) timeRollbacks(scene, execution, options, json);
    json.member("hash", hashText(hash)).endObject();
    printLine(options.json ? json.str() : plainText(json.str()));
    return Exit::success;
}

}  // namespace

void addBench(Subcommand& pawl) {
    const auto options = std::make_shared<BenchOptions>();
    Subcommand command = pawl.subcommand("bench", "Time a scene's step, hash, save and restore");
    command.option("SCENE", options->scene, "A JSON scene, a Tiled map or a R.U.B.E. export")
        .required();
    addScaleOption(command, options->pixelsPerMetre);
    command.option("--ticks", options->ticks, "Timed steps, after one that is not", 1).required();
    command.option("--rollback", options->rollback,
                   "Also time rolling back and replaying this many ticks", 1, mostRollbackTicks);
    command.jsonFlag(options->json);
    options->execution.addTo(command);
    command.footer(
        "Step and hash are means per tick, beside the step's 99th percentile and its worst. Save\n"
        "and restore are the best of five full copies in memory. The snapshot is the one that a\n"
        "joiner gets.");
    command.action([options] { return bench(*options); });
}

}  // namespace pawl::cli

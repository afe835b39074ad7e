#include "reel.hpp"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <fstream>
#include <random>

#include "memory_journal.hpp"
#include "pawl/protocol/script.hpp"
#include "pawl/replay/bundle.hpp"
#include "pawl/tiled/scene.hpp"

namespace pawl::viewer {

using namespace protocol;

namespace {

constexpr Tick sceneSeconds = 30;
/// Long enough for a difference of a few bits to show, in most machines.
constexpr Tick bundleSeconds = 5;
constexpr std::size_t maxBundles = 1000;

Tick ticksIn(Tick seconds, const World& world) {
    return seconds * world.settings().tickRate.value_or(60);
}

/// Steps on to `end` with no commands.
std::shared_ptr<JournalReader> runOn(World& world, MemoryJournal journal, Tick end,
                                     const OpenOptions& options) {
    const OnTick onTick = options.trackProgress(world.tick(), end);
    while (world.tick() < end) {
        journal.addTick(world, {}, world.advance());
        onTick(world.tick());
    }
    return std::move(journal).finish();
}

Reel makeReel(const std::string& path, std::string_view kind,
              std::shared_ptr<JournalReader> journal) {
    Reel reel{std::to_string(std::random_device()()), path, kind, Survey(*journal), journal};
    reel.lastRecorded = reel.survey.last();
    reel.sides.emplace_back(std::move(journal), reel.survey.first());
    return reel;
}

Reel openScene(const std::string& path, const OpenOptions& options) {
    const Scene scene = tiled::readScene(asText(readFile(path, maxJsonBytes)), path,
                                         {options.pixelsPerMetre, tiled::readFromDisk});
    std::ranges::for_each(scene.warnings, options.notify);
    World world = makeWorld(scene);
    MemoryJournal journal(world, path);
    ScriptCursor script(scene);
    const Tick last = options.ticks.value_or(ticksIn(sceneSeconds, world));
    const OnTick onTick = options.trackProgress(0, last);
    while (world.tick() < last) {
        const std::vector<Command> commands = script.take(world.tick());
        const TickResult& result = world.advance(commands);
        journal.addTick(world, commands, result);
        std::ranges::for_each(script.describeRefusals(result), options.notify);
        onTick(world.tick());
    }
    return makeReel(path, "scene", std::move(journal).finish());
}

Reel openSnapshot(const replay::Recording& recording, const OpenOptions& options) {
    const std::string& path = recording.path();
    World world(recording.snapshot());
    const Tick start = world.tick();
    const Tick end = start + options.ticks.value_or(ticksIn(sceneSeconds, world));
    Reel reel = makeReel(path, "snapshot", runOn(world, MemoryJournal(world, path), end, options));
    reel.lastRecorded = start;
    return reel;
}

struct RecordedSide {
    /// At the journal's last tick.
    World world;
    MemoryJournal journal;
};

/// Replays a side from the agreed snapshot, and switches to its own state where the bundle has
/// that.
RecordedSide recordSide(const std::string& path, const DesyncBundle& bundle,
                        const DesyncSide& side) {
    const Tick last = std::max({bundle.tick, bundle.server.stateTick, bundle.replica.stateTick});
    replay::Replayer replayer = replay::replaySide(bundle, side);
    MemoryJournal journal(replayer.world(), path);
    while (true) {
        if (replayer.world().tick() == side.stateTick && !side.state.empty()) {
            if (World own(decodeSnapshot(side.state)); own.hash() != replayer.world().hash()) {
                journal.addRestart(own);
                replayer = replay::replaySide(bundle, side, std::move(own));
            }
        }
        if (replayer.world().tick() >= last || !replayer.next()) {
            return {std::move(replayer).takeWorld(), std::move(journal)};
        }
        journal.addTick(replayer.world(), replayer.record()->sealed.commands, *replayer.result());
    }
}

Reel openBundle(const replay::Recording& recording, const OpenOptions& options) {
    const std::string& path = recording.path();
    const DesyncBundle bundle = recording.bundle();
    replay::Divergence divergence = replay::explainBundle(bundle);

    RecordedSide server = recordSide(path, bundle, bundle.server);
    const Tick lastRecorded = server.world.tick();
    const Tick end = lastRecorded + options.ticks.value_or(ticksIn(bundleSeconds, server.world));
    Reel reel =
        makeReel(path, "bundle", runOn(server.world, std::move(server.journal), end, options));
    reel.lastRecorded = lastRecorded;
    try {
        if (!bundle.replica.state.empty() || divergence.sides[1].reproduced) {
            RecordedSide replica = recordSide(path, bundle, bundle.replica);
            reel.sides.emplace_back(runOn(replica.world, std::move(replica.journal), end, options));
        }
    } catch (const Error& error) {
        divergence.note = std::string("the replica's world cannot be drawn: ") + error.what();
    }
    reel.divergence = std::move(divergence);
    return reel;
}

/// A server names them "TIME-tick-N.desync".
std::vector<Reel::Bundle> findBundles(const std::string& journal) {
    constexpr std::string_view mark = "-tick-";
    std::vector<Reel::Bundle> bundles;
    std::error_code ignored;
    for (const auto& file : std::filesystem::directory_iterator(journal + "/desyncs", ignored)) {
        const std::string name = file.path().stem().string();
        const std::size_t at = name.rfind(mark);
        if (file.path().extension() != ".desync" || at == std::string::npos) continue;
        Reel::Bundle& bundle = bundles.emplace_back(Reel::Bundle{0, file.path().string()});
        std::from_chars(name.data() + at + mark.size(), name.data() + name.size(), bundle.tick);
    }
    std::ranges::sort(bundles, {}, [](const auto& each) { return std::tie(each.tick, each.path); });
    return bundles;
}

bool isScene(const std::string& path) {
    if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return false;
    std::string start(64, '\0');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return identifyFile(Bytes(start.begin(), start.end())) == FileType::other;
}

}  // namespace

Reel openReel(const std::string& path, const OpenOptions& options) {
    if (isScene(path)) return openScene(path, options);
    const auto recording = std::make_shared<replay::Recording>(path);
    if (recording->type() == FileType::snapshot) return openSnapshot(*recording, options);
    if (recording->type() == FileType::bundle) return openBundle(*recording, options);

    Reel reel = makeReel(path, "journal", {recording, &recording->journal()});
    addBundles(reel);
    reel.audit = std::make_unique<Audit>(path, reel.survey.spans, options.notify);
    return reel;
}

void addBundles(Reel& reel) {
    for (Reel::Bundle& found : findBundles(reel.path)) {
        if (reel.bundles.size() == maxBundles) return;
        if (std::ranges::count(reel.bundles, found.path, &Reel::Bundle::path) > 0) continue;
        reel.bundles.push_back(std::move(found));
    }
}

TickRun spanAt(const Reel& reel, Tick tick) {
    const Survey& survey = reel.survey;
    if (const TickRun* span = findRun(survey.spans, tick)) return *span;
    const std::string reason =
        tick < survey.first()  ? "it now starts at tick " + std::to_string(survey.first())
        : tick > survey.last() ? "it ends at tick " + std::to_string(survey.last())
                               : "it has a gap there";
    throw Error(ErrorCode::invalid,
                "the recording does not have tick " + std::to_string(tick) + ": " + reason);
}

std::set<std::uint32_t> otherRevisions(const Reel& reel) {
    std::set<std::uint32_t> revisions;
    for (const Survey::Segment& segment : reel.survey.segments) revisions.insert(segment.revision);
    revisions.erase(simulationRevision);
    return revisions;
}

}  // namespace pawl::viewer

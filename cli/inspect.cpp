#include <algorithm>

#include "input/recordings.hpp"
#include "pawl/protocol/json.hpp"
#include "pawl/protocol/snapshot.hpp"
#include "pawl/replay/summary.hpp"
#include "subcommands.hpp"

namespace pawl::cli {
namespace {

using namespace protocol;
using replay::lastTick;
using replay::Recording;

struct InspectOptions {
    std::string path;
    bool commands = false;
    bool events = false;
    bool state = false;
    std::optional<Tick> at;
    Tick from = 0;
    std::optional<Tick> to;
    std::string snapshot;
    bool json = false;
};

void writeSummary(JsonWriter& json, const replay::JournalSummary& summary) {
    json.member("type", "journal").member("first_tick", summary.firstTick);
    json.member("last_tick", summary.lastTick).member("hash", hashText(summary.hash));
    json.member("keyframes", summary.keyframes).member("commands", summary.commands);
    json.member("events", summary.events).member("revisions", summary.revisions);
    json.member("builds", summary.builds).member("torn_tail", summary.hasTornTail);
}

void printSummary(Recording& recording, bool asJson) {
    JsonWriter json;
    json.beginObject();
    if (recording.type() == FileType::journal) {
        writeSummary(json, replay::summarize(recording));
    } else if (recording.type() == FileType::snapshot) {
        const StateImage image = recording.snapshot();
        const World world(image);
        json.member("type", "snapshot").member("tick", world.tick());
        json.member("hash", hashText(world.hash())).member("revision", image.revision);
        json.member("bodies", world.counts().bodies).member("joints", world.counts().joints);
    } else {
        const DesyncBundle bundle = recording.bundle();
        json.member("type", "desync_bundle")
            .member("room", bundle.room)
            .member("tick", bundle.tick);
        json.member("replica", bundle.replica.name).member("server_build", bundle.server.build);
        json.member("replica_build", bundle.replica.build);
    }
    json.endObject();
    printLine(asJson ? json.str() : plainText(json.str()));
}

void printEvents(const TickRecord& record) {
    std::map<Id, std::string> names;
    for (const EntityName& each : record.names) {
        names[each.id] = each.name;
    }
    for (const Event& event : record.events) {
        printLine(eventJson(record.sealed.tick, event, [&names](Id id) { return names[id]; }));
    }
}

void list(Recording& recording, const InspectOptions& options) {
    const Tick from = options.at.value_or(options.from);
    const Tick to = options.at.value_or(options.to.value_or(lastTick));
    requireRange(from, to);
    recording.journal().seek(std::max<Tick>(from, 1) - 1);
    while (const std::optional<JournalEntry> entry = recording.journal().next()) {
        const auto* record = std::get_if<TickRecord>(&*entry);
        if (record == nullptr) {
            continue;
        }
        const Tick tick = record->sealed.tick;
        // A command shows the tick that it applies to, as in a script.
        if (options.commands && tick > from && tick - 1 <= to) {
            for (const Command& command : record->sealed.commands) {
                printLine(commandJson(tick - 1, command));
            }
        }
        if (tick > to) {
            break;
        }
        if (options.events && tick >= from) {
            printEvents(*record);
        }
    }
    recording.warnOfTornTail();
}

void showState(const World& world, const InspectOptions& options) {
    if (!options.snapshot.empty()) {
        writeFile(options.snapshot, encodeSnapshot(world.image()));
    }
    printLine(RecordWriter().takeJson(world));
    if (!options.state) {
        return;
    }
    const auto print = [](const Operation& operation) { printLine(toJson(operation)); };
    print(SetWorld{world.settings()});
    if (const SetBuildRules stated{world.buildRules()}; stated.rules) {
        print(stated);
    }
    for (const Id id : world.list(EntityType::body)) {
        print(world.bodyDef(id));
    }
    for (const Id id : world.list(EntityType::joint)) {
        print(world.jointDef(id));
    }
    for (const Id id : world.list(EntityType::part)) {
        print(world.partDef(id));
    }
    for (const Id id : world.list(EntityType::link)) {
        print(world.linkDef(id));
    }
    for (const std::string& key : world.keys()) {
        print(SetValue{key, world.value(key)});
    }
}

Exit showState(Recording& recording, const InspectOptions& options) {
    const auto requireTick = [&](const World& world) {
        if (options.at && *options.at != world.tick()) {
            throw Error(ErrorCode::invalid, options.path + ": it has no tick " +
                                                std::to_string(*options.at) + "; the nearest is " +
                                                std::to_string(world.tick()));
        }
    };
    if (recording.type() == FileType::snapshot) {
        const World world(recording.snapshot());
        requireTick(world);
        showState(world, options);
        return Exit::success;
    }
    replay::Replayer replayer = recording.replay(options.at.value_or(lastTick));
    replayer.runTo(options.at.value_or(lastTick));
    recording.warnOfTornTail();
    requireTick(replayer.world());
    showState(replayer.world(), options);
    if (!replayer.isCheckable()) {
        printNotice("warning: simulation revision " + std::to_string(replayer.revision()) +
                    " recorded this, so the state is exact only at a keyframe");
    } else if (!replayer.matches()) {
        printNotice(
            "this state does not have the recorded hash; `pawl replay` finds where they part");
        return Exit::refuted;
    }
    return Exit::success;
}

Exit inspect(const InspectOptions& options) {
    const bool listing = options.commands || options.events;
    const bool ofState = options.state || !options.snapshot.empty();
    if ((listing && ofState) || (!listing && (options.from != 0 || options.to))) {
        throw Error(ErrorCode::invalid,
                    "--commands and --events take --from and --to, or --at; --state and "
                    "--snapshot take only --at");
    }
    Recording recording = openRecording(options.path);
    if (listing) {
        list(recording, options);
    } else if (ofState || options.at) {
        return showState(recording, options);
    } else {
        printSummary(recording, options.json);
    }
    return Exit::success;
}

}  // namespace

void addInspect(Subcommand& pawl) {
    const auto options = std::make_shared<InspectOptions>();
    Subcommand command = pawl.subcommand(
        "inspect", "Print a recording's summary, or its commands, events or state at a tick");
    command.option("PATH", options->path, "A journal, snapshot or desync bundle").required();
    command.flag("--commands", options->commands, "List commands, as a script has them");
    command.flag("--events", options->events, "List events, but for those of contacts");
    command.option("--from", options->from, "The first tick to list").valueName("T");
    command.option("--to", options->to, "The last tick to list").valueName("T");
    command.flag("--state", options->state, "Print a record, and then every definition");
    command.option("--at", options->at, "The one tick to show; by itself, its record")
        .valueName("T");
    command.option("--snapshot", options->snapshot, "Write the state to this file")
        .valueName("FILE");
    command.jsonFlag(options->json);
    command.footer(
        "Commands, events and states are always JSON Lines. Examples:\n"
        "  pawl inspect data/main --events --from 600\n  pawl inspect data/main --state --at 131");
    command.action([options] { return inspect(*options); });
}

}  // namespace pawl::cli

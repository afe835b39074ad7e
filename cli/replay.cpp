#include <utility>

#include "input/recordings.hpp"
#include "input/rules.hpp"
#include "options/execution.hpp"
#include "output/progress.hpp"
#include "output/records.hpp"
#include "pawl/replay/rules_check.hpp"
#include "pawl/replay/summary.hpp"
#include "pawl/replay/verify.hpp"
#include "subcommands.hpp"

namespace pawl::cli {
namespace {

using protocol::hashText;
using replay::Replayer;

struct ReplayOptions {
    std::string journal;
    std::optional<Tick> from;
    std::optional<Tick> to;
    std::string rules;
    RecordPrinter printer;
    ExecutionOptions execution;
};

void noteAnchor(const Replayer& replayer, bool first) {
    const std::string tick = "tick " + std::to_string(replayer.world().tick());
    if (!replayer.isCheckable()) {
        printNotice(tick + ": re-anchored at a keyframe of simulation revision " +
                    std::to_string(replayer.revision()) + "; this build has revision " +
                    std::to_string(simulationRevision) + ", so it cannot check those hashes");
    } else if (!first) {
        printNotice(tick + ": re-anchored at a keyframe where the recorded world was replaced");
    }
}

void noteMismatch(const Replayer& replayer) {
    printNotice("tick " + std::to_string(replayer.world().tick()) + ": hash mismatch: the " +
                (replayer.result() != nullptr ? "journal" : "keyframe") + " has " +
                hashText(replayer.recordedHash()) + ", and this build gets " +
                hashText(replayer.world().hash()));
}

void printDifference(const replay::RulesDifference& difference, bool asJson) {
    if (asJson) {
        protocol::JsonWriter json;
        json.beginObject().member("tick", difference.tick).member("command", difference.command);
        json.member("journal", difference.recorded).member("rules", difference.issued);
        printLine(json.member("error", difference.failure).endObject().str());
        return;
    }
    const auto show = [](const Optional<Command>& command) {
        return command ? protocol::toJson(*command) : "nothing";
    };
    printLine("tick " + std::to_string(difference.tick) + ": the rules differ at their command " +
              std::to_string(difference.command) + "\n  journal: " + show(difference.recorded) +
              "\n  rules:   " + show(difference.issued) +
              (difference.failure ? "\n  and: " + *difference.failure : ""));
}

Exit replayRules(const ReplayOptions& options, Replayer& replayer, Tick to) {
    rules::LuaRules rules(loadRules(options.rules));
    const Tick start = replayer.world().tick();
    if (const auto difference = replay::checkRules(replayer, rules, to)) {
        printDifference(*difference, options.printer.json());
        return Exit::refuted;
    }
    printNotice("the rules issue what the journal has, from tick " + std::to_string(start) +
                " to " + std::to_string(replayer.world().tick()));
    return Exit::success;
}

Exit replayJournal(ReplayOptions& options) {
    const Tick to = options.to.value_or(replay::lastTick);
    requireRange(options.from.value_or(0), to);
    replay::Recording recording = openRecording(options.journal);
    const Tick end = std::min(to, replay::lastReadableTick(recording));
    Replayer replayer = recording.replay(options.from.value_or(0), options.execution.start());
    const Tick start = replayer.world().tick();
    const Tick from = options.from.value_or(start);
    if (std::min(from, to) < start) {
        throw Error(ErrorCode::invalid,
                    options.journal + ": the journal starts at tick " + std::to_string(start));
    }
    if (!options.rules.empty() && from > end) {
        throw Error(ErrorCode::invalid,
                    options.journal + ": the journal ends at tick " + std::to_string(end));
    }
    if (!options.rules.empty()) return replayRules(options, replayer, to);
    Progress progress(start, end);
    bool first = true;
    const replay::Verification found = replay::verify(replayer, to, [&](const Replayer& step) {
        if (step.anchored()) {
            noteAnchor(step, std::exchange(first, false));
        }
        if (step.result() != nullptr && step.world().tick() >= from) {
            options.printer.afterStep(step.world(), step.result()->events);
        }
        progress.update(step.world().tick());
    });
    if (!found.matches) {
        options.printer.finish(replayer.world());
        noteMismatch(replayer);
        return Exit::refuted;
    }
    recording.warnOfTornTail();
    const std::string reached = std::to_string(replayer.world().tick());
    if (replayer.world().tick() < from) {
        throw Error(ErrorCode::invalid, options.journal + ": the journal ends at tick " + reached);
    }
    options.printer.finish(replayer.world());
    printNotice("replayed ticks " + std::to_string(start) + " to " + reached +
                (replayer.world().tick() < to ? ", where the journal ends" : "") + "; " +
                std::to_string(found.checkedTicks) + " hashes verified");
    return Exit::success;
}

}  // namespace

void addReplay(Subcommand& pawl) {
    const auto options = std::make_shared<ReplayOptions>();
    Subcommand command =
        pawl.subcommand("replay", "Simulate a journal again and check every recorded hash");
    command.option("JOURNAL", options->journal, "A journal's folder or file").required();
    command.option("--from", options->from, "Seek to this tick, through the keyframe before it")
        .valueName("T");
    command.option("--to", options->to, "Stop at this tick").valueName("T");
    command
        .option("--rules", options->rules,
                "Instead, find where this Lua file's commands first differ from the journal's")
        .valueName("FILE");
    options->printer.addTo(command);
    options->execution.addTo(command);
    command.footer("Example:\n  pawl replay data/main --from 7200 --every 60");
    command.action([options] { return replayJournal(*options); });
}

}  // namespace pawl::cli

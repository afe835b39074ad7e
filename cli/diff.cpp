#include "input/recordings.hpp"
#include "pawl/protocol/json.hpp"
#include "pawl/replay/bundle.hpp"
#include "subcommands.hpp"

namespace pawl::cli {
namespace {

using namespace protocol;
using replay::Divergence;
using replay::Verdict;

constexpr std::size_t differencesForPeople = 10;
constexpr auto sideKeys = nameList("a", "b");

struct DiffOptions {
    std::string a;
    std::string b;
    bool json = false;
};

std::string_view agreesWith(const Divergence& found) {
    const bool a = found.sides[0].reproduced;
    const bool b = found.sides[1].reproduced;
    return a && b ? "both" : a ? "a" : b ? "b" : "neither";
}

bool wasSimulated(Verdict verdict) {
    return verdict != Verdict::same && verdict != Verdict::statesDiffered;
}

std::string jsonReport(const Divergence& found) {
    JsonWriter json;
    json.beginObject().member("tick", found.tick).key("differences").beginArray();
    for (const Difference& each : found.differences) {
        json.beginObject().member("entity", each.entity).member("field", each.field);
        json.key("a").raw(each.a.json).key("b").raw(each.b.json);
        json.member("a_bits", each.a.bits).member("b_bits", each.b.bits);
        json.member("table", each.table).endObject();
    }
    json.endArray().member("state_tick", found.stateTick).member("verdict", found.verdict);
    if (wasSimulated(found.verdict)) {
        json.member("agrees_with", agreesWith(found));
    }
    for (std::size_t i = 0; i < found.sides.size(); ++i) {
        const Divergence::Side& side = found.sides[i];
        json.key(sideKeys[i]).beginObject().member("name", side.name).member("build", side.build);
        json.member("commands", side.commands);
        if (side.revision != 0) {
            json.member("revision", side.revision);
        }
        json.endObject();
    }
    json.key("last_commands").beginArray();
    for (const ScriptedCommand& each : found.touching) {
        json.raw(commandJson(each.tick, each.command));
    }
    json.endArray();
    if (!found.note.empty()) {
        json.member("note", found.note);
    }
    return json.endObject().str();
}

std::string verdictText(const Divergence& found) {
    const std::string agreement = "; this build agrees with " + std::string(agreesWith(found));
    switch (found.verdict) {
        case Verdict::inputsDiffered:
            return "the inputs differed";
        case Verdict::resultsDiffered:
            return "the same inputs gave different results" + agreement;
        case Verdict::revisionsDiffered:
            return "the two have different simulation revisions" + agreement;
        case Verdict::statesDiffered:
            return "the states differ, and there is no earlier tick to compare";
        case Verdict::same:
            break;
    }
    return "no difference, up to tick " + std::to_string(found.tick);
}

/// Empty unless a side is of a revision that this build cannot be expected to agree with.
std::string revisionsText(const Divergence& found) {
    const std::uint32_t a = found.sides[0].revision;
    const std::uint32_t b = found.sides[1].revision;
    if (a == b && (a == 0 || a == simulationRevision)) {
        return "";
    }
    const std::string sides = a == b ? "both ran simulation revision " + std::to_string(a)
                                     : "a ran simulation revision " + std::to_string(a) +
                                           " and b revision " + std::to_string(b);
    return " (" + sides + ", and this build has revision " + std::to_string(simulationRevision) +
           ")";
}

void printDifferences(const Divergence& found) {
    printLine("first difference at tick " + std::to_string(found.tick));
    if (found.stateTick != found.tick && !found.differences.empty()) {
        printLine("the first states that can be compared are those of tick " +
                  std::to_string(found.stateTick));
    }
    for (std::size_t i = 0; i < std::min(found.differences.size(), differencesForPeople); ++i) {
        printLine("  " + describe(found.differences[i]));
    }
    if (found.differences.size() > differencesForPeople) {
        printLine("  and more, which --json lists");
    }
    if (!found.touching.empty()) {
        printLine("the commands that last touched it:");
    }
    for (const ScriptedCommand& each : found.touching) {
        printLine("  " + commandJson(each.tick, each.command));
    }
    for (std::size_t i = 0; found.commandsDiffer() && i < found.sides.size(); ++i) {
        printLine(std::string(sideKeys[i]) + " applied " + toJson(found.sides[i].commands));
    }
}

void printReport(const Divergence& found) {
    for (std::size_t i = 0; i < found.sides.size(); ++i) {
        const Divergence::Side& side = found.sides[i];
        printLine(std::string(sideKeys[i]) + ": " + quote(side.name) +
                  (side.build.empty() ? "" : ", built as " + toJson(side.build)));
    }
    if (found.verdict != Verdict::same) {
        printDifferences(found);
    }
    if (!found.note.empty()) {
        printLine(found.note);
    }
    printLine("verdict: " + verdictText(found) + revisionsText(found));
}

Divergence find(const DiffOptions& options) {
    replay::Recording a = openRecording(options.a);
    if (options.b.empty()) {
        return replay::explainBundle(a.bundle());
    }
    replay::Recording b = openRecording(options.b);
    return replay::compareRecordings(a, b);
}

Exit diff(const DiffOptions& options) {
    const Divergence found = find(options);
    if (options.json) {
        printLine(jsonReport(found));
    } else {
        printReport(found);
    }
    return found.verdict == Verdict::same ? Exit::success : Exit::refuted;
}

}  // namespace

void addDiff(Subcommand& pawl) {
    const auto options = std::make_shared<DiffOptions>();
    Subcommand command = pawl.subcommand(
        "diff", "Name the first difference in a desync bundle, or of two journals or snapshots");
    command.option("A", options->a, "A desync bundle, journal or snapshot").required();
    command.option("B", options->b, "The journal or snapshot to compare it with");
    command.jsonFlag(options->json);
    command.footer(
        "The exit status is 1 if they differ. In a bundle, a is the server and b the replica.\n"
        "Example:\n  pawl diff data/main replica-journal");
    command.action([options] { return diff(*options); });
}

}  // namespace pawl::cli

#include "input/recordings.hpp"
#include "pawl/protocol/json.hpp"
#include "pawl/replay/copy.hpp"
#include "subcommands.hpp"

namespace pawl::cli {
namespace {

using namespace protocol;

struct CutOptions {
    std::string journal;
    std::string output;
    Tick from = 0;
    std::optional<Tick> to;
    bool json = false;
};

Exit cut(const CutOptions& options) {
    const Tick to = options.to.value_or(replay::lastTick);
    requireRange(options.from, to);
    replay::Recording recording = openRecording(options.journal);
    const replay::Cut made = replay::cut(recording, options.output, options.from, to);
    JsonWriter json;
    json.beginObject().member("file", options.output).member("first_tick", made.ticks.first);
    json.member("last_tick", made.ticks.last).member("bytes", made.bytes).endObject();
    printLine(options.json ? json.str() : plainText(json.str()));
    return Exit::success;
}

}  // namespace

void addCut(Subcommand& pawl) {
    const auto options = std::make_shared<CutOptions>();
    Subcommand command =
        pawl.subcommand("cut", "Copy a range of a journal's ticks to one file, for a bug report");
    command.option("JOURNAL", options->journal, "A journal's folder or file").required();
    command.option("OUTPUT", options->output, "The new file").required();
    command.option("--from", options->from, "Start at the last keyframe at or before this tick")
        .valueName("T");
    command.option("--to", options->to, "End with this tick").valueName("T");
    command.jsonFlag(options->json);
    command.footer("Example:\n  pawl cut data/main bug.pawl --from 7200 --to 7500");
    command.action([options] { return cut(*options); });
}

}  // namespace pawl::cli

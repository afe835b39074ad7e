#include "input/recordings.hpp"
#include "pawl/protocol/json.hpp"
#include "pawl/replay/copy.hpp"
#include "subcommands.hpp"

namespace pawl::cli {
namespace {

using namespace protocol;

struct SalvageOptions {
    std::string journal;
    std::string output;
    bool json = false;
};

Exit salvage(const SalvageOptions& options) {
    replay::Recording recording = openRecording(options.journal);
    for (const replay::TickRange& kept : replay::salvage(recording, options.output, printNotice)) {
        JsonWriter json;
        json.beginObject().member("first_tick", kept.first);
        json.member("last_tick", kept.last).endObject();
        printLine(options.json ? json.str()
                               : "kept ticks " + std::to_string(kept.first) + " to " +
                                     std::to_string(kept.last));
    }
    return Exit::success;
}

}  // namespace

void addSalvage(Subcommand& pawl) {
    const auto options = std::make_shared<SalvageOptions>();
    Subcommand command =
        pawl.subcommand("salvage", "Copy what can be read of a damaged journal to a new folder");
    command.option("JOURNAL", options->journal, "A journal's folder or file; it is not changed")
        .required();
    command.option("OUTPUT", options->output, "The new folder, which a server can resume")
        .required();
    command.jsonFlag(options->json);
    command.footer(
        "Example:\n  mv data/main damaged && pawl salvage damaged data/main\n"
        "The ticks from a damaged one to the next keyframe are lost.");
    command.action([options] { return salvage(*options); });
}

}  // namespace pawl::cli

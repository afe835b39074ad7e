#include <filesystem>

#include "input/scenes.hpp"
#include "pawl/protocol/storage.hpp"
#include "subcommands.hpp"

namespace pawl::cli {
namespace {

struct ConvertOptions {
    std::string input;
    std::string output;
    Optional<double> pixelsPerMetre;
    bool json = false;
};

Exit convert(const ConvertOptions& options) {
    if (std::error_code missing;
        std::filesystem::equivalent(options.input, options.output, missing)) {
        throw Error(ErrorCode::invalid, options.output + ": this is the input; name another file");
    }
    const protocol::Scene scene = loadScene(options.input, options.pixelsPerMetre);
    // A scene that no world accepts fails here, before anything is written.
    const Counts counts = protocol::makeWorld(scene).counts();
    std::string text = protocol::sceneJson(scene);
    if (options.output.empty() || options.output == "-") {
        text.pop_back();
        if (options.json) {
            std::erase(text, '\n');
        }
        printLine(text);
        return Exit::success;
    }
    protocol::writeFile(options.output, Bytes(text.begin(), text.end()));
    protocol::JsonWriter done;
    done.beginObject().member("file", options.output);
    done.member("bodies", counts.bodies).member("joints", counts.joints);
    if (options.json) {
        printLine(done.member("warnings", scene.warnings).endObject().str());
    } else {
        printLine(protocol::plainText(done.endObject().str()));
    }
    return Exit::success;
}

}  // namespace

void addConvert(Subcommand& pawl) {
    const auto options = std::make_shared<ConvertOptions>();
    Subcommand command =
        pawl.subcommand("convert", "Write a Tiled map or a R.U.B.E. export as a Pawl scene");
    command.option("EXPORT", options->input, "The map or export, or a Pawl scene to tidy")
        .required();
    command.option("SCENE,-o,--output", options->output, "Where to write it [standard output]")
        .valueName("FILE");
    addScaleOption(command, options->pixelsPerMetre);
    command.jsonFlag(options->json);
    command.footer("Example:\n  pawl convert level.json scene.json");
    command.action([options] { return convert(*options); });
}

}  // namespace pawl::cli

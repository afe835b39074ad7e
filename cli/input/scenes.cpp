#include "input/scenes.hpp"

#include "output/print.hpp"
#include "pawl/protocol/bundle.hpp"
#include "pawl/protocol/storage.hpp"
#include "pawl/tiled/scene.hpp"

namespace pawl::cli {
namespace {

protocol::Scene readWithWarnings(std::string_view text, const std::string& path,
                                 Optional<double> pixelsPerMetre) {
    protocol::Scene scene = tiled::readScene(text, path, {pixelsPerMetre, tiled::readFromDisk});
    for (const std::string& warning : scene.warnings) {
        printNotice(warning);
    }
    return scene;
}

}  // namespace

void addScaleOption(Subcommand& command, Optional<double>& pixelsPerMetre) {
    command.option("--pixels-per-metre", pixelsPerMetre,
                   "The scale of a Tiled map [its property, or else the width of a tile]",
                   tiled::pixelsPerMetreRange.min, tiled::pixelsPerMetreRange.max);
}

protocol::Scene loadScene(const std::string& path, Optional<double> pixelsPerMetre) {
    const Bytes bytes = protocol::readFile(path, protocol::maxJsonBytes);
    if (protocol::identifyFile(bytes) != protocol::FileType::other) {
        throw Error(ErrorCode::invalid,
                    path + ": this is a recording and not a JSON scene; try `pawl inspect`");
    }
    return readWithWarnings(protocol::asText(bytes), path, pixelsPerMetre);
}

std::string loadUpload(const std::string& path, std::size_t maxBytes,
                       Optional<double> pixelsPerMetre) {
    const Bytes bytes = protocol::readFile(path, maxBytes);
    const std::string_view text = protocol::asText(bytes);
    if (protocol::identifyFile(bytes) != protocol::FileType::other || !tiled::isMap(text)) {
        if (pixelsPerMetre) printNotice("warning: --pixels-per-metre is only for a Tiled map");
        return std::string(text);
    }
    const protocol::Scene scene = readWithWarnings(text, path, pixelsPerMetre);
    // The server could not name the place in the map of what a world refuses.
    static_cast<void>(protocol::makeWorld(scene));
    return protocol::sceneJson(scene);
}

void ScriptPlayer::reportRefusals(const TickResult& result) const {
    for (const std::string& refusal : describeRefusals(result)) {
        printNotice(refusal);
    }
}

}  // namespace pawl::cli

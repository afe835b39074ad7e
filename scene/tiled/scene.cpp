#include "pawl/tiled/scene.hpp"

#include <filesystem>

#include "importing/formats.hpp"
#include "pawl/protocol/storage.hpp"
#include "tiled/map.hpp"
#include "tiled/xml.hpp"

namespace pawl::tiled {

Scene readScene(std::string_view text, std::string_view source, const Options& options) {
    if (options.pixelsPerMetre && !pixelsPerMetreRange.contains(*options.pixelsPerMetre)) {
        throw Error(ErrorCode::outOfRange,
                    "pixels_per_metre must be " + describeRange(pixelsPerMetreRange));
    }
    const Document document = parseFile(text, source);
    if (isXml(text) || isTiledFile(document)) {
        return readMap(document, options);
    }
    Scene scene = protocol::readScene(document);
    if (options.pixelsPerMetre) {
        scene.warnings.push_back(
            scene.source + ": warning: pixels_per_metre is left out, as this is no Tiled map");
    }
    return scene;
}

bool isMap(std::string_view text) {
    try {
        return isXml(text) || isTiledFile(parseDocument(text, ""));
    } catch (const Error&) {
        return false;
    }
}

std::string readFromDisk(const std::string& path) {
    // Opening a pipe or a terminal could wait for ever.
    if (std::error_code ignored; std::filesystem::is_other(path, ignored)) {
        throw Error(ErrorCode::invalid, path + ": this is not a plain file");
    }
    return std::string(asText(protocol::readFile(path, maxJsonBytes)));
}

Scene readUpload(std::string_view text, Optional<double> pixelsPerMetre) {
    return readScene(text, "scene", {.pixelsPerMetre = pixelsPerMetre});
}

}  // namespace pawl::tiled

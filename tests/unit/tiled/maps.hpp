// Small maps in XML, and ways to look at what they become.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "pawl/tiled/scene.hpp"

namespace pawl::tiled {

using protocol::Scene;
using Files = std::map<std::string, std::string>;

/// Four tiles wide and two high, at 16 pixels to a tile and so to the metre.
inline std::string mapOf(const std::string& contents, const std::string& more = "") {
    return R"(<map width="4" height="2" tilewidth="16" tileheight="16" )" + more + ">\n" +
           contents + "</map>";
}

inline std::string tilesetOf(const std::string& contents = "",
                             const std::string& attributes = R"(tilewidth="16" tileheight="16")") {
    return R"(<tileset firstgid="1" name="set" tilecount="8" )" + attributes + ">" + contents +
           "</tileset>\n";
}

inline std::string layerOf(const std::string& csv, const std::string& contents = "") {
    return R"(<layer name="ground">)" + contents + R"(<data encoding="csv">)" + csv +
           "</data></layer>\n";
}

inline std::string objectsOf(const std::string& contents) {
    return R"(<objectgroup name="things">)" + contents + "</objectgroup>\n";
}

/// Each is a name, a type and a value.
inline std::string propertiesOf(const std::vector<std::array<std::string, 3>>& all) {
    std::string xml = "<properties>";
    for (const auto& [name, type, value] : all) {
        xml.append("<property name='").append(name).append("' type='").append(type);
        xml.append("' value='").append(value).append("'/>");
    }
    return xml + "</properties>";
}

inline Scene sceneOf(const std::string& text, const Files& files = {}) {
    return tiled::readScene(text, "maps/m", {.readFile = [&](const std::string& path) {
                                if (!files.contains(path))
                                    throw Error(ErrorCode::notFound, path + ": not there");
                                return files.at(path);
                            }});
}

inline BodyDef bodyAt(const Scene& scene, std::size_t index = 0) {
    return std::get<BodyDef>(scene.setup.at(index));
}

inline TileMapDef tilesOf(const Scene& scene, std::size_t index = 0) {
    return bodyAt(scene, index).tileMap.value_or(TileMapDef{});
}

inline std::string errorOf(const std::string& text, const Files& files = {}) {
    try {
        static_cast<void>(protocol::makeWorld(sceneOf(text, files)));
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

inline std::string warningsOf(const Scene& scene) {
    std::string all;
    for (const std::string& warning : scene.warnings) all += warning + "\n";
    return all;
}

inline testing::AssertionResult has(const std::string& text, const std::string& part) {
    if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << text;
}

inline bool isSolidAt(const World& world, Point point) {
    return !world.overlapPoint(point).empty();
}

}  // namespace pawl::tiled

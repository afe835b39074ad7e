// Reads every kind of scene, Tiled maps among them. docs/tiled.md says what a map becomes.
#pragma once

#include <functional>

#include "pawl/protocol/json.hpp"

namespace pawl::tiled {

inline constexpr Range pixelsPerMetreRange{0.001, 1e6};

/// Gives the bytes of a tileset or template, or throws Error. The path is what a file names, joined
/// to that file's folder.
using ReadFile = std::function<std::string(const std::string& path)>;

struct Options {
    /// [the map's property, or else the width of a tile] Only a map takes it.
    Optional<double> pixelsPerMetre{};
    /// [none: a map that names another file is refused]
    ReadFile readFile{};
};

/// A Tiled map in XML or JSON, or whatever protocol::readScene takes. `source` is its path or name.
/// Throws Error with the file, line and cause.
protocol::Scene readScene(std::string_view text, std::string_view source,
                          const Options& options = {});

/// Whether `readScene` would take it for one of Tiled's files.
bool isMap(std::string_view text);

/// A ReadFile that reads any plain file on the disk, so it is not for maps from strangers.
std::string readFromDisk(const std::string& path);

/// For ServerOptions::readScene. It opens no files.
protocol::Scene readUpload(std::string_view text, Optional<double> pixelsPerMetre);

}  // namespace pawl::tiled

// The tilesets and templates that a map names. Each is read once.
#pragma once

#include <map>

#include "pawl/tiled/scene.hpp"
#include "tiled/element.hpp"

namespace pawl::tiled {

class ExternalFiles {
public:
    ExternalFiles(ReadFile read, Warnings& warnings)
        : read_(std::move(read)), warnings_(&warnings) {}

    /// The file that `key` names, which must be a `type`. Throws Error.
    Element open(const Element& from, std::string_view key, std::string_view type);

private:
    Document load(const Element& from, const std::string& path, std::string_view type);

    ReadFile read_;
    Warnings* warnings_;
    std::map<std::string, Document> documents_;
    Tally files_{4096, "tilesets and templates in other files"};
    Tally bytes_{maxJsonBytes, "bytes in other files"};
};

}  // namespace pawl::tiled

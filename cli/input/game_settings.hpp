#pragma once

#include "pawl/protocol/json_text.hpp"
#include "pawl/protocol/json_writer.hpp"
#include "pawl/protocol/storage.hpp"

namespace pawl::cli {

/// The file as strict JSON. Throws Error with its line.
inline std::string loadGameSettings(const std::string& path) {
    // Comments and spaces do not count towards the server's limit.
    constexpr std::size_t maxSettingsFileBytes = 1 << 20;
    return protocol::compactJson(protocol::asText(protocol::readFile(path, maxSettingsFileBytes)),
                                 path);
}

}  // namespace pawl::cli

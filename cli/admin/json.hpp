// Parses an answer of a server's admin API.
#pragma once

#include <nlohmann/json.hpp>

#include "pawl/types.hpp"

namespace pawl::cli {

using Json = nlohmann::json;

/// Throws Error unless `text` is a JSON object.
inline Json parseResponse(const std::string& text) {
    Json json = Json::parse(text, nullptr, false);
    if (!json.is_object()) throw Error(ErrorCode::io, "the answer is not from Pawl's admin API");
    return json;
}

}  // namespace pawl::cli

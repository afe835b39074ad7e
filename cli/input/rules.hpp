#pragma once

#include "pawl/protocol/json_writer.hpp"
#include "pawl/protocol/storage.hpp"
#include "pawl/rules/lua_rules.hpp"

namespace pawl::cli {

/// Throws Error.
inline protocol::RulesFile loadRules(const std::string& path) {
    const Bytes bytes = protocol::readFile(path, rules::maxSavedFileBytes);
    return rules::readRulesFile(path, protocol::asText(bytes));
}

}  // namespace pawl::cli

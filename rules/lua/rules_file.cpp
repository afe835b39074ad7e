#include <algorithm>

#include "lua/sandbox.hpp"
#include "pawl/protocol/text.hpp"
#include "pawl/rules/lua_rules.hpp"

namespace pawl::rules {
namespace {

/// Lua cuts a longer one short in its errors.
constexpr std::size_t maxFileNameBytes = 56;

std::string fileNameOf(std::string_view path) {
    const std::string_view name = path.substr(path.find_last_of("/\\") + 1);
    return name.empty() ? "rules.lua" : lua::logLine(name.substr(0, maxFileNameBytes));
}

}  // namespace

protocol::RulesFile readRulesFile(std::string_view path, std::string_view bytes) {
    const std::string name = fileNameOf(path);
    const auto refuse = [&](ErrorCode code, const std::string& cause) {
        throw Error(code, name + ": " + cause);
    };
    if (bytes.starts_with(LUA_SIGNATURE))
        refuse(ErrorCode::invalid, "this is compiled Lua, and rules must be its source");
    const std::string text = protocol::toUtf8(bytes, protocol::detectEncoding(bytes));
    if (text.empty()) refuse(ErrorCode::invalid, "the file is empty");
    if (text.size() > protocol::RulesFile::maxBytes.value)
        refuse(ErrorCode::limit, "the file is larger than the limit of 256 KiB");
    for (std::string_view rest = text; !rest.empty();) {
        const std::size_t size = protocol::characterBytes(rest);
        if (size == 0) {
            const auto line = 1 + std::count(text.begin(), text.end() - std::ssize(rest), '\n');
            protocol::failAt(name, static_cast<std::uint32_t>(line), ErrorCode::invalid,
                             "this is not UTF-8; save the file as UTF-8");
        }
        rest.remove_prefix(size);
    }
    return {name, text};
}

}  // namespace pawl::rules

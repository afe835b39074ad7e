// A config file: one `name = value` a line, as people save it. docs/operations.md has the rules.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pawl::cli {

inline constexpr std::size_t maxConfigBytes = 64 << 10;

struct ConfigLine {
    std::string name;
    std::string value;
    std::uint32_t number = 0;
};

/// Throws Error with the place, and never with a value, which may be a secret.
std::vector<ConfigLine> parseConfig(std::string_view bytes, std::string_view source);

}  // namespace pawl::cli

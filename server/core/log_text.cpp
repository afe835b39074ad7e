#include "core/log_text.hpp"

#include <algorithm>

#include "pawl/protocol/text.hpp"

namespace pawl::server {
namespace {

/// Control characters, the line and paragraph separators, and the overrides of text direction.
bool isUnsafe(std::string_view character) {
    const auto within = [&](std::string_view first, std::string_view last) {
        return character >= first && character <= last;
    };
    // NOLINTBEGIN(misc-misleading-bidirectional)
    return character < " " || within("\x7F", "\xC2\x9F") ||
           within("\xE2\x80\xA8", "\xE2\x80\xAE") || within("\xE2\x81\xA6", "\xE2\x81\xA9");
    // NOLINTEND(misc-misleading-bidirectional)
}

}  // namespace

std::string escapeForLog(std::string_view text) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string out;
    while (!text.empty()) {
        const std::size_t size = protocol::characterBytes(text);
        const std::string_view character = text.substr(0, std::max<std::size_t>(size, 1));
        text.remove_prefix(character.size());
        if (size > 0 && !isUnsafe(character)) {
            out += character;
            continue;
        }
        for (const char each : character) {
            const auto byte = static_cast<unsigned char>(each);
            out += {'\\', 'x', digits[byte / 16], digits[byte % 16]};
        }
    }
    return out;
}

}  // namespace pawl::server

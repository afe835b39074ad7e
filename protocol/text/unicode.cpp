#include <utf8.h>

#include "pawl/protocol/text.hpp"

namespace pawl::protocol {
namespace {

std::u16string codeUnitsOf(std::string_view bytes, Encoding encoding) {
    const std::size_t high = encoding == Encoding::utf16Big ? 0 : 1;
    std::u16string units;
    for (; bytes.size() >= 2; bytes.remove_prefix(2)) {
        units += static_cast<char16_t>((bytes[high] & 0xFF) << 8 | (bytes[1 - high] & 0xFF));
    }
    return units;
}

/// Half of a surrogate pair becomes invalid UTF-8, which does no harm in a comment.
std::string fromUtf16(std::u16string_view units) {
    std::string text;
    while (!units.empty()) {
        const std::size_t start = text.size();
        try {
            utf8::utf16to8(units.begin(), units.end(), std::back_inserter(text));
            break;
        } catch (const utf8::invalid_utf16&) {
            const std::size_t converted = utf8::utf8to16(text.substr(start)).size();
            utf8::unchecked::append(units[converted], std::back_inserter(text));
            units.remove_prefix(converted + 1);
        }
    }
    return text;
}

}  // namespace

Encoding detectEncoding(std::string_view start) {
    if (start.size() < 2) {
        return Encoding::utf8;
    }
    if (start.starts_with("\xFF\xFE") || (start[0] != 0 && start[1] == 0)) {
        return Encoding::utf16Little;
    }
    const bool big = start.starts_with("\xFE\xFF") || (start[0] == 0 && start[1] != 0);
    return big ? Encoding::utf16Big : Encoding::utf8;
}

std::string toUtf8(std::string_view bytes, Encoding encoding) {
    const bool wide = encoding != Encoding::utf8;
    std::string text = wide ? fromUtf16(codeUnitsOf(bytes, encoding)) : std::string(bytes);
    if (wide && bytes.size() % 2 != 0) {
        text += '\xFF';  // Half a code unit is no character either.
    }
    text.erase(0, utf8::starts_with_bom(text) ? sizeof utf8::bom : 0);
    return text;
}

std::size_t characterBytes(std::string_view text) {
    constexpr std::size_t longest = 4;
    if (utf8::find_invalid(text.substr(0, longest)) == 0) {
        return 0;
    }
    const char* end = text.data();
    utf8::unchecked::next(end);
    return end - text.data();
}

bool isControl(std::string_view character) {
    const auto last = static_cast<std::uint8_t>(character.back());
    return character.size() == 1 ? last < 0x20 || last == 0x7F
                                 : character[0] == '\xC2' && last < 0xA0;
}

std::string printable(std::string_view text, char forControl, std::size_t maxBytes) {
    std::string line;
    while (!text.empty() && line.size() + 4 <= maxBytes) {
        const std::size_t size = characterBytes(text);
        const std::string_view character = text.substr(0, size);
        line += size == 0              ? "?"
                : isControl(character) ? std::string_view(&forControl, 1)
                                       : character;
        text.remove_prefix(size == 0 ? 1 : size);
    }
    return line;
}

}  // namespace pawl::protocol

// Says what is wrong with JSON that does not parse, from the text and where the parser stopped.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pawl::protocol {

/// What must follow the text that the parser has accepted.
enum class Expected : std::uint8_t { value, key, colonAndValue, commaAndValue, commaAndKey, end };

struct SyntaxError {
    std::string_view json;
    /// Up to the end of the last good key, value or bracket.
    std::size_t acceptedBytes = 0;
    /// Up to and including the character that the parser gave up at. The end counts as a character.
    std::size_t readBytes = 0;
    Expected expected = Expected::value;
    /// Of the innermost bracket that is still open, or 0 if none is.
    std::uint32_t openBracketLine = 0;
    /// A number was too large for a double.
    bool overflowed = false;
};

std::string explain(const SyntaxError& error);

}  // namespace pawl::protocol

// Decodes the text files that people write, and words the errors about them.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "pawl/types.hpp"

namespace pawl::protocol {

enum class Encoding : std::uint8_t { utf8, utf16Little, utf16Big };

/// By the byte order mark, or else by where the first character has its zero byte.
Encoding detectEncoding(std::string_view start);
/// Drops a byte order mark. Broken UTF-16 comes out as invalid UTF-8, so that a parser can name the
/// line that it is on.
std::string toUtf8(std::string_view bytes, Encoding encoding);
/// The length of the valid UTF-8 character at the start of `text`, or else 0. `text` is not empty.
std::size_t characterBytes(std::string_view text);
/// Whether one UTF-8 character is a C0 or C1 control, which could steer a terminal.
bool isControl(std::string_view character);
/// One line of valid UTF-8, with nothing in it that a terminal would act on. Each control becomes
/// `forControl`, and it is cut between characters.
std::string printable(std::string_view text, char forControl = '?',
                      std::size_t maxBytes = SIZE_MAX);

/// Ignores the case of ASCII letters only.
bool equalIgnoringCase(std::string_view a, std::string_view b);
/// ` (did you mean "break_force"?)`, or nothing if no candidate is near.
std::string didYouMean(std::string_view word, std::span<const std::string_view> candidates);
/// "a, b or c"
std::string listOf(std::span<const std::string_view> words);

/// Throws Error with the message "SOURCE:LINE: CAUSE".
[[noreturn]] void failAt(std::string_view source, std::uint32_t line, ErrorCode code,
                         const std::string& cause);

}  // namespace pawl::protocol

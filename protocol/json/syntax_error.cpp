#include "json/syntax_error.hpp"

#include <utf8.h>

#include <algorithm>

#include "pawl/protocol/json_writer.hpp"
#include "pawl/protocol/text.hpp"

namespace pawl::protocol {
namespace {

constexpr std::string_view notText = "this is not UTF-8 or UTF-16 text; save the file as UTF-8";

std::string_view skipSpace(std::string_view text) {
    return text.substr(std::min(text.find_first_not_of(" \t\n"), text.size()));
}

bool startsWithOneOf(std::string_view text, std::string_view characters) {
    return !text.empty() && characters.find(text.front()) != std::string_view::npos;
}

bool startsWithNumber(std::string_view text) {
    return startsWithOneOf(text, "-0123456789");
}

bool startsWithToken(std::string_view text) {
    return startsWithNumber(text) || startsWithOneOf(text, "\"[]{},:") ||
           text.starts_with("true") || text.starts_with("false") || text.starts_with("null");
}

/// For text that starts as no JSON token does.
std::string_view adviceOnStrayText(std::string_view text) {
    if (text.starts_with('.') || text.starts_with('+')) {
        return "a number starts with a digit or a minus sign, as in 0.5";
    }
    if (text.starts_with(';')) {
        return "put commas between items, and a point in any decimal (0.5)";
    }
    if (text.starts_with("\xE2\x88\x92") || text.starts_with("\xE2\x80\x93")) {
        return "this is a typographic dash; write a plain minus sign (-)";
    }
    if (text.starts_with("\xC2\xA0")) {
        return "this is a no-break space; write a plain one";
    }
    if (!text.empty() && isControl(text.substr(0, 1))) {
        return notText;
    }
    return "keys and text go in straight double quotes, and true, false and null in lower case";
}

std::string_view adviceOnQuotedText(char lastRead) {
    if (lastRead == '\n') {
        return "close text on the line where it starts";
    }
    return isControl({&lastRead, 1})
               ? R"(this text has a control character; escape it, as in \t for a tab)"
               : R"(this is no valid escape; write a backslash in text as \\)";
}

/// For a token that stands where a comma or a colon should.
std::string_view adviceOnSeparator(const SyntaxError& error) {
    if (error.expected == Expected::colonAndValue) {
        return "expected a colon after the key";
    }
    // Only a leading zero can end a number just before another digit: 1,05 reads as 1, 0 and 5.
    if (error.json[error.acceptedBytes - 1] == '0' &&
        startsWithOneOf(error.json.substr(error.acceptedBytes), "0123456789")) {
        return "a number starts with 0; write decimals with a point (1.05)";
    }
    return error.expected == Expected::commaAndKey ? "expected '}' or a comma"
                                                   : "expected ']' or a comma";
}

std::string_view adviceOn(const SyntaxError& error, char lastRead) {
    if (error.overflowed) {
        return "the number is too large";
    }
    if (error.expected == Expected::end) {
        return "more follows the end of the object";
    }
    std::string_view token = skipSpace(error.json.substr(error.acceptedBytes));
    if (error.expected != Expected::value && error.expected != Expected::key) {
        if (!token.starts_with(error.expected == Expected::colonAndValue ? ':' : ',')) {
            return startsWithToken(token) ? adviceOnSeparator(error) : adviceOnStrayText(token);
        }
        token = skipSpace(token.substr(1));
    }
    if (!startsWithToken(token)) {
        return adviceOnStrayText(token);
    }
    if (token.starts_with('"')) {
        return adviceOnQuotedText(lastRead);
    }
    if (error.expected == Expected::key || error.expected == Expected::commaAndKey) {
        return startsWithNumber(token)
                   ? "a number stands where a key should; write decimals with a point (0.5)"
                   : "expected a key in double quotes";
    }
    return startsWithNumber(token) ? "a number needs a digit after its sign, point or exponent"
                                   : "a value is missing";
}

/// Whether the parser gave up in quoted text, at bytes that are not UTF-8.
bool metInvalidText(const SyntaxError& error) {
    const std::string_view rest = error.json.substr(error.acceptedBytes);
    const std::size_t invalid = utf8::find_invalid(rest);
    return invalid < error.readBytes - error.acceptedBytes && rest.find('"') < invalid;
}

/// A few characters on each side of `at`, within its line.
std::string_view surroundings(std::string_view json, std::size_t at) {
    constexpr std::size_t reach = 20;
    const std::size_t lineStart = at == 0 ? 0 : json.rfind('\n', at - 1) + 1;
    const std::size_t begin = std::max(lineStart, at - std::min(at, reach));
    return json.substr(begin, std::min(json.find('\n', at), at + reach / 2) - begin);
}

}  // namespace

std::string explain(const SyntaxError& error) {
    if (error.readBytes > error.json.size() && error.openBracketLine != 0) {
        return "the text ends, but the bracket on line " + std::to_string(error.openBracketLine) +
               " is still open";
    }
    if (skipSpace(error.json).empty()) {
        return "there is no JSON here";
    }
    if (metInvalidText(error)) {
        return std::string(notText);
    }
    const std::size_t last = std::clamp<std::size_t>(error.readBytes, 1, error.json.size()) - 1;
    const char lastRead = error.readBytes > error.json.size() ? '\n' : error.json[last];
    return "invalid JSON near " + quote(surroundings(error.json, last)) + ": " +
           std::string(adviceOn(error, lastRead));
}

}  // namespace pawl::protocol

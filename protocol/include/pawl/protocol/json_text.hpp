// JSON that Pawl carries for a game, and does not interpret. Both functions take text as people
// save it, and throw Error with the line and cause.
#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

namespace pawl::protocol {

/// The same value as strict JSON on one line, with no comments or spaces.
std::string compactJson(std::string_view text, std::string_view source);

/// The members of an object that wraps other documents, each as JSON whose values keep their line
/// numbers. Empty if the text is no object or has none of `keys`. Any other key is an error.
std::map<std::string, std::string> readEnvelope(std::string_view text, std::string_view source,
                                                std::span<const std::string_view> keys);

}  // namespace pawl::protocol

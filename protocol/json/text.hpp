// Converts between JSON as people write it and JSON as the parser takes it.
#pragma once

#include "pawl/protocol/text.hpp"

namespace pawl::protocol {

/// The number with the fewest decimal places that rounds to this float: 0.1 for 0.1F.
double shortestDecimal(float value);

/// Drops comments and trailing commas, and quotes the Infinity and NaN that Python writes. Every
/// line keeps its number. `inComment` carries an open /* from one call to the next.
std::string toStrictJson(std::string_view text, bool& inComment);

}  // namespace pawl::protocol

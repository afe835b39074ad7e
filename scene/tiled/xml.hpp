// Turns Tiled's XML into the form that its JSON has, so that one reader serves both. Attributes
// stay text, CSV stays one string, and a class's members are listed under "properties".
#pragma once

#include "json/document.hpp"

namespace pawl::tiled {

/// XML or JSON. Throws Error.
protocol::Document parseFile(std::string_view text, std::string_view source);

}  // namespace pawl::tiled

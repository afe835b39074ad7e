// Tells a scene in XML, which only a Tiled map is, from one in JSON.
#pragma once

#include <string_view>

namespace pawl::protocol {

/// Whether it starts with a tag, in any encoding that a scene may have.
bool isXml(std::string_view text);

}  // namespace pawl::protocol

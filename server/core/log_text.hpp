#pragma once

#include <string>
#include <string_view>

namespace pawl::server {

/// Escapes whatever could end a line or steer a terminal, so no client's text can forge one.
std::string escapeForLog(std::string_view text);

}  // namespace pawl::server

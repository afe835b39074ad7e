// Keeps other sites' pages from reaching this server through a visitor's browser.
#pragma once

#include <string>

namespace pawl::server {

std::string lowerCase(std::string value);

/// Another site can point a name of its own at this server, but not an address or "localhost".
bool cannotBeRebound(const std::string& hostHeader, const std::string& boundHost);

}  // namespace pawl::server

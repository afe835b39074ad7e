#include "net/site_guard.hpp"

#include <arpa/inet.h>

namespace pawl::server {

std::string lowerCase(std::string value) {
    for (char& each : value) each = static_cast<char>(std::tolower(each & 0xFF));
    return value;
}

bool cannotBeRebound(const std::string& hostHeader, const std::string& boundHost) {
    const bool bracketed = hostHeader.starts_with('[');
    const std::string name = lowerCase(bracketed ? hostHeader.substr(1, hostHeader.find(']') - 1)
                                                 : hostHeader.substr(0, hostHeader.find(':')));
    in6_addr address{};
    return name == "localhost" || name == lowerCase(boundHost) ||
           ::inet_pton(bracketed ? AF_INET6 : AF_INET, name.c_str(), &address) == 1;
}

}  // namespace pawl::server

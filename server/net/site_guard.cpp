#include "net/site_guard.hpp"

#include <arpa/inet.h>

#include "pawl/server/http.hpp"

namespace pawl::server {
namespace {

bool comesFromAnotherSite(const HttpRequest& request) {
    // Following a link to the viewer's page tells the other site nothing, and changes nothing.
    if (request.path == "/" && request.header("Sec-Fetch-Mode") == "navigate") return false;
    const std::string site = request.header("Sec-Fetch-Site");
    if (site == "cross-site" || site == "same-site") return true;
    const std::string origin = lowerCase(request.header("Origin"));
    const std::string host = lowerCase(request.header("Host"));
    return !origin.empty() && origin != "http://" + host && origin != "https://" + host;
}

}  // namespace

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

Optional<HttpResponse> refuseOtherSites(const HttpRequest& request, const std::string& boundHost,
                                        bool checkHost) {
    if (comesFromAnotherSite(request)) {
        return errorResponse(403, "forbidden", "requests from another site's page are refused");
    }
    if (checkHost && !cannotBeRebound(request.header("Host"), boundHost)) {
        return errorResponse(403, "forbidden", "the Host header must be localhost or an address");
    }
    return std::nullopt;
}

}  // namespace pawl::server

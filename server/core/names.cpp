#include "core/names.hpp"

#include <algorithm>

#include "pawl/protocol/json.hpp"

namespace pawl::server {

bool isRoomName(const std::string& name) {
    const auto allowed = [](char each) {
        return (each >= 'a' && each <= 'z') || (each >= 'A' && each <= 'Z') ||
               (each >= '0' && each <= '9') || each == '-' || each == '_';
    };
    return !name.empty() && name.size() <= limits::nameBytes.value && name != "lock" &&
           std::ranges::all_of(name, allowed);
}

void checkRoomName(const std::string& name) {
    if (isRoomName(name)) return;
    throw Error(ErrorCode::invalid,
                protocol::quote(name) +
                    " cannot name a room: use 1 to 64 letters, digits, - and _, but not \"lock\"");
}

void checkAddress(const std::string& address) {
    const std::size_t colon = address.rfind(':');
    const std::string host = address.substr(0, colon);
    const std::string port = colon == std::string::npos ? "" : address.substr(colon + 1);
    const bool bracketed = host.size() > 2 && host.starts_with('[') && host.ends_with(']');
    const auto inHost = [&](char each) {
        return std::isalnum(static_cast<unsigned char>(each)) != 0 || each == '.' || each == '-' ||
               each == (bracketed ? ':' : '_');
    };
    const bool isPort = !port.empty() && port.size() <= 5 &&
                        port.find_first_not_of("0123456789") == std::string::npos &&
                        std::stoi(port) > 0 && std::stoi(port) <= 0xFFFF;
    if (address.size() > 256 || host.empty() || !isPort ||
        !std::ranges::all_of(bracketed ? host.substr(1, host.size() - 2) : host, inHost)) {
        throw Error(ErrorCode::invalid, "clients cannot be sent to " + protocol::quote(address) +
                                            ": write HOST:PORT, with an IPv6 host in [ ]");
    }
}

}  // namespace pawl::server

// The checks on a connection's first frame, before any room hears of it.
#pragma once

#include <functional>

#include "core/goodbye.hpp"
#include "pawl/protocol/reflect.hpp"
#include "pawl/server/room_types.hpp"

namespace pawl::server {

struct Admission {
    wire::Hello hello{};
    std::string room{};
    Identity identity{};
};

/// Gives the room and identity in a ticket. Throws Error if it is not to be trusted.
using ReadTicket = std::function<std::pair<std::string, Identity>(const std::string& ticket)>;

/// Takes a frame without its size. With no `readTicket` the server is open, and takes a client's
/// word for who it is.
std::variant<Admission, wire::Goodbye> checkHello(protocol::ByteView frame,
                                                  const ReadTicket& readTicket = {});

}  // namespace pawl::server

// The options of pawl/server.h, as the C++ server takes them.
#pragma once

#include "pawl/server.h"
#include "pawl/server/server.hpp"

namespace pawl::c {

/// Null options are the defaults. These throw Error.
server::ServerOptions serverOptionsFromC(const pawl_server_options* options, std::size_t size);

struct NewRoom {
    protocol::Scene scene;
    server::RoomSettings settings;
    std::string gameSettings;
    protocol::RulesFile rules;
};
NewRoom newRoomFromC(const pawl_room_options* options, std::size_t size);

}  // namespace pawl::c

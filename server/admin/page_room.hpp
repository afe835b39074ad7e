// What the page shows of a live room that the viewer feed does not carry.
#pragma once

#include "host/rooms.hpp"
#include "pawl/server/http.hpp"

namespace pawl::server {

/// `GET /viewer/room?name=NAME`, and with `&past=true` also its breaks and its switches. Without
/// `isAdmin`, the bearer's token must be the ticket of a client that is in that room.
HttpResponse describeRoomForPage(const HttpRequest& request, const Rooms& rooms,
                                 const ServerOptions& options, bool isAdmin);

}  // namespace pawl::server

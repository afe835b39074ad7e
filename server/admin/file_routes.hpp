// The admin API's routes that read a room's folder: an open room's files, and all of /closed.
#pragma once

#include <filesystem>

#include "pawl/server/http.hpp"

namespace pawl::server {

/// `route` is what follows the room in the path, such as "/journal". Both throw Error.
HttpResponse routeRoomFiles(const HttpRequest& request, const std::filesystem::path& room,
                            const std::string& route);
HttpResponse routeClosed(const HttpRequest& request, const std::filesystem::path& closed);

}  // namespace pawl::server

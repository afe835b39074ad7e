// Which text may name a room, or the server that a room moves to.
#pragma once

#include <string>

namespace pawl::server {

/// An admin's ticket with this name joins as a guest. So each page that edits a room is a player
/// of its own, whom the room forgets afterwards.
inline constexpr const char* pageGuestName = "pawl:page";

/// It is safe as the name of a folder and in a URL.
bool isRoomName(const std::string& name);
/// Throws Error unless `isRoomName`.
void checkRoomName(const std::string& name);

/// Throws Error unless it is a HOST:PORT that a client can dial.
void checkAddress(const std::string& address);

}  // namespace pawl::server

// The directory's jobs that bring a room to life, from nothing or from its journal.
#pragma once

#include "core/directory_host.hpp"

namespace pawl::server {

struct RoomOpening {
    DirectoryHost& host;
    RoomStore& store;
    std::string name;
    RoomListeners listeners;
    /// For a new room, and for one whose journal has no id.
    std::string newId;
};

/// Throws if the room's folder already holds a journal, or the first keyframe cannot be written. A
/// failure leaves nothing new on the disk. `hadMoved` forgets where a room of this name once went.
std::shared_ptr<RoomHandle> createRoom(const RoomOpening& opening, RoomStart start, bool hadMoved);

/// Null if the folder holds no journal, because the server died while creating the room.
/// `settings` replace the journal's, except for being paused. Throws on damage.
std::shared_ptr<RoomHandle> resumeRoom(const RoomOpening& opening,
                                       const Optional<RoomSettings>& settings);

}  // namespace pawl::server

// Reads what a room's folder holds, whether the room is open or closed. Any thread may call these.
// They throw Error, and a caller's text is only ever compared with the names that are there.
#pragma once

#include <filesystem>

#include "pawl/server/backend_types.hpp"

namespace pawl::server {

inline constexpr std::size_t maxListedClosedRooms = 4096;
inline constexpr std::size_t maxDownloadBytes = 256 << 20;

struct ClosedFolder {
    ClosedRoom room{};
    std::filesystem::path path{};
};

/// The newest first. An empty `name` is for all.
std::vector<ClosedRoom> listClosedRooms(const std::filesystem::path& closed,
                                        const std::string& name);
/// `id` may be "latest".
ClosedFolder findClosedRoom(const std::filesystem::path& closed, const std::string& name,
                            const std::string& id);
RoomEnding readEnding(const ClosedFolder& folder);

/// As one file, from the last keyframe at or before `from`.
Bytes readJournal(const std::filesystem::path& room, Tick from, Tick to);
/// The oldest first.
std::vector<std::string> listBundles(const std::filesystem::path& room);
Bytes readBundle(const std::filesystem::path& room, const std::string& name);

}  // namespace pawl::server

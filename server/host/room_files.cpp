#include "host/room_files.hpp"

#include <algorithm>

#include "core/room_metadata.hpp"
#include "host/closed_rooms.hpp"
#include "pawl/protocol/journal.hpp"
#include "pawl/protocol/json_writer.hpp"

namespace pawl::server {
namespace {

/// A folder that is not there has none.
std::vector<std::string> namesIn(const std::filesystem::path& folder) {
    std::vector<std::string> names;
    std::error_code error;
    for (std::filesystem::directory_iterator file(folder, error), end; file != end;
         file.increment(error)) {
        names.push_back(file->path().filename().string());
    }
    if (error && error != std::errc::no_such_file_or_directory) {
        throw Error(ErrorCode::io, folder.string() + ": " + error.message());
    }
    return names;
}

std::vector<ClosedFolder> closedFolders(const std::filesystem::path& closed,
                                        const std::string& name) {
    std::multimap<std::string, ClosedFolder, std::greater<>> byStamp;
    for (const std::string& folder : namesIn(closed)) {
        const std::optional<ClosedFolderName> parts = parseClosedFolderName(folder);
        if (!parts || (!name.empty() && parts->room != name)) continue;
        const ClosedRoom room{parts->room, parts->id, std::stoull(parts->stamp) / 1000};
        byStamp.emplace(parts->stamp, ClosedFolder{room, closed / folder});
    }
    std::vector<ClosedFolder> folders;
    folders.reserve(byStamp.size());
    for (auto& [stamp, folder] : byStamp) folders.push_back(std::move(folder));
    return folders;
}

}  // namespace

std::vector<ClosedRoom> listClosedRooms(const std::filesystem::path& closed,
                                        const std::string& name) {
    std::vector<ClosedRoom> rooms;
    for (ClosedFolder& folder : closedFolders(closed, name)) {
        if (rooms.size() < maxListedClosedRooms) rooms.push_back(std::move(folder.room));
    }
    return rooms;
}

ClosedFolder findClosedRoom(const std::filesystem::path& closed, const std::string& name,
                            const std::string& id) {
    for (ClosedFolder& folder : closedFolders(closed, name)) {
        if (folder.room.name == name && (id == "latest" || folder.room.id == id)) return folder;
    }
    throw Error(ErrorCode::notFound,
                "there is no closed room " + protocol::quote(name) +
                    (id == "latest" ? "" : " with the id " + protocol::quote(id)) +
                    "; it is still open, was purged, or has been deleted to save space");
}

RoomEnding readEnding(const ClosedFolder& folder) {
    const auto journal = protocol::openFolder(folder.path, protocol::Access::read);
    const MatchRecord match = readMetadata(*journal).match.value_or(MatchRecord{});
    RoomEnding ending{.room = folder.room,
                      .gameSettings = match.gameSettings.empty() ? "{}" : match.gameSettings,
                      .desyncs = listBundles(folder.path)};
    if (!match.result.empty()) ending.result = match.result;
    protocol::JournalReader reader(*journal);
    reader.seek(~Tick{0});
    while (const auto entry = reader.next()) {
        const auto* keyframe = std::get_if<protocol::Keyframe>(&*entry);
        ending.tick = protocol::tickOf(*entry);
        ending.hash =
            keyframe ? keyframe->hash : std::get<protocol::TickRecord>(*entry).sealed.hash;
    }
    return ending;
}

Bytes readJournal(const std::filesystem::path& room, Tick from, Tick to) {
    const auto folder = protocol::openFolder(room, protocol::Access::read);
    protocol::JournalReader reader(*folder);
    return protocol::cutJournal(reader, from, to, maxDownloadBytes);
}

std::vector<std::string> listBundles(const std::filesystem::path& room) {
    std::vector<std::string> names = namesIn(room / "desyncs");
    std::erase_if(names, [](const std::string& name) { return !name.ends_with(".desync"); });
    std::ranges::sort(names);
    return names;
}

Bytes readBundle(const std::filesystem::path& room, const std::string& name) {
    if (std::ranges::count(listBundles(room), name) == 0) {
        throw Error(ErrorCode::notFound, "the room has no desync bundle " + protocol::quote(name));
    }
    return protocol::readFile(room / "desyncs" / name, maxDownloadBytes);
}

}  // namespace pawl::server

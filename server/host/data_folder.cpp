#include "host/data_folder.hpp"

#include <algorithm>
#include <mutex>

#include "core/names.hpp"
#include "host/time_stamp.hpp"
#include "pawl/protocol/json.hpp"

namespace pawl::server {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t maxBundles = 32;
constexpr std::uintmax_t maxBundleBytes = 256 << 20;

template <class Action>
auto withFiles(Action action) {
    try {
        return action();
    } catch (const fs::filesystem_error& error) {
        throw Error(ErrorCode::io, error.path1().string() + ": " + error.code().message());
    }
}

void makeRoomForBundle(const fs::path& folder, std::uintmax_t bytes) {
    std::vector<fs::path> files;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (entry.path().extension() == ".desync") files.push_back(entry.path());
    }
    std::ranges::sort(files, std::greater{});
    for (std::size_t newer = 0; newer < files.size(); ++newer) {
        bytes += fs::file_size(files[newer]);
        if (newer + 1 >= maxBundles || bytes > maxBundleBytes) fs::remove(files[newer]);
    }
}

bool isSegment(const fs::path& file) {
    return file.extension() == ".segment";
}

/// With the segments last, and the oldest of those first.
std::vector<fs::path> filesOf(const fs::path& room) {
    std::vector<fs::path> files{fs::directory_iterator(room), fs::directory_iterator()};
    std::ranges::sort(files, {}, [](const fs::path& file) {
        return std::pair(isSegment(file), std::string_view(file.native()));
    });
    return files;
}

/// Recovery reads the last segment, whose size is the best guess at its cost.
std::uintmax_t recoveryBytes(const fs::path& room) {
    try {
        const std::vector<fs::path> files = filesOf(room);
        return files.empty() ? 0 : fs::file_size(files.back());
    } catch (const fs::filesystem_error&) {
        return 0;
    }
}

/// In place, because even a rename can need space. What a crash leaves is a shorter journal.
void purgeRoom(const fs::path& room) {
    if (!fs::is_symlink(room)) {
        for (const fs::path& file : filesOf(room)) fs::remove_all(file);
    }
    fs::remove(room);
}

}  // namespace

DataFolder::DataFolder(const std::string& path, std::uint64_t retainClosedBytes)
    : path_(path),
      lock_(protocol::openFolder(path, protocol::Access::write)),
      closed_(closedPath(), retainClosedBytes) {}

std::vector<std::string> DataFolder::roomNames() const {
    std::vector<std::string> names = lock_->list();
    std::erase_if(names, [&](const std::string& name) {
        std::error_code ignored;
        return !isRoomName(name) || !fs::is_directory(path_ / name, ignored);
    });
    std::map<std::string, std::uintmax_t> bytes;
    for (const std::string& name : names) bytes[name] = recoveryBytes(path_ / name);
    std::ranges::sort(names, {},
                      [&](const std::string& name) { return std::tie(bytes[name], name); });
    return names;
}

std::string DataFolder::pathOf(const std::string& room) const {
    return (path_ / room).string();
}

std::shared_ptr<protocol::Storage> DataFolder::openJournal(const std::string& room) {
    try {
        return protocol::openFolder(pathOf(room), protocol::Access::write);
    } catch (const Error& error) {
        // Any other failure is another process's lock.
        if (error.code() == ErrorCode::io) removeIfEmpty(room);
        throw;
    }
}

void DataFolder::retire(const std::string& room, const std::string& id, bool purge) {
    withFiles([&] {
        const fs::path folder = path_ / room;
        if (!fs::exists(folder)) return;
        purge ? purgeRoom(folder) : closed_.add(folder, id);
    });
    // The name is already gone, so this only syncs the data folder, which makes that durable.
    if (std::error_code ignored; fs::exists(path_, ignored)) lock_->remove(room);
}

void DataFolder::removeIfEmpty(const std::string& room) {
    std::error_code ignored;
    const fs::path folder = path_ / room;
    if (fs::is_symlink(folder, ignored)) return;
    for (fs::directory_iterator file(folder, ignored), end; file != end; file.increment(ignored)) {
        if (file->path().filename() != "lock") return;
    }
    fs::remove_all(folder, ignored);
}

Optional<fs::space_info> DataFolder::space() const {
    std::error_code error;
    const fs::space_info space = fs::space(path_, error);
    return error ? std::nullopt : Optional<fs::space_info>(space);
}

bool DataFolder::isNearlyFull() const {
    const Optional<fs::space_info> disk = space();
    return disk && disk->available < std::min<std::uintmax_t>(disk->capacity / 100, 64 << 20);
}

Moves DataFolder::readMoves() const {
    Moves moves;
    std::error_code none;
    for (const fs::directory_entry& file : fs::directory_iterator(path_ / ".moved", none)) {
        const std::string room = file.path().filename().string();
        if (isRoomName(room)) moves[room] = protocol::asText(protocol::readFile(file.path(), 256));
    }
    return moves;
}

void DataFolder::noteMove(const std::string& room, const std::string& address) {
    const fs::path folder = path_ / ".moved";
    const auto created = protocol::openFolder(folder, protocol::Access::write);
    try {
        protocol::writeFile(folder / room, Bytes(address.begin(), address.end()));
    } catch (const Error&) {
        // The room goes on here, so the file must not be there to say otherwise at a restart.
        created->remove(room);
        throw;
    }
}

void DataFolder::forgetMove(const std::string& room) {
    protocol::openFolder(path_ / ".moved", protocol::Access::write)->remove(room);
}

std::string DataFolder::oldestMove() const {
    return withFiles([&] {
        std::map<fs::file_time_type, std::string> rooms;
        for (const fs::directory_entry& file : fs::directory_iterator(path_ / ".moved")) {
            const std::string room = file.path().filename().string();
            if (!isRoomName(room) || room == "main" || fs::exists(path_ / room)) continue;
            rooms[file.last_write_time()] = room;
        }
        return rooms.empty() ? "" : rooms.begin()->second;
    });
}

std::shared_ptr<protocol::Storage> DataFolder::openEvents(bool create) {
    const fs::path folder = path_ / ".events";
    std::error_code ignored;
    // With no file, even its lock may be missing, and a full disk would refuse to make that.
    if (!create && (!fs::is_directory(folder, ignored) || fs::is_empty(folder, ignored))) {
        return nullptr;
    }
    // A data folder that someone has deleted is not made again for this.
    if (!fs::exists(path_, ignored)) throw Error(ErrorCode::io, path_.string() + " is gone");
    return protocol::openFolder(folder, protocol::Access::write);
}

std::string storeBundle(const std::string& roomFolder, Tick tick, const Bytes& bundle) {
    if (bundle.size() > maxBundleBytes) throw Error(ErrorCode::limit, "it would be too large");
    static std::mutex pruning;
    const std::scoped_lock lock(pruning);
    return withFiles([&] {
        const fs::path folder = fs::path(roomFolder) / "desyncs";
        fs::create_directory(folder);
        makeRoomForBundle(folder, bundle.size());
        const fs::path file = folder / (timeStamp() + "-tick-" + std::to_string(tick) + ".desync");
        protocol::writeFile(file.string(), bundle);
        return file.string();
    });
}

}  // namespace pawl::server

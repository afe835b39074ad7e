#include "host/data_folder.hpp"

#include <algorithm>
#include <chrono>
#include <mutex>

#include "core/names.hpp"
#include "pawl/protocol/json.hpp"

namespace pawl::server {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t maxBundles = 32;
constexpr std::uintmax_t maxBundleBytes = 256 << 20;
/// A closed room counts as at least this large, so the bound on bytes bounds their number too.
constexpr std::uintmax_t leastClosedBytes = 1 << 20;

/// Sorts by time.
std::string timeStamp() {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return std::to_string(std::chrono::duration_cast<std::chrono::microseconds>(now).count());
}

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

/// Deletes the oldest closed rooms past `maxBytes`. A folder's name ends in its time of closing.
void pruneClosed(const fs::path& folder, std::uintmax_t maxBytes) {
    std::multimap<std::string, fs::path, std::greater<>> newestFirst;
    for (const fs::directory_entry& room : fs::directory_iterator(folder)) {
        const std::string name = room.path().filename().string();
        const std::string stamp = name.substr(name.rfind('-') + 1);
        const bool ours = room.is_directory() && stamp.size() == timeStamp().size() &&
                          stamp.find_first_not_of("0123456789") == std::string::npos;
        if (ours) newestFirst.emplace(stamp, room.path());
    }
    std::uintmax_t total = 0;
    for (const auto& [stamp, room] : newestFirst) {
        std::uintmax_t bytes = 0;
        for (const fs::directory_entry& file : fs::recursive_directory_iterator(room)) {
            if (file.is_regular_file()) bytes += file.file_size();
        }
        const bool isNewest = total == 0;
        total += std::max(bytes, leastClosedBytes);
        if (total > maxBytes && !isNewest) fs::remove_all(room);
    }
}

}  // namespace

DataFolder::DataFolder(const std::string& path, std::uint64_t retainClosedBytes)
    : path_(path),
      lock_(protocol::openFolder(path, protocol::Access::write)),
      retainClosedBytes_(retainClosedBytes) {}

std::vector<std::string> DataFolder::roomNames() const {
    std::vector<std::string> names = lock_->list();
    std::erase_if(names, [&](const std::string& name) {
        std::error_code ignored;
        return !isRoomName(name) || !fs::is_directory(path_ / name, ignored);
    });
    std::ranges::sort(names);
    return names;
}

std::string DataFolder::pathOf(const std::string& room) const {
    return (path_ / room).string();
}

std::shared_ptr<protocol::Storage> DataFolder::openJournal(const std::string& room) {
    return protocol::openFolder(pathOf(room), protocol::Access::write);
}

void DataFolder::retire(const std::string& room, bool purge) {
    withFiles([&] {
        const fs::path closed = path_ / ".closed" / (room + "-" + timeStamp());
        fs::create_directories(closed.parent_path());
        fs::rename(path_ / room, closed);
        if (purge) fs::remove_all(closed);
    });
    // The name is already gone, so this only syncs the folder, which makes the rename durable.
    lock_->remove(room);
    if (purge || retainClosedBytes_ == 0) return;
    try {
        pruneClosed(path_ / ".closed", retainClosedBytes_);
    } catch (const fs::filesystem_error&) {  // NOLINT(bugprone-empty-catch): the next tries again.
    }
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

#include "host/closed_rooms.hpp"

#include <algorithm>
#include <utility>

#include "host/time_stamp.hpp"

namespace pawl::server {
namespace {

namespace fs = std::filesystem;

/// A closed room counts as at least this large, so the bound on bytes bounds their number too.
constexpr std::uintmax_t leastClosedBytes = 1 << 20;

}  // namespace

void ClosedRooms::add(const fs::path& room) {
    fs::create_directories(folder_);
    const bool known = std::exchange(knownAt_, std::nullopt) == fs::last_write_time(folder_);
    const fs::path closed = folder_ / (room.filename().string() + "-" + timeStamp());
    fs::rename(room, closed);
    if (maxBytes_ == 0) return;
    try {
        known ? measure(closed) : measureAll();
        prune();
        knownAt_ = fs::last_write_time(folder_);
    } catch (const fs::filesystem_error&) {  // NOLINT(bugprone-empty-catch): the next tries again.
    }
}

void ClosedRooms::measureAll() {
    bytes_.clear();
    totalBytes_ = 0;
    for (const fs::directory_entry& room : fs::directory_iterator(folder_)) measure(room.path());
}

void ClosedRooms::measure(const fs::path& room) {
    const std::string name = room.filename().string();
    const std::string stamp = name.substr(name.rfind('-') + 1);
    const bool ours = fs::is_directory(room) && stamp.size() == timeStamp().size() &&
                      stamp.find_first_not_of("0123456789") == std::string::npos;
    if (!ours) return;
    ++measured_;
    std::uintmax_t bytes = 0;
    for (const fs::directory_entry& file : fs::recursive_directory_iterator(room)) {
        if (file.is_regular_file()) bytes += file.file_size();
    }
    totalBytes_ += bytes_[{stamp, room}] = std::max(bytes, leastClosedBytes);
}

void ClosedRooms::prune() {
    while (totalBytes_ > maxBytes_ && bytes_.size() > 1) {
        const auto oldest = bytes_.extract(bytes_.begin());
        fs::remove_all(oldest.key().second);
        totalBytes_ -= oldest.mapped();
    }
}

}  // namespace pawl::server

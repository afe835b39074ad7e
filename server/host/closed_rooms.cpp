#include "host/closed_rooms.hpp"

#include <algorithm>
#include <utility>

#include "host/time_stamp.hpp"

namespace pawl::server {
namespace {

namespace fs = std::filesystem;

/// A closed room counts as at least this large, so the bound on bytes bounds their number too.
constexpr std::uintmax_t leastClosedBytes = 1 << 20;

bool isDigits(const std::string& text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
}

}  // namespace

std::optional<ClosedFolderName> parseClosedFolderName(const std::string& name) {
    const std::size_t dash = name.rfind('-');
    if (dash == std::string::npos) return std::nullopt;
    const std::string rest = name.substr(dash + 1);
    const std::size_t dot = rest.find('.');
    ClosedFolderName parts{name.substr(0, dash), rest.substr(0, dot),
                           dot == std::string::npos ? rest : rest.substr(dot + 1)};
    const bool ours =
        parts.stamp.size() == timeStamp().size() && isDigits(parts.stamp) && isDigits(parts.id);
    return ours ? std::optional(std::move(parts)) : std::nullopt;
}

void ClosedRooms::add(const fs::path& room, const std::string& id) {
    fs::create_directories(folder_);
    const bool known = std::exchange(knownAt_, std::nullopt) == fs::last_write_time(folder_);
    // The id was read from a file, and must not become just any path.
    const std::string suffix = isDigits(id) && id.size() <= 20 ? "." + id : "";
    const fs::path closed = folder_ / (room.filename().string() + "-" + timeStamp() + suffix);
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
    const std::optional<ClosedFolderName> name = parseClosedFolderName(room.filename().string());
    if (!name || !fs::is_directory(room)) return;
    ++measured_;
    std::uintmax_t bytes = 0;
    for (const fs::directory_entry& file : fs::recursive_directory_iterator(room)) {
        if (file.is_regular_file()) bytes += file.file_size();
    }
    totalBytes_ += bytes_[{name->stamp, room}] = std::max(bytes, leastClosedBytes);
}

void ClosedRooms::prune() {
    while (totalBytes_ > maxBytes_ && bytes_.size() > 1) {
        const auto oldest = bytes_.extract(bytes_.begin());
        fs::remove_all(oldest.key().second);
        totalBytes_ -= oldest.mapped();
    }
}

}  // namespace pawl::server

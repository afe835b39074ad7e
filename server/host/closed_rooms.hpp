// The folder of closed rooms, kept within a size. Each room is measured once, so that closing one
// costs the same however many there are.
#pragma once

#include <filesystem>
#include <map>
#include <optional>

namespace pawl::server {

/// The parts of a closed room's folder, NAME-STAMP.ID. An earlier release wrote no id.
struct ClosedFolderName {
    std::string room;
    /// The time of closing.
    std::string stamp;
    /// The stamp, if it has none.
    std::string id;
};
/// Nothing if the server did not name this folder.
std::optional<ClosedFolderName> parseClosedFolderName(const std::string& name);

class ClosedRooms {
public:
    /// `maxBytes` of 0 is no bound.
    ClosedRooms(std::filesystem::path folder, std::uint64_t maxBytes)
        : folder_(std::move(folder)), maxBytes_(maxBytes) {}

    /// Moves a room's folder here, and deletes the oldest past the bound, but never the newest.
    /// Throws filesystem_error if it cannot be moved.
    void add(const std::filesystem::path& room, const std::string& id = {});
    /// How many times a room has been measured.
    [[nodiscard]] std::uint64_t measured() const { return measured_; }

private:
    void measureAll();
    void measure(const std::filesystem::path& room);
    void prune();

    std::filesystem::path folder_;
    std::uint64_t maxBytes_;
    /// By the time of closing, and then by path.
    std::map<std::pair<std::string, std::filesystem::path>, std::uintmax_t> bytes_;
    std::uintmax_t totalBytes_ = 0;
    /// The folder's time when the sizes were last right. It differs once someone else adds or
    /// deletes a room.
    std::optional<std::filesystem::file_time_type> knownAt_;
    std::uint64_t measured_ = 0;
};

}  // namespace pawl::server

// The layout of the data folder: ROOM/ has the journal, ROOM/desyncs/ the bundles, .closed/ the
// rooms that were closed, and .moved/ROOM the address of a room that went to another server.
#pragma once

#include <filesystem>
#include <mutex>

#include "pawl/protocol/storage.hpp"

namespace pawl::server {

/// Throws Error unless it is safe as the name of a folder and in a URL.
void checkRoomName(const std::string& name);

class DataFolder {
public:
    /// Creates it if need be, and locks it. Throws Error, as do all of these.
    DataFolder(const std::string& path, std::uint64_t retainClosedBytes);

    [[nodiscard]] std::vector<std::string> roomNames() const;
    [[nodiscard]] std::string pathOf(const std::string& room) const;
    /// Takes a room's folder out of use in one step, so that a crash cannot leave half of it.
    void retire(const std::string& room, bool purge) const;
    [[nodiscard]] Optional<std::filesystem::space_info> space() const;
    [[nodiscard]] bool isNearlyFull() const;

    /// Only the newest few thousand moves are remembered.
    void noteMove(const std::string& room, const std::string& address) const;
    /// False if there was none.
    bool forgetMove(const std::string& room) const;
    /// It does not touch the disk.
    [[nodiscard]] Optional<std::string> movedTo(const std::string& room) const;

private:
    std::filesystem::path path_;
    std::unique_ptr<protocol::Storage> lock_;
    std::uint64_t retainClosedBytes_;
    mutable std::mutex movesMutex_;
    mutable std::map<std::string, std::string> moves_;
};

/// Writes a bundle into a room's desyncs/, drops the oldest past the bounds, and returns its path.
std::string storeBundle(const std::string& roomFolder, Tick tick, const Bytes& bundle);

}  // namespace pawl::server

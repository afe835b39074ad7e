// The layout of the data folder: ROOM/ has the journal, ROOM/desyncs/ the bundles, .closed/ the
// rooms that were closed, .moved/ROOM the address of a room that went to another server, and
// .events/ the event feed.
#pragma once

#include <filesystem>

#include "core/directory_host.hpp"
#include "host/closed_rooms.hpp"

namespace pawl::server {

class DataFolder final : public RoomStore {
public:
    /// Creates it if need be, and locks it. Throws Error.
    DataFolder(const std::string& path, std::uint64_t retainClosedBytes);

    // Any thread may call these four.
    [[nodiscard]] std::filesystem::path closedPath() const { return path_ / ".closed"; }
    [[nodiscard]] std::string pathOf(const std::string& room) const override;
    [[nodiscard]] Optional<std::filesystem::space_info> space() const;
    [[nodiscard]] bool isNearlyFull() const;

    [[nodiscard]] std::vector<std::string> roomNames() const override;
    std::shared_ptr<protocol::Storage> openJournal(const std::string& room) override;
    void retire(const std::string& room, const std::string& id, bool purge) override;
    void removeIfEmpty(const std::string& room) override;

    [[nodiscard]] Moves readMoves() const override;
    void noteMove(const std::string& room, const std::string& address) override;
    void forgetMove(const std::string& room) override;
    [[nodiscard]] std::string oldestMove() const override;

    std::shared_ptr<protocol::Storage> openEvents(bool create) override;

private:
    std::filesystem::path path_;
    std::unique_ptr<protocol::Storage> lock_;
    ClosedRooms closed_;
};

/// Writes a bundle into a room's desyncs/, drops the oldest past the bounds, and returns its path.
std::string storeBundle(const std::string& roomFolder, Tick tick, const Bytes& bundle);

}  // namespace pawl::server

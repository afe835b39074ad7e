// A data folder in memory, whose calls can fail, or be the last that its process makes.
#pragma once

#include "core/directory_host.hpp"
#include "simnet/disk.hpp"

namespace pawl::simnet {

class Store final : public server::RoomStore {
public:
    explicit Store(std::uint64_t seed) : random_(seed) {}

    [[nodiscard]] std::vector<std::string> roomNames() const override;
    std::shared_ptr<protocol::Storage> openJournal(const std::string& room) override;
    void retire(const std::string& room, const std::string& id, bool purge) override;
    void removeIfEmpty(const std::string& room) override;
    [[nodiscard]] std::string pathOf(const std::string& room) const override { return room; }

    [[nodiscard]] server::Moves readMoves() const override;
    void noteMove(const std::string& room, const std::string& address) override;
    void forgetMove(const std::string& room) override;
    [[nodiscard]] std::string oldestMove() const override;

    std::shared_ptr<protocol::Storage> openEvents(bool /*create*/) override { return events; }

    /// Every change that needs space fails, to the journals too.
    void setFull(bool full);
    /// The process has died in a call.
    [[nodiscard]] bool killed() const { return killed_ || events->killed(); }
    /// For a new process.
    void revive();

    std::map<std::string, std::shared_ptr<Disk>> folders;
    std::shared_ptr<Disk> events = std::make_shared<Disk>(1);
    /// The process dies in the change after this many more, which may or may not take effect.
    Optional<unsigned> changesToLive;
    /// Hears of a folder just before it is retired.
    std::function<void(const std::string& room, const Disk& folder)> onRetire;
    /// Rooms whose folders were opened or retired while something still had them open.
    std::vector<std::string> misused;

private:
    void change(const std::function<void()>& effect, bool needsSpace = true);
    void checkUnused(const std::string& room);

    Random random_;
    bool full_ = false;
    bool killed_ = false;
    /// Oldest first.
    std::vector<std::pair<std::string, std::string>> moves_;
};

}  // namespace pawl::simnet

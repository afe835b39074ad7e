// A game's backend, which follows one server's event feed through all that server's lives, and
// checks what the feed promises.
#pragma once

#include <set>

#include "core/room_directory.hpp"
#include "simnet/seeds.hpp"

namespace pawl::simnet {

class Backend {
public:
    explicit Backend(Tally& tally) : tally_(tally) {}

    /// Reads the new events. Throws if a promise is broken.
    void follow(const server::RoomDirectory& directory);
    /// Reads all that is kept, which must be as it was when it was first read.
    void reread(const server::RoomDirectory& directory) const;

    /// This room's match has finished, so the feed must come to tell of that, and of its close.
    void awaitResult(const std::string& name, const std::string& id) { awaited_[id] = name; }
    /// A purge on a full disk does not wait for the feed.
    void stopAwaiting(const std::string& name);
    [[nodiscard]] bool hasEveryResult() const;
    [[nodiscard]] bool sawFinish(const std::string& id) const { return finished_.contains(id); }
    [[nodiscard]] bool sawEveryRoomEnd() const { return open_.empty(); }

private:
    void check(const server::RoomEvent& event);

    Tally& tally_;
    std::string cursor_ = "0";
    std::vector<server::RoomEvent> seen_;
    /// The id of each open room, by name.
    std::map<std::string, std::string> open_;
    std::set<std::string> created_;
    std::set<std::string> finished_;
    /// Names by id.
    std::map<std::string, std::string> awaited_;
};

}  // namespace pawl::simnet

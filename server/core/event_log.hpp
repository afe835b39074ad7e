// The files of the event feed. Each has a header and then events, a line of JSON for each, and the
// oldest file goes when there are too many. Only the directory's jobs use this, one at a time.
#pragma once

#include <deque>

#include "core/directory_host.hpp"
#include "pawl/server/backend_types.hpp"

namespace pawl::server {

struct FeedBounds {
    /// A file is full once it has passed either.
    std::size_t fileEvents = 4096;
    std::size_t fileBytes = 4 << 20;
    std::size_t files = 4;
};

/// A room whose creation is in the feed, and whose end is not.
struct FeedRoom {
    std::string name{};
    std::string id{};
    bool finished = false;

    static constexpr auto fields() {
        return fieldList(field(0, "name", &FeedRoom::name), field(1, "id", &FeedRoom::id),
                         field(2, "finished", &FeedRoom::finished));
    }
};
/// By name.
using FeedRooms = std::map<std::string, FeedRoom>;

void applyEvent(FeedRooms& rooms, const RoomEvent& event);

class EventLog {
public:
    struct Contents {
        /// Tells this feed from that of another data folder.
        std::string feedId{};
        /// With no gap, up to the position before `next`.
        std::deque<RoomEvent> events{};
        std::uint64_t next = 1;
        FeedRooms rooms{};
    };

    EventLog(RoomStore& store, const FeedBounds& bounds) : store_(store), bounds_(bounds) {}

    /// Call it first. `newFeedId` is for a feed that has no file yet. Damage loses the events up to
    /// it. Throws Error if a file cannot be read.
    Contents load(std::string newFeedId);
    /// Writes and syncs them, and returns the oldest position that is still kept. If it throws
    /// Error, call it again with the same events first.
    std::uint64_t append(std::span<const RoomEvent> events);

private:
    struct File {
        /// The position that it starts at, which is its name.
        std::uint64_t first = 0;
        std::size_t events = 0;
        /// Up to the end of its last sound line.
        std::size_t bytes = 0;
    };

    void loadFile(File& file, Contents& contents) const;
    void removeOldFiles();

    RoomStore& store_;
    const FeedBounds bounds_;
    /// Null until there is something to write.
    std::shared_ptr<protocol::Storage> storage_;
    std::deque<File> files_;
    /// The last file may have bytes past its last sound line.
    bool needsTrim_ = true;
    std::string feedId_;
    FeedRooms rooms_;
};

}  // namespace pawl::server

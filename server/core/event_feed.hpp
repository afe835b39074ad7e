// The events of a server's rooms, in order, for a backend to follow. An event is shown only once it
// is synced, so a position never names two events. It is a part of the directory, and is called as
// that is.
//
// The feed knows which rooms it has told of and not yet ended. So after a crash the directory need
// only say what it finds, and each `created`, `finished`, `closed` and `moved` is told once.
#pragma once

#include <exception>

#include "core/event_log.hpp"

namespace pawl::server {

class EventFeed {
public:
    using Done = std::function<void(const std::exception_ptr& failure)>;

    /// A page ends once it has passed either.
    static constexpr std::size_t pageEvents = 256;
    static constexpr std::size_t pageBytes = 1 << 20;
    /// While this many wait for the disk, only `finished` is added.
    static constexpr std::size_t maxUnstored = 16'384;

    EventFeed(DirectoryHost& host, RoomStore& store, const FeedBounds& bounds)
        : host_(host), log_(store, bounds) {}

    /// Call `load` from a job, and then `open` with what it gave, before anything else.
    EventLog::Contents load() { return log_.load(std::to_string(host_.unixMicros())); }
    void open(EventLog::Contents contents) { stored_ = std::move(contents); }

    /// These three add nothing that the feed already has.
    void noteRoom(const std::string& name, const std::string& id, Tick tick);
    void noteNews(const std::string& name, const RoomNews& news);
    /// `movedTo` is empty for a close.
    void noteEnd(const std::string& name, Tick tick, const std::string& movedTo);
    /// Calls `done` once all that has been noted is synced, or a write has failed.
    void whenStored(Done done);
    /// Tries again after a failed write.
    void flush();

    [[nodiscard]] const FeedRooms& rooms() const { return stored_.rooms; }
    /// Empty if it has no such room.
    [[nodiscard]] std::string idOf(const std::string& name) const;
    [[nodiscard]] bool hasFinished(const std::string& name) const;
    [[nodiscard]] bool writing() const { return writing_; }
    /// `after` is a cursor, or "now", or empty for the oldest event that is kept. Throws Error:
    /// `invalid` if it is none of these, and `outOfRange` if events after it cannot be given.
    [[nodiscard]] EventPage read(const std::string& after) const;

private:
    void add(RoomEvent event);
    void finishWriting(std::size_t count, std::uint64_t oldest, const std::exception_ptr& failure);
    [[nodiscard]] std::uint64_t positionOf(const std::string& after) const;

    DirectoryHost& host_;
    EventLog log_;
    /// Its `rooms` count the unstored events too.
    EventLog::Contents stored_;
    std::deque<RoomEvent> unstored_;
    /// Each with the position that it waits for.
    std::deque<std::pair<std::uint64_t, Done>> waiters_;
    bool writing_ = false;
    bool failing_ = false;
};

}  // namespace pawl::server

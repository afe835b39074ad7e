// The directory's side of the event feed, and of a room that closes because its match has finished.
#include "core/room_directory.hpp"

namespace pawl::server {

std::string RoomDirectory::newRoomId() {
    lastRoomId_ = std::max(lastRoomId_ + 1, host_.unixMicros());
    return std::to_string(lastRoomId_);
}

RoomOpening RoomDirectory::openingOf(Entry& entry) {
    RoomListeners listeners{[this, &entry] { roomEnded(entry); },
                            [this, &entry](const RoomNews& news) { hear(entry, news); }};
    return {host_, store_, entry.name, std::move(listeners), newRoomId()};
}

void RoomDirectory::startRoom(Entry& entry) {
    const RoomInfo info = entry.info();
    feed_.noteRoom(entry.name, info.id, info.tick);
    if (info.state == wire::RoomState::diskFailed) {
        feed_.noteNews(entry.name, {RoomNews::Kind::paused, info.tick, info.message});
    }
    // This takes no tick, but a room that had finished before a crash says so again.
    entry.room->visit([](Room& room, Time now) { room.wake(now, 0); });
}

void RoomDirectory::noteMissingRooms(const std::vector<std::string>& names) {
    FeedRooms missing = feed_.rooms();
    for (const std::string& name : names) missing.erase(name);
    for (const auto& [name, room] : missing) feed_.noteEnd(name, 0, movedTo(name).value_or(""));
}

void RoomDirectory::hear(Entry& entry, const RoomNews& news) {
    feed_.noteNews(entry.name, news);
    if (news.kind == RoomNews::Kind::finished && isOpen()) closeFinished(entry.name);
}

void RoomDirectory::closeFinished(const std::string& name) {
    const auto start = [this](Entry& entry) {
        // An earlier request may have closed it, and a later one made another of its name.
        if (!feed_.hasFinished(entry.name)) return finish(entry, entry.stage);
        startClosing(entry, wire::CloseReason::roomClosed, false);
    };
    const auto done = [this, report = failureLogger(name)](const std::exception_ptr& failure) {
        // The next start closes it.
        if (isOpen()) report(failure);
    };
    enqueue(name, {Time::max(), start, done});
}

void RoomDirectory::retryClosingFinished(Entry& entry, Time now) {
    constexpr Time retryDelay = std::chrono::seconds(5);
    if (entry.busy() || !feed_.hasFinished(entry.name) || now < entry.nextClose) return;
    entry.nextClose = now + retryDelay;
    closeFinished(entry.name);
}

void RoomDirectory::retire(Entry& entry) {
    if (!feed_.hasFinished(entry.name)) return retireFolder(entry);

    // Until the feed has the result, only the folder can bring it back after a crash.
    entry.stage = Stage::retiring;
    feed_.whenStored([this, &entry](const std::exception_ptr& failure) {
        // A purge must work on a full disk.
        if (!failure || entry.purge) return retireFolder(entry);
        finish(entry, entry.room ? Stage::stopped : Stage::damaged, failure);
        runQueue(entry);
    });
}

EventPage RoomDirectory::events(const std::string& after) const {
    if (phase_ == Phase::starting) throw Error(ErrorCode::io, "the server is starting");
    return feed_.read(after);
}

}  // namespace pawl::server

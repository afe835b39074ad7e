// All that the directory of rooms needs from the world outside. The server implements it with
// threads and files, and the seeded simulator with fakes.
#pragma once

#include <map>

#include "core/room.hpp"

namespace pawl::server {

/// A running room, as it is reached from outside its own thread.
class RoomHandle {
public:
    RoomHandle() = default;
    RoomHandle(const RoomHandle&) = delete;
    RoomHandle(RoomHandle&&) = delete;
    RoomHandle& operator=(const RoomHandle&) = delete;
    RoomHandle& operator=(RoomHandle&&) = delete;
    virtual ~RoomHandle() = default;

    /// Runs `action` later, as one of the room's events, or drops it if the room has ended. Actions
    /// run in the order given.
    virtual void visit(std::function<void(Room&, Time now)> action) = 0;
    /// As of the room's last tick or change of state.
    [[nodiscard]] virtual RoomInfo info() const = 0;
    /// Brings `info` up to date, from within an event, so that whoever is answered sees its effect.
    virtual void publishInfo() = 0;
    /// How long the event that the room is in has taken so far; zero between events.
    [[nodiscard]] virtual Time busyFor() const = 0;
};

/// Where each room that has left this server went, as HOST:PORT.
using Moves = std::map<std::string, std::string>;

/// What the data folder keeps of rooms. A call may wait for the disk, and throws Error if it fails.
class RoomStore {
public:
    RoomStore() = default;
    RoomStore(const RoomStore&) = delete;
    RoomStore(RoomStore&&) = delete;
    RoomStore& operator=(const RoomStore&) = delete;
    RoomStore& operator=(RoomStore&&) = delete;
    virtual ~RoomStore() = default;

    /// Of every room that has a folder, with those likely to recover soonest first.
    [[nodiscard]] virtual std::vector<std::string> roomNames() const = 0;
    /// Creates the room's folder if need be, and holds its lock.
    virtual std::shared_ptr<protocol::Storage> openJournal(const std::string& room) = 0;
    /// Takes a room's folder out of use, if it is still there. A crash leaves a sound journal, or
    /// none. A purge needs no free space. `id` is the room's, and may be empty.
    virtual void retire(const std::string& room, const std::string& id, bool purge) = 0;
    /// Removes the folder if it holds nothing but its lock, which has been let go. It never throws.
    virtual void removeIfEmpty(const std::string& room) = 0;
    /// For messages. It does not touch the disk.
    [[nodiscard]] virtual std::string pathOf(const std::string& room) const = 0;

    [[nodiscard]] virtual Moves readMoves() const = 0;
    /// If it throws, the move is not on the disk.
    virtual void noteMove(const std::string& room, const std::string& address) = 0;
    virtual void forgetMove(const std::string& room) = 0;
    /// The room that moved longest ago, or empty. It is never "main", nor a room that still has a
    /// folder: without its move, the next start would run either of those here as well.
    [[nodiscard]] virtual std::string oldestMove() const = 0;

    /// The event feed's folder. Null if there is none, unless `create` is set.
    virtual std::shared_ptr<protocol::Storage> openEvents(bool create) = 0;
};

/// The host posts each of these as an event of the directory's.
struct RoomListeners {
    /// The room has finished, and let go of its journal.
    std::function<void()> onEnded;
    OnNews onNews;
};

enum class JobOrder : std::uint8_t {
    /// Such jobs run one at a time, in the order given.
    inTurn,
    /// Beside any other job. It may touch only its own room's folder.
    parallel,
};

/// None of these may call back into the directory before it returns.
class DirectoryHost {
public:
    DirectoryHost() = default;
    DirectoryHost(const DirectoryHost&) = delete;
    DirectoryHost(DirectoryHost&&) = delete;
    DirectoryHost& operator=(const DirectoryHost&) = delete;
    DirectoryHost& operator=(DirectoryHost&&) = delete;
    virtual ~DirectoryHost() = default;

    /// Runs `job` away from the directory. Only jobs use the RoomStore.
    virtual void offload(JobOrder order, std::function<void()> job) = 0;
    /// From a job or a room: runs `event` as one of the directory's own, in the order given.
    virtual void post(std::function<void()> event) = 0;

    /// From a job. Makes a room, which writes its first keyframe and then waits for its first
    /// `visit`.
    virtual std::shared_ptr<RoomHandle> launch(const std::string& name,
                                               std::shared_ptr<protocol::Storage> journal,
                                               RoomStart start, RoomListeners listeners) = 0;

    /// The time of day, which only labels rooms and events. Jobs may call it too.
    [[nodiscard]] virtual std::uint64_t unixMicros() const = 0;
    /// What rooms have used so far, with their sockets, journals and snapshots.
    [[nodiscard]] virtual Time processorTimeOfRooms() const { return {}; }

    /// `room` is empty for a line about the whole server.
    virtual void log(LogLevel level, const std::string& room, Optional<Tick> tick,
                     const std::string& message) = 0;
};

}  // namespace pawl::server

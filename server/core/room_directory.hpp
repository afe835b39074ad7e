// A server's rooms by name, and their life cycle. Like a room, the directory does no I/O and reads
// no clock: its host makes one call at a time, and it acts through DirectoryHost.
//
// Each name is in one stage. Those in brackets wait for the disk or for the room, and further
// requests for that name, and no other, queue behind them.
//
//   absent -> [creating] or [recovering] -> open              create; resume
//   open -> [closing] -> [retiring] -> absent                 close
//   open -> [closing], as above                               its match finishes
//   open -> [checkingEmpty] -> [closing], or open again       close when empty
//   open -> held -> [notingMove] -> [closing]                 export; hand over
//   held -> open                                              cancel, or the hold expires
//   open, held -> [stopping] -> stopped                       the server stops
//
// A room that cannot be resumed is `damaged`, and one whose folder cannot be retired is `stopped`.
// Closing either tries to retire its folder.
#pragma once

#include <atomic>
#include <deque>
#include <exception>

#include "core/event_feed.hpp"
#include "core/load_gauge.hpp"
#include "core/room_opening.hpp"

namespace pawl::server {

struct DirectorySettings {
    std::uint32_t maxRooms = 2048;
    /// A room that has had no client for this long is closed. 0 is never.
    Time closeEmptyAfter{};
    /// If the server's options define "main", they replace the settings in its journal.
    Optional<RoomSettings> mainSettings{};
    /// Past this many moves, the oldest is forgotten.
    std::size_t maxMoves = 4096;
    /// In the limit on open files. Unlike `maxRooms`, it holds for resumed rooms too.
    std::uint32_t roomsThatFit = UINT32_MAX;
    FeedBounds feed{};
    /// It never holds for resumed rooms.
    LoadLimit load{};
};

class RoomDirectory {
public:
    /// While it is `recovering`, it already serves each room that is ready, and takes new ones.
    enum class Phase : std::uint8_t { starting, recovering, serving, stopping };
    /// Ends a request, with null for success. It must not call the directory. It is destroyed
    /// without a call if the room fails or ends while an export waits for its journal.
    using Done = std::function<void(const std::exception_ptr& failure)>;

    /// A request fails if this many are already queued for its room, or once it has queued so long.
    static constexpr std::size_t maxQueuedRequests = 64;
    static constexpr Time maxQueueTime = std::chrono::seconds(60);
    /// For this long, load is set aside for the clients of a new room that has had none.
    static constexpr Time clientsPatience = std::chrono::seconds(10);

    RoomDirectory(DirectoryHost& host, RoomStore& store, const DirectorySettings& settings)
        : host_(host), store_(store), settings_(settings), feed_(host, store, settings.feed) {}

    /// Resumes every room in the store, side by side. Call it first, and `serve` once it is done.
    /// `listed` is called before that, once it knows which rooms there are.
    void resumeAll(Done listed, Done done);
    /// It is done once the recovery of this name, and any earlier request for it, is over.
    void whenIdle(const std::string& name, Done done);
    void serve();
    /// Refuses new rooms from now on. It is done once those that were being created are listed.
    void drain(Done done);
    /// From now on "main" is closed when empty even if no client has ever come.
    void stopAwaitingMain() { awaitingMain_ = false; }
    /// It is done once every room has finished. Their folders stay, for the next start.
    void stop(Done done);
    /// Call it about twice a second. It ends expired holds and requests, closes empty rooms, weighs
    /// the load, and tries again what a failed disk has put off.
    void sweep(Time now);

    /// `give`, if it is set, is called with the new room just before a successful `done`.
    void create(const std::string& name, RoomStart start, Time now, Done done,
                std::function<void(RoomInfo)> give = {});
    /// For a name that has moved away, this forgets where to.
    void close(const std::string& name, bool purge, Time now, Done done);

    // A move, from the old server's side, is an export and then a hand-over or a cancel. Nothing of
    // it is on disk before the hand-over, so a crash or silence cancels it too.
    /// Holds the room still for `patience`. `give` is called just before a successful `done`.
    void exportRoom(const std::string& name, Time patience, std::function<void(RoomExport)> give,
                    Time now, Done done);
    void cancelExport(const std::string& name, Time now, Done done);
    /// Closes a room that was exported at `tick`, and sends its clients, later ones too, to
    /// `address`. It may be repeated.
    void handOver(const std::string& name, const std::string& address, Tick tick, Time now,
                  Done done);

    [[nodiscard]] Phase phase() const { return phase_; }
    [[nodiscard]] bool isOpen() const {
        return phase_ == Phase::recovering || phase_ == Phase::serving;
    }
    [[nodiscard]] bool draining() const { return draining_; }
    /// It is draining, and has no room, nor one on its way, and the feed has told of the last.
    [[nodiscard]] bool drained() const { return draining_ && entries_.empty() && !feed_.writing(); }
    /// These two are as in LoadGauge. No room is created while it is overloaded.
    [[nodiscard]] double load() const { return gauge_.load(); }
    [[nodiscard]] bool overloaded() const { return gauge_.overloaded(); }
    [[nodiscard]] std::uint64_t refusedForLoad() const { return refusedForLoad_; }
    /// No room is created past this many.
    [[nodiscard]] std::uint32_t capacity() const {
        return std::min(settings_.maxRooms, settings_.roomsThatFit);
    }
    /// Not counting the "main" that it started with.
    [[nodiscard]] std::uint64_t createdCount() const { return created_; }

    /// Throws Error unless the directory is open, and the room is there and was resumed.
    [[nodiscard]] std::shared_ptr<RoomHandle> room(const std::string& name) const;
    /// The room for a client that asks for `name`, or the reason to turn it away.
    [[nodiscard]] std::variant<std::shared_ptr<RoomHandle>, wire::Goodbye> route(
        const std::string& name) const;
    /// In any phase. Null if there is none.
    [[nodiscard]] std::shared_ptr<RoomHandle> find(const std::string& name) const;
    [[nodiscard]] std::vector<std::shared_ptr<RoomHandle>> rooms() const;
    /// These three include rooms that could not be resumed. `info` throws Error for a missing one,
    /// and for one that is recovering, which the list shows as paused.
    [[nodiscard]] RoomInfo info(const std::string& name) const;
    [[nodiscard]] std::vector<RoomInfo> list() const;
    [[nodiscard]] std::size_t count() const;
    /// Over all rooms, closed ones too.
    [[nodiscard]] RoomCounters totals() const;
    [[nodiscard]] bool isExported(const std::string& name) const;
    [[nodiscard]] Optional<std::string> movedTo(const std::string& name) const;
    /// As EventFeed::read. It also throws Error while the directory is starting.
    [[nodiscard]] EventPage events(const std::string& after) const;
    /// After `stop`: what is wrong with a room that has not finished, or not synced all its ticks.
    [[nodiscard]] Optional<std::string> unsyncedRoom() const;

private:
    enum class Stage : std::uint8_t {
        absent,
        open,
        held,
        stopped,
        damaged,
        // The rest have a request in progress.
        creating,
        recovering,
        notingMove,
        forgettingMove,
        checkingEmpty,
        closing,
        retiring,
        stopping,
    };
    struct Entry;
    /// Starts a request, or throws to refuse it. It leads to one call of `finish`.
    using Start = std::function<void(Entry&)>;
    struct Request {
        Time expires{};
        Start start{};
        Done done{};
    };
    struct Hold {
        /// Tells a late answer from the room apart from one for this hold.
        std::uint64_t number = 0;
        Time expires{};
        /// Of the export, once the room has given it.
        Optional<Tick> tick{};
    };
    struct Entry {
        std::string name{};
        Stage stage = Stage::absent;
        std::shared_ptr<RoomHandle> room{};
        /// Why it could not be resumed.
        Optional<std::string> damage{};
        Hold hold{};
        /// For the close in progress.
        bool purge = false;
        /// When a sweep last found it in use, and how many clients had joined by then.
        Optional<Time> lastUsed{};
        std::uint64_t joins = 0;
        /// When a sweep may next try to close it for having finished.
        Time nextClose{};
        /// Until when a new room is expected to get its first client.
        Time clientsDueBy = Time::min();
        /// Of the request in progress.
        Done done{};
        std::deque<Request> queue{};

        [[nodiscard]] bool busy() const { return stage >= Stage::creating; }
        [[nodiscard]] bool running() const { return stage == Stage::open || stage == Stage::held; }
        [[nodiscard]] bool listed() const { return room || damage || stage == Stage::recovering; }
        [[nodiscard]] RoomInfo info() const;
    };

    void submit(const std::string& name, Time now, Done done, Start start);
    void enqueue(const std::string& name, Request request);
    /// Starts queued requests until one has to wait, and drops an entry that is left absent.
    void runQueue(Entry& entry);
    /// Answers the request in progress.
    static void finish(Entry& entry, Stage stage, const std::exception_ptr& failure = {});
    /// For a request that nobody waits for.
    Done failureLogger(const std::string& name);
    /// Runs `work` as a job, and then `then` as an event, with what the work threw.
    void offload(std::function<void()> work, Done then, JobOrder order = JobOrder::inTurn);
    /// The same while `entry` waits in `stage`. Its queue goes on after `then`.
    void offload(Entry& entry, Stage stage, std::function<void()> work, Done then);

    RoomOpening openingOf(Entry& entry);
    /// Tells the feed of a room that was created or resumed, and lets it run.
    void startRoom(Entry& entry);
    void resume(Entry& entry);
    void markDamaged(Entry& entry, const std::string& damage);
    void startCreating(Entry& entry, const std::shared_ptr<RoomStart>& start,
                       const std::function<void(RoomInfo)>& give);
    void hold(Entry& entry, Time expires, const std::function<void(RoomExport)>& give);
    void release(Entry& entry, const Done& done);
    void noteMove(Entry& entry, const std::string& address);
    void forgetMove(Entry& entry);
    void noteUse(Entry& entry, Time now);
    void closeIfStillEmpty(Entry& entry);
    void startClosing(Entry& entry, wire::CloseReason reason, bool purge);
    void roomEnded(Entry& entry);
    void retire(Entry& entry);
    void retireFolder(Entry& entry);

    // For the feed and for finished matches.
    std::string newRoomId();
    /// Ends, in the feed, each room that a crash left there and that is not among `names`.
    void noteMissingRooms(const std::vector<std::string>& names);
    void hear(Entry& entry, const RoomNews& news);
    void closeFinished(const std::string& name);
    void retryClosingFinished(Entry& entry, Time now);

    void weighLoad(Time now);
    void refuseIfOverloaded(const std::string& name);
    void refuseIfTakingNoRooms() const;
    /// Rooms that have files open, or soon will.
    [[nodiscard]] std::size_t openCount() const;
    /// Throws Error unless it is listed.
    [[nodiscard]] const Entry& listedEntry(const std::string& name) const;
    /// Throws Error unless `entry` has a room that is still running.
    void requireRunning(const Entry& entry) const;

    DirectoryHost& host_;
    RoomStore& store_;
    const DirectorySettings settings_;
    EventFeed feed_;
    LoadGauge gauge_{settings_.load};
    std::uint64_t refusedForLoad_ = 0;
    std::uint64_t lastRoomId_ = 0;
    Phase phase_ = Phase::starting;
    /// For jobs, so that no recovery starts only to be stopped.
    std::atomic<bool> stopping_ = false;
    bool draining_ = false;
    bool awaitingMain_ = true;
    /// An entry that is busy or has a room is never dropped, so jobs and rooms may refer to it.
    std::map<std::string, Entry> entries_;
    Moves moves_;
    std::uint64_t created_ = 0;
    std::uint64_t holds_ = 0;
    RoomCounters closedTotals_;
};

}  // namespace pawl::server

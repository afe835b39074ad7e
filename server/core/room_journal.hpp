// Gets a room's ticks onto the disk, in order. Appends happen on the room's thread, since they only
// reach the page cache; syncs and keyframes happen off it. While a keyframe is being made, the
// ticks after it go to a pending file, so they need not wait. What fails is kept and tried again.
#pragma once

#include "core/room_jobs.hpp"
#include "core/room_report.hpp"
#include "core/timeline.hpp"
#include "pawl/protocol/journal.hpp"

namespace pawl::server {

class RoomJournal {
public:
    RoomJournal(Timeline& timeline, RoomJobs& jobs, RoomReport& report,
                std::shared_ptr<protocol::Storage> storage, const RoomSettings& settings);

    /// Writes the first keyframe on the calling thread. If that fails, `error` says so.
    void open(protocol::Keyframe header, Time now);
    void add(const protocol::TickRecord& record, protocol::ByteView packedCommands);
    /// Of the world as it is now. `header` is all but the snapshot.
    void addKeyframe(protocol::Keyframe header);

    /// Does what it can of the writing, and starts a sync if one is due. `unwatched` says that
    /// nothing moves and nobody listens, so ticks with no commands may wait longer.
    void pump(Time now, bool unwatched);
    /// Makes the next `pump` sync.
    void hurry() { syncDelay_ = {}; }
    [[nodiscard]] Optional<Time> nextPump() const;

    [[nodiscard]] Tick written() const { return written_; }
    [[nodiscard]] Tick durable() const { return durable_; }
    /// The last tick that clients may hear of.
    [[nodiscard]] Tick safe() const { return strict_ ? durable_ : written_; }
    [[nodiscard]] std::size_t queuedBytes() const { return queuedBytes_; }
    /// Empty while the disk works.
    [[nodiscard]] const std::string& error() const { return error_; }
    /// The room must not step until the disk has caught up.
    [[nodiscard]] bool congested() const;
    [[nodiscard]] bool hasWritten(std::uint64_t keyframes) const {
        return keyframesDone_ >= keyframes;
    }
    /// How many keyframes have been added so far.
    [[nodiscard]] std::uint64_t keyframes() const { return keyframesAdded_; }
    [[nodiscard]] Tick lastKeyframe() const { return lastKeyframe_; }
    [[nodiscard]] std::size_t bytesSinceKeyframe() const { return bytesSinceKeyframe_; }

private:
    /// Shared with jobs, which may outlive the room.
    struct Disk {
        Disk(std::shared_ptr<protocol::Storage> folder, protocol::Retention retention)
            : storage(std::move(folder)), writer(*storage, retention) {}
        std::shared_ptr<protocol::Storage> storage;
        protocol::JournalWriter writer;
    };
    struct KeyframeJob {
        protocol::Keyframe keyframe;
        Optional<WorldCopy> world;
        Bytes record{};
        void pack();
    };
    /// The records of the ticks up to `tick`, which are not yet in a segment, and the keyframe that
    /// must come before them. Only the first in the queue can be without one.
    struct Item {
        std::shared_ptr<KeyframeJob> keyframe{};
        std::uint64_t keyframeNumber = 0;
        Tick tick = 0;
        Bytes records{};
        /// The pending file, which holds as many of `records` as have been written so far.
        std::shared_ptr<protocol::AppendFile> pending{};
    };
    enum class KeyframePhase : std::uint8_t { none, packing, writing };

    void writeSegment(Time now);
    void writePending(Time now);
    void noteWritten(Tick tick, Time now);
    void startPacking();
    void startKeyframe();
    void finishKeyframe(Time now, const std::string& error);
    void startSync(Time started);
    void fail(Time now, const std::string& error);
    void recover();

    Timeline& timeline_;
    RoomJobs& jobs_;
    RoomReport& report_;
    std::shared_ptr<Disk> disk_;
    bool strict_;
    std::deque<Item> queue_;
    std::size_t queuedBytes_ = 0;
    std::uint64_t keyframesAdded_ = 0;
    std::uint64_t keyframesDone_ = 0;
    /// While it is `writing`, the writer belongs to another thread.
    KeyframePhase phase_ = KeyframePhase::none;
    /// Pending files whose ticks are in a segment too. They go once that is synced.
    std::vector<std::string> spentFiles_;
    bool syncRunning_ = false;

    Tick written_;
    Tick durable_ = 0;
    Tick lastKeyframe_ = 0;
    Tick lastCommands_ = 0;
    std::size_t bytesSinceKeyframe_ = 0;
    /// The time of the oldest write that no sync has started on.
    Optional<Time> dirtySince_;
    Time syncDelay_ = Time::max();

    std::string error_;
    Time retryAt_{};
};

}  // namespace pawl::server

// Hosts the RoomDirectory, with a real data folder and threads. Any thread may use it, and a call
// that changes something waits for the result. Server documents the operations.
#pragma once

#include <condition_variable>

#include "core/room_directory.hpp"
#include "host/data_folder.hpp"
#include "host/descriptors.hpp"
#include "host/room_runner.hpp"

namespace pawl::server {

class Rooms final : private DirectoryHost {
public:
    using Phase = RoomDirectory::Phase;

    Rooms(const ServerOptions& options, const DescriptorShares& shares, DataFolder& folder,
          Threads& threads, const Log& log, Meters& meters);

    /// Resumes every room in the data folder, and creates "main" if it is asked for and missing.
    /// Other threads may use the rooms that are ready before it returns.
    void open();
    void drain();
    void stopAwaitingMain();
    /// False if some room has not finished in time.
    [[nodiscard]] bool stop();
    /// See RoomDirectory::sweep.
    void sweep();

    /// Returns the room as it began, since its match may be over by the time that this returns.
    RoomInfo create(const std::string& name, RoomStart start);
    void close(const std::string& name, bool purge);
    /// Holds the room still for `patience`, and returns it as a journal of one keyframe.
    Bytes exportRoom(const std::string& name, Time patience);
    void cancelExport(const std::string& name);
    void handOver(const std::string& name, const std::string& address, Tick tick);
    /// As EventFeed::read, but waits up to `patience` for an event, or until the rooms have
    /// stopped.
    [[nodiscard]] EventPage events(const std::string& after, Time patience) const;

    /// Calls one of the directory's const members, none of which waits for a room or the disk.
    template <class Question, class... Arguments>
    [[nodiscard]] auto ask(Question question, const Arguments&... arguments) const {
        const std::scoped_lock lock(mutex_);
        return std::invoke(question, directory_, arguments...);
    }
    [[nodiscard]] Phase phase() const { return ask(&RoomDirectory::phase); }
    [[nodiscard]] bool draining() const { return ask(&RoomDirectory::draining); }
    [[nodiscard]] bool overloaded() const { return ask(&RoomDirectory::overloaded); }
    [[nodiscard]] std::size_t count() const { return ask(&RoomDirectory::count); }
    [[nodiscard]] std::vector<RoomInfo> list() const { return ask(&RoomDirectory::list); }
    [[nodiscard]] RoomInfo info(const std::string& name) const {
        return ask(&RoomDirectory::info, name);
    }
    /// For a request, so it throws for a room that is stuck.
    [[nodiscard]] std::shared_ptr<RoomHandle> room(const std::string& name) const;

    /// Hands the connection to its room, or else returns the reason to turn it away.
    Optional<wire::Goodbye> admit(std::shared_ptr<Connection> connection,
                                  Admission admission) const;

    [[nodiscard]] const DataFolder& folder() const { return folder_; }
    [[nodiscard]] Meters& meters() const { return meters_; }

private:
    /// How a request ended. Calling it throws what the request failed with, if it did.
    using Verdict = std::function<void()>;

    void offload(JobOrder order, Task job) override;
    void post(Task event) override;
    std::shared_ptr<RoomHandle> launch(const std::string& name,
                                       std::shared_ptr<protocol::Storage> journal, RoomStart start,
                                       RoomListeners listeners) override;
    [[nodiscard]] std::uint64_t unixMicros() const override;
    [[nodiscard]] Time processorTimeOfRooms() const override;
    void log(LogLevel level, const std::string& room, Optional<Tick> tick,
             const std::string& message) override;

    std::future<Verdict> request(const std::function<void(RoomDirectory::Done)>& start);
    /// The same, and waits for it as `await` does.
    void requestOf(const std::string& name, const std::function<void(RoomDirectory::Done)>& start);
    void openMain();
    void countRecoveries(int change);

    const ServerOptions& options_;
    DataFolder& folder_;
    Threads& threads_;
    const Log& log_;
    Meters& meters_;

    /// `makeRules` is promised one call at a time.
    std::mutex makingRules_;
    const std::uint32_t maxRecoveries_;

    /// Told of each of the directory's events.
    mutable std::condition_variable changed_;
    /// Guards the next four, and is never held while waiting.
    mutable std::mutex mutex_;
    bool stopped_ = false;
    RoomDirectory directory_;
    /// An event's log lines and answers. They run after the lock is released, because an
    /// embedder's log function may block, or ask about rooms.
    std::vector<Task> afterEvent_;
    /// Running or waiting for a thread.
    std::uint32_t recoveries_ = 0;
    /// These run the directory's jobs. They are last, so that they end before what those use.
    EventLoop folderThread_;
    EventLoop recoveryThreads_;
};

}  // namespace pawl::server

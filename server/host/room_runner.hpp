// Hosts one Room on a strand, with real sockets, a real clock and worker threads.
#pragma once

#include <mutex>
#include <unordered_map>

#include "core/directory_host.hpp"
#include "core/handshake.hpp"
#include "core/read_plan.hpp"
#include "host/finished_jobs.hpp"
#include "host/log.hpp"
#include "host/meters.hpp"
#include "host/threads.hpp"
#include "net/connection.hpp"

namespace pawl::server {

class RoomRunner final : public RoomHost,
                         public RoomHandle,
                         public Connection::Owner,
                         public std::enable_shared_from_this<RoomRunner> {
public:
    /// Writes the first keyframe on the calling thread. Nothing runs until the first `visit`.
    /// `onEnded` is called once the room has finished and let go of its folder.
    RoomRunner(Threads& threads, const Log& log, Meters& meters, RoomSetup setup, RoomStart start,
               Task onEnded);

    /// From any thread.
    void adopt(std::shared_ptr<Connection> connection, Admission admission);

    void visit(std::function<void(Room&, Time now)> action) override;
    [[nodiscard]] RoomInfo info() const override;
    void publishInfo() override;
    [[nodiscard]] Time busyFor() const override;

private:
    struct Peer {
        std::shared_ptr<Connection> connection;
        ReadPlan plan{};
        bool deferred = false;
    };

    void send(ConnectionId connection, Frame frame) override;
    [[nodiscard]] std::size_t backlogBytes(ConnectionId connection) const override;
    void close(ConnectionId connection) override;
    void offload(JobKind kind, Task work, std::function<void(Time now)> done) override;
    void log(LogLevel level, Tick tick, std::string_view message) override;
    void notePing(ConnectionId connection, Time now) override;
    void noteRefusedCommand(ErrorCode reason) override { meters_.refusedCommand(reason); }
    void noteRefusedClient(wire::CloseReason reason) override { meters_.refusedConnection(reason); }
    void noteDroppedClient(wire::CloseReason reason) override { meters_.droppedClient(reason); }
    void noteLag(Time behind) override { meters_.sawLag(behind); }

    bool onFrame(Connection& connection, protocol::ByteView frame) override;
    void onFramesDone() override { afterEvent(); }
    void onDrained(Connection& connection) override;
    void onEnded(Connection& connection, const std::string& malformed) override;

    void wake();
    /// Reads the sockets that were left for the tick.
    void collect();
    /// Chooses which sockets to leave for the next tick.
    void planReads(Time now);
    /// Tells the room of the jobs that have finished, and chooses whether the next may wait.
    void takeJobs(Time now);
    void afterEvent();

    Threads& threads_;
    const Log& log_;
    Meters& meters_;
    const std::string name_;
    const Time maxTickTime_;
    const Task onEnded_;
    const Staggers::Place place_;
    Strand strand_;
    Timer timer_;
    Optional<Time> timerSetFor_;
    std::unordered_map<ConnectionId, Peer> peers_;
    std::vector<std::shared_ptr<Connection>> deferred_;
    /// The sockets are being read for a tick, which will flush what they cause.
    bool collecting_ = false;
    std::vector<std::shared_ptr<Connection>> unflushed_;
    FinishedJobs finishedJobs_;
    bool jobsWait_ = false;
    /// With strict durability, clients are waiting for each sync.
    const bool strict_;
    /// Null once it has ended.
    std::unique_ptr<Room> room_;
    Time lastTickTime_{};
    unsigned slowTicks_ = 0;
    /// Zero between the events that can take a tick.
    std::atomic<Time> busySince_{};

    mutable std::mutex infoMutex_;
    RoomInfo info_;
};

}  // namespace pawl::server

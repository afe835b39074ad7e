// Hosts one Room on a strand, with real sockets, a real clock and worker threads.
#pragma once

#include <future>
#include <mutex>
#include <unordered_map>

#include "core/handshake.hpp"
#include "core/room.hpp"
#include "host/log.hpp"
#include "host/meters.hpp"
#include "net/connection.hpp"

namespace pawl::server {

/// A heavy room holds one thread of `rooms` at a time, and the others go on around it.
struct Threads {
    Threads(unsigned roomThreads, const Log& log);
    Threads(const Threads&) = delete;
    Threads(Threads&&) = delete;
    Threads& operator=(const Threads&) = delete;
    Threads& operator=(Threads&&) = delete;
    ~Threads() { stop(); }
    void stop();

    EventLoop rooms;
    EventLoop disk;
    EventLoop compute;
    std::atomic<std::uint64_t> roomsStarted = 0;
};

class RoomRunner final : public RoomHost,
                         public Connection::Owner,
                         public std::enable_shared_from_this<RoomRunner> {
public:
    /// Writes the first keyframe on the calling thread. Nothing runs until `start`.
    RoomRunner(Threads& threads, const Log& log, Meters& meters, RoomSetup setup, RoomStart start);

    // These are for any thread.
    void start();
    void adopt(std::shared_ptr<Connection> connection, Admission admission);
    /// Runs `action` on the room's strand, or drops it if the room has ended.
    void visit(std::function<void(Room&, Time now)> action);
    /// As of its last tick or change of state.
    [[nodiscard]] RoomInfo info() const;
    /// The future is ready once the room has ended and let go of its folder.
    std::shared_future<void> shutDown(wire::CloseReason reason, const std::string& movedTo = {});
    /// From an action of `visit`, so that its caller sees what the action did.
    void publishInfo();

private:
    void send(ConnectionId connection, Frame frame) override;
    [[nodiscard]] std::size_t backlogBytes(ConnectionId connection) const override;
    void close(ConnectionId connection) override;
    void offload(JobKind kind, Task work, std::function<void(Time now)> done) override;
    void log(LogLevel level, Tick tick, std::string_view message) override;
    void noteRefusedCommand(ErrorCode reason) override { meters_.refusedCommand(reason); }
    void noteRefusedClient(wire::CloseReason reason) override { meters_.refusedConnection(reason); }
    void noteDroppedClient(wire::CloseReason reason) override { meters_.droppedClient(reason); }
    void noteLag(Time behind) override { meters_.sawLag(behind); }

    bool onFrame(Connection& connection, protocol::ByteView frame) override;
    void onFramesDone() override { afterEvent(); }
    void onDrained(Connection& connection) override;
    void onEnded(Connection& connection, const std::string& malformed) override;

    void wake();
    void afterEvent();

    Threads& threads_;
    const Log& log_;
    Meters& meters_;
    const std::string name_;
    const Time maxTickTime_;
    Strand strand_;
    Timer timer_;
    Optional<Time> timerSetFor_;
    std::unordered_map<ConnectionId, std::shared_ptr<Connection>> connections_;
    std::vector<std::shared_ptr<Connection>> unflushed_;
    /// Null once it has ended.
    std::unique_ptr<Room> room_;
    Time lastTickTime_{};
    unsigned slowTicks_ = 0;

    mutable std::mutex infoMutex_;
    RoomInfo info_;
    std::promise<void> ended_;
    std::shared_future<void> hasEnded_ = ended_.get_future().share();
};

}  // namespace pawl::server

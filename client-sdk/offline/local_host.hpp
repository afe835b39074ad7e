// Runs a room on its caller's thread: queues for sockets, and a clock that the room and its clients
// share. That clock skips a stall, so neither side ever sees one.
#pragma once

#include <deque>

#include "core/room.hpp"
#include "journal_file.hpp"
#include "pawl/offline/room.hpp"
#include "pawl/protocol/codec.hpp"
#include "record_sink.hpp"

namespace pawl::offline {

/// One connection. Its client only fills and empties it, so it may do so in the room's callbacks.
struct Pipe {
    Bytes toRoom{}, toClient{};
    /// The client has taken bytes since the room last looked.
    bool drained = false;
    bool closedByClient = false, closedByRoom = false;

    protocol::FrameReader frames{wire::maxClientFrameBytes};
    bool admitted = false;
};

class LocalHost final : private server::RoomHost {
public:
    explicit LocalHost(Options options);

    [[nodiscard]] server::Time now() const { return now_; }
    [[nodiscard]] const std::string& journalFailure() const { return journal_.failure(); }
    void refuseIfBusy() const;

    std::shared_ptr<Pipe> connect();
    /// Gives the room what is in the pipes, unless it is busy. A later call then does.
    void deliver();
    /// Runs the room up to the present, unless its clock is manual.
    void catchUp();
    /// In real time, until the room next has work, if it ever will by itself.
    [[nodiscard]] Optional<server::Time> idleFor() const;

    /// Calls `action` as one of the room's events, and finishes the jobs that it starts.
    void visit(const std::function<void(server::Room&)>& action);
    void setPaused(bool paused);
    void step(std::uint32_t ticks);
    void advance(server::Time span);
    void shutDown();

private:
    struct Job {
        std::function<void()> work;
        std::function<void(server::Time)> done;
    };

    void send(server::ConnectionId connection, server::Frame frame) override;
    [[nodiscard]] std::size_t backlogBytes(server::ConnectionId connection) const override;
    void close(server::ConnectionId connection) override;
    void offload(server::JobKind kind, std::function<void()> work,
                 std::function<void(server::Time now)> done) override;
    void log(server::LogLevel level, Tick tick, std::string_view message) override;

    void runFor(server::Time span);
    void readPipe(server::ConnectionId connection, Pipe& pipe);
    void greet(server::ConnectionId connection, Pipe& pipe, protocol::ByteView frame);

    std::function<void(server::LogLevel, std::string_view)> log_;
    server::LogLevel logLevel_;
    bool manualClock_;
    server::Time now_{};
    /// When real time was last added to `now_`.
    Optional<std::chrono::steady_clock::time_point> caughtUpAt_;
    bool busy_ = false;

    std::map<server::ConnectionId, std::shared_ptr<Pipe>> pipes_;
    server::ConnectionId lastConnection_ = 0;
    std::deque<Job> jobs_;
    std::shared_ptr<RecordSink> records_ = std::make_shared<RecordSink>();
    client::JournalFile journal_;
    /// Null once it has shut down.
    std::unique_ptr<server::Room> room_;
};

}  // namespace pawl::offline

// One world with its clock, its journal and its clients. A room does no I/O and reads no clock: its
// host tells it what happened and when, one call at a time, and it acts through RoomHost and
// Storage. An exception inside it fails this room and goes no further.
//
// A tick goes: gather the commands in canonical order, step, hash, journal, and only then publish.
#pragma once

#include "core/desyncs.hpp"
#include "core/host_commands.hpp"
#include "core/room_journal.hpp"
#include "core/roster.hpp"
#include "core/tick_clock.hpp"
#include "core/viewer_feed.hpp"

namespace pawl::server {

/// What a room starts from.
struct RoomStart {
    World world;
    RoomSettings settings{};
    std::vector<protocol::ScriptedCommand> script{};
    /// What the rules issued in the last tick before a restart.
    std::vector<Command> issued{};
};

/// The room that a journal holds, or nothing if there is no journal. Throws Error on damage.
Optional<RoomStart> recoverRoom(protocol::Storage& journal,
                                const std::function<void(const std::string&)>& warn);

/// The same for a journal in one file, such as an export. Throws Error.
RoomStart importRoom(Bytes file);

/// A journal of one keyframe, once the world has been made its snapshot.
struct RoomExport {
    protocol::Keyframe keyframe;
    WorldCopy world;
};

struct RoomSetup {
    std::string name = "main";
    /// Empty, or as `recoverRoom` left it.
    std::shared_ptr<protocol::Storage> journal{};
    RoomLimits limits{};
    /// Both may be null.
    std::shared_ptr<Rules> rules{};
    StoreBundle storeBundle{};
    /// From 0 up to 1: where this room's ticks fall within a period of the host's clock, and its
    /// keyframes within their interval. Rooms that differ in it do not all work at once.
    Optional<double> stagger{};
};

inline constexpr unsigned maxBurstTicks = 8;

class Room {
public:
    /// Writes a keyframe before it returns. If it cannot, the room starts as `diskFailed`.
    Room(RoomHost& host, RoomSetup setup, RoomStart start, Time now);

    /// Takes over a connection whose Hello has passed `checkHello`, and welcomes or closes it.
    void admit(ConnectionId connection, const wire::Hello& hello, const Identity& identity,
               Time now);
    /// A frame, without its size.
    void receive(ConnectionId connection, protocol::ByteView frame, Time now);
    /// The connection's backlog has shrunk.
    void drained(ConnectionId connection, Time now);
    /// `malformed` says what was wrong with its framing; without it, the peer is gone.
    void disconnected(ConnectionId connection, Time now, const std::string& malformed = {});

    /// Runs what is due, but at most `maxTicks`, so that a room that is behind still publishes and
    /// shares its thread. Calling it early does no harm.
    void wake(Time now, unsigned maxTicks = maxBurstTicks);
    /// It may change with any other call. Nothing if only another call can give the room work.
    [[nodiscard]] Optional<Time> nextWake() const;

    /// Runs a command as it is given, which by default is as the host.
    void submit(Command command, Tick tick, OnReply onReply, Time now);
    /// `reason` is shown to clients. Being paused outlasts a restart.
    void setPaused(bool paused, std::string reason, Time now);
    /// Calls `done` once the ticks are in the journal. Throws Error if the clock runs this room.
    void step(std::uint32_t ticks, std::function<void()> done, Time now);
    /// Calls `done` once the room as it is now, paused or not, is in the journal.
    void whenPublished(std::function<void()> done, Time now);
    /// A held room takes no tick and nothing from the host, so an export of it stays true. Unlike
    /// a pause, a hold does not outlast a restart.
    void setHeld(bool held, Time now);
    [[nodiscard]] RoomExport exported() const;
    /// Writes a last keyframe, and then says goodbye to each client with `reason`, and for `moved`
    /// with the address.
    void shutDown(wire::CloseReason reason, Time now, std::string movedTo = {});
    /// After `shutDown`: nothing is left to write or to send.
    [[nodiscard]] bool finished() const;

    [[nodiscard]] wire::RoomState state() const;
    [[nodiscard]] RoomInfo info() const;
    /// It may be a few ticks ahead of the journal.
    [[nodiscard]] const World& world() const { return context_.world; }

private:
    // room.cpp: events, and what follows each.
    void enter(Time now, const std::function<void()>& body);
    void guard(Time now, const std::function<void()>& body);
    void settle(Time now);
    void fail(const std::string& message);
    void finishShutDown();
    [[nodiscard]] wire::Status status() const;
    [[nodiscard]] protocol::Keyframe keyframeHeader() const;
    [[nodiscard]] Bytes metadata() const;

    // room_export.cpp, room_backlog.cpp
    void refuseIfHeld() const;
    void measureBacklog();

    // room_ticks.cpp
    [[nodiscard]] bool runsByClock() const;
    [[nodiscard]] bool dozing() const;
    [[nodiscard]] Optional<Time> nextTick() const;
    void runDueTicks(Time now, unsigned maxTicks = maxBurstTicks);
    void advanceClock(Time now, bool dozed);
    void runTick(Time now);
    void keyframeIfDue();

    // room_clients.cpp
    void welcome(Client& client, const wire::Hello& hello);
    void handle(Client& client, protocol::ByteView frame, Time now);
    void submitFrom(Client& client, wire::Submit submit, const Outcome& refusal, Time now);
    void answerPing(const Client& client, const wire::Ping& ping, Time now);
    void flush(Client& client, Time now);
    void heartbeat(Time now);
    void closeDismissed(Time now);
    void forget(const Client& client, bool forGood, Time now);
    Client* find(ConnectionId connection);

    RoomSettings settings_;
    RoomContext context_;
    std::shared_ptr<Rules> rules_;
    TickClock clock_;
    /// Keyframes come this many ticks before the multiples of their interval.
    Tick keyframeLead_;
    RoomJournal journal_;
    Roster roster_;
    HostCommands hostCommands_;
    ReplicaFeed replicas_;
    ViewerFeed viewers_;
    Desyncs desyncs_;

    /// Steps on request go on until the world is here.
    Tick stepTarget_ = 0;
    struct Waiter {
        std::uint64_t keyframes = 0;
        std::function<void()> done;
    };
    std::multimap<Tick, Waiter> waiters_;
    /// Nothing moved in the last tick, and no command ran.
    bool quiet_ = false;
    Time nextHeartbeat_{};
    TokenBucket overrunLogs_{1.0 / 5, 1};

    RoomBacklog backlog_;

    bool held_ = false;
    std::string movedTo_;
    std::string pauseReason_;
    Optional<std::string> failure_;
    Optional<wire::CloseReason> closing_;
    wire::RoomState announced_ = wire::RoomState::running;
};

}  // namespace pawl::server

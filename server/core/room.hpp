// One world with its clock, its journal and its clients. A room does no I/O and reads no clock: its
// host tells it what happened and when, one call at a time, and it acts through RoomHost and
// Storage. An exception inside it fails this room and goes no further.
//
// This class takes each event, passes it to the part whose job it is, and then settles what follows
// from it: writing, publishing and answering.
#pragma once

#include "core/conversations.hpp"
#include "core/room_glance.hpp"
#include "core/room_start.hpp"

namespace pawl::server {

/// A room as another server can go on from it.
struct RoomExport {
    /// All but the snapshot, which is made from `world` off the room's thread.
    protocol::Keyframe keyframe;
    WorldCopy world;
};

/// As a journal of one keyframe, for `importRoom`.
Bytes encodeExport(RoomExport exported);

/// What a room tells the directory, unasked.
struct RoomNews {
    enum class Kind : std::uint8_t { paused, resumed, failed, finished };
    Kind kind = Kind::paused;
    Tick tick = 0;
    /// The cause, or for `finished` the result.
    std::string text{};
};
using OnNews = std::function<void(const RoomNews&)>;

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
    /// May be null. It is called from within the room's events, and never from its constructor.
    OnNews onNews{};
    /// May be null. A Lua file takes their place.
    std::shared_ptr<rules::SharedRules> sharedRules{};
};

inline constexpr unsigned maxBurstTicks = 8;

class Room {
public:
    /// Writes a keyframe before it returns. If it cannot, the room starts as `diskFailed`. Throws
    /// Error, with nothing written, if the rules refuse a new room.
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
    /// It may change with any other call. Nothing if the room has no work until then.
    [[nodiscard]] Optional<Time> nextWake() const;
    /// When its next tick is due, if only the clock decides that. Commands can wait until then.
    [[nodiscard]] Optional<Time> nextRealTimeTick() const;

    /// Runs a command as it is given, which by default is as the host.
    void submit(Command command, Tick tick, OnReply onReply, Time now);
    /// `reason` is shown to clients. Being paused outlasts a restart.
    void setPaused(bool paused, std::string reason, Time now);
    /// Calls `done` once the ticks are in the journal. Throws Error if the clock runs this room.
    void step(std::uint32_t ticks, std::function<void()> done, Time now);
    /// Calls `done` once the room as it is now, paused or not, is in the journal.
    void whenPublished(std::function<void()> done, Time now);
    /// Like a pause, these two outlast a restart once `whenPublished` is done. They throw Error.
    void kick(const std::string& player, const std::string& reason, bool ban, Time now);
    void pardon(const std::string& player, Time now);
    /// Replaces its Lua rules, and goes on if they had failed. Throws Error if they do not load.
    void setRules(protocol::RulesFile file, Time now);
    [[nodiscard]] const protocol::RulesFile& rulesFile() const { return rules_.file(); }
    /// A held room takes no tick and nothing from the host, so an export of it stays true. Unlike
    /// a pause, a hold does not outlast a restart.
    void setHeld(bool held, Time now);
    [[nodiscard]] RoomExport exported() const;
    /// Writes a last keyframe, and then says goodbye to each client with `reason`, and for `moved`
    /// with the address.
    void shutDown(wire::CloseReason reason, Time now, std::string movedTo = {});
    /// After `shutDown`: nothing is left to write or to send.
    [[nodiscard]] bool finished() const;

    [[nodiscard]] wire::RoomState state() const { return run_.state(); }
    /// Throws Error, with the cause.
    void refuseIfFailed() const;
    void refuseIfMatchFinished() const;
    [[nodiscard]] RoomInfo info() const;
    [[nodiscard]] RoomGlance glance(bool withPast) const {
        return glanceAt(world(), report_.chronicle(), withPast);
    }
    [[nodiscard]] bool hasClient(const Identity& who) const;
    [[nodiscard]] const MatchRecord& match() const { return match_.record(); }
    /// It may be a few ticks ahead of the journal.
    [[nodiscard]] const World& world() const { return timeline_.world(); }

private:
    struct Waiter {
        /// How many keyframes must have been written, besides the tick that it waits for.
        std::uint64_t keyframes = 0;
        std::function<void()> done;
    };

    /// Runs `body` under `guard`, and then settles.
    void enter(Time now, const std::function<void()>& body);
    /// Fails the room if `body` throws, and closes the clients that were dismissed.
    void guard(Time now, const std::function<void()>& body);
    void settle(Time now);
    void fail(const std::string& message);
    /// Tells of a pause or a resumption, if there has been one.
    void tellState();
    /// Once the last tick is durable: tells the clients and the directory.
    void endMatch();
    void tellResult();
    /// Steps that were asked for past the last tick are as done as they will ever be.
    void giveUpSteps();
    void tell(RoomNews::Kind kind, std::string text) const;
    /// Takes the ticks that a dozing room has put off, so that what comes next follows them.
    void catchUpIfDozing(Time now);
    void refuseIfHeld() const;

    // Each part refers only to those above it.
    const RoomLimits limits_;
    const OnNews onNews_;
    Timeline timeline_;
    RoomReport report_;
    RoomJobs jobs_;
    ClientTable clients_;
    RoomRules rules_;
    RoomJournal journal_;
    RunState run_;
    Roster roster_;
    Match match_;
    HostCommands hostCommands_;
    ReplicaFeed replicas_;
    ViewerFeed viewers_;
    Desyncs desyncs_;
    Ticker ticker_;
    Pacer pacer_;
    Conversations conversations_;

    std::multimap<Tick, Waiter> waiters_;
    /// The state that clients were last told.
    wire::RoomState announced_ = wire::RoomState::running;
    std::string toldCause_;
    bool matchEnded_ = false;
};

}  // namespace pawl::server

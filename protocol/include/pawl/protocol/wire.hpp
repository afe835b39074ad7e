// The conversation between a client and a server. schema/wire.fbs has the same messages, and
// docs/protocol.md the rules in full.
//
//   everyone   Hello -> Welcome, or Goodbye
//              Submit -> Replies;  Ping -> Pong;  Status twice a second;  Goodbye either way
//   replica    SnapshotChunk... (unless it resumed), then one TickUpdate a tick;  HashReport back
//   viewer     Definitions..., then for each tick Definitions, Events, Removed, Poses, as needed
//
// A desync: the replica stops at the first tick whose hash differs, and sends a HashReport of it.
// The server answers StateRequest, the replica sends its state at that tick in SnapshotChunks, and
// the server ends with Desync, followed by a new snapshot or by Goodbye.
#pragma once

#include <span>
#include <variant>

#include "pawl/protocol/poses.hpp"
#include "pawl/protocol/ticks.hpp"
#include "pawl/protocol/tile_runs.hpp"

namespace pawl::wire {

/// Rises when old peers can no longer follow. New fields and messages do not raise it.
inline constexpr std::uint32_t protocolVersion = 1;
inline constexpr std::uint16_t defaultPort = 7400;

// Frame sizes leave out the four bytes that give the size.
inline constexpr std::size_t maxHelloBytes = 8 << 10;
inline constexpr std::size_t maxClientFrameBytes = 1 << 20;
inline constexpr std::size_t maxServerFrameBytes = 64 << 20;
inline constexpr std::size_t snapshotChunkBytes = 64 << 10;
inline constexpr std::size_t maxInspected = 32;

/// What a client wants to hear, beyond the replies to its commands.
enum class Feed : std::uint8_t { none, replica, viewer };
constexpr auto namesOf(Feed /*tag*/) {
    return nameList("none", "replica", "viewer");
}

enum class Pacing : std::uint8_t {
    /// By the clock, waiting for nobody.
    realTime,
    /// By the clock, but a tick also waits for each player's InputDone, up to a timeout.
    lockstep,
    /// When an admin asks.
    stepped,
};
constexpr auto namesOf(Pacing /*tag*/) {
    return nameList("real_time", "lockstep", "stepped");
}

enum class RoomState : std::uint8_t {
    running,
    /// By an admin, or for passing the work limit.
    paused,
    /// The journal cannot be written. The room goes on by itself once it can.
    diskFailed,
    /// Stopped for good by a fault.
    failed,
};
constexpr auto namesOf(RoomState /*tag*/) {
    return nameList("running", "paused", "disk_failed", "failed");
}

/// A state that both sides may know.
struct Checkpoint {
    Tick tick = 0;
    std::uint64_t hash = 0;
    static constexpr auto fields() {
        return fieldList(field(0, "tick", &Checkpoint::tick), field(1, "hash", &Checkpoint::hash));
    }
};

/// What a viewer sees. It is part of Hello, and can be sent again at any time.
struct View {
    /// Poses a second, up to the tick rate. 0 asks for none.
    float rateHertz = 20;
    /// The region, and the precision of packed poses.
    PoseView poses{};
    /// Poses come quantised and as deltas, for a PoseDecoder.
    bool packed = false;
    /// Bit N asks for the EventType numbered N.
    std::uint32_t eventMask = 0xFFFFFFFF;
    bool jointLoads = false;
    /// Poses carry the route of each belt.
    bool belts = false;
    /// Poses carry a reading of each of these bodies and joints that exists.
    std::vector<Id> inspect{};
    /// Status lists the room's replicas.
    bool replicas = false;
    static constexpr auto fields() {
        using S = View;
        return fieldList(field(0, "rate_hertz", &S::rateHertz, Range{0, 1000}),
                         field(1, "poses", &S::poses), field(2, "packed", &S::packed),
                         field(3, "event_mask", &S::eventMask),
                         field(4, "joint_loads", &S::jointLoads), field(5, "belts", &S::belts),
                         field(6, "inspect", &S::inspect, MaxSize{maxInspected}),
                         field(7, "replicas", &S::replicas));
    }
};

/// What carries a datagram lane, beside the connection. See lane.hpp.
enum class LaneKind : std::uint8_t { none, dtls, webrtc };
constexpr auto namesOf(LaneKind /*tag*/) {
    return nameList("none", "dtls", "webrtc");
}

/// The first message. `protocol` keeps its place in every version.
struct Hello {
    /// Set it to protocolVersion.
    std::uint32_t protocol = 0;
    /// A replica's simulationRevision, which must be the server's.
    std::uint32_t revision = 0;
    Feed feed = Feed::none;
    /// [the ticket's, else "main"]
    std::string room{};
    /// Needed if the server has a secret. It then settles the player, the team and the top role.
    std::string ticket{};
    /// [the highest allowed] A spectator sends no commands, and leaves no trace in the world.
    Optional<Role> role{};
    /// With no name here or in a ticket the client is a guest, who is forgotten on leaving.
    std::string player{};
    std::uint32_t team = 0;
    /// Random text, the same each time that one client reconnects. It lets a guest return as the
    /// same player, and closes the client's old connection.
    std::string session{};
    /// A replica's last confirmed state. If the room still has the ticks since, it sends only them.
    Optional<Checkpoint> resume{};
    View view{};
    /// For desync bundles.
    std::string build{};
    std::string platform{};
    /// A replica takes a CompressedTick in place of each large TickUpdate.
    bool compressedTicks = false;
    /// [11, those before bodyDisabled] How many event types a viewer knows. It is sent no others.
    std::uint32_t eventTypes = 0;
    /// A replica that predicts is sent the room's Lua rules.
    bool wantsRules = false;
    /// [15, those before refused] How many close reasons it knows. It is sent no others.
    std::uint32_t closeReasons = 0;
    /// Asks for a LaneOffer. A server that has no such lane sends none.
    LaneKind lane = LaneKind::none;
    /// It takes a PackedUpdate in place of TickUpdates and Replies.
    bool packedUpdates = false;
    /// With that: after a second with no commands, ticks may wait to come 15 times a second.
    bool batchIdleTicks = false;
    static constexpr auto fields() {
        using S = Hello;
        return fieldList(
            field(0, "protocol", &S::protocol), field(1, "revision", &S::revision),
            field(2, "feed", &S::feed), field(3, "room", &S::room, limits::nameBytes),
            field(4, "ticket", &S::ticket, MaxSize{4096}), field(5, "role", &S::role),
            field(6, "player", &S::player, limits::nameBytes), field(7, "team", &S::team),
            field(8, "session", &S::session, limits::nameBytes), field(9, "resume", &S::resume),
            field(10, "view", &S::view), field(11, "build", &S::build, MaxSize{256}),
            field(12, "platform", &S::platform, MaxSize{256}),
            field(13, "compressed_ticks", &S::compressedTicks),
            field(14, "event_types", &S::eventTypes), field(15, "wants_rules", &S::wantsRules),
            field(16, "close_reasons", &S::closeReasons), field(17, "lane", &S::lane),
            field(18, "packed_updates", &S::packedUpdates),
            field(19, "batch_idle_ticks", &S::batchIdleTicks));
    }
};

/// A command. After a reconnect, send every unanswered one again, in order and under its old
/// number: none runs twice.
struct Submit {
    /// Counts up from Welcome::lastSequence. With 0, a retry cannot be told from a new command.
    std::uint64_t sequence = 0;
    /// It applies to the world at this tick, before the step that makes the next. A tick that has
    /// passed, such as 0, means the next open one. It never runs before an earlier command.
    Tick tick = 0;
    std::vector<Operation> operations{};
    static constexpr auto fields() {
        using S = Submit;
        return fieldList(field(0, "sequence", &S::sequence), field(1, "tick", &S::tick),
                         field(2, "operations", &S::operations, limits::operationsPerCommand));
    }
};

/// In lockstep: the player has sent all its commands for this tick and those before.
struct InputDone {
    Tick tick = 0;
    static constexpr auto fields() { return fieldList(field(0, "tick", &InputDone::tick)); }
};

/// A replica's own hash of a confirmed tick. Send one a few times a second, and at once when it
/// differs from the server's.
struct HashReport {
    Tick tick = 0;
    std::uint64_t hash = 0;
    static constexpr auto fields() {
        return fieldList(field(0, "tick", &HashReport::tick), field(1, "hash", &HashReport::hash));
    }
};

/// For clock sync, and the heartbeat of a client with nothing else to say.
struct Ping {
    /// Any number; it comes back in the Pong.
    std::uint64_t sentMicros = 0;
    static constexpr auto fields() { return fieldList(field(0, "sent_micros", &Ping::sentMicros)); }
};

enum class SnapshotCause : std::uint8_t {
    join,
    /// The room no longer has the ticks that the client lacks.
    behind,
    /// The client's checkpoint is not in the room's past, as after a power cut.
    ahead,
    desync,
};
constexpr auto namesOf(SnapshotCause /*tag*/) {
    return nameList("join", "behind", "ahead", "desync");
}

/// A piece of a portable snapshot. Pieces come in order, and offset 0 abandons any unfinished
/// snapshot. The server may start one at any time; its tick may be before the replica's own, and
/// the TickUpdates that follow go on from it.
struct SnapshotChunk {
    Tick tick = 0;
    std::uint64_t hash = 0;
    std::uint64_t totalBytes = 0;
    std::uint64_t offset = 0;
    Bytes data{};
    SnapshotCause cause = SnapshotCause::join;
    static constexpr auto fields() {
        using S = SnapshotChunk;
        return fieldList(field(0, "tick", &S::tick), field(1, "hash", &S::hash),
                         field(2, "total_bytes", &S::totalBytes), field(3, "offset", &S::offset),
                         field(4, "data", &S::data, MaxSize{snapshotChunkBytes}),
                         field(5, "cause", &S::cause));
    }
};

enum class CloseReason : std::uint8_t {
    /// From a client that is done.
    leaving,
    /// The protocol versions or simulation revisions differ.
    version,
    malformed,
    /// The ticket is missing, forged, expired or for another room.
    unauthorized,
    noSuchRoom,
    /// Too many connections or players.
    full,
    /// No Hello, or no message, for too long.
    timeout,
    /// The client does not read fast enough.
    tooSlow,
    /// The client sends too fast.
    tooFast,
    /// The same player or session has connected again.
    replaced,
    /// The replica has desynced too often.
    desync,
    roomClosed,
    roomFailed,
    /// The server is stopping, or has not finished starting.
    unavailable,
    /// The room has moved to Goodbye::address.
    moved,
    /// The game's rules do not let this client in.
    refused,
    /// By the rules or an admin. A new ticket may be let in.
    kicked,
    /// By the rules or an admin, whatever the ticket.
    banned,
    /// The match is over, with Goodbye::result.
    finished,
};
constexpr auto namesOf(CloseReason /*tag*/) {
    return nameList("leaving", "version", "malformed", "unauthorized", "no_such_room", "full",
                    "timeout", "too_slow", "too_fast", "replaced", "desync", "room_closed",
                    "room_failed", "unavailable", "moved", "refused", "kicked", "banned",
                    "finished");
}
/// For Hello::closeReasons.
inline constexpr auto closeReasonCount = static_cast<std::uint32_t>(namesOf(CloseReason{}).size());

/// The last message on a connection. It keeps its place in every version.
struct Goodbye {
    CloseReason reason = CloseReason::leaving;
    std::string message{};
    /// Connecting again may help.
    bool retry = false;
    /// The room's last tick.
    Tick tick = 0;
    std::string address{};
    /// With `finished`: JSON text.
    std::string result{};
    static constexpr auto fields() {
        using S = Goodbye;
        return fieldList(field(0, "reason", &S::reason),
                         field(1, "message", &S::message, MaxSize{4096}),
                         field(2, "retry", &S::retry), field(3, "tick", &S::tick),
                         field(4, "address", &S::address, MaxSize{256}),
                         field(5, "result", &S::result, MaxSize{65536}));
    }
};

struct Welcome {
    std::uint32_t protocol = 0;
    std::uint32_t revision = 0;
    std::string build{};
    std::string room{};
    /// 0 for a spectator. Its Join may be in a tick that is still to come.
    PlayerId player = 0;
    Role role = Role::spectator;
    std::uint32_t team = 0;
    /// The room's tick now, which a replica has to catch up with.
    Tick tick = 0;
    std::uint32_t tickRate = 0;
    Pacing pacing = Pacing::realTime;
    /// The highest command number that the room has taken from this player, and the highest id
    /// counter that the player has used.
    std::uint64_t lastSequence = 0;
    std::uint32_t lastCounter = 0;
    /// No snapshot comes: the ticks go on from Hello::resume.
    bool resumed = false;
    /// A client that is silent for this long is dropped, and may think the same of the server.
    std::uint32_t timeoutMillis = 0;
    /// A guest who is away for longer is forgotten, and must not resend its commands.
    std::uint32_t guestGraceMillis = 0;
    /// Commands past these limits are refused. A rate of 0 is no limit.
    std::uint32_t maxTicksAhead = 0;
    std::uint32_t maxPendingCommands = 0;
    std::uint32_t commandsPerSecond = 0;
    /// The server takes a PackedSubmit.
    bool packedSubmits = false;
    static constexpr auto fields() {
        using S = Welcome;
        return fieldList(
            field(0, "protocol", &S::protocol), field(1, "revision", &S::revision),
            field(2, "build", &S::build), field(3, "room", &S::room),
            field(4, "player", &S::player), field(5, "role", &S::role), field(6, "team", &S::team),
            field(7, "tick", &S::tick), field(8, "tick_rate", &S::tickRate),
            field(9, "pacing", &S::pacing), field(10, "last_sequence", &S::lastSequence),
            field(11, "last_counter", &S::lastCounter), field(12, "resumed", &S::resumed),
            field(13, "timeout_millis", &S::timeoutMillis),
            field(14, "guest_grace_millis", &S::guestGraceMillis),
            field(15, "max_ticks_ahead", &S::maxTicksAhead),
            field(16, "max_pending_commands", &S::maxPendingCommands),
            field(17, "commands_per_second", &S::commandsPerSecond),
            field(18, "packed_submits", &S::packedSubmits));
    }
};

/// The answer to one Submit. A retry gets the first answer again while the room remembers it, and
/// `duplicate` after that.
struct Reply {
    std::uint64_t sequence = 0;
    /// Where it was applied, as in Submit: it is in the TickUpdate for `tick` + 1.
    Tick tick = 0;
    Outcome outcome{};
    /// How many ticks before its named tick it arrived: negative if it was late, 0 if it named
    /// none.
    std::int32_t marginTicks = 0;
    static constexpr auto fields() {
        using S = Reply;
        return fieldList(field(0, "sequence", &S::sequence), field(1, "tick", &S::tick),
                         field(2, "outcome", &S::outcome),
                         field(3, "margin_ticks", &S::marginTicks));
    }
};

/// A player's replies come in the order of its commands, except that a retry's answer may come late
/// or twice. They may overtake the TickUpdate.
struct Replies {
    std::vector<Reply> replies{};
    static constexpr auto fields() { return fieldList(field(0, "replies", &Replies::replies)); }
};

/// Advancing the world by `commands` makes `tick`, with `hash`.
struct TickUpdate {
    Tick tick = 0;
    std::uint64_t hash = 0;
    std::vector<Command> commands{};
    /// Check this one with World::freshHash.
    bool keyframe = false;
    static constexpr auto fields() {
        using S = TickUpdate;
        return fieldList(field(0, "tick", &S::tick), field(1, "hash", &S::hash),
                         field(2, "commands", &S::commands), field(3, "keyframe", &S::keyframe));
    }
};

/// After the Welcome and whenever they are replaced, if Hello::wantsRules is set.
struct RoomRules {
    protocol::RulesFile file{};
    static constexpr auto fields() { return fieldList(field(0, "file", &RoomRules::file)); }
};

/// Stands for a large TickUpdate, if Hello::compressedTicks is set.
struct CompressedTick {
    Tick tick = 0;
    std::uint64_t hash = 0;
    /// One zstd frame: the ServerMessage that holds the TickUpdate, without its size.
    Bytes data{};
    static constexpr auto fields() {
        using S = CompressedTick;
        return fieldList(field(0, "tick", &S::tick), field(1, "hash", &S::hash),
                         field(2, "data", &S::data));
    }
};

/// Stands for TickUpdates and then Replies, if Hello::packedUpdates is set. See packed.hpp.
struct PackedUpdate {
    Bytes data{};
    static constexpr auto fields() { return fieldList(field(0, "data", &PackedUpdate::data)); }
};

/// Stands for a Submit of input, if Welcome::packedSubmits is set.
struct PackedSubmit {
    Bytes data{};
    static constexpr auto fields() { return fieldList(field(0, "data", &PackedSubmit::data)); }
};

enum class ReplicaState : std::uint8_t {
    /// No hash has come from it since it joined or was sent a snapshot.
    loading,
    /// Its last hash was right.
    verified,
    /// Its last hash was wrong, and the cause is being traced.
    desynced,
};
constexpr auto namesOf(ReplicaState /*tag*/) {
    return nameList("loading", "verified", "desynced");
}

struct ReplicaStatus {
    /// As in the server's log.
    std::uint64_t connection = 0;
    /// Empty for a guest or a nameless spectator.
    std::string name{};
    Role role = Role::spectator;
    ReplicaState state = ReplicaState::loading;
    /// The last tick whose hash it reported rightly.
    Tick verifiedTick = 0;
    /// On this connection: how many, and the tick of the last.
    std::uint32_t desyncs = 0;
    Tick desyncTick = 0;
    static constexpr auto fields() {
        using S = ReplicaStatus;
        return fieldList(field(0, "connection", &S::connection), field(1, "name", &S::name),
                         field(2, "role", &S::role), field(3, "state", &S::state),
                         field(4, "verified_tick", &S::verifiedTick),
                         field(5, "desyncs", &S::desyncs), field(6, "desync_tick", &S::desyncTick));
    }
};

/// The server's heartbeat. It also comes after the Welcome, and when `state` changes.
struct Status {
    Tick tick = 0;
    /// This tick and those before it will outlast a power cut.
    Tick durableTick = 0;
    RoomState state = RoomState::running;
    /// Why it is not running.
    std::string message{};
    /// If View::replicas is set. Absent from the Status that follows the Welcome.
    std::vector<ReplicaStatus> replicas{};
    static constexpr auto fields() {
        using S = Status;
        return fieldList(field(0, "tick", &S::tick), field(1, "durable_tick", &S::durableTick),
                         field(2, "state", &S::state), field(3, "message", &S::message),
                         field(4, "replicas", &S::replicas));
    }
};

struct Pong {
    std::uint64_t sentMicros = 0;
    /// The open tick: a command that arrived now would apply here.
    Tick tick = 0;
    /// Until the clock closes that tick. 0 if the room is waiting for something else.
    std::uint32_t closesInMicros = 0;
    static constexpr auto fields() {
        using S = Pong;
        return fieldList(field(0, "sent_micros", &S::sentMicros), field(1, "tick", &S::tick),
                         field(2, "closes_in_micros", &S::closesInMicros));
    }
};

/// The replica's hash was wrong, and the server wants its state at that tick.
struct StateRequest {
    Tick tick = 0;
    static constexpr auto fields() { return fieldList(field(0, "tick", &StateRequest::tick)); }
};

/// What the server found. It may come with no StateRequest before it.
struct Desync {
    Tick tick = 0;
    std::uint64_t serverHash = 0;
    std::uint64_t replicaHash = 0;
    /// The first difference; empty if the states were not compared.
    std::string entity{};
    std::string fieldName{};
    static constexpr auto fields() {
        using S = Desync;
        return fieldList(field(0, "tick", &S::tick), field(1, "server_hash", &S::serverHash),
                         field(2, "replica_hash", &S::replicaHash), field(3, "entity", &S::entity),
                         field(4, "field", &S::fieldName));
    }
};

/// What exists, for viewers: everything at first, over as many messages as it takes, and then what
/// each tick creates or redefines. An item replaces any with the same id.
struct Definitions {
    Tick tick = 0;
    /// More of the first set follows.
    bool more = false;
    std::vector<BodyDef> bodies{};
    std::vector<JointDef> joints{};
    std::vector<PartDef> parts{};
    std::vector<LinkDef> links{};
    /// Those who have come in. A `player_leave` event tells of their going.
    std::vector<Join> players{};
    /// The game state. An empty value erases its key.
    std::vector<SetValue> values{};
    /// A map's definition has no `tiles`. They come in these, which apply in this order after it.
    std::vector<TileRuns> tileRuns{};
    std::vector<SetTiles> tileEdits{};
    static constexpr auto fields() {
        using S = Definitions;
        return fieldList(field(0, "tick", &S::tick), field(1, "more", &S::more),
                         field(2, "bodies", &S::bodies), field(3, "joints", &S::joints),
                         field(4, "parts", &S::parts), field(5, "links", &S::links),
                         field(6, "players", &S::players), field(7, "values", &S::values),
                         field(8, "tile_runs", &S::tileRuns),
                         field(9, "tile_edits", &S::tileEdits));
    }
};

struct Events {
    Tick tick = 0;
    std::vector<Event> events{};
    std::vector<GameMessage> messages{};
    /// Events of contacts, sensors and switches that were left out, since the viewer lags.
    std::uint32_t skipped = 0;
    static constexpr auto fields() {
        using S = Events;
        return fieldList(field(0, "tick", &S::tick), field(1, "events", &S::events),
                         field(2, "messages", &S::messages), field(3, "skipped", &S::skipped));
    }
};

/// Comes after the tick's Events, which may still mention these.
struct Removed {
    Tick tick = 0;
    std::vector<Id> ids{};
    static constexpr auto fields() {
        return fieldList(field(0, "tick", &Removed::tick), field(1, "ids", &Removed::ids));
    }
};

struct BodyPose {
    Id id{};
    Point position{};
    double angle = 0;
    bool awake = false;
    static constexpr auto fields() {
        using S = BodyPose;
        return fieldList(field(0, "id", &S::id), field(1, "position", &S::position),
                         field(2, "angle", &S::angle), field(3, "awake", &S::awake));
    }
};

struct JointLoad {
    Id id{};
    float force = 0;
    float torque = 0;
    static constexpr auto fields() {
        using S = JointLoad;
        return fieldList(field(0, "id", &S::id), field(1, "force", &S::force),
                         field(2, "torque", &S::torque));
    }
};

struct BeltWrap {
    Id part{};
    bool clockwise = false;
    static constexpr auto fields() {
        return fieldList(field(0, "part", &BeltWrap::part),
                         field(1, "clockwise", &BeltWrap::clockwise));
    }
};

/// A belt runs round its pulleys in this order, and from the last back to the first.
struct Belt {
    std::vector<BeltWrap> pulleys{};
    static constexpr auto fields() { return fieldList(field(0, "pulleys", &Belt::pulleys)); }
};

struct BodyReading {
    Id id{};
    /// Its type, pose, velocities and sleep now, and the mass, inertia and centre of mass in use.
    BodySettings settings{};
    static constexpr auto fields() {
        return fieldList(field(0, "id", &BodyReading::id),
                         field(1, "settings", &BodyReading::settings));
    }
};

struct JointReading {
    Id id{};
    float force = 0;
    float torque = 0;
    float linearSeparation = 0;
    float angularSeparation = 0;
    /// As they are now, with what controls and switches have written.
    JointSettings settings{};
    static constexpr auto fields() {
        using S = JointReading;
        return fieldList(field(0, "id", &S::id), field(1, "force", &S::force),
                         field(2, "torque", &S::torque),
                         field(3, "linear_separation", &S::linearSeparation),
                         field(4, "angular_separation", &S::angularSeparation),
                         field(5, "settings", &S::settings));
    }
};

/// The bodies in a viewer's region. The server makes none while the viewer has a backlog, so none
/// is stale, and each delta builds on the Poses before it on this connection.
struct Poses {
    Tick tick = 0;
    std::uint64_t hash = 0;
    /// Unless View::packed is set.
    std::vector<BodyPose> bodies{};
    /// If it is.
    Bytes packed{};
    /// If View::jointLoads is set.
    std::vector<JointLoad> joints{};
    /// If View::belts is set.
    std::vector<Belt> belts{};
    /// Of View::inspect.
    std::vector<BodyReading> bodyReadings{};
    std::vector<JointReading> jointReadings{};
    static constexpr auto fields() {
        using S = Poses;
        return fieldList(field(0, "tick", &S::tick), field(1, "hash", &S::hash),
                         field(2, "bodies", &S::bodies), field(3, "packed", &S::packed),
                         field(4, "joints", &S::joints), field(5, "belts", &S::belts),
                         field(6, "body_readings", &S::bodyReadings),
                         field(7, "joint_readings", &S::jointReadings));
    }
};

/// How to open the lane that Hello::lane asked for. It comes at most once, after the Welcome, and
/// holds for this connection alone.
struct LaneOffer {
    /// A UDP port.
    std::uint32_t port = 0;
    /// [the one that the client dialled]
    std::string host{};
    /// 8 bytes that name the lane.
    Bytes id{};
    /// The pre-shared key of DTLS. Over WebRTC, the client sends it as its first message.
    Bytes key{};
    /// For WebRTC: the server's ICE credentials, and the SHA-256 of its certificate.
    std::string iceUfrag{};
    std::string icePassword{};
    Bytes fingerprint{};
    static constexpr auto fields() {
        using S = LaneOffer;
        return fieldList(field(0, "port", &S::port), field(1, "host", &S::host, MaxSize{256}),
                         field(2, "id", &S::id, MaxSize{8}), field(3, "key", &S::key, MaxSize{64}),
                         field(4, "ice_ufrag", &S::iceUfrag, MaxSize{256}),
                         field(5, "ice_password", &S::icePassword, MaxSize{256}),
                         field(6, "fingerprint", &S::fingerprint, MaxSize{32}));
    }
};

// The order is that of the unions in the schema, so new messages go at the end.
using ClientMessage = std::variant<Hello, Goodbye, Submit, InputDone, HashReport, Ping, View,
                                   SnapshotChunk, PackedSubmit>;
using ServerMessage =
    std::variant<Welcome, Goodbye, Replies, TickUpdate, Status, Pong, SnapshotChunk, StateRequest,
                 Desync, Definitions, Events, Removed, Poses, CompressedTick, RoomRules, LaneOffer,
                 PackedUpdate>;

/// A whole frame, with its size in front.
Bytes encodeClientFrame(const ClientMessage& message);
Bytes encodeServerFrame(const ServerMessage& message);

// These take a frame without its size, as FrameReader gives it.

/// Both throw Error.
ClientMessage decodeClientMessage(std::span<const std::uint8_t> frame);
ServerMessage decodeServerMessage(std::span<const std::uint8_t> frame);
/// For a client, whose server may be newer. An enum value that this build lacks is kept, and its
/// name is "unknown". Nothing for an unknown message, or for a tick with an unknown command.
Optional<ServerMessage> decodeFromLaterServer(std::span<const std::uint8_t> frame);
/// Hello::protocol and Submit::sequence alone, for when the rest may not decode. Nothing if the
/// frame is something else.
Optional<std::uint32_t> helloProtocol(std::span<const std::uint8_t> frame);
Optional<std::uint64_t> submittedSequence(std::span<const std::uint8_t> frame);
/// `frame` holds the TickUpdate that makes `made`.
CompressedTick compressTick(Checkpoint made, std::span<const std::uint8_t> frame);

/// Throws Error.
TickUpdate decompressTick(const CompressedTick& compressed);

}  // namespace pawl::wire

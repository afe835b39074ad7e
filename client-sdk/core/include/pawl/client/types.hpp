// What a game tells the SDK, and what it hears back. docs/sdk.md explains how they fit together.
// Brackets in a comment give what an empty field means.
#pragma once

#include <functional>
#include <map>

#include "pawl/protocol/lane.hpp"
#include "pawl/protocol/wire.hpp"
#include "pawl/rules/game.hpp"

namespace pawl::client {

/// On a steady clock, from any origin.
using Micros = std::int64_t;
inline constexpr Micros microsPerSecond = 1'000'000;

/// The round trip is hidden by rolling back up to `rollbackTicks`, then by delaying input up to
/// `maxInputDelayTicks`, and then by rolling back further.
struct PredictionOptions {
    std::uint32_t rollbackTicks = 8;
    std::uint32_t minInputDelayTicks = 0;
    std::uint32_t maxInputDelayTicks = 4;
    /// The predicted world waits when it is this far past the confirmed one.
    std::uint32_t maxTicks = 60;

    /// `poses` hides a correction, and lets it fade by two thirds in about this long. 0 shows it
    /// at once, as is any that is further than `snapMeters`.
    float smoothingTicks = 4;
    float snapMeters = 3;

    /// [the room's Lua rules, if it has any] They run on each predicted tick, within a poll.
    std::shared_ptr<rules::SharedRules> rules{};
    /// If false, the room's Lua rules are neither fetched nor run.
    bool roomRules = true;
};

struct Options {  // NOLINT(clang-analyzer-optin.performance.Padding): the order is public.
    /// A replica runs the engine and verifies every tick. A viewer is sent poses.
    wire::Feed feed = wire::Feed::replica;
    /// [the ticket's, else "main"]
    std::string room{};
    std::string ticket{};
    /// [the highest allowed]
    Optional<Role> role{};
    /// [a guest] A ticket overrides these two.
    std::string player{};
    std::uint32_t team = 0;
    /// Random text by which the server knows this client again. Client makes its own.
    std::string session{};

    /// For a viewer.
    wire::View view{.packed = true};
    /// For a replica.
    Optional<PredictionOptions> prediction{};
    Execution execution{};
    /// A replica that draws nothing can turn this off, to save a pass over all bodies on each tick.
    bool keepPoses = true;
    /// In a lockstep room, each poll ends the input for the ticks before Status::inputTick. When
    /// this is off, only `finishInput` does.
    bool finishInputOnPoll = true;

    /// How long to keep trying after a connection is lost. 0 never reconnects.
    Micros reconnectForMicros = 60 * microsPerSecond;
    /// From dialling to the server's welcome.
    Micros connectTimeoutMicros = 10 * microsPerSecond;
    /// Bounds the time that one poll spends catching up.
    std::uint32_t maxTicksPerPoll = 32;
    /// These bound the unanswered commands and, separately, those kept until they are durable.
    std::size_t maxQueuedCommands = 4096;
    std::size_t maxQueuedBytes = std::size_t{8} << 20;

    /// Called within a poll for each tick that a replica has verified. It may submit commands.
    std::function<void(const World&, const TickResult&)> onTick{};
    /// To test desync handling: called after each step, before its hash is checked.
    std::function<void(World&)> tamper{};

    /// [what the transport can do, which for a bare Core is none] The datagram lane to ask for.
    Optional<wire::LaneKind> lane{};

    /// [0, which leaves it exact] From 1 to 20: `setAim` rounds each coordinate to this many binary
    /// places. That takes an aim from 16 bytes to about 2, for every replica in the room. 10 suits
    /// a direction or a point in metres.
    std::uint32_t aimFractionBits = 0;
    /// After a second with no commands, a replica's ticks come in batches, 15 times a second. Off,
    /// each comes at once, for over twice the bytes.
    bool batchIdleTicks = true;
};

enum class Phase : std::uint8_t { connecting, loading, catchingUp, live, closed };
constexpr auto namesOf(Phase /*tag*/) {
    return nameList("connecting", "loading", "catching_up", "live", "closed");
}

struct Status {
    Phase phase = Phase::connecting;
    /// From 0 to 1 while loading a snapshot, and again while catching up.
    double progress = 0;

    /// These four are known from the first Connected on. A spectator's player is 0.
    PlayerId player = 0;
    Role role = Role::spectator;
    std::uint32_t tickRate = 0;
    wire::Pacing pacing = wire::Pacing::realTime;
    wire::RoomState roomState = wire::RoomState::running;
    /// Why the room is not running.
    std::string roomMessage{};

    /// The last tick that a replica verified or a viewer saw.
    Tick tick = 0;
    /// The latest that the server has mentioned.
    Tick roomTick = 0;
    /// This tick and those before it will outlast a power cut on the server.
    Tick durableTick = 0;
    /// Where a command submitted now is expected to apply.
    Tick inputTick = 0;
    /// How far that is past the tick of the world that is drawn.
    std::uint32_t inputDelayTicks = 0;
    Micros roundTripMicros = 0;

    /// Submitted and not yet answered.
    std::size_t queuedCommands = 0;
    /// All that the client holds for sending, resending and decoding.
    std::size_t queuedBytes = 0;
    std::uint64_t receivedBytes = 0;
    std::uint64_t rollbacks = 0;
    std::uint64_t desyncs = 0;
    /// How the shared rules last failed in prediction, which went on without them for a while.
    std::string rulesError{};

    /// Datagrams carry the connection's bytes too: `lane` is active.
    bool laneInUse = false;
    protocol::LaneState lane = protocol::LaneState::down;
    /// Of the present connection.
    protocol::LaneStatistics laneStatistics{};
};

/// Counts a client's commands from 1.
using CommandNumber = std::uint64_t;

struct Submitted {
    CommandNumber command = 0;
    /// The id of each body, joint, part and link that it defines, in order. Empty before the first
    /// Connected, when only the Reply can tell.
    std::vector<Id> ids{};
};

/// The server has let the client in, for the first time or again.
struct Connected {
    PlayerId player = 0;
    /// A replica goes on from where it was, and misses nothing.
    bool resumed = false;
};

struct Disconnected {
    /// The server's reason, if it gave one.
    Optional<wire::CloseReason> reason{};
    ErrorCode code = ErrorCode::io;
    std::string message{};
    /// If not, the client is closed for good.
    bool retrying = false;
    /// With the reason `moved`: the HOST:PORT that it connects to from now on.
    std::string address{};
    /// With the reason `finished`: the match's result, as JSON text.
    std::string result{};
};

/// The replica's world or the viewer's scenery is new: rebuild whatever mirrors it. The events of
/// any ticks that were skipped do not come.
struct Loaded {
    Tick tick = 0;
    wire::SnapshotCause cause = wire::SnapshotCause::join;
};

/// Each command gets one, in order. The codes `duplicate` and `io` mean that its answer was lost:
/// it ran once or not at all.
struct Reply {
    CommandNumber command = 0;
    /// It was applied to the world at this tick, so it shows in the next.
    Tick tick = 0;
    Outcome outcome{};
    /// This replaces an earlier answer, whose tick the server lost before it was durable.
    bool revised = false;
};

enum class Certainty : std::uint8_t { predicted, confirmed, cancelled };
constexpr auto namesOf(Certainty /*tag*/) {
    return nameList("predicted", "confirmed", "cancelled");
}

/// A predicted event comes once more, as confirmed or as cancelled.
struct EventNotice {
    Tick tick = 0;
    Event event{};
    Certainty certainty = Certainty::confirmed;
    /// Ties a prediction to its verdict. 0 for a confirmed event that was not predicted.
    std::uint64_t prediction = 0;
};

/// A game message, once it is confirmed.
struct MessageNotice {
    Tick tick = 0;
    GameMessage message{};
};

/// Something was created, redefined or removed, and that is confirmed.
struct ChangeNotice {
    Tick tick = 0;
    Change change{};
};

/// After a wire::Desync comes Loaded, or Disconnected if the server has given up.
using Notice = std::variant<Connected, Disconnected, Loaded, Reply, EventNotice, MessageNotice,
                            ChangeNotice, wire::Desync>;

/// What a viewer knows in place of a world.
struct Scenery {
    std::map<Id, BodyDef> bodies{};
    std::map<Id, JointDef> joints{};
    std::map<Id, PartDef> parts{};
    std::map<Id, LinkDef> links{};
    /// Those who are present.
    std::map<PlayerId, Join> players{};
    std::map<std::string, Bytes> values{};
    /// The latest, not interpolated.
    std::vector<Pose> poses{};
    Tick posesTick = 0;
    /// If the view asks for them.
    std::vector<wire::JointLoad> jointLoads{};
};

}  // namespace pawl::client

// Whatever its clients send, a room runs on, an honest replica follows it, and its journal replays.
#include "core/handshake.hpp"
#include "fuzz/conversation.hpp"
#include "fuzz/support/target.hpp"
#include "fuzz/support/worlds.hpp"
#include "pawl/protocol/snapshot.hpp"
#include "unit/server/rig.hpp"

namespace pawl::fuzz {
namespace {

using namespace protocol;
using namespace std::chrono_literals;
using server::test::Peer;
using server::test::Rig;

constexpr server::Time maxTalk = 4s;

/// Low enough to be reached in a few turns.
constexpr server::RoomLimits tightLimits{.clients = 4,
                                         .silenceMillis = 1500,
                                         .guestGraceMillis = 500,
                                         .commandsPerSecond = 2,
                                         .ticksAhead = 20,
                                         .pendingCommands = 6,
                                         .tickOperations = 8,
                                         .bodies = 12,
                                         .joints = 12,
                                         .shapes = 40,
                                         .historyTicks = 8};

/// Takes the place of the server's socket and gate.
class Connection {
public:
    void receive(Rig& rig, const Bytes& bytes) {
        if (peer_ != nullptr && peer_->closed) *this = {};
        frames_.feed(bytes);
        try {
            while (const auto frame = nextFrame()) take(rig, *frame);
        } catch (const BadFraming& flaw) {
            hangUp(rig, flaw.cause);
        }
    }

    void hangUp(Rig& rig, const std::string& malformed = {}) {
        if (peer_ != nullptr) {
            peer_->reading = false;
            rig.room().disconnected(peer_->connection, rig.now, malformed);
        }
        *this = {};
    }

private:
    struct BadFraming {
        std::string cause;
    };

    Optional<ByteView> nextFrame() {
        try {
            return frames_.next();
        } catch (const Error& error) {
            throw BadFraming{error.what()};
        }
    }

    void take(Rig& rig, ByteView frame) {
        if (peer_ != nullptr) {
            rig.room().receive(peer_->connection, frame, rig.now);
            return;
        }
        const auto verdict = server::checkHello(frame);
        if (const auto* admission = std::get_if<server::Admission>(&verdict)) {
            frames_.setMaxFrameBytes(wire::maxClientFrameBytes);
            peer_ = &rig.connect(admission->hello);
            peer_->pings = false;
            // One that says that it resumes has no world to follow the ticks with.
            peer_->reading = !admission->hello.resume;
        }
    }

    FrameReader frames_{wire::maxHelloBytes};
    Peer* peer_ = nullptr;
};

Turn says(std::uint8_t peer, const wire::ClientMessage& message, std::uint32_t waitMillis = 0) {
    return {peer, wire::encodeClientFrame(message), false, waitMillis};
}

wire::Hello hello(wire::Feed feed, Role role, const std::string& player = {}) {
    return {wire::protocolVersion, simulationRevision, feed, "", "", role, player, 1, "session"};
}

std::vector<Turn> players() {
    const BodyDef own{.id = {1, 1}, .name = "own", .shapes = {{.radius = 0.5F}}};
    const JointDef axle{.name = "own axle", .type = JointType::revolute, .bodyB = "own"};
    const wire::Submit build{1, 0, {own, axle, BindControl{"own axle", 0, 2}}};
    Turn lost = says(1, wire::Submit{1, 9, {PostGameMessage{1, {2}}}}, 100);
    lost.hangUp = true;
    const SetInput aim{.buttons = 1, .presses = 1, .aim = Point{0.5, -2}, .data = Bytes{7}};
    return {says(0, hello(wire::Feed::none, Role::player, "ann")),
            says(1, hello(wire::Feed::none, Role::player)),
            says(0, build),
            says(0, wire::InputDone{1}, 200),
            says(0, build),
            lost,
            says(1, hello(wire::Feed::none, Role::player)),
            says(0, wire::Submit{2, 5, {SetControl{0, 1}}}, 200),
            {0, wire::encodePackedFrame({3, 0, {SetControl{1, 0.5F}, aim}}), false, 100},
            says(0, wire::Ping{7}),
            says(1, wire::Goodbye{}, 100)};
}

std::vector<Turn> viewerAndAdmin() {
    return {
        says(0, hello(wire::Feed::viewer, Role::player, "ann")),
        says(1, hello(wire::Feed::none, Role::admin, "root"), 100),
        says(0, wire::View{.poses = {.lower = {0, 0}}, .packed = true, .jointLoads = true}, 100),
        says(1, wire::Submit{1, 0, {DestroyBody{"drive"}, SetValue{"score", {1}}}}, 100),
        says(1, wire::Submit{2, 0, {Leave{1, true}}}),
        says(1, wire::Submit{3, 0, {Join{7, "bob"}, TransferAssembly{"log", 7}}}, 100),
        says(0, wire::Submit{1, 0, {ApplyTorque{"log", 1}}}, 200)};
}

std::vector<Turn> playerUnderRules() {
    wire::Hello predicting = hello(wire::Feed::replica, Role::player, "ann");
    predicting.wantsRules = true;
    predicting.packedUpdates = true;
    predicting.batchIdleTicks = true;
    return {says(0, predicting, 200),
            says(0, wire::Submit{1, 0, {SetInput{.presses = 1, .aim = Point{3, 4}}}}, 100),
            says(0, wire::Submit{2, 0, {BodyDef{.shapes = {{.radius = 0.5F}}}}}, 100),
            says(0, wire::Submit{3, 0, {ApplyTorque{"log", 1}}}, 200)};
}

std::vector<Turn> desyncedReplica() {
    World world = makeWorld(conversationScene());
    wire::Hello returning = hello(wire::Feed::replica, Role::spectator);
    returning.resume = {0, world.hash()};
    world.advance(std::vector<Command>{{{ApplyTorque{"crate", 1}}}});
    const Bytes state = encodeSnapshot(world.image());
    return {says(0, hello(wire::Feed::replica, Role::spectator), 500),
            says(0, wire::HashReport{1, world.hash()}),
            says(0, wire::SnapshotChunk{1, world.hash(), state.size(), 0, state}, 100),
            says(1, returning, 100)};
}

}  // namespace

Scene conversationScene() {
    static const Scene scene = [] {
        Scene read = readScene(asText(filesIn("tests/golden/formats", ".json").at(0)), "seed");
        read.settings.tickRate = 10;
        return read;
    }();
    return scene;
}

std::vector<Conversation> conversationsWithARoom() {
    return {{.turns = players()},
            {.pacing = wire::Pacing::lockstep, .turns = players()},
            {.turns = viewerAndAdmin()},
            {.turns = desyncedReplica()},
            {.turns = playerUnderRules(), .ruled = true},
            {.turns = viewerAndAdmin(), .ruled = true}};
}

void talkToRoom(const Conversation& conversation) {
    Rig rig({.settings = {.pacing = conversation.pacing, .keyframeTicks = 12},
             .limits = tightLimits,
             .rulesFile = conversation.ruled ? seedRules() : RulesFile{}},
            makeWorld(conversationScene()));
    Peer& honest = rig.watch();
    std::array<Connection, 4> connections;
    const server::Time end = rig.now + maxTalk;
    for (const Turn& turn : conversation.turns) {
        Connection& connection = connections[turn.peer % connections.size()];
        connection.receive(rig, turn.bytes);
        if (turn.hangUp) connection.hangUp(rig);
        rig.pass(std::min<server::Time>(turn.waitMillis * 1ms, end - rig.now));
    }
    rig.room().setPaused(true, "to step", rig.now);
    rig.room().step(1, [] {}, rig.now);
    rig.settle();
    require(rig.room().state() != wire::RoomState::failed,
            "no client fails a room: " + rig.room().info().message);
    require(
        !honest.closed && honest.mismatches == 0 && honest.replica().hash() == rig.world().hash(),
        "an honest replica follows the room");
    require(rig.recover().hash() == rig.world().hash(), "the journal has all that happened");
}

}  // namespace pawl::fuzz

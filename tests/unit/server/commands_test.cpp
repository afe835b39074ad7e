// The handshake, the clock, and the way from a Submit to its reply.
#include <gtest/gtest.h>

#include <cmath>

#include "core/handshake.hpp"
#include "core/room_metadata.hpp"
#include "pawl/protocol/codec.hpp"
#include "rig.hpp"
#include "support/schema_check.hpp"

namespace pawl::server::test {
namespace {

using namespace std::chrono_literals;
using wire::CloseReason;
using wire::Submit;

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): a throw would fail the tests anyway.
const Operation push = ApplyImpulse{"crate", {1, 0}};
// NOLINTNEXTLINE(bugprone-throwing-static-initialization): a throw would fail the tests anyway.
const Operation ball = BodyDef{.shapes = {{.radius = 0.5F}}};

std::vector<ErrorCode> codesOf(const Peer& peer) {
    std::vector<ErrorCode> codes;
    for (const wire::Reply& reply : peer.replies()) codes.push_back(reply.outcome.code);
    return codes;
}

wire::Goodbye refusalOf(const wire::ClientMessage& first) {
    return std::get<wire::Goodbye>(checkHello(protocol::encode(first)));
}

TEST(Wire, MatchesItsSchema) {
    using protocol::schemaMismatches;
    using protocol::typeOf;
    // An absent corner means no bound, which the schema says in a comment. Hello has a View too.
    const std::string corners =
        "PoseView.lower: it has a default that a schema cannot state\n"
        "PoseView.upper: it has a default that a schema cannot state\n";
    EXPECT_EQ(schemaMismatches("wire.fbs", "ClientMessage", typeOf<wire::ClientMessage>()),
              corners + corners);
    EXPECT_EQ(schemaMismatches("wire.fbs", "ServerMessage", typeOf<wire::ServerMessage>()), "");
}

TEST(RoomMetadata, MatchesItsSchema) {
    using protocol::typeOf;
    EXPECT_EQ(protocol::schemaMismatches("room.fbs", "RoomMetadata", typeOf<RoomMetadata>()), "");
    const Rig rig({.settings = {.durability = Durability::strict}});
    const auto first = protocol::JournalReader(*rig.disk).next().value_or(protocol::Keyframe{});
    EXPECT_TRUE(protocol::verifiesAs("room.fbs", "RoomMetadata",
                                     std::get<protocol::Keyframe>(first).metadata));
}

TEST(Handshake, NamesBothVersionsInAMismatch) {
    const wire::Goodbye newer = refusalOf(wire::Hello{.protocol = 9});
    EXPECT_EQ(newer.reason, CloseReason::version);
    EXPECT_EQ(newer.message,
              "the client has protocol version 9 and the server has 1; update the server");
    EXPECT_FALSE(newer.retry);

    wire::Hello other{.protocol = wire::protocolVersion, .feed = wire::Feed::replica};
    EXPECT_NE(refusalOf(other).message.find("simulation revision 0"), std::string::npos);
    other.revision = 1;
    EXPECT_NE(refusalOf(other).message.find("rebuild the client"), std::string::npos);
    EXPECT_FALSE(refusalOf(other).retry);
    other.feed = wire::Feed::viewer;
    EXPECT_TRUE(std::holds_alternative<Admission>(
        checkHello(protocol::encode(wire::ClientMessage(other)))));
    EXPECT_EQ(refusalOf(wire::Ping{}).reason, CloseReason::malformed);
}

TEST(Clock, DoesNotDriftInAnHour) {
    TickClock clock(60, 5s);
    for (int tick = 1; tick < 60 * 3600; ++tick) clock.tick();
    EXPECT_EQ(clock.due(), 3605s);
}

TEST(Clock, CatchesUpInBoundedBurstsAndLogsTheOverrun) {
    Rig rig;
    rig.watch();
    rig.pass(1s);
    EXPECT_EQ(rig.world().tick(), 60);
    EXPECT_FALSE(rig.logged("overrun"));

    rig.now += 500ms;
    rig.room().wake(rig.now);
    EXPECT_EQ(rig.world().tick(), 60 + maxBurstTicks);
    EXPECT_TRUE(rig.logged("overrun: this tick started 483 ms late"));
    rig.pass(500ms);
    EXPECT_EQ(rig.world().tick(), 120);

    rig.now += 5s;
    rig.pass(1s);
    EXPECT_EQ(rig.world().tick(), 181) << "a long stall is given up, not raced through";
}

TEST(Clock, AnUnwatchedSleepingRoomWakesRarelyButKeepsTime) {
    Rig rig;
    rig.pass(10s);
    ASSERT_EQ(rig.world().counts().awakeBodies, 0);
    const Tick before = rig.world().tick();
    rig.tick();
    EXPECT_GE(rig.world().tick(), before + 15);
    rig.pass(1s - rig.now % 1s);
    EXPECT_EQ(rig.watch().last<wire::Welcome>().tick, (rig.now - 1h) / 1s * 60);
    EXPECT_EQ(rig.room().info().counters.overruns, 0);
}

TEST(Pacing, LockstepWaitsForEveryPlayerUpToTheTimeout) {
    Rig rig({.settings = {.pacing = wire::Pacing::lockstep, .inputTimeoutMillis = 2000}});
    const Peer& ada = rig.play("ada");
    Peer& bob = rig.play("bob");
    rig.watch();
    rig.say(ada, wire::InputDone{100});
    rig.pass(1s);
    EXPECT_EQ(rig.world().tick(), 0);
    rig.say(bob, wire::InputDone{4});
    rig.pass(1s);
    EXPECT_EQ(rig.world().tick(), 5);
    rig.pass(1500ms);
    EXPECT_EQ(rig.world().tick(), 6);
    rig.hangUp(bob);
    rig.pass(1s);
    EXPECT_EQ(rig.world().tick(), 67) << "it goes on at the clock's pace, and no faster";
}

TEST(Pacing, ASteppedRoomMovesOnlyOnRequest) {
    Rig rig({.settings = {.pacing = wire::Pacing::stepped}});
    const Peer& admin = rig.connect();
    rig.say(admin, Submit{1, 0, {push}});
    rig.pass(2s);
    EXPECT_TRUE(admin.replies().empty());

    Tick journaled = 0;
    rig.room().step(100, [&] { journaled = rig.recover().tick(); }, rig.now);
    rig.pass(2s);
    EXPECT_EQ(journaled, 100);
    EXPECT_EQ(rig.world().tick(), 100);
    EXPECT_EQ(codesOf(admin), std::vector{ErrorCode::none});
    EXPECT_THROW(Rig().room().step(1, [] {}, rig.now), Error);
}

TEST(Commands, RunInOneOrderHoweverTheyArrive) {
    const auto hashWhen = [](bool adaFirst) {
        Rig rig;
        const Peer& ada = rig.connect({.player = "ada"});
        const Peer& bob = rig.connect({.player = "bob"});
        for (const Peer* peer : adaFirst ? std::array{&ada, &bob} : std::array{&bob, &ada}) {
            const float speed = peer == &ada ? 1 : 2;
            rig.say(*peer, Submit{1, 0, {SetBody{"crate", {.velocity = Vec2{speed, 0}}}}});
        }
        rig.tick();
        EXPECT_EQ(rig.world().body("crate").velocity.x, 2);
        return rig.world().hash();
    };
    EXPECT_EQ(hashWhen(true), hashWhen(false));
}

TEST(Commands, NameTheirTickAndAreAnsweredInOrder) {
    Rig rig;
    const Peer& peer = rig.connect();
    rig.tick(10);
    rig.say(peer, Submit{1, 4, {push}});
    rig.say(peer, Submit{2, 20, {push}});
    rig.say(peer, Submit{3, 611, {push}});
    rig.say(peer, Submit{4, 15, {push}});
    rig.tick(10);
    EXPECT_EQ(peer.replies().size(), 1);
    rig.tick();

    using enum ErrorCode;
    ASSERT_EQ(codesOf(peer), (std::vector{none, none, limit, none}));
    const std::vector<wire::Reply> replies = peer.replies();
    EXPECT_EQ(replies[0].tick, 10);
    EXPECT_EQ(replies[0].marginTicks, -6);
    EXPECT_EQ(replies[1].tick, 20);
    EXPECT_EQ(replies[1].marginTicks, 10);
    EXPECT_EQ(replies[3].tick, 20) << "it runs with the command before it";
}

TEST(Commands, BadOnesAreRefusedAndLeaveThePhysicsAlone) {
    Rig rig;
    Rig control;
    const Peer& peer = rig.connect();
    Peer& other = rig.watch();
    rig.say(peer, Submit{1, 0, {push, ApplyImpulse{"crate", {std::nanf(""), 0}}}});
    rig.say(peer, Submit{2, 0, {push, DestroyBody{Id{7, 7}}}});
    Bytes unknown = protocol::buildWithFlatBuffers("wire.fbs", "ClientMessage", R"({
        value_type: "Submit", value: {sequence: 3, operations: [{value_type: "Join",
        value: {role: 77}}]}})");
    unknown.insert(unknown.begin(), protocol::framePrefixBytes, 0);
    rig.sayBytes(peer, unknown);
    rig.say(other, Submit{1, 0, {push}});
    rig.tick(30);
    control.tick(30);

    using enum ErrorCode;
    ASSERT_EQ(codesOf(peer), (std::vector{outOfRange, notFound, invalid}));
    EXPECT_EQ(peer.replies()[0].outcome.operation, 1);
    EXPECT_EQ(codesOf(other), std::vector{forbidden});
    EXPECT_EQ(rig.world().bodies(), control.world().bodies());

    rig.sayBytes(peer, Bytes(40, 0xEE));
    rig.tick();
    EXPECT_EQ(peer.last<wire::Goodbye>().reason, CloseReason::malformed);
    EXPECT_FALSE(other.closed);
    EXPECT_EQ(other.replica().hash(), rig.world().hash());
}

TEST(Commands, APlayerCannotTouchAnothersBodyOrSpeakForTheHost) {
    Rig rig;
    const Peer& ada = rig.play("ada");
    const Peer& bob = rig.play("bob");
    rig.say(ada, Submit{1, 0, {ball}});
    rig.tick();
    const Id mine = ada.replies().at(0).outcome.created.at(0);
    rig.say(bob, Submit{1, 0, {DestroyBody{mine}}});
    rig.say(bob, Submit{2, 0, {push}});
    rig.say(bob, Submit{3, 0, {Leave{mine.player, true}}});
    rig.tick();
    EXPECT_EQ(codesOf(bob), std::vector(3, ErrorCode::forbidden));
    EXPECT_EQ(rig.world().body(mine).owner, ada.last<wire::Welcome>().player);
}

TEST(Commands, ARetryRunsOnceAcrossAReconnectAndARestart) {
    Rig rig;
    const wire::Hello guest{.session = "a1b2"};
    const Peer& first = rig.connect(guest);
    rig.say(first, Submit{1, 0, {ball}});
    rig.say(first, Submit{2, 5, {ball}});
    rig.tick();

    const Peer& second = rig.connect(guest);
    EXPECT_EQ(first.last<wire::Goodbye>().reason, CloseReason::replaced);
    EXPECT_EQ(second.last<wire::Welcome>().lastSequence, 2);
    rig.say(second, Submit{1, 0, {ball}});
    rig.say(second, Submit{2, 5, {ball}});
    rig.tick(10);
    ASSERT_EQ(second.replies().size(), 2);
    EXPECT_TRUE(protocol::identical(second.replies()[0], first.replies().at(0)));
    EXPECT_EQ(rig.world().counts().bodies, 5);

    Rig restarted({.disk = rig.disk});
    restarted.tick(5);
    const Peer& third = restarted.connect(guest);
    EXPECT_EQ(third.last<wire::Welcome>().player, first.last<wire::Welcome>().player);
    restarted.say(third, Submit{2, 5, {ball}});
    restarted.say(third, Submit{3, 0, {ball}});
    restarted.tick();
    EXPECT_EQ(codesOf(third), (std::vector{ErrorCode::duplicate, ErrorCode::none}));
    EXPECT_EQ(restarted.world().counts().bodies, 6);
}

TEST(Commands, PastTheRateOrTheQueueAreRefusedAndAFloodIsDropped) {
    Rig rig({.limits = {.commandsPerSecond = 2, .pendingCommands = 20}});
    const Peer& player = rig.play("ada");
    const Peer& admin = rig.connect();
    const Peer& flooder = rig.connect();
    for (std::uint64_t number = 1; number <= 200; ++number) {
        if (number <= 15) rig.say(player, Submit{number});
        if (number <= 30) rig.say(admin, Submit{number});
        rig.say(flooder, Submit{number});
    }
    rig.tick();
    EXPECT_EQ(std::ranges::count(codesOf(player), ErrorCode::none), 10);
    EXPECT_EQ(std::ranges::count(codesOf(player), ErrorCode::limit), 5);
    EXPECT_EQ(std::ranges::count(codesOf(admin), ErrorCode::none), 20);
    EXPECT_EQ(std::ranges::count(codesOf(admin), ErrorCode::limit), 10);
    EXPECT_EQ(flooder.last<wire::Goodbye>().reason, CloseReason::tooFast);
}

TEST(Commands, OneThatIsTooLargeToPassOnIsRefused) {
    Rig rig;
    const Command huge{std::vector<Operation>(300, PostGameMessage{0, Bytes(4000)})};
    Outcome outcome;
    rig.room().submit(huge, 0, [&](const wire::Reply& reply) { outcome = reply.outcome; }, rig.now);
    EXPECT_EQ(outcome.code, ErrorCode::limit);
}

TEST(Commands, AFullTickIsSharedFairlyAndAFullRoomRefuses) {
    Rig rig({.limits = {.tickOperations = 4, .bodies = 9}});
    const Peer& ada = rig.play("ada");
    const Peer& bob = rig.play("bob");
    for (std::uint64_t number = 1; number <= 4; ++number) rig.say(ada, Submit{number, 0, {ball}});
    for (std::uint64_t number = 1; number <= 4; ++number) rig.say(bob, Submit{number, 0, {ball}});
    rig.tick();
    EXPECT_EQ(ada.replies().size(), 2);
    EXPECT_EQ(bob.replies().size(), 2);
    rig.tick();
    using enum ErrorCode;
    EXPECT_EQ(codesOf(ada), (std::vector{none, none, none, limit}));
    EXPECT_EQ(rig.world().counts().bodies, 9);
}

TEST(Players, TwoLeaveOnOneTickAndTheJournalAgrees) {
    Rig rig;
    Peer& watcher = rig.watch();
    Peer& ada = rig.play("ada");
    Peer& bob = rig.play("bob");
    rig.say(ada, Submit{1, 0, {ball, SetControl{0, 1}}});
    rig.tick(5);
    rig.say(bob, Submit{1, 0, {ball}});
    rig.hangUp(bob);
    rig.hangUp(ada);
    rig.tick();

    const std::vector<Command> commands = watcher.last<wire::TickUpdate>().commands;
    ASSERT_EQ(commands.size(), 3) << "what a player sent before going still runs";
    EXPECT_EQ(std::get<Leave>(commands[1].operations.at(0)).player, 1);
    EXPECT_EQ(std::get<Leave>(commands[2].operations.at(0)).player, 2);
    rig.tick(60);
    EXPECT_EQ(rig.recover().hash(), rig.world().hash());
    EXPECT_EQ(watcher.replica().hash(), rig.world().hash());
    EXPECT_EQ(rig.play("bob").last<wire::Welcome>().player, 2);
}

TEST(Players, GuestsAreForgottenAndNamedPlayersKept) {
    Rig rig({.limits = {.guestGraceMillis = 3000}});
    const Peer& polite = rig.connect({.session = "polite"});
    Peer& lost = rig.connect({.session = "lost"});
    Peer& named = rig.play("ada");
    rig.tick();
    const std::size_t everyone = rig.world().players().size();
    rig.say(polite, wire::Goodbye{});
    rig.hangUp(lost);
    rig.hangUp(named);
    rig.pass(2s);
    EXPECT_EQ(rig.world().players().size(), everyone - 1);
    rig.pass(2s);
    EXPECT_EQ(rig.world().players().size(), everyone - 2);
    EXPECT_TRUE(rig.world().player(named.last<wire::Welcome>().player));
}

TEST(Players, TheSilentAreDroppedAndAFullRoomSaysSo) {
    Rig rig({.limits = {.clients = 2}});
    Peer& silent = rig.play("ada");
    silent.pings = false;
    const Peer& alive = rig.play("bob");
    EXPECT_EQ(rig.play("eve").last<wire::Goodbye>().reason, CloseReason::full);
    rig.pass(14s);
    EXPECT_FALSE(silent.closed);
    rig.pass(2s);
    EXPECT_EQ(silent.last<wire::Goodbye>().reason, CloseReason::timeout);
    EXPECT_FALSE(alive.closed);
}

TEST(Players, AFullRoomLetsOneReplaceItsOwnConnection) {
    Rig rig({.limits = {.clients = 1}});
    const Peer& old = rig.play("ada");
    const Peer& spectator = rig.connect({.role = Role::spectator, .player = "ada"});
    EXPECT_EQ(spectator.last<wire::Goodbye>().reason, CloseReason::full);
    EXPECT_FALSE(rig.play("ada").closed);
    EXPECT_EQ(old.last<wire::Goodbye>().reason, CloseReason::replaced);
}

TEST(Script, RunsAsInABareWorldEvenAcrossARestart) {
    const std::vector<protocol::ScriptedCommand> script{
        {3, {{push}}, 1}, {5, {{DestroyBody{"nobody"}}}, 2}, {20, {{push}}, 3}};
    World bare = makeTestWorld();
    while (bare.tick() < 30) {
        const auto due = std::ranges::find(script, bare.tick(), &protocol::ScriptedCommand::tick);
        bare.advance(due == script.end() ? std::vector<Command>{} : std::vector{due->command});
    }
    Rig rig({.script = script});
    rig.tick(10);
    EXPECT_TRUE(rig.logged("the script's command on line 2 was refused"));
    Rig restarted({.disk = rig.disk});
    restarted.tick(20);
    EXPECT_EQ(restarted.world().hash(), bare.hash());
}

/// Forbids new bodies, notes a break in the game state, and throws at a message.
class Referee : public Rules {
    Optional<std::string> veto(const World& world, const Command& command) override {
        if (!world.player(command.player)) return "no such sender";
        const bool builds = std::holds_alternative<BodyDef>(command.operations.at(0));
        return builds ? Optional<std::string>("no building") : std::nullopt;
    }
    std::vector<Command> afterTick(const World& /*world*/, std::span<const Command> /*commands*/,
                                   const TickResult& result) override {
        if (!result.messages.empty()) throw std::logic_error("a bug in the rules");
        if (std::ranges::count(result.events, EventType::jointBreak, &Event::type) == 0) return {};
        return {{{SetValue{"broken", {1}}}}};
    }
};

TEST(Rules, VetoAndIssueAndWhatTheyIssueOutlastsACrash) {
    Rig rig({.rules = std::make_shared<Referee>()});
    const Peer& peer = rig.connect();
    rig.say(peer, Submit{1, 0, {ball}});
    rig.say(peer, Submit{2, 0, {ApplyImpulse{"weight", {0, -50}}}});
    rig.tick();
    EXPECT_TRUE(peer.replies().empty()) << "they wait for their sender to join";
    rig.tick();
    EXPECT_EQ(codesOf(peer), (std::vector{ErrorCode::vetoed, ErrorCode::none}));
    EXPECT_EQ(peer.replies()[0].outcome.message, "no building");
    ASSERT_EQ(rig.world().counts().joints, 0);
    EXPECT_TRUE(rig.world().value("broken").empty());

    Rig withoutRules({.disk = rig.disk});
    withoutRules.tick();
    EXPECT_EQ(withoutRules.world().value("broken"), Bytes{1});
    withoutRules.room().submit({{SetValue{"broken", {2}}}}, 0, [](const auto&) {}, rig.now);
    withoutRules.tick();
    Rig again({.disk = rig.disk});
    again.tick();
    EXPECT_EQ(again.world().value("broken"), Bytes{2}) << "it was issued only once";
}

TEST(Rules, AnExceptionFailsTheRoomAndAcknowledgesNothing) {
    Rig rig({.rules = std::make_shared<Referee>()});
    const Peer& peer = rig.connect();
    rig.tick(3);
    rig.say(peer, Submit{1, 0, {PostGameMessage{}}});
    rig.pass(1s);
    EXPECT_EQ(rig.room().state(), wire::RoomState::failed);
    EXPECT_EQ(rig.room().info().message, "a bug in the rules");
    EXPECT_EQ(peer.last<wire::Goodbye>().reason, CloseReason::roomFailed);
    EXPECT_TRUE(peer.replies().empty());
    EXPECT_EQ(Rig({.disk = rig.disk->afterPowerCut()}).world().tick(), 3);
}

}  // namespace
}  // namespace pawl::server::test

// What replicas and viewers hear, on good connections and bad, and what a desync leaves.
#include <gtest/gtest.h>

#include "pawl/protocol/bundle.hpp"
#include "pawl/protocol/snapshot.hpp"
#include "rig.hpp"

namespace pawl::server::test {
namespace {

using namespace std::chrono_literals;
using wire::CloseReason;
using wire::Feed;
using wire::SnapshotCause;
using wire::Submit;

/// Far apart and weightless, at places that do not compress.
World scatteredWorld(int count) {
    std::vector<Operation> setup;
    for (int index = 0; index < count; ++index) {
        const Point at{index * 3.1415926, index * 2.7182818};
        setup.emplace_back(BodyDef{.settings = {.position = at, .angle = at.y / 7, .awake = false},
                                   .shapes = {{.radius = 0.5F}}});
    }
    return World({.gravity = Vec2{}}, setup);
}

/// About 100 kB for every listener, in each of these ticks.
void chatter(Rig& rig, Tick ticks) {
    const Command noise{std::vector<Operation>(25, PostGameMessage{0, Bytes(4000, 7)})};
    for (Tick tick = 0; tick < ticks; ++tick) {
        rig.room().submit(noise, 0, [](const wire::Reply& /*reply*/) {}, rig.now);
        rig.tick();
    }
}

Peer& resume(Rig& rig, Peer& old) {
    const wire::Checkpoint at{old.replica().tick(), old.replica().hash()};
    Peer& peer = rig.connect(
        {.feed = Feed::replica, .role = Role::spectator, .session = "same", .resume = at});
    peer.world = std::move(old.world);
    old.unread.clear();
    rig.settle();
    return peer;
}

void corrupt(Rig& rig, Peer& peer) {
    StateImage image = peer.replica().labelledImage();
    protocol::flipBit(image, "crate", "velocity.x");
    peer.world.emplace(image);
    rig.say(peer, wire::HashReport{peer.replica().tick(), peer.replica().hash()});
    rig.settle();
}

void upload(Rig& rig, Peer& peer, const Bytes& state) {
    const Tick tick = peer.last<wire::StateRequest>().tick;
    const auto middle = state.begin() + static_cast<std::ptrdiff_t>(state.size() / 2);
    rig.say(peer, wire::SnapshotChunk{tick, 0, state.size(), 0, Bytes(state.begin(), middle)});
    rig.say(peer, wire::SnapshotChunk{tick, 0, state.size(), state.size() / 2,
                                      Bytes(middle, state.end())});
    rig.settle();
}

TEST(Replicas, JoinInChunksWithoutPausingTheRoomAndAnAbortStrandsNobody) {
    Rig rig({}, scatteredWorld(20'000));
    rig.held = JobKind::compute;
    Peer& quitter = rig.watch();
    rig.tick(5);
    Peer& joiner = rig.watch();
    rig.hangUp(quitter);
    rig.tick(25);
    EXPECT_EQ(rig.room().info().tick, 30);
    EXPECT_TRUE(joiner.all<wire::TickUpdate>().empty());

    rig.held.reset();
    rig.settle();
    EXPECT_GT(joiner.all<wire::SnapshotChunk>().size(), 1);
    EXPECT_EQ(joiner.replica().tick(), 30);
    EXPECT_EQ(joiner.replica().hash(), rig.world().hash());
}

TEST(Replicas, GetAtMostFourKilobytesASecondFromAnIdleRoom) {
    Rig rig({}, scatteredWorld(200));
    Peer& peer = rig.watch();
    const std::size_t before = peer.bytesRead;
    rig.pass(20s);
    EXPECT_EQ(peer.replica().tick(), 1200);
    RecordProperty("bytes_per_second", static_cast<int>((peer.bytesRead - before) / 20));
    EXPECT_LE((peer.bytesRead - before) / 20, 4000);
    EXPECT_TRUE(peer.last<wire::TickUpdate>().keyframe);
}

TEST(Replicas, GetLargeTicksCompressedOnlyIfTheyAsk) {
    Rig rig;
    Peer& plain = rig.watch();
    Peer& asking =
        rig.connect({.feed = Feed::replica, .role = Role::spectator, .compressedTicks = true});
    const Peer& player = rig.play("ann");
    rig.tick(2);
    const std::size_t plainBefore = plain.bytesRead;
    const std::size_t askingBefore = asking.bytesRead;
    rig.say(player, wire::Submit{1, 0, std::vector<Operation>(200, SetControl{0, 1})});
    rig.tick(2);

    EXPECT_TRUE(plain.all<wire::CompressedTick>().empty());
    EXPECT_EQ(asking.all<wire::CompressedTick>().size(), 1);
    EXPECT_LT(2 * (asking.bytesRead - askingBefore), plain.bytesRead - plainBefore);
    EXPECT_EQ(asking.replica().hash(), rig.world().hash());
}

TEST(Replicas, ResumeFromTheirLastTickWhileTheOldSocketIsOpen) {
    Rig rig;
    Peer& old = rig.connect({.feed = Feed::replica, .role = Role::spectator, .session = "same"});
    rig.tick(20);
    old.reading = false;
    rig.tick(100);
    Peer& back = resume(rig, old);
    EXPECT_TRUE(old.closed);
    EXPECT_TRUE(back.last<wire::Welcome>().resumed);
    EXPECT_TRUE(back.all<wire::SnapshotChunk>().empty());
    EXPECT_EQ(back.replica().hash(), rig.world().hash());
}

TEST(Replicas, ThatAreAheadAfterAPowerCutResync) {
    Rig rig;
    Peer& peer = rig.watch();
    rig.tick(50);
    const Tick durable = peer.last<wire::Status>().durableTick;
    Rig restarted({.disk = rig.disk->afterPowerCut()});
    ASSERT_LT(restarted.world().tick(), 50);
    EXPECT_GE(restarted.world().tick(), durable);

    Peer& back = resume(restarted, peer);
    EXPECT_EQ(back.last<wire::SnapshotChunk>().cause, SnapshotCause::ahead);
    restarted.tick(5);
    EXPECT_EQ(back.replica().hash(), restarted.world().hash());
}

TEST(Replicas, OneThatStopsReadingCostsBoundedMemoryAndIsResyncedThenDropped) {
    Rig rig({.settings = {.keyframeTicks = 10}, .limits = {.historyTicks = 20}});
    Peer& healthy = rig.watch();
    Peer& stuck = rig.watch();
    stuck.reading = false;
    chatter(rig, 40);
    EXPECT_EQ(rig.now, 1h + Time(40s) / 60) << "the room kept its pace";
    EXPECT_LT(stuck.unreadBytes, 2 * sendWindowBytes);

    stuck.reading = true;
    rig.settle();
    EXPECT_EQ(stuck.last<wire::SnapshotChunk>().cause, SnapshotCause::behind);
    EXPECT_EQ(stuck.replica().hash(), rig.world().hash());

    stuck.reading = false;
    chatter(rig, 100);
    EXPECT_LT(stuck.unreadBytes, 2 * sendWindowBytes);
    stuck.reading = true;
    rig.settle();
    EXPECT_EQ(stuck.last<wire::Goodbye>().reason, CloseReason::tooSlow);
    EXPECT_EQ(healthy.replica().hash(), rig.world().hash());
}

TEST(Replicas, OneOf64StallsForFiveSecondsAndReleasesItsBacklog) {
    Rig rig;
    std::vector<Peer*> peers;
    peers.reserve(64);
    while (peers.size() < 64) {
        peers.push_back(&rig.connect(
            {.feed = peers.size() % 16 == 0 ? Feed::replica : Feed::none, .role = Role::player}));
    }
    Peer& stalled = *peers.front();
    stalled.reading = stalled.pings = false;
    const Operation steer = SetControl{0, 1};
    for (std::uint64_t tick = 1; tick <= 300; ++tick) {
        for (std::size_t index = 1 + tick % 4; index < peers.size(); index += 4) {
            rig.say(*peers[index], Submit{tick, 0, {steer}});
        }
        rig.tick();
    }
    stalled.reading = true;
    for (std::uint64_t tick = 1; tick <= 300; ++tick) rig.say(stalled, Submit{tick, tick, {steer}});
    rig.tick(60);

    EXPECT_EQ(rig.now, 1h + 6s);
    EXPECT_EQ(rig.room().info().clients, 64);
    EXPECT_EQ(rig.room().info().counters.refusals, 0);
    EXPECT_EQ(rig.room().info().counters.resyncs, 0);
    EXPECT_EQ(stalled.replies().size(), 300);
    EXPECT_EQ(stalled.replica().hash(), rig.world().hash());
}

TEST(Replicas, CannotUploadAStateFarLargerThanTheRoom) {
    Rig rig;
    Peer& peer = rig.watch();
    rig.tick(5);
    peer.reading = false;
    rig.say(peer, wire::HashReport{.tick = 5, .hash = 1});
    rig.say(peer, wire::SnapshotChunk{.tick = 5, .totalBytes = 8 << 20, .data = {1}});
    rig.settle();
    EXPECT_TRUE(rig.logged("too large for this room"));
    EXPECT_EQ(rig.bundles.size(), 1);
}

TEST(Replicas, GetASnapshotIfTheyStopAtATickTooOldToCheck) {
    Rig rig({.settings = {.keyframeTicks = 10}, .limits = {.historyTicks = 10}});
    Peer& stopped = rig.watch();
    Peer& lagging = rig.watch();
    rig.tick(100);
    for (const Peer* peer : {&stopped, &lagging}) rig.say(*peer, wire::HashReport{5, 1});
    rig.pass(2s);
    rig.say(lagging, wire::HashReport{lagging.replica().tick(), lagging.replica().hash()});
    rig.pass(10s);
    EXPECT_EQ(stopped.last<wire::SnapshotChunk>().cause, wire::SnapshotCause::behind);
    EXPECT_EQ(stopped.replica().hash(), rig.world().hash());
    EXPECT_EQ(rig.room().info().counters.resyncs, 1);
}

TEST(Viewers, GetDefinitionsOnceAndABreakBeforeItsRemoval) {
    Rig rig;
    const Id rope = rig.world().find(EntityType::joint, "rope");
    const Peer& viewer = rig.connect({.feed = Feed::viewer, .view = {.jointLoads = true}});
    ASSERT_EQ(viewer.all<wire::Definitions>().size(), 1);
    EXPECT_EQ(viewer.last<wire::Definitions>().bodies.size(), 3);
    rig.tick(60);
    EXPECT_EQ(viewer.all<wire::Poses>().size(), 1 + 20);
    EXPECT_EQ(viewer.last<wire::Poses>().bodies.at(1).position, rig.world().body("crate").position);
    EXPECT_NEAR(viewer.last<wire::Poses>().joints.at(0).force, 10, 0.1);

    rig.say(viewer, Submit{1,
                           0,
                           {ApplyImpulse{"weight", {0, -50}}, BodyDef{.name = "new"},
                            SetValue{"score", {3}}, PostGameMessage{2, {9}}}});
    rig.tick();
    const auto changes = viewer.last<wire::Definitions>();
    ASSERT_EQ(changes.bodies.size(), 1);
    EXPECT_EQ(changes.bodies[0].name, "new");
    EXPECT_EQ(changes.values.at(0).key, "score");
    const auto events = viewer.last<wire::Events>();
    EXPECT_EQ(std::ranges::count(events.events, rope, &Event::subject), 1);
    EXPECT_EQ(events.messages.at(0).data, Bytes{9});
    EXPECT_EQ(viewer.last<wire::Removed>().ids, std::vector{rope});
}

TEST(Viewers, ChooseTheirRateRegionAndEvents) {
    Rig rig;
    const wire::View left{.rateHertz = 5, .poses = {.upper = {5, 100}}, .eventMask = 0};
    wire::View packed = left;
    packed.packed = true;
    const Peer& plain = rig.connect({.feed = Feed::viewer, .view = left});
    const Peer& small = rig.connect({.feed = Feed::viewer, .view = packed});
    rig.tick(60);
    EXPECT_EQ(plain.all<wire::Poses>().size(), 1 + 5);
    EXPECT_EQ(plain.last<wire::Poses>().bodies.size(), 2);
    EXPECT_TRUE(plain.all<wire::Events>().empty());

    PoseDecoder decoder;
    for (const wire::Poses& poses : small.all<wire::Poses>()) decoder.decode(poses.packed);
    ASSERT_EQ(decoder.poses().size(), 2);
    EXPECT_NEAR(decoder.poses()[1].position.y, rig.world().body("crate").position.y, 0.0005);

    rig.say(plain, wire::View{});
    rig.say(small, wire::View{.rateHertz = -1});
    rig.tick(3);
    EXPECT_EQ(plain.last<wire::Poses>().bodies.size(), 3);
    EXPECT_EQ(small.last<wire::Goodbye>().reason, CloseReason::malformed);
}

TEST(Viewers, GetTheBeltsAndReadingsThatTheyAskFor) {
    Rig rig;
    const Id crate = rig.world().find(EntityType::body, "crate");
    const Id rope = rig.world().find(EntityType::joint, "rope");
    const Peer& plain = rig.connect({.feed = Feed::viewer});
    const Peer& viewer = rig.connect(
        {.feed = Feed::viewer, .view = {.belts = true, .inspect = {crate, Id{7, 7}, rope}}});
    rig.say(viewer,
            Submit{1,
                   0,
                   {PartDef{.name = "a", .body = "crate", .radius = 1},
                    PartDef{.name = "b", .body = "weight", .radius = 1},
                    LinkDef{.partA = "a", .partB = "b", .crossed = true, .maxDrift = 100}}});
    rig.tick(6);

    const auto poses = viewer.last<wire::Poses>();
    ASSERT_EQ(poses.belts.size(), 1);
    EXPECT_EQ(poses.belts[0].pulleys.at(0).part, rig.world().find(EntityType::part, "a"));
    EXPECT_NE(poses.belts[0].pulleys.at(0).clockwise, poses.belts[0].pulleys.at(1).clockwise);
    ASSERT_EQ(poses.bodyReadings.size(), 1);
    EXPECT_EQ(poses.bodyReadings[0].settings.velocity, rig.world().body(crate).velocity);
    ASSERT_EQ(poses.jointReadings.size(), 1);
    EXPECT_EQ(poses.jointReadings[0].force, rig.world().joint(rope).force);
    EXPECT_EQ(poses.jointReadings[0].settings.breakForce, 100);
    EXPECT_TRUE(plain.last<wire::Poses>().belts.empty());
    EXPECT_TRUE(plain.last<wire::Poses>().bodyReadings.empty());
}

TEST(Viewers, SeeEachReplicaLoadVerifyAndDesync) {
    Rig rig;
    const Peer& viewer = rig.connect({.feed = Feed::viewer, .view = {.replicas = true}});
    Peer& replica = rig.connect({.feed = Feed::replica, .player = "ada"});
    const auto listed = [&] {
        rig.pass(600ms);
        return viewer.last<wire::Status>().replicas.at(0);
    };
    EXPECT_EQ(listed().name, "ada");
    const Tick good = replica.replica().tick();
    rig.say(replica, wire::HashReport{good, replica.replica().hash()});
    EXPECT_EQ(listed().state, wire::ReplicaState::verified);
    rig.say(replica, wire::HashReport{good + 1, 1});
    const wire::ReplicaStatus status = listed();
    EXPECT_EQ(status.state, wire::ReplicaState::desynced);
    EXPECT_EQ(status.verifiedTick, good);
    EXPECT_EQ(status.desyncTick, good + 1);
    EXPECT_TRUE(replica.last<wire::Status>().replicas.empty());
}

TEST(Viewers, ATransientJointGoesWithItsPlayerEvenInTheTickThatMadeIt) {
    Rig rig;
    const auto grab = [&](const Peer& peer, std::uint64_t sequence, const char* name) {
        const JointDef joint{.name = name, .type = JointType::mouse, .bodyB = "crate"};
        rig.say(peer, Submit{sequence, 0, {joint}});
    };
    const Peer& stays = rig.connect();
    Peer& goes = rig.connect();
    grab(stays, 1, "~held");
    grab(goes, 1, "lasting");
    rig.tick(2);
    grab(goes, 2, "~dropped");
    rig.hangUp(goes);
    rig.tick();
    EXPECT_TRUE(rig.world().find(EntityType::joint, "~dropped"));
    rig.tick();
    EXPECT_FALSE(rig.world().find(EntityType::joint, "~dropped"));
    EXPECT_TRUE(rig.world().find(EntityType::joint, "~held"));
    EXPECT_TRUE(rig.world().find(EntityType::joint, "lasting"));
}

TEST(Viewers, ChangingTheViewDoesNotRaiseTheRate) {
    Rig rig;
    const wire::View slow{.rateHertz = 5};
    const Peer& viewer = rig.connect({.feed = Feed::viewer, .view = slow});
    for (int tick = 0; tick < 60; ++tick) {
        rig.say(viewer, slow);
        rig.tick();
    }
    EXPECT_EQ(viewer.all<wire::Poses>().size(), 1 + 5);

    rig.room().setPaused(true, "a test", rig.now);
    for (int change = 0; change < 100; ++change) {
        rig.say(viewer, slow);
        rig.room().wake(rig.now);
        rig.settle();
    }
    EXPECT_EQ(viewer.all<wire::Poses>().size(), 1 + 5 + 10);
    rig.say(viewer, wire::View{.poses = {.upper = {5, 100}}});
    rig.pass(1s);
    EXPECT_EQ(viewer.last<wire::Poses>().bodies.size(), 2) << "the last view is still shown";
}

TEST(Viewers, ASlowOneSkipsPosesButNoEventAndIsDroppedPastItsQueue) {
    Rig rig({.limits = {.queueBytes = 1 << 20}}, scatteredWorld(1000));
    Peer& viewer = rig.connect({.feed = Feed::viewer, .role = Role::spectator});
    EXPECT_GT(viewer.all<wire::Definitions>().size(), 1);
    EXPECT_FALSE(viewer.last<wire::Definitions>().more);
    viewer.reading = false;
    rig.tick(100);
    chatter(rig, 8);
    viewer.reading = true;
    rig.settle();
    EXPECT_EQ(viewer.all<wire::Events>().size(), 8);
    EXPECT_EQ(viewer.all<wire::Poses>().size(), 3) << "the first, one in the socket, and a new one";
    EXPECT_EQ(viewer.last<wire::Poses>().tick, 108);

    viewer.reading = false;
    chatter(rig, 20);
    viewer.reading = true;
    rig.settle();
    EXPECT_EQ(viewer.last<wire::Goodbye>().reason, CloseReason::tooSlow);
}

TEST(Desyncs, AreTracedToAFieldAndOnlyThatReplicaIsResynced) {
    Rig rig({.settings = {.keyframeTicks = 16}});
    Peer& good = rig.watch();
    Peer& bad = rig.connect({.feed = Feed::replica, .build = "odd build"});
    rig.tick(20);
    rig.say(bad, Submit{1, 0, {ApplyImpulse{"crate", {1, 0}}}});
    rig.tick(5);
    corrupt(rig, bad);
    // The server is keyframes past the bad tick by the time that the state arrives.
    rig.tick(50);
    upload(rig, bad, protocol::encodeSnapshot(bad.replica().image()));

    const auto found = bad.last<wire::Desync>();
    EXPECT_EQ(found.tick, 25);
    EXPECT_EQ(found.entity, "crate");
    EXPECT_EQ(found.fieldName, "velocity.x");
    EXPECT_TRUE(rig.logged("\"crate\" velocity.x"));
    EXPECT_EQ(rig.room().info().counters.desyncs, 1);

    ASSERT_EQ(rig.bundles.size(), 1);
    const protocol::DesyncBundle bundle = protocol::decodeBundle(rig.bundles[0]);
    EXPECT_EQ(bundle.replica.build, "odd build");
    World replayed(protocol::decodeSnapshot(bundle.agreed));
    EXPECT_EQ(replayed.tick(), 16);
    for (const protocol::SealedTick& tick : bundle.server.ticks) replayed.advance(tick.commands);
    EXPECT_EQ(replayed.hash(), found.serverHash);
    EXPECT_EQ(World(protocol::decodeSnapshot(bundle.server.state)).hash(), found.serverHash);
    EXPECT_EQ(World(protocol::decodeSnapshot(bundle.replica.state)).hash(), found.replicaHash);

    rig.tick(10);
    EXPECT_EQ(bad.replica().hash(), rig.world().hash());
    EXPECT_EQ(good.last<wire::SnapshotChunk>().cause, SnapshotCause::join);
}

TEST(Desyncs, LeaveABundleWhenTheReplicaHangsUpStallsOrSendsJunk) {
    Rig rig;
    Peer& quitter = rig.watch();
    Peer& staller = rig.watch();
    Peer& liar = rig.watch();
    rig.tick(5);
    for (Peer* peer : {&quitter, &staller, &liar}) corrupt(rig, *peer);
    rig.hangUp(quitter);
    upload(rig, liar, Bytes(100, 1));
    EXPECT_EQ(rig.bundles.size(), 2);
    rig.pass(21s);
    ASSERT_EQ(rig.bundles.size(), 3);
    for (const Bytes& bytes : rig.bundles) {
        const protocol::DesyncBundle bundle = protocol::decodeBundle(bytes);
        EXPECT_EQ(bundle.tick, 5);
        EXPECT_TRUE(bundle.replica.state.empty());
    }
    EXPECT_EQ(staller.replica().hash(), rig.world().hash());
    EXPECT_EQ(liar.replica().hash(), rig.world().hash());
}

TEST(Desyncs, AreCappedInRetriesAndInBundles) {
    Rig rig;
    for (int round = 0; round < 2; ++round) {
        Peer& peer = rig.watch();
        for (int attempt = 0; attempt < 4; ++attempt) {
            ASSERT_FALSE(peer.closed);
            rig.tick();
            corrupt(rig, peer);
            if (round == 0) upload(rig, peer, protocol::encodeSnapshot(peer.replica().image()));
        }
        EXPECT_EQ(peer.last<wire::Goodbye>().reason, CloseReason::desync);
        EXPECT_FALSE(peer.last<wire::Goodbye>().retry);
    }
    EXPECT_EQ(rig.room().info().counters.desyncs, 8);
    EXPECT_EQ(rig.bundles.size(), 4);
}

}  // namespace
}  // namespace pawl::server::test

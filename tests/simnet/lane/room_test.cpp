// A real room and a real client core, with a lane between them.
#include <iostream>

#include "simnet/lane/link.hpp"
#include "simnet/scripted/fixture.hpp"

namespace pawl::simnet {
namespace {

ServerSetup emptyRoom() {
    return {[] { return World(); }};
}

client::Options playerWith(wire::LaneKind lane) {
    return {.role = Role::player, .player = "ada", .lane = lane};
}

Peer& joinWithLane(Cluster& cluster) {
    Peer& peer = join(cluster, playerWith(wire::LaneKind::dtls), {.delay = 40 * millis});
    cluster.runFor(seconds);
    EXPECT_TRUE(peer.status().laneInUse);
    return peer;
}

/// The share that took over two ticks longer than the quickest.
double percentLate(const std::vector<Micros>& delays) {
    const Micros limit = std::ranges::min(delays) + 2 * tickTime;
    const auto late = std::ranges::count_if(delays, [&](Micros delay) { return delay > limit; });
    return 100 * static_cast<double>(late) / static_cast<double>(delays.size());
}

struct Lateness {
    double ticks = 0;
    double inputs = 0;
};

/// Two minutes in which a player sends a command on every frame.
Lateness playOnLossyRoute(wire::LaneKind lane) {
    Cluster cluster(emptyRoom());
    std::vector<Micros> tickDelays;
    client::Options options = playerWith(lane);
    options.onTick = [&](const World& world, const TickResult&) {
        tickDelays.push_back(cluster.now - static_cast<Micros>(world.tick()) * seconds / 60);
    };
    Peer& peer = join(cluster, options, lossyRoute);
    cluster.runFor(2 * seconds);
    tickDelays.clear();
    std::vector<Micros> inputDelays;
    peer.onFrame = [&] {
        peer.core.submit({SetControl{0, 1}});
        inputDelays.push_back(-cluster.now);
    };
    cluster.runFor(120 * seconds);
    peer.onFrame = nullptr;
    cluster.runFor(seconds);

    const auto replies = peer.heard<client::Reply>();
    EXPECT_EQ(replies.size(), inputDelays.size());
    for (const client::Reply& reply : replies) {
        EXPECT_TRUE(reply.outcome.ok());
        inputDelays.at(reply.command - 1) += static_cast<Micros>(reply.tick) * seconds / 60;
    }
    EXPECT_EQ(peer.status().desyncs, 0U);
    EXPECT_EQ(peer.heard<client::Connected>().size(), 1U);
    const Lateness late{percentLate(tickDelays), percentLate(inputDelays)};
    std::cout << "lane " << nameOf(lane) << ": " << late.ticks << "% of ticks and " << late.inputs
              << "% of inputs are over two ticks late\n";
    return late;
}

TEST(LaneRoom, FewTicksAndInputsAreLateOnALossyRoute) {
    const Lateness without = playOnLossyRoute(wire::LaneKind::none);
    EXPECT_GT(without.ticks, 8);
    EXPECT_GT(without.inputs, 8);
    const Lateness with = playOnLossyRoute(wire::LaneKind::dtls);
    EXPECT_LT(with.ticks, 1);
    EXPECT_LT(with.inputs, 1);
}

TEST(LaneRoom, PlayGoesOnWhileDatagramsAreBlocked) {
    Cluster cluster(emptyRoom());
    Peer& peer = joinWithLane(cluster);
    // Idle ticks would come in batches.
    peer.onFrame = [&] { peer.core.submit({SetControl{0, 1}}); };
    cluster.runFor(seconds);
    for (const bool blocked : {true, false}) {
        peer.route.datagrams.blocked = blocked;
        for (const Micros end = cluster.now + 6 * seconds; cluster.now < end; cluster.step()) {
            ASSERT_LE(cluster.server.room().world().tick(), peer.status().tick + 4);
        }
        EXPECT_EQ(peer.status().laneInUse, !blocked);
    }
}

TEST(LaneRoom, TicksThatItBroughtAheadOfABrokenStreamAreKept) {
    Cluster cluster(emptyRoom());
    Peer& peer = joinWithLane(cluster);
    const Tick before = peer.status().tick;
    peer.breakConnection(false, false, cluster.now);
    peer.core.submit({SetControl{0, 1}});
    cluster.runFor(2 * seconds);
    EXPECT_GT(peer.status().tick, before + 100);
    EXPECT_EQ(peer.status().queuedCommands, 0U);

    peer.breakConnection(true, true, cluster.now);
    ASSERT_TRUE(cluster.runUntil([&] { return !peer.live(); }));
    EXPECT_EQ(peer.status().lane, protocol::LaneState::down);
    ASSERT_TRUE(cluster.runUntil([&] { return peer.live() && peer.status().laneInUse; }));
    EXPECT_TRUE(peer.heard<client::Connected>().back().resumed);
    EXPECT_EQ(peer.heard<client::Reply>().size(), 1U);
    EXPECT_EQ(peer.status().desyncs, 0U);
}

TEST(LaneRoom, AStreamThatDiesUnnoticedIsSoonReplaced) {
    Cluster cluster(emptyRoom());
    Peer& peer = joinWithLane(cluster);
    peer.breakConnection(false, false, cluster.now);
    for (const Micros end = cluster.now + 30 * seconds; cluster.now < end; cluster.step()) {
        ASSERT_LE(cluster.server.room().world().tick(), peer.status().tick + 30);
    }
    EXPECT_EQ(peer.heard<client::Connected>().size(), 2U);
    EXPECT_TRUE(peer.status().laneInUse);
}

TEST(LaneRoom, TheServersGoodbyeMayComeByItAlone) {
    Cluster cluster(emptyRoom());
    Peer& peer = joinWithLane(cluster);
    peer.breakConnection(false, false, cluster.now);
    cluster.server.shutDown();
    cluster.runFor(100 * millis);
    const auto lost = peer.heard<client::Disconnected>();
    ASSERT_EQ(lost.size(), 1U);
    EXPECT_EQ(lost[0].reason, wire::CloseReason::unavailable);
}

TEST(LaneRoom, TheClientsLastCommandAndGoodbyeMayComeByItAlone) {
    Cluster cluster(emptyRoom());
    Peer& peer = joinWithLane(cluster);
    // An empty room takes no ticks.
    join(cluster);
    const PlayerId player = peer.status().player;
    peer.breakConnection(false, false, cluster.now);
    peer.core.submit({SetControl{0, 1}});
    peer.core.close();
    cluster.runFor(200 * millis);
    const PlayerState left = cluster.server.room().world().player(player).value_or(PlayerState{});
    EXPECT_EQ(left.lastSequence, 1U);
    EXPECT_FALSE(left.present);
}

}  // namespace
}  // namespace pawl::simnet

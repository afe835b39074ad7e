// What a lane sends, and what that achieves, on paths of many kinds.
#include "simnet/lane/link.hpp"

#include <iostream>

namespace pawl::simnet {
namespace {

using protocol::LaneState;

/// About 8 kB/s one way and 4 the other, once both lanes have found the path.
Link busyLink(Route route, std::uint64_t seed = 1, std::size_t bytesPerTick = 130) {
    Link link(route, seed);
    link.server.bytesPerTick = bytesPerTick;
    link.client.bytesPerTick = 64;
    link.runFor(2 * seconds);
    link.server.lateness.clear();
    link.client.lateness.clear();
    return link;
}

Link idleLink() {
    Link link({.delay = 40 * millis});
    link.runFor(seconds);
    return link;
}

TEST(LaneLink, KeepsWritesOfAnySizeOnTimeUnderLoss) {
    for (const std::size_t size : {25U, 130U, 1000U}) {
        Link link = busyLink(lossyRoute, size, size);
        const std::uint64_t sent = link.bytesSentIn(60 * seconds);
        std::cout << size * 60 << " B/s written: " << sent / 60 << " B/s of datagrams, "
                  << link.server.latePercent() << "% late\n";
        EXPECT_LT(link.server.latePercent(), 1);
        EXPECT_LT(link.client.latePercent(), 1);
        EXPECT_LT(sent / 3600, 2 * size + size / 10 + 24);
        EXPECT_LE(link.server.largestDatagram, protocol::defaultLanePacketBytes);
    }
}

TEST(LaneLink, TakesNeitherRandomLossNorJitterForCongestion) {
    for (const std::uint64_t seed : {1U, 2U, 3U}) {
        Link link = busyLink({.delay = 40 * millis,
                              .jitter = static_cast<Micros>(seed - 1) * 25 * millis,
                              .lossPercent = 5,
                              .datagrams = {.duplicatePercent = 5}},
                             seed, 300);
        link.runFor(120 * seconds);
        const protocol::LaneStatistics counts = link.server.lane.statistics();
        EXPECT_EQ(counts.backoffs + link.client.lane.statistics().backoffs, 0U);
        EXPECT_EQ(counts.packetBytes, protocol::defaultLanePacketBytes);
        EXPECT_NEAR(100 * static_cast<double>(counts.datagramsLost) /
                        static_cast<double>(counts.datagramsSent),
                    5, 1);
        if (seed == 1) {
            EXPECT_LT(link.server.latePercent(), 1);
        }
    }
}

TEST(LaneLink, SendsOneCopyWhileNothingIsLost) {
    Link link = busyLink({.delay = 40 * millis});
    EXPECT_GT(link.bytesSentIn(5 * seconds) / 300, 260U);
    link.runFor(5 * seconds);
    const std::uint64_t sent = link.bytesSentIn(5 * seconds);
    std::cout << "7800 B/s written, with no loss: " << sent / 5 << " B/s of datagrams\n";
    EXPECT_LT(sent / 300, 130U + 20);
    link.route.lossPercent = 2;
    link.runFor(3 * seconds);
    EXPECT_GT(link.bytesSentIn(5 * seconds) / 300, 260U);
}

TEST(LaneLink, RepeatsALoneTapAndThenFallsSilent) {
    Link link = idleLink();
    link.streamStalled = true;
    link.route.datagrams.blocked = true;
    link.write(link.server, 50);
    link.runFor(4 * millis);
    link.route.datagrams.blocked = false;
    link.runFor(seconds);
    ASSERT_EQ(link.client.read, 50U);
    EXPECT_LT(link.server.lateness.front(), tickTime);
    EXPECT_FALSE(link.server.lane.nextWake());
    EXPECT_FALSE(link.client.lane.nextWake());
}

TEST(LaneLink, DoesNotRepeatWhatIsAcknowledged) {
    Link link({.delay = 0});
    link.runFor(seconds);
    link.write(link.server, 500);
    const std::uint64_t first = link.bytesSentIn(2 * millis);
    link.write(link.client, 1);
    EXPECT_LT(first + link.bytesSentIn(seconds), 600U);
}

TEST(LaneLink, FillsAGapThatEveryCopyMissed) {
    for (const std::size_t bytesPerTick : {0U, 130U}) {
        Link link = idleLink();
        link.streamStalled = true;
        link.server.bytesPerTick = bytesPerTick;
        link.route.datagrams.blocked = true;
        link.write(link.server, 50);
        link.runFor(70 * millis);
        link.route.datagrams.blocked = false;
        link.runFor(400 * millis);
        link.server.bytesPerTick = 0;
        link.runFor(50 * millis);
        EXPECT_EQ(link.client.read, link.server.written);
    }
}

TEST(LaneLink, SendsAByteAtMostFourTimesToAPeerThatHasStoppedReading) {
    Link link = idleLink();
    link.streamStalled = true;
    link.client.lane.setReading(false);
    link.write(link.server, 1000);
    EXPECT_EQ(link.bytesSentIn(5 * seconds) / 1000, 4U);
    EXPECT_EQ(link.client.read, 0U);
}

TEST(LaneLink, LeavesALargeWriteToTheStreamAndThenTakesUpAgain) {
    for (const std::size_t size : {8192U, 8193U, 1000000U}) {
        Link link = idleLink();
        link.streamStalled = true;
        link.write(link.server, size);
        link.runFor(10 * millis);
        link.server.bytesPerTick = 130;
        const std::uint64_t sent = link.bytesSentIn(2 * seconds);
        EXPECT_EQ(link.client.read > size, size <= 8192);
        EXPECT_EQ(sent < 200, size > 8192);

        link.streamStalled = false;
        link.runFor(500 * millis);
        link.streamStalled = true;
        link.runFor(seconds);
        EXPECT_LT(link.server.written - link.client.read, 4 * 130U);
    }
}

TEST(LaneLink, KeepsToItsHighestRate) {
    Link link = busyLink(lossyRoute, 1, 1800);
    const std::uint64_t sent = link.bytesSentIn(10 * seconds);
    EXPECT_GT(sent, 1'080'000U);
    EXPECT_LT(sent, 1'280'000U);
}

TEST(LaneLink, StandsAsideWhileTheStreamIsFasterThanThat) {
    Link link = busyLink(lossyRoute, 1, 2500);
    EXPECT_LT(link.bytesSentIn(5 * seconds), 2000U);
    EXPECT_GT(link.server.lane.statistics().bytesSkipped, 750'000U);
    link.server.bytesPerTick = 130;
    link.runFor(seconds);
    link.streamStalled = true;
    link.runFor(seconds);
    EXPECT_LT(link.server.written - link.client.read, 5 * 130U);
}

TEST(LaneLink, KeepsUnderThePacketSizeThatItIsGiven) {
    for (const std::size_t size : {0U, 128U, 500U, 1400U, 9000U}) {
        Link link = idleLink();
        link.server.lane.setPacketBytes(size);
        link.streamStalled = true;
        link.write(link.server, 5000);
        link.runFor(50 * millis);
        EXPECT_EQ(link.client.read, 5000U);
        const std::size_t limit = std::clamp<std::size_t>(size, 128, 1400);
        EXPECT_LE(link.server.largestDatagram, limit);
        EXPECT_GT(link.server.largestDatagram, limit - 10);
    }
}

TEST(LaneLink, ShrinksItsPacketsIfLargeOnesAloneAreLost) {
    for (const std::size_t pathBytes : {300U, 500U, 900U}) {
        Route route = lossyRoute;
        route.datagrams.maxBytes = pathBytes;
        Link link = busyLink(route, 1, 600);
        link.runFor(15 * seconds);
        EXPECT_LE(link.server.lane.statistics().packetBytes, pathBytes);
        link.server.lateness.clear();
        link.runFor(30 * seconds);
        EXPECT_LT(link.server.latePercent(), 1) << pathBytes;

        link.route.datagrams = {};
        link.runFor(90 * seconds);
        EXPECT_EQ(link.server.lane.statistics().packetBytes, protocol::defaultLanePacketBytes);
    }
}

TEST(LaneLink, BacksOffAtABottleneckAndComesBack) {
    // A deep queue shows as delay, and a shallow one as loss.
    for (const Micros queue : {20 * millis, 150 * millis, 5 * seconds}) {
        Link link = busyLink(lossyRoute);
        link.route.datagrams = {.bytesPerSecond = 5000, .maxQueueTime = queue};
        link.runFor(3 * seconds);
        EXPECT_NE(link.server.lane.state(), LaneState::active);
        link.runFor(20 * seconds);
        // Unchecked, it would send 17,000 bytes a second.
        EXPECT_LT(link.bytesSentIn(60 * seconds) / 60, 2000U) << queue;

        link.route.datagrams = {};
        link.runFor(40 * seconds);
        EXPECT_EQ(link.server.lane.state(), LaneState::active);
        EXPECT_EQ(link.server.lane.statistics().packetBytes, protocol::defaultLanePacketBytes);
    }
}

TEST(LaneLink, GetsUsedToALongerRoute) {
    Link link = busyLink(lossyRoute);
    link.route.delay = 200 * millis;
    link.runFor(3 * seconds);
    EXPECT_EQ(link.server.lane.state(), LaneState::congested);
    link.runFor(40 * seconds);
    EXPECT_EQ(link.server.lane.state(), LaneState::active);
    EXPECT_NEAR(static_cast<double>(link.server.lane.statistics().roundTripMicros), 400e3, 10e3);
}

TEST(LaneLink, GoesQuietWhileBlockedAndComesBackByItself) {
    Link link = busyLink({.delay = 40 * millis});
    link.route.datagrams.blocked = true;
    link.runFor(2 * seconds);
    EXPECT_EQ(link.server.lane.state(), LaneState::probing);
    link.runFor(10 * seconds);
    EXPECT_LT(link.bytesSentIn(60 * seconds), 250U);

    link.route.datagrams.blocked = false;
    link.runFor(5 * seconds);
    EXPECT_EQ(link.server.lane.state(), LaneState::active);
    EXPECT_EQ(link.client.lane.state(), LaneState::active);
    EXPECT_EQ(link.server.lane.statistics().backoffs, 0U);
    EXPECT_LT(std::ranges::max(link.server.lateness), 3 * millis);
    link.streamStalled = true;
    link.runFor(seconds);
    EXPECT_LT(link.server.written - link.client.read, 4 * 130U);
}

TEST(LaneLink, SendsNothingWithNoPath) {
    Link link = busyLink(lossyRoute);
    link.server.lane.setPathUp(false);
    EXPECT_EQ(link.bytesSentIn(5 * seconds), 0U);
    EXPECT_EQ(link.server.lane.state(), LaneState::down);
    EXPECT_EQ(link.client.lane.state(), LaneState::probing);
}

TEST(LaneLink, DeliversEachByteOnceAndInOrderWhateverHappens) {
    for (std::uint64_t seed = 1; seed <= 40; ++seed) {
        Link link({}, seed);
        Random& random = link.random;
        for (int change = 0; change < 30; ++change) {
            link.route = {.delay = random.between(0, 100) * millis,
                          .jitter = random.between(0, 80) * millis,
                          .lossPercent = random.between(0U, 25U),
                          .datagrams = {.blocked = random.oneIn(8), .duplicatePercent = 20}};
            link.streamStalled = random.oneIn(3);
            link.client.lane.setReading(!random.oneIn(10));
            link.server.lane.setPacketBytes(random.between(128U, 1400U));
            link.server.bytesPerTick = random.between(0U, 600U);
            link.write(link.client, random.between(0U, 10000U));
            link.runFor(random.between(0, 600) * millis);
        }
        link.streamStalled = false;
        link.server.bytesPerTick = 0;
        link.runFor(2 * seconds);
        EXPECT_EQ(link.client.read, link.server.written) << seed;
        EXPECT_EQ(link.server.read, link.client.written) << seed;
        EXPECT_EQ(link.server.lane.statistics().datagramsMalformed, 0U);
    }
}

}  // namespace
}  // namespace pawl::simnet

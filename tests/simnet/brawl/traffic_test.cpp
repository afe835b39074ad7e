// Bytes do not vary with the machine, so a test can hold their targets.
#include "simnet/scripted/fixture.hpp"
#include "support/brawl.hpp"
#include "support/brawl_traffic.hpp"

namespace pawl::test::brawl {
namespace {

class BusyTraffic : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(FramesPerSecond, BusyTraffic, testing::Values(60, 240));

TEST_P(BusyTraffic, EightPlayersStayWithinTheTargets) {
    const Traffic traffic = measureTraffic({.framesPerSecond = GetParam()});
    EXPECT_GT(traffic.commands, 8 * 58);
    EXPECT_LE(traffic.received, 8000);
    EXPECT_LE(traffic.sent, 5500);
    EXPECT_LE(traffic.journalBytesPerMinute, 1'500'000);
}

TEST(IdleTraffic, AReplicaStaysWithinTheTargetUnlessItOptsOut) {
    EXPECT_LE(measureIdleBytesPerSecond({.role = Role::spectator}), 1500);
    EXPECT_LE(measureIdleBytesPerSecond(
                  {.role = Role::player, .prediction = client::PredictionOptions{}}),
              1500);
    EXPECT_GT(measureIdleBytesPerSecond({.role = Role::spectator, .batchIdleTicks = false}), 3000);
}

TEST(IdleTraffic, BatchesDoNotDelayAPredictingPlayersInput) {
    const auto longestDelay = [](bool batches) {
        simnet::Cluster cluster({makeWorld});
        const simnet::Peer& peer = simnet::join(cluster,
                                                {.role = Role::player,
                                                 .prediction = client::PredictionOptions{},
                                                 .batchIdleTicks = batches},
                                                {70 * simnet::millis});
        cluster.runFor(3 * simnet::seconds);
        std::uint32_t longest = 0;
        for (int frame = 0; frame < 200; ++frame) {
            cluster.runFor(peer.frameMicros);
            longest = std::max(longest, peer.status().inputDelayTicks);
        }
        return longest;
    };
    EXPECT_LE(longestDelay(true), longestDelay(false));
}

}  // namespace
}  // namespace pawl::test::brawl

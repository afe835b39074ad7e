// Prediction, clock sync and drawing, with the real room at the other end.
#include <cmath>

#include "simnet/scripted/fixture.hpp"

namespace pawl::simnet {
namespace {

using client::Certainty;

constexpr Route farAway{150 * millis};

client::Options predicting() {
    return {.role = Role::player, .prediction = client::PredictionOptions{}};
}

Peer& joinAndSync(Cluster& cluster, const client::Options& options, const Route& route) {
    Peer& peer = join(cluster, options, route);
    cluster.runFor(2 * seconds);
    return peer;
}

TEST(Prediction, ConstantMispredictionsAt300MillisecondsGiveNoFalseDesync) {
    Cluster cluster(yardServer());
    for (int i = 0; i < 2; ++i) {
        Peer& peer = joinAndSync(cluster, predicting(), {140 * millis, 20 * millis});
        peer.driftPerMillion = i == 0 ? 200 : -200;
    }
    for (Peer& peer : cluster.peers) {
        peer.onFrame = [&] {
            const Vec2 push{cluster.random.signedUnit(), cluster.random.signedUnit()};
            peer.core.submit({ApplyImpulse{cluster.random.oneIn(2) ? "ball" : "crate", push}});
        };
    }
    ASSERT_TRUE(cluster.runTicks(600));
    for (const Peer& peer : cluster.peers) {
        EXPECT_NEAR(static_cast<double>(peer.status().roundTripMicros), 300 * millis, 30 * millis);
        EXPECT_GT(peer.status().rollbacks, 400U);
        EXPECT_GT(peer.core.predicted()->tick(), peer.status().tick + 10);
        EXPECT_EQ(peer.status().desyncs, 0U);
        EXPECT_EQ(peer.heard<client::Loaded>().size(), 1U);
    }
    EXPECT_EQ(cluster.server.room().info().counters.desyncs, 0U);
}

TEST(Prediction, AloneItIsNeverWrongThoughItsClockDrifts) {
    for (const std::int64_t drift : {-2000, 0, 2000}) {
        Cluster cluster(yardServer());
        Peer& peer = cluster.add(predicting(), farAway);
        peer.driftPerMillion = drift;
        cluster.runFor(3 * seconds);
        const std::uint64_t before = peer.status().rollbacks;
        peer.onFrame = [&] {
            if (!cluster.random.oneIn(10)) return;
            peer.core.submit({ApplyImpulse{"ball", {cluster.random.signedUnit(), 1}}});
        };
        cluster.runFor(20 * seconds);
        EXPECT_GT(peer.heard<client::Reply>().size(), 80U);
        EXPECT_EQ(peer.status().rollbacks, before) << drift;
        // 9 ticks on the way there, and little to spare.
        EXPECT_LE(peer.status().inputTick, cluster.server.room().world().tick() + 11) << drift;
    }
}

TEST(Prediction, InputDelayFollowsTheRoundTrip) {
    Cluster cluster(yardServer());
    Peer& peer = joinAndSync(cluster, predicting(), {10 * millis});
    const auto delayAt = [&](Micros oneWay) {
        peer.route.delay = oneWay;
        cluster.runFor(10 * seconds);
        return peer.status().inputDelayTicks;
    };
    EXPECT_EQ(delayAt(10 * millis), 0U);
    EXPECT_NEAR(delayAt(70 * millis), 2, 1);
    EXPECT_EQ(delayAt(200 * millis), 4U);
    EXPECT_EQ(delayAt(10 * millis), 0U);
}

TEST(Prediction, AClientBuildsOnWhatItHasJustCreated) {
    Cluster cluster(yardServer());
    Peer& peer = joinAndSync(cluster, predicting(), farAway);
    const std::uint64_t rollbacks = peer.status().rollbacks;
    const Blueprint pair{.bodies = {box("", {0, 0}), box("", {2, 0})}};
    peer.core.submit({PlaceBlueprint{pair, {4, 20}}});
    const Id first = peer.core.submit({box("", {-5, 20})}).ids.at(0);
    BodyDef second = box("", {-3, 20});
    second.id = peer.core.newId();
    const Id rod =
        peer.core.submit({second, JointDef{.bodyA = first, .bodyB = second.id}}).ids.at(1);

    cluster.runFor(120 * millis);
    EXPECT_TRUE(peer.core.predicted()->find(EntityType::joint, rod));
    EXPECT_FALSE(cluster.server.room().world().find(EntityType::body, first));
    cluster.runFor(1 * seconds);
    EXPECT_EQ(peer.core.confirmed()->jointDef(rod).bodyA.id, first);
    EXPECT_EQ(peer.core.confirmed()->counts().bodies, 7U);
    EXPECT_EQ(peer.status().rollbacks, rollbacks);
}

/// A weight on a rope that a hard tug breaks, beside enough sleepers, or none, to pick the way in
/// which the prediction rolls back.
class PredictedBreak : public testing::TestWithParam<int> {
protected:
    static ServerSetup setup() {
        std::vector<Operation> scene{box("weight", {0, 5})};
        scene.emplace_back(JointDef{.name = "rope",
                                    .bodyB = "weight",
                                    .settings = {.anchorA = Point{0, 8}, .breakForce = 100}});
        for (int i = 0; i < GetParam(); ++i) {
            BodyDef sleeper = box("", {10.0 + 2 * i, 0});
            sleeper.settings.awake = false;
            scene.emplace_back(sleeper);
        }
        return serverOf(scene);
    }

    /// `expectPredictionToHold` must stop at one tick, which a batch could pass.
    static client::Options tickByTick() {
        client::Options options = predicting();
        options.batchIdleTicks = false;
        return options;
    }

    void tug() {
        player.core.submit({ApplyImpulse{"weight", {0, -20}}});
        cluster.runFor(120 * millis);
        ASSERT_EQ(certainties(), std::vector{Certainty::predicted});
        EXPECT_FALSE(player.core.predicted()->find(EntityType::joint, "rope"));
        EXPECT_TRUE(player.core.confirmed()->find(EntityType::joint, "rope"));
        cluster.runFor(1 * seconds);
    }

    [[nodiscard]] std::vector<Certainty> certainties() const {
        std::vector<Certainty> all;
        const auto breaks = eventsOf(player, EventType::jointBreak);
        for (const client::EventNotice& notice : breaks) {
            EXPECT_EQ(notice.prediction, breaks.front().prediction);
            all.push_back(notice.certainty);
        }
        return all;
    }

    /// With no more input, what was predicted must come true.
    void expectPredictionToHold() {
        const Tick tick = player.core.predicted()->tick();
        const std::uint64_t hash = player.core.predicted()->freshHash();
        player.frameMicros = 2 * millis;
        ASSERT_TRUE(cluster.runUntil([&] { return player.status().tick == tick; }));
        EXPECT_EQ(player.core.confirmed()->hash(), hash);
    }

    Cluster cluster{setup()};
    Peer& rival = join(cluster, {.feed = wire::Feed::none});
    Peer& player = joinAndSync(cluster, tickByTick(), farAway);
};

TEST_P(PredictedBreak, IsToldOnceThroughRollbacksAndThenConfirmed) {
    std::uint8_t count = 0;
    rival.onFrame = [&] { rival.core.submit({SetValue{"noise", {++count}}}); };
    cluster.runFor(500 * millis);
    tug();
    EXPECT_GT(player.status().rollbacks, 30U);
    EXPECT_EQ(certainties(), (std::vector{Certainty::predicted, Certainty::confirmed}));
    rival.onFrame = {};
    cluster.runFor(300 * millis);
    expectPredictionToHold();
}

TEST_P(PredictedBreak, IsCancelledWhenARivalGotThereFirst) {
    rival.core.submit({SetJoint{"rope", {.breakForce = infinity}}});
    tug();
    EXPECT_EQ(certainties(), (std::vector{Certainty::predicted, Certainty::cancelled}));
    EXPECT_TRUE(player.core.predicted()->find(EntityType::joint, "rope"));
    expectPredictionToHold();
}

INSTANTIATE_TEST_SUITE_P(Sleepers, PredictedBreak, testing::Values(0, 300));

TEST(Prediction, WaitsAtItsLimitAndFallsBackToAPausedRoom) {
    Cluster cluster(yardServer());
    Peer& peer = joinAndSync(cluster, predicting(), farAway);
    peer.route.partitioned = true;
    cluster.runFor(3 * seconds);
    EXPECT_EQ(peer.core.predicted()->tick(), peer.status().tick + 60);

    peer.route.partitioned = false;
    cluster.server.room().setPaused(true, "lunch", cluster.server.time());
    cluster.runFor(2 * seconds);
    EXPECT_EQ(peer.status().roomMessage, "lunch");
    EXPECT_EQ(peer.core.predicted()->hash(), cluster.server.room().world().hash());
}

TEST(Drawing, IsSmoothAt144FramesASecondOverAJitteryLink) {
    const client::Options viewer{.feed = wire::Feed::viewer};
    for (const client::Options& options : {client::Options{}, predicting(), viewer}) {
        Cluster cluster(serverOf({glider()}));
        cluster.stepMicros = 1 * millis;
        Peer& peer = cluster.add(options, {40 * millis, 30 * millis});
        peer.frameMicros = 7 * millis;
        cluster.runFor(5 * seconds);

        const Id body = cluster.server.room().world().find(EntityType::body, "glider");
        int uneven = 0;
        for (int frame = 0; frame < 500; ++frame) {
            const double before = poseOf(peer, body).position.x;
            cluster.runFor(peer.frameMicros);
            const double speed = (poseOf(peer, body).position.x - before) / 0.007;
            uneven += std::abs(speed - 6) > 0.6 ? 1 : 0;
            ASSERT_GE(speed, 0);
        }
        const double lagSeconds =
            (cluster.server.room().world().body(body).position.x - poseOf(peer, body).position.x) /
            6;
        EXPECT_LE(uneven, 5) << nameOf(options.feed);
        EXPECT_LT(lagSeconds, options.prediction ? 0 : 0.15) << nameOf(options.feed);
    }
}

}  // namespace
}  // namespace pawl::simnet

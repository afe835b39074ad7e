// Taps of one frame, counted by the room's rules at the other end of a bad network.
#include "simnet/scripted/fixture.hpp"

namespace pawl::simnet {
namespace {

constexpr std::uint32_t jumpButton = 3;

class TapCounter : public server::Rules {
public:
    std::vector<Command> afterTick(const World& world, std::span<const Command> /*commands*/,
                                   const TickResult& /*result*/) override {
        for (const PlayerState& player : world.players()) {
            presses += (player.pressed >> jumpButton) & 1;
            const bool wasHeld = std::exchange(held_, player.controls[0] != 0);
            controlTaps += held_ && !wasHeld ? 1 : 0;
        }
        return {};
    }

    std::uint32_t presses = 0;
    std::uint32_t controlTaps = 0;

private:
    bool held_ = false;
};

/// One player at a round trip of 100 ms, and up to 60 ms more.
struct Tapping {
    Tapping(int framesPerSecond, bool predicts, std::uint64_t seed)
        : cluster({.makeWorld = [] { return World(); }, .rules = counter}, seed),
          peer(join(cluster, optionsFor(predicts), {50 * millis, 30 * millis})) {
        cluster.stepMicros = millis;
        peer.frameMicros = seconds / framesPerSecond;
        // About six a second, and at times on every other frame.
        peer.onFrame = [this, framesPerSecond] {
            down = !stopped && !down && cluster.random.oneIn(framesPerSecond / 6);
            taps += down ? 1 : 0;
            peer.core.setButton(jumpButton, down);
            peer.core.setControl(0, down ? 1 : 0);
        };
    }

    static client::Options optionsFor(bool predicts) {
        client::Options options{.role = Role::player, .player = "ada"};
        if (predicts) options.prediction = client::PredictionOptions{};
        return options;
    }

    void finish() {
        stopped = true;
        cluster.runFor(3 * seconds);
        EXPECT_GT(taps, 40U);
        EXPECT_EQ(peer.status().desyncs, 0U);
    }

    std::shared_ptr<TapCounter> counter = std::make_shared<TapCounter>();
    Cluster cluster;
    Peer& peer;
    std::uint32_t taps = 0;
    bool down = false;
    bool stopped = false;
};

TEST(Taps, NoneOnAButtonOrAControlIsLostOrDoubledByJitter) {
    for (const int framesPerSecond : {60, 240}) {
        for (const std::uint64_t seed : {1U, 2U, 3U, 4U}) {
            Tapping game(framesPerSecond, seed % 2 == 0, seed);
            game.cluster.runFor(12 * seconds);
            game.finish();
            EXPECT_EQ(game.counter->presses, game.taps) << framesPerSecond << " " << seed;
            EXPECT_EQ(game.counter->controlTaps, game.taps) << framesPerSecond << " " << seed;
        }
    }
}

TEST(Taps, NoPressIsLostOrDoubledByReconnects) {
    for (const int framesPerSecond : {60, 240}) {
        for (const std::uint64_t seed : {1U, 2U, 3U, 4U}) {
            Tapping game(framesPerSecond, seed % 2 == 0, seed);
            Cluster& cluster = game.cluster;
            for (std::size_t breaks = 1; breaks <= 12; ++breaks) {
                cluster.runFor(cluster.random.between<Micros>(200 * millis, 1200 * millis));
                game.peer.breakConnection(true, breaks % 2 == 0, cluster.now);
                ASSERT_TRUE(cluster.runUntil(
                    [&] { return game.peer.heard<client::Connected>().size() > breaks; }));
            }
            game.finish();
            EXPECT_EQ(game.counter->presses, game.taps) << framesPerSecond << " " << seed;
        }
    }
}

TEST(Taps, APressEntersPredictionAtOnceAndOthersSeeWhatIsHeld) {
    Cluster cluster(serverOf({}));
    client::Options options = Tapping::optionsFor(true);
    options.prediction = client::PredictionOptions{.maxInputDelayTicks = 0};
    Peer& peer = join(cluster, options, {50 * millis});
    options.player = "bob";
    const Peer& other = join(cluster, options, {50 * millis});
    peer.frameMicros = 4 * millis;
    cluster.runFor(2 * seconds);
    const auto predictedBy = [&](const Peer& observer) {
        return observer.core.predicted()->player(peer.status().player).value_or(PlayerState{});
    };
    // The aim has just used up the interval between sends.
    peer.core.setAim({3, 4});
    peer.core.setInputData({7});
    cluster.runFor(peer.frameMicros);
    const Tick pressedAt = peer.core.predicted()->tick();
    peer.core.setButton(jumpButton, true);
    ASSERT_TRUE(cluster.runUntil([&] { return predictedBy(peer).pressed != 0; }, seconds));
    EXPECT_LE(peer.core.predicted()->tick(), pressedAt + 2);

    cluster.runFor(2 * seconds);
    const PlayerState seen = predictedBy(other);
    EXPECT_EQ(seen.buttons, 1U << jumpButton);
    EXPECT_EQ(seen.pressed, 0U);
    EXPECT_EQ(seen.aim, (Point{3, 4}));
    EXPECT_EQ(seen.inputData, Bytes{7});
}

}  // namespace
}  // namespace pawl::simnet

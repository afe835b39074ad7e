// Eight busy players of examples/rules/platformer.lua, at a round trip of 100 ms.
#include <cmath>
#include <iostream>

#include "simnet/scripted/fixture.hpp"
#include "support/example_rules.hpp"

namespace pawl::simnet {
namespace {

namespace platformer = test::platformer;

struct Conditions {
    std::uint64_t seed = 1;
    int framesPerSecond = 60;
    /// Each way, around a mean delay of 50 ms.
    Micros jitter = 0;
    std::uint32_t rollbackTicks = client::PredictionOptions{}.rollbackTicks;
    bool predictsRules = true;
    /// The rules push the heroes along, which are then not bound to input.
    bool rulesMoveHeroes = false;
};

std::ostream& operator<<(std::ostream& out, const Conditions& conditions) {
    return out << "seed_" << conditions.seed << "_at_" << conditions.framesPerSecond
               << "_fps_with_jitter_" << conditions.jitter / millis;
}

/// Of all the players together.
struct Felt {
    /// For each press of the jump button: from the tick on the screen to the one that shows it.
    std::vector<Tick> jumpLags;
    /// For each tick that a player was shown: how far their hero was from the server's.
    std::vector<double> poseErrors;
    std::uint32_t jumpTaps = 0;
    std::uint32_t spawnTaps = 0;
    std::uint32_t confirmedJumps = 0;
    std::uint32_t confirmedSpawns = 0;
    std::uint32_t foreseenSpawns = 0;
    std::uint32_t hits = 0;

    [[nodiscard]] double shareWithin(double meters) const {
        const auto within =
            std::ranges::count_if(poseErrors, [&](double e) { return e <= meters; });
        return static_cast<double>(within) / static_cast<double>(poseErrors.size());
    }
};

class Gamer {
public:
    Gamer(Cluster& cluster, const Conditions& conditions, Felt& felt)
        : felt_(felt),
          hands_(cluster.random.next(), conditions.framesPerSecond),
          peer_(cluster.add(optionsFor(conditions),
                            {50 * millis - conditions.jitter / 2, conditions.jitter})) {
        peer_.frameMicros = seconds / conditions.framesPerSecond;
        peer_.driftPerMillion = cluster.random.between(-200, 200);
        peer_.onFrame = [this] {
            if (!watching) return;
            look();
            act();
        };
        peer_.onNotice = [this](const client::Notice& notice) {
            const auto* heard = std::get_if<client::EventNotice>(&notice);
            if (heard != nullptr && watching && heard->event.player == peer_.status().player)
                hear(*heard);
        };
    }

    bool watching = false;
    bool playing = false;

private:
    client::Options optionsFor(const Conditions& conditions) {
        return {.role = Role::player,
                .prediction = client::PredictionOptions{.rollbackTicks = conditions.rollbackTicks,
                                                        .roomRules = conditions.predictsRules},
                .onTick = [this](const World& world, const TickResult&) { compare(world); }};
    }

    [[nodiscard]] Point heroIn(const World& world) const {
        return world.body(platformer::heroOf(peer_.status().player)).position;
    }

    void look() {
        const World& world = *peer_.core.predicted();
        if (playing) shown_.try_emplace(world.tick(), heroIn(world));
        // A press goes into the exchange that follows it, so this is the tick of its frame.
        if (std::exchange(justPressed_, false)) pressedAt_ = world.tick();
    }

    void act() {
        const auto frame = playing ? hands_.next() : platformer::BusyPlayer::Frame{};
        peer_.core.setControl(platformer::run, frame.run);
        peer_.core.setAim(frame.aim);
        for (const std::uint32_t button : {platformer::jump, platformer::fire, platformer::build}) {
            const bool tapped = (frame.taps >> button & 1U) != 0;
            peer_.core.setButton(button, tapped);
            if (!tapped) continue;
            ++(button == platformer::jump ? felt_.jumpTaps : felt_.spawnTaps);
            justPressed_ = justPressed_ || button == platformer::jump;
        }
    }

    /// The confirmed world has the server's hash.
    void compare(const World& confirmed) {
        const auto shown = shown_.extract(confirmed.tick());
        if (shown.empty()) return;
        const Point truth = heroIn(confirmed);
        felt_.poseErrors.push_back(
            std::hypot(shown.mapped().x - truth.x, shown.mapped().y - truth.y));
    }

    void hear(const client::EventNotice& heard) {
        const bool isJump = heard.event.name == "jump" || heard.event.name == "stomp";
        if (isJump && justPressed_) {
            justPressed_ = false;
            felt_.jumpLags.push_back(0);
        } else if (isJump && pressedAt_) {
            // A frame may pass over a tick, so a predicted jump goes by the tick that it is in.
            const bool predicted = heard.certainty == client::Certainty::predicted;
            felt_.jumpLags.push_back((predicted ? heard.tick : peer_.core.predicted()->tick()) -
                                     *pressedAt_);
            pressedAt_.reset();
        }
        if (heard.certainty != client::Certainty::confirmed) return;
        felt_.confirmedJumps += isJump ? 1 : 0;
        felt_.hits += heard.event.name == "hit" ? 1 : 0;
        if (heard.event.type != EventType::spawn) return;
        ++felt_.confirmedSpawns;
        felt_.foreseenSpawns += heard.prediction != 0 ? 1 : 0;
    }

    Felt& felt_;
    platformer::BusyPlayer hands_;
    Peer& peer_;
    std::map<Tick, Point> shown_;
    bool justPressed_ = false;
    Optional<Tick> pressedAt_;
};

protocol::RulesFile platformerFor(const Conditions& conditions) {
    protocol::RulesFile file = test::exampleRules("platformer.lua");
    if (!conditions.rulesMoveHeroes) return file;
    file.text = "local bound = (function() " + file.text + R"( end)()
        return {start = bound.start, before_step = function(game)
          bound.before_step(game)
          for _, hero in ipairs(game:tagged("hero")) do
            local body = game:body(hero)
            local lack = 6 * game:control(body.owner, 0) - body.velocity.x
            local push = math.max(-40 / 60, math.min(40 / 60, lack))
            game:command{op = "set_body", body = hero, character = {player = 0, acceleration = 0}}
            game:command{op = "apply_impulse", body = hero, impulse = {push, 0}}
            game:command{op = "move_character", body = hero, jump = game:pressed(body.owner, 0)}
          end
        end})";
    return file;
}

Felt playPlatformer(const Conditions& conditions, Micros duration) {
    Cluster cluster({.makeWorld = [] { return World(); }, .rulesFile = platformerFor(conditions)},
                    conditions.seed);
    cluster.stepMicros = millis;
    Felt felt;
    std::deque<Gamer> gamers;
    for (int count = 0; count < 8; ++count) {
        gamers.emplace_back(cluster, conditions, felt);
        cluster.runFor(cluster.random.between(1, 16) * millis);
    }
    cluster.runFor(1500 * millis);
    for (Gamer& gamer : gamers) gamer.watching = gamer.playing = true;
    cluster.runFor(duration);
    for (Gamer& gamer : gamers) gamer.playing = false;
    cluster.runFor(500 * millis);

    for (const Peer& peer : cluster.peers) {
        EXPECT_NEAR(static_cast<double>(peer.status().roundTripMicros), 110 * millis, 20 * millis);
        EXPECT_EQ(peer.status().desyncs, 0U);
        EXPECT_EQ(peer.status().rulesError, "");
    }
    std::cout << conditions << ": " << felt.jumpLags.size() << " jumps, after "
              << std::ranges::min(felt.jumpLags) << " to " << std::ranges::max(felt.jumpLags)
              << " ticks; " << 100 * felt.shareWithin(0.15) << "% of " << felt.poseErrors.size()
              << " poses within 15 cm; " << felt.confirmedJumps + felt.confirmedSpawns << " of "
              << felt.jumpTaps + felt.spawnTaps << " taps; " << felt.hits << " hits\n";
    return felt;
}

class Platformer : public testing::TestWithParam<Conditions> {};

TEST_P(Platformer, AnswersEachPlayerAtOnceAndLosesNoTap) {
    const Felt felt = playPlatformer(GetParam(), 6 * seconds);
    ASSERT_GT(felt.jumpTaps, 30U);
    ASSERT_GT(felt.poseErrors.size(), 2500U);
    EXPECT_GT(felt.hits, 15U);

    EXPECT_EQ(felt.jumpLags.size(), felt.jumpTaps);
    EXPECT_LE(std::ranges::max(felt.jumpLags), 1U);
    EXPECT_GE(felt.shareWithin(0.15), 0.98);
    EXPECT_EQ(felt.confirmedJumps, felt.jumpTaps);
    EXPECT_EQ(felt.confirmedSpawns, felt.spawnTaps);
    EXPECT_EQ(felt.foreseenSpawns, felt.spawnTaps);
}

INSTANTIATE_TEST_SUITE_P(At100Milliseconds, Platformer,
                         testing::Values(Conditions{1, 60}, Conditions{2, 60}, Conditions{3, 240},
                                         Conditions{4, 60, 10 * millis},
                                         Conditions{5, 240, 10 * millis},
                                         Conditions{6, 60, 20 * millis, 10},
                                         Conditions{7, 144, 20 * millis, 10}),
                         testing::PrintToStringParamName());

// Its slowest round trips take 120 ms and a frame, which is more than 8 ticks.
TEST(PlatformerWithMuchJitter, GetsATickOfInputDelayByDefault) {
    const Felt felt = playPlatformer({6, 60, 20 * millis}, 4 * seconds);
    EXPECT_EQ(std::ranges::max(felt.jumpLags), 2U);
    EXPECT_GE(felt.shareWithin(0.15), 0.98);
}

TEST(PlatformerWithNoPredictedRules, ShowsJumpsLateAndPosesWrong) {
    const Felt felt =
        playPlatformer({.predictsRules = false, .rulesMoveHeroes = true}, 4 * seconds);
    EXPECT_GE(std::ranges::min(felt.jumpLags), 6U);
    EXPECT_LT(felt.shareWithin(0.15), 0.8);
    EXPECT_EQ(felt.confirmedJumps, felt.jumpTaps);
}

TEST(PlatformerWithNoPredictedRules, StillRunsAndJumpsHeroesThatAreBoundToInput) {
    EXPECT_GE(playPlatformer({.predictsRules = false}, 4 * seconds).shareWithin(0.15), 0.95);
}

}  // namespace
}  // namespace pawl::simnet

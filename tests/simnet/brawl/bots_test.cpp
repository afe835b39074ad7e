// Bots play examples/brawl to the end, through prediction, at a round trip of 100 ms.
#include <cmath>
#include <iostream>
#include <regex>

#include "simnet/brawl/bot.hpp"
#include "simnet/scripted/fixture.hpp"

namespace pawl::test::brawl {
namespace {

using simnet::millis;
using simnet::seconds;

struct Round {
    std::uint64_t seed = 1;
    int players = 2;
    /// Each way, around a mean delay of 50 ms.
    client::Micros jitter = 0;
};

std::ostream& operator<<(std::ostream& out, const Round& round) {
    return out << round.players << "_players_seed_" << round.seed;
}

simnet::ServerSetup serverFor(int points, int roundSeconds) {
    return {.makeWorld = makeWorld,
            .rulesFile = rulesFile(),
            .gameSettings = settings(points, roundSeconds)};
}

/// A client, and what it saw of its own hero in the world that the server confirmed.
class Seat {
public:
    using Hands = std::function<Frame(const World& predicted, PlayerId me)>;

    Seat(simnet::Cluster& cluster, client::Micros jitter, Hands hands)
        : peer(cluster.add({.role = Role::player,
                            .prediction = client::PredictionOptions{},
                            .onTick = [this](const World& world,
                                             const TickResult& result) { confirm(world, result); }},
                           {50 * millis - jitter / 2, jitter})) {
        peer.frameMicros = seconds / 60;
        peer.driftPerMillion = cluster.random.between(-200, 200);
        peer.onFrame = [this, hands = std::move(hands)] {
            const World* world = peer.core.predicted();
            if (world == nullptr || !peer.live()) return;
            if (const auto hero = heroIn(*world)) shown_.try_emplace(world->tick(), hero->position);
            hands(*world, peer.status().player).sendTo(peer.core);
        };
        peer.onNotice = [this](const client::Notice& notice) {
            if (const auto* last = std::get_if<client::Disconnected>(&notice)) goodbye = *last;
            if (const auto* heard = std::get_if<client::EventNotice>(&notice)) hear(*heard);
        };
    }

    simnet::Peer& peer;
    Optional<client::Disconnected> goodbye;
    std::map<std::string, int> counts;
    /// For each tick that it was shown: how far its hero was from the server's.
    std::vector<double> poseErrors;

private:
    [[nodiscard]] Optional<BodyState> heroIn(const World& world) const {
        const Id id = world.find(EntityType::body, heroOf(peer.status().player));
        if (!id || !world.character(id)) return std::nullopt;
        return world.body(id);
    }

    void confirm(const World& world, const TickResult& result) {
        counts["tiles dug"] += static_cast<int>(result.tileEdits.size());
        const auto shown = shown_.extract(world.tick());
        const Optional<BodyState> hero = heroIn(world);
        if (!hero) return;
        if (!shown.empty()) {
            poseErrors.push_back(std::hypot(shown.mapped().x - hero->position.x,
                                            shown.mapped().y - hero->position.y));
        }
        const float speed = std::hypot(hero->velocity.x, hero->velocity.y);
        if (hero->submerged > 0.5F) ++counts["ticks swimming"];
        for (const Id joint : world.jointsOf(hero->id)) {
            if (world.tag(joint) == "seat" && speed > 3) ++counts["ticks driving"];
            if (world.tag(joint) == "rope" && world.joint(joint).force > 10)
                ++counts["ticks hauled"];
        }
        for (const Event& event : result.events) {
            if (event.type == EventType::jump && event.subject == hero->id) ++counts["jumps"];
            if (event.type == EventType::jointBreak && world.tag(event.subject) == "axle")
                ++counts["axles snapped"];
        }
    }

    void hear(const client::EventNotice& heard) {
        if (heard.certainty != client::Certainty::confirmed) return;
        if (heard.event.type == EventType::signal) ++counts[heard.event.name];
        if (heard.event.type != EventType::spawn || heard.event.player != peer.status().player)
            return;
        ++counts["spawns"];
        if (heard.prediction != 0) ++counts["spawns foreseen"];
    }

    std::map<Tick, Point> shown_;
};

class Table {
public:
    Table(simnet::ServerSetup setup, std::uint64_t seed) : cluster(std::move(setup), seed) {}

    Seat& seat(Seat::Hands hands, client::Micros jitter = 0) {
        Seat& added = seats.emplace_back(cluster, jitter, std::move(hands));
        cluster.runFor(cluster.random.between(1, 16) * millis);
        return added;
    }
    Seat& seatIdler() {
        return seat([](const World&, PlayerId) { return Frame{}; });
    }
    [[nodiscard]] bool runToTheEnd(client::Micros limit) {
        const auto isOver = [](const Seat& each) { return each.goodbye.has_value(); };
        return cluster.runUntil([&] { return std::ranges::all_of(seats, isOver); }, limit);
    }

    [[nodiscard]] int total(const std::string& what) {
        int sum = 0;
        for (Seat& each : seats) sum += each.counts[what];
        return sum;
    }
    [[nodiscard]] double shareOfPosesWithin(double meters) const {
        double within = 0;
        double all = 0;
        for (const Seat& each : seats) {
            within += static_cast<double>(
                std::ranges::count_if(each.poseErrors, [&](double e) { return e <= meters; }));
            all += static_cast<double>(each.poseErrors.size());
        }
        return within / all;
    }
    void expectNoFaults() const {
        for (const Seat& each : seats) {
            EXPECT_NEAR(static_cast<double>(each.peer.status().roundTripMicros), 110 * millis,
                        20 * millis);
            EXPECT_EQ(each.peer.status().desyncs, 0U);
            EXPECT_EQ(each.peer.status().rulesError, "");
        }
    }

    simnet::Cluster cluster;
    std::deque<Seat> seats;
};

std::string resultHeardBy(const Seat& seat) {
    const client::Disconnected goodbye = seat.goodbye.value_or(client::Disconnected{});
    EXPECT_EQ(goodbye.reason, wire::CloseReason::finished) << goodbye.message;
    return goodbye.result;
}

/// Each number that the key has in the JSON, in order.
std::vector<int> numbersOf(const std::string& json, const std::string& key) {
    const std::regex pattern('"' + key + R"(": ?(\d+))");
    std::vector<int> numbers;
    for (std::sregex_iterator each(json.begin(), json.end(), pattern), end; each != end; ++each)
        numbers.push_back(std::stoi((*each)[1]));
    return numbers;
}

void expectEveryFeature(Table& table) {
    for (const char* own : {"jumps", "ticks hauled", "ticks driving", "ticks swimming"}) {
        EXPECT_GT(table.total(own), 0) << own;
        std::cout << table.total(own) << ' ' << own << ", ";
    }
    for (const char* shared : {"blast", "hurt", "knockout", "wreck", "tiles dug"}) {
        EXPECT_GT(table.seats.front().counts[shared], 0) << shared;
        std::cout << table.seats.front().counts[shared] << ' ' << shared << ", ";
    }
    EXPECT_GT(table.total("axles snapped"), 0);
}

class BrawlBots : public testing::TestWithParam<Round> {};

TEST_P(BrawlBots, PlayToTheEndWithEveryFeatureAndAllHearWhoWon) {
    const Round round = GetParam();
    const int points = round.players == 2 ? 3 : 7;
    const std::vector<std::vector<Errand>> errands{
        {Errand::drive, Errand::wreckBuggy, Errand::swim},
        {Errand::swim, Errand::drive},
        {Errand::wreckBuggy},
        {Errand::swim}};
    Table table(serverFor(points, 180), round.seed);
    for (std::size_t count = 0; std::cmp_less(count, round.players); ++count) {
        Bot bot(table.cluster.random.next(),
                count < errands.size() ? errands[count] : std::vector<Errand>{});
        table.seat([bot](const World& world, PlayerId me) mutable { return bot.decide(world, me); },
                   round.jitter);
    }
    ASSERT_TRUE(table.runToTheEnd(170 * seconds));

    const std::string result = resultHeardBy(table.seats.front());
    for (const Seat& each : table.seats) EXPECT_EQ(resultHeardBy(each), result);
    const std::vector<int> standings = numbersOf(result, "player");
    ASSERT_EQ(std::ssize(standings), round.players) << result;
    EXPECT_EQ(numbersOf(result, "winner"), std::vector{standings.front()});
    EXPECT_GE(numbersOf(result, "points").front(), points);
    EXPECT_TRUE(std::ranges::is_sorted(numbersOf(result, "points"), std::greater()));
    table.expectNoFaults();

    std::cout << round << ": " << table.cluster.now / seconds << " s, ";
    expectEveryFeature(table);
    std::cout << table.total("spawns foreseen") << " of " << table.total("spawns")
              << " spawns foreseen, " << 100 * table.shareOfPosesWithin(0.15)
              << "% of poses within 15 cm and " << 100 * table.shareOfPosesWithin(1)
              << "% within 1 m\n";
    EXPECT_GE(table.shareOfPosesWithin(0.15), 0.98);
    EXPECT_GE(table.shareOfPosesWithin(1), 0.995);
    // A player's first hero is made before they can predict.
    EXPECT_GE(table.total("spawns foreseen"), 0.95 * (table.total("spawns") - round.players));
}

INSTANTIATE_TEST_SUITE_P(At100Milliseconds, BrawlBots,
                         testing::Values(Round{1, 2}, Round{2, 2}, Round{3, 2, 10 * millis},
                                         Round{4, 2, 10 * millis}, Round{5, 8}, Round{6, 8},
                                         Round{7, 8, 10 * millis}),
                         testing::PrintToStringParamName());

TEST(BrawlOnline, BusyPlayersPlayUntilTimeRunsOut) {
    Table table(serverFor(1'000'000, 6), 1);
    for (int count = 0; count < 4; ++count) {
        table.seat([hands = BusyPlayer(table.cluster.random.next(), 60)](
                       const World&, PlayerId) mutable { return hands.next(); });
    }
    EXPECT_FALSE(table.runToTheEnd(6 * seconds));
    ASSERT_TRUE(table.runToTheEnd(seconds));
    EXPECT_EQ(numbersOf(resultHeardBy(table.seats.back()), "winner").size(), 1U);
    for (const char* what : {"jumps", "ticks hauled", "blast"})
        EXPECT_GT(table.total(what), 5) << what;
    table.expectNoFaults();
}

TEST(BrawlOnline, ALateJoinerPlaysAndWinsOnceTheOthersHaveLeft) {
    Table table(serverFor(10, 180), 1);
    table.seatIdler();
    table.seatIdler();
    table.cluster.runFor(2 * seconds);
    const Seat& late = table.seatIdler();
    table.cluster.runFor(seconds);
    EXPECT_FALSE(late.poseErrors.empty());
    const auto winner = static_cast<int>(late.peer.status().player);
    table.seats[0].peer.core.close();
    table.seats[1].peer.core.close();
    ASSERT_TRUE(table.cluster.runUntil([&] { return late.goodbye.has_value(); }, 6 * seconds));
    EXPECT_EQ(numbersOf(resultHeardBy(late), "winner"), std::vector{winner});
}

}  // namespace
}  // namespace pawl::test::brawl

// The rules of examples/brawl, one at a time and with no network.
#include <gtest/gtest.h>

#include <cmath>

#include "pawl/protocol/snapshot.hpp"
#include "support/brawl.hpp"

namespace pawl::test::brawl {
namespace {

constexpr PlayerId ann = 1, bob = 2;

class Cave {
public:
    explicit Cave(PlayerId players, int points = 10, int roundSeconds = 180) {
        world.advance(lua.start(world, settings(points, roundSeconds)));
        for (PlayerId id = 1; id <= players; ++id) host(Join{id});
        wait(30);
    }

    void step(std::vector<Command> commands = {}) {
        for (const auto& [player, frame] : hands)
            commands.push_back(frame.commandOf(player, world));
        const rules::Turn turn = rules::advance(world, commands, lua, events_);
        EXPECT_EQ(turn.failure.value_or(""), "");
        EXPECT_EQ(turn.notes, std::vector<std::string>{}) << "the world refused a command";
        if (result.empty()) result = turn.result.value_or("");
        for (const rules::Kick& kick : turn.kicks) kicked.push_back(kick.player);
    }
    void wait(int ticks) {
        for (int tick = 0; tick < ticks; ++tick) step();
    }
    void host(Operation operation) { step({{{std::move(operation)}}}); }
    void put(const Ref& body, Point at) {
        host(SetBody{body, {.position = at, .velocity = Vec2{}}});
    }
    void tap(PlayerId player, std::uint32_t button, Point aim = {1, 0}) {
        hands[player] = {.aim = aim, .buttons = 1U << button};
        step();
        hands[player].buttons = 0;
        step();
    }
    /// With one rocket, and until the victim is back.
    void knockOut(PlayerId attacker, PlayerId victim) {
        put(heroOf(attacker), {2, 12});
        put(heroOf(victim), {5, 12});
        host(SetBody{.body = heroOf(victim), .data = {{.key = "health", .integer = 1}}});
        tap(attacker, fire);
        wait(20);
        EXPECT_EQ(world.tag(hero(victim).id), "debris");
        wait(130);
    }
    void board(PlayerId player) {
        put(heroOf(player), {9.5, 9});
        tap(player, use);
    }

    [[nodiscard]] BodyState hero(PlayerId player) const { return world.body(heroOf(player)); }
    [[nodiscard]] bool seated(PlayerId player) const {
        return world.character(heroOf(player)).value_or(CharacterState{}).seated;
    }
    [[nodiscard]] std::int64_t health(const Ref& body) const {
        return world.datum(world.body(body).id, "health").integer.value_or(-1);
    }
    [[nodiscard]] bool wonBy(PlayerId player) const {
        return result.find("\"winner\":" + std::to_string(player)) != std::string::npos ||
               result.find("\"winner\": " + std::to_string(player)) != std::string::npos;
    }

    World world = makeWorld();
    rules::LuaRules lua{rulesFile()};
    std::map<PlayerId, Frame> hands;
    std::string result;
    std::vector<PlayerId> kicked;

private:
    std::vector<Event> events_;
};

TEST(BrawlRules, RefuseBadSettingsAnotherSceneAndAnythingButInput) {
    Cave cave(1);
    for (const char* bad : {R"({"points": 0})", R"({"seconds": 1000001})", R"({"points": "9"})"})
        EXPECT_THROW(cave.lua.start(cave.world, bad), Error) << bad;
    EXPECT_THROW(cave.lua.start(World(), "{}"), Error);
    EXPECT_TRUE(cave.lua.veto(cave.world, {{ApplyImpulse{heroOf(ann), {0, 9}}}, ann}));
    EXPECT_FALSE(cave.lua.veto(cave.world, Frame{}.commandOf(ann, cave.world)));
}

TEST(BrawlRules, TheClockStartsWithTheSecondPlayerAndATieGoesToWhoeverScoredFirst) {
    Cave cave(1, 10, 8);
    cave.wait(600);
    cave.host(Join{bob});
    const Tick start = cave.world.tick();
    cave.knockOut(bob, ann);
    cave.knockOut(ann, bob);
    while (cave.result.empty() && cave.world.tick() < 2000) cave.step();
    EXPECT_EQ(cave.world.tick() - start, 8U * 60);
    EXPECT_TRUE(cave.wonBy(bob)) << cave.result;
}

TEST(BrawlRules, TheLastPointWinsAtOnce) {
    Cave cave(2, 2);
    cave.knockOut(bob, ann);
    EXPECT_EQ(cave.health(heroOf(ann)), 100);
    EXPECT_EQ(cave.result, "");
    cave.knockOut(bob, ann);
    EXPECT_TRUE(cave.wonBy(bob)) << cave.result;
}

TEST(BrawlRules, APlayerHasFiveSecondsToComeBackAndAnEmptyCaveWaits) {
    Cave cave(2);
    cave.host(Leave{ann});
    cave.wait(290);
    cave.host(Join{ann});
    cave.step({{{Leave{ann}, Leave{bob}}}});
    cave.wait(400);
    EXPECT_TRUE(cave.world.bodiesTagged("hero").empty());
    cave.host(Join{bob});
    cave.wait(299);
    EXPECT_EQ(cave.result, "");
    cave.wait(1);
    EXPECT_TRUE(cave.wonBy(bob)) << cave.result;
}

TEST(BrawlRules, EightSpawnApartAndANinthIsTurnedAway) {
    Cave cave(8);
    for (PlayerId a = 1; a <= 8; ++a) {
        EXPECT_TRUE(cave.world.character(heroOf(a)).value_or(CharacterState{}).grounded) << a;
        for (PlayerId b = 1; b < a; ++b) {
            EXPECT_GT(std::hypot(cave.hero(a).position.x - cave.hero(b).position.x,
                                 cave.hero(a).position.y - cave.hero(b).position.y),
                      4);
        }
    }
    EXPECT_TRUE(cave.kicked.empty());
    cave.host(Join{9});
    EXPECT_EQ(cave.kicked, std::vector<PlayerId>{9});
    EXPECT_EQ(cave.world.bodiesTagged("hero").size(), 8U);
}

TEST(BrawlRules, ARocketFliesAtOneSpeedWhateverTheAim) {
    for (const Point aim : {Point{0, 0}, Point{1e-300, 0}, Point{1e15, 1e15}}) {
        Cave cave(1);
        cave.put(heroOf(ann), {16, 17});
        cave.tap(ann, fire, aim);
        const Vec2 velocity = cave.world.body(cave.world.bodiesTagged("rocket").at(0)).velocity;
        EXPECT_NEAR(std::hypot(velocity.x, velocity.y), 24, 0.2);
    }
}

TEST(BrawlRules, TheHookHaulsUntilItIsLetGoOrItsTileIsDug) {
    for (const bool digs : {false, true}) {
        Cave cave(1);
        cave.put(heroOf(ann), {14.5, 17.8});
        cave.hands[ann] = {.aim = {0, 1}, .buttons = 1U << hook};
        cave.wait(180);
        EXPECT_GT(cave.hero(ann).position.y, 18.5);
        cave.hands[ann] = {.aim = {0, 1}, .buttons = digs ? 1U << hook | 1U << fire : 0};
        cave.wait(20);
        EXPECT_TRUE(cave.world.jointsOf(heroOf(ann)).empty());
    }
}

TEST(BrawlRules, AHeroDropsThroughTheBridgeFloatsAndLeapsBackOntoIt) {
    Cave cave(1);
    cave.put(heroOf(ann), {23, 7.5});
    cave.wait(60);
    EXPECT_EQ(cave.hero(ann).submerged, 0);
    cave.tap(ann, drop);
    cave.wait(240);
    EXPECT_GT(cave.hero(ann).submerged, 0.5);
    cave.tap(ann, jump);
    cave.wait(90);
    EXPECT_GT(cave.hero(ann).position.y, 6.9);
}

TEST(BrawlRules, ABuggyCrossesTheBridgeRamsAHeroAndBrakesOnceItsDriverIsOut) {
    Cave cave(2);
    cave.put(heroOf(bob), {31, 7.8});
    cave.board(ann);
    ASSERT_TRUE(cave.seated(ann));
    cave.hands[ann].run = 1;
    for (int tick = 0; tick < 240 && cave.hero(ann).position.x < 31; ++tick) cave.step();
    EXPECT_GT(cave.hero(ann).position.x, 31);
    EXPECT_LT(cave.health(heroOf(bob)), 70);
    EXPECT_EQ(cave.health(heroOf(ann)), 100);
    cave.tap(ann, use);
    cave.wait(180);
    EXPECT_FALSE(cave.seated(ann));
    EXPECT_EQ(cave.world.body("west/buggy").owner, hostPlayer);
    EXPECT_NEAR(cave.world.body("west/buggy").velocity.x, 0, 0.1);
}

TEST(BrawlRules, RocketsWreckABuggyWhichThrowsItsDriverAndComesBack) {
    Cave cave(2);
    cave.board(ann);
    cave.board(bob);
    EXPECT_FALSE(cave.seated(bob));
    const Id first = cave.world.body("west/buggy").id;
    int rockets = 0;
    for (; rockets < 5 && cave.world.tag(first) == "buggy"; ++rockets) {
        const Point at = cave.world.body(first).position;
        cave.host(SetBody{.body = heroOf(ann), .data = {{.key = "health", .integer = 100}}});
        cave.put(heroOf(bob), {at.x + 3.5, at.y + 1});
        cave.tap(bob, fire, {-3.5, -1});
        cave.wait(60);
    }
    EXPECT_GT(rockets, 1);
    ASSERT_EQ(cave.world.tag(first), "debris");
    EXPECT_FALSE(cave.seated(ann));
    cave.wait(380);
    EXPECT_NE(cave.world.body("west/buggy").id, first);
    EXPECT_EQ(cave.health("west/buggy"), 100);
}

std::string differences(const World& a, const World& b) {
    std::string text = "at tick " + std::to_string(a.tick());
    for (const auto& each : protocol::compareImages(a.labelledImage(), b.image(), 20))
        text += "\n" + protocol::describe(each);
    return text;
}

TEST(BrawlRules, ABusyRoundStaysInTheCaveAndIsTheSameWithAReloadOnEveryTick) {
    Cave cave(8, 1000);
    Cave reloaded(8, 1000);
    std::vector<BusyPlayer> players;
    while (players.size() < 8) players.emplace_back(players.size(), 60);
    for (int tick = 0; tick < 900; ++tick) {
        for (PlayerId id = 1; id <= 8; ++id) cave.hands[id] = players[id - 1].next();
        reloaded.hands = cave.hands;
        reloaded.world = World(reloaded.world.image());
        cave.step();
        reloaded.step();
        ASSERT_EQ(cave.world.hash(), reloaded.world.hash())
            << differences(cave.world, reloaded.world);
    }
    for (const BodyState& body : cave.world.bodies())
        EXPECT_TRUE(cave.world.tileAt("ground", body.position)) << cave.world.tag(body.id);
}

}  // namespace
}  // namespace pawl::test::brawl

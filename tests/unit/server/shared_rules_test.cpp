// A room under shared rules, from a Lua file or from C++.
#include <gtest/gtest.h>

#include "pawl/protocol/json_writer.hpp"
#include "rig.hpp"

namespace pawl::server::test {
namespace {

protocol::RulesFile lua(const std::string& hooks) {
    return {"game.lua", "return {" + hooks + "}"};
}

protocol::RulesFile eachTick(const std::string& body) {
    return lua("before_step = function(game) " + body + " end");
}

std::string valueIn(const Rig& rig, std::string_view key) {
    return std::string(protocol::asText(rig.world().value(key)));
}

std::string refusalOf(const std::function<void()>& call) {
    try {
        call();
        return "none";
    } catch (const Error& error) {
        return error.what();
    }
}

/// The crate falls through the coin, which stays. So each time that its event is seen counts.
protocol::RulesFile coinCounter() {
    return lua(R"(
        start = function(game)
            game:command{op = "create_body", name = "coin", type = "static", position = {0, 2},
                         shapes = {{type = "circle", radius = 0.5, sensor = true}}}
        end,
        before_step = function(game)
            for _ in ipairs(game:events("sensor_begin", "coin")) do
                game:set("coins", (game:get("coins") or 0) + 1)
            end
        end)");
}

TEST(LuaRoom, AnErrorPausesOnlyThatRoomUntilItsRulesAreMended) {
    Rig rig({.rulesFile = eachTick("game:set('tick', game.tick)\n"
                                   "if game.tick >= 5 then error('oops') end")});
    Rig neighbour({.rulesFile = eachTick("game:set('tick', game.tick)")});
    Peer& peer = rig.watch();
    for (Rig* each : {&rig, &neighbour}) each->pass(std::chrono::seconds(1));
    EXPECT_GE(neighbour.world().tick(), 59U);
    EXPECT_EQ(rig.world().tick(), 6U);
    EXPECT_EQ(valueIn(rig, "tick"), "5");
    EXPECT_EQ(peer.last<wire::Status>().state, wire::RoomState::paused);
    EXPECT_EQ(peer.last<wire::Status>().message, "its rules failed: game.lua:2: oops");
    EXPECT_EQ(peer.replica().hash(), rig.recover().hash());
    EXPECT_THROW(rig.room().step(1, [] {}, rig.now), Error);

    rig.room().setPaused(false, "", rig.now);
    rig.pass(std::chrono::seconds(1));
    EXPECT_EQ(rig.world().tick(), 7U);

    const protocol::RulesFile faulty = rig.room().rulesFile();
    EXPECT_TRUE(refusalOf([&] {
                    rig.room().setRules(eachTick("if"), rig.now);
                }).starts_with("game.lua:1:"));
    EXPECT_EQ(rig.room().rulesFile(), faulty);
    EXPECT_EQ(rig.room().state(), wire::RoomState::paused);

    rig.room().setRules(eachTick("game:set('tick', -game.tick)"), rig.now);
    rig.pass(std::chrono::seconds(1));
    EXPECT_NEAR(static_cast<double>(rig.world().tick()), 67, 1);
    EXPECT_EQ(valueIn(rig, "tick"), "-" + std::to_string(rig.world().tick() - 1));
    EXPECT_EQ(peer.last<wire::Status>().state, wire::RoomState::running);
    EXPECT_EQ(peer.replica().hash(), rig.world().hash());
}

TEST(LuaRoom, StepsThatAnErrorCutsShortAreAnsweredAndAnAdminsPauseStays) {
    Rig rig({.settings = {.paused = true}, .rulesFile = eachTick("assert(game.tick < 2)")});
    bool answered = false;
    rig.room().step(10, [&] { answered = true; }, rig.now);
    rig.pass(std::chrono::seconds(1));
    EXPECT_TRUE(answered);
    rig.room().setRules(eachTick(""), rig.now);
    rig.pass(std::chrono::seconds(1));
    EXPECT_EQ(rig.world().tick(), 3U);
}

TEST(LuaRoom, AFileThatNoLongerLoadsPausesAResumedRoomBeforeAnyTick) {
    Rig old({.rulesFile = eachTick("")});
    old.tick(3);
    RoomExport exported = old.room().exported();
    exported.keyframe.rules = eachTick("if");
    Rig rig({.imported = encodeExport(std::move(exported))});
    rig.pass(std::chrono::seconds(1));
    EXPECT_EQ(rig.world().tick(), 3U);
    EXPECT_TRUE(rig.room().info().message.starts_with("its rules failed: game.lua:1:"));
    rig.room().setRules(eachTick(""), rig.now);
    rig.tick();
}

TEST(LuaRoom, ACoinCountsOnceWhereverACrashARestartOrAMoveFalls) {
    Rig whole({.rulesFile = coinCounter()});
    while (valueIn(whole, "coins").empty() && whole.world().tick() < 60) whole.tick();
    const Tick touch = whole.world().tick() - 1;
    whole.tick(60 - whole.world().tick());
    ASSERT_EQ(valueIn(whole, "coins"), "1");

    const std::map<std::string, std::function<RigOptions(Rig&)>> endings{
        {"crash", [](Rig& rig) { return RigOptions{.disk = rig.disk}; }},
        {"two crashes", [](Rig& rig) { return RigOptions{.disk = Rig({.disk = rig.disk}).disk}; }},
        {"restart",
         [](Rig& rig) {
             rig.room().shutDown(wire::CloseReason::unavailable, rig.now);
             rig.settle();
             return RigOptions{.disk = rig.disk};
         }},
        {"move",
         [](Rig& rig) { return RigOptions{.imported = encodeExport(rig.room().exported())}; }}};
    for (const auto& [name, end] : endings) {
        for (const Tick last : {Tick{0}, touch - 1, touch, touch + 1}) {
            for (const Tick keyframeTicks : {touch, Tick{600}}) {
                Rig first({.settings = {.keyframeTicks = static_cast<std::uint32_t>(keyframeTicks)},
                           .rulesFile = coinCounter()});
                first.tick(last);
                Rig second(end(first));
                ASSERT_EQ(second.world().tick(), last);
                second.tick(60 - last);
                EXPECT_EQ(valueIn(second, "coins"), "1") << name << " at " << last;
                EXPECT_EQ(second.world().hash(), whole.world().hash()) << name << " at " << last;
            }
        }
    }
}

TEST(LuaRoom, UploadedRulesOutlastAPowerCutOnceThatIsAnswered) {
    Rig rig({.rulesFile = eachTick("game:set('rules', 1)")});
    rig.tick(3);
    rig.room().setRules(eachTick("game:set('rules', 2)"), rig.now);
    std::shared_ptr<FakeDisk> left;
    rig.room().whenPublished([&] { left = rig.disk->afterPowerCut(); }, rig.now);
    rig.settle();
    ASSERT_TRUE(left);
    Rig again({.disk = left});
    again.tick();
    EXPECT_EQ(valueIn(again, "rules"), "2");
}

TEST(LuaRoom, OnlyAReplicaThatAsksIsSentTheFile) {
    Rig rig({.rulesFile = eachTick("")});
    const Peer& asking = rig.connect({.feed = wire::Feed::replica, .wantsRules = true});
    const Peer& silent = rig.watch();
    const Peer& viewer = rig.connect({.feed = wire::Feed::viewer, .wantsRules = true});
    rig.room().setRules(coinCounter(), rig.now);
    rig.tick();
    ASSERT_EQ(asking.all<wire::RoomRules>().size(), 2U);
    EXPECT_EQ(asking.last<wire::RoomRules>().file, coinCounter());
    EXPECT_TRUE(silent.all<wire::RoomRules>().empty() && viewer.all<wire::RoomRules>().empty());
}

TEST(LuaRoom, StartTakesTheSettingsAndMayRefuseThem) {
    const protocol::RulesFile file = lua(R"(start = function(game, settings)
        if settings.laps > 9 then return "too many laps" end
        print("laps:", settings.laps)
        game:set("laps", settings.laps)
        game:command{op = "destroy_body", body = "ghost"}
    end)");
    Rig rig({.game = R"({"laps": 9})", .rulesFile = file});
    rig.tick();
    EXPECT_EQ(valueIn(rig, "laps"), "9");
    EXPECT_TRUE(rig.logged("rules: laps:") && rig.logged("rules: destroy_body was refused"));

    for (const auto& [options, cause] :
         {std::pair{RigOptions{.game = R"({"laps": 10})", .rulesFile = file}, "too many laps"},
          {RigOptions{.rulesFile = file}, "game.lua:2:"},
          {RigOptions{.rulesFile = eachTick("if")}, "game.lua:1:"}}) {
        const std::string refusal = refusalOf([&given = options] { const Rig never(given); });
        EXPECT_TRUE(refusal.starts_with(std::string("the rules refuse the room: ") + cause))
            << refusal;
        EXPECT_TRUE(options.disk->files.empty());
    }
}

TEST(LuaRoom, AVetoRefusesCommandsButNeverInputAndItsFailurePausesNothing) {
    Rig rig({.rulesFile = lua(R"(veto = function(game, command)
        local op = command.operations[#command.operations].op
        if op == "set_value" then game:set("key", 1) end
        if op ~= "post_message" then return game:player(command.player).name .. " may not " .. op end
    end)")});
    const Peer& ada = rig.play("ada");
    rig.tick();
    rig.say(ada, wire::Submit{1, 0, {SetControl{0, 1}, BodyDef{}}});
    rig.say(ada, wire::Submit{2, 0, {SetValue{"key", {1}}}});
    rig.say(ada, wire::Submit{3, 0, {PostGameMessage{}}});
    rig.say(ada, wire::Submit{4, 0, {SetControl{0, 1}, SetInput{}}});
    rig.tick(2);
    const std::vector<wire::Reply> replies = ada.replies();
    ASSERT_EQ(replies.size(), 4U);
    EXPECT_EQ(replies[0].outcome.code, ErrorCode::vetoed);
    EXPECT_EQ(replies[0].outcome.message, "ada may not create_body");
    EXPECT_TRUE(replies[1].outcome.message.starts_with("the rules failed: game.lua:3:"));
    EXPECT_TRUE(replies[2].outcome.ok() && replies[3].outcome.ok());
}

TEST(LuaRoom, RefusesKicksBansAndFinishes) {
    Rig rig({.rulesFile = lua(R"(
        refuse_joiner = function(game, joiner)
            if joiner.name == "boom" then error("a bug") end
            if joiner.team == 3 then return joiner.role .. " " .. joiner.name .. " has no team" end
        end,
        before_step = function(game)
            if game.tick == 5 then game:kick(1, "idle") game:ban(2, "cheating") end
            if game.tick == 10 then game:finish{winner = game:players()[1].name} end
        end)")});
    const auto goodbyeOf = [](const Peer& peer) {
        const auto goodbye = peer.last<wire::Goodbye>();
        return std::string(nameOf(goodbye.reason)) + ": " + goodbye.message;
    };
    EXPECT_EQ(goodbyeOf(rig.connect({.role = Role::player, .player = "eve", .team = 3})),
              "refused: player eve has no team");
    EXPECT_EQ(goodbyeOf(rig.play("boom")), "refused: the rules failed: game.lua:3: a bug");
    const Peer& ada = rig.play("ada");
    const Peer& bob = rig.play("bob");
    const Peer& cat = rig.play("cat");
    rig.tick(8);
    EXPECT_EQ(goodbyeOf(ada), "kicked: idle");
    EXPECT_EQ(goodbyeOf(bob), "banned: cheating");
    EXPECT_EQ(goodbyeOf(rig.play("bob")), "banned: cheating");

    rig.pass(std::chrono::seconds(2));
    EXPECT_EQ(rig.world().tick(), 11U);
    EXPECT_EQ(rig.room().info().result, R"({"winner":"cat"})");
    EXPECT_EQ(cat.last<wire::Goodbye>().reason, wire::CloseReason::finished);
    EXPECT_THROW(rig.room().setRules(eachTick(""), rig.now), Error);
}

TEST(LuaRoom, LogsAtMostTenLinesASecondAfterTheFirstHundred) {
    Rig rig({.rulesFile =
                 eachTick("for i = 1, 10 do print('line ' .. game.tick * 10 + i .. '.') end")});
    rig.watch();
    rig.tick(130);
    int lines = 0;
    for (int line = 1; line <= 1300; ++line)
        lines += rig.logged("rules: line " + std::to_string(line) + ".") ? 1 : 0;
    EXPECT_NEAR(lines, 121, 1);
}

struct Pusher : rules::SharedRules {
    void beforeStep(rules::Game& game) override {
        if (broken) throw std::runtime_error("a bug");
        for (const PlayerState& player : game.world().players()) {
            if (player.pressed != 0) game.issue(ApplyImpulse{"crate", {6, 0}});
        }
    }

    bool broken = false;
};

TEST(CppRoom, RulesActInTheTickOfAPressUntilALuaFileTakesTheirPlace) {
    const auto pusher = std::make_shared<Pusher>();
    Rig rig({.sharedRules = pusher});
    Peer& replica = rig.watch();
    const Peer& ada = rig.play("ada");
    rig.say(ada, wire::Submit{1, 0, {SetInput{.presses = 1}}});
    rig.tick();
    EXPECT_NEAR(replica.replica().body("crate").position.x, 0.1, 1e-3);
    EXPECT_TRUE(ada.replies().at(0).outcome.ok());

    pusher->broken = true;
    rig.tick();
    EXPECT_EQ(rig.room().info().message, "its rules failed: a bug");
    rig.room().setRules(eachTick(""), rig.now);
    rig.tick(5);
    rig.room().setRules({}, rig.now);
    rig.tick();
    EXPECT_EQ(rig.room().state(), wire::RoomState::paused);
    EXPECT_EQ(replica.replica().hash(), rig.recover().hash());
}

struct Secretive : Rules {
    Optional<std::string> veto(const World& /*world*/, const Command& /*command*/) override {
        return "not even input";
    }
    std::vector<Command> afterTick(const World& world, std::span<const Command> commands,
                                   const TickResult& result) override {
        EXPECT_EQ(commands.size(), result.outcomes.size());
        counts.push_back(commands.size());
        return {{{SetValue{"secret", {static_cast<std::uint8_t>('0' + world.tick())}}}}};
    }

    std::vector<std::size_t> counts;
};

TEST(CppRoom, ServerOnlyRulesWorkTheSameBesideSharedOnes) {
    for (const bool withLua : {false, true}) {
        const auto own = std::make_shared<Secretive>();
        Rig rig({.rules = own,
                 .rulesFile = withLua ? eachTick("game:set('seen', game:get('secret'))")
                                      : protocol::RulesFile{}});
        const Peer& ada = rig.play("ada");
        rig.say(ada, wire::Submit{1, 0, {SetControl{0, 1}}});
        rig.tick(3);
        EXPECT_EQ(ada.replies().at(0).outcome.message, "not even input");
        EXPECT_EQ(valueIn(rig, "secret"), "2");
        EXPECT_EQ(valueIn(rig, "seen"), withLua ? "2" : "");
        EXPECT_EQ(own->counts.back(), withLua ? 2U : 1U);
    }
}

}  // namespace
}  // namespace pawl::server::test

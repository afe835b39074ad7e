// What rules can see and do.
#include <regex>
#include <set>

#include "lua_game.hpp"
#include "pawl/protocol/storage.hpp"
#include "support/paths.hpp"

namespace pawl::rules::test {
namespace {

TEST(Rules, SeeThisTicksInputAndActBeforeTheStep) {
    LuaGame game(
        "if game:pressed(1, 2) then "
        "game:command{op = 'apply_impulse', body = 'crate', impulse = {0, 5}} end "
        "print(game:held(1, 0), game:control(1, 3), game:aim(1).x, game:input_data(1), "
        "#game:messages())");
    const Command input{
        {SetInput{1, 4, Point{3, 4}, Bytes{'h', 'i'}}, SetControl{3, 0.5F}, PostGameMessage{}},
        ann};
    EXPECT_EQ(game.said({input}), "true 0.5 3.0 hi 1");
    EXPECT_GT(game.world.body("crate").position.y, 0.57);
    EXPECT_TRUE(game.step().commands.empty());
}

TEST(Rules, SeeTheLastStepsEventsOnce) {
    LuaGame game(
        "for _, e in ipairs(game:events('contact_begin', 'crate')) do "
        "print(game:body(e.body_a).name, game:tag(e.body_b)) end "
        "assert(#game:events('contact_begin', 'nothing') + #game:events('hit') == 0)");
    EXPECT_EQ(game.said(), "");
    EXPECT_EQ(game.said(), "floor cargo");
    EXPECT_EQ(game.said(), "");
    EXPECT_TRUE(has(LuaGame("game:events('hits')").said(), R"(did you mean "hit")"));
}

TEST(Rules, SeeWhatTheyHaveJustDone) {
    LuaGame game(R"(
        game:set("score", (game:get("score") or 0) + 1)
        game:set("score", game:get("score") + 1)
        game:set("table", {b = {1, 2.5, "x"}, a = true})
        local id = game:command{op = "create_body", tag = "shot", owner = 2, data = {power = 3},
                                position = {x = 4, y = 2}, shapes = {{type = "circle", radius = 0.5}}}
        game:set_data(id, "power", game:data(id, "power") + 1)
        local rope = game:command{op = "create_joint", type = "distance", body_a = id, body_b = "crate"}
        game:set_data(rope, "worn", true)
        print(game:get("score"), game:get("table").b[2], game:data(id).power, game:tagged("shot")[1] == id,
              game:cast_ray({4, 9}, {0, -20})[1].body == id, game:joints(id)[1] == rope,
              game:data(rope, "worn"), game:definition(id).shapes[1].radius, game:joint(rope).body_a == id)
    )");
    EXPECT_EQ(game.said(), "2 2.5 4 true true true true 0.5 true");
    EXPECT_EQ(protocol::asText(game.world.value("table")), R"({"a": true, "b": [1, 2.5, "x"]})");
}

TEST(Rules, StateAndReadBuildRulesAndAttachments) {
    LuaGame game(R"(
        local before = game:build_rules()
        game:command{op = "set_build_rules",
                     rules = {powers = {"push"}, joint_types = {}, max_mass = 0.5}}
        local seat = game:command{op = "create_joint", type = "weld", body_b = "crate",
                                  anchor = {0, 0}, attachment = true}
        local rules = game:build_rules()
        print(before, rules.powers[1], #rules.joint_types, rules.body_types, rules.max_mass,
              game:joint(seat).attachment)
    )");
    EXPECT_EQ(game.said(), "nil push 0 nil 0.5 true");
    const Command heavy{{BodyDef{.shapes = {{.radius = 1}}}}, ann};
    EXPECT_TRUE(has(game.world.advance({&heavy, 1}).outcomes.at(0).message, "max_mass"));
}

TEST(Rules, QueryContactsShapesAndPlayers) {
    LuaGame game(R"(
        local ball = {type = "circle", radius = 0.25}
        local contact = game:contacts("crate")[1]
        print(contact and contact.normal.y, #game:overlap_point({0, 0.5}),
              #game:overlap_point({0, 0.5}, {ignore = "crate"}), #game:overlap_shape(ball, {0, 0}),
              game:cast_shape(ball, {0, 3}, 0, {0, -9})[1].normal.y, game:body("gone"), game:body(nil),
              game:players()[2].name, game:player(1).team, game:player(9) == nil, game.tick_rate)
    )");
    game.step();
    EXPECT_EQ(game.said(), "1.0 1 0 2 1.0 nil nil bob 7 true 60");
}

TEST(Rules, SlideAShapeAndLeaveOutOneWayShapes) {
    LuaGame game(R"(
        local ball = {type = "circle", radius = 0.25}
        game:command{op = "create_body", type = "static", position = {10, 2},
                     shapes = {{type = "segment", a = {-5, 0}, b = {5, 0}, one_way = true}}}
        local held = game:slide_shape(ball, {9, 3}, 0, {2, -9}, {velocity = {1, -4}, skin = 0.25})
        local dropped = game:slide_shape(ball, {9, 3}, 0, {2, -9}, {one_way = false, max_passes = 1})
        print(("%.3f %.3f"):format(held.position.x, held.position.y), held.velocity.x, held.velocity.y,
              #held.touches, held.touches[1].at_end, held.touches[1].normal.y, held.stuck,
              dropped.passes, dropped.touches[1].body == game:body("floor").id,
              #game:cast_ray({9, 3}, {0, -9}), #game:cast_ray({9, 3}, {0, -9}, {one_way = false}))
    )");
    EXPECT_EQ(game.said(), "11.000 2.500 1.0 0.0 1 true 1.0 false 1 true 2 1");

    const std::string slide = "game:slide_shape({type = 'circle', radius = 1}, {9, 3}, 0, ";
    const std::string refused = LuaGame("print(" + slide + "{1e30, 0}).position.x)").said();
    EXPECT_TRUE(has(refused, "a search was refused: translation"));
    EXPECT_TRUE(has(refused, "; 9.0"));
    EXPECT_TRUE(has(LuaGame(slide + "{1, 0}, {skim = 1})").said(), "skin"));
}

TEST(Rules, ARefusedCommandIsAnsweredAndNoted) {
    LuaGame game(
        "print(game:command{op = 'destroy_body', body = 'gone'} == nil) "
        "game:command{op = 'apply_impulse', body = 'crate', impulse = {0 / 0, 0}}");
    const Turn turn = game.step();
    EXPECT_FALSE(turn.failure);
    ASSERT_EQ(turn.notes.size(), 3U);
    EXPECT_TRUE(has(turn.notes[0], "destroy_body was refused"));
    EXPECT_EQ(turn.notes[1], "true");
    EXPECT_TRUE(has(turn.notes[2], "apply_impulse was refused"));
    EXPECT_EQ(turn.commands.size(), 1U);
}

TEST(Rules, BadTablesAreNamed) {
    for (const auto& [body, message] : std::vector<std::pair<std::string, std::string>>{
             {"local t = {} t[1] = t game:set('k', t)", "holds itself"},
             {"game:set('k', {1, 2, x = 3})", "a list with no gaps"},
             {"game:set('k', {[2] = 1})", "a list with no gaps"},
             {"game:set('k', print)", "a function cannot be stored"},
             {"game:set('k', 1 / 0)", "not finite"},
             {"game:command{op = 'set_body', body = 'crate', velocty = {1, 2}}",
              R"(did you mean "velocity")"},
             {"game:command{op = 'set_body', body = 'crate', velocity = 3}", "[x, y]"},
             {"game:held(1, 16)", "from 0 to 15"},
             {"game:cast_ray({0, 0}, {1, 0}, {sensor = true})", R"(a filter has no "sensor")"},
             {"game:command{op = 'create_body', data = {t = {1, 2}}}", "no tables"},
             {"local t = {} for i = 1, 9 do t[i] = ('x'):rep(8000) end game:finish(t)",
              "game.lua:1: the result is larger"}}) {
        EXPECT_TRUE(has(LuaGame(body).said(), message));
    }
}

TEST(Rules, WhatPlayersSendCannotMakeThemFail) {
    LuaGame game(R"(
        for _, message in ipairs(game:messages()) do
          for i = 1, 100 do game:set("k", i + 0.0) end
        end
        assert(math.type(game:get("k")) == "float")
        assert(#game:cast_ray({0, 5}, game:aim(1)) + #game:overlap_point({0 / 0, 0}) == 0))");
    const std::vector<Operation> flood(4096, PostGameMessage{});
    const Turn turn =
        game.step({{flood, ann}, {flood, bob}, {{SetInput{.aim = Point{1e15, 0}}}, ann}});
    EXPECT_EQ(turn.failure, std::nullopt);
    EXPECT_EQ(turn.commands.size(), maxOperations);
    EXPECT_EQ(LuaGame("print(#game:messages())").said({{flood, ann}, {{PostGameMessage{}}, bob}}),
              "33");
}

TEST(Rules, CanGoThroughAFloodOfEvents) {
    LuaRules rules(stepping(
        "local n = 0 for _, e in ipairs(game:events()) do n = n + e.shape_a end print(n)"));
    World world = makeYard();
    std::vector<Event> events(60'000, {.type = EventType::hit, .shapeA = 1});
    const Turn turn = advance(world, {}, rules, events);
    EXPECT_EQ(turn.failure, std::nullopt);
    EXPECT_EQ(turn.notes, std::vector<std::string>{"60000"});
}

TEST(Rules, WhatWasIssuedBeforeAFailureStands) {
    LuaGame game("game:set('early', 1) error('now')");
    EXPECT_EQ(game.step().commands.size(), 1U);
    EXPECT_EQ(game.world.tick(), 1U);
    EXPECT_FALSE(game.world.value("early").empty());
}

TEST(Rules, APlayersSpawnIdsDependOnNobodyElseNorOnTheTick) {
    const auto annsShots = [](bool othersAct, int delay) {
        LuaGame game(
            "for _, p in ipairs(game:players()) do if game:pressed(p.id, 0) then "
            "game:command{op = 'create_body', owner = p.id} end end");
        std::vector<Id> ids;
        for (int tick = 0; tick < 6; ++tick) {
            std::vector<Command> commands;
            if (othersAct) commands = {{{SetInput{0, 1}}, bob}, {{BodyDef{}}}, {{BodyDef{}}, ann}};
            if (tick % 3 == delay) commands.push_back({{SetInput{0, 1}}, ann});
            game.step(commands);
            for (const Event& event : game.world.lastResult().events) {
                if (event.type == EventType::spawn && event.player == ann)
                    ids.push_back(event.subject);
            }
        }
        return ids;
    };
    EXPECT_EQ(annsShots(false, 0),
              (std::vector<Id>{{ann, spawnCounters + 1}, {ann, spawnCounters + 2}}));
    EXPECT_EQ(annsShots(true, 2), annsShots(false, 0));
}

TEST(Rules, APlayerCannotBlockTheirSpawnsByTakingTheIds) {
    LuaGame game("print(game:command{op = 'create_body', owner = 1} ~= nil)");
    EXPECT_EQ(game.said({{{BodyDef{.id = {ann, spawnCounters + 1}}}, ann}}), "true");
    game.step({{{BodyDef{}}, ann}});
    EXPECT_EQ(game.world.lastResult().outcomes.at(0).code, ErrorCode::taken);
}

TEST(Rules, RandomNumbersFollowFromTheSeedAndTheTick) {
    const std::string draw = "print(math.random(), math.random(1000000), math.random(-5, -5))";
    LuaGame game(draw, 1);
    const std::string first = game.said();
    EXPECT_EQ(LuaGame(draw, 1).said(), first);
    EXPECT_NE(LuaGame(draw, 2).said(), first);
    EXPECT_NE(game.said(), first);
    EXPECT_EQ(
        LuaGame(
            "local n = {0, 0, 0} for i = 1, 30000 do local k = math.random(3) n[k] = n[k] + 1 end "
            "print(math.min(table.unpack(n)) > 9700)")
            .said(),
        "true");
}

TEST(Rules, SignalKickAndFinish) {
    LuaGame game(
        "game:command{op = 'signal', name = 'boom', body = 'crate', value = 2} "
        "game:kick(1, 'idle') game:ban(2) game:finish{winner = 'ann'}");
    const Turn turn = game.step();
    EXPECT_EQ(game.world.lastResult().events.at(0), (Event{.type = EventType::signal,
                                                           .subject = game.world.body("crate").id,
                                                           .value = 2,
                                                           .name = "boom"}));
    ASSERT_EQ(turn.kicks.size(), 2U);
    EXPECT_EQ(std::tie(turn.kicks[0].reason, turn.kicks[0].ban, turn.kicks[1].ban),
              std::tuple("idle", false, true));
    EXPECT_EQ(turn.result, R"({"winner": "ann"})");
}

TEST(Rules, ServerHooksStartVetoAndRefuse) {
    LuaRules rules({"game.lua", R"(return {
        start = function(game, settings)
          if settings.laps > 9 then return "too many laps" end
          game:set("laps", settings.laps)
        end,
        veto = function(game, command)
          if command.operations[1].op == "apply_impulse" then game:set("k", 1) end
          return command.operations[1].op .. " " .. command.operations[1].body .. " " .. command.player
        end,
        refuse_joiner = function(game, who) return who.team == 3 and who.role end})"});
    World world = makeYard();
    world.advance(rules.start(world, R"({"laps": 3})"));
    EXPECT_EQ(protocol::asText(world.value("laps")), "3");
    EXPECT_THROW(rules.start(world, R"({"laps": 10})"), Error);
    EXPECT_THROW(rules.start(world, "{}"), Error);
    EXPECT_THROW(LuaRules({"game.lua", "return {start = function(game) game:finish() end}"})
                     .start(world, "{}"),
                 Error);

    EXPECT_EQ(rules.veto(world, {{DestroyBody{"crate"}}, bob}), "destroy_body crate 2");
    EXPECT_FALSE(rules.veto(world, {{SetControl{}, SetInput{}}, bob}));
    EXPECT_THROW(rules.veto(world, {{ApplyImpulse{"crate"}}, bob}), Error);
    EXPECT_EQ(rules.refuseJoiner(world, {.team = 3}), "player");
    EXPECT_FALSE(rules.refuseJoiner(world, {.team = 2}));
}

TEST(Rules, IssueDataInTheOrderOfItsKeys) {
    LuaGame game(R"(game:command{op = "set_body", body = "crate",
                                 data = {h = 1, c = 2, f = "x", a = 4, g = true, b = 6, e = 7, d = 8}})");
    const Turn turn = game.step();
    std::string keys;
    for (const Datum& datum : std::get<SetBody>(turn.commands.at(0).operations.at(0)).data)
        keys += datum.key;
    EXPECT_EQ(keys, "abcdefgh");
}

TEST(Rules, TakeAPointIntoABodysFrameAndBack) {
    LuaGame game(R"(
        game:command{op = "set_body", body = "crate", position = {10000, 5}, angle = math.pi / 2}
        local near, far = game:local_point("crate", {10001, 7}), game:world_point("crate", {2, -1})
        print(string.format("%.6f %.6f %.6f %.6f", near.x, near.y, far.x, far.y))
        print(game:local_point("gone", {0, 0}) == nil and game:world_point(nil, {0, 0}) == nil))");
    EXPECT_EQ(game.said(), "2.000000 -1.000000 10001.000000 7.000000; true");
}

std::set<std::string> matchesIn(const std::string& path, const std::regex& pattern) {
    const std::string text(protocol::asText(protocol::readFile(pawl::test::sourcePath(path))));
    std::set<std::string> names;
    for (std::sregex_iterator each(text.begin(), text.end(), pattern), end; each != end; ++each)
        names.insert((*each)[1]);
    return names;
}

TEST(Rules, TheAnnotationsAndTheManualHaveEveryMethod) {
    std::set<std::string> methods;
    for (const char* kind : {"input", "query", "action", "tile"}) {
        methods.merge(matchesIn(std::string("rules/lua/") + kind + "_methods.cpp",
                                std::regex(R"re(\{"(\w+)", metered)re")));
    }
    EXPECT_GT(methods.size(), 20U);
    EXPECT_EQ(matchesIn("rules/pawl.lua", std::regex(R"(function Game:(\w+)\()")), methods);
    EXPECT_EQ(matchesIn("docs/rules.md", std::regex(R"(game:(\w+))")), methods);
}

}  // namespace
}  // namespace pawl::rules::test

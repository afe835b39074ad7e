// What Lua rules cannot do, and how they are told.
#include "lua_game.hpp"

namespace pawl::rules::test {
namespace {

TEST(Sandbox, HasNothingThatReachesOutside) {
    for (const char* name : {"io", "os", "debug", "package", "require", "load", "loadfile",
                             "dofile", "coroutine", "collectgarbage", "rawset", "rawget", "xpcall",
                             "warn", "string.dump", "math.randomseed", "('').dump", "_G.load"}) {
        EXPECT_EQ(LuaGame(std::string("print(") + name + ")").said(), "nil") << name;
    }
    EXPECT_EQ(LuaGame("print(getmetatable(''), getmetatable(game), getmetatable(_G))").said(),
              "false false false");
}

/// Each is tried bare, and then in loops of `pcall` that would go on for ever if it could catch it.
TEST(Sandbox, BoundsEachCallAndPcallCannotEscape) {
    const std::vector<std::pair<std::string, std::string>> runaways{
        {"while true do end", "instructions"},
        {"local function f() return f() end f()", "instructions"},
        {"local function f() return 1 + f() end f()", "200 nested calls"},
        {"local s = 'x' while true do s = s .. s end", "8 KiB in one string"},
        {"local t, s = {}, ('x'):rep(8000) for i = 1, 1e9 do t[i] = s .. i end", "16 MiB"},
        {"string.rep('', 1 << 62)", "instructions"},
        {"string.rep('x', 1 << 31)", "instructions"},
        {"table.move({}, 1, 1 << 62, 2)", "instructions"},
        {"table.move({}, (1 << 62) - 400, 1 << 62, 2)", "instructions"},
        {"table.unpack({}, 1, 1 << 40)", "instructions"},
        {"table.concat(setmetatable({}, {__index = table.concat}), '', 1, 1 << 62)",
         "instructions"},
        {"local t = {} for i = 1, 3000 do table.insert(t, 1, i) end", "instructions"},
        {"local t = {} for i = 1, 9e4 do t[i] = -i end table.sort(t)", "instructions"},
        {"('a'):rep(40):find(('a*'):rep(30) .. 'b')", "one pattern"},
        {"('a'):rep(40):match(('a?'):rep(40) .. ('a'):rep(40))", "one pattern"},
        {"('a'):rep(8000):gsub('.-b', '')", "one pattern"},
        {"('('):rep(8000):gmatch('%b()')", "one pattern"},
        {"('a'):rep(8000):gsub('', ('%0'):rep(4000))", "instructions"},
        {"local t = {} for i = 1, 2000 do t['k' .. i] = 1 end while next(t) do end",
         "instructions"},
        {"while true do game:cast_ray({0, 5}, {0, -9}) end", "instructions"}};
    for (const auto& [code, bound] : runaways) {
        const std::string bare = "do " + code + " end";
        const std::string caught = "while true do pcall(pcall, function() " + code + " end) end";
        for (const std::string& body : {bare, caught}) {
            LuaGame game("if game.tick == 0 then\n" + body + " end print('well')");
            const std::string failure = game.said();
            EXPECT_TRUE(failure.starts_with("game.lua:2: the rules passed the limit of "))
                << body << ": " << failure;
            EXPECT_TRUE(has(failure, bound)) << body;
            EXPECT_EQ(game.said(), "well") << body;
        }
    }
}

TEST(Sandbox, AllowsWhatIsJustWithinEachBound) {
    for (const char* body :
         {"for i = 1, 9e5 do end",
          "local function f(n) return n > 0 and 1 + f(n - 1) or 0 end for i = 1, 50 do f(190) end",
          "local s = ('x'):rep(8192)",
          "local t, s = {}, ('x'):rep(8000) for i = 1, 1900 do t[i] = s .. i end",
          "for word in ('two words '):rep(400):gmatch('%S+') do end",
          "assert(('k=v,'):rep(40):match('(%w+)=(%w+)') == 'k')",
          "local all = ('a'):rep(4000):gmatch('b') for i = 1, 1e5 do all() end"}) {
        EXPECT_EQ(LuaGame(body).said(), "") << body;
    }
}

TEST(Sandbox, OrdinaryPatternsWorkOnTheLongestMessage) {
    LuaGame game(R"lua(local line = "  " .. ("some words "):rep(370)
        print(#line:match("^%s*(.-)%s*$"))
        print(("1,22,3,4,5,66"):match("^(%d+),(%d+),(%d+),(%d+),(%d+),(%d+)$"))
        print(("move 12 34" .. line):match("^(%a+)%s+(%d+)%s+(%d+)"))
        print(select(2, line:gsub("%f[%w]%w+", "<%0>", 9)))
        print((line .. "'q'"):match("(['`])(.-)%1")))lua");
    EXPECT_EQ(game.said(), "4069; 1 22 3 4 5 66; move 12 34; 9; ' q");
}

TEST(Sandbox, PcallCatchesTheRulesOwnErrors) {
    EXPECT_EQ(LuaGame("print(pcall(error, 'no')) print(pcall(math.max, 1, 2))").said(),
              "false no; true 2");
}

TEST(Sandbox, RefusesMetamethodsThatRunUnbounded) {
    for (const char* name : {"__gc", "__mode", "__len"}) {
        EXPECT_TRUE(has(LuaGame(std::string("setmetatable({}, {") + name + " = print})").said(),
                        std::string("cannot use ") + name));
    }
    EXPECT_EQ(
        LuaGame("local m = {} local t = setmetatable({1}, m) m.__len = error print(#t)").said(),
        "1");
}

constexpr const char* keeper = R"(local count, list = 0, {1, 2, {3}}
local Vec = {} Vec.__index = Vec
function Vec.new(x) return setmetatable({x = x}, Vec) end
function Vec.__add(a, b) return Vec.new(a.x + b.x) end
function Vec:twice() return 2 * self.x end
local one = Vec.new(1)
total = 5
return {before_step = function(game)
  if game.tick == 1 then ACT end
  print(count, total, #list, list[3][1], table.concat(list, "", 1, 2), (one + one):twice())
end})";

TEST(Sandbox, RulesKeepNoState) {
    for (const auto& [act, complaint] : std::vector<std::pair<std::string, std::string>>{
             {"total = 6", R"(game.lua:9: "total" cannot be set)"},
             {"fresh = 1", R"(game.lua:9: "fresh" cannot be set)"},
             {"list[3][1] = 4", "game.lua:9: an entry cannot be set"},
             {"table.insert(list, 4)", "game.lua:9: an entry cannot be set"},
             {"one.x = 2", R"(game.lua:9: "x" cannot be set)"},
             {"math.pi = 3", R"(game.lua:9: "pi" cannot be set)"},
             {"setmetatable(list, nil)", "game.lua:9: a frozen table"},
             {"count = count + 1", R"(game.lua:8: the top-level local "count")"},
             {"count = 1 error('late')", "game.lua:9: late"}}) {
        std::string text = keeper;
        LuaGame game(protocol::RulesFile{"game.lua", text.replace(text.find("ACT"), 3, act)});
        EXPECT_EQ(game.said(), "0 5 3 3 12 4");
        EXPECT_TRUE(has(game.said(), complaint));
        EXPECT_EQ(game.said(), "0 5 3 3 12 4") << act;
    }
}

TEST(Sandbox, WalksTablesInTheOrderOfTheirKeys) {
    EXPECT_EQ(
        LuaGame("local s = '' local t = {b = 1, a = 1, c = 1, [3] = 1, [-1] = 1} "
                "for k in pairs(t) do s = s .. k t.b = nil end print(s, next(t, 3), next({}))")
            .said(),
        "-13ac a nil");
    EXPECT_TRUE(has(LuaGame("pairs({[{}] = 1})").said(), "has no order"));
}

TEST(Sandbox, SortsStably) {
    LuaGame game(R"(for length = 0, 70 do
        local items, plain = {}, {}
        for i = 1, length do items[i], plain[i] = {key = math.random(5), was = i}, math.random(99) end
        table.sort(items, function(a, b) return a.key > b.key end)
        table.sort(plain)
        for i = 2, length do
          local a, b = items[i - 1], items[i]
          assert(a.key > b.key or a.key == b.key and a.was < b.was)
          assert(plain[i - 1] <= plain[i])
        end
      end print("sorted"))");
    EXPECT_EQ(game.said(), "sorted");
}

TEST(Sandbox, HasTheEnginesTrigonometry) {
    LuaGame game(
        "for i = -300, 300 do local a = i / 100 "
        "assert(math.abs(math.atan(math.sin(a), math.cos(a)) - a) < 1e-12) "
        "assert(math.abs(math.sin(math.asin(a / 3)) - a / 3) < 1e-12) "
        "assert(math.abs(math.cos(math.acos(a / 3)) - a / 3) < 1e-12) end "
        "print(('%.12f %.12f'):format(math.tan(1), math.sin(1)))");
    EXPECT_EQ(game.said(), "1.557407724655 0.841470984808");
}

TEST(Sandbox, EveryErrorNamesItsFileAndLine) {
    for (const auto& [body, message] : std::vector<std::pair<std::string, std::string>>{
             {"\nerror('plain', 0)", "game.lua:2: plain"},
             {"\n\nerror({})", "game.lua:3: an error that is a table"},
             {"\nerror('a\\n\\27[2J\\xff')", "game.lua:2: a  [2J?"},
             {"\nlocal x = nil + 1", "game.lua:2: attempt to perform arithmetic on a nil value"},
             {"\ngame.body('crate')", "game.lua:2: call the game's methods with a colon"},
             {"\ngame:command{op = 'apply_impuls'}",
              R"(game.lua:2: unknown op "apply_impuls" (did you mean "apply_impulse"?))"}}) {
        const std::string failure = LuaGame(body).said();
        EXPECT_TRUE(failure.starts_with(message)) << failure;
    }
}

TEST(RulesFiles, ReadAsPeopleSaveThem) {
    const std::string plain = "-- caf\xC3\xA9\nreturn {before_step = function() end}\n";
    std::string utf16 = "\xFF\xFE";
    for (const char each : std::string("return {start = print}")) utf16 += {each, '\0'};
    for (const std::string& bytes :
         {plain, "\xEF\xBB\xBF" + plain, "#!/usr/bin/lua\r\n" + plain, utf16})
        EXPECT_EQ(loadFailure(bytes), "");

    for (const auto& [bytes, message] : std::vector<std::pair<std::string, std::string>>{
             {"", "game.lua: the file is empty"},
             {"\n-- caf\xE9", "game.lua:2: this is not UTF-8"},
             {"\x1bLuaT", "game.lua: this is compiled Lua"},
             {"#!lua\r\n\r\nreturn {", "game.lua:3: unexpected symbol near <eof>"},
             {"local x = 1", "game.lua: the file must return a table"},
             {"return {}", "game.lua: the file must return a table"},
             {"return {before_step = 1}", R"(game.lua: "before_step" must be a function)"},
             {"return {beforestep = print}",
              R"(game.lua: nothing calls "beforestep" (did you mean)"},
             {"\nwhile true do end", "game.lua:2: the rules passed the limit"},
             {"math.random()", "game.lua:1: print and math.random can only be called"},
             {"local all = pairs({1}) return {start = function() all() end}",
              "game.lua: what pairs or gmatch returns"},
             {"words = ('a b'):gmatch('%a') return {start = print}",
              "game.lua: what pairs or gmatch returns"},
             {"return {start = print, on_tick = print}", R"(game.lua: nothing calls "on_tick")"},
             {std::string(300'000, ' '), "game.lua: the file is larger than"}}) {
        const std::string failure = loadFailure(bytes);
        EXPECT_TRUE(failure.starts_with(message)) << failure;
    }
}

}  // namespace
}  // namespace pawl::rules::test

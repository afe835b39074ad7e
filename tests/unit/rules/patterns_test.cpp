// The rehearsal bounds Lua's matcher only if the two find the same matches.
#include "lua/library.hpp"
#include "lua_game.hpp"
#include "simnet/random.hpp"

namespace pawl::rules::test {
namespace {

TEST(Patterns, TheRehearsalFindsAsManyMatchesAsLua) {
    constexpr std::array pieces{"a",    "b",    "1",      " ",    ".",     "%a",     "%d",    "%S",
                                "%.",   "[ab]", "[^a]",   "[]a]", "[%d-]", "[a-c1]", "[a-]",  "*",
                                "+",    "-",    "?",      "(",    ")",     "()",     "(a?b)", "%1",
                                "%b()", "%baa", "%f[%a]", "^",    "$",     "%z",     "%W"};
    constexpr std::string_view letters = "aab1 ().-]^$*";
    LuaRules rules({"game.lua", R"(return {refuse_joiner = function(game, who)
        local pattern, subject = who.name:match("^(.-)|(.*)$")
        local ok, _, count = pcall(string.gsub, subject, pattern, "")
        return ok and tostring(count) end})"});
    const World world;
    simnet::Random random(1);
    int compared = 0;
    for (int round = 0; round < 20'000; ++round) {
        std::string pattern;
        std::string subject;
        for (int left = random.between(0, 5); left > 0; --left)
            pattern += pieces.at(random.between<std::size_t>(0, pieces.size() - 1));
        for (int left = random.between(0, 12); left > 0; --left)
            subject += letters.at(random.between<std::size_t>(0, letters.size() - 1));
        const std::uint64_t matches = lua::rehearse({subject, pattern, 0, true}, 1'000'000).matches;
        const Optional<std::string> inLua =
            rules.refuseJoiner(world, {.name = (pattern + '|').append(subject)});
        if (!inLua) continue;
        ASSERT_EQ(std::to_string(matches), *inLua) << pattern << " in " << subject;
        compared += matches > 0 ? 1 : 0;
    }
    EXPECT_GT(compared, 3000);
}

}  // namespace
}  // namespace pawl::rules::test

// A world under Lua rules, beside a replica that is given only the commands.
#pragma once

#include <gtest/gtest.h>

#include "pawl/protocol/json.hpp"
#include "pawl/rules/lua_rules.hpp"
#include "support/yard.hpp"

namespace pawl::rules::test {

inline constexpr PlayerId ann = 1, bob = 2;

inline World makeYard(std::uint64_t seed = 0) {
    return World({.seed = seed}, pawl::test::yardWith({Join{ann, "ann", 7}, Join{bob, "bob"}}));
}

/// A file whose `before_step` has this body, which starts on line 1.
inline protocol::RulesFile stepping(const std::string& body) {
    return {"game.lua", "return {before_step = function(game) " + body + "\nend}"};
}

class LuaGame {
public:
    explicit LuaGame(const protocol::RulesFile& file, std::uint64_t seed = 0)
        : world(makeYard(seed)), rules(file), replica_(makeYard(seed)) {}
    explicit LuaGame(const std::string& body, std::uint64_t seed = 0)
        : LuaGame(stepping(body), seed) {}

    Turn step(std::vector<Command> commands = {}) {
        Turn turn = advance(world, commands, rules, events_);
        commands.insert(commands.end(), turn.commands.begin(), turn.commands.end());
        replica_.advance(commands);
        EXPECT_EQ(replica_.hash(), world.hash());
        EXPECT_EQ(World(world.image()).hash(), world.hash());
        return turn;
    }
    /// What the rules printed in one tick, or else how they failed.
    std::string said(std::vector<Command> commands = {}) {
        const Turn turn = step(std::move(commands));
        std::string text;
        for (const std::string& note : turn.notes) text += (text.empty() ? "" : "; ") + note;
        return turn.failure.value_or(text);
    }

    World world;
    LuaRules rules;

private:
    World replica_;
    std::vector<Event> events_;
};

/// Why the file does not load. Empty if it does.
inline std::string loadFailure(const std::string& bytes) {
    try {
        const LuaRules rules(readRulesFile("some/folder/game.lua", bytes));
        return "";
    } catch (const Error& error) {
        return error.what();
    }
}

inline testing::AssertionResult has(const std::string& text, std::string_view part) {
    if (text.find(part) != std::string::npos) return testing::AssertionSuccess();
    return testing::AssertionFailure() << '"' << text << "\" lacks \"" << part << '"';
}

}  // namespace pawl::rules::test

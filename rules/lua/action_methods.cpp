// Changing the world and the match.
#include "lua/game_methods.hpp"

namespace pawl::rules::lua {
namespace {

constexpr double instructionsPerCommand = 50;

/// A refusal is no error, since a prediction may act on what is no longer there.
int issueAll(lua_State* state, Game& game, std::vector<Operation> operations) {
    Sandbox::of(state).charge(instructionsPerCommand);
    const Outcome outcome = game.issue(std::move(operations));
    if (!outcome.ok()) {
        lua_pushnil(state);
        push(state, outcome.message);
        return 2;
    }
    outcome.created.empty() ? push(state, true) : push(state, outcome.created.front());
    return 1;
}

int issueCommand(lua_State* state) {
    Game& game = gameOf(state);
    return issueAll(state, game, operationsAt(state, 2));
}

int writeValue(lua_State* state) {
    Game& game = gameOf(state);
    const std::string key(textAt(state, 2));
    const std::string json = lua_isnoneornil(state, 3) ? "" : jsonAt(state, 3);
    return issueAll(state, game, {SetValue{key, {json.begin(), json.end()}}});
}

int writeData(lua_State* state) {
    Game& game = gameOf(state);
    const Ref ref = refAt(state, 2);
    const GameData data{datumAt(state, textAt(state, 3), 4)};
    const bool isJoint =
        !game.world().find(EntityType::body, ref) && game.world().find(EntityType::joint, ref);
    return issueAll(state, game,
                    {isJoint ? Operation(SetJoint{.joint = ref, .data = data})
                             : Operation(SetBody{.body = ref, .data = data})});
}

template <bool Ban>
int expel(lua_State* state) {
    Game& game = gameOf(state);
    game.kick({playerAt(state, 2), logLine(luaL_optstring(state, 3, "")), Ban});
    return 0;
}

int finishMatch(lua_State* state) {
    Game& game = gameOf(state);
    game.finish(lua_isnoneornil(state, 2) ? "{}" : jsonAt(state, 2));
    return 0;
}

}  // namespace

void addActionMethods(lua_State* state) {
    const std::array<luaL_Reg, 7> methods{{{"command", metered<issueCommand>},
                                           {"set", metered<writeValue>},
                                           {"set_data", metered<writeData>},
                                           {"kick", metered<expel<false>>},
                                           {"ban", metered<expel<true>>},
                                           {"finish", metered<finishMatch>},
                                           {}}};
    luaL_setfuncs(state, methods.data(), 0);
}

}  // namespace pawl::rules::lua

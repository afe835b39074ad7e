// The methods of the `game` that Lua rules are given. rules/pawl.lua declares them for editors.
#pragma once

#include "lua/pushing.hpp"
#include "pawl/rules/game.hpp"

namespace pawl::rules::lua {

/// Each adds its methods to the table on the top of the stack.
void addInputMethods(lua_State* state);
void addQueryMethods(lua_State* state);
void addTileMethods(lua_State* state);
void addActionMethods(lua_State* state);

/// For a method, whose first argument must be the game.
inline Game& gameOf(lua_State* state) {
    Sandbox& sandbox = Sandbox::of(state);
    if (lua_topointer(state, 1) != sandbox.gameTable())
        fail(state, "call the game's methods with a colon, as in game:body(\"crate\")");
    return sandbox.game();
}

/// The body or joint that the argument names. The zero id if there is none, or if it is nil.
inline Id entityAt(lua_State* state, const World& world, int index) {
    if (lua_isnoneornil(state, index)) return {};
    const Ref ref = refAt(state, index);
    const Id body = world.find(EntityType::body, ref);
    return body ? body : world.find(EntityType::joint, ref);
}

}  // namespace pawl::rules::lua

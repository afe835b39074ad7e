// `pairs` and `next` in the order of the keys. Lua's own order changes from run to run, which would
// make a client's rules differ from the server's.
#include <algorithm>
#include <variant>
#include <vector>

#include "lua/freezing.hpp"
#include "lua/library.hpp"

namespace pawl::rules::lua {
namespace {

constexpr double instructionsPerKey = 20;

/// The text is Lua's, and lives as long as the table has the key.
using Key = std::variant<lua_Integer, lua_Number, std::string_view, bool>;

Key keyAt(lua_State* state, int index) {
    if (lua_isinteger(state, index) != 0) return lua_tointeger(state, index);
    if (lua_type(state, index) == LUA_TNUMBER) return lua_tonumber(state, index);
    if (lua_isboolean(state, index)) return lua_toboolean(state, index) != 0;
    if (lua_type(state, index) != LUA_TSTRING) {
        fail(state, std::string("a key that is a ") + luaL_typename(state, index) +
                        " has no order; use ids or names as keys");
    }
    return std::string_view(lua_tostring(state, index),
                            static_cast<std::size_t>(lua_rawlen(state, index)));
}

void pushKey(lua_State* state, const Key& key) {
    if (const auto* whole = std::get_if<lua_Integer>(&key)) lua_pushinteger(state, *whole);
    if (const auto* real = std::get_if<lua_Number>(&key)) lua_pushnumber(state, *real);
    if (const auto* flag = std::get_if<bool>(&key)) lua_pushboolean(state, *flag ? 1 : 0);
    if (const auto* text = std::get_if<std::string_view>(&key))
        lua_pushlstring(state, text->data(), text->size());
}

/// Of the first argument, whose entries are left on the stack.
std::vector<Key> sortedKeys(lua_State* state) {
    luaL_checktype(state, 1, LUA_TTABLE);
    pushEntries(state, 1);
    std::vector<Key> keys;
    for (lua_pushnil(state); lua_next(state, -2) != 0; lua_pop(state, 1)) {
        Sandbox::of(state).charge(instructionsPerKey);
        keys.push_back(keyAt(state, -2));
    }
    std::sort(keys.begin(), keys.end());
    return keys;
}

/// Its upvalues are the entries, their keys, and how many of those have been visited.
int nextPair(lua_State* state) {
    lua_Integer visited = lua_tointeger(state, lua_upvalueindex(3));
    int results = 0;
    while (results == 0 && lua_rawgeti(state, lua_upvalueindex(2), visited + 1) != LUA_TNIL) {
        ++visited;
        lua_pushvalue(state, -1);
        // The loop may have erased the entry.
        if (lua_rawget(state, lua_upvalueindex(1)) != LUA_TNIL) {
            results = 2;
        } else {
            lua_pop(state, 2);
        }
    }
    lua_pushinteger(state, visited);
    lua_replace(state, lua_upvalueindex(3));
    return results;
}

int orderedPairs(lua_State* state) {
    const std::vector<Key> keys = sortedKeys(state);
    lua_createtable(state, static_cast<int>(keys.size()), 0);
    lua_Integer count = 0;
    for (const Key& key : keys) {
        pushKey(state, key);
        lua_rawseti(state, -2, ++count);
    }
    lua_pushinteger(state, 0);
    lua_pushcclosure(state, nextPair, 3);
    return 1;
}

int orderedNext(lua_State* state) {
    lua_settop(state, 2);
    const std::vector<Key> keys = sortedKeys(state);
    const auto found = lua_isnil(state, 2)
                           ? keys.begin()
                           : std::upper_bound(keys.begin(), keys.end(), keyAt(state, 2));
    if (found == keys.end()) {
        lua_pushnil(state);
        return 1;
    }
    pushKey(state, *found);
    lua_pushvalue(state, -1);
    lua_rawget(state, -3);
    return 2;
}

}  // namespace

void replaceTableWalks(lua_State* state) {
    const std::array<luaL_Reg, 3> walks{
        {{"pairs", metered<orderedPairs>}, {"next", metered<orderedNext>}, {}}};
    luaL_setfuncs(state, walks.data(), 0);
}

}  // namespace pawl::rules::lua

// A stable merge sort. Lua's own takes pivots from the clock, so ties could fall differently on a
// client than on the server.
#include <algorithm>

#include "lua/library.hpp"

namespace pawl::rules::lua {
namespace {

constexpr double instructionsPerMove = 3;

// On the stack.
constexpr int listIndex = 1;
constexpr int orderIndex = 2;

/// Whether the value on the top of the stack comes before the one under it.
bool topComesFirst(lua_State* state) {
    if (lua_isnil(state, orderIndex)) return lua_compare(state, -1, -2, LUA_OPLT) != 0;
    lua_pushvalue(state, orderIndex);
    lua_pushvalue(state, -2);
    lua_pushvalue(state, -4);
    lua_call(state, 2, 1);
    const bool first = lua_toboolean(state, -1) != 0;
    lua_pop(state, 1);
    return first;
}

/// Merges each pair of sorted runs of `width` from one table into another.
void mergeRuns(lua_State* state, int from, int into, lua_Integer length, lua_Integer width) {
    for (lua_Integer start = 1; start <= length; start += 2 * width) {
        const lua_Integer middle = std::min(start + width, length + 1);
        const lua_Integer end = std::min(middle + width, length + 1);
        lua_Integer left = start;
        lua_Integer right = middle;
        for (lua_Integer place = start; place < end; ++place) {
            bool takesRight = left == middle;
            if (left < middle && right < end) {
                lua_geti(state, from, left);
                lua_geti(state, from, right);
                takesRight = topComesFirst(state);
                lua_pop(state, 2);
            }
            lua_geti(state, from, takesRight ? right++ : left++);
            lua_seti(state, into, place);
        }
    }
}

}  // namespace

int sortStably(lua_State* state) {
    luaL_checktype(state, listIndex, LUA_TTABLE);
    if (!lua_isnoneornil(state, orderIndex)) luaL_checktype(state, orderIndex, LUA_TFUNCTION);
    lua_settop(state, orderIndex);
    lua_newtable(state);
    const int spare = lua_gettop(state);
    const lua_Integer length = luaL_len(state, listIndex);
    // Two passes at a time, so that the result ends in the list.
    for (lua_Integer width = 1; width < length; width *= 4) {
        Sandbox::of(state).charge(2 * instructionsPerMove * static_cast<double>(length));
        mergeRuns(state, listIndex, spare, length, width);
        mergeRuns(state, spare, listIndex, length, 2 * width);
    }
    return 0;
}

}  // namespace pawl::rules::lua

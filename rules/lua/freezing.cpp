// A frozen table is emptied, so that every write meets __newindex. Its entries move to a table that
// only its metatable knows.
#include "lua/freezing.hpp"

#include <cmath>
#include <set>

namespace pawl::rules::lua {
namespace {

/// In a frozen table's metatable.
constexpr lua_Integer entriesKey = 1;
/// In the registry: a function, the number of one of its variables and its value, for each.
constexpr const char* variablesKey = "pawl.variables";

int refuseWrite(lua_State* state) {
    const std::string key = lua_type(state, 2) == LUA_TSTRING
                                ? '"' + std::string(lua_tostring(state, 2)) + '"'
                                : "an entry";
    fail(state, key +
                    " cannot be set, since globals and tables are frozen once the file has "
                    "loaded; use a local, or keep it in the world with game:set");
}

int frozenLength(lua_State* state) {
    pushEntries(state, 1);
    lua_pushinteger(state, static_cast<lua_Integer>(lua_rawlen(state, -1)));
    return 1;
}

void pushCopy(lua_State* state, int table) {
    lua_newtable(state);
    for (lua_pushnil(state); lua_next(state, table) != 0;) {
        lua_pushvalue(state, -2);
        lua_insert(state, -2);
        lua_rawset(state, -4);
    }
}

void freezeTable(lua_State* state, int table) {
    pushCopy(state, table);
    const int entries = lua_gettop(state);
    for (lua_pushnil(state); lua_next(state, entries) != 0;) {
        lua_pushvalue(state, -2);
        lua_pushnil(state);
        lua_rawset(state, table);
        lua_pop(state, 1);
    }
    if (lua_getmetatable(state, table) != 0) {
        pushCopy(state, lua_gettop(state));
        lua_insert(state, -2);
        lua_setmetatable(state, entries);
    } else {
        lua_newtable(state);
        lua_pushboolean(state, 0);
        lua_setfield(state, -2, "__metatable");
    }
    lua_pushvalue(state, entries);
    lua_rawseti(state, -2, entriesKey);
    lua_pushvalue(state, entries);
    lua_setfield(state, -2, "__index");
    const std::array<luaL_Reg, 3> guards{
        {{"__newindex", refuseWrite}, {"__len", frozenLength}, {}}};
    luaL_setfuncs(state, guards.data(), 0);
    lua_setmetatable(state, table);
    lua_pop(state, 1);
}

/// Visits all that can be reached, by a list on the Lua stack and not by recursion.
class Freezer {
public:
    explicit Freezer(lua_State* state) : state_(state) {
        lua_newtable(state);
        found_ = lua_gettop(state);
        lua_newtable(state);
        lua_pushvalue(state, -1);
        lua_setfield(state, LUA_REGISTRYINDEX, variablesKey);
        variables_ = lua_gettop(state);
    }

    void run(int root) {
        meet(root);
        for (lua_Integer next = 1; next <= count_; ++next) {
            if (lua_rawgeti(state_, found_, next) == LUA_TTABLE) {
                visitTable(lua_gettop(state_));
            } else {
                visitFunction(lua_gettop(state_));
            }
            lua_settop(state_, variables_);
        }
        lua_settop(state_, found_ - 1);
    }

private:
    /// The library's other closures hold one C function that has no upvalues.
    bool isIterator(int index) {
        if (lua_iscfunction(state_, index) == 0 || lua_getupvalue(state_, index, 1) == nullptr)
            return false;
        const int top = lua_gettop(state_);
        const bool wraps =
            lua_iscfunction(state_, top) != 0 && lua_getupvalue(state_, top, 1) == nullptr;
        lua_settop(state_, top - 1);
        return !wraps;
    }

    void meet(int index) {
        if (isIterator(index))
            fail(state_, "what pairs or gmatch returns cannot be kept, since it has state");
        const bool holdsValues =
            lua_istable(state_, index) ||
            (lua_isfunction(state_, index) && lua_iscfunction(state_, index) == 0);
        if (!holdsValues || !seen_.insert(lua_topointer(state_, index)).second) return;
        lua_pushvalue(state_, index);
        lua_rawseti(state_, found_, ++count_);
    }

    void meetEntries(int table) {
        for (lua_pushnil(state_); lua_next(state_, table) != 0; lua_pop(state_, 1)) {
            meet(-2);
            meet(-1);
        }
    }

    void visitTable(int table) {
        meetEntries(table);
        // The metatable itself is the sandbox's own copy, which no Lua code can reach.
        if (lua_getmetatable(state_, table) != 0) meetEntries(lua_gettop(state_));
        freezeTable(state_, table);
    }

    void visitFunction(int function) {
        for (int number = 1; lua_getupvalue(state_, function, number) != nullptr; ++number) {
            meet(-1);
            if (seen_.insert(lua_upvalueid(state_, function, number)).second) {
                lua_pushvalue(state_, function);
                lua_rawseti(state_, variables_, ++noted_);
                lua_pushinteger(state_, number);
                lua_rawseti(state_, variables_, ++noted_);
                lua_pushvalue(state_, -1);
                lua_rawseti(state_, variables_, ++noted_);
            }
            lua_pop(state_, 1);
        }
    }

    lua_State* state_;
    int found_ = 0;
    int variables_ = 0;
    lua_Integer count_ = 0;
    lua_Integer noted_ = 0;
    std::set<const void*> seen_;
};

bool isNan(lua_State* state, int index) {
    return lua_type(state, index) == LUA_TNUMBER && std::isnan(lua_tonumber(state, index));
}

}  // namespace

void freeze(lua_State* state, int index) {
    index = lua_absindex(state, index);
    Freezer(state).run(index);
}

std::string restoreVariables(lua_State* state) {
    std::string assigned;
    lua_getfield(state, LUA_REGISTRYINDEX, variablesKey);
    const int variables = lua_gettop(state);
    const int function = variables + 1;
    for (lua_Integer at = 1; lua_rawgeti(state, variables, at) != LUA_TNIL; at += 3) {
        lua_rawgeti(state, variables, at + 1);
        const auto number = static_cast<int>(lua_tointeger(state, -1));
        const char* name = lua_getupvalue(state, function, number);
        lua_rawgeti(state, variables, at + 2);
        if (lua_rawequal(state, -1, -2) == 0 && !(isNan(state, -1) && isNan(state, -2))) {
            lua_setupvalue(state, function, number);
            lua_Debug place{};
            lua_pushvalue(state, function);
            lua_getinfo(state, ">S", &place);
            assigned = std::to_string(place.linedefined) + ": the top-level local \"" + name +
                       "\", which this function uses,";
        }
        lua_settop(state, variables);
    }
    lua_settop(state, variables - 1);
    return assigned;
}

bool isFrozen(lua_State* state, int index) {
    index = lua_absindex(state, index);
    pushEntries(state, index);
    const bool frozen = lua_rawequal(state, index, -1) == 0;
    lua_pop(state, 1);
    return frozen;
}

void pushEntries(lua_State* state, int index) {
    index = lua_absindex(state, index);
    if (lua_getmetatable(state, index) != 0) {
        const bool frozen = lua_rawgeti(state, -1, entriesKey) == LUA_TTABLE;
        lua_remove(state, -2);
        if (frozen) return;
        lua_pop(state, 1);
    }
    lua_pushvalue(state, index);
}

}  // namespace pawl::rules::lua

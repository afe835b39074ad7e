#include "lua/library.hpp"

#include <algorithm>
#include <cmath>

#include "lua/freezing.hpp"
#include "pawl/rules/game.hpp"

namespace pawl::rules::lua {
namespace {

constexpr std::int64_t matchStepsPerInstruction = 8;

// What a call may cost besides reading its text, in instructions.

double costsLittle(lua_State* /*state*/) {
    return 0;
}

double wholeAt(lua_State* state, int index, double otherwise) {
    return lua_isnoneornil(state, index) ? otherwise
                                         : static_cast<double>(luaL_checkinteger(state, index));
}

double lengthCost(lua_State* state) {
    luaL_checktype(state, 1, LUA_TTABLE);
    return static_cast<double>(luaL_len(state, 1));
}

double shiftCost(lua_State* state, int argumentsWithPlace) {
    const double length = lengthCost(state);
    if (lua_gettop(state) < argumentsWithPlace) return 0;
    return std::max(0.0, length - wholeAt(state, 2, length));
}

double insertCost(lua_State* state) {
    return shiftCost(state, 3);
}

double removeCost(lua_State* state) {
    return shiftCost(state, 2);
}

/// For the arguments from `First` on that give a range of a list.
template <int First>
double rangeCost(lua_State* state) {
    const double length = lengthCost(state);
    // Bounds past 2^53 round, so they count for more than any budget.
    const double low = wholeAt(state, First, 1);
    const double high = wholeAt(state, First + 1, length);
    return std::max(0.0, high - low) + 0x1p-32 * (std::abs(low) + std::abs(high));
}

double repeatCost(lua_State* state) {
    std::size_t bytes = 0;
    std::size_t separatorBytes = 0;
    luaL_checklstring(state, 1, &bytes);
    luaL_optlstring(state, 3, "", &separatorBytes);
    return std::max(0.0, wholeAt(state, 2, 0)) * static_cast<double>(1 + bytes + separatorBytes);
}

std::string_view stringAt(lua_State* state, int index) {
    std::size_t size = 0;
    const char* text = luaL_checklstring(state, index, &size);
    return {text, size};
}

/// Pays for the search, and returns how many matches it has. `from` counts as Lua's places do.
double payForSearch(lua_State* state, Search search, double from) {
    search.subject = stringAt(state, 1);
    search.pattern = stringAt(state, 2);
    const auto length = static_cast<double>(search.subject.size());
    search.start =
        static_cast<std::size_t>(std::clamp(from < 0 ? length + from : from - 1, 0.0, length + 1));
    const SearchCost cost = rehearse(search, matchStepsPerInstruction * maxInstructions);
    const double instructions = static_cast<double>(cost.steps) / matchStepsPerInstruction;
    if (instructions >= maxInstructions) Sandbox::of(state).exceed("steps in matching one pattern");
    Sandbox::of(state).charge(instructions + static_cast<double>(search.pattern.size()));
    return static_cast<double>(cost.matches);
}

double matchCost(lua_State* state) {
    return payForSearch(state, {}, wholeAt(state, 3, 1));
}

double matchAllCost(lua_State* state) {
    return payForSearch(state, {.findsAll = true, .mayAnchor = false}, wholeAt(state, 3, 1));
}

double findCost(lua_State* state) {
    // Lua takes a pattern with none of these for plain text.
    const bool plain = lua_toboolean(state, 4) != 0 ||
                       stringAt(state, 2).find_first_of("^$*+?.([%-") == std::string_view::npos;
    return plain ? static_cast<double>(stringAt(state, 1).size() * stringAt(state, 2).size()) / 64
                 : matchCost(state);
}

double substituteCost(lua_State* state) {
    const lua_Unsigned replacement = lua_type(state, 3) == LUA_TSTRING ? lua_rawlen(state, 3) : 0;
    return payForSearch(state, {.findsAll = true}, 1) * (1 + static_cast<double>(replacement) / 4);
}

/// Its upvalue is Lua's own function.
template <double (*Cost)(lua_State*)>
int paidFor(lua_State* state) {
    Sandbox::of(state).charge(Cost(state));
    return callMetered(state, lua_tocfunction(state, lua_upvalueindex(1)));
}

/// Lua's iterator would search again at each call past its end, which nothing has paid for.
int nextMatch(lua_State* state) {
    if (lua_isnil(state, lua_upvalueindex(1))) return 0;
    lua_settop(state, 0);
    lua_pushvalue(state, lua_upvalueindex(1));
    lua_pushnil(state);
    lua_replace(state, lua_upvalueindex(1));
    lua_pushvalue(state, 1);
    lua_call(state, 0, LUA_MULTRET);
    if (lua_gettop(state) > 1) lua_copy(state, 1, lua_upvalueindex(1));
    return lua_gettop(state) - 1;
}

int matchAll(lua_State* state) {
    paidFor<matchAllCost>(state);
    lua_pushcclosure(state, nextMatch, 1);
    return 1;
}

/// It catches the rules' own errors, but no bound that they have passed.
int protectedCall(lua_State* state) {
    luaL_checkany(state, 1);
    const int status = lua_pcall(state, lua_gettop(state) - 1, LUA_MULTRET, 0);
    if (status == LUA_ERRMEM) Sandbox::of(state).exceed("16 MiB of memory in one call");
    Sandbox::of(state).stopIfExceeded();
    luaL_checkstack(state, 1, nullptr);
    lua_pushboolean(state, status == LUA_OK ? 1 : 0);
    lua_insert(state, 1);
    return lua_gettop(state);
}

/// The table gets a copy that Lua code cannot reach. Finalizers run with no hook, weak tables can
/// make the collector quadratic, and a false length would escape the costs above.
int setMetatable(lua_State* state) {
    constexpr std::array allowed{"__index", "__newindex", "__call", "__tostring", "__eq",
                                 "__lt",    "__le",       "__add",  "__sub",      "__mul",
                                 "__div",   "__mod",      "__unm",  "__concat"};
    Sandbox::of(state).charge(2 * allowed.size());
    luaL_checktype(state, 1, LUA_TTABLE);
    if (isFrozen(state, 1)) fail(state, "a frozen table's metatable cannot be changed");
    lua_settop(state, 2);
    if (!lua_isnil(state, 2)) {
        luaL_checktype(state, 2, LUA_TTABLE);
        pushEntries(state, 2);
        for (const char* name : {"__gc", "__mode", "__len", "__pairs"}) {
            lua_pushstring(state, name);
            if (lua_rawget(state, 3) != LUA_TNIL)
                fail(state, std::string("rules cannot use ") + name);
            lua_pop(state, 1);
        }
        lua_newtable(state);
        for (const char* name : allowed) {
            lua_pushstring(state, name);
            lua_rawget(state, 3);
            lua_setfield(state, 4, name);
        }
        lua_pushvalue(state, 2);
        lua_setfield(state, 4, "__metatable");
    }
    lua_setmetatable(state, 1);
    lua_settop(state, 1);
    return 1;
}

int printNote(lua_State* state) {
    std::string line;
    const int arguments = lua_gettop(state);
    for (int index = 1; index <= arguments && line.size() < maxStringBytes; ++index) {
        line += index > 1 ? " " : "";
        line += luaL_tolstring(state, index, nullptr);
        lua_pop(state, 1);
    }
    Sandbox::of(state).game().note(logLine(line));
    return 0;
}

struct Kept {
    const char* name;
    lua_CFunction wrapper = paidFor<costsLittle>;
};

/// Pushes a library of what is kept from the one that `open` makes.
void pushKept(lua_State* state, lua_CFunction open, std::initializer_list<Kept> kept) {
    lua_pushcfunction(state, open);
    lua_call(state, 0, 1);
    lua_newtable(state);
    for (const auto& [name, wrapper] : kept) {
        if (lua_getfield(state, -2, name) == LUA_TFUNCTION) lua_pushcclosure(state, wrapper, 1);
        lua_setfield(state, -2, name);
    }
    lua_remove(state, -2);
}

/// Strings get their methods from the library on the top of the stack, and no arithmetic.
void setStringMethods(lua_State* state) {
    lua_pushliteral(state, "");
    lua_newtable(state);
    lua_pushvalue(state, -3);
    lua_setfield(state, -2, "__index");
    lua_pushboolean(state, 0);
    lua_setfield(state, -2, "__metatable");
    lua_setmetatable(state, -2);
    lua_pop(state, 1);
}

}  // namespace

void openLibrary(lua_State* state) {
    pushKept(state, luaopen_base,
             {{"assert"},
              {"error"},
              {"getmetatable"},
              {"ipairs"},
              {"rawequal"},
              {"select"},
              {"tonumber"},
              {"tostring"},
              {"type"},
              {"_VERSION"}});
    const std::array<luaL_Reg, 4> own{{{"pcall", metered<protectedCall>},
                                       {"setmetatable", metered<setMetatable>},
                                       {"print", metered<printNote>},
                                       {}}};
    luaL_setfuncs(state, own.data(), 0);
    replaceTableWalks(state);

    pushKept(state, luaopen_math,
             {{"abs"},
              {"ceil"},
              {"deg"},
              {"exp"},
              {"floor"},
              {"fmod"},
              {"huge"},
              {"log"},
              {"max"},
              {"maxinteger"},
              {"min"},
              {"mininteger"},
              {"modf"},
              {"pi"},
              {"rad"},
              {"sqrt"},
              {"tointeger"},
              {"type"},
              {"ult"}});
    replaceMath(state);
    lua_setfield(state, -2, "math");

    pushKept(state, luaopen_string,
             {{"byte"},
              {"char"},
              {"format"},
              {"len"},
              {"lower"},
              {"pack"},
              {"packsize"},
              {"reverse"},
              {"sub"},
              {"unpack"},
              {"upper"},
              {"rep", paidFor<repeatCost>},
              {"find", paidFor<findCost>},
              {"match", paidFor<matchCost>},
              {"gmatch", matchAll},
              {"gsub", paidFor<substituteCost>}});
    setStringMethods(state);
    lua_setfield(state, -2, "string");

    pushKept(state, luaopen_table,
             {{"pack"},
              {"concat", paidFor<rangeCost<3>>},
              {"unpack", paidFor<rangeCost<2>>},
              {"move", paidFor<rangeCost<2>>},
              {"insert", paidFor<insertCost>},
              {"remove", paidFor<removeCost>}});
    lua_pushcfunction(state, metered<sortStably>);
    lua_setfield(state, -2, "sort");
    lua_setfield(state, -2, "table");

    pushKept(state, luaopen_utf8, {{"char"}, {"codepoint"}, {"len"}, {"offset"}});
    lua_setfield(state, -2, "utf8");

    // This replaces the table that luaopen_base filled.
    lua_pushvalue(state, -1);
    lua_setfield(state, -2, "_G");
    lua_rawseti(state, LUA_REGISTRYINDEX, LUA_RIDX_GLOBALS);
}

}  // namespace pawl::rules::lua

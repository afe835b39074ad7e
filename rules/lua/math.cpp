// The engine's trigonometry and the game's random stream, which are the same on every platform.
#include <cmath>

#include "lua/library.hpp"
#include "pawl/rules/game.hpp"
#include "pawl/turn.hpp"

namespace pawl::rules::lua {
namespace {

int give(lua_State* state, double number) {
    lua_pushnumber(state, number);
    return 1;
}

Point unitAt(lua_State* state) {
    return turned({1, 0}, luaL_checknumber(state, 1));
}

/// The other side of a right triangle whose hypotenuse is 1.
double otherSide(double side) {
    return std::sqrt((1 - side) * (1 + side));
}

int sine(lua_State* state) {
    return give(state, unitAt(state).y);
}

int cosine(lua_State* state) {
    return give(state, unitAt(state).x);
}

int tangent(lua_State* state) {
    const Point unit = unitAt(state);
    return give(state, unit.y / unit.x);
}

int arcsine(lua_State* state) {
    const double y = luaL_checknumber(state, 1);
    return give(state, directionAngle({otherSide(y), y}));
}

int arccosine(lua_State* state) {
    const double x = luaL_checknumber(state, 1);
    return give(state, directionAngle({x, otherSide(x)}));
}

int arctangent(lua_State* state) {
    return give(state, directionAngle({luaL_optnumber(state, 2, 1), luaL_checknumber(state, 1)}));
}

int drawRandom(lua_State* state) {
    const int arguments = lua_gettop(state);
    const double share = Sandbox::of(state).game().random();
    if (arguments == 0) return give(state, share);
    const lua_Integer low = arguments == 1 ? 1 : luaL_checkinteger(state, 1);
    const lua_Integer high = luaL_checkinteger(state, arguments == 1 ? 1 : 2);
    const std::uint64_t span = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low);
    if (low > high || span >= std::uint64_t{1} << 53U)
        fail(state, "math.random needs from 1 to 2^53 numbers to choose from");
    lua_pushinteger(state, low + static_cast<lua_Integer>(share * static_cast<double>(span + 1)));
    return 1;
}

}  // namespace

void replaceMath(lua_State* state) {
    const std::array<luaL_Reg, 8> own{{{"sin", metered<sine>},
                                       {"cos", metered<cosine>},
                                       {"tan", metered<tangent>},
                                       {"asin", metered<arcsine>},
                                       {"acos", metered<arccosine>},
                                       {"atan", metered<arctangent>},
                                       {"random", metered<drawRandom>},
                                       {}}};
    luaL_setfuncs(state, own.data(), 0);
}

}  // namespace pawl::rules::lua

// From Lua's values to Pawl's.
#pragma once

#include "lua/sandbox.hpp"
#include "pawl/results.hpp"

namespace pawl::rules::lua {

/// Lua holds an id as one integer, so that ids can be compared and used as keys.
inline lua_Integer packId(Id id) {
    return static_cast<lua_Integer>(std::uint64_t{id.player} << 32U | id.counter);
}

/// These raise a Lua error, or throw Error, if the argument is of the wrong kind.
std::string_view textAt(lua_State* state, int index);
Ref refAt(lua_State* state, int index);
/// `{x = 1, y = 2}` or `{1, 2}`.
Point pointAt(lua_State* state, int index);
PlayerId playerAt(lua_State* state, int index);
Datum datumAt(lua_State* state, std::string_view key, int index);
/// A table with the fields that JSON has. Ranges are left for the world to check.
std::vector<Operation> operationsAt(lua_State* state, int index);
ShapeDef shapeAt(lua_State* state, int index);
std::string jsonAt(lua_State* state, int index);

}  // namespace pawl::rules::lua

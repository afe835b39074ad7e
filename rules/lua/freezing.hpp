// Keeps rules from holding state of their own, by fixing all that the file made as it loaded.
#pragma once

#include "lua/sandbox.hpp"

namespace pawl::rules::lua {

/// Makes read-only each table that the value at `index` leads to, and notes each local variable
/// that its functions share.
void freeze(lua_State* state, int index);
/// Puts back the variables that `freeze` noted. The result names one that had been assigned, with
/// the line of a function that uses it, and is empty if none had.
std::string restoreVariables(lua_State* state);

[[nodiscard]] bool isFrozen(lua_State* state, int index);
/// Pushes the table that holds a table's entries: itself, unless it is frozen.
void pushEntries(lua_State* state, int index);

}  // namespace pawl::rules::lua

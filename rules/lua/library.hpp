// The part of Lua's standard library that rules may use: nothing that reaches outside the sandbox,
// nothing whose work is unbounded, and little that differs between platforms.
#pragma once

#include "lua/sandbox.hpp"

namespace pawl::rules::lua {

/// Fills the globals.
void openLibrary(lua_State* state);

/// Each changes the library table on the top of the stack.
void replaceTableWalks(lua_State* state);
void replaceMath(lua_State* state);

/// For `table.sort`.
int sortStably(lua_State* state);

/// No fewer steps than Lua's matcher can take, for a pattern against so many bytes.
double worstMatchSteps(std::string_view pattern, std::size_t subjectBytes);

}  // namespace pawl::rules::lua

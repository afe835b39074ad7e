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

struct Search {
    std::string_view subject{};
    std::string_view pattern{};
    std::size_t start = 0;
    bool findsAll = false;
    /// In `gmatch`, a ^ stands for itself.
    bool mayAnchor = true;
};
struct SearchCost {
    std::uint64_t steps = 0;
    std::uint64_t matches = 0;
};
/// What Lua's matcher will take. It stops counting once that is over `mostSteps`.
SearchCost rehearse(const Search& search, std::uint64_t mostSteps);

}  // namespace pawl::rules::lua

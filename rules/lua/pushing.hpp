// From Pawl's values to Lua's.
#pragma once

#include "lua/reading.hpp"
#include "pawl/protocol/reflect.hpp"

namespace pawl::rules::lua {

/// With the fields that JSON has, but for vectors and ids. What is unset, and the zero id, is nil.
void pushDescribed(lua_State* state, const protocol::TypeInfo& type, const void* value);
/// Throws Error if it is not JSON.
void pushJson(lua_State* state, std::string_view json, std::string_view source);
void push(lua_State* state, const Datum& datum);

template <class T>
void push(lua_State* state, const T& value) {
    if constexpr (std::is_same_v<T, bool>) {
        lua_pushboolean(state, value ? 1 : 0);
    } else if constexpr (std::is_integral_v<T>) {
        lua_pushinteger(state, static_cast<lua_Integer>(value));
    } else if constexpr (std::is_floating_point_v<T>) {
        lua_pushnumber(state, value);
    } else if constexpr (std::is_convertible_v<const T&, std::string_view>) {
        const std::string_view text = value;
        lua_pushlstring(state, text.data(), text.size());
    } else {
        pushDescribed(state, protocol::typeOf<T>(), &value);
    }
}

/// Fills a new table on the top of the stack, and pays for it.
class Fields {
public:
    Fields(lua_State* state, int count) : state_(state) {
        Sandbox::of(state).charge(4.0 * count);
        lua_createtable(state, 0, count);
    }

    template <class T>
    Fields& set(const char* name, const T& value) {
        push(state_, value);
        lua_setfield(state_, -2, name);
        return *this;
    }

private:
    lua_State* state_;
};

/// `pushItem` pushes one value, or returns false to leave the item out.
template <class Items, class PushItem>
int pushList(lua_State* state, const Items& items, PushItem pushItem) {
    Sandbox::of(state).charge(2 * static_cast<double>(items.size()));
    lua_createtable(state, static_cast<int>(items.size()), 0);
    lua_Integer count = 0;
    for (const auto& item : items) {
        if (pushItem(item)) lua_rawseti(state, -2, ++count);
    }
    return 1;
}

}  // namespace pawl::rules::lua

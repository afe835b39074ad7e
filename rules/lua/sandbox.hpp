// A Lua state, and the bounds on each call into it.
#pragma once

#include <functional>
#include <lua.hpp>
#include <memory>
#include <string>

#include "lua/block_cache.hpp"

namespace pawl::rules {
class Game;
}

namespace pawl::rules::lua {

/// For one call. A library function counts as the instructions that its work is worth.
inline constexpr std::int64_t maxInstructions = 1'000'000;
inline constexpr std::size_t maxAllocatedBytes = std::size_t{16} << 20U;
/// More for each event and message that the call is given, since players decide how many those are.
inline constexpr std::int64_t instructionsPerEvent = 200;
inline constexpr std::size_t allocatedBytesPerEvent = 2048;
/// One instruction can compare two strings, so their length bounds what it costs.
inline constexpr std::size_t maxStringBytes = 8192;
inline constexpr int maxCallDepth = 200;

class Sandbox {
public:
    /// `name` is the file's, for errors.
    explicit Sandbox(std::string name);
    Sandbox(const Sandbox&) = delete;
    Sandbox(Sandbox&&) = delete;
    Sandbox& operator=(const Sandbox&) = delete;
    Sandbox& operator=(Sandbox&&) = delete;
    ~Sandbox() = default;

    static Sandbox& of(lua_State* state) {
        return **static_cast<Sandbox**>(lua_getextraspace(state));
    }

    /// Runs `body` on an empty stack, with full budgets. Throws Error if Lua raises one. `game` is
    /// null while the file loads.
    void run(Game* game, const std::function<void(lua_State*)>& body);

    /// Raises an error if that is more than the call has left.
    void charge(double instructions) {
        instructionsLeft_ -= instructions;
        if (!(instructionsLeft_ >= 0)) exceed("1,000,000 instructions in one call");
        if (exceeded_ != nullptr) stopIfExceeded();
    }
    /// Notes that a bound has been passed. `bound` must outlive the call.
    void exceed(const char* bound);
    /// Raises an error if a bound has been passed. From then on, no Lua code runs in this call.
    void stopIfExceeded();
    /// Raises an error while the file loads.
    Game& game();
    /// The table that stands for the game in this call.
    void setGameTable(const void* table) { gameTable_ = table; }
    [[nodiscard]] const void* gameTable() const { return gameTable_; }
    [[nodiscard]] const std::string& name() const { return name_; }

private:
    static void* allocate(void* self, void* block, std::size_t before, std::size_t after);
    static void onCount(lua_State* state, lua_Debug* place);
    static int addPlace(lua_State* state);

    std::string name_;
    Game* game_ = nullptr;
    const void* gameTable_ = nullptr;
    double instructionsLeft_ = 0;
    std::size_t allocatedBytes_ = 0;
    std::size_t allowedBytes_ = maxAllocatedBytes;
    const char* exceeded_ = nullptr;
    BlockCache blocks_;
    std::unique_ptr<lua_State, void (*)(lua_State*)> state_{nullptr, lua_close};
};

/// Raises a Lua error.
[[noreturn]] void fail(lua_State* state, const std::string& message);

/// Calls a C function, once its text arguments are paid for. A C++ exception becomes a Lua error.
int callMetered(lua_State* state, lua_CFunction function);
template <lua_CFunction Function>
int metered(lua_State* state) {
    return callMetered(state, Function);
}

/// One line of valid UTF-8, of at most 1,000 bytes.
std::string logLine(std::string_view text);

}  // namespace pawl::rules::lua

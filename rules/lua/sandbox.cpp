#include "lua/sandbox.hpp"

#include <cstdlib>
#include <cstring>

#include "pawl/protocol/text.hpp"
#include "pawl/rules/game.hpp"

namespace pawl::rules::lua {
namespace {

constexpr int instructionsPerHook = 1000;
/// What Lua keeps in front of a string's bytes, and more.
constexpr std::size_t stringHeaderBytes = 32;
constexpr std::size_t bytesPerInstruction = 4;
constexpr std::size_t mostEventsGivenMemory = 100'000;

using Body = std::function<void(lua_State*)>;

int runBody(lua_State* state) {
    const auto& body = *static_cast<const Body*>(lua_touserdata(state, 1));
    lua_pop(state, 1);
    body(state);
    return 0;
}

}  // namespace

Sandbox::Sandbox(std::string name) : name_(std::move(name)) {
    state_.reset(lua_newstate(allocate, this));
    if (!state_) throw std::bad_alloc();
    *static_cast<Sandbox**>(lua_getextraspace(state_.get())) = this;
}

// Rules keep nothing between calls, so bounding what one call allocates bounds all memory, and
// does so alike whenever the collector last ran. The block that passes a bound is still given, so
// that the hook can name the line.
void* Sandbox::allocate(void* self, void* block, std::size_t before, std::size_t after) {
    Sandbox& sandbox = *static_cast<Sandbox*>(self);
    if (after == 0) {
        if (block != nullptr) sandbox.blocks_.give(block, before);
        return nullptr;
    }
    const std::size_t growth = block == nullptr ? after : after - std::min(before, after);
    if (growth > sandbox.allowedBytes_ + maxAllocatedBytes - sandbox.allocatedBytes_)
        return nullptr;
    sandbox.allocatedBytes_ += growth;
    if (sandbox.allocatedBytes_ > sandbox.allowedBytes_)
        sandbox.exceed("16 MiB of memory in one call");
    // For a new block, `before` is the type of the object.
    if (block == nullptr && before == LUA_TSTRING && after > maxStringBytes + stringHeaderBytes)
        sandbox.exceed("8 KiB in one string");
    return block == nullptr ? sandbox.blocks_.take(after)
                            : sandbox.blocks_.resize(block, before, after);
}

void Sandbox::exceed(const char* bound) {
    if (exceeded_ == nullptr) exceeded_ = bound;
    lua_sethook(state_.get(), onCount, LUA_MASKCOUNT, 1);
}

void Sandbox::stopIfExceeded() {
    if (exceeded_ != nullptr)
        fail(state_.get(), std::string("the rules passed the limit of ") + exceeded_);
}

void Sandbox::onCount(lua_State* state, lua_Debug* /*place*/) {
    Sandbox& sandbox = of(state);
    lua_Debug caller{};
    if (lua_getstack(state, maxCallDepth, &caller) != 0) sandbox.exceed("200 nested calls");
    sandbox.charge(instructionsPerHook);
}

/// Starts an error with the innermost line of the file, unless it has one.
int Sandbox::addPlace(lua_State* state) {
    const std::string& name = of(state).name_;
    const bool isText = lua_type(state, 1) == LUA_TSTRING || lua_type(state, 1) == LUA_TNUMBER;
    std::string message = isText ? lua_tostring(state, 1)
                                 : std::string("an error that is a ") + luaL_typename(state, 1);
    if (!message.starts_with(name + ":")) {
        lua_Debug place{};
        place.currentline = -1;
        for (int level = 0; place.currentline < 0 && lua_getstack(state, level, &place) != 0;
             ++level)
            lua_getinfo(state, "l", &place);
        const std::string line =
            place.currentline < 0 ? "" : ":" + std::to_string(place.currentline);
        message = name + line + ": " + message;
    }
    lua_pushstring(state, logLine(message).c_str());
    return 1;
}

void Sandbox::run(Game* game, const Body& body) {
    lua_State* state = state_.get();
    game_ = game;
    const std::size_t events =
        game == nullptr ? 0 : game->events().size() + game->messages().size();
    instructionsLeft_ = maxInstructions + instructionsPerEvent * static_cast<double>(events);
    allowedBytes_ =
        maxAllocatedBytes + allocatedBytesPerEvent * std::min(events, mostEventsGivenMemory);
    allocatedBytes_ = 0;
    exceeded_ = nullptr;
    lua_sethook(state, onCount, LUA_MASKCOUNT, instructionsPerHook);
    const Body checkedBody = [&](lua_State* inside) {
        body(inside);
        stopIfExceeded();
    };
    lua_settop(state, 0);
    lua_pushcfunction(state, addPlace);
    lua_pushcfunction(state, metered<runBody>);
    // NOLINTNEXTLINE(*-const-cast): Lua only hands it back.
    lua_pushlightuserdata(state, const_cast<Body*>(&checkedBody));
    const int status = lua_pcall(state, 1, 0, 1);
    game_ = nullptr;
    if (status == LUA_OK) return;
    if (status == LUA_ERRMEM) {
        throw Error(ErrorCode::limit,
                    name_ + ": the rules passed the limit of 16 MiB of memory in one call");
    }
    const std::string message = lua_type(state, -1) == LUA_TSTRING ? lua_tostring(state, -1) : "";
    throw Error(exceeded_ != nullptr ? ErrorCode::limit : ErrorCode::invalid,
                message.starts_with(name_) ? message : name_ + ": " + logLine(message));
}

Game& Sandbox::game() {
    if (game_ == nullptr)
        fail(state_.get(),
             "print and math.random can only be called from a function such as before_step");
    return *game_;
}

void fail(lua_State* state, const std::string& message) {
    lua_pushstring(state, logLine(message).c_str());
    lua_error(state);
    // Lua does not declare that lua_error never returns.
    std::abort();
}

int callMetered(lua_State* state, lua_CFunction function) {
    std::size_t bytes = 0;
    const int arguments = lua_gettop(state);
    for (int index = 1; index <= arguments; ++index) {
        if (lua_type(state, index) == LUA_TSTRING) bytes += lua_rawlen(state, index);
    }
    const std::size_t instructions = 2 + arguments + bytes / bytesPerInstruction;
    Sandbox::of(state).charge(static_cast<double>(instructions));
    std::string failure;
    try {
        return function(state);
    } catch (const std::exception& error) {
        failure = error.what();
    }
    fail(state, failure);
}

std::string logLine(std::string_view text) {
    constexpr std::size_t maxBytes = 1000;
    return protocol::printable(text, ' ', maxBytes);
}

}  // namespace pawl::rules::lua

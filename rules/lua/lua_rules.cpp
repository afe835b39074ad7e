#include "pawl/rules/lua_rules.hpp"

#include "lua/freezing.hpp"
#include "lua/game_methods.hpp"
#include "lua/library.hpp"
#include "pawl/protocol/json_writer.hpp"
#include "pawl/protocol/text.hpp"

namespace pawl::rules {
namespace {

enum class Hook : std::uint8_t { beforeStep, start, veto, refuseJoiner };
constexpr auto hookNames = nameList("before_step", "start", "veto", "refuse_joiner");

/// In the registry: the table that the file returned, and the metatable of a game.
constexpr const char* hooksKey = "pawl.hooks";
constexpr const char* gameKey = "game";

void makeGameMetatable(lua_State* state) {
    luaL_newmetatable(state, gameKey);
    lua_newtable(state);
    lua::addInputMethods(state);
    lua::addQueryMethods(state);
    lua::addTileMethods(state);
    lua::addActionMethods(state);
    lua_setfield(state, -2, "__index");
    lua_pushboolean(state, 0);
    lua_setfield(state, -2, "__metatable");
    lua_pop(state, 1);
}

/// Leaves what the file returns on the stack.
void runFile(lua_State* state, const protocol::RulesFile& file) {
    std::string_view text = file.text;
    if (text.starts_with('#'))
        text.remove_prefix(std::min(text.size(), text.find_first_of("\r\n")));
    if (luaL_loadbufferx(state, text.data(), text.size(), ('=' + file.name).c_str(), "t") != LUA_OK)
        lua_error(state);
    lua_call(state, 0, 1);
}

/// Which hooks the table on the top of the stack has. A name that is nearly a hook's is refused,
/// since it would silently never run.
std::array<bool, hookNames.size()> findHooks(lua_State* state) {
    const std::string needed = "the file must return a table of functions, such as before_step";
    if (!lua_istable(state, -1)) lua::fail(state, needed);
    std::array<bool, hookNames.size()> found{};
    for (lua_pushnil(state); lua_next(state, -2) != 0; lua_pop(state, 1)) {
        if (lua_type(state, -2) != LUA_TSTRING) continue;
        const std::string_view name = lua::textAt(state, -2);
        const auto hook = std::find(hookNames.begin(), hookNames.end(), name);
        const bool isFunction = lua_isfunction(state, -1);
        if (hook != hookNames.end()) {
            if (!isFunction) lua::fail(state, protocol::quote(name) + " must be a function");
            found.at(static_cast<std::size_t>(hook - hookNames.begin())) = true;
        } else if (isFunction && (name.starts_with("on_") || name.starts_with("after_"))) {
            lua::fail(state, "nothing calls " + protocol::quote(name) + "; use " +
                                 protocol::listOf(hookNames));
        } else if (const std::string guess = protocol::didYouMean(name, hookNames);
                   isFunction && !guess.empty()) {
            lua::fail(state, "nothing calls " + protocol::quote(name) + guess);
        }
    }
    if (std::count(found.begin(), found.end(), true) == 0) lua::fail(state, needed);
    return found;
}

bool isSteering(const Operation& operation) {
    return std::holds_alternative<SetControl>(operation) ||
           std::holds_alternative<SetInput>(operation);
}

}  // namespace

struct LuaRules::Script {
    explicit Script(const protocol::RulesFile& file) : sandbox(file.name) {}

    [[nodiscard]] bool has(Hook hook) const { return hooks.at(static_cast<std::size_t>(hook)); }

    /// Returns the hook's result, if that is text. `pushMore` pushes a second argument.
    Optional<std::string> call(Hook hook, Game& game,
                               const std::function<void(lua_State*)>& pushMore = {}) {
        Optional<std::string> reason;
        std::exception_ptr failure;
        try {
            sandbox.run(&game, [&](lua_State* state) {
                // It stays below the call, so that no other table can take its address.
                pushGame(state, game.world());
                lua_getfield(state, LUA_REGISTRYINDEX, hooksKey);
                lua::push(state, hookNames.at(static_cast<std::size_t>(hook)));
                lua_gettable(state, -2);
                lua_pushvalue(state, -3);
                if (pushMore) pushMore(state);
                lua_call(state, pushMore ? 2 : 1, 1);
                reason = reasonAt(state, hook);
            });
        } catch (const Error&) {
            failure = std::current_exception();
        }
        if (hook != Hook::beforeStep) notes = game.turn().notes;
        std::string assigned;
        sandbox.run(nullptr, [&](lua_State* state) { assigned = lua::restoreVariables(state); });
        if (failure) std::rethrow_exception(failure);
        if (hook != Hook::beforeStep && (game.turn().result || !game.turn().kicks.empty()))
            throw Error(ErrorCode::invalid,
                        sandbox.name() + ": only before_step can kick, ban or finish");
        if (assigned.empty()) return reason;
        throw Error(
            ErrorCode::invalid,
            sandbox.name() + ":" + assigned +
                " was assigned, but rules keep no state; keep it in the world with game:set");
    }

    static void pushGame(lua_State* state, const World& world) {
        lua::Fields(state, 2).set("tick", world.tick()).set("tick_rate", world.settings().tickRate);
        luaL_setmetatable(state, gameKey);
        lua::Sandbox::of(state).setGameTable(lua_topointer(state, -1));
    }

    static Optional<std::string> reasonAt(lua_State* state, Hook hook) {
        if (hook == Hook::beforeStep || lua_toboolean(state, -1) == 0) return std::nullopt;
        if (lua_type(state, -1) != LUA_TSTRING) {
            lua::fail(state, std::string(hookNames.at(static_cast<std::size_t>(hook))) +
                                 " must return nothing, or as text a reason to refuse");
        }
        return lua::logLine(lua::textAt(state, -1));
    }

    lua::Sandbox sandbox;
    std::array<bool, hookNames.size()> hooks{};
    std::vector<std::string> notes;
};

LuaRules::LuaRules(const protocol::RulesFile& file) : script_(std::make_unique<Script>(file)) {
    // It must fit in a journal and a message as it is.
    if (readRulesFile(file.name, file.text) != file) {
        throw Error(ErrorCode::invalid,
                    "rules need a short file name, and UTF-8 text with no byte order mark");
    }
    script_->sandbox.run(nullptr, [&](lua_State* state) {
        lua::openLibrary(state);
        makeGameMetatable(state);
        runFile(state, file);
        script_->hooks = findHooks(state);
        lua_setfield(state, LUA_REGISTRYINDEX, hooksKey);
    });
    script_->sandbox.run(nullptr, [](lua_State* state) {
        lua_newtable(state);
        lua_getfield(state, LUA_REGISTRYINDEX, hooksKey);
        lua_rawseti(state, -2, 1);
        lua_pushglobaltable(state);
        lua_rawseti(state, -2, 2);
        lua::freeze(state, -1);
    });
}

LuaRules::~LuaRules() = default;

void LuaRules::beforeStep(Game& game) {
    if (script_->has(Hook::beforeStep)) script_->call(Hook::beforeStep, game);
}

// Commands apply at once, so they need a world that can be thrown away.
std::vector<Command> LuaRules::start(const World& world, std::string_view settingsJson) {
    if (!script_->has(Hook::start)) return {};
    World trial(world.image());
    std::vector<Command> commands;
    trial.advance({}, [&](const ApplyNow& apply) {
        Game game(trial, {}, &apply);
        const Optional<std::string> reason = script_->call(
            Hook::start, game,
            [&](lua_State* state) { lua::pushJson(state, settingsJson, "the game's settings"); });
        if (reason) throw Error(ErrorCode::vetoed, *reason);
        commands = game.takeTurn().commands;
    });
    return commands;
}

Optional<std::string> LuaRules::veto(const World& world, const Command& command) {
    if (!script_->has(Hook::veto) ||
        std::all_of(command.operations.begin(), command.operations.end(), isSteering))
        return {};
    Game game(world);
    return script_->call(Hook::veto, game, [&](lua_State* state) { lua::push(state, command); });
}

Optional<std::string> LuaRules::refuseJoiner(const World& world, const Join& joiner) {
    if (!script_->has(Hook::refuseJoiner)) return {};
    Game game(world);
    return script_->call(Hook::refuseJoiner, game, [&](lua_State* state) {
        lua::Fields(state, 3)
            .set("name", joiner.name)
            .set("team", joiner.team)
            .set("role", joiner.role);
    });
}

std::vector<std::string> LuaRules::takeNotes() {
    return std::exchange(script_->notes, {});
}

}  // namespace pawl::rules

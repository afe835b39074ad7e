// Shared rules from a Lua file, in a sandbox. docs/rules.md has the functions and the bounds.
#pragma once

#include "pawl/protocol/ticks.hpp"
#include "pawl/rules/game.hpp"

namespace pawl::rules {

/// The most to read of a file, which may be in UTF-16.
inline constexpr std::size_t maxSavedFileBytes = 4 * protocol::RulesFile::maxBytes.value;

/// Takes a file's bytes as people save them. `path` gives the name. Throws Error.
protocol::RulesFile readRulesFile(std::string_view path, std::string_view bytes);

/// One thread may use them at a time. Where the file's code fails, a function throws Error with
/// the file's name and line, and the rules can still be called again.
class LuaRules final : public SharedRules {
public:
    explicit LuaRules(const protocol::RulesFile& file);
    LuaRules(const LuaRules&) = delete;
    LuaRules(LuaRules&&) = delete;
    LuaRules& operator=(const LuaRules&) = delete;
    LuaRules& operator=(LuaRules&&) = delete;
    ~LuaRules() override;

    void beforeStep(Game& game) override;

    // Only a server calls these.

    /// The commands for a new room's first tick. Throws Error if the rules refuse the settings.
    std::vector<Command> start(const World& world, std::string_view settingsJson);
    /// These two give a reason to refuse. Controls and buttons are never refused.
    Optional<std::string> veto(const World& world, const Command& command);
    Optional<std::string> refuseJoiner(const World& world, const Join& joiner);
    /// As Turn::notes, of the last of those three calls, even if it failed.
    std::vector<std::string> takeNotes();

private:
    struct Script;
    std::unique_ptr<Script> script_;
};

}  // namespace pawl::rules

// The units of lockstep, shared by the wire and the journal.
#pragma once

#include "pawl/commands.hpp"

namespace pawl::protocol {

/// All that a replica needs to take one step and check it.
struct SealedTick {
    /// The tick that the step produced: the commands apply to the world at `tick - 1`.
    Tick tick = 0;
    std::vector<Command> commands{};
    /// Of the world after the step.
    std::uint64_t hash = 0;

    static constexpr auto fields() {
        using S = SealedTick;
        return fieldList(field(0, "tick", &S::tick), field(1, "commands", &S::commands),
                         field(2, "hash", &S::hash));
    }
};

/// A room's shared rules, as the text of a Lua file. With no text, there are none.
struct RulesFile {
    static constexpr MaxSize maxBytes{256 << 10};

    /// For messages.
    std::string name{};
    std::string text{};

    bool operator==(const RulesFile&) const = default;
    static constexpr auto fields() {
        return fieldList(field(0, "name", &RulesFile::name, limits::nameBytes),
                         field(1, "text", &RulesFile::text, maxBytes));
    }
};

/// A command of a scene's script.
struct ScriptedCommand {
    /// It applies to the world at this tick, so it is sealed into `tick + 1`.
    Tick tick = 0;
    Command command{};
    /// In the scene's file, for reports.
    std::uint32_t line = 0;

    static constexpr auto fields() {
        using S = ScriptedCommand;
        return fieldList(field(0, "tick", &S::tick), field(1, "command", &S::command),
                         field(2, "line", &S::line));
    }
};

}  // namespace pawl::protocol

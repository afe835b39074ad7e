// What a room starts from, and how to get that out of a journal.
#pragma once

#include <functional>

#include "core/room_metadata.hpp"
#include "pawl/protocol/journal.hpp"

namespace pawl::server {

struct RoomStart {
    World world;
    RoomSettings settings{};
    std::vector<protocol::ScriptedCommand> script{};
    /// What the rules issued in the last tick before a restart.
    std::vector<Command> issued{};
    MatchRecord match{};
    std::vector<Pass> passes{};
    /// It comes from a journal, so its rules have been started before.
    bool resumed = false;
    protocol::RulesFile rules{};
    /// Of the last step, for the shared rules.
    std::vector<Event> events{};
};

/// The room that a journal holds, or nothing if there is no journal. Throws Error on damage.
Optional<RoomStart> recoverRoom(protocol::Storage& journal,
                                const std::function<void(const std::string&)>& warn);

/// The same for a journal in one file, such as an export. Throws Error.
RoomStart importRoom(Bytes file);

}  // namespace pawl::server

// Writes the journal of a world that a program steps by itself, as `pawl run --journal` does.
#pragma once

#include "pawl/protocol/journal.hpp"

namespace pawl::replay {

/// A folder to write a journal in. Throws Error if it holds one already.
std::unique_ptr<protocol::Storage> openNewJournal(const std::string& path);

/// Every call throws Error if the disk fails.
class Recorder {
public:
    /// Starts a journal in a new folder, with a keyframe of `world`. Each keyframe keeps the rest
    /// of `script`, for a server that resumes the journal.
    Recorder(const std::string& path, const World& world, Tick keyframeEvery = 600,
             std::vector<protocol::ScriptedCommand> script = {});

    /// Steps the world and records the tick. Nothing else may step it between two calls.
    const TickResult& advance(World& world, std::vector<Command> commands = {});
    /// Once it returns, all that was recorded survives a power cut.
    void sync() { writer_.sync(); }

private:
    void startSegment(const World& world);

    Tick keyframeEvery_;
    std::vector<protocol::ScriptedCommand> script_;
    std::unique_ptr<protocol::Storage> storage_;
    protocol::JournalWriter writer_;
};

}  // namespace pawl::replay

// Writes the journal of a world that a program steps by itself, as `pawl run --journal` does.
#pragma once

#include "pawl/protocol/journal.hpp"
#include "pawl/rules/game.hpp"

namespace pawl::replay {

/// A folder to write a journal in. Throws Error if it holds one already.
std::unique_ptr<protocol::Storage> openNewJournal(const std::string& path);

/// Every call throws Error if the disk fails.
class Recorder {
public:
    /// Starts a journal in a new folder, with a keyframe of `world`. Each keyframe keeps the rest
    /// of `script`, and the rules, for a server that resumes the journal.
    Recorder(const std::string& path, const World& world, Tick keyframeEvery = 600,
             std::vector<protocol::ScriptedCommand> script = {}, protocol::RulesFile rules = {});

    /// Steps the world and records the tick. Nothing else may step it between two calls.
    const TickResult& advance(World& world, std::vector<Command> commands = {});
    /// The same under shared rules. The rest is in World::lastResult.
    rules::Turn advance(World& world, std::vector<Command> commands, rules::SharedRules& rules);
    /// Once it returns, all that was recorded survives a power cut.
    void sync() { writer_.sync(); }

private:
    void record(const World& world, std::vector<Command> commands, std::size_t ruledCommands);
    void startSegment(const World& world);

    Tick keyframeEvery_;
    std::vector<protocol::ScriptedCommand> script_;
    protocol::RulesFile rules_;
    /// Of the last step, if it was under rules.
    std::vector<Event> events_;
    std::unique_ptr<protocol::Storage> storage_;
    protocol::JournalWriter writer_;
};

}  // namespace pawl::replay

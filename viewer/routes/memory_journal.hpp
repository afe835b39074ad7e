// Builds a journal in memory, so that a simulation can be played back like a recording.
#pragma once

#include "pawl/protocol/journal.hpp"

namespace pawl::viewer {

/// Adding to it throws Error once it would pass the size limit of a file.
class MemoryJournal {
public:
    /// Starts with a keyframe of `world`. Errors call the journal `name`.
    MemoryJournal(const World& world, std::string name);

    /// Call it straight after the `advance` that took `commands` and gave `result`.
    void addTick(const World& world, std::vector<Command> commands, const TickResult& result);
    /// For a world that does not follow from the ticks so far.
    void addRestart(const World& world);
    std::shared_ptr<protocol::JournalReader> finish() &&;

private:
    void append(const Bytes& record);

    std::string name_;
    Bytes bytes_;
};

}  // namespace pawl::viewer

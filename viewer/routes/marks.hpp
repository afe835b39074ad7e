// What a timeline shows of a journal, read without simulating it, and in bounded memory.
#pragma once

#include "pawl/protocol/journal.hpp"
#include "pawl/protocol/json.hpp"

namespace pawl::viewer {

bool isBreak(const Event& event);

/// A set of ticks, kept as runs. Past 10,000 runs it joins those that are closest together.
class TickRuns {
public:
    void add(Tick tick);
    void write(protocol::JsonWriter& json) const;

private:
    void addRun(Tick first, Tick last);

    std::vector<std::pair<Tick, Tick>> runs_;
    Tick reach_ = 1;
};

struct Marks {
    Tick first = 0;
    Tick last = 0;
    /// A command or a break is marked at the tick that its step produced.
    TickRuns commands;
    TickRuns breaks;
    /// Where a keyframe replaced the world, as a replica's does after a desync.
    TickRuns resyncs;
    /// Why the timeline ends before the journal does, if it does.
    std::string fault;
};

/// Throws Error if not even the first keyframe reads.
Marks readMarks(protocol::JournalReader& journal);

}  // namespace pawl::viewer

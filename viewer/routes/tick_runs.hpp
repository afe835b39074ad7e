// Sets of ticks, in bounded memory.
#pragma once

#include "pawl/protocol/json.hpp"

namespace pawl::viewer {

struct TickRun {
    Tick first = 0;
    Tick last = 0;
};

/// Ascending, and with no tick in two runs.
using Runs = std::vector<TickRun>;

/// Leaves only the ticks from `first` to `last`.
void trimRuns(Runs& runs, Tick first, Tick last);
Tick countTicks(const Runs& runs);
Tick countCommonTicks(const Runs& a, const Runs& b);
/// Null if no run has that tick.
const TickRun* findRun(const Runs& runs, Tick tick);
void writeRuns(protocol::JsonWriter& json, const Runs& runs);

/// The marks of one lane of a timeline. Past 10,000 runs it joins those that are closest together.
class LaneMarks {
public:
    void add(Tick tick);
    void trim(Tick first, Tick last) { trimRuns(runs_, first, last); }
    [[nodiscard]] const Runs& runs() const { return runs_; }

private:
    void addRun(TickRun run);

    Runs runs_;
    Tick reach_ = 1;
};

}  // namespace pawl::viewer

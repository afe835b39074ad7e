#include "tick_runs.hpp"

#include <algorithm>

namespace pawl::viewer {
namespace {

constexpr std::size_t maxRuns = 10'000;

}  // namespace

void trimRuns(Runs& runs, Tick first, Tick last) {
    while (!runs.empty() && runs.back().first > last) runs.pop_back();
    runs.erase(runs.begin(), std::ranges::lower_bound(runs, first, {}, &TickRun::last));
    if (runs.empty()) return;
    runs.front().first = std::max(runs.front().first, first);
    runs.back().last = std::min(runs.back().last, last);
}

Tick countTicks(const Runs& runs) {
    Tick count = 0;
    for (const TickRun& run : runs) count += run.last - run.first + 1;
    return count;
}

Tick countCommonTicks(const Runs& a, const Runs& b) {
    Tick count = 0;
    for (const TickRun& run : a) {
        auto other = std::ranges::lower_bound(b, run.first, {}, &TickRun::last);
        for (; other != b.end() && other->first <= run.last; ++other) {
            count += std::min(run.last, other->last) - std::max(run.first, other->first) + 1;
        }
    }
    return count;
}

const TickRun* findRun(const Runs& runs, Tick tick) {
    const auto found = std::ranges::lower_bound(runs, tick, {}, &TickRun::last);
    return found != runs.end() && found->first <= tick ? &*found : nullptr;
}

void writeRuns(protocol::JsonWriter& json, const Runs& runs) {
    json.beginArray();
    for (const auto& [first, last] : runs) json.beginArray().value(first).value(last).endArray();
    json.endArray();
}

void LaneMarks::add(Tick tick) {
    addRun({tick, tick});
    while (runs_.size() > maxRuns) {
        reach_ *= 2;
        for (const TickRun& run : std::exchange(runs_, {})) addRun(run);
    }
}

void LaneMarks::addRun(TickRun run) {
    if (runs_.empty() || run.first > runs_.back().last + reach_) {
        runs_.push_back(run);
    } else {
        runs_.back().last = std::max(runs_.back().last, run.last);
    }
}

}  // namespace pawl::viewer

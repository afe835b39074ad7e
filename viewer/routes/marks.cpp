#include "marks.hpp"

#include <algorithm>

namespace pawl::viewer {

using namespace protocol;

namespace {

constexpr std::size_t maxRuns = 10'000;

}  // namespace

bool isBreak(const Event& event) {
    return event.type == EventType::jointBreak || event.type == EventType::beltBreak;
}

void TickRuns::add(Tick tick) {
    addRun(tick, tick);
    while (runs_.size() > maxRuns) {
        reach_ *= 2;
        for (const auto& [first, last] : std::exchange(runs_, {})) addRun(first, last);
    }
}

void TickRuns::addRun(Tick first, Tick last) {
    if (runs_.empty() || first > runs_.back().second + reach_) {
        runs_.emplace_back(first, last);
    } else {
        runs_.back().second = std::max(runs_.back().second, last);
    }
}

void TickRuns::write(JsonWriter& json) const {
    json.beginArray();
    for (const auto& [first, last] : runs_) json.beginArray().value(first).value(last).endArray();
    json.endArray();
}

Marks readMarks(JournalReader& journal) {
    Marks marks;
    journal.seek(0);
    const Optional<JournalEntry> start = journal.next();
    if (!start) throw Error(ErrorCode::corrupt, "the journal has no whole keyframe");
    marks.first = marks.last = tickOf(*start);
    try {
        while (const Optional<JournalEntry> entry = journal.next()) {
            marks.last = tickOf(*entry);
            if (const auto* record = std::get_if<TickRecord>(&*entry)) {
                if (!record->sealed.commands.empty()) marks.commands.add(marks.last);
                if (std::ranges::any_of(record->events, isBreak)) marks.breaks.add(marks.last);
            } else if (std::get<Keyframe>(*entry).restart) {
                marks.resyncs.add(marks.last);
            }
        }
    } catch (const Error& error) {
        marks.fault = error.what();
        // A seek to a keyframe's tick reads that keyframe, which may be what is damaged.
        const bool atKeyframe = std::ranges::count(journal.keyframeTicks(), marks.last) > 0;
        if (atKeyframe && marks.last > marks.first) --marks.last;
    }
    return marks;
}

}  // namespace pawl::viewer

#include "pawl/replay/summary.hpp"

#include <algorithm>

namespace pawl::replay {

using namespace protocol;

namespace {

template <class T>
void addOnce(std::vector<T>& list, const T& item) {
    if (std::find(list.begin(), list.end(), item) == list.end()) {
        list.push_back(item);
    }
}

}  // namespace

JournalSummary summarize(Recording& journal) {
    JournalReader& reader = journal.journal();
    JournalSummary summary;
    reader.rewind();
    while (const std::optional<JournalEntry> entry = reader.next()) {
        if (const auto* keyframe = std::get_if<Keyframe>(&*entry)) {
            addOnce(summary.builds, keyframe->build);
            addOnce(summary.revisions, keyframe->revision);
            summary.hash = keyframe->hash;
            ++summary.keyframes;
        } else {
            const auto& record = std::get<TickRecord>(*entry);
            summary.commands += record.sealed.commands.size();
            summary.events += record.events.size();
            summary.hash = record.sealed.hash;
        }
        summary.lastTick = tickOf(*entry);
    }
    journal.warnOfTornTail();
    if (summary.keyframes == 0) {
        throw Error(ErrorCode::corrupt, journal.path() + ": the journal has no whole keyframe");
    }
    summary.firstTick = reader.keyframeTicks().front();
    summary.hasTornTail = reader.tornTail().has_value();
    return summary;
}

Tick lastReadableTick(Recording& journal) {
    JournalReader& reader = journal.journal();
    Tick end = reader.keyframeTicks().back();
    reader.seek(lastTick);
    try {
        while (const std::optional<JournalEntry> entry = reader.next()) {
            end = tickOf(*entry);
        }
    } catch (const Error&) {
        return end;
    }
    return end;
}

}  // namespace pawl::replay

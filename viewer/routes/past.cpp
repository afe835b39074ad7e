#include "past.hpp"

#include <algorithm>

namespace pawl::viewer {

using namespace protocol;

namespace {

constexpr auto listNames = nameList("breaks", "disabled", "rule_events");
constexpr std::array<std::size_t, listCount> mostListed{200, 200, 6};

}  // namespace

Past::Lists Past::read(JournalReader& journal, TickRun ticks) {
    Lists lists;
    if (ticks.first == ticks.last) return lists;
    journal.seek(ticks.first);
    journal.next();
    for (Tick tick = ticks.first + 1; tick <= ticks.last; ++tick) {
        const Optional<JournalEntry> entry = journal.next();
        const auto* record = entry ? std::get_if<TickRecord>(&*entry) : nullptr;
        if (record == nullptr) break;
        for (const Event& event : record->events) {
            const Optional<Listed> list = listOf(event);
            if (!list) continue;
            const auto named = std::ranges::lower_bound(record->names, event.subject, std::less(),
                                                        &EntityName::id);
            const bool hasName = named != record->names.end() && named->id == event.subject;
            lists[static_cast<std::size_t>(*list)].push_back(
                {tick, event, hasName ? named->name : ""});
        }
    }
    return lists;
}

void Past::load(JournalReader& journal, const Survey& survey, Tick tick) {
    *this = {};
    auto segment = std::ranges::upper_bound(survey.segments, tick, {},
                                            [](const auto& each) { return each.ticks.first; });
    const TickRun ticks = (--segment)->ticks;
    lists_ = read(journal, ticks);
    while (segment != survey.segments.begin()) addEarlier(journal, *--segment);
    held_ = ticks;
}

void Past::addEarlier(JournalReader& journal, const Survey::Segment& segment) {
    bool needed = segment.shortened;
    for (std::size_t i = 0; i < listCount; ++i) {
        needed |= segment.events[i] > 0 && carried_[i] < mostListed[i];
    }
    const Lists earlier = needed ? read(journal, segment.ticks) : Lists();
    for (std::size_t i = 0; i < listCount; ++i) {
        const std::size_t taken = std::min(earlier[i].size(), mostListed[i] - carried_[i]);
        lists_[i].insert(lists_[i].begin(), earlier[i].end() - static_cast<std::ptrdiff_t>(taken),
                         earlier[i].end());
        carried_[i] += taken;
        leftOut_[i] += (needed ? earlier[i].size() : segment.events[i]) - taken;
    }
}

void Past::write(JsonWriter& json, Tick tick) const {
    for (std::size_t i = 0; i < listCount; ++i) {
        const std::deque<Entry>& list = lists_[i];
        const auto count = static_cast<std::size_t>(
            std::ranges::upper_bound(list, tick, {}, &Entry::tick) - list.begin());
        json.key(listNames[i]).beginObject().member("total", leftOut_[i] + count);
        json.key("latest").beginArray();
        for (std::size_t at = count - std::min(count, mostListed[i]); at < count; ++at) {
            json.beginObject().member("tick", list[at].tick).member("name", list[at].name);
            json.member("event", list[at].event).endObject();
        }
        json.endArray().endObject();
    }
}

}  // namespace pawl::viewer

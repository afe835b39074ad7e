#include "survey.hpp"

#include <algorithm>

namespace pawl::viewer {

using namespace protocol;

namespace {

constexpr std::size_t maxDamagedPlaces = 20;

}  // namespace

bool isBreak(const Event& event) {
    return event.type == EventType::jointBreak || event.type == EventType::beltBreak;
}

Optional<Listed> listOf(const Event& event) {
    if (isBreak(event)) return Listed::breaks;
    if (event.type == EventType::bodyDisabled) return Listed::disabled;
    if (event.type == EventType::spawn || event.type == EventType::signal) {
        return Listed::ruleEvents;
    }
    return std::nullopt;
}

Optional<JournalEntry> nextPlayable(JournalReader& journal, const replay::Warn& onDamage) {
    for (bool damaged = false;;) {
        try {
            Optional<JournalEntry> entry = journal.next();
            if (!damaged || !entry || std::holds_alternative<Keyframe>(*entry)) return entry;
        } catch (const Error& error) {
            if (error.code() != ErrorCode::corrupt && error.code() != ErrorCode::version) throw;
            onDamage(error.what());
            if (!journal.skipDamage()) return std::nullopt;
            damaged = true;
        }
    }
}

Survey::Survey(JournalReader& journal) {
    journal.rewind();
    read(journal);
    if (spans.empty()) {
        throw Error(ErrorCode::corrupt,
                    damage.empty() ? "the journal has no whole keyframe" : damage.front());
    }
}

bool Survey::extend(JournalReader& journal) {
    const Tick oldest = std::ranges::min(journal.keyframeTicks());
    const bool outrun = oldest > lastRead_;
    journal.seek(segments.back().ticks.first);
    afterDamage_ = false;
    if (!read(journal) && !outrun) return false;
    trim(oldest, replay::lastTick);
    return !spans.empty();
}

bool Survey::read(JournalReader& journal) {
    const std::pair end(lastRead_, lastHash_);
    const std::vector<Tick> keyframes = journal.keyframeTicks();
    const replay::Warn onDamage = [&](const std::string& text) { addDamage(text, keyframes); };
    bool follows = false;
    bool resuming = !segments.empty();
    while (const Optional<JournalEntry> entry = nextPlayable(journal, onDamage)) {
        const auto* keyframe = std::get_if<Keyframe>(&*entry);
        if (keyframe == nullptr) {
            add(std::get<TickRecord>(*entry));
        } else if (resuming && keyframe->tick == segments.back().ticks.first &&
                   keyframe->hash == segments.back().keyframeHash) {
            trim(0, keyframe->tick);
            segments.back() = {segments.back().ticks, keyframe->hash, keyframe->revision};
            lastHash_ = keyframe->hash;
        } else {
            follows |= keyframe->restart;
            add(*keyframe);
        }
        resuming = false;
        lastRead_ = tickOf(*entry);
        follows |= end == std::pair(lastRead_, lastHash_);
    }
    tornTail = journal.tornTail().value_or(JournalFault{}).message;
    return follows;
}

void Survey::add(const Keyframe& keyframe) {
    const Tick tick = keyframe.tick;
    const bool replaces = keyframe.restart && findRun(spans, tick) != nullptr &&
                          (tick < last() || keyframe.hash != lastHash_);
    trim(0, tick);
    if (findRun(spans, tick) == nullptr) spans.push_back({tick, tick});
    if (replaces) resyncs.add(tick);
    segments.push_back({{tick, tick}, keyframe.hash, keyframe.revision});
    lastHash_ = keyframe.hash;
    afterDamage_ = false;
}

void Survey::add(const TickRecord& record) {
    const Tick tick = record.sealed.tick;
    spans.back().last = segments.back().ticks.last = tick;
    lastHash_ = record.sealed.hash;
    if (!record.sealed.commands.empty()) commands.add(tick);
    for (const Event& event : record.events) {
        const Optional<Listed> list = listOf(event);
        if (list) ++segments.back().events[static_cast<std::size_t>(*list)];
        if (list == Listed::breaks) breaks.add(tick);
        if (list == Listed::disabled) disabled.add(tick);
    }
}

void Survey::addDamage(const std::string& message, const std::vector<Tick>& keyframes) {
    if (damage.size() < maxDamagedPlaces && std::ranges::count(damage, message) == 0) {
        damage.push_back(message);
    }
    if (std::exchange(afterDamage_, true) || segments.empty()) return;
    // A seek to a keyframe's tick reads that keyframe, which may be what is damaged.
    const TickRun ticks = segments.back().ticks;
    if (ticks.last > ticks.first && std::ranges::count(keyframes, ticks.last) > 0) {
        trim(0, ticks.last - 1);
    }
}

void Survey::trim(Tick first, Tick last) {
    trimRuns(spans, first, last);
    for (LaneMarks* lane : {&commands, &breaks, &disabled, &resyncs}) lane->trim(first, last);
    while (!segments.empty() && segments.back().ticks.first > last) segments.pop_back();
    segments.erase(segments.begin(),
                   std::ranges::lower_bound(segments, first, {},
                                            [](const Segment& each) { return each.ticks.first; }));
    if (!segments.empty() && segments.back().ticks.last > last) {
        segments.back().ticks.last = last;
        segments.back().shortened = true;
    }
}

}  // namespace pawl::viewer

#include "event_ledger.hpp"

namespace pawl::client {

EventLedger::Key EventLedger::keyOf(const Event& event) {
    return {event.type,   event.subject, event.bodyA,  event.bodyB,
            event.shapeA, event.shapeB,  event.player, event.name};
}

EventLedger::Table::iterator EventLedger::nearest(Tick tick, const Event& event, bool onlyDoubted) {
    auto best = open_.end();
    Tick bestGap = toleranceTicks + 1;
    const auto [first, last] = open_.equal_range(keyOf(event));
    for (auto each = first; each != last; ++each) {
        const Tick other = each->second.notice.tick;
        const Tick gap = other > tick ? other - tick : tick - other;
        if (gap < bestGap && (each->second.doubted || !onlyDoubted)) {
            best = each;
            bestGap = gap;
        }
    }
    return best;
}

void EventLedger::confirm(Tick tick, const Event& event, std::vector<Notice>& notices) {
    EventNotice notice{tick, event, Certainty::confirmed, 0};
    if (const auto match = nearest(tick, event, false); match != open_.end()) {
        notice.prediction = match->second.notice.prediction;
        open_.erase(match);
    }
    notices.emplace_back(notice);
}

void EventLedger::doubtAll() {
    for (auto& [key, open] : open_) open.doubted = true;
}

void EventLedger::predict(Tick tick, const Event& event, std::vector<Notice>& notices) {
    if (const auto match = nearest(tick, event, true); match != open_.end()) {
        match->second.notice.tick = tick;
        match->second.doubted = false;
        return;
    }
    const EventNotice notice{tick, event, Certainty::predicted, ++lastPrediction_};
    open_.emplace(keyOf(event), Open{notice});
    notices.emplace_back(notice);
}

void EventLedger::cancelDoubted(std::vector<Notice>& notices) {
    for (auto each = open_.begin(); each != open_.end();) {
        if (!each->second.doubted) {
            ++each;
            continue;
        }
        each->second.notice.certainty = Certainty::cancelled;
        notices.emplace_back(each->second.notice);
        each = open_.erase(each);
    }
}

void EventLedger::cancelOverdue(Tick confirmed, std::vector<Notice>& notices) {
    for (auto& [key, open] : open_) open.doubted = open.notice.tick + toleranceTicks <= confirmed;
    cancelDoubted(notices);
}

}  // namespace pawl::client

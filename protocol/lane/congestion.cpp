#include "lane/congestion.hpp"

#include <algorithm>

namespace pawl::protocol::lane {
namespace {

/// At 5% random loss the average's standard deviation is 1.4%, so it stays far below heavy.
constexpr double lossWeight = 1.0 / 128;
constexpr double heavyLoss = 0.15;
constexpr Micros delayWithLoss = 80 * millis;
constexpr Micros delayAlone = 200 * millis;
constexpr Micros judgingPeriod = 500 * millis;
/// After two of these, a longer route no longer looks like a queue.
constexpr Micros era = 15 * seconds;
constexpr Micros longestHold = 16 * seconds;

}  // namespace

void Congestion::observe(const Fate& fate) {
    arrivedInARow_ = fate.arrived ? arrivedInARow_ + 1 : 0;
    // What was sent at another level says nothing about this one.
    if (fate.sentAt < changedAt_) return;
    loss_ += ((fate.arrived ? 0 : 1) - loss_) * lossWeight;
    lostInPeriod_ = lostInPeriod_ || !fate.arrived;
}

void Congestion::observeRoundTrip(Micros roundTrip, Micros now) {
    roundTrip_ = roundTrip_ == 0 ? roundTrip : roundTrip_ + (roundTrip - roundTrip_) / 8;
    if (now - eraStart_ >= era) {
        leastInLastEra_ = std::exchange(leastInEra_, never);
        eraStart_ = now;
    }
    leastInEra_ = std::min(leastInEra_, roundTrip);
    // A period starts with its first sample, so that one late answer is never all that it has.
    if (leastInPeriod_ == never) periodStart_ = now;
    leastInPeriod_ = std::min(leastInPeriod_, roundTrip);
}

bool Congestion::judge(Micros now) {
    if (loss_ > heavyLoss) return backOff(now);
    if (leastInPeriod_ == never || now - periodStart_ < judgingPeriod) return false;

    const Micros delay = leastInPeriod_ - std::min(leastInEra_, leastInLastEra_);
    if (delay > (lostInPeriod_ ? delayWithLoss : delayAlone)) return backOff(now);
    if (level_ != Level::clear && delay <= delayWithLoss && now - changedAt_ >= hold_) {
        moveTo(level_ == Level::probesOnly ? Level::noRepeats : Level::clear, now);
    }
    startPeriod();
    return false;
}

bool Congestion::backOff(Micros now) {
    const bool wasClear = level_ == Level::clear;
    if (wasClear && now - changedAt_ > longestHold) {
        hold_ = shortestHold;
    } else if (level_ != Level::probesOnly) {
        hold_ = std::min(2 * hold_, longestHold);
    }
    moveTo(wasClear ? Level::noRepeats : Level::probesOnly, now);
    return wasClear;
}

void Congestion::moveTo(Level level, Micros now) {
    if (level != level_) changedAt_ = now;
    level_ = level;
    loss_ = 0;
    startPeriod();
}

void Congestion::startPeriod() {
    leastInPeriod_ = never;
    lostInPeriod_ = false;
}

}  // namespace pawl::protocol::lane

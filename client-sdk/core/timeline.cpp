#include "timeline.hpp"

#include <algorithm>

namespace pawl::client {
namespace {

/// A sample further than this from the median is a stall, not jitter to allow for.
constexpr double maxJitterSeconds = 0.1;
/// Nobody notices time running this much fast or slow.
constexpr double maxSlew = 0.05;
/// Easing over a larger error would take too long.
constexpr double jumpSeconds = 0.15;

}  // namespace

void Timeline::restart(std::uint32_t tickRate) {
    tickRate_ = tickRate;
    offsets_.clear();
    offset_.reset();
}

double Timeline::ticksSinceOrigin(Micros time) const {
    return static_cast<double>(time - origin_) * tickRate_ / microsPerSecond;
}

void Timeline::observe(double tick, Micros time) {
    if (offsets_.empty()) origin_ = time;
    offsets_.push_back(tick - ticksSinceOrigin(time));
    if (offsets_.size() > window_) offsets_.pop_front();

    std::vector<double> sorted(offsets_.begin(), offsets_.end());
    std::sort(sorted.begin(), sorted.end());
    const double median = sorted[sorted.size() / 2];
    const double allowance = maxJitterSeconds * tickRate_;
    target_ = edge_ == Edge::upper
                  ? *(std::upper_bound(sorted.begin(), sorted.end(), median + allowance) - 1)
                  : *std::lower_bound(sorted.begin(), sorted.end(), median - allowance);
}

double Timeline::read(Micros now) {
    const double error = target_ - offset_.value_or(target_);
    const double jump = jumpSeconds * tickRate_;
    if (!offset_ || error > jump || error < -jump) {
        offset_ = target_;
    } else {
        const double most = maxSlew * (ticksSinceOrigin(now) - ticksSinceOrigin(lastRead_));
        *offset_ += std::clamp(error, -most, most);
    }
    lastRead_ = now;
    return *offset_ + ticksSinceOrigin(now);
}

}  // namespace pawl::client

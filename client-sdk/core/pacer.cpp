#include "pacer.hpp"

#include <algorithm>

namespace pawl::client {
namespace {

constexpr std::uint64_t quickPings = 6;
constexpr Micros quickPingMicros = 50'000;
constexpr Micros pingMicros = 250'000;
constexpr Micros idlePingMicros = 500'000;
/// For jitter that the pings have not shown.
constexpr double marginTicks = 0.5;
/// If an estimate goes back by less than this, the clock waits for it instead of jumping.
constexpr double maxHoldSeconds = 0.25;
/// Caps every estimate, so that it converts to a Tick whatever a server claims.
constexpr double lastMoment = 0x1p62;

}  // namespace

void Pacer::restart(std::uint32_t tickRate, wire::Pacing pacing, bool running) {
    tickRate_ = tickRate;
    pacing_ = pacing;
    running_ = running && pacing != wire::Pacing::stepped;
    arrival_.restart(tickRate);
    stream_.restart(tickRate);
    pings_ = 0;
    last_ = {};
}

Optional<std::uint64_t> Pacer::ping(Micros now, bool idle) {
    const Micros usual = idle ? idlePingMicros : pingMicros;
    if (pings_ > 0 && now - lastPing_ < (pings_ < quickPings ? quickPingMicros : usual)) {
        return {};
    }
    ++pings_;
    lastPing_ = now;
    return static_cast<std::uint64_t>(now);
}

void Pacer::pong(const wire::Pong& pong, Micros now) {
    const auto sent = static_cast<Micros>(pong.sentMicros);
    if (sent > now || sent < now - 3600 * microsPerSecond) return;
    roundTrips_.push_back(now - sent);
    if (roundTrips_.size() > pingWindow) roundTrips_.pop_front();
    const double left = std::min(1.0, toTicks(pong.closesInMicros));
    arrival_.observe(static_cast<double>(pong.tick) + 1 - left, sent);
}

void Pacer::sawTick(Tick tick, Micros now) {
    if (stream_.known() && tick > newest_) {
        frameTicks_ += (static_cast<double>(tick - newest_) - frameTicks_) / 8;
    }
    // Of frames that arrive together, the first was delayed longest, so playback goes by that one.
    if (!stream_.known() || now != newestAt_) stream_.observe(static_cast<double>(tick), now);
    newest_ = tick;
    newestAt_ = now;
}

double Pacer::toTicks(Micros time) const {
    return static_cast<double>(time) * tickRate_ / microsPerSecond;
}

Micros Pacer::roundTripMicros() const {
    std::vector<Micros> sorted(roundTrips_.begin(), roundTrips_.end());
    std::sort(sorted.begin(), sorted.end());
    return sorted.empty() ? 0 : sorted[sorted.size() / 2];
}

Optional<double> Pacer::inputMoment(Tick confirmed, Micros now) {
    if (!running_) return {};
    if (pacing_ == wire::Pacing::lockstep) {
        // The room waits for us, so its clock is no guide: stay a round trip past what we have.
        const double sinceTick = std::clamp(toTicks(now - newestAt_), 0.0, 1.0);
        return static_cast<double>(confirmed) + sinceTick + toTicks(roundTripMicros()) + 2;
    }
    if (!arrival_.known()) return {};
    return arrival_.read(now) + marginTicks;
}

Pace Pacer::update(Tick confirmed, const PredictionOptions& options, Micros now) {
    const double inHand = std::min(static_cast<double>(confirmed), lastMoment);
    const double arrived = stream_.known() ? stream_.read(now) : inHand;
    const auto steady = [&](double moment, double before) {
        return moment < before - maxHoldSeconds * tickRate_ ? moment : std::max(moment, before);
    };

    Pace pace{false, confirmed, inHand, steady(arrived - frameTicks_, last_.playback)};
    if (const auto moment = inputMoment(confirmed, now)) {
        const double input =
            steady(std::clamp(*moment, inHand, lastMoment), static_cast<double>(last_.input));
        const double shown =
            std::clamp(arrived + options.rollbackTicks, input - options.maxInputDelayTicks,
                       input - options.minInputDelayTicks);
        pace.timed = true;
        pace.input = static_cast<Tick>(input);
        pace.predicted =
            std::clamp(steady(shown, last_.predicted), inHand, inHand + options.maxTicks);
    }
    last_ = pace;
    return pace;
}

}  // namespace pawl::client

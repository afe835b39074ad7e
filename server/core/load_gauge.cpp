#include "core/load_gauge.hpp"

#include <algorithm>

namespace pawl::server {
namespace {

constexpr Time sampleSpacing = LoadGauge::window / 20;
/// Added to the time that rooms were watched for, so that a few dear first ticks do not pass
/// for the cost of every room.
constexpr double doubtRoomSeconds = 0.25;
/// Nor does one heavy room: each room that was watched vouches for only this much of a processor.
constexpr double vouchedCost = 0.02;
/// A burst measures low, since a room takes no tick in its first period or two.
constexpr double newRoomMargin = 1.25;
/// What its clients are expected to add to a room, as a share of its cost without them. Four
/// busy clients about double what the benchmark's `match` is seen to cost in a burst.
constexpr double clientsShare = 1;

double inSeconds(Time time) {
    return std::chrono::duration<double>(time).count();
}

/// What clients are still to add, in average rooms. The average includes those that have come.
double awaitedRooms(const LoadReading& reading) {
    if (reading.awaitingClients == 0) return 0;
    const auto awaiting = static_cast<double>(reading.awaitingClients);
    const double joined = 1 - awaiting / static_cast<double>(reading.rooms);
    return clientsShare * awaiting / (1 + clientsShare * joined);
}

}  // namespace

void LoadGauge::keep(const Sample& sample) {
    latest_ = sample;
    if (samples_.empty() || sample.at - samples_.back().at >= sampleSpacing) {
        samples_.push_back(sample);
    }
    while (samples_.size() > 1 && sample.at - samples_[1].at >= window) samples_.pop_front();
}

void LoadGauge::observe(const LoadReading& reading) {
    const Time now = samples_.empty() ? reading.now : std::max(reading.now, latest_.at);
    const double added = static_cast<double>(rooms_) * inSeconds(now - latest_.at);
    keep({now, reading.used, latest_.roomSeconds + added});
    rooms_ = reading.rooms;

    const Sample& first = samples_.front();
    const double seconds = inSeconds(std::max(now - first.at, window));
    const double used = inSeconds(latest_.used - first.used);
    const double roomSeconds = latest_.roomSeconds - first.roomSeconds;
    // A room that came during the window shows in only part of it, so after a burst of creations
    // most of the load is still to come.
    const double newRooms = std::max(0.0, static_cast<double>(rooms_) - roomSeconds / seconds);
    const double unseenRooms = newRoomMargin * newRooms + awaitedRooms(reading);
    const double eachRoom = std::min(used / (roomSeconds + doubtRoomSeconds),
                                     vouchedCost * (1 + roomSeconds / seconds));
    load_ = (used / seconds + unseenRooms * eachRoom) / limit_.processors;
    overloaded_ = limit_.share > 0 && load_ >= limit_.share * (overloaded_ ? reopening : 1);
}

}  // namespace pawl::server

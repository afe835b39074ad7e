#include "core/load_gauge.hpp"

#include <algorithm>

namespace pawl::server {
namespace {

constexpr Time sampleSpacing = LoadGauge::window / 20;
/// Added to the time that rooms were watched for, so that a few dear first ticks do not pass
/// for the cost of every room.
constexpr double doubtRoomSeconds = 1;
/// Nor does one heavy room: each room that was watched vouches for only this much of a processor.
constexpr double vouchedCost = 0.02;
/// A burst measures low, since a room takes no tick in its first period or two.
constexpr double newRoomMargin = 1.25;
/// What its clients are expected to add to a room, as a share of an average room's cost.
constexpr double clientsShare = 0.5;

double inSeconds(Time time) {
    return std::chrono::duration<double>(time).count();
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
    const double unseenRooms =
        newRoomMargin * newRooms + clientsShare * static_cast<double>(reading.awaitingClients);
    const double eachRoom = std::min(used / (roomSeconds + doubtRoomSeconds),
                                     vouchedCost * (1 + roomSeconds / seconds));
    load_ = (used / seconds + unseenRooms * eachRoom) / limit_.processors;
    overloaded_ = limit_.share > 0 && load_ >= limit_.share * (overloaded_ ? reopening : 1);
}

}  // namespace pawl::server

// The directory's side of refusing rooms that the processors have no time for.
#include <cmath>

#include "core/room_directory.hpp"

namespace pawl::server {
namespace {

std::string asPercent(double share) {
    return std::to_string(std::lround(100 * share)) + "%";
}

}  // namespace

void RoomDirectory::weighLoad(Time now) {
    const auto awaitsClients = [&](const auto& each) {
        const Entry& entry = each.second;
        if (entry.stage == Stage::creating) return true;
        return entry.room && now < entry.clientsDueBy && entry.info().counters.joins == 0;
    };
    const bool was = overloaded();
    gauge_.observe({now, host_.processorTimeOfRooms(), openCount(),
                    static_cast<std::size_t>(std::ranges::count_if(entries_, awaitsClients))});
    if (overloaded() == was) return;
    host_.log(was ? LogLevel::info : LogLevel::warning, {}, {},
              "the load is " + asPercent(load()) +
                  (was ? ", so new rooms are taken again" : ", so no new room is taken"));
}

void RoomDirectory::refuseIfOverloaded(const std::string& name) {
    // The "main" that a server starts with is part of its recovery.
    if (!overloaded() || (phase_ == Phase::recovering && name == "main")) return;
    ++refusedForLoad_;
    throw Error(ErrorCode::io, "the server is overloaded: its rooms need " + asPercent(load()) +
                                   " of its processors, and it takes more once that is below " +
                                   asPercent(settings_.load.share * LoadGauge::reopening) +
                                   " (see --max-load); use another server, or try again later");
}

}  // namespace pawl::server

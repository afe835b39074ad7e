#include "core/room_report.hpp"

#include <algorithm>

namespace pawl::server {

void RoomReport::log(LogLevel level, std::string_view message) const {
    host_.log(level, timeline_.last(), message);
}

void RoomReport::countTick(std::span<const Command> commands, const TickResult& result,
                           const Counts& counts) {
    ++counters_.ticks;
    counters_.softenedTicks += counts.softened > 0 ? 1 : 0;
    counters_.jointBreaks += std::ranges::count(result.events, EventType::jointBreak, &Event::type);
    chronicle_.afterTick(commands, result);
}

void RoomReport::countLateness(Time lateness) {
    const std::uint64_t micros = lateness / std::chrono::microseconds(1);
    const auto& bounds = RoomCounters::latenessBoundsMicros;
    ++counters_.lateness.at(std::ranges::lower_bound(bounds, micros) - bounds.begin());
    counters_.latenessSumMicros += micros;
}

void RoomReport::countAnswer(const Outcome& outcome) {
    ++counters_.commands;
    if (outcome.ok()) return;
    ++counters_.refusals;
    host_.noteRefusedCommand(outcome.code);
}

void RoomReport::countDroppedClient(wire::CloseReason reason) {
    ++counters_.droppedClients;
    host_.noteDroppedClient(reason);
}

void addCounters(RoomCounters& total, const RoomCounters& more) {
    using C = RoomCounters;
    for (const auto member :
         {&C::ticks, &C::overruns, &C::joins, &C::commands, &C::refusals, &C::jointBreaks,
          &C::desyncs, &C::resyncs, &C::droppedClients, &C::latenessSumMicros, &C::softenedTicks}) {
        total.*member += more.*member;
    }
    for (std::size_t bucket = 0; bucket < total.lateness.size(); ++bucket) {
        total.lateness.at(bucket) += more.lateness.at(bucket);
    }
}

}  // namespace pawl::server

// What a room tells its operator: log lines, counters, its chronicle and its host's metrics.
#pragma once

#include "core/chronicle.hpp"
#include "core/timeline.hpp"

namespace pawl::server {

class RoomReport {
public:
    RoomReport(std::string roomName, RoomHost& host, const Timeline& timeline)
        : roomName_(std::move(roomName)),
          host_(host),
          timeline_(timeline),
          chronicle_(timeline.world()) {}

    [[nodiscard]] const std::string& roomName() const { return roomName_; }
    [[nodiscard]] const RoomCounters& counters() const { return counters_; }
    [[nodiscard]] const Chronicle::Record& chronicle() const { return chronicle_.record(); }

    void log(LogLevel level, std::string_view message) const;

    void countTick(std::span<const Command> commands, const TickResult& result,
                   const Counts& counts);
    void countLateness(Time lateness);
    void countOverrun() { ++counters_.overruns; }
    void countJoin() { ++counters_.joins; }
    void countAnswer(const Outcome& outcome);
    void countDesync() { ++counters_.desyncs; }
    void countResync() { ++counters_.resyncs; }
    void countRefusedClient(wire::CloseReason reason) { host_.noteRefusedClient(reason); }
    void countDroppedClient(wire::CloseReason reason);
    void notePing(ConnectionId connection, Time now) const { host_.notePing(connection, now); }
    void noteRulesError(const std::string& message) { chronicle_.noteRulesError(message); }
    void noteLag(Time behind) { host_.noteLag(behind); }

private:
    const std::string roomName_;
    RoomHost& host_;
    const Timeline& timeline_;
    RoomCounters counters_;
    Chronicle chronicle_;
};

void addCounters(RoomCounters& total, const RoomCounters& more);

}  // namespace pawl::server

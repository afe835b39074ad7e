// The server's life under Agones, told to the sidecar through its REST API. docs/operations.md has
// the life cycle. Each pass makes the calls that are still due, so one that failed is made again.
#pragma once

#include "admin/agones_sidecar.hpp"
#include "admin/room_ledger.hpp"
#include "host/watchdog.hpp"

namespace pawl::server {

class Agones {
public:
    /// Make it before the rooms are resumed, since health pings are due during recovery too.
    Agones(const ServerOptions& options, Rooms& rooms, const Watchdog& watchdog, const Log& log);

    /// Once the rooms have stopped: says Shutdown, if it has not, trying for a few seconds.
    void finish();

private:
    void pass();
    void keepCounter(Time now);
    [[nodiscard]] std::int64_t wantedCapacity(std::int64_t rooms, bool overloaded) const;
    void drainIfIdle(Time now);
    void drain(Time now);
    void shutDown();

    const Time idleTime_;
    const std::int64_t maxRooms_;
    Rooms& rooms_;
    const Watchdog& watchdog_;
    const Log& log_;
    AgonesSidecar sidecar_;
    RoomLedger ledger_;
    std::int64_t capacity_;
    /// What to go back to, while an overload has lowered the capacity.
    Optional<std::int64_t> usualCapacity_;
    bool ready_ = false;
    bool allocated_ = false;
    bool shutDown_ = false;
    Time allocatedAt_{};
    Time lastBusy_{};
    Periodic periodic_;
};

}  // namespace pawl::server

#include "admin/agones.hpp"

namespace pawl::server {

using namespace std::chrono_literals;

Agones::Agones(const ServerOptions& options, Rooms& rooms, const Watchdog& watchdog, const Log& log)
    : idleTime_(std::chrono::milliseconds(options.agonesIdleMillis)),
      maxRooms_(rooms.ask(&RoomDirectory::capacity)),
      rooms_(rooms),
      watchdog_(watchdog),
      log_(log),
      sidecar_(options.agonesPort, log),
      ledger_(idleTime_),
      capacity_(maxRooms_),
      periodic_(500ms, log, [this] { pass(); }) {}

void Agones::pass() {
    if (watchdog_.stalledRooms() == 0 && !sidecar_.post("/health")) return;
    if (shutDown_ || rooms_.phase() != Rooms::Phase::serving) return;
    const Time now = steadyNow();
    // Before Ready, so that the first allocation already sees the rooms that were resumed.
    keepCounter(now);
    if (!ready_ && !rooms_.draining()) {
        ready_ = sidecar_.post("/ready");
        if (ready_) log_.write(LogLevel::info, "told Agones that this server is ready");
        return;
    }
    const AgonesGameServer seen = sidecar_.gameServer();
    if (!allocated_) {
        // A Fleet may delete a server that is only Ready, so a room that came unallocated needs it.
        allocated_ = seen.allocated ||
                     (rooms_.ask(&RoomDirectory::createdCount) > 0 && sidecar_.post("/allocate"));
        allocatedAt_ = lastBusy_ = now;
    }
    if (allocated_ && now - allocatedAt_ >= idleTime_) rooms_.stopAwaitingMain();
    if (seen.retiring && !rooms_.draining()) {
        log_.write(LogLevel::info, "Agones has labelled this server pawl/retiring");
        drain(now);
    }
    drainIfIdle(now);
    if (rooms_.ask(&RoomDirectory::drained)) shutDown();
}

void Agones::keepCounter(Time now) {
    const AgonesCounter seen = sidecar_.counter();
    ledger_.counted(seen.count.value_or(ledger_.count()), now);
    capacity_ = seen.capacity.value_or(capacity_);
    // A room made between these two lines is counted twice for a pass, which is the safe side.
    ledger_.settle(rooms_.ask(&RoomDirectory::createdCount), now);
    const auto rooms = static_cast<std::int64_t>(rooms_.count());
    if (rooms_.draining()) ledger_.dropClaims();

    const bool overloaded = rooms_.overloaded();
    if (overloaded && !usualCapacity_) usualCapacity_ = capacity_;
    const std::int64_t capacity = wantedCapacity(rooms, overloaded);
    // The sidecar refuses a count above the capacity that it has now.
    const std::int64_t count = std::min({rooms + ledger_.claimed(), capacity, capacity_});
    const std::int64_t difference = count - ledger_.count();
    // A difference, and not a count, so that an allocation made meanwhile is not overwritten.
    if (difference != 0) {
        if (!sidecar_.addToCounter(difference)) return;
        ledger_.changed(difference);
    }
    if (capacity != capacity_ && sidecar_.setCapacity(capacity)) capacity_ = capacity;
    if (!overloaded && capacity == capacity_) usualCapacity_.reset();
}

// With no capacity to spare, allocations pass this server by and the autoscaler adds another.
std::int64_t Agones::wantedCapacity(std::int64_t rooms, bool overloaded) const {
    if (rooms_.draining()) return std::min(capacity_, rooms);
    const std::int64_t usual = std::min(usualCapacity_.value_or(capacity_), maxRooms_);
    return overloaded ? std::min(usual, rooms + ledger_.claimed()) : usual;
}

void Agones::drainIfIdle(Time now) {
    if (rooms_.count() > 0 || ledger_.claimed() > 0) lastBusy_ = now;
    if (!allocated_ || rooms_.draining() || now - lastBusy_ < idleTime_) return;
    drain(now);
}

void Agones::drain(Time now) {
    rooms_.drain();
    keepCounter(now);
}

void Agones::shutDown() {
    shutDown_ = sidecar_.post("/shutdown");
    if (shutDown_) log_.write(LogLevel::info, "told Agones to shut this server down");
}

void Agones::finish() {
    periodic_.stop();
    for (const Time deadline = steadyNow() + 2s; !shutDown_ && steadyNow() < deadline;) {
        shutDown();
        if (!shutDown_) std::this_thread::sleep_for(200ms);
    }
}

}  // namespace pawl::server

// The pools of threads that all rooms share.
#pragma once

#include "host/log.hpp"
#include "host/staggers.hpp"
#include "net/network.hpp"

namespace pawl::server {

/// For an EventLoop's errors.
inline auto errorLogger(const Log& log) {
    return [&log](const std::string& error) { log.write(LogLevel::error, error); };
}

struct Threads {
    static constexpr unsigned diskThreads = 8;

    Threads(unsigned roomThreads, const Log& log)
        : rooms(roomThreads, errorLogger(log), LoopKind::events),
          disk(diskThreads, errorLogger(log), LoopKind::blocking),
          compute(std::max(2U, roomThreads / 2), errorLogger(log), LoopKind::background) {}
    Threads(const Threads&) = delete;
    Threads(Threads&&) = delete;
    Threads& operator=(const Threads&) = delete;
    Threads& operator=(Threads&&) = delete;
    ~Threads() { stop(); }

    void stop() {
        rooms.stop();
        disk.stop();
        compute.stop();
    }

    /// First, because the loops may hold the last reference to a room.
    Staggers staggers;
    /// A room holds one of these threads at a time, so a heavy one leaves the rest to the others.
    EventLoop rooms;
    EventLoop disk;
    EventLoop compute;
};

}  // namespace pawl::server

// Follows the progress of every room's tick loop, for /healthz and for Agones' health pings, and
// makes up for the threads that stuck rooms hold.
#pragma once

#include "host/periodic.hpp"
#include "host/rooms.hpp"

namespace pawl::server {

class Watchdog {
public:
    Watchdog(const ServerOptions& options, const Rooms& rooms, EventLoop& roomThreads,
             const Log& log);

    [[nodiscard]] std::uint32_t stalledRooms() const { return stalled_; }

private:
    struct Watch {
        Tick tick = 0;
        Time progressed{};
        /// A room that no clock runs shows progress by setting this, from its own thread.
        std::shared_ptr<std::atomic<bool>> answered = std::make_shared<std::atomic<bool>>(true);
        bool stalled = false;
    };

    void look();
    void replaceHeldThreads();
    void follow(RoomHandle& handle, Watch& watch, Time now) const;

    const Time patience_;
    const Rooms& rooms_;
    EventLoop& roomThreads_;
    const Log& log_;
    std::map<std::shared_ptr<RoomHandle>, Watch> watches_;
    std::atomic<std::uint32_t> stalled_ = 0;
    Periodic periodic_;
    Periodic replacer_;
};

}  // namespace pawl::server

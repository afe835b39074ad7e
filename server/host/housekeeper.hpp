// Closes the rooms that everyone has left, and ends the moves that nobody finished.
#pragma once

#include "host/periodic.hpp"
#include "host/rooms.hpp"

namespace pawl::server {

class Housekeeper {
public:
    Housekeeper(const ServerOptions& options, Rooms& rooms, const Log& log);

private:
    struct Use {
        std::uint64_t joins = 0;
        Time last{};
    };

    void closeEmptyRooms();

    const Time emptyTime_;
    Rooms& rooms_;
    const Log& log_;
    std::map<std::shared_ptr<RoomRunner>, Use> uses_;
    Periodic periodic_;
};

}  // namespace pawl::server

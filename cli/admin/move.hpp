// Moves a room between two servers. The copy stays paused until the source has given the room up,
// so whatever fails, and whenever this program dies, the room never runs in two places.
#pragma once

#include "admin/client.hpp"
#include "pawl/types.hpp"

namespace pawl::cli {

struct MovePlan {
    std::string room;
    /// Of the target's HTTP port.
    std::string targetUrl;
    /// Where clients reach the target. If empty, the URL's host and the target's own port.
    std::string address;
    /// The source runs the room again if the move takes longer.
    std::uint32_t holdMillis = 30'000;
};

struct MovedRoom {
    /// Where its clients were sent.
    std::string address;
    Tick tick = 0;
};

/// Throws Error, which says where the room is left.
MovedRoom moveRoom(const AdminClient& source, const AdminClient& target, const MovePlan& plan);

}  // namespace pawl::cli

// One run of `pawl load`: makes rooms, connects clients, measures, and removes the rooms.
#pragma once

#include "admin/client.hpp"
#include "load/report.hpp"

namespace pawl::cli {

struct LoadTarget {
    /// As `loopbackAddress` gives it.
    std::string address;
    std::uint16_t port = wire::defaultPort;
    AdminClient admin{};
    /// Empty for an open server.
    std::string secret{};
    std::string audience{};
};

struct LoadSpec {
    /// The bytes of a scene or a snapshot. Empty for an empty world.
    std::string scene;
    std::uint32_t rooms = 1;
    /// In each room.
    std::uint32_t clients = 4;
    wire::Feed feed = wire::Feed::replica;
    Role role = Role::player;
    /// Each client sends these in turn, `rate` of them a second.
    std::vector<std::vector<Operation>> commands;
    double rate = 60;
    double warmUpSeconds = 1;
    double seconds = 10;
    bool lane = false;
    /// Goes on with fewer rooms if the server says that it is overloaded.
    bool untilRefused = false;
};

/// Call it before any thread starts. Throws Error, also on SIGINT or SIGTERM.
LoadReport generateLoad(const LoadTarget& target, LoadSpec spec);

}  // namespace pawl::cli

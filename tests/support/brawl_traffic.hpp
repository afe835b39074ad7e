// The bytes of a room of Brawl, counted on the simulated network and disk. They include frames'
// sizes, heartbeats and pongs, but not TCP's headers or a datagram lane's copies.
#pragma once

#include "pawl/client/types.hpp"

namespace pawl::test::brawl {

struct TrafficPlan {
    int players = 8;
    int framesPerSecond = 60;
    /// As client::Options has it.
    std::uint32_t aimFractionBits = 10;
    /// A minute, so that it holds one keyframe.
    int seconds = 60;
};

struct Traffic {
    /// In bytes a second, of the player with the most.
    double received = 0;
    double sent = 0;
    double journalBytesPerMinute = 0;
    /// Of all players, in a second.
    double commands = 0;
};

/// Each player is a BusyPlayer and a replica, at a round trip of 100 ms. Throws Error if one
/// desyncs or drops out.
Traffic measureTraffic(const TrafficPlan& plan);
/// What a client receives in Brawl's level with no rules, where nobody sends a command.
double measureIdleBytesPerSecond(const client::Options& options);

}  // namespace pawl::test::brawl

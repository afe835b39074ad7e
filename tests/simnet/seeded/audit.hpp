// The simulator's verdict: all that the clients were told, held against the journal at the end.
#pragma once

#include "simnet/cluster.hpp"
#include "simnet/seeds.hpp"

namespace pawl::simnet {

/// What one client was told. Its commands each post a message that starts with their number, on the
/// channel that is the client's index.
struct Testimony {
    /// "This tick has happened", by one run of the server.
    struct Claim {
        std::size_t serverRun = 0;
        Tick tick = 0;
        Optional<std::uint64_t> hash{};
        bool durable = false;
        /// A viewer's poses of that tick.
        Optional<std::vector<Pose>> poses{};
    };
    std::vector<Claim> claims;
    /// The last answer to each command, by its number less one.
    std::vector<client::Reply> answers;
};

Bytes messageFor(client::CommandNumber command, std::size_t paddingBytes);

/// Replays the server's journal, and checks every claim and answer against it, and that no player
/// has put more into it than the byte budget allows.
void audit(const Server& server, std::span<const Testimony> clients, double posePrecision,
           Tally& tally);

}  // namespace pawl::simnet

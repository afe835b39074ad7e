// Traces a replica's wrong hash to a field. The replica sends its state at the bad tick; the
// server rebuilds its own from a keyframe, off the room's thread, and compares the two.
#pragma once

#include "core/replica_feed.hpp"

namespace pawl::server {

/// Stores a bundle and returns its path. It is called off the room's thread, and may throw.
using StoreBundle = std::function<std::string(Tick tick, const Bytes& bundle)>;

class Desyncs {
public:
    Desyncs(Timeline& timeline, ClientTable& clients, RoomJobs& jobs, RoomReport& report,
            ReplicaFeed& replicas, StoreBundle store);

    void check(Client& client, const wire::HashReport& report, Time now);
    /// Throws Error if the piece is out of turn.
    void receive(const Client& client, const wire::SnapshotChunk& chunk);
    /// Reports with what there is, for a replica that has gone.
    void abandon(ConnectionId connection);
    /// Does the same for replicas whose upload is overdue, and resyncs those that have stopped at
    /// a tick too old to check.
    void expire(Time now);

private:
    struct Case;
    /// A report of a tick that has left the history. If its hash was wrong, the replica waits for
    /// a snapshot and reports no more.
    struct Unchecked {
        Tick tick = 0;
        Time deadline{};
    };

    void open(Client& client, const wire::Desync& desync, Time now);
    void conclude(ConnectionId connection);
    void resolve(ConnectionId connection, const wire::Desync& desync, Time now);

    Timeline& timeline_;
    ClientTable& clients_;
    RoomJobs& jobs_;
    RoomReport& report_;
    ReplicaFeed& replicas_;
    StoreBundle store_;
    /// Those that wait for a replica's state.
    std::map<ConnectionId, std::shared_ptr<Case>> cases_;
    /// For replicas whose last report is such a one.
    std::map<ConnectionId, Unchecked> unchecked_;
    /// Four at once, and one more every fifteen seconds.
    TokenBucket bundles_{1.0 / 15, 4};
};

}  // namespace pawl::server

// Sends each replica a snapshot and then the ticks, as fast as its connection takes them.
#pragma once

#include "core/client_table.hpp"
#include "core/room_jobs.hpp"
#include "core/room_report.hpp"
#include "core/timeline.hpp"

namespace pawl::server {

class ReplicaFeed {
public:
    ReplicaFeed(Timeline& timeline, ClientTable& clients, RoomJobs& jobs, RoomReport& report)
        : timeline_(timeline), clients_(clients), jobs_(jobs), report_(report) {}

    /// True if it can go on from `resume`, with no snapshot.
    bool start(Client& client, const Optional<wire::Checkpoint>& resume);
    /// Starts over from a new snapshot, or dismisses a replica that has needed too many.
    void resync(Client& client, wire::SnapshotCause cause, Time now);
    void flush(Client& client, Time now);
    /// Sends all the ticks that it lacks, so that it can go on elsewhere with no snapshot.
    void finish(Client& client);

private:
    void beginSnapshot(Client& client, wire::SnapshotCause cause);
    std::shared_ptr<const Snapshot> takeSnapshot();
    void sendTick(Client& client);
    void sendChunk(Client& client);

    Timeline& timeline_;
    ClientTable& clients_;
    RoomJobs& jobs_;
    RoomReport& report_;
    /// Replicas that join while a snapshot is being made share it, so a crowd costs only one.
    std::weak_ptr<const Snapshot> latest_;
};

}  // namespace pawl::server

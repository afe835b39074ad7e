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
    /// It takes `replies` if they can share a frame with the last tick. `steadyTickRate` is the
    /// room's while ticks come by the clock alone, and otherwise 0.
    void flush(Client& client, std::vector<wire::Reply>& replies, std::uint32_t steadyTickRate,
               Time now);
    /// Sends all the ticks that it lacks, so that it can go on elsewhere with no snapshot.
    void finish(Client& client);

private:
    void beginSnapshot(Client& client, wire::SnapshotCause cause);
    std::shared_ptr<const Snapshot> takeSnapshot();
    [[nodiscard]] bool waitsForBatch(const ReplicaStream& stream, std::uint32_t tickRate) const;
    /// Sends one frame.
    void sendTicks(Client& client, std::vector<wire::Reply>& replies);
    void sendChunk(Client& client);

    Timeline& timeline_;
    ClientTable& clients_;
    RoomJobs& jobs_;
    RoomReport& report_;
    /// Replicas that join while a snapshot is being made share it, so a crowd costs only one.
    std::weak_ptr<const Snapshot> latest_;
    /// Scratch for `sendTicks`.
    std::vector<wire::PackedTick> packedTicks_;
};

}  // namespace pawl::server

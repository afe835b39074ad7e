// Serves clients that run no engine. Definitions and events queue up and are never skipped. Poses
// are made only when the connection is clear, so a slow viewer gets fewer of them, not older ones.
#pragma once

#include "core/client_table.hpp"
#include "core/room_jobs.hpp"
#include "core/timeline.hpp"

namespace pawl::server {

class ViewerFeed {
public:
    ViewerFeed(const RoomLimits& limits, const Timeline& timeline, ClientTable& clients,
               RoomJobs& jobs)
        : limits_(limits), timeline_(timeline), clients_(clients), jobs_(jobs) {}

    /// Throws Error if the view is out of range.
    static void setView(Client& client, const wire::View& view);
    /// Starts encoding the whole world for all viewers that have not been sent it yet.
    void loadNewViewers();
    /// `tickRate` is 0 when ticks come on request, and each may be the last for a while.
    void afterTick(std::span<const Command> commands, const TickResult& result,
                   std::uint32_t tickRate);
    void flush(Client& client);
    /// Sends all that is waiting, and the last poses, however full the connection is.
    void finish(Client& client);

private:
    void push(Client& client, const Frame& frame);
    void sendQueued(Client& client);
    Frame makePoses(ViewerStream& stream);
    const std::vector<BodyState>& bodies();

    const RoomLimits& limits_;
    const Timeline& timeline_;
    ClientTable& clients_;
    RoomJobs& jobs_;
    bool loading_ = false;

    // Shared by all viewers until the next tick.
    Optional<std::vector<BodyState>> bodies_;
    Optional<std::vector<wire::JointLoad>> jointLoads_;
    Optional<std::vector<wire::Belt>> belts_;
    std::vector<std::pair<wire::View, Frame>> plainPoses_;
};

}  // namespace pawl::server

// How far a room's clients are behind it, and how much is waiting.
#include "core/room.hpp"

namespace pawl::server {
namespace {

/// Socket buffers hide minutes of small ticks, so a replica's own word is the better measure.
Tick tickReached(Client& client, Tick published) {
    if (client.feed == wire::Feed::replica)
        return std::max(client.reachedTick, client.replica.start);
    const ViewerStream& stream = client.viewer;
    const bool owedPoses = stream.posesDue && stream.view.rateHertz > 0;
    if (!owedPoses || stream.phase != ViewerStream::Phase::live) client.reachedTick = published;
    return client.reachedTick;
}

}  // namespace

void Room::measureBacklog() {
    backlog_ = {.commandBytes = roster_.pendingBytes(), .journalBytes = journal_.queuedBytes()};
    for (auto& [connection, client] : context_.clients) {
        backlog_.sendBytes += context_.host.backlogBytes(connection) + client.viewer.queuedBytes;
        if (client.feed == wire::Feed::none) continue;
        const Tick published = context_.published;
        const Tick lag = published - std::min(published, tickReached(client, published));
        backlog_.lagTicks = std::max(backlog_.lagTicks, lag);
        context_.host.noteLag(clock_.period() * lag);
    }
}

}  // namespace pawl::server

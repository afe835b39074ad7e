#include "core/replica_feed.hpp"

#include "pawl/protocol/snapshot.hpp"

namespace pawl::server {

using wire::SnapshotCause;

namespace {

/// A frame's own bytes are five times those of an idle tick, so such ticks share frames.
constexpr std::uint32_t idleBatchesPerSecond = 15;
/// Leaves the other half of a PackedUpdate to hashes and replies.
constexpr std::size_t mostCommandBytesInFrame = wire::maxPackedUpdateBytes / 2;

}  // namespace

bool ReplicaFeed::start(Client& client, const Optional<wire::Checkpoint>& resume) {
    if (!resume) {
        beginSnapshot(client, SnapshotCause::join);
        return false;
    }
    if (timeline_.history().hashAt(resume->tick) == resume->hash) {
        client.replica.start = client.replica.sent = resume->tick;
        return true;
    }
    report_.countResync();
    const bool behind = resume->tick < timeline_.history().first();
    beginSnapshot(client, behind ? SnapshotCause::behind : SnapshotCause::ahead);
    return false;
}

void ReplicaFeed::resync(Client& client, SnapshotCause cause, Time now) {
    if (client.replica.resyncs.take(now)) {
        report_.countResync();
        report_.log(LogLevel::info,
                    "resyncing " + client.label + " (" + std::string(nameOf(cause)) + ")");
        beginSnapshot(client, cause);
    } else if (cause == SnapshotCause::desync) {
        clients_.dismiss(client, wire::CloseReason::desync,
                         "this replica keeps desyncing; see the room's desync bundles");
    } else {
        clients_.dismiss(client, wire::CloseReason::tooSlow,
                         "this replica keeps falling behind the room; read faster, or be a viewer");
    }
}

void ReplicaFeed::beginSnapshot(Client& client, SnapshotCause cause) {
    ReplicaStream& stream = client.replica;
    stream.snapshot = takeSnapshot();
    stream.snapshotSent = 0;
    stream.cause = cause;
    stream.start = stream.sent = stream.snapshot->at.tick;
    stream.suspended = false;
    stream.status.state = wire::ReplicaState::loading;
    client.active = false;
}

std::shared_ptr<const Snapshot> ReplicaFeed::takeSnapshot() {
    const Tick tick = timeline_.last();
    if (auto shared = latest_.lock(); shared && shared->at.tick >= timeline_.history().first() &&
                                      (shared->bytes.empty() || shared->at.tick == tick)) {
        return shared;
    }
    auto snapshot = std::make_shared<Snapshot>(Snapshot{{tick, timeline_.world().hash()}});
    auto bytes = std::make_shared<Bytes>();
    jobs_.offloadWithCopy(
        timeline_.world(),
        [bytes](const World& world) { *bytes = protocol::encodeSnapshot(world.image()); },
        [snapshot, bytes](Time /*now*/, const std::string& error) {
            if (!error.empty()) throw Error(ErrorCode::io, "cannot make a snapshot: " + error);
            snapshot->bytes = std::move(*bytes);
        });
    latest_ = snapshot;
    return snapshot;
}

void ReplicaFeed::flush(Client& client, std::vector<wire::Reply>& replies,
                        std::uint32_t steadyTickRate, Time now) {
    ReplicaStream& stream = client.replica;
    if (stream.suspended) return;
    if (stream.sent < timeline_.history().first()) resync(client, SnapshotCause::behind, now);
    if (client.dismissal) return;

    while (stream.snapshot) {
        const bool ready = !stream.snapshot->bytes.empty() && stream.start <= timeline_.published();
        if (!ready || !clients_.hasRoomFor(client)) return;
        sendChunk(client);
    }
    if (client.active && replies.empty() && waitsForBatch(stream, steadyTickRate)) return;
    while (stream.sent < timeline_.published() && clients_.hasRoomFor(client)) {
        sendTicks(client, replies);
    }
}

bool ReplicaFeed::waitsForBatch(const ReplicaStream& stream, std::uint32_t tickRate) const {
    const Tick batchTicks = std::min(tickRate / idleBatchesPerSecond, wire::maxIdleBatchTicks);
    const bool idleForASecond = timeline_.history().lastWithCommands() + tickRate <= stream.sent;
    return stream.batchesIdleTicks && batchTicks > 1 && idleForASecond &&
           stream.sent / batchTicks == timeline_.published() / batchTicks;
}

void ReplicaFeed::finish(Client& client) {
    ReplicaStream& stream = client.replica;
    if (client.dismissal || stream.suspended || stream.snapshot) return;
    std::vector<wire::Reply> noReplies;
    while (stream.sent >= timeline_.history().first() && stream.sent < timeline_.published()) {
        sendTicks(client, noReplies);
    }
}

void ReplicaFeed::sendTicks(Client& client, std::vector<wire::Reply>& replies) {
    ReplicaStream& stream = client.replica;
    History& history = timeline_.history();
    const Tick first = stream.sent + 1;
    const Tick last = std::min(timeline_.published(), stream.sent + wire::maxPackedTicks);
    packedTicks_.clear();
    for (std::size_t bytes = 0; client.packs && stream.sent < last; ++stream.sent) {
        const Optional<wire::PackedTick> tick = history.packed(stream.sent + 1, stream.start);
        if (!tick || bytes + tick->commands.size() > mostCommandBytesInFrame) break;
        bytes += tick->commands.size();
        packedTicks_.push_back(*tick);
    }
    if (packedTicks_.empty()) {
        stream.sent = first;
        clients_.sendFrame(
            client, stream.compresses ? history.smallestUpdate(first) : history.update(first));
        return;
    }
    std::vector<wire::Reply> riding;
    if (stream.sent == timeline_.published() && wire::canPack(replies)) riding.swap(replies);
    clients_.sendFrame(client, std::make_shared<const Bytes>(
                                   wire::encodePackedFrame(first, packedTicks_, riding)));
}

void ReplicaFeed::sendChunk(Client& client) {
    ReplicaStream& stream = client.replica;
    const Snapshot& snapshot = *stream.snapshot;
    const auto rest = std::span(snapshot.bytes).subspan(stream.snapshotSent);
    const auto piece = rest.first(std::min(rest.size(), wire::snapshotChunkBytes));
    clients_.send(client, wire::SnapshotChunk{.tick = snapshot.at.tick,
                                              .hash = snapshot.at.hash,
                                              .totalBytes = snapshot.bytes.size(),
                                              .offset = stream.snapshotSent,
                                              .data = Bytes(piece.begin(), piece.end()),
                                              .cause = stream.cause});
    stream.snapshotSent += piece.size();
    if (piece.size() == rest.size()) stream.snapshot.reset();
}

}  // namespace pawl::server

#include "core/desyncs.hpp"

#include "core/replica_status.hpp"
#include "pawl/protocol/bundle.hpp"
#include "pawl/protocol/codec.hpp"
#include "pawl/protocol/json.hpp"
#include "pawl/protocol/snapshot.hpp"
#include "pawl/replay/replayer.hpp"

namespace pawl::server {
namespace {

constexpr Time uploadTimeout = std::chrono::seconds(20);
constexpr Time nextReportTimeout = std::chrono::seconds(5);
// A replica's state is about the size of the server's. These bound what a false one can cost.
constexpr std::size_t stateSlackBytes = 4 << 20;
constexpr std::size_t maxStateBytes = 128 << 20;
/// An allowance for each body and joint, which may have been made or woken since the keyframe.
constexpr std::size_t growthBytesPerItem = 256;

std::size_t uploadLimitBytes(const Bytes& keyframe, const World& world) {
    const std::size_t items = std::size_t{world.counts().bodies} + world.counts().joints;
    return std::min(maxStateBytes,
                    4 * keyframe.size() + growthBytesPerItem * items + stateSlackBytes);
}

/// A report from outside the current run of ticks was under way when a resync began.
bool isInCurrentRun(const ReplicaStream& stream, Tick tick) {
    return !stream.suspended && !stream.snapshot && tick >= stream.start && tick <= stream.sent;
}

std::size_t imageBytes(const StateImage& image) {
    std::size_t bytes = 0;
    for (const TableImage& table : image.tables) {
        for (const Column& column : table.columns) bytes += column.values.size();
    }
    return bytes;
}

}  // namespace

struct Desyncs::Case {
    struct KeptTick {
        wire::Checkpoint made{};
        /// As History::commandsOf.
        std::shared_ptr<const Bytes> commands{};
    };

    wire::Desync desync;
    protocol::DesyncBundle bundle{};
    std::shared_ptr<const Bytes> keyframe{};
    /// From the keyframe to the bad tick.
    std::vector<KeptTick> updates{};
    Bytes upload{};
    std::size_t maxUploadBytes = 0;
    Time deadline{};
    std::string finding = "it did not send its state";

    /// Replays `updates` on the agreed snapshot, and copies them into the bundle.
    StateImage rebuildServerState() {
        std::vector<protocol::SealedTick>& ticks = bundle.server.ticks;
        const auto nextUpdate = [&]() -> std::optional<protocol::JournalEntry> {
            if (ticks.size() == updates.size()) return std::nullopt;
            const auto& [made, packed] = updates[ticks.size()];
            ticks.push_back({made.tick, {}, made.hash});
            if (packed) ticks.back().commands = protocol::unpackCommands(*packed);
            return protocol::TickRecord{ticks.back()};
        };
        replay::Replayer replayer(World(protocol::decodeSnapshot(bundle.agreed)), nextUpdate);
        replayer.runTo(replay::lastTick);
        return replayer.world().labelledImage();
    }

    void compare(const StateImage& server) {
        try {
            const StateImage replica = protocol::decodeSnapshot(
                bundle.replica.state, 4 * imageBytes(server) + stateSlackBytes);
            const auto differences = protocol::compareImages(server, replica, 1);
            if (differences.empty()) {
                finding = "its state is the same as the server's, so it hashes wrongly";
                return;
            }
            desync.entity = differences.front().entity;
            desync.fieldName = differences.front().field;
            finding = "first difference (server against replica): " + describe(differences.front());
        } catch (const Error& error) {
            finding = "the state that it sent is unreadable: " + protocol::quote(error.what());
            bundle.replica.state.clear();
        }
    }

    /// Runs off the room's thread.
    void analyse(const StoreBundle& store) {
        bundle.agreed = *keyframe;
        StateImage image = rebuildServerState();
        if (!bundle.replica.state.empty()) compare(image);
        bundle.server.state = protocol::encodeSnapshot(std::move(image));
        finding += "; bundle: " + store(desync.tick, protocol::encodeBundle(bundle));
    }
};

Desyncs::Desyncs(Timeline& timeline, ClientTable& clients, RoomJobs& jobs, RoomReport& report,
                 ReplicaFeed& replicas, StoreBundle store)
    : timeline_(timeline),
      clients_(clients),
      jobs_(jobs),
      report_(report),
      replicas_(replicas),
      store_(std::move(store)) {}

void Desyncs::check(Client& client, const wire::HashReport& report, Time now) {
    if (!isInCurrentRun(client.replica, report.tick)) return;
    const Optional<std::uint64_t> expected = timeline_.history().hashAt(report.tick);
    if (!expected) {
        unchecked_[client.connection] = {report.tick, now + nextReportTimeout};
        return;
    }
    unchecked_.erase(client.connection);
    client.active = true;
    noteHashReport(client.replica.status, report.tick, *expected == report.hash);
    if (*expected == report.hash) return;

    report_.countDesync();
    report_.log(LogLevel::warning, "desync: " + client.label + " has hash " +
                                       protocol::hashText(report.hash) + " at tick " +
                                       std::to_string(report.tick) + ", where the server has " +
                                       protocol::hashText(*expected));
    open(client, {report.tick, *expected, report.hash}, now);
}

void Desyncs::open(Client& client, const wire::Desync& desync, Time now) {
    const History::Keyframe* keyframe = timeline_.history().keyframeBefore(desync.tick);
    if (!keyframe || !store_ || !bundles_.take(now)) {
        report_.log(LogLevel::info, keyframe ? "no bundle for this desync: there have been too many"
                                             : "no bundle for this desync: it is too long ago");
        resolve(client.connection, desync, now);
        return;
    }
    auto opened = std::make_shared<Case>(Case{desync});
    opened->bundle = {.room = report_.roomName(),
                      .tick = desync.tick,
                      .server = {.name = "server",
                                 .build = protocol::buildDescription(),
                                 .revision = simulationRevision,
                                 .hash = desync.serverHash,
                                 .stateTick = desync.tick},
                      .replica = {.name = client.label,
                                  .build = client.build,
                                  .revision = simulationRevision,
                                  .hash = desync.replicaHash,
                                  .stateTick = desync.tick}};
    opened->keyframe = keyframe->snapshot;
    opened->maxUploadBytes = uploadLimitBytes(*keyframe->snapshot, timeline_.world());
    for (Tick tick = keyframe->tick + 1; tick <= desync.tick; ++tick) {
        const History& history = timeline_.history();
        opened->updates.push_back(
            {{tick, history.hashAt(tick).value_or(0)}, history.commandsOf(tick)});
    }
    opened->deadline = now + uploadTimeout;
    cases_[client.connection] = std::move(opened);
    client.replica.suspended = true;
    client.active = false;
    clients_.send(client, wire::StateRequest{desync.tick});
}

void Desyncs::receive(const Client& client, const wire::SnapshotChunk& chunk) {
    const auto found = cases_.find(client.connection);
    if (found == cases_.end()) return;  // The rest of an upload that took too long.
    Case& open = *found->second;
    const bool tooLarge = chunk.totalBytes > open.maxUploadBytes;
    if (tooLarge) open.finding = "the state that it offered is too large for this room";
    if (chunk.tick != open.desync.tick || tooLarge) {
        conclude(client.connection);
        return;
    }
    if (chunk.offset != open.upload.size() || chunk.offset + chunk.data.size() > chunk.totalBytes) {
        throw Error(ErrorCode::invalid, "a SnapshotChunk does not follow on from the one before");
    }
    open.upload.insert(open.upload.end(), chunk.data.begin(), chunk.data.end());
    if (open.upload.size() == chunk.totalBytes) {
        open.bundle.replica.state = std::move(open.upload);
        conclude(client.connection);
    }
}

void Desyncs::abandon(ConnectionId connection) {
    unchecked_.erase(connection);
    if (cases_.contains(connection)) conclude(connection);
}

void Desyncs::expire(Time now) {
    for (auto at = cases_.begin(); at != cases_.end();) {
        const auto& [connection, open] = *at++;
        if (now >= open->deadline) conclude(connection);
    }
    for (auto at = unchecked_.begin(); at != unchecked_.end();) {
        const auto [connection, report] = *at++;
        if (now < report.deadline) continue;
        unchecked_.erase(connection);
        Client* client = clients_.find(connection);
        if (client && !client->dismissal && isInCurrentRun(client->replica, report.tick)) {
            replicas_.resync(*client, wire::SnapshotCause::behind, now);
        }
    }
}

void Desyncs::conclude(ConnectionId connection) {
    const std::shared_ptr<Case> closed = std::move(cases_.extract(connection).mapped());
    jobs_.offload(
        JobKind::compute, [closed, store = store_] { closed->analyse(store); },
        [this, closed, connection](Time now, const std::string& error) {
            report_.log(LogLevel::warning, "desync of " + closed->bundle.replica.name +
                                               " at tick " + std::to_string(closed->desync.tick) +
                                               ": " + closed->finding +
                                               (error.empty() ? "" : "; no bundle: " + error));
            resolve(connection, closed->desync, now);
        });
}

void Desyncs::resolve(ConnectionId connection, const wire::Desync& desync, Time now) {
    Client* client = clients_.find(connection);
    if (!client || client->dismissal) return;
    clients_.send(*client, desync);
    replicas_.resync(*client, wire::SnapshotCause::desync, now);
}

}  // namespace pawl::server

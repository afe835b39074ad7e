#include "rig.hpp"

#include "core/handshake.hpp"
#include "pawl/protocol/codec.hpp"
#include "pawl/protocol/json.hpp"
#include "pawl/protocol/snapshot.hpp"

namespace pawl::server::test {
namespace {

protocol::ByteView withoutSize(const Bytes& frame) {
    return std::span(frame).subspan(protocol::framePrefixBytes);
}

void ignoreWarning(const std::string& /*warning*/) {}

}  // namespace

World makeTestWorld() {
    constexpr std::string_view scene = R"({
        "bodies": [
            {"name": "floor", "type": "static", "position": [0, -1],
             "shapes": [{"type": "box", "half_extents": [50, 1]}]},
            {"name": "crate", "position": [0, 4],
             "shapes": [{"type": "box", "half_extents": [0.5, 0.5]}]},
            {"name": "weight", "position": [10, 5], "mass": 1,
             "shapes": [{"type": "circle", "radius": 0.5}]}],
        "joints": [{"name": "rope", "type": "distance", "body_b": "weight", "anchor_a": [10, 8],
                    "break_force": 100}]})";
    return protocol::makeWorld(protocol::readScene(scene, "test"));
}

void FakeDisk::append(const std::string& name, protocol::ByteView bytes) {
    MemoryStorage::append(name, full ? bytes.first(bytes.size() / 2) : bytes);
    if (full) throw Error(ErrorCode::io, "no space left");
}

void FakeDisk::sync(const std::string& name) {
    if (syncFails) throw Error(ErrorCode::io, "input/output error");
    synced_[name] = files[name];
}

std::shared_ptr<FakeDisk> FakeDisk::afterPowerCut() const {
    auto disk = std::make_shared<FakeDisk>();
    for (const auto& [name, bytes] : synced_) {
        if (files.contains(name)) disk->files[name] = disk->synced_[name] = bytes;
    }
    return disk;
}

std::vector<wire::Reply> Peer::replies() const {
    std::vector<wire::Reply> found;
    for (const wire::Replies& batch : all<wire::Replies>()) {
        found.insert(found.end(), batch.replies.begin(), batch.replies.end());
    }
    return found;
}

World& Peer::replica() {
    if (!world) throw std::logic_error("this peer has had no snapshot");
    return *world;
}

Rig::Rig(RigOptions options, World world) : disk(options.disk) {
    Optional<RoomStart> start = recoverRoom(*disk, ignoreWarning);
    if (!options.imported.empty()) start = importRoom(std::move(options.imported));
    if (!start) {
        start = RoomStart{std::move(world), options.settings, std::move(options.script)};
        start->match = newMatch(options.game);
        start->rules = options.rulesFile;
    }
    const auto store = [this](Tick /*tick*/, const Bytes& bundle) {
        bundles.push_back(bundle);
        return "memory";
    };
    RoomSetup setup{"main", disk, options.limits, options.rules, store, options.stagger};
    setup.sharedRules = options.sharedRules;
    room_ = std::make_unique<Room>(*this, std::move(setup), std::move(*start), now);
}

Peer& Rig::connect(wire::Hello hello) {
    hello.protocol = wire::protocolVersion;
    hello.revision = simulationRevision;
    if (hello.closeReasons == 0) hello.closeReasons = wire::closeReasonCount;
    const auto admission =
        std::get<Admission>(checkHello(withoutSize(wire::encodeClientFrame(hello))));
    Peer& peer = peers_.emplace_back(Peer{peers_.size()});
    room_->admit(peer.connection, admission.hello, admission.identity, now);
    // A replica that resumes is given its world before it reads.
    if (!hello.resume) settle();
    return peer;
}

void Rig::say(const Peer& peer, const wire::ClientMessage& message) {
    sayBytes(peer, wire::encodeClientFrame(message));
}

void Rig::sayBytes(const Peer& peer, const Bytes& frame) {
    room_->receive(peer.connection, withoutSize(frame), now);
}

void Rig::hangUp(Peer& peer) {
    peer.closed = true;
    room_->disconnected(peer.connection, now);
}

bool Rig::wakeBefore(Time end) {
    settle();
    const Optional<Time> next = room_->nextWake();
    if (!next || *next > end) return false;
    now = std::max(now, *next);
    if (now >= nextPing_) {
        nextPing_ = now + std::chrono::milliseconds(250);
        for (const Peer& peer : peers_) {
            if (peer.pings && !peer.closed) say(peer, wire::Ping{static_cast<Tick>(now.count())});
        }
    }
    room_->wake(now);
    settle();
    return true;
}

void Rig::pass(Time duration) {
    const Time end = now + duration;
    while (wakeBefore(end)) {
    }
    now = end;
}

void Rig::tick(Tick count) {
    const Tick target = world().tick() + count;
    const Time patience = now + std::chrono::seconds(count + 1);
    while (world().tick() < target) {
        if (!wakeBefore(patience)) throw std::runtime_error("stuck: " + room_->info().message);
    }
}

void Rig::settle() {
    for (bool busy = true; busy;) {
        busy = runJob();
        for (Peer& peer : peers_) busy |= deliver(peer);
    }
}

bool Rig::runJob() {
    const auto found =
        std::ranges::find_if(jobs_, [&](const Job& job) { return job.kind != held; });
    if (found == jobs_.end()) return false;
    const Job job = std::move(*found);
    jobs_.erase(found);
    job.work();
    job.done(now);
    return true;
}

bool Rig::deliver(Peer& peer) {
    if (!peer.reading || peer.unread.empty()) return false;
    peer.bytesRead += std::exchange(peer.unreadBytes, 0);
    for (const Frame& frame : std::exchange(peer.unread, {})) {
        peer.heard.push_back(wire::decodeServerMessage(withoutSize(*frame)));
        follow(peer, peer.heard.back());
    }
    room_->drained(peer.connection, now);
    return true;
}

void Rig::follow(Peer& peer, const wire::ServerMessage& message) {
    if (const auto* chunk = std::get_if<wire::SnapshotChunk>(&message)) {
        peer.snapshot.resize(chunk->offset);
        peer.snapshot.insert(peer.snapshot.end(), chunk->data.begin(), chunk->data.end());
        if (peer.snapshot.size() == chunk->totalBytes) {
            peer.world.emplace(protocol::decodeSnapshot(peer.snapshot));
        }
    } else if (const auto* compressed = std::get_if<wire::CompressedTick>(&message)) {
        follow(peer, wire::decompressTick(*compressed));
    } else if (const auto* packed = std::get_if<wire::PackedUpdate>(&message)) {
        for (const wire::ServerMessage& each : wire::unpack(*packed, peer.recentInputs)) {
            if (const auto* batch = std::get_if<wire::Replies>(&each)) {
                std::ranges::copy(batch->replies, std::back_inserter(peer.packedReplies));
            }
            follow(peer, each);
        }
    } else if (const auto* update = std::get_if<wire::TickUpdate>(&message)) {
        World& replica = peer.replica();
        if (replica.advance(update->commands).tick != update->tick) {
            throw std::runtime_error("a tick came out of turn");
        }
        if (replica.hash() == update->hash) return;
        ++peer.mismatches;
        say(peer, wire::HashReport{update->tick, replica.hash()});
    }
}

bool Rig::logged(std::string_view text) const {
    return log_.find(text) != std::string::npos;
}

World Rig::recover() const {
    protocol::MemoryStorage copy;
    copy.files = disk->files;
    Optional<RoomStart> start = recoverRoom(copy, ignoreWarning);
    if (!start) throw std::runtime_error("there is no journal");
    return std::move(start->world);
}

void Rig::send(ConnectionId connection, Frame frame) {
    Peer& peer = peers_.at(connection);
    peer.unreadBytes += frame->size();
    peer.unread.push_back(std::move(frame));
}

std::size_t Rig::backlogBytes(ConnectionId connection) const {
    return peers_.at(connection).unreadBytes;
}

void Rig::close(ConnectionId connection) {
    peers_.at(connection).closed = true;
}

void Rig::offload(JobKind kind, std::function<void()> work, std::function<void(Time)> done) {
    jobs_.push_back({kind, std::move(work), std::move(done)});
}

void Rig::log(LogLevel /*level*/, Tick /*tick*/, std::string_view message) {
    log_.append(message) += '\n';
}

}  // namespace pawl::server::test

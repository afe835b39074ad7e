#include "replica.hpp"

#include <set>

#include <algorithm>

#include "pawl/protocol/journal.hpp"
#include "pawl/protocol/snapshot.hpp"

namespace pawl::client {
namespace {

/// Keeps seeking in a recorded journal quick.
constexpr Tick journalKeyframeTicks = 3600;

}  // namespace

Replica::Replica(const Options& options, bool recordJournal, Output& out)
    : options_(options), out_(out), recordJournal_(recordJournal) {
    if (options.prediction) predictor_.emplace(*options.prediction, options.execution);
}

void Replica::welcome(bool resumed) {
    if (resumed && !trusted_) throw Error(ErrorCode::corrupt, "it resumed a replica with no world");
    awaitingSnapshot_ = !resumed;
}

void Replica::connectionLost(bool forGood) {
    if (forGood) {
        forgetPredictions();
        predictor_.reset();
    }
    tellOfDesync();
    snapshot_ = {};
    snapshotBytes_ = 0;
}

void Replica::receive(const wire::SnapshotChunk& chunk) {
    if (chunk.offset == 0) {
        snapshot_.clear();
        snapshotBytes_ = chunk.totalBytes;
        awaitingSnapshot_ = true;
    }
    if (chunk.offset != snapshot_.size() || chunk.totalBytes != snapshotBytes_ ||
        chunk.data.size() > snapshotBytes_ - snapshot_.size() ||
        snapshotBytes_ > protocol::maxImageBytes) {
        throw Error(ErrorCode::corrupt, "a snapshot's pieces do not fit together");
    }
    append(snapshot_, chunk.data);
    if (snapshot_.size() == snapshotBytes_) load(chunk);
}

void Replica::load(const wire::SnapshotChunk& last) {
    World world(protocol::decodeSnapshot(std::exchange(snapshot_, {})), options_.execution);
    if (world.tick() != last.tick) throw Error(ErrorCode::corrupt, "a snapshot has the wrong tick");
    tellOfDesync();
    forgetPredictions();
    poses_.clear();
    if (last.cause != wire::SnapshotCause::desync) {
        toldUpTo_ = 0;
    } else if (trusted_) {
        toldUpTo_ = std::max(toldUpTo_, world_->tick());
    }
    const bool repairs = world_ && !trusted_;
    world_ = std::make_unique<World>(std::move(world));
    snapshotBytes_ = 0;
    reportedTick_ = last.tick;
    recordKeyframe(recorded_);
    if (world_->hash() != last.hash) {
        diverge(last.hash, world_->hash());
        return;
    }
    trusted_ = true;
    awaitingSnapshot_ = false;
    if (options_.keepPoses) poses_.add(last.tick, posesOf(*world_));
    out_.notices.emplace_back(
        Loaded{last.tick, repairs ? wire::SnapshotCause::desync : last.cause});
}

const TickResult* Replica::receive(const wire::TickUpdate& update, bool worthDrawing) {
    if (awaitingSnapshot_) return nullptr;
    if (update.tick != world_->tick() + 1) {
        throw Error(ErrorCode::corrupt, "tick " + std::to_string(update.tick) + " came after " +
                                            std::to_string(world_->tick()));
    }
    const TickResult* result = &world_->advance(update.commands);
    if (options_.tamper) {
        result_ = *result;
        result = &result_;
        options_.tamper(*world_);
    }
    const std::uint64_t hash = update.keyframe ? world_->freshHash() : world_->hash();
    if (recordJournal_) {
        append(out_.journal, protocol::encodeRecord(protocol::makeTickRecord(
                                 *world_, {update.tick, update.commands, hash}, result->events)));
    }
    // The journal keeps a state that went wrong, so that `pawl diff` can name the field.
    if (hash != update.hash || update.tick % journalKeyframeTicks == 0) recordKeyframe(false);
    if (hash != update.hash) {
        toldUpTo_ = std::max(toldUpTo_, update.tick - 1);
        diverge(update.hash, hash);
        return nullptr;
    }
    tell(update, *result);
    if (options_.keepPoses && !predictor_ && worthDrawing) {
        poses_.add(update.tick, posesOf(*world_));
    }
    return result;
}

void Replica::tell(const wire::TickUpdate& update, const TickResult& result) {
    if (isNew()) {
        for (const Change& change : result.changes) {
            out_.notices.emplace_back(ChangeNotice{update.tick, change});
        }
        std::set<Id> dug;
        for (const SetTiles& edit : result.tileEdits) {
            const Id body = world_->find(EntityType::body, edit.body);
            if (body && dug.insert(body).second)
                out_.notices.emplace_back(ChangeNotice{update.tick, {EntityType::body, body}});
        }
        for (const GameMessage& message : result.messages) {
            out_.notices.emplace_back(MessageNotice{update.tick, message});
        }
    }
    if (predictor_) {
        rollbacks_ += predictor_->confirm(update, result, isNew(), out_.notices) ? 1 : 0;
        return;
    }
    if (!isNew()) return;
    for (const Event& event : result.events)
        out_.notices.emplace_back(EventNotice{update.tick, event});
}

void Replica::diverge(std::uint64_t serverHash, std::uint64_t ownHash) {
    trusted_ = false;
    awaitingSnapshot_ = true;
    stateSent_ = false;
    ++desyncs_;
    untold_ = wire::Desync{world_->tick(), serverHash, ownHash};
    forgetPredictions();
    send(out_, wire::HashReport{world_->tick(), ownHash});
}

void Replica::receive(const wire::StateRequest& request) {
    if (!untold_ || untold_->tick != request.tick || std::exchange(stateSent_, true)) return;
    const Bytes state = protocol::encodeSnapshot(world_->image());
    for (std::size_t offset = 0; offset < state.size(); offset += wire::snapshotChunkBytes) {
        const std::size_t end = std::min(state.size(), offset + wire::snapshotChunkBytes);
        send(out_, wire::SnapshotChunk{request.tick, untold_->replicaHash, state.size(), offset,
                                       Bytes(state.data() + offset, state.data() + end),
                                       wire::SnapshotCause::desync});
    }
}

void Replica::receive(const wire::Desync& report) {
    if (!untold_) ++desyncs_;
    untold_ = report;
    tellOfDesync();
}

void Replica::receive(const wire::RoomRules& rules) {
    if (predictor_ && wantsRules()) predictor_->useRules(rules.file);
}

bool Replica::wantsRules() const {
    return options_.prediction && options_.prediction->roomRules && !options_.prediction->rules;
}

std::string Replica::rulesError() const {
    return predictor_ ? predictor_->rulesError() : "";
}

std::vector<Pose> Replica::poses() const {
    std::vector<Pose> poses = poses_.sample();
    if (predictor_) predictor_->corrections().applyTo(poses);
    return poses;
}

void Replica::tellOfDesync() {
    if (untold_) out_.notices.emplace_back(*untold_);
    untold_.reset();
}

void Replica::forgetPredictions() {
    if (predictor_) predictor_->reset(out_.notices);
}

void Replica::recordKeyframe(bool restart) {
    if (!recordJournal_) return;
    protocol::Keyframe keyframe = protocol::makeKeyframe(*world_);
    keyframe.restart = restart;
    append(out_.journal, protocol::encodeRecord(keyframe));
    recorded_ = true;
}

void Replica::reportHash(Tick everyTicks) {
    if (awaitingSnapshot_ || world_->tick() < reportedTick_ + everyTicks) return;
    reportedTick_ = world_->tick();
    send(out_, wire::HashReport{reportedTick_, world_->hash()});
}

void Replica::show(const Pace& pace, PlayerId player, std::span<const PlannedCommand> plan) {
    if (!trusted_) return;
    if (!predictor_) {
        poses_.seek(pace.playback);
        return;
    }
    const Predictor::Goal goal{std::max(static_cast<Tick>(pace.predicted), world_->tick()), player,
                               plan, options_.keepPoses ? &poses_ : nullptr};
    predictor_->corrections().seek(pace.predicted);
    predictor_->predict(*world_, goal, out_.notices);
    // The tick after the newest is still open to input, so draw the step that led up to it.
    poses_.seek(pace.predicted - 1);
}

const World* Replica::predicted() const {
    return trusted_ && predictor_ ? &predictor_->world() : confirmed();
}

Optional<double> Replica::loading() const {
    if (!awaitingSnapshot_) return {};
    return static_cast<double>(snapshot_.size()) /
           static_cast<double>(std::max<std::uint64_t>(1, snapshotBytes_));
}

}  // namespace pawl::client

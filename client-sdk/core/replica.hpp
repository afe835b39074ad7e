// The confirmed world: loaded from snapshots, stepped by the server's ticks and checked against
// its hashes. It also holds the prediction that runs ahead of it.
#pragma once

#include "pacer.hpp"
#include "predictor.hpp"
#include "send.hpp"

namespace pawl::client {

/// `welcome` and `receive` throw Error if the server's message makes no sense.
class Replica {
public:
    /// `options` and `out` must outlive it.
    Replica(const Options& options, bool recordJournal, Output& out);

    void welcome(bool resumed);
    /// If it is lost for good, open predictions are cancelled, since nothing will confirm them.
    void connectionLost(bool forGood);
    void receive(const wire::SnapshotChunk& chunk);
    /// The result, if the tick was verified. It stands until the next message.
    const TickResult* receive(const wire::TickUpdate& update, bool worthDrawing);
    void receive(const wire::StateRequest& request);
    void receive(const wire::Desync& report);
    void receive(const wire::RoomRules& rules);

    /// Tells the server the confirmed hash, if `everyTicks` have passed since the last time.
    void reportHash(Tick everyTicks);
    void show(const Pace& pace, PlayerId player, std::span<const PlannedCommand> plan);

    /// Null unless it is known to be right.
    [[nodiscard]] const World* confirmed() const { return trusted_ ? world_.get() : nullptr; }
    [[nodiscard]] const World* predicted() const;
    /// False if the game has already heard of the last verified tick, as it may after a resync.
    [[nodiscard]] bool isNew() const { return world_ && world_->tick() > toldUpTo_; }
    /// How much of a snapshot has come, while one is awaited.
    [[nodiscard]] Optional<double> loading() const;
    /// For drawing.
    [[nodiscard]] std::vector<Pose> poses() const;
    [[nodiscard]] bool wantsRules() const;
    [[nodiscard]] std::string rulesError() const;
    [[nodiscard]] std::uint64_t rollbacks() const { return rollbacks_; }
    [[nodiscard]] std::uint64_t desyncs() const { return desyncs_; }

private:
    void load(const wire::SnapshotChunk& last);
    void diverge(std::uint64_t serverHash, std::uint64_t ownHash);
    void tellOfDesync();
    void tell(const wire::TickUpdate& update, const TickResult& result);
    void forgetPredictions();
    void recordKeyframe(bool restart);

    const Options& options_;
    Output& out_;
    bool recordJournal_;
    bool recorded_ = false;

    std::unique_ptr<World> world_;
    bool trusted_ = false;
    bool awaitingSnapshot_ = true;
    Bytes snapshot_;
    std::uint64_t snapshotBytes_ = 0;
    /// A copy, for when `tamper` may replace the world that holds the original.
    TickResult result_;
    Tick reportedTick_ = 0;
    /// After a desync: the game has already heard the events of the ticks up to this one.
    Tick toldUpTo_ = 0;

    /// A desync that the game has yet to hear of, since the server may still name its cause.
    Optional<wire::Desync> untold_;
    bool stateSent_ = false;
    std::uint64_t desyncs_ = 0;

    Optional<Predictor> predictor_;
    std::uint64_t rollbacks_ = 0;
    PoseHistory poses_;
};

}  // namespace pawl::client

// What a room keeps for each connection.
#pragma once

#include <deque>

#include "core/token_bucket.hpp"
#include "pawl/server/room_types.hpp"
#include "pawl/server/viewer_frames.hpp"

namespace pawl::server {

/// A snapshot, shared by all who are receiving it.
struct Snapshot {
    wire::Checkpoint at{};
    Bytes bytes{};
};

struct ReplicaStream {
    /// Null once it has been sent. Its bytes are empty while it is being made.
    std::shared_ptr<const Snapshot> snapshot{};
    std::size_t snapshotSent = 0;
    wire::SnapshotCause cause = wire::SnapshotCause::join;
    /// The tick of its last snapshot or resume, and the last tick that was sent to it.
    Tick start = 0;
    Tick sent = 0;
    bool compresses = false;
    bool batchesIdleTicks = false;
    bool wantsRules = false;
    /// Nothing is sent while its desync is being traced.
    bool suspended = false;
    /// Three resyncs, and one more every two minutes.
    TokenBucket resyncs{1.0 / 120, 3};
    /// What its hash reports have shown, for viewers.
    wire::ReplicaStatus status{};
};

/// Waits until `tick` is in the journal.
template <class T>
struct Held {
    Tick tick = 0;
    T item{};
};

struct ViewerStream {
    enum class Phase : std::uint8_t { waiting, loading, live };

    Phase phase = Phase::waiting;
    wire::View view{};
    /// A bit for each type of event that it can read.
    std::uint32_t knownEvents = 0;
    PoseEncoder encoder{};
    /// The first set of definitions, which is shared and does not count as a backlog.
    std::deque<Held<Frame>> firstSet{};
    std::deque<Held<Frame>> queue{};
    std::size_t queuedBytes = 0;
    Tick lagsUntil = 0;
    /// What was redefined while it lagged, and exists still.
    EntitySet outdated{};
    std::size_t largestFrameBytes = 0;
    bool posesDue = true;
    /// The view has changed, and no poses have been sent for the new one.
    bool viewChanged = false;
    /// Limits the poses that are sent for changes of view while the clock is not running.
    TokenBucket posesOnRequest{10, 10};
    /// The Poses frame that is waiting in `queue`, or null.
    const Bytes* unsentPoses = nullptr;
};

struct Client {
    ConnectionId connection = 0;
    /// For logs and reports, with the user's text quoted.
    std::string label{};
    std::string session{};
    std::string build{};
    Identity identity{};
    /// A digest of its ticket, or else of its session. 0 if it has neither.
    std::uint64_t pass = 0;
    /// hostPlayer for a spectator.
    PlayerId player = hostPlayer;
    wire::Feed feed = wire::Feed::none;
    /// As Hello::packedUpdates.
    bool packs = false;

    Time lastHeard{};
    /// Limits every message except new commands, which have limits of their own.
    TokenBucket messages{2000, 10'000};
    /// A replica is not waited for in lockstep until it shows that it has loaded the world.
    bool active = false;
    /// The last tick that it is known to have received.
    Tick reachedTick = 0;
    /// As Hello::closeReasons.
    std::uint32_t closeReasons = 0;
    /// It is about to be closed, and hears nothing more but this.
    Optional<wire::Goodbye> dismissal{};

    std::deque<Held<wire::Reply>> replies{};
    ReplicaStream replica{};
    ViewerStream viewer{};
};

}  // namespace pawl::server

#include "core/room.hpp"

#include "core/room_metadata.hpp"
#include "pawl/protocol/bundle.hpp"
#include "pawl/protocol/codec.hpp"

namespace pawl::server {

Optional<RoomStart> recoverRoom(protocol::Storage& journal,
                                const std::function<void(const std::string&)>& warn) {
    // First, since recovery trims, and a journal that is refused must be left as it is.
    RoomMetadata metadata = readMetadata(journal);
    auto recovered = protocol::recoverJournal(journal, warn);
    if (!recovered) return std::nullopt;
    return RoomStart{std::move(recovered->world), metadata.settings, std::move(recovered->script),
                     std::move(metadata.issued)};
}

Room::Room(RoomHost& host, RoomSetup setup, RoomStart start, Time now)
    : settings_(checked(start.settings)),
      context_(std::move(setup.name), host, setup.limits, std::move(start.world),
               settings_.keyframeTicks,
               [this](Time at, const std::function<void()>& body) { enter(at, body); }),
      rules_(std::move(setup.rules)),
      clock_(context_.world.settings().tickRate.value_or(60), now, setup.stagger),
      keyframeLead_(static_cast<Tick>(setup.stagger.value_or(0) * settings_.keyframeTicks)),
      journal_(context_, std::move(setup.journal), settings_),
      roster_(context_, now),
      hostCommands_(context_, std::move(start.script), std::move(start.issued)),
      replicas_(context_),
      viewers_(context_),
      desyncs_(context_, replicas_, std::move(setup.storeBundle)) {
    journal_.open(keyframeHeader(), now);
    announced_ = state();
}

void Room::guard(Time now, const std::function<void()>& body) {
    try {
        body();
    } catch (const std::exception& error) {
        fail(error.what());
    } catch (...) {
        fail("an exception of an unknown type");
    }
    closeDismissed(now);
}

void Room::enter(Time now, const std::function<void()>& body) {
    guard(now, body);
    guard(now, [&] { settle(now); });
}

void Room::settle(Time now) {
    if (closing_ || failure_) journal_.hurry();
    journal_.pump(now, dozing());
    if (failure_) return;

    context_.published = std::max(context_.published, journal_.safe());
    if (announced_ != state()) {
        // Time spent waiting for the disk or an admin is not made up for.
        clock_.resume(now);
        announced_ = state();
        nextHeartbeat_ = now;
    }
    for (auto& [connection, client] : context_.clients) flush(client, now);
    if (now >= nextHeartbeat_) heartbeat(now);

    hostCommands_.deliverReplies();
    while (!waiters_.empty() && waiters_.begin()->first <= context_.published &&
           journal_.hasWritten(waiters_.begin()->second.keyframes)) {
        waiters_.extract(waiters_.begin()).mapped().done();
    }
    if (closing_) finishShutDown();
}

void Room::fail(const std::string& message) {
    if (failure_) return;
    failure_ = message;
    context_.log(LogLevel::error, "the room has failed, and is stopped: " + message);
    waiters_.clear();
    hostCommands_.abandon();
    for (auto& [connection, client] : context_.clients) {
        context_.dismiss(client, wire::CloseReason::roomFailed,
                         "the room has failed; the server's log has the cause");
    }
}

void Room::wake(Time now, unsigned maxTicks) {
    enter(now, [&] { runDueTicks(now, maxTicks); });
}

Optional<Time> Room::nextWake() const {
    Optional<Time> next = nextTick();
    const auto consider = [&](Optional<Time> time) {
        if (time && (!next || *time < *next)) next = time;
    };
    if (!finished()) consider(journal_.nextPump());
    if (!context_.clients.empty()) consider(nextHeartbeat_);
    return next;
}

void Room::submit(Command command, Tick tick, OnReply onReply, Time now) {
    refuseIfHeld();
    enter(now, [&] {
        if (dozing()) runDueTicks(now);
        hostCommands_.submit(std::move(command), tick, std::move(onReply));
    });
}

void Room::setPaused(bool paused, std::string reason, Time now) {
    refuseIfHeld();
    if (paused == settings_.paused || failure_ || closing_) return;
    enter(now, [&] {
        if (dozing()) runDueTicks(now);
        settings_.paused = paused;
        pauseReason_ = std::move(reason);
        if (runsByClock()) stepTarget_ = 0;
        context_.log(LogLevel::info, paused ? "paused: " + pauseReason_ : "resumed");
        journal_.addKeyframe(keyframeHeader());
    });
}

void Room::step(std::uint32_t ticks, std::function<void()> done, Time now) {
    refuseIfHeld();
    if (runsByClock()) {
        throw Error(ErrorCode::misuse, "the clock runs this room; pause it before stepping it");
    }
    stepTarget_ = std::max(stepTarget_, context_.history.last()) + ticks;
    waiters_.emplace(stepTarget_, Waiter{0, std::move(done)});
    wake(now, 1);
}

void Room::whenPublished(std::function<void()> done, Time now) {
    waiters_.emplace(context_.history.last(), Waiter{journal_.keyframes(), std::move(done)});
    enter(now, [] {});
}

void Room::shutDown(wire::CloseReason reason, Time now, std::string movedTo) {
    if (closing_) return;
    closing_ = reason;
    movedTo_ = std::move(movedTo);
    enter(now, [&] {
        if (!failure_ && journal_.lastKeyframe() != context_.history.last()) {
            journal_.addKeyframe(keyframeHeader());
        }
    });
}

void Room::finishShutDown() {
    const bool written = journal_.durable() == context_.history.last();
    if (!written && journal_.error().empty()) return;
    const wire::CloseReason reason = closing_.value_or(wire::CloseReason::unavailable);
    const std::string message = reason == wire::CloseReason::roomClosed ? "the room has been closed"
                                : reason == wire::CloseReason::moved
                                    ? "the room has moved to " + movedTo_
                                    : "the server is stopping";
    for (auto& [connection, client] : context_.clients) {
        if (client.feed == wire::Feed::replica) replicas_.finish(client);
        context_.dismiss(client, reason, message);
    }
}

bool Room::finished() const {
    return closing_ && context_.clients.empty() && !context_.hasJobs();
}

wire::RoomState Room::state() const {
    if (failure_) return wire::RoomState::failed;
    if (!journal_.error().empty()) return wire::RoomState::diskFailed;
    return settings_.paused || held_ ? wire::RoomState::paused : wire::RoomState::running;
}

wire::Status Room::status() const {
    wire::Status status{context_.published, journal_.durable(), state()};
    // Clients are not told the cause, which has the server's paths in it.
    if (status.state == wire::RoomState::diskFailed)
        status.message = "the server's disk has failed";
    if (status.state == wire::RoomState::paused) {
        status.message = held_ ? "it is moving to another server" : pauseReason_;
    }
    return status;
}

RoomInfo Room::info() const {
    const wire::Status now = status();
    return {.name = context_.name,
            .state = now.state,
            .message = failure_.value_or(journal_.error().empty() ? now.message : journal_.error()),
            .settings = settings_,
            .tick = now.tick,
            .hash = context_.history.hashAt(now.tick).value_or(0),
            .durableTick = now.durableTick,
            .tickRate = clock_.tickRate(),
            .clients = static_cast<std::uint32_t>(context_.clients.size()),
            // A fault may have come in the middle of a step.
            .counts = failure_ ? Counts{} : context_.world.counts(),
            .counters = context_.counters,
            .backlog = context_.clients.empty() ? RoomBacklog{} : backlog_};
}

Bytes Room::metadata() const {
    return protocol::encode(RoomMetadata{settings_, hostCommands_.issued()});
}

protocol::Keyframe Room::keyframeHeader() const {
    const std::uint64_t hash = context_.world.freshHash();
    if (hash != context_.history.hashAt(context_.history.last())) {
        throw Error(ErrorCode::corrupt,
                    "the world's state was damaged in memory; restart to resume from the journal");
    }
    return {.tick = context_.history.last(),
            .hash = hash,
            .revision = simulationRevision,
            .build = protocol::buildDescription(),
            .metadata = metadata(),
            .script = hostCommands_.remainingScript()};
}

}  // namespace pawl::server

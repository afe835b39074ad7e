#include "core/room.hpp"

#include "pawl/protocol/json_writer.hpp"
#include "pawl/protocol/snapshot.hpp"

namespace pawl::server {

Bytes encodeExport(RoomExport exported) {
    exported.keyframe.snapshot = protocol::encodeSnapshot(exported.world.open().image());
    return protocol::encodeRecord(exported.keyframe);
}

Room::Room(RoomHost& host, RoomSetup setup, RoomStart start, Time now)
    : limits_(setup.limits),
      onNews_(std::move(setup.onNews)),
      timeline_(std::move(start.world), checked(start.settings).keyframeTicks, limits_),
      report_(std::move(setup.name), host, timeline_),
      jobs_(host, [this](Time at, const std::function<void()>& body) { enter(at, body); }),
      clients_(host),
      rules_({std::move(setup.rules), std::move(setup.sharedRules), std::move(start.rules),
              std::move(start.events)},
             timeline_, report_, clients_),
      journal_(timeline_, jobs_, report_, std::move(setup.journal), start.settings),
      run_(start.settings, timeline_, journal_),
      roster_(limits_, timeline_, clients_, report_, now),
      match_({timeline_, report_, clients_, roster_, &rules_}, std::move(start.match),
             start.passes),
      hostCommands_(limits_, timeline_, report_, std::move(start.script), std::move(start.issued)),
      replicas_(timeline_, clients_, jobs_, report_),
      viewers_(limits_, timeline_, clients_, jobs_),
      desyncs_(timeline_, clients_, jobs_, report_, replicas_, std::move(setup.storeBundle)),
      ticker_({limits_, run_, clients_, timeline_, report_, journal_, roster_, hostCommands_,
               viewers_, match_, rules_},
              static_cast<Tick>(setup.stagger.value_or(0) * start.settings.keyframeTicks)),
      pacer_(ticker_, run_, timeline_, report_, now, setup.stagger),
      conversations_({limits_, run_, timeline_, pacer_, journal_, clients_, report_, roster_,
                      replicas_, viewers_, desyncs_, match_, rules_}) {
    if (!start.resumed) hostCommands_.issue(match_.start());
    if (match_.finished()) run_.finishMatch();
    ticker_.haltIfRulesFailed();
    journal_.open(ticker_.keyframeHeader(), now);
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
    conversations_.closeDismissed(now);
}

void Room::enter(Time now, const std::function<void()>& body) {
    guard(now, body);
    guard(now, [&] { settle(now); });
}

void Room::settle(Time now) {
    if (run_.ending()) journal_.hurry();
    journal_.pump(now, ticker_.dozing());
    if (run_.failure()) return;

    timeline_.publishThrough(journal_.safe());
    // A room that is paused already may be halted by its rules, or held for a move.
    const bool newCause = announced_ == wire::RoomState::paused && toldCause_ != run_.cause();
    if (announced_ != state() || newCause) {
        // Time spent waiting for the disk or an admin is not made up for.
        pacer_.resume(now);
        announced_ = state();
        conversations_.announceStatus(now);
        tellState();
    }
    conversations_.flushAll(now);

    hostCommands_.deliverReplies();
    while (!waiters_.empty() && waiters_.begin()->first <= timeline_.published() &&
           journal_.hasWritten(waiters_.begin()->second.keyframes)) {
        waiters_.extract(waiters_.begin()).mapped().done();
    }
    if (run_.halted()) giveUpSteps();
    if (run_.matchFinished() && journal_.durable() == timeline_.last()) endMatch();
    const Optional<RunState::Closing>& closing = run_.closing();
    if (closing && (journal_.durable() == timeline_.last() || !journal_.error().empty())) {
        // The closed journal may have the result although its sync has failed.
        if (run_.matchFinished() && journal_.written() == timeline_.last()) tellResult();
        conversations_.dismissForClosing(*closing);
    }
}

void Room::fail(const std::string& message) {
    if (run_.failure()) return;
    run_.fail(message);
    report_.log(LogLevel::error, "the room has failed, and is stopped: " + message);
    waiters_.clear();
    hostCommands_.abandon();
    conversations_.dismissForFailure();
    tell(RoomNews::Kind::failed, message);
}

void Room::tellState() {
    const bool running = state() == wire::RoomState::running;
    toldCause_ = run_.cause();
    tell(running ? RoomNews::Kind::resumed : RoomNews::Kind::paused, toldCause_);
}

void Room::endMatch() {
    conversations_.dismissForFinish();
    tellResult();
    giveUpSteps();
}

void Room::tellResult() {
    if (std::exchange(matchEnded_, true)) return;
    report_.log(LogLevel::info, "the match has finished");
    tell(RoomNews::Kind::finished, match().result);
}

void Room::giveUpSteps() {
    pacer_.cancelSteps();
    while (waiters_.upper_bound(timeline_.last()) != waiters_.end()) {
        auto waiter = waiters_.extract(std::prev(waiters_.end()));
        waiter.key() = timeline_.last();
        if (timeline_.published() < timeline_.last()) {
            waiters_.insert(std::move(waiter));
        } else {
            waiter.mapped().done();
        }
    }
}

void Room::tell(RoomNews::Kind kind, std::string text) const {
    if (onNews_) onNews_({kind, timeline_.last(), std::move(text)});
}

void Room::admit(ConnectionId connection, const wire::Hello& hello, const Identity& identity,
                 Time now) {
    if (ticker_.dozing()) wake(now);
    guard(now, [&] {
        for (const PlayerId bot : hostCommands_.newPlayers()) roster_.reserveIds(bot);
        conversations_.admit(connection, hello, identity, now);
    });
}

void Room::receive(ConnectionId connection, protocol::ByteView frame, Time now) {
    if (!run_.closing()) guard(now, [&] { conversations_.receive(connection, frame, now); });
}

void Room::drained(ConnectionId connection, Time now) {
    guard(now, [&] { conversations_.drained(connection, now); });
}

void Room::disconnected(ConnectionId connection, Time now, const std::string& malformed) {
    guard(now, [&] { conversations_.disconnected(connection, now, malformed); });
}

void Room::wake(Time now, unsigned maxTicks) {
    enter(now, [&] { pacer_.runDueTicks(now, maxTicks); });
}

Optional<Time> Room::nextWake() const {
    Optional<Time> next = pacer_.nextTick();
    const auto consider = [&](Optional<Time> time) {
        if (time && (!next || *time < *next)) next = time;
    };
    if (!finished()) consider(journal_.nextPump());
    consider(conversations_.nextHeartbeat());
    return next;
}

Optional<Time> Room::nextRealTimeTick() const {
    const bool byClock = run_.runsByClock() && run_.settings().pacing == wire::Pacing::realTime;
    return byClock ? pacer_.nextTick() : std::nullopt;
}

void Room::catchUpIfDozing(Time now) {
    if (ticker_.dozing()) pacer_.runDueTicks(now, maxBurstTicks);
}

void Room::refuseIfHeld() const {
    if (run_.held()) throw Error(ErrorCode::misuse, "the room is being moved to another server");
}

void Room::refuseIfFailed() const {
    if (run_.failure()) throw Error(ErrorCode::io, "the room has failed: " + run_.cause());
}

void Room::refuseIfMatchFinished() const {
    if (run_.matchFinished()) throw Error(ErrorCode::misuse, "the room's match has finished");
}

void Room::submit(Command command, Tick tick, OnReply onReply, Time now) {
    refuseIfHeld();
    refuseIfMatchFinished();
    enter(now, [&] {
        catchUpIfDozing(now);
        const Outcome refusal = roster_.checkJoins(command);
        hostCommands_.submit(std::move(command), tick, refusal, std::move(onReply));
    });
}

void Room::setPaused(bool paused, std::string reason, Time now) {
    refuseIfHeld();
    if (!paused && run_.halted()) enter(now, [&] { run_.setHalt({}); });
    if (paused == run_.settings().paused || run_.ending()) return;
    enter(now, [&] {
        catchUpIfDozing(now);
        report_.log(LogLevel::info, paused ? "paused: " + reason : "resumed");
        run_.setPaused(paused, std::move(reason));
        if (run_.runsByClock()) pacer_.cancelSteps();
        journal_.addKeyframe(ticker_.keyframeHeader());
    });
}

void Room::step(std::uint32_t ticks, std::function<void()> done, Time now) {
    refuseIfHeld();
    if (run_.runsByClock()) {
        throw Error(ErrorCode::misuse, "the clock runs this room; pause it before stepping it");
    }
    if (run_.halted()) throw Error(ErrorCode::misuse, "the room is paused, since " + run_.cause());
    waiters_.emplace(pacer_.requestSteps(ticks), Waiter{0, std::move(done)});
    wake(now, 1);
}

void Room::whenPublished(std::function<void()> done, Time now) {
    waiters_.emplace(timeline_.last(), Waiter{journal_.keyframes(), std::move(done)});
    enter(now, [] {});
}

void Room::kick(const std::string& player, const std::string& reason, bool ban, Time now) {
    refuseIfHeld();
    if (player.empty()) throw Error(ErrorCode::invalid, "name the player");
    validate(Join{.player = 1, .name = player});
    if (!ban && !match_.knows(player)) {
        throw Error(ErrorCode::notFound, "the room has no player " + protocol::quote(player));
    }
    enter(now, [&] {
        catchUpIfDozing(now);
        match_.kick(player, reason, ban);
        journal_.addKeyframe(ticker_.keyframeHeader());
    });
}

void Room::pardon(const std::string& player, Time now) {
    refuseIfHeld();
    if (!match_.excludes(player)) {
        throw Error(ErrorCode::notFound, protocol::quote(player) + " is not kicked or banned");
    }
    enter(now, [&] {
        match_.pardon(player);
        journal_.addKeyframe(ticker_.keyframeHeader());
    });
}

void Room::setRules(protocol::RulesFile file, Time now) {
    refuseIfHeld();
    refuseIfMatchFinished();
    enter(now, [&] { catchUpIfDozing(now); });
    rules_.replace(std::move(file));
    enter(now, [&] {
        report_.log(LogLevel::info, "its rules were replaced");
        run_.setHalt({});
        journal_.addKeyframe(ticker_.keyframeHeader());
    });
}

void Room::setHeld(bool held, Time now) {
    if (held == run_.held() || run_.ending()) return;
    enter(now, [&] {
        catchUpIfDozing(now);
        run_.setHeld(held);
        report_.log(LogLevel::info,
                    held ? "held for a move" : "its move is off, and it goes on here");
    });
}

RoomExport Room::exported() const {
    protocol::Keyframe keyframe = ticker_.keyframeHeader();
    // Clients send their own waiting commands again, but nobody would send the host's.
    hostCommands_.addWaitingTo(keyframe.script);
    return {std::move(keyframe), WorldCopy(world())};
}

void Room::shutDown(wire::CloseReason reason, Time now, std::string movedTo) {
    if (run_.closing()) return;
    run_.close({reason, std::move(movedTo)});
    enter(now, [&] {
        if (!run_.failure() && journal_.lastKeyframe() != timeline_.last()) {
            journal_.addKeyframe(ticker_.keyframeHeader());
        }
    });
}

bool Room::finished() const {
    return run_.closing() && clients_.empty() && jobs_.idle();
}

bool Room::hasClient(const Identity& who) const {
    return std::ranges::any_of(clients_, [&](const auto& entry) {
        const Identity& identity = entry.second.identity;
        return identity.player == who.player && identity.team == who.team;
    });
}

RoomInfo Room::info() const {
    return {.name = report_.roomName(),
            .state = state(),
            .message = run_.cause(),
            .settings = run_.settings(),
            .tick = timeline_.published(),
            .hash = timeline_.history().hashAt(timeline_.published()).value_or(0),
            .durableTick = journal_.durable(),
            .tickRate = pacer_.clock().tickRate(),
            .clients = static_cast<std::uint32_t>(clients_.size()),
            // A fault may have come in the middle of a step.
            .counts = run_.failure() ? Counts{} : world().counts(),
            .counters = report_.counters(),
            .backlog = conversations_.backlog(),
            .id = match().id,
            .result = matchEnded_ ? Optional<std::string>(match().result) : std::nullopt};
}

}  // namespace pawl::server

#include "session.hpp"

#include "pawl/protocol/bundle.hpp"

namespace pawl::client {
namespace {

constexpr std::uint32_t hashReportsPerSecond = 4;
/// The world's default control timeout. Only a replica can look up the real one.
constexpr std::uint32_t usualControlTimeoutTicks = 30;
/// No room reaches it. It is the largest integer that the web client's numbers hold safely.
constexpr Tick endOfTime = (Tick{1} << 53U) - 1;

/// A client that may take or predict only a few ticks at a time would stall at each batch.
bool takesIdleBatches(const Options& options) {
    const std::uint32_t predicted = options.prediction ? options.prediction->maxTicks : UINT32_MAX;
    return options.batchIdleTicks &&
           std::min(options.maxTicksPerPoll, predicted) >= 3 * wire::maxIdleBatchTicks;
}

}  // namespace

Core::Session::Session(Options options, bool recordJournal)
    : options_(std::move(options)),
      dialer_(options_),
      outbox_(options_.maxQueuedCommands, options_.maxQueuedBytes),
      replica_(options_, recordJournal, out_),
      viewer_(out_.notices) {}

Output Core::Session::exchange(const Input& input, Micros now) {
    now_ = now;
    takeIn(input);
    if (!leaving_) readMessages();
    checkConnection();
    const Pace pace = keepPace();
    if (connected()) speak(pace);
    if (leaving_ && dialer_.state() != Dialer::State::closed) leave();
    if (dialer_.dial(now)) out_.open = true;

    // A command stays while a power cut could undo it, or while prediction still needs it.
    outbox_.release(std::min(status_.durableTick, isReplica() ? tickInHand() : ~Tick{0}));
    std::vector<PlannedCommand> plan;
    if (const World* world = replica_.confirmed(); world != nullptr && options_.prediction) {
        plan = outbox_.plan(world->player(status_.player).value_or(PlayerState{}).lastSequence);
    }
    replica_.show(pace, status_.player, plan);
    viewer_.poses().seek(pace.playback);
    lane_.send(out_, now);
    updateStatus(pace);
    return std::exchange(out_, {});
}

void Core::Session::takeIn(const Input& input) {
    if (input.opened && dialer_.state() == Dialer::State::opening) greet();
    if (!dialer_.inUse()) return;
    if (lane_.receive(input, now_, frames_)) dialer_.heard(now_);
    status_.receivedBytes += input.received.size();
    if (input.closed) hungUp_ = input.closed;
}

void Core::Session::greet() {
    dialer_.opened();
    wire::Hello hello{wire::protocolVersion, simulationRevision, options_.feed,
                      options_.room,         options_.ticket,    options_.role,
                      options_.player,       options_.team,      options_.session};
    if (const World* world = replica_.confirmed()) hello.resume = {world->tick(), world->hash()};
    hello.view = options_.view;
    hello.build = protocol::buildDescription();
    hello.compressedTicks = true;
    hello.packedUpdates = true;
    hello.batchIdleTicks = takesIdleBatches(options_);
    hello.eventTypes = static_cast<std::uint32_t>(namesOf(EventType{}).size());
    hello.closeReasons = wire::closeReasonCount;
    hello.wantsRules = replica_.wantsRules();
    hello.lane = options_.lane.value_or(wire::LaneKind::none);
    lane_.open(hello.lane);
    viewChanged_ = false;
    send(out_, std::move(hello));
}

void Core::Session::checkConnection() {
    if (out_.busy || !dialer_.inUse()) return;
    // A first attempt that fails is more likely a wrong address than a passing fault.
    if (hungUp_) {
        disconnect({{}, ErrorCode::io, *hungUp_, dialer_.everConnected()});
    } else if (dialer_.timedOut(now_)) {
        disconnect(
            {wire::CloseReason::timeout, ErrorCode::io,
             connected() ? "the server has gone silent" : "the server did not answer in time",
             dialer_.everConnected()});
    } else if (options_.reconnectForMicros > 0 && lane_.outlivedStream(now_)) {
        disconnect({wire::CloseReason::timeout, ErrorCode::io,
                    "the connection has gone silent, though datagrams still come", true});
    }
}

void Core::Session::disconnect(Disconnected why) {
    why.retrying = why.address.empty() ? dialer_.lost(why.retrying && !leaving_, now_)
                                       : dialer_.redirected(now_);
    out_.address = why.address;
    out_.close = true;
    out_.busy = false;
    frames_ = protocol::FrameReader(wire::maxServerFrameBytes);
    unpacked_.clear();
    idleBatches_ = false;
    recentInputs_ = {};
    lane_.close(out_, now_);
    hungUp_.reset();
    replica_.connectionLost(!why.retrying);
    if (!why.retrying) outbox_.abandon(out_.notices);
    out_.notices.emplace_back(std::move(why));
}

void Core::Session::leave() {
    if (connected()) {
        replica_.reportHash(1);
        send(out_, wire::Goodbye{});
    }
    disconnect({wire::CloseReason::leaving, ErrorCode::none, "closed by this client", false});
}

Pace Core::Session::keepPace() {
    const Tick inHand = tickInHand();
    if (out_.busy && caughtUp_) behindSince_ = inHand;
    caughtUp_ = !out_.busy && (caughtUp_ || (!replica_.loading() && inHand >= status_.roomTick));

    Pace pace = pacer_.update(inHand, options_.prediction.value_or(PredictionOptions{}), now_);
    // Catching up comes before guessing ahead.
    if (connected() && !caughtUp_) pace.predicted = static_cast<double>(inHand);
    const bool nameTicks = isReplica() && (options_.prediction.has_value() ||
                                           status_.pacing == wire::Pacing::lockstep);
    held_.controls.sample();
    if (connected() && status_.role != Role::spectator) {
        const World* world = replica_.confirmed();
        const auto timeout =
            world != nullptr ? world->settings().controlTimeoutTicks : std::nullopt;
        const Micros tickMicros = microsPerSecond / status_.tickRate;
        held_.update(outbox_, tickMicros,
                     tickMicros * timeout.value_or(usualControlTimeoutTicks) / 3, now_);
    }
    outbox_.schedule(pace, nameTicks);
    return pace;
}

void Core::Session::speak(const Pace& pace) {
    if (const auto stamp = pacer_.ping(now_, idleBatches_)) send(out_, wire::Ping{*stamp});
    if (std::exchange(viewChanged_, false)) send(out_, options_.view);
    outbox_.flush(status_.roomTick, now_, out_);
    if (status_.pacing == wire::Pacing::lockstep && status_.role != Role::spectator) endInput(pace);
    // A lockstep room starts to wait for a replica once it has heard from it.
    if (caughtUp_) replica_.reportHash(std::max(1U, status_.tickRate / hashReportsPerSecond));
}

void Core::Session::endInput(const Pace& pace) {
    // With no ticks to pace itself by, it must not hold the room up.
    const bool neverWaitedFor = options_.finishInputOnPoll && !isReplica();
    if (neverWaitedFor) {
        inputOpen_ = endOfTime;
    } else if (options_.finishInputOnPoll && phase() == Phase::live) {
        inputOpen_ = std::max(inputOpen_, pace.input);
    }
    // A tick's input is not finished while a command for it has yet to be sent.
    const Optional<Tick> unsent = neverWaitedFor ? std::nullopt : outbox_.firstUnsentTick();
    const Tick open = std::min(inputOpen_, unsent.value_or(inputOpen_));
    if (open <= inputOpenSent_) return;
    inputOpenSent_ = open;
    send(out_, wire::InputDone{open - 1});
}

Tick Core::Session::tickInHand() const {
    if (options_.feed == wire::Feed::viewer) return viewer_.tick();
    if (!isReplica()) return status_.roomTick;
    const World* world = replica_.confirmed();
    return world != nullptr ? world->tick() : status_.tick;
}

Phase Core::Session::phase() const {
    if (dialer_.state() == Dialer::State::closed) return Phase::closed;
    if (!connected()) return Phase::connecting;
    if (!isReplica()) return viewer_.loading() ? Phase::loading : Phase::live;
    if (replica_.loading()) return Phase::loading;
    return caughtUp_ ? Phase::live : Phase::catchingUp;
}

void Core::Session::updateStatus(const Pace& pace) {
    status_.phase = phase();
    status_.tick = tickInHand();
    status_.progress = status_.phase == Phase::live ? 1 : 0;
    if (status_.phase == Phase::loading) status_.progress = replica_.loading().value_or(0);
    // `roomTick` lags while there is a backlog to read, so the clock's estimate may be better.
    const Tick goal = std::max(status_.roomTick, pace.input);
    if (status_.phase == Phase::catchingUp && goal > behindSince_) {
        status_.progress = static_cast<double>(status_.tick - behindSince_) /
                           static_cast<double>(goal - behindSince_);
    }
    const World* world = replica_.predicted();
    const Tick shown = world != nullptr ? world->tick() : status_.tick;
    status_.inputTick = pace.input;
    status_.inputDelayTicks = static_cast<std::uint32_t>(std::max(pace.input, shown) - shown);
    status_.roundTripMicros = pacer_.roundTripMicros();
    status_.queuedCommands = outbox_.unanswered();
    status_.queuedBytes = outbox_.bytes() + frames_.bufferedBytes();
    status_.rollbacks = replica_.rollbacks();
    status_.desyncs = replica_.desyncs();
    status_.rulesError = replica_.rulesError();
    lane_.report(status_);
}

}  // namespace pawl::client

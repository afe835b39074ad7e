#include "local_host.hpp"

#include "core/handshake.hpp"
#include "core/log_text.hpp"

namespace pawl::offline {
namespace {

using server::ConnectionId;
using server::Time;

/// Less than any tick. It bounds the wake-ups in a span of time.
constexpr Time leastSleep = std::chrono::microseconds(100);

class BusyScope {
public:
    explicit BusyScope(bool& busy) : busy_(busy) { busy_ = true; }
    BusyScope(const BusyScope&) = delete;
    BusyScope(BusyScope&&) = delete;
    BusyScope& operator=(const BusyScope&) = delete;
    BusyScope& operator=(BusyScope&&) = delete;
    ~BusyScope() { busy_ = false; }

private:
    bool& busy_;
};

void sayGoodbye(Pipe& pipe, const wire::Goodbye& goodbye) {
    pipe.toClient = *server::makeFrame(goodbye);
    pipe.closedByRoom = true;
}

void sayRoomIsClosed(Pipe& pipe) {
    sayGoodbye(pipe,
               server::makeGoodbye(wire::CloseReason::roomClosed, "the room has been closed"));
}

}  // namespace

LocalHost::LocalHost(Options options)
    : log_(std::move(options.log)), logLevel_(options.logLevel), manualClock_(options.manualClock) {
    server::RoomSetup setup{.journal = records_,
                            .rules = std::move(options.rules),
                            .sharedRules = std::move(options.sharedRules)};
    // No connection is ever lost here, so a silent client is only one that is not being polled.
    setup.limits.silenceMillis = UINT32_MAX;
    server::RoomStart start{.world = protocol::makeWorld(options.scene),
                            .settings = {.paused = options.paused},
                            .script = std::move(options.scene.script),
                            .match = server::newMatch(options.gameSettings),
                            .rules = std::move(options.rulesFile)};
    server::RoomHost& host = *this;
    room_ = std::make_unique<server::Room>(host, std::move(setup), std::move(start), now_);
    // Last, so that a room that is refused leaves no file behind.
    journal_ = client::JournalFile(options.journalFile);
    journal_.append(records_->take());
}

void LocalHost::refuseIfBusy() const {
    if (!busy_) return;
    throw Error(ErrorCode::misuse, "a room's callback may not use the room or poll its clients");
}

void LocalHost::visit(const std::function<void(server::Room&)>& action) {
    refuseIfBusy();
    const BusyScope scope(busy_);
    action(*room_);
    while (!jobs_.empty()) {
        const Job job = std::move(jobs_.front());
        jobs_.pop_front();
        job.work();
        job.done(now_);
    }
    journal_.append(records_->take());
}

void LocalHost::catchUp() {
    refuseIfBusy();
    if (manualClock_ || !room_) return;
    const auto present = std::chrono::steady_clock::now();
    const Time gap = present - caughtUpAt_.value_or(present);
    caughtUpAt_ = present;
    runFor(std::min<Time>(gap, std::chrono::microseconds(maxGapMicros)));
}

void LocalHost::advance(Time span) {
    refuseIfBusy();
    if (!manualClock_) throw Error(ErrorCode::misuse, "only a manual clock can be advanced");
    runFor(span);
}

void LocalHost::runFor(Time span) {
    deliver();
    const Time end = now_ + span;
    do {
        // Woken at the very moments that it asks for, the room is never late.
        now_ = std::min(end, std::max(room_->nextWake().value_or(end), now_ + leastSleep));
        visit([&](server::Room& room) { room.wake(now_); });
    } while (now_ < end);
}

Optional<Time> LocalHost::idleFor() const {
    const Optional<Time> next = room_ && !busy_ ? room_->nextWake() : std::nullopt;
    if (manualClock_ || !next) return std::nullopt;
    const auto present = std::chrono::steady_clock::now();
    return std::max(*next, now_) - now_ - (present - caughtUpAt_.value_or(present));
}

void LocalHost::setPaused(bool paused) {
    visit([&](server::Room& room) {
        room.refuseIfFailed();
        if (room.state() == wire::RoomState::paused) caughtUpAt_.reset();
        room.setPaused(paused, "by the game", now_);
    });
}

void LocalHost::step(std::uint32_t ticks) {
    deliver();
    Time period{};
    Tick target = 0;
    visit([&](server::Room& room) {
        room.refuseIfFailed();
        room.refuseIfMatchFinished();
        period = Time(std::chrono::seconds(1)) / room.info().tickRate;
        target = room.world().tick() + ticks;
        room.step(ticks, [] {}, now_);
    });
    // Time passes with the ticks, or clients that keep up with fast steps would pass rate limits.
    for (std::uint32_t taken = 0; taken < ticks; ++taken) {
        now_ += period;
        const Tick before = room_->world().tick();
        if (before == target) break;
        visit([&](server::Room& room) { room.wake(now_, 1); });
        if (room_->world().tick() == before) break;
    }
}

void LocalHost::shutDown() {
    deliver();
    visit([&](server::Room& room) { room.shutDown(wire::CloseReason::roomClosed, now_); });
    room_.reset();
    log_ = nullptr;
    journal_ = client::JournalFile();
    for (const auto& [connection, pipe] : std::exchange(pipes_, {})) sayRoomIsClosed(*pipe);
}

std::shared_ptr<Pipe> LocalHost::connect() {
    auto pipe = std::make_shared<Pipe>();
    if (room_) {
        pipes_[++lastConnection_] = pipe;
    } else {
        sayRoomIsClosed(*pipe);
    }
    return pipe;
}

void LocalHost::deliver() {
    if (busy_) return;
    // The room may close any of them meanwhile, so no iterator is kept.
    for (auto next = pipes_.begin(); next != pipes_.end();) {
        const ConnectionId connection = next->first;
        const std::shared_ptr<Pipe> pipe = next->second;
        if (pipe->drained || pipe->closedByClient || !pipe->toRoom.empty()) {
            visit([&](server::Room& /*room*/) { readPipe(connection, *pipe); });
        }
        next = pipes_.upper_bound(connection);
    }
}

void LocalHost::readPipe(ConnectionId connection, Pipe& pipe) {
    const bool closed = pipe.closedByClient;
    if (std::exchange(pipe.drained, false)) room_->drained(connection, now_);
    pipe.frames.feed(std::exchange(pipe.toRoom, {}));
    while (const auto frame = pipe.closedByRoom ? std::nullopt : pipe.frames.next()) {
        if (pipe.admitted) {
            room_->receive(connection, *frame, now_);
        } else {
            greet(connection, pipe, *frame);
        }
    }
    if (!closed) return;
    room_->disconnected(connection, now_);
    close(connection);
}

void LocalHost::greet(ConnectionId connection, Pipe& pipe, protocol::ByteView frame) {
    const auto verdict = server::checkHello(frame);
    if (const auto* admission = std::get_if<server::Admission>(&verdict)) {
        pipe.admitted = true;
        room_->admit(connection, admission->hello, admission->identity, now_);
        return;
    }
    sayGoodbye(pipe, std::get<wire::Goodbye>(verdict));
    close(connection);
}

void LocalHost::send(ConnectionId connection, server::Frame frame) {
    const auto found = pipes_.find(connection);
    if (found == pipes_.end()) return;
    Bytes& queue = found->second->toClient;
    queue.insert(queue.end(), frame->begin(), frame->end());
}

std::size_t LocalHost::backlogBytes(ConnectionId connection) const {
    const auto found = pipes_.find(connection);
    return found == pipes_.end() ? 0 : found->second->toClient.size();
}

void LocalHost::close(ConnectionId connection) {
    if (const auto node = pipes_.extract(connection)) node.mapped()->closedByRoom = true;
}

void LocalHost::offload(server::JobKind /*kind*/, std::function<void()> work,
                        std::function<void(Time now)> done) {
    jobs_.push_back({std::move(work), std::move(done)});
}

void LocalHost::log(server::LogLevel level, Tick tick, std::string_view message) {
    if (!log_ || level < logLevel_) return;
    log_(level, "[main " + std::to_string(tick) + "] " + server::escapeForLog(message));
}

}  // namespace pawl::offline

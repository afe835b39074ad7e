#include "host/room_runner.hpp"

namespace pawl::server {
namespace {

constexpr unsigned maxSlowTicks = 3;
/// A room whose ticks take longer than this gets one at a time.
constexpr Time heavyTickTime = std::chrono::milliseconds(10);

RoomSetup staggered(RoomSetup setup, const Staggers::Place& place) {
    setup.stagger = place.phase();
    return setup;
}

/// Shows other threads when an event began, until it is over.
class BusyScope {
public:
    explicit BusyScope(std::atomic<Time>& since) : since_(since) { since_ = steadyNow(); }
    BusyScope(const BusyScope&) = delete;
    BusyScope(BusyScope&&) = delete;
    BusyScope& operator=(const BusyScope&) = delete;
    BusyScope& operator=(BusyScope&&) = delete;
    ~BusyScope() { since_ = Time{}; }

private:
    std::atomic<Time>& since_;
};

}  // namespace

RoomRunner::RoomRunner(Threads& threads, const Log& log, Meters& meters, RoomSetup setup,
                       RoomStart start, Task onEnded)
    : threads_(threads),
      log_(log),
      meters_(meters),
      name_(setup.name),
      maxTickTime_(std::chrono::milliseconds(setup.limits.tickMillis)),
      onEnded_(std::move(onEnded)),
      place_(threads.staggers),
      strand_(threads.rooms.makeStrand()),
      timer_(strand_),
      strict_(start.settings.durability == Durability::strict),
      room_(std::make_unique<Room>(*this, staggered(std::move(setup), place_), std::move(start),
                                   steadyNow())),
      info_(room_->info()) {}

void RoomRunner::adopt(std::shared_ptr<Connection> connection, Admission admission) {
    strand_.post([self = shared_from_this(), connection = std::move(connection),
                  admission = std::move(admission)] {
        const BusyScope busy(self->busySince_);
        connection->moveTo(self->strand_, self, wire::maxClientFrameBytes);
        if (self->room_) {
            self->peers_[connection->id()] = {connection};
            self->room_->admit(connection->id(), admission.hello, admission.identity, steadyNow());
            if (self->peers_.contains(connection->id())) connection->admitted();
            self->publishInfo();
        } else {
            connection->send(
                makeFrame(makeGoodbye(wire::CloseReason::unavailable, "it has ended")));
            connection->close();
        }
        connection->read();
        self->afterEvent();
    });
}

void RoomRunner::visit(std::function<void(Room&, Time now)> action) {
    strand_.post([self = shared_from_this(), action = std::move(action)] {
        if (!self->room_) return;
        const BusyScope busy(self->busySince_);
        action(*self->room_, steadyNow());
        self->publishInfo();
        self->afterEvent();
    });
}

RoomInfo RoomRunner::info() const {
    const std::scoped_lock lock(infoMutex_);
    return info_;
}

void RoomRunner::publishInfo() {
    RoomInfo info = room_->info();
    const std::scoped_lock lock(infoMutex_);
    info_ = std::move(info);
}

Time RoomRunner::busyFor() const {
    const Time since = busySince_;
    return since == Time{} ? since : steadyNow() - since;
}

void RoomRunner::send(ConnectionId connection, Frame frame) {
    const auto found = peers_.find(connection);
    if (found == peers_.end()) return;
    const std::shared_ptr<Connection>& target = found->second.connection;
    if (!target->needsFlush()) unflushed_.push_back(target);
    target->send(std::move(frame));
}

std::size_t RoomRunner::backlogBytes(ConnectionId connection) const {
    const auto found = peers_.find(connection);
    return found == peers_.end() ? 0 : found->second.connection->backlogBytes();
}

void RoomRunner::close(ConnectionId connection) {
    if (const auto node = peers_.extract(connection)) node.mapped().connection->close();
}

void RoomRunner::offload(JobKind kind, Task work, std::function<void(Time now)> done) {
    EventLoop& pool = kind == JobKind::sync ? threads_.disk : threads_.compute;
    pool.post([self = shared_from_this(), kind, work = std::move(work),
               done = std::move(done)]() mutable {
        const Time started = steadyNow();
        // What the work holds, such as the folder's lock, must be gone before the room ends.
        std::exchange(work, {})();
        if (kind == JobKind::sync) self->meters_.synced(steadyNow() - started);
        if (self->finishedJobs_.leave(done)) return;
        self->visit([done = std::move(done)](Room& /*room*/, Time now) { done(now); });
    });
}

void RoomRunner::log(LogLevel level, Tick tick, std::string_view message) {
    log_.write(level, {name_, tick}, message);
}

void RoomRunner::notePing(ConnectionId connection, Time now) {
    const auto found = peers_.find(connection);
    if (found != peers_.end()) found->second.plan.notePing(now);
}

bool RoomRunner::onFrame(Connection& connection, protocol::ByteView frame) {
    const auto found = peers_.find(connection.id());
    if (found != peers_.end()) found->second.plan.noteFrame();
    if (room_) room_->receive(connection.id(), frame, steadyNow());
    return true;
}

void RoomRunner::onDrained(Connection& connection) {
    if (room_) room_->drained(connection.id(), steadyNow());
    if (!unflushed_.empty()) afterEvent();
}

void RoomRunner::onEnded(Connection& connection, const std::string& malformed) {
    if (!room_) return;
    room_->disconnected(connection.id(), steadyNow(), malformed);
    peers_.erase(connection.id());
    publishInfo();
    afterEvent();
}

void RoomRunner::wake() {
    timerSetFor_.reset();
    if (!room_) return;
    const BusyScope busy(busySince_);
    collect();
    const Tick before = room_->world().tick();
    const Time started = steadyNow();
    room_->wake(started, lastTickTime_ > heavyTickTime ? 1 : maxBurstTicks);
    if (const Tick ticks = room_->world().tick() - before; ticks > 0) {
        lastTickTime_ = (steadyNow() - started) / ticks;
        meters_.tookTicks(ticks, lastTickTime_);
        slowTicks_ = lastTickTime_ > maxTickTime_ ? slowTicks_ + 1 : 0;
    }
    if (slowTicks_ >= maxSlowTicks) {
        slowTicks_ = 0;
        room_->setPaused(true, "its ticks take longer than the server allows", steadyNow());
    }
    takeJobs(steadyNow());
    publishInfo();
    planReads(started);
    afterEvent();
}

void RoomRunner::collect() {
    collecting_ = true;
    try {
        for (const std::shared_ptr<Connection>& connection : deferred_) connection->collect();
    } catch (const std::exception& error) {
        // The tick must go on, since nothing else would set the timer again.
        log(LogLevel::error, room_->world().tick(), error.what());
    }
    collecting_ = false;
}

void RoomRunner::planReads(Time now) {
    const Optional<Time> tick = room_->nextRealTimeTick();
    deferred_.clear();
    for (auto& [id, peer] : peers_) {
        const bool deferred = tick && peer.plan.canWait(now, *tick);
        if (deferred != peer.deferred) peer.connection->deferReads(deferred);
        peer.deferred = deferred;
        if (deferred) deferred_.push_back(peer.connection);
    }
}

void RoomRunner::takeJobs(Time now) {
    const Optional<Time> tick = room_->nextRealTimeTick();
    jobsWait_ = !strict_ && tick && *tick <= now + ReadPlan::maxWait;
    for (const FinishedJobs::Done& done : finishedJobs_.take(jobsWait_)) done(now);
}

void RoomRunner::afterEvent() {
    if (collecting_) return;
    if (jobsWait_ && room_ && !room_->nextRealTimeTick()) {
        takeJobs(steadyNow());
        publishInfo();
    }
    for (const std::shared_ptr<Connection>& connection : unflushed_) connection->flush();
    unflushed_.clear();
    if (!room_) return;
    const Optional<Time> tick = room_->nextRealTimeTick();
    if (!tick && !deferred_.empty()) planReads(steadyNow());
    if (room_->finished()) {
        publishInfo();
        timer_.cancel();
        room_.reset();
        onEnded_();
        return;
    }
    Optional<Time> next = room_->nextWake();
    // A heartbeat or a sync that is due just before a tick shares its wake-up and its writes.
    if (next && tick && *next >= *tick - ReadPlan::maxWait) next = tick;
    // A timer that is set too early only wakes the room for nothing, so it is left alone.
    if (next && (!timerSetFor_ || *next < *timerSetFor_)) {
        timerSetFor_ = next;
        timer_.set(std::max(*next, Time{}), [self = shared_from_this()] { self->wake(); });
    }
}

}  // namespace pawl::server

#include "net/lane/lane_stream.hpp"

namespace pawl::server {
namespace {

protocol::Lane::Micros laneMicros(Time time) {
    return std::chrono::duration_cast<std::chrono::microseconds>(time).count();
}

}  // namespace

class LaneEnd::Joined final : public Stream {
public:
    explicit Joined(std::shared_ptr<LaneEnd> end) : end_(std::move(end)) {}

    void open(const Strand& strand, Done done) override {
        end_->stream_->open(strand, std::move(done));
    }
    void readSome(std::span<std::uint8_t> into, const Strand& /*strand*/, Done done) override {
        end_->read({into, std::move(done)});
    }
    void writeAll(protocol::ByteView bytes, const Strand& strand, Done done) override {
        end_->stream_->writeAll(bytes, strand, std::move(done));
        end_->wrote(bytes);
    }
    std::size_t writeNow(protocol::ByteView bytes) override {
        const std::size_t taken = end_->stream_->writeNow(bytes);
        if (taken > 0) end_->wrote(bytes.first(taken));
        return taken;
    }
    void endWriting() override { end_->stream_->endWriting(); }
    void close() override {
        end_->leave();
        end_->timer_.cancel();
        end_->stream_->close();
    }

private:
    std::shared_ptr<LaneEnd> end_;
};

LaneEnd::LaneEnd(std::shared_ptr<LaneTable> table, LaneId id, const Strand& strand,
                 std::uint64_t readBytes)
    : table_(std::move(table)), id_(id), strand_(strand), timer_(strand), lane_(0, readBytes) {}

LaneEnd::~LaneEnd() {
    leave();
}

std::unique_ptr<Stream> LaneEnd::join(std::unique_ptr<Stream> stream,
                                      std::unique_ptr<SecurePath> path) {
    stream_ = std::move(stream);
    path_ = std::move(path);
    table_->add(id_, [weak = weak_from_this(), strand = strand_] {
        strand.post([weak] {
            if (const auto self = weak.lock()) self->takePackets();
        });
    });
    return std::make_unique<Joined>(shared_from_this());
}

void LaneEnd::leave() {
    if (!path_) return;
    path_.reset();
    table_->remove(id_);
    count(false);
}

void LaneEnd::sendPacket(const Route& to, protocol::ByteView packet) {
    if (to == proven_ || credit_.spend(to, packet.size())) {
        table_->send(to, packet);
    } else {
        ++table_->counters().droppedUnproven;
    }
}

void LaneEnd::prove(const Route& route) {
    if (route == proven_) return;
    if (proven_) ++table_->counters().addressChanges;
    proven_ = route;
    table_->prove(id_, route);
}

void LaneEnd::deliver(protocol::ByteView datagram) {
    const protocol::ByteView fresh = lane_.fromDatagram(datagram, laneMicros(steadyNow()));
    unread_.insert(unread_.end(), fresh.begin(), fresh.end());
}

void LaneEnd::read(Read wanted) {
    if (!unread_.empty() || streamEnded_) {
        strand_.post([self = shared_from_this(), wanted = std::move(wanted)]() mutable {
            self->finishRead(wanted);
        });
        return;
    }
    if (const std::shared_ptr<Read> waiting = waiting_.lock()) {
        *waiting = std::move(wanted);
        return;
    }
    auto waiting = std::make_shared<Read>(std::move(wanted));
    waiting_ = waiting;
    stream_->readSome(
        incoming_, strand_, [self = shared_from_this(), waiting](Optional<std::size_t> got) {
            self->waiting_.reset();
            self->streamEnded_ = !got;
            const protocol::ByteView fresh =
                self->lane_.fromStream(std::span(self->incoming_).first(got.value_or(0)));
            self->unread_.insert(self->unread_.end(), fresh.begin(), fresh.end());
            self->finishRead(*waiting);
            self->pump(steadyNow());
        });
}

void LaneEnd::finishRead(Read& wanted) {
    if (!wanted.done) return;
    Read taken = std::exchange(wanted, {});
    if (unread_.empty()) {
        streamEnded_ ? taken.done(std::nullopt) : read(std::move(taken));
        return;
    }
    const std::size_t size = std::min(unread_.size(), taken.into.size());
    const auto end = unread_.begin() + static_cast<std::ptrdiff_t>(size);
    std::copy(unread_.begin(), end, taken.into.begin());
    unread_.erase(unread_.begin(), end);
    taken.done(size);
}

void LaneEnd::wrote(protocol::ByteView bytes) {
    const Time now = steadyNow();
    lane_.wrote(bytes, laneMicros(now));
    pump(now);
}

void LaneEnd::takePackets() {
    if (!path_) return;
    const Time now = steadyNow();
    for (const LaneTable::Arrival& packet : table_->take(id_)) {
        if (packet.route != proven_) credit_.earn(packet.route, packet.bytes.size());
        path_->receive(packet.route, packet.bytes, now);
        lane_.setPathUp(path_->isUp());
    }
    if (const std::shared_ptr<Read> waiting = waiting_.lock(); waiting && !unread_.empty()) {
        finishRead(*waiting);
    }
    pump(steadyNow());
}

void LaneEnd::wake() {
    timerSetFor_.reset();
    const Time now = steadyNow();
    if (path_) path_->wake(now);
    pump(now);
}

void LaneEnd::pump(Time now) {
    if (!path_) return;
    lane_.setPathUp(path_->isUp());
    while (const Optional<Bytes> datagram = lane_.nextDatagram(laneMicros(now))) {
        path_->send(*datagram, now);
    }
    const protocol::LaneState state = lane_.state();
    count(state == protocol::LaneState::active || state == protocol::LaneState::congested);

    Time next = path_->nextWake(now).value_or(Time::max());
    if (const auto due = lane_.nextWake()) {
        next = std::min<Time>(next, std::chrono::microseconds(*due));
    }
    // A timer that is set too early only wakes the lane for nothing, so it is left alone.
    if (next >= timerSetFor_.value_or(Time::max())) return;
    timerSetFor_ = next;
    timer_.set(std::max<Time>(next, now + std::chrono::milliseconds(1)), [weak = weak_from_this()] {
        if (const auto self = weak.lock()) self->wake();
    });
}

void LaneEnd::count(bool up) {
    LaneCounters& totals = table_->counters();
    if (up != std::exchange(countedUp_, up)) up ? ++totals.up : --totals.up;
    const protocol::LaneStatistics latest = lane_.statistics();
    const auto add = [&](LaneCounters::Count& total, auto member) {
        if (latest.*member <= counted_.*member) return;
        total += latest.*member - counted_.*member;
        counted_.*member = latest.*member;
    };
    add(totals.datagramsLost, &protocol::LaneStatistics::datagramsLost);
    add(totals.bytesFirst, &protocol::LaneStatistics::bytesFirst);
    add(totals.backoffs, &protocol::LaneStatistics::backoffs);
}

}  // namespace pawl::server

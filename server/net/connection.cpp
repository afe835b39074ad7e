#include "net/connection.hpp"

#include <algorithm>

namespace pawl::server {
namespace {

constexpr Time lingerTime = std::chrono::seconds(2);
/// A stalled peer gets longer, or it would never learn why it was dropped.
constexpr Time stalledLingerTime = std::chrono::seconds(30);
/// No feed waits for a backlog below this to drain, so the owner need not hear when it has.
constexpr std::size_t clearBacklogBytes = 4096;
constexpr std::size_t maxGatheredBytes = 64 << 10;

}  // namespace

Connection::Connection(ConnectionId id, std::unique_ptr<Stream> stream, Strand strand,
                       std::shared_ptr<std::atomic<std::uint32_t>> open)
    : id_(id), stream_(std::move(stream)), strand_(std::move(strand)), open_(std::move(open)) {
    ++*open_;
}

Connection::~Connection() {
    --*open_;
}

void Connection::start(std::shared_ptr<Owner> owner) {
    owner_ = std::move(owner);
    stream_->open(strand_, [self = shared_from_this()](Optional<std::size_t> opened) {
        if (opened) {
            self->opened_ = true;
            self->read();
        } else {
            self->lost();
        }
    });
}

void Connection::moveTo(Strand strand, std::shared_ptr<Owner> owner, std::size_t maxFrameBytes) {
    strand_ = std::move(strand);
    owner_ = std::move(owner);
    frames_.setMaxFrameBytes(maxFrameBytes);
}

void Connection::read() {
    if (!deliver()) return;
    // It reads on while closing too: unread bytes would turn the close into a reset, and a reset
    // can overtake the Goodbye.
    stream_->readSome(incoming_, strand_, [self = shared_from_this()](Optional<std::size_t> got) {
        if (!got) {
            self->lost();
            return;
        }
        if (self->owner_) self->frames_.feed(std::span(self->incoming_).first(*got));
        self->read();
    });
}

void Connection::deferReads(bool deferred) {
    if (intake_) intake_->setDeferred(deferred);
}

void Connection::collect() {
    if (intake_) intake_->collect();
}

bool Connection::deliver() {
    const std::shared_ptr<Owner> owner = owner_;
    while (owner_) {
        Optional<protocol::ByteView> frame;
        try {
            frame = frames_.next();
        } catch (const Error& error) {
            owner->onEnded(*this, error.what());
        }
        if (!frame) break;
        if (!owner->onFrame(*this, *frame)) return false;
    }
    if (owner) owner->onFramesDone();
    return true;
}

void Connection::send(Frame frame) {
    backlogBytes_ += frame->size();
    queue_.push_back(std::move(frame));
}

bool Connection::flushAtOnce() {
    if (backlogBytes_ >= clearBacklogBytes) return false;
    std::array<std::uint8_t, clearBacklogBytes> buffer;
    auto* end = buffer.begin();
    for (const Frame& frame : queue_) end = std::ranges::copy(*frame, end).out;
    const std::size_t taken = stream_->writeNow({buffer.begin(), end});
    if (taken == 0) return false;
    queue_.clear();
    backlogBytes_ -= taken;
    if (backlogBytes_ == 0) return true;
    queue_.push_back(std::make_shared<const Bytes>(buffer.begin() + taken, end));
    return false;
}

void Connection::flush() {
    if (writing_ || queue_.empty() || (owner_ && flushAtOnce())) return;
    // The first frame is written from where it is, unless others fit into the same write.
    Frame first = std::move(queue_.front());
    queue_.pop_front();
    std::span<const std::uint8_t> bytes = *first;
    gathered_.clear();
    while (!queue_.empty() && bytes.size() + queue_.front()->size() <= maxGatheredBytes) {
        if (gathered_.empty()) gathered_ = *first;
        gathered_.insert(gathered_.end(), queue_.front()->begin(), queue_.front()->end());
        queue_.pop_front();
        bytes = gathered_;
    }
    writing_ = true;
    stream_->writeAll(bytes, strand_,
                      [self = shared_from_this(), first](Optional<std::size_t> sent) {
                          self->backlogBytes_ -= sent.value_or(0);
                          self->written(sent.has_value());
                      });
}

void Connection::written(bool succeeded) {
    writing_ = false;
    if (!succeeded) {
        lost();
        return;
    }
    if (const std::shared_ptr<Owner> owner = owner_) {
        owner->onDrained(*this);
    } else if (queue_.empty()) {
        stream_->endWriting();
    }
    flush();
}

void Connection::close() {
    if (!owner_) return;
    owner_.reset();
    deferReads(false);
    linger_.emplace(strand_).set(
        steadyNow() + (backlogBytes_ > maxGatheredBytes ? stalledLingerTime : lingerTime),
        [self = shared_from_this()] { self->abort(); });
    flush();
    if (!writing_) stream_->endWriting();
}

void Connection::abort() {
    owner_.reset();
    queue_.clear();
    if (linger_) linger_->cancel();
    stream_->close();
}

void Connection::lost() {
    const std::shared_ptr<Owner> owner = owner_;
    abort();
    if (owner) owner->onEnded(*this, {});
}

}  // namespace pawl::server

#include "core/history.hpp"

#include "pawl/protocol/codec.hpp"

namespace pawl::server {
namespace {

/// A smaller tick fits in one packet, so it is not worth compressing.
constexpr std::size_t leastCompressedBytes = 1400;

std::size_t bytesOf(const Frame& frame) {
    return frame ? frame->size() : 0;
}

}  // namespace

Frame makeFrame(const wire::ServerMessage& message) {
    return std::make_shared<const Bytes>(wire::encodeServerFrame(message));
}

History::History(wire::Checkpoint start, std::uint32_t keyframeTicks, const RoomLimits& limits)
    : keyframeTicks_(keyframeTicks),
      maxTicks_(limits.historyTicks),
      maxBytes_(limits.historyBytes),
      first_(start.tick),
      entries_{{start.hash, nullptr}} {}

void History::add(std::uint64_t hash, std::vector<Command> commands) {
    const Tick tick = last() + 1;
    Frame frame;
    if (!commands.empty()) {
        frame = makeFrame(wire::TickUpdate{tick, hash, std::move(commands), isKeyframeTick(tick)});
        bytes_ += frame->size();
    }
    entries_.push_back({hash, std::move(frame)});
    trim();
}

void History::addKeyframe(Keyframe keyframe) {
    if (!keyframes_.empty() && keyframes_.back().tick == keyframe.tick) return;
    // Two are kept, so a desync that is reported just after a keyframe still has one before it.
    if (keyframes_.size() == 2) keyframes_.pop_front();
    keyframes_.push_back(std::move(keyframe));
}

void History::trim() {
    while (!keyframes_.empty() && first_ < keyframes_.front().tick &&
           (entries_.size() > maxTicks_ || bytes_ > maxBytes_)) {
        bytes_ -= bytesOf(entries_.front().frame) + bytesOf(entries_.front().compressed);
        entries_.pop_front();
        ++first_;
    }
}

Optional<std::uint64_t> History::hashAt(Tick tick) const {
    if (tick < first_ || tick > last()) return std::nullopt;
    return entries_[tick - first_].hash;
}

Frame History::update(Tick tick) {
    const Entry& entry = entries_.at(tick - first_);
    if (entry.frame) return entry.frame;
    if (tick != emptyTick_) {
        emptyFrame_ = makeFrame(wire::TickUpdate{tick, entry.hash, {}, isKeyframeTick(tick)});
        emptyTick_ = tick;
    }
    return emptyFrame_;
}

Frame History::smallestUpdate(Tick tick) {
    Entry& entry = entries_.at(tick - first_);
    if (bytesOf(entry.frame) < leastCompressedBytes) return update(tick);
    if (!entry.compressed) {
        const auto message = std::span(*entry.frame).subspan(protocol::framePrefixBytes);
        entry.compressed = makeFrame(wire::compressTick({tick, entry.hash}, message));
        bytes_ += entry.compressed->size();
    }
    return entry.compressed->size() < entry.frame->size() ? entry.compressed : entry.frame;
}

const History::Keyframe* History::keyframeBefore(Tick tick) const {
    const Keyframe* found = nullptr;
    for (const Keyframe& keyframe : keyframes_) {
        if (keyframe.tick < tick || (keyframe.tick == tick && !found)) found = &keyframe;
    }
    return found;
}

}  // namespace pawl::server

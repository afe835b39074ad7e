#include "core/history.hpp"

#include <utility>

#include "pawl/protocol/codec.hpp"

namespace pawl::server {
namespace {

/// A smaller tick fits in one packet, so it is not worth compressing.
constexpr std::size_t leastCompressedBytes = 1400;
/// A larger tick is mostly definitions, whose repeats zstd finds and packing does not.
constexpr std::size_t mostPackedBytes = 8 << 10;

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
      lastWithCommands_(start.tick),
      entries_{{start.hash}} {}

std::size_t History::Entry::bytes() const {
    return bytesOf(commands) + changes.size() + bytesOf(compressed);
}

void History::add(std::uint64_t hash, std::vector<Command> commands, Bytes packed) {
    Entry entry{hash};
    if (!commands.empty()) {
        lastWithCommands_ = last() + 1;
        // The bound counts sizes, so spare capacity would be memory that it misses.
        packed.shrink_to_fit();
        if (packed.size() <= mostPackedBytes) {
            entry.changes = protocol::packChanges(commands, lastWithCommands_, recentInputs_);
            entry.changes.shrink_to_fit();
        }
        entry.commands = std::make_shared<const Bytes>(std::move(packed));
    }
    bytes_ += entry.bytes();
    entries_.push_back(std::move(entry));
    lastCommands_ = std::move(commands);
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
        bytes_ -= entries_.front().bytes();
        entries_.pop_front();
        ++first_;
    }
}

Optional<std::uint64_t> History::hashAt(Tick tick) const {
    if (tick < first_ || tick > last()) return std::nullopt;
    return entries_[tick - first_].hash;
}

std::shared_ptr<const Bytes> History::commandsOf(Tick tick) const {
    return entries_.at(tick - first_).commands;
}

Optional<wire::PackedTick> History::packed(Tick tick, Tick start) const {
    const Entry& entry = entries_.at(tick - first_);
    if (bytesOf(entry.commands) > mostPackedBytes) return std::nullopt;
    wire::PackedTick packed{entry.hash, isKeyframeTick(tick)};
    if (!entry.changes.empty() && tick - start > protocol::RecentInputs::reachTicks) {
        packed.commands = entry.changes;
    } else if (entry.commands) {
        packed.commands = *entry.commands;
    }
    return packed;
}

Frame History::update(Tick tick) {
    MadeUpdate& made = madeUpdates_[tick % madeUpdates_.size()];
    if (made.frame && made.tick == tick) return made.frame;
    const Entry& entry = entries_.at(tick - first_);
    wire::TickUpdate update{tick, entry.hash, {}, isKeyframeTick(tick)};
    if (tick == last()) update.commands = std::exchange(lastCommands_, {});
    if (update.commands.empty() && entry.commands) {
        update.commands = protocol::unpackCommands(*entry.commands);
    }
    made = {tick, makeFrame(std::move(update))};
    return made.frame;
}

Frame History::smallestUpdate(Tick tick) {
    Entry& entry = entries_.at(tick - first_);
    if (entry.compressed) return entry.compressed;
    Frame plain = update(tick);
    if (plain->size() < leastCompressedBytes) return plain;
    const auto message = std::span(*plain).subspan(protocol::framePrefixBytes);
    Frame compressed = makeFrame(wire::compressTick({tick, entry.hash}, message));
    entry.compressed = compressed->size() < plain->size() ? compressed : plain;
    bytes_ += entry.compressed->size();
    return entry.compressed;
}

const History::Keyframe* History::keyframeBefore(Tick tick) const {
    const Keyframe* found = nullptr;
    for (const Keyframe& keyframe : keyframes_) {
        if (keyframe.tick < tick || (keyframe.tick == tick && !found)) found = &keyframe;
    }
    return found;
}

}  // namespace pawl::server

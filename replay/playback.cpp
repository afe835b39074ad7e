#include "pawl/replay/playback.hpp"

#include <algorithm>
#include <utility>

#include "pawl/protocol/snapshot.hpp"

namespace pawl::replay {

using namespace protocol;

namespace {

constexpr Tick ticksBetweenSaves = 60;
constexpr std::size_t maxSaves = 64;
/// Over all saved worlds: bodies, shapes, joints and contacts, of a few hundred bytes each.
constexpr std::size_t maxSavedItems = 500'000;

std::size_t savesAllowed(const Counts& counts) {
    const std::size_t items =
        std::size_t{1} + counts.bodies + counts.shapes + counts.joints + counts.contacts;
    return std::clamp<std::size_t>(maxSavedItems / items, 2, maxSaves);
}

/// Ends at the next keyframe.
EntrySource restOfSegment(JournalReader& reader) {
    return [&reader] {
        std::optional<JournalEntry> entry = reader.next();
        return entry && std::holds_alternative<TickRecord>(*entry) ? std::move(entry)
                                                                   : std::nullopt;
    };
}

}  // namespace

Playback::Playback(std::shared_ptr<JournalReader> journal)
    : journal_(std::move(journal)), keyframes_(journal_->keyframeTicks()) {
    seek(keyframes_.at(0));
}

Playback::Playback(std::shared_ptr<JournalReader> journal, Tick start)
    : journal_(std::move(journal)), keyframes_(journal_->keyframeTicks()) {
    if (keyframes_.empty()) throw Error(ErrorCode::corrupt, "the journal has no whole keyframe");
    seek(start);
}

void Playback::reopen(std::shared_ptr<JournalReader> journal) {
    std::vector<Tick> keyframes = journal->keyframeTicks();
    if (keyframes.empty()) throw Error(ErrorCode::corrupt, "the journal has no whole keyframe");
    // A new keyframe may take the place of ticks that were saved.
    if (keyframes != keyframes_) saved_.clear();
    keyframes_ = std::move(keyframes);
    journal_ = std::move(journal);
    segment_.reset();
}

// Keyframes need not ascend: a replica that was ahead of its server starts again further back.
std::size_t Playback::segmentOf(Tick tick) const {
    std::size_t index = keyframes_.size() - 1;
    while (index > 0 && keyframes_[index] > tick) --index;
    return index;
}

Optional<Tick> Playback::nextKeyframe(Tick after) const {
    const std::size_t next = segmentOf(after) + 1;
    return next < keyframes_.size() ? Optional<Tick>(keyframes_[next]) : std::nullopt;
}

Keyframe Playback::openSegment(Tick tick) {
    segment_.reset();
    journal_->seek(tick);
    Optional<JournalEntry> entry = journal_->next();
    if (!entry) throw Error(ErrorCode::corrupt, "the journal has no whole keyframe");
    Keyframe keyframe = std::get<Keyframe>(std::move(*entry));
    revision_ = keyframe.revision;
    return keyframe;
}

void Playback::seek(Tick tick) {
    const auto after = saved_.upper_bound(tick);
    const auto nearest = after == saved_.begin() ? saved_.end() : std::prev(after);
    const bool worldIsNearest = nearest == saved_.end() || nearest->first <= world().tick();
    if (segment_ != segmentOf(tick) || world().tick() > tick || !worldIsNearest) {
        const Keyframe keyframe = openSegment(tick);
        World start;
        if (nearest != saved_.end() && nearest->first > keyframe.tick) {
            start.restore(nearest->second);
        } else {
            start = World(decodeSnapshot(keyframe.snapshot));
        }
        for (Tick skipped = keyframe.tick; skipped < start.tick(); ++skipped) journal_->next();
        replayer_ = Replayer(std::move(start), restOfSegment(*journal_));
        segment_ = segmentOf(tick);
    }
    while (world().tick() < tick && step()) {
    }
}

bool Playback::step() {
    // If the read throws or meets a keyframe, the reader no longer follows the world.
    const Optional<std::size_t> segment = std::exchange(segment_, std::nullopt);
    if (!segment || !replayer_.next()) return false;
    segment_ = segment;
    saveIfDue();
    return true;
}

bool Playback::anchor() {
    const Tick tick = world().tick();
    if (segment_ == segmentOf(tick)) return false;
    const std::uint64_t reached = world().hash();
    seek(tick);
    return world().hash() != reached;
}

void Playback::saveIfDue() {
    const Tick tick = world().tick();
    if (tick % ticksBetweenSaves != 0 || segment_ != segmentOf(tick) || saved_.contains(tick)) {
        return;
    }
    world().save(saved_[tick]);
    while (saved_.size() > savesAllowed(world().counts())) {
        const auto last = std::prev(saved_.end());
        const bool firstIsFarther = tick - saved_.begin()->first >= last->first - tick;
        saved_.erase(firstIsFarther ? saved_.begin() : last);
    }
}

}  // namespace pawl::replay

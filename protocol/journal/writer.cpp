#include <utility>

#include "journal/pending.hpp"
#include "journal/record.hpp"
#include "journal/segments.hpp"
#include "pawl/protocol/journal.hpp"

namespace pawl::protocol {
namespace {

constexpr std::size_t segmentsAlwaysKept = 2;

}  // namespace

Bytes encodeRecord(const Keyframe& keyframe) {
    return wrapRecord(RecordKind::keyframe, encode(keyframe));
}

JournalWriter::JournalWriter(Storage& storage, Retention retention)
    : storage_(&storage), retention_(retention), leftoverFiles_(listPending(storage)) {
    const std::vector<SegmentName> segments = listSegments(storage);
    if (segments.empty()) {
        return;
    }
    const SegmentName& last = segments.back();
    nextNumber_ = last.number + 1;
    if (leftoverFiles_.empty()) {
        return;
    }
    Tick lastTick = last.tick;
    JournalReader reader(storage.read(last.file), storage.pathOf(last.file));
    while (const std::optional<JournalEntry> entry = reader.next()) {
        lastTick = tickOf(*entry);
    }
    for (const TickRecord& tick : PendingFiles(storage).after(lastTick).ticks) {
        const Bytes record = encodeRecord(tick);
        leftoverTicks_.insert(leftoverTicks_.end(), record.begin(), record.end());
    }
    segment_.emplace(storage, last.file, storage.size(last.file));
}

void JournalWriter::removeAbandoned() {
    if (!abandoned_.empty()) {
        storage_->remove(abandoned_);
        abandoned_.clear();
    }
}

// Old pending files must go before a new tick is written, since one may hold that tick's number.
void JournalWriter::absorbLeftovers() {
    if (segment_ && !leftoverTicks_.empty()) {
        segment_->append(leftoverTicks_);
        leftoverTicks_ = Bytes();
    }
    for (; !leftoverFiles_.empty(); leftoverFiles_.pop_back()) {
        sync();
        storage_->remove(leftoverFiles_.back());
    }
}

void JournalWriter::startSegment(Tick tick, ByteView keyframe) {
    absorbLeftovers();
    // Else a power cut could keep the new segment and lose the end of the old.
    sync();
    abandoned_ = segmentFile(nextNumber_, tick);
    storage_->append(abandoned_, keyframe);
    storage_->sync(abandoned_);
    segment_.emplace(*storage_, std::exchange(abandoned_, {}), keyframe.size());
    ++nextNumber_;
    keyframeBytes_ = keyframe.size();
    try {
        applyRetention();
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the next segment tries again.
    }
}

AppendFile& JournalWriter::segment() {
    if (!segment_ || keyframeBytes_ == 0) {
        throw Error(ErrorCode::invalid, "a journal must start with a keyframe");
    }
    AppendFile& file = *segment_;
    removeAbandoned();
    return file;
}

void JournalWriter::sync() {
    removeAbandoned();
    if (segment_) {
        segment_->sync();
    }
}

void JournalWriter::applyRetention() {
    if (retention_.ticks == 0 && retention_.bytes == 0) {
        return;
    }
    const std::vector<SegmentName> segments = listSegments(*storage_);
    std::uint64_t bytes = 0;
    for (const SegmentName& segment : segments) {
        bytes += storage_->size(segment.file);
    }
    for (std::size_t i = 0; i + segmentsAlwaysKept < segments.size(); ++i) {
        const Tick end = segments[i + 1].tick;
        const Tick newest = segments.back().tick;
        const bool tooOld =
            retention_.ticks != 0 && end <= newest && newest - end >= retention_.ticks;
        const bool tooBig = retention_.bytes != 0 && bytes > retention_.bytes;
        if (!tooOld && !tooBig) {
            break;
        }
        bytes -= storage_->size(segments[i].file);
        storage_->remove(segments[i].file);
    }
}

}  // namespace pawl::protocol

#include "core/room_journal.hpp"

#include "pawl/protocol/snapshot.hpp"

namespace pawl::server {
namespace {

using namespace std::chrono_literals;

// Half of the promised second, which leaves the other half to the disk.
constexpr Time usualSyncDelay = 500ms;
constexpr Time unwatchedSyncDelay = 10s;
constexpr Time retryDelay = 1s;
constexpr Tick maxUnsafeTicks = 120;
constexpr std::size_t maxQueuedBytes = 8 << 20;

}  // namespace

void RoomJournal::KeyframeJob::pack() {
    if (!world) return;
    keyframe.snapshot = protocol::encodeSnapshot(world->open().image());
    record = protocol::encodeRecord(keyframe);
    world.reset();
}

RoomJournal::RoomJournal(Timeline& timeline, RoomJobs& jobs, RoomReport& report,
                         std::shared_ptr<protocol::Storage> storage, const RoomSettings& settings)
    : timeline_(timeline),
      jobs_(jobs),
      report_(report),
      disk_(std::make_shared<Disk>(
          std::move(storage), protocol::Retention{settings.retainTicks, settings.retainBytes})),
      strict_(settings.durability == Durability::strict),
      written_(timeline.world().tick()) {}

void RoomJournal::open(protocol::Keyframe header, Time now) {
    addKeyframe(std::move(header));
    std::string error;
    try {
        KeyframeJob& job = *queue_.front().keyframe;
        job.pack();
        disk_->writer.startSegment(job.keyframe.tick, job.record);
    } catch (const Error& thrown) {
        error = thrown.what();
    }
    finishKeyframe(now, error);
}

void RoomJournal::add(const protocol::TickRecord& record, protocol::ByteView packedCommands) {
    const Bytes bytes = protocol::encodeRecord(record, packedCommands);
    if (queue_.empty()) queue_.emplace_back();
    Item& item = queue_.back();
    item.tick = record.sealed.tick;
    item.records.insert(item.records.end(), bytes.begin(), bytes.end());
    queuedBytes_ += bytes.size();
    bytesSinceKeyframe_ += bytes.size();
    if (!record.sealed.commands.empty()) lastCommands_ = item.tick;
}

void RoomJournal::addKeyframe(protocol::Keyframe header) {
    lastKeyframe_ = header.tick;
    bytesSinceKeyframe_ = 0;
    // A queued keyframe with no tick after it is replaced by this one, unless it has been started.
    const bool lastIsRunning = phase_ != KeyframePhase::none && queue_.size() == 1;
    if (!queue_.empty() && queue_.back().records.empty() && !lastIsRunning) queue_.pop_back();
    auto job =
        std::make_shared<KeyframeJob>(KeyframeJob{std::move(header), WorldCopy(timeline_.world())});
    queue_.push_back({.keyframe = std::move(job), .keyframeNumber = ++keyframesAdded_});
}

void RoomJournal::pump(Time now, bool unwatched) {
    if (!error_.empty() && now < retryAt_) return;
    try {
        writeSegment(now);
        if (!unwatched) writePending(now);
    } catch (const Error& error) {
        fail(now, error.what());
        return;
    }
    const bool keyframeWaits = !queue_.empty() && phase_ == KeyframePhase::none;
    if (keyframeWaits && queue_.front().keyframe->world) startPacking();

    if (dirtySince_) {
        const bool canWait = unwatched && lastCommands_ <= durable_;
        syncDelay_ = std::min(syncDelay_, strict_   ? Time{}
                                          : canWait ? unwatchedSyncDelay
                                                    : usualSyncDelay);
    }
    if (syncRunning_ || phase_ == KeyframePhase::writing) return;
    // A keyframe goes ahead of a sync, unless the disk is in trouble and may never take it.
    const bool syncFirst = dirtySince_ && !error_.empty();
    if (keyframeWaits && phase_ == KeyframePhase::none && !syncFirst) {
        startKeyframe();
    } else if (syncFirst || (dirtySince_ && now >= *dirtySince_ + syncDelay_)) {
        startSync(now);
    }
}

Optional<Time> RoomJournal::nextPump() const {
    if (syncRunning_ || phase_ == KeyframePhase::writing) return std::nullopt;
    if (!error_.empty()) {
        return phase_ == KeyframePhase::none ? Optional<Time>(retryAt_) : std::nullopt;
    }
    if (dirtySince_) return *dirtySince_ + std::min(syncDelay_, unwatchedSyncDelay);
    return std::nullopt;
}

bool RoomJournal::congested() const {
    constexpr std::size_t maxQueuedKeyframes = 3;  // Each holds a copy of the world.
    return !error_.empty() || timeline_.last() - safe() >= maxUnsafeTicks ||
           queuedBytes_ >= maxQueuedBytes || queue_.size() >= maxQueuedKeyframes;
}

void RoomJournal::writeSegment(Time now) {
    if (queue_.empty() || queue_.front().keyframe) return;
    const Item& item = queue_.front();
    disk_->writer.append(item.records);
    noteWritten(item.tick, now);
    if (item.pending) spentFiles_.push_back(item.pending->name());
    queuedBytes_ -= item.records.size();
    queue_.pop_front();
}

void RoomJournal::writePending(Time now) {
    for (Item& item : queue_) {
        if (item.records.empty() || item.tick <= written_) continue;
        if (!item.pending) {
            item.pending = std::make_shared<protocol::AppendFile>(
                protocol::openPendingFile(*disk_->storage, item.keyframe->keyframe.tick));
        }
        item.pending->append(std::span(item.records).subspan(item.pending->size()));
        noteWritten(item.tick, now);
    }
}

void RoomJournal::noteWritten(Tick tick, Time now) {
    written_ = std::max(written_, tick);
    dirtySince_ = dirtySince_.value_or(now);
}

void RoomJournal::startPacking() {
    phase_ = KeyframePhase::packing;
    jobs_.offload(
        JobKind::compute, [job = queue_.front().keyframe] { job->pack(); },
        [this](Time now, const std::string& error) {
            phase_ = KeyframePhase::none;
            if (!error.empty()) fail(now, error);
        });
}

void RoomJournal::startKeyframe() {
    phase_ = KeyframePhase::writing;
    jobs_.offload(
        JobKind::sync,
        [job = queue_.front().keyframe, disk = disk_, spent = spentFiles_] {
            disk->writer.sync();
            for (const std::string& file : spent) disk->storage->remove(file);
            disk->writer.startSegment(job->keyframe.tick, job->record);
        },
        [this](Time now, const std::string& error) { finishKeyframe(now, error); });
}

void RoomJournal::finishKeyframe(Time now, const std::string& error) {
    phase_ = KeyframePhase::none;
    if (!error.empty()) {
        fail(now, error);
        return;
    }
    Item& item = queue_.front();
    protocol::Keyframe& keyframe = item.keyframe->keyframe;
    durable_ = std::max(durable_, keyframe.tick);
    keyframesDone_ = item.keyframeNumber;
    timeline_.history().addKeyframe(
        {keyframe.tick, std::make_shared<const Bytes>(std::move(keyframe.snapshot))});
    item.keyframe.reset();
    if (item.records.empty()) queue_.pop_front();
    spentFiles_.clear();
    if (durable_ == written_) {
        dirtySince_.reset();
        syncDelay_ = Time::max();
    }
    recover();
}

void RoomJournal::startSync(Time started) {
    std::vector<std::pair<std::shared_ptr<protocol::AppendFile>, protocol::OpenSync>> files;
    const auto take = [&](const std::shared_ptr<protocol::AppendFile>& file) {
        // After a failed sync this writes the data again, which can fail too.
        if (file && !file->isSynced()) files.emplace_back(file, file->beginSync());
    };
    try {
        take({disk_, &disk_->writer.segment()});
        for (const Item& item : queue_) take(item.pending);
    } catch (const Error& error) {
        fail(started, error.what());
        return;
    }
    syncRunning_ = true;
    dirtySince_.reset();
    syncDelay_ = Time::max();
    jobs_.offload(
        JobKind::sync,
        [disk = disk_, files, spent = spentFiles_] {
            for (const auto& [file, open] : files) disk->storage->sync(open.file);
            for (const std::string& file : spent) disk->storage->remove(file);
        },
        [this, files, spent = std::ssize(spentFiles_), tick = written_](Time now,
                                                                        const std::string& error) {
            syncRunning_ = false;
            for (const auto& [file, open] : files) file->finishSync(open, error.empty());
            if (!error.empty()) {
                dirtySince_ = now;
                fail(now, error);
                return;
            }
            durable_ = tick;
            spentFiles_.erase(spentFiles_.begin(), spentFiles_.begin() + spent);
            if (queue_.empty()) recover();
        });
}

void RoomJournal::fail(Time now, const std::string& error) {
    if (error_.empty()) {
        report_.log(LogLevel::error, "paused, since the journal cannot be written: " + error);
    }
    error_ = error;
    retryAt_ = now + retryDelay;
}

void RoomJournal::recover() {
    if (!error_.empty()) report_.log(LogLevel::info, "the journal can be written again");
    error_.clear();
}

}  // namespace pawl::server

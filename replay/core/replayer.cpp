#include "pawl/replay/replayer.hpp"

#include "pawl/protocol/snapshot.hpp"

namespace pawl::replay {

Replayer::Replayer(EntrySource source, Execution execution)
    : source_(std::move(source)), execution_(execution) {}

Replayer::Replayer(World start, EntrySource source)
    : source_(std::move(source)),
      world_(std::move(start)),
      revision_(simulationRevision),
      recordedHash_(world_.hash()) {}

bool Replayer::next() {
    std::optional<protocol::JournalEntry> entry = source_();
    if (!entry) {
        return false;
    }
    entry_ = std::move(entry);
    result_ = nullptr;
    anchored_ = false;
    if (const protocol::TickRecord* tick = record()) {
        if (!revision_) {
            throw Error(ErrorCode::invalid, "a replay must start with a keyframe");
        }
        result_ = &world_.advance(tick->sealed.commands);
        recordedHash_ = tick->sealed.hash;
    } else {
        take(*keyframe());
    }
    return true;
}

void Replayer::take(const protocol::Keyframe& keyframe) {
    anchored_ = keyframe.restart || revision_ != simulationRevision ||
                keyframe.revision != simulationRevision;
    if (anchored_) {
        world_ = World(protocol::decodeSnapshot(keyframe.snapshot), execution_);
    }
    revision_ = keyframe.revision;
    recordedHash_ = keyframe.hash;
}

bool Replayer::runTo(Tick tick) {
    while (world_.tick() < tick) {
        if (!next()) {
            return false;
        }
    }
    return true;
}

const protocol::Keyframe* Replayer::keyframe() const {
    return entry_ ? std::get_if<protocol::Keyframe>(&*entry_) : nullptr;
}

const protocol::TickRecord* Replayer::record() const {
    return entry_ ? std::get_if<protocol::TickRecord>(&*entry_) : nullptr;
}

}  // namespace pawl::replay

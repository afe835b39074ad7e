// A world that moves to any tick of a journal, forward or back. Its memory does not grow with the
// journal: it holds one segment, and a bounded number of saved worlds near where it has been.
#pragma once

#include <map>

#include "pawl/replay/recording.hpp"

namespace pawl::replay {

class Playback {
public:
    /// Starts at the journal's first tick. Nothing else may use `journal` meanwhile. Throws Error.
    explicit Playback(std::shared_ptr<protocol::JournalReader> journal);
    explicit Playback(Recording journal);
    /// Starts at `start`, so the journal may be damaged before that tick's keyframe.
    Playback(std::shared_ptr<protocol::JournalReader> journal, Tick start);

    /// Goes on with a later state of the same journal, or with a reader that something else has
    /// moved. Call `seek` next.
    void reopen(std::shared_ptr<protocol::JournalReader> journal);

    /// If the journal lacks that tick, it stops at the nearest one before, or else at the first.
    void seek(Tick tick);
    /// Takes the next tick of the open segment. False at the segment's end: call `anchor` after
    /// each step to go on into the next one.
    bool step();
    /// Opens the segment that starts at this tick, if one does. True if its keyframe holds a
    /// different world than the steps led to.
    bool anchor();

    [[nodiscard]] const World& world() const { return replayer_.world(); }
    /// What the last `step` applied and gave. Call them only after it returned true, and before the
    /// playback moves again.
    [[nodiscard]] const protocol::SealedTick& sealed() const { return replayer_.record()->sealed; }
    [[nodiscard]] const TickResult& result() const { return *replayer_.result(); }
    [[nodiscard]] Optional<Tick> nextKeyframe(Tick after) const;
    /// The open segment is of this build's simulation revision, so its hashes should match.
    [[nodiscard]] bool isCheckable() const { return revision_ == simulationRevision; }

private:
    [[nodiscard]] std::size_t segmentOf(Tick tick) const;
    protocol::Keyframe openSegment(Tick tick);
    void saveIfDue();

    std::shared_ptr<protocol::JournalReader> journal_;
    std::vector<Tick> keyframes_;
    /// The segment that the reader is in. Empty unless its next record follows the world's tick.
    Optional<std::size_t> segment_;
    std::uint32_t revision_ = 0;
    Replayer replayer_{EntrySource()};
    std::map<Tick, SavedWorld> saved_;
};

}  // namespace pawl::replay

// The replay loop: feeds recorded keyframes and ticks to a world. docs/replay.md describes it.
#pragma once

#include "pawl/protocol/journal.hpp"

namespace pawl::replay {

/// As the end of a range: as far as the recording goes.
inline constexpr Tick lastTick = ~Tick{0};

/// Gives the next entry to replay, or nothing at the end.
using EntrySource = std::function<std::optional<protocol::JournalEntry>()>;

/// A tick record steps the world. A keyframe normally only supplies a hash to compare with. It
/// replaces the world if it is the first, if it is marked `restart`, or if it or the one before is
/// of another simulation revision.
class Replayer {
public:
    /// The first entry of `source` must be a keyframe. The world is empty until `next` takes it.
    explicit Replayer(EntrySource source, Execution execution = {});
    /// Goes on from a world that the caller has. `source` gives the entries after its tick.
    Replayer(World start, EntrySource source);

    /// Takes one entry. False at the end. Throws Error on damage.
    bool next();
    /// Goes on until the world is at `tick`, or past it. False if the entries end first.
    bool runTo(Tick tick);

    [[nodiscard]] const World& world() const { return world_; }
    /// Ends the replay, and hands its world over.
    [[nodiscard]] World takeWorld() && { return std::move(world_); }

    // Of the last entry taken. The pointers stand until the next one.

    /// Null unless it was a keyframe.
    [[nodiscard]] const protocol::Keyframe* keyframe() const;
    /// Both are null unless it was a tick.
    [[nodiscard]] const protocol::TickRecord* record() const;
    [[nodiscard]] const TickResult* result() const { return result_; }
    /// It was a keyframe that replaced the world.
    [[nodiscard]] bool anchored() const { return anchored_; }
    /// Of the simulation that recorded it.
    [[nodiscard]] std::uint32_t revision() const { return revision_.value_or(simulationRevision); }
    /// This build has that revision, and so should get the recorded hash.
    [[nodiscard]] bool isCheckable() const { return revision() == simulationRevision; }
    [[nodiscard]] std::uint64_t recordedHash() const { return recordedHash_; }
    [[nodiscard]] bool matches() const { return world_.hash() == recordedHash_; }

private:
    void take(const protocol::Keyframe& keyframe);

    EntrySource source_;
    Execution execution_;
    World world_;
    std::optional<protocol::JournalEntry> entry_;
    const TickResult* result_ = nullptr;
    bool anchored_ = false;
    /// Empty until there is a world.
    std::optional<std::uint32_t> revision_;
    std::uint64_t recordedHash_ = 0;
};

}  // namespace pawl::replay

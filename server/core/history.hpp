// A room's recent past. Every replica reads its ticks from here at its own pace, so a tick is
// packed once and a slow replica costs no memory of its own.
#pragma once

#include <array>
#include <deque>

#include "core/host.hpp"
#include "pawl/protocol/packed.hpp"
#include "pawl/server/room_types.hpp"

namespace pawl::server {

class History {
public:
    struct Keyframe {
        Tick tick = 0;
        std::shared_ptr<const Bytes> snapshot;
    };

    History(wire::Checkpoint start, std::uint32_t keyframeTicks, const RoomLimits& limits);

    /// `packed` is `packCommands` of `commands`.
    void add(std::uint64_t hash, std::vector<Command> commands, Bytes packed);
    void addKeyframe(Keyframe keyframe);

    /// The earliest tick from which a replica can go on.
    [[nodiscard]] Tick first() const { return first_; }
    [[nodiscard]] Tick last() const { return first_ + entries_.size() - 1; }
    /// The last tick that had commands, or else the one that the room started at.
    [[nodiscard]] Tick lastWithCommands() const { return lastWithCommands_; }
    [[nodiscard]] Optional<std::uint64_t> hashAt(Tick tick) const;
    /// Every replica hashes these ticks afresh.
    [[nodiscard]] bool isKeyframeTick(Tick tick) const { return tick % keyframeTicks_ == 0; }
    /// The last keyframe before `tick`, or else the one at `tick`, or else null.
    [[nodiscard]] const Keyframe* keyframeBefore(Tick tick) const;

    // For the rest, `tick` is after `first`.

    /// For `unpackCommands`. Null if it has none.
    [[nodiscard]] std::shared_ptr<const Bytes> commandsOf(Tick tick) const;
    /// For a replica that has been sent every tick after `start`. Nothing for a tick that is large
    /// enough to go by `smallestUpdate`.
    [[nodiscard]] Optional<wire::PackedTick> packed(Tick tick, Tick start) const;
    /// The TickUpdate that makes `tick`.
    Frame update(Tick tick);
    /// The same, but a CompressedTick where that is worth it.
    Frame smallestUpdate(Tick tick);

private:
    struct Entry {
        std::uint64_t hash = 0;
        std::shared_ptr<const Bytes> commands{};
        /// From `packChanges`.
        Bytes changes{};
        /// The smallest form of a large TickUpdate, made when a replica first asks for it.
        Frame compressed{};

        [[nodiscard]] std::size_t bytes() const;
    };

    struct MadeUpdate {
        Tick tick = 0;
        Frame frame;
    };

    void trim();

    std::uint32_t keyframeTicks_;
    std::size_t maxTicks_;
    std::size_t maxBytes_;
    Tick first_;
    Tick lastWithCommands_;
    std::deque<Entry> entries_;
    std::size_t bytes_ = 0;
    std::deque<Keyframe> keyframes_;
    protocol::RecentInputs recentInputs_;
    /// Those of the last tick, so that its TickUpdate needs no unpacking.
    std::vector<Command> lastCommands_;
    /// By tick, modulo their number. Replicas that keep up all ask for the same few.
    std::array<MadeUpdate, 4> madeUpdates_;
};

}  // namespace pawl::server

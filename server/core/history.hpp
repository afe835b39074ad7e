// A room's recent past. Every replica reads its ticks from here at its own pace, so a tick is
// encoded once and a slow replica costs no memory of its own.
#pragma once

#include <deque>

#include "core/host.hpp"
#include "pawl/server/room_types.hpp"

namespace pawl::server {

class History {
public:
    struct Keyframe {
        Tick tick = 0;
        std::shared_ptr<const Bytes> snapshot;
    };

    History(wire::Checkpoint start, std::uint32_t keyframeTicks, const RoomLimits& limits);

    void add(std::uint64_t hash, std::vector<Command> commands);
    void addKeyframe(Keyframe keyframe);

    /// The earliest tick from which a replica can go on.
    [[nodiscard]] Tick first() const { return first_; }
    [[nodiscard]] Tick last() const { return first_ + entries_.size() - 1; }
    [[nodiscard]] Optional<std::uint64_t> hashAt(Tick tick) const;
    /// Every replica hashes these ticks afresh.
    [[nodiscard]] bool isKeyframeTick(Tick tick) const { return tick % keyframeTicks_ == 0; }
    /// The TickUpdate that makes `tick`, which is after `first`.
    Frame update(Tick tick);
    /// The same, but a CompressedTick where that is worth it.
    Frame smallestUpdate(Tick tick);
    /// The last keyframe before `tick`, or else the one at `tick`, or else null.
    [[nodiscard]] const Keyframe* keyframeBefore(Tick tick) const;

private:
    struct Entry {
        std::uint64_t hash = 0;
        /// Null for a tick with no commands, which is cheaper to encode on demand than to keep.
        Frame frame;
        /// Made when a replica first asks for it.
        Frame compressed{};
    };

    void trim();

    std::uint32_t keyframeTicks_;
    std::size_t maxTicks_;
    std::size_t maxBytes_;
    Tick first_;
    std::deque<Entry> entries_;
    std::size_t bytes_ = 0;
    std::deque<Keyframe> keyframes_;
    Tick emptyTick_ = 0;
    Frame emptyFrame_;
};

}  // namespace pawl::server

// A room's world, its recent past, and how much of that past clients may hear of.
#pragma once

#include "core/history.hpp"

namespace pawl::server {

class Timeline {
public:
    Timeline(World world, std::uint32_t keyframeTicks, const RoomLimits& limits)
        : world_(std::move(world)),
          history_({world_.tick(), world_.hash()}, keyframeTicks, limits),
          published_(world_.tick()) {}

    [[nodiscard]] const World& world() const { return world_; }
    [[nodiscard]] History& history() { return history_; }
    [[nodiscard]] const History& history() const { return history_; }
    /// The last tick that was taken whole.
    [[nodiscard]] Tick last() const { return history_.last(); }
    /// The last tick that anyone may hear of. The world runs ahead of it while the disk is busy.
    [[nodiscard]] Tick published() const { return published_; }

    /// The result lasts until this thread advances any room again.
    const TickResult& advance(std::span<const Command> commands) {
        return world_.advance(commands, workspace());
    }
    rules::Turn advance(std::span<const Command> commands, rules::SharedRules& shared,
                        std::vector<Event>& events) {
        return rules::advance(world_, commands, shared, events, &workspace());
    }
    void publishThrough(Tick tick) { published_ = std::max(published_, tick); }

private:
    static Workspace& workspace() {
        thread_local Workspace ofThisThread;
        return ofThisThread;
    }

    World world_;
    History history_;
    Tick published_;
};

}  // namespace pawl::server

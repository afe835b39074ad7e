// Work that a room hands to other threads, such as syncing its journal or encoding a snapshot.
#pragma once

#include "core/host.hpp"

namespace pawl::server {

/// A world that can be handed to another thread.
class WorldCopy {
public:
    explicit WorldCopy(const World& world) { world.save(*saved_); }
    [[nodiscard]] World open() const;

private:
    std::shared_ptr<SavedWorld> saved_ = std::make_shared<SavedWorld>();
};

class RoomJobs {
public:
    using Work = std::function<void()>;
    /// `error` is what the work threw, or empty.
    using Done = std::function<void(Time now, const std::string& error)>;
    /// Runs `body` as one of the room's own events.
    using Enter = std::function<void(Time now, const std::function<void()>& body)>;

    RoomJobs(RoomHost& host, Enter enter) : host_(host), enter_(std::move(enter)) {}

    void offload(JobKind kind, Work work, Done done);
    /// Works on a copy of the world as it is now. The room pays only for a copy of its memory.
    void offloadWithCopy(const World& world, std::function<void(const World&)> work, Done done);
    [[nodiscard]] bool idle() const { return running_ == 0; }

private:
    RoomHost& host_;
    Enter enter_;
    std::size_t running_ = 0;
};

}  // namespace pawl::server

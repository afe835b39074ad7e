// What the parts of a room share.
#pragma once

#include <map>

#include "core/client.hpp"
#include "core/history.hpp"

namespace pawl::server {

/// Streams stop feeding a connection that has this much unsent, so replies and heartbeats never
/// wait behind more.
inline constexpr std::size_t sendWindowBytes = 128 << 10;

wire::Goodbye makeGoodbye(wire::CloseReason reason, std::string message);

class RoomContext {
public:
    using Work = std::function<void()>;
    /// `error` is what the work threw, or empty.
    using Done = std::function<void(Time now, const std::string& error)>;
    /// Runs something as one of the room's own events.
    using Enter = std::function<void(Time now, const std::function<void()>& body)>;

    RoomContext(std::string roomName, RoomHost& roomHost, const RoomLimits& roomLimits,
                World startingWorld, std::uint32_t keyframeTicks, Enter enter);

    void log(LogLevel level, std::string_view message) const;
    void send(const Client& client, const wire::ServerMessage& message) const;
    [[nodiscard]] bool hasRoomFor(const Client& client) const;
    /// The client is closed at the end of the current event, so that loops over `clients` are safe.
    void dismiss(Client& client, wire::CloseReason reason, std::string message);

    void countAnswer(const Outcome& outcome);

    void offload(JobKind kind, Work work, Done done);
    /// Works on a copy of the world as it is now. The room pays only for a copy of its memory.
    void offloadWithWorld(std::function<void(const World&)> work, Done done);
    [[nodiscard]] bool hasJobs() const { return jobs_ > 0; }

    const std::string name;
    RoomHost& host;
    const RoomLimits limits;
    World world;
    History history;
    /// The last tick that anyone may hear of. The world runs ahead of it while the disk is busy.
    Tick published;
    std::map<ConnectionId, Client> clients;
    std::vector<ConnectionId> dismissed;
    RoomCounters counters;

private:
    Enter enter_;
    std::size_t jobs_ = 0;
};

/// A world that can be handed to another thread.
class WorldCopy {
public:
    explicit WorldCopy(const World& world) { world.save(*saved_); }
    [[nodiscard]] World open() const;

private:
    std::shared_ptr<SavedWorld> saved_ = std::make_shared<SavedWorld>();
};

}  // namespace pawl::server

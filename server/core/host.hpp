// All that a room needs from the world outside, apart from its journal. The server implements it
// with sockets and threads, and the tests with fakes, so that a room runs the same under both.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <string_view>

#include "pawl/server/room_types.hpp"
#include "pawl/server/viewer_frames.hpp"

namespace pawl::server {

/// On a steady clock, from any origin.
using Time = std::chrono::nanoseconds;

/// Chosen by the host, and never used twice.
using ConnectionId = std::uint64_t;

enum class JobKind : std::uint8_t {
    /// Waits for the disk, so it must not queue behind computing.
    sync,
    compute,
};

/// None of these may call back into the room before it returns.
class RoomHost {
public:
    RoomHost() = default;
    RoomHost(const RoomHost&) = delete;
    RoomHost(RoomHost&&) = delete;
    RoomHost& operator=(const RoomHost&) = delete;
    RoomHost& operator=(RoomHost&&) = delete;
    virtual ~RoomHost() = default;

    virtual void send(ConnectionId connection, Frame frame) = 0;
    /// The bytes given to `send` that the network has not yet taken.
    [[nodiscard]] virtual std::size_t backlogBytes(ConnectionId connection) const = 0;
    /// Closes once what was sent has gone, or soon if it will not. The room has forgotten it.
    virtual void close(ConnectionId connection) = 0;

    /// Runs `work` away from the room, and later `done` as one of the room's own events, unless the
    /// room is gone by then. `work` touches nothing of the room's, and does not throw.
    virtual void offload(JobKind kind, std::function<void()> work,
                         std::function<void(Time now)> done) = 0;

    virtual void log(LogLevel level, Tick tick, std::string_view message) = 0;

    /// For a host that follows a ReadPlan.
    virtual void notePing(ConnectionId /*connection*/, Time /*now*/) {}

    // For a host that keeps metrics.
    virtual void noteRefusedCommand(ErrorCode /*reason*/) {}
    virtual void noteRefusedClient(wire::CloseReason /*reason*/) {}
    virtual void noteDroppedClient(wire::CloseReason /*reason*/) {}
    virtual void noteLag(Time /*behind*/) {}
};

}  // namespace pawl::server

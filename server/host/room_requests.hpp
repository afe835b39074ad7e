// What other threads ask of a running room. These throw Error; Server documents them.
#pragma once

#include <future>

#include "core/directory_host.hpp"

namespace pawl::server {

/// Waits up to a minute for a room's answer.
template <class T>
T await(std::future<T> future) {
    if (future.wait_for(std::chrono::seconds(60)) != std::future_status::ready) {
        throw Error(ErrorCode::io, "the room has not finished this in a minute; it goes on trying");
    }
    try {
        return future.get();
    } catch (const std::future_error&) {
        throw Error(ErrorCode::io, "the room ended before it could answer");
    }
}

World copyWorld(RoomHandle& room);
void setRoomPaused(RoomHandle& room, bool paused);
/// Throws if `stepRoom` would refuse this many.
void checkStepTicks(std::uint32_t ticks);
void stepRoom(RoomHandle& room, std::uint32_t ticks);
std::future<wire::Reply> submitToRoom(RoomHandle& room, Command command, Tick tick);

}  // namespace pawl::server

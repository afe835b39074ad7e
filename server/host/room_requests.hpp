// What other threads ask of a running room. These throw Error; Server documents them.
#pragma once

#include <future>

#include "core/directory_host.hpp"

namespace pawl::server {

/// Throws if the room has been in one event for so long that whoever waits for it should give up.
/// Otherwise requests would pile up behind it, in memory and on threads that other rooms need.
void refuseIfStuck(const RoomHandle& room, std::string_view advice);

/// Waits up to a minute for the answer of a room, which may be null, unless it is stuck.
template <class T>
T await(std::future<T> future, const RoomHandle* room) {
    using namespace std::chrono_literals;
    const auto deadline = std::chrono::steady_clock::now() + 1min;
    while (future.wait_for(50ms) != std::future_status::ready) {
        if (room) refuseIfStuck(*room, "it will do this if it ever goes on");
        if (std::chrono::steady_clock::now() < deadline) continue;
        throw Error(ErrorCode::io, "the room has not finished this in a minute; it goes on trying");
    }
    try {
        return future.get();
    } catch (const std::future_error&) {
        throw Error(ErrorCode::io, "the room ended before it could answer");
    }
}

World copyWorld(RoomHandle& room);
MatchRecord copyMatch(RoomHandle& room);
/// Nothing if `asker` is given and is not in the room, so that kicks and refusals hold here too.
Optional<RoomGlance> glanceAtRoom(RoomHandle& room, const Optional<Identity>& asker, bool withPast);
void setRoomPaused(RoomHandle& room, bool paused);
void setRoomRules(RoomHandle& room, protocol::RulesFile file);
protocol::RulesFile roomRules(RoomHandle& room);
void kickFromRoom(RoomHandle& room, const std::string& player, const std::string& reason, bool ban);
void pardonInRoom(RoomHandle& room, const std::string& player);
/// Throws if `stepRoom` would refuse this many.
void checkStepTicks(std::uint32_t ticks);
void stepRoom(RoomHandle& room, std::uint32_t ticks);
std::future<wire::Reply> submitToRoom(RoomHandle& room, Command command, Tick tick);

}  // namespace pawl::server

// What one player may add to the journal and to the other clients' streams. It is paid back tick by
// tick, and not by the clock, so it means the same in a stepped room.
#pragma once

#include <map>

#include "pawl/server/room_types.hpp"

namespace pawl::server {

class ByteBudget {
public:
    explicit ByteBudget(const RoomLimits& limits)
        : perSecond_(limits.bytesPerSecond), burst_(limits.tickBytes) {}

    /// While this holds, a command of any size may run.
    [[nodiscard]] bool allows(PlayerId player) const;
    void charge(PlayerId player, std::size_t bytes);
    /// A small command can make viewers be sent a large body again, which its sender pays for. Then
    /// every player gets a tick's worth back.
    void afterTick(const World& world, std::span<const Command> commands, const TickResult& result);

private:
    void chargeForRedefinitions(const World& world, std::span<const Command> commands,
                                const TickResult& result);

    double perSecond_;
    double burst_;
    /// It outlasts a player's visit, so leaving and coming back gains nothing.
    std::map<PlayerId, double> owed_;
};

}  // namespace pawl::server

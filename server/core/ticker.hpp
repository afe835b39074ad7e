// What goes into a tick: gather the commands in their canonical order, step, hash and journal.
// Clients hear of the tick later, once the journal has it.
#pragma once

#include "core/host_commands.hpp"
#include "core/match.hpp"
#include "core/room_rules.hpp"
#include "core/run_state.hpp"
#include "core/viewer_feed.hpp"

namespace pawl::server {

class Ticker {
public:
    struct Parts {
        const RoomLimits& limits;
        RunState& run;
        const ClientTable& clients;
        Timeline& timeline;
        RoomReport& report;
        RoomJournal& journal;
        Roster& roster;
        HostCommands& hostCommands;
        ViewerFeed& viewers;
        Match& match;
        RoomRules& rules;
    };

    /// Keyframes come `keyframeLead` ticks before the multiples of their interval.
    Ticker(const Parts& parts, Tick keyframeLead) : room_(parts), keyframeLead_(keyframeLead) {}

    /// `tickRate` is 0 when ticks come on request.
    void takeTick(Time now, std::uint32_t tickRate);
    void haltIfRulesFailed();
    /// All of a keyframe of the present tick but its snapshot. Throws Error if the world no longer
    /// has its hash.
    [[nodiscard]] protocol::Keyframe keyframeHeader() const;

    /// Nothing moved in the last tick, and no command ran.
    [[nodiscard]] bool wasQuiet() const { return quiet_; }
    /// The room is quiet and has no clients, so its ticks and their writing can be put off.
    [[nodiscard]] bool dozing() const;
    [[nodiscard]] bool waitsForDisk() const { return room_.journal.congested(); }
    /// For lockstep.
    [[nodiscard]] bool hasAllInput() const { return room_.roster.hasAllInput(); }

private:
    std::vector<Command> gatherCommands(Time now);
    void keyframeIfDue();
    [[nodiscard]] RoomMetadata metadata() const;

    Parts room_;
    Tick keyframeLead_;
    bool quiet_ = false;
};

}  // namespace pawl::server

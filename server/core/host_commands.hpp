// Commands that come from the server's own side: the scene's script, the rules and the admin API.
#pragma once

#include <map>
#include <set>

#include "core/command_queue.hpp"
#include "core/room_report.hpp"
#include "core/timeline.hpp"
#include "pawl/protocol/ticks.hpp"

namespace pawl::server {

using OnReply = std::function<void(const wire::Reply&)>;

class HostCommands {
public:
    HostCommands(const RoomLimits& limits, const Timeline& timeline, RoomReport& report,
                 std::vector<protocol::ScriptedCommand> script, std::vector<Command> issued);

    /// `onReply` is called once the tick is in the journal, or at once for a refusal.
    /// `refusal` is for one that the caller has found fault with.
    void submit(Command command, Tick tick, const Outcome& refusal, OnReply onReply);
    /// For the next tick. Throws Error if one is malformed.
    void issue(std::vector<Command> commands);

    /// The ids of the players that the commands due in the open tick would add to the world.
    [[nodiscard]] std::set<PlayerId> newPlayers() const;

    /// `beforeJoin` may add commands ahead of each one that joins a player.
    void addCommands(std::vector<Command>& commands, TickBudget& budget,
                     const std::function<void(PlayerId)>& beforeJoin);
    void afterTick(const TickResult& result);
    void deliverReplies();
    /// Destroys every waiting `onReply`, which tells its owner that no reply will come.
    void abandon();

    /// No command is due in the next tick, or awaited.
    [[nodiscard]] bool idle() const { return waiting_.empty() && issued_.empty(); }
    [[nodiscard]] const std::vector<Command>& issued() const { return issued_; }
    [[nodiscard]] std::vector<protocol::ScriptedCommand> remainingScript() const;
    /// Each goes after the script's own commands of its tick.
    void addWaitingTo(std::vector<protocol::ScriptedCommand>& script) const;

private:
    struct Waiting {
        Pending pending;
        OnReply onReply;
    };
    struct Answer {
        wire::Reply reply{};
        OnReply onReply{};
        /// Its place in the open tick, until that has run.
        Optional<std::size_t> index{};
    };

    const RoomLimits& limits_;
    const Timeline& timeline_;
    RoomReport& report_;
    std::deque<protocol::ScriptedCommand> script_;
    /// The place in the open tick, and the line, of each of the script's commands in it.
    std::vector<std::pair<std::size_t, std::uint32_t>> scripted_;
    std::vector<Command> issued_;
    std::multimap<Tick, Waiting> waiting_;
    std::size_t waitingBytes_ = 0;
    std::deque<Answer> answers_;
};

}  // namespace pawl::server

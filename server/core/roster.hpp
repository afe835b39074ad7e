// The players of a room and their waiting commands. Connections come and go at any time; the world
// learns of it only through the Join and Leave commands that the roster puts into each tick.
#pragma once

#include "core/byte_budget.hpp"
#include "core/client_table.hpp"
#include "core/command_queue.hpp"
#include "core/room_report.hpp"
#include "core/timeline.hpp"

namespace pawl::server {

[[nodiscard]] bool isGuestName(std::string_view name);
/// What the world calls this client's player. Empty for a guest with no session.
[[nodiscard]] std::string playerNameOf(const Client& client);

class Roster {
public:
    /// Whoever the world still has as present leaves on the first tick, unless they are back.
    Roster(const RoomLimits& limits, const Timeline& timeline, ClientTable& clients,
           RoomReport& report, Time now);

    /// Finds or makes the client's player, and fills in that part of `welcome`. Throws Error.
    void connect(Client& client, wire::Welcome& welcome);
    /// No client that comes from now on is given an id up to this one.
    void reserveIds(PlayerId through) { lastId_ = std::max(lastId_, through); }
    /// Refuses a Join with the id of another player, who was welcomed and is not yet in the world.
    [[nodiscard]] Outcome checkJoins(const Command& command) const;
    /// `forGood` is for a client that said goodbye.
    void disconnect(const Client& client, bool forGood, Time now);
    /// For a kick: drops the player's waiting commands, and has them leave in the next tick.
    void expel(PlayerId id);
    /// Null while the player is away.
    [[nodiscard]] const Client* clientOf(PlayerId id) const;

    /// `refusal` is for a command that could not be decoded.
    void submit(Client& client, wire::Submit submit, const Outcome& refusal, Time now);
    void noteInput(Client& client, Tick through);
    /// For lockstep.
    [[nodiscard]] bool hasAllInput() const;

    // One tick, in this order.
    /// The world takes new players only in order of id, so those from `newBelow` up are left for a
    /// later call, which follows the host's own join of that id.
    void addJoins(std::vector<Command>& commands, Optional<PlayerId> newBelow);
    /// By player and then in the order sent, whatever the order of arrival.
    void addCommands(std::vector<Command>& commands, TickBudget& budget, Rules* rules);
    void addLeaves(std::vector<Command>& commands, Time now);
    void afterTick(std::span<const Command> commands, const TickResult& result);

    [[nodiscard]] std::size_t pendingBytes() const { return pendingBytes_; }

private:
    struct Player {
        Join profile;
        CommandQueue queue;
        TokenBucket rate;
        /// Null while it is away.
        Client* client = nullptr;
        /// Whether the world has a record of this player, and has them as present.
        bool recorded = false;
        bool present = false;
        bool profileChanged = false;
        /// While it is away: when to drop this record, and with it a guest.
        Time expires{};
        Optional<Tick> inputThrough{};
        std::vector<Pending> taken{};
    };
    struct Awaited {
        PlayerId player = hostPlayer;
        wire::Reply reply{};
        /// Its index among the tick's commands, unless it was refused before the tick.
        Optional<std::size_t> index{};
    };

    Player& add(const PlayerState& state);
    [[nodiscard]] PlayerId nextId() const;
    Player& findOrAdd(const std::string& name);
    void applyLimits(Player& player, Pending& pending, Time now) const;
    [[nodiscard]] bool hasTurn(const Player& player) const;
    void takeDue(TickBudget& budget, Rules* rules);
    void reconcile();

    const RoomLimits& limits_;
    const Timeline& timeline_;
    ClientTable& clients_;
    RoomReport& report_;
    std::map<PlayerId, Player> players_;
    ByteBudget bytes_{limits_};
    PlayerId lastId_ = 0;
    std::size_t pendingBytes_ = 0;
    std::vector<Awaited> awaited_;
    /// Someone joined or left since the last check for transient joints. It starts true, because a
    /// restart may have come between a leave and its check.
    bool playersChanged_ = true;
};

}  // namespace pawl::server

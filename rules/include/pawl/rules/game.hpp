// Rules that run on the server, and again in each client's prediction. What they issue on the
// server is journaled and broadcast, so a client whose rules differ is corrected and never desyncs.
// docs/rules.md is the manual.
#pragma once

#include "pawl/world.hpp"

namespace pawl::rules {

/// In one call of the rules.
inline constexpr std::size_t maxOperations = 4096;
inline constexpr std::size_t maxNotes = 16;
inline constexpr std::size_t maxMessagesPerPlayer = 32;
/// Of a result, as JSON with no spaces.
inline constexpr std::size_t maxResultBytes = 64 << 10;

/// Ends a player's connection, and refuses the ticket that they came with.
struct Kick {
    PlayerId player = hostPlayer;
    /// The player is told its first 256 bytes.
    std::string reason{};
    /// Refuses every ticket for that player's name.
    bool ban = false;
};

/// What one call of the rules did.
struct Turn {
    /// Each was applied, or refused by the world.
    std::vector<Command> commands{};
    /// For the log: what the rules printed, and why commands were refused.
    std::vector<std::string> notes{};
    /// Only a server acts on these two. The result is JSON.
    std::vector<Kick> kicks{};
    Optional<std::string> result{};
    /// What the rules threw. What they had done until then stands.
    Optional<std::string> failure{};
};

/// What the rules are given. It is valid for one call.
class Game {
public:
    /// Without `apply`, the world can only be read. Every argument must outlive the game.
    explicit Game(const World& world, std::span<const Event> events = {},
                  const ApplyNow* apply = nullptr);

    /// With this tick's input and other commands applied, and all that the rules have issued.
    [[nodiscard]] const World& world() const { return world_; }
    /// Of the last step.
    [[nodiscard]] std::span<const Event> events() const { return events_; }
    /// Posted in this tick, before the rules ran: each player's first `maxMessagesPerPlayer`.
    [[nodiscard]] std::span<const GameMessage> messages() const { return messages_; }

    /// Applies the operations at once, as the host, whole or not at all. Each definition that has
    /// no id gets one from `newId`. Past `maxOperations`, all are refused.
    Outcome issue(std::vector<Operation> operations);
    Outcome issue(Operation operation);
    /// The owner's next spawn id. It is the same on a client as on the server, whatever is spawned
    /// for others meanwhile.
    Id newId(PlayerId owner = hostPlayer);
    /// From 0 up to 1. The stream follows from the world's `seed` and the tick.
    double random();

    void note(std::string text);
    void kick(Kick kick);
    /// Throws Error if it is not JSON, or is too large.
    void finish(std::string resultJson);

    [[nodiscard]] const Turn& turn() const { return turn_; }
    Turn takeTurn() { return std::move(turn_); }

private:
    const World& world_;
    std::span<const Event> events_;
    const ApplyNow* apply_;
    std::vector<GameMessage> messages_;
    std::size_t operations_ = 0;
    /// The last that `newId` gave for each owner.
    std::vector<Id> lastIds_;
    Optional<std::uint64_t> randomState_;
    Turn turn_;
};

/// They keep no state of their own, since a client runs a tick again after each correction. Keep it
/// in the world: in values, and in the data of bodies and joints.
class SharedRules {
public:
    SharedRules() = default;
    SharedRules(const SharedRules&) = delete;
    SharedRules(SharedRules&&) = delete;
    SharedRules& operator=(const SharedRules&) = delete;
    SharedRules& operator=(SharedRules&&) = delete;
    virtual ~SharedRules() = default;

    virtual void beforeStep(Game& game) = 0;
};

/// Advances the world by `commands` and then by what the rules issue. `events` holds those of the
/// last step, and is given those of this one. The rest is in World::lastResult.
Turn advance(World& world, std::span<const Command> commands, SharedRules& rules,
             std::vector<Event>& events, Workspace* workspace = nullptr);

}  // namespace pawl::rules

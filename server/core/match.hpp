// What a room knows of its match beside the world: the game's settings, who is kept out, and the
// result. All of it is journaled. It calls the rules' hooks that decide these things.
#pragma once

#include "core/room_metadata.hpp"
#include "core/roster.hpp"

namespace pawl::server {

/// Game settings or a result, as strict JSON. Throws Error if it is malformed or too large.
std::string checkedGameJson(std::string_view text, std::string_view what);
/// For a new room. `gameSettings` is empty or a JSON object, or else it throws Error.
MatchRecord newMatch(std::string_view gameSettings);
/// For Client::pass.
std::uint64_t passOf(const wire::Hello& hello);

class Match {
public:
    /// Past this many, the oldest kick is forgotten, or if there is none the oldest ban.
    static constexpr std::size_t maxExclusions = 1024;
    static constexpr std::size_t maxReasonBytes = 256;

    struct Parts {
        const Timeline& timeline;
        const RoomReport& report;
        ClientTable& clients;
        Roster& roster;
        /// May be null.
        Rules* rules;
    };

    Match(const Parts& parts, MatchRecord record, const std::vector<Pass>& passes);

    /// For a new room: the rules' commands for its first tick. Throws Error if they refuse it.
    std::vector<Command> start();
    /// Dismisses a client that may not join, and returns whether it did.
    bool refuse(Client& client);
    void noteWelcome(const Client& client);

    /// Call it before the roster's. It asks for the rulings, and treats the host's Leave of a
    /// connected player as a kick. Throws Error if the result is not valid.
    void afterTick(std::span<const Command> commands, const TickResult& result);
    /// A ban may name a player who has never come.
    void kick(const std::string& player, std::string reason, bool ban);
    /// Forgets a player's ban and kicks.
    void pardon(const std::string& player);
    /// The world has this player, or a client of that name is connected.
    [[nodiscard]] bool knows(const std::string& player) const;
    [[nodiscard]] bool excludes(const std::string& player) const;

    [[nodiscard]] const MatchRecord& record() const { return record_; }
    [[nodiscard]] bool finished() const { return !record_.result.empty(); }

    /// For a keyframe.
    void addAllTo(RoomMetadata& metadata) const;
    /// For a tick: adds what has changed since the last call, and returns whether anything has.
    bool takeChanges(RoomMetadata& metadata);

private:
    void kickPlayer(PlayerId id, const std::string& name, std::string reason, bool ban);
    void kickIfConnected(PlayerId id);
    void exclude(Exclusion exclusion);
    void forgetUnusedPasses();

    Parts room_;
    MatchRecord record_;
    bool recordChanged_ = false;
    /// By name.
    std::map<std::string, std::uint64_t> passes_;
    std::map<std::string, std::uint64_t> newPasses_;
};

}  // namespace pawl::server

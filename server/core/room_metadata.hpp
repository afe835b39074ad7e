#pragma once

#include "pawl/protocol/storage.hpp"
#include "pawl/server/room_types.hpp"

namespace pawl::server {

/// A player who was kicked or banned.
struct Exclusion {
    std::string player{};
    /// The digest of the ticket that is refused. 0 for a ban.
    std::uint64_t pass = 0;
    bool ban = false;
    std::string reason{};

    static constexpr auto fields() {
        using S = Exclusion;
        return fieldList(field(0, "player", &S::player), field(1, "pass", &S::pass),
                         field(2, "ban", &S::ban), field(3, "reason", &S::reason));
    }
};

struct MatchRecord {
    /// As RoomInfo::id.
    std::string id{};
    /// JSON text. Empty if none were given.
    std::string gameSettings{};
    /// Oldest first.
    std::vector<Exclusion> exclusions{};
    /// JSON text. Empty until the match has finished.
    std::string result{};

    static constexpr auto fields() {
        using S = MatchRecord;
        return fieldList(field(0, "id", &S::id), field(1, "game_settings", &S::gameSettings),
                         field(2, "exclusions", &S::exclusions), field(3, "result", &S::result));
    }
};

/// The ticket that a player last came with, so that a kick can refuse it while they are away.
struct Pass {
    std::string player{};
    std::uint64_t digest = 0;

    static constexpr auto fields() {
        return fieldList(field(0, "player", &Pass::player), field(1, "digest", &Pass::digest));
    }
};

/// What a room keeps in its journal beside the world. protocol/schema/room.fbs has the same.
struct RoomMetadata {
    RoomSettings settings{};
    /// What the rules issued for the next tick.
    std::vector<Command> issued{};
    /// A keyframe has all of these two, and a tick only what has changed.
    Optional<MatchRecord> match{};
    std::vector<Pass> passes{};

    static constexpr auto fields() {
        return fieldList(field(0, "settings", &RoomMetadata::settings),
                         field(1, "issued", &RoomMetadata::issued),
                         field(2, "match", &RoomMetadata::match),
                         field(3, "passes", &RoomMetadata::passes));
    }
};

/// Throws Error if a setting is out of range.
RoomSettings checked(const RoomSettings& settings);

/// As of a journal's last tick, with a player's latest pass last. It changes nothing, and throws
/// Error on damage.
RoomMetadata readMetadata(const protocol::Storage& journal);

}  // namespace pawl::server

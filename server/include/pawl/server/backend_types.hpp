// What a server tells a game's backend: the events of its rooms' lives, and what is left of a room
// that has closed. docs/admin-api.md explains each.
#pragma once

#include "pawl/server/room_types.hpp"

namespace pawl::server {

enum class RoomEventType : std::uint8_t {
    created,
    paused,
    resumed,
    failed,
    finished,
    closed,
    moved
};
constexpr auto namesOf(RoomEventType /*tag*/) {
    return nameList("created", "paused", "resumed", "failed", "finished", "closed", "moved");
}

struct RoomEvent {
    /// Counts the server's events from 1, across restarts.
    std::uint64_t position = 0;
    RoomEventType type = RoomEventType::created;
    std::string room{};
    /// As RoomInfo::id.
    std::string id{};
    /// Since 1970.
    std::uint64_t timeMillis = 0;
    Tick tick = 0;
    /// The cause of `paused` or `failed`, the result of `finished` as JSON, or the address of
    /// `moved`.
    std::string detail{};

    static constexpr auto fields() {
        using S = RoomEvent;
        return fieldList(field(0, "position", &S::position), field(1, "type", &S::type),
                         field(2, "room", &S::room), field(3, "id", &S::id),
                         field(4, "time_millis", &S::timeMillis), field(5, "tick", &S::tick),
                         field(6, "detail", &S::detail));
    }
    bool operator==(const RoomEvent&) const = default;
};

struct EventPage {
    std::vector<RoomEvent> events{};
    /// To ask for the events after these.
    std::string cursor{};
};

struct ClosedRoom {
    std::string name{};
    /// As RoomInfo::id.
    std::string id{};
    /// Since 1970.
    std::uint64_t closedMillis = 0;
};

/// How a closed room ended, from its journal.
struct RoomEnding {
    ClosedRoom room{};
    Tick tick = 0;
    std::uint64_t hash = 0;
    /// Both are JSON text.
    std::string gameSettings{};
    Optional<std::string> result{};
    /// The names of its desync bundles, oldest first.
    std::vector<std::string> desyncs{};
};

}  // namespace pawl::server

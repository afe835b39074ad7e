// How a room is set up, bounded and ruled, and what it reports. docs/server.md explains each.
#pragma once

#include "pawl/protocol/wire.hpp"
#include "pawl/rules/game.hpp"

namespace pawl::server {

enum class LogLevel : std::uint8_t { debug, info, warning, error };
constexpr auto namesOf(LogLevel /*tag*/) {
    return nameList("debug", "info", "warning", "error");
}

enum class Durability : std::uint8_t {
    /// A tick is written before anyone hears of it, and synced within a second.
    standard,
    /// A tick is synced before anyone hears of it.
    strict,
};
constexpr auto namesOf(Durability /*tag*/) {
    return nameList("standard", "strict");
}

/// Kept in the room's journal, so they outlast a restart.
struct RoomSettings {
    wire::Pacing pacing = wire::Pacing::realTime;
    /// In lockstep, the longest that a tick waits for input.
    std::uint32_t inputTimeoutMillis = 250;
    Durability durability = Durability::standard;
    /// Between keyframes, which bound the time to recover and to seek.
    std::uint32_t keyframeTicks = 600;
    /// The oldest segments of the journal go once it passes either. 0 is no bound.
    std::uint64_t retainTicks = 0;
    std::uint64_t retainBytes = std::uint64_t{1} << 30;
    bool paused = false;

    static constexpr auto fields() {
        using S = RoomSettings;
        return fieldList(
            field(0, "pacing", &S::pacing),
            field(1, "input_timeout_millis", &S::inputTimeoutMillis, Range{1, 3'600'000}),
            field(2, "durability", &S::durability),
            field(3, "keyframe_ticks", &S::keyframeTicks, Range{1, 100'000}),
            field(4, "retain_ticks", &S::retainTicks), field(5, "retain_bytes", &S::retainBytes),
            field(6, "paused", &S::paused));
    }
};

/// The same for every room of a server.
struct RoomLimits {
    std::uint32_t clients = 1024;
    /// A client that says nothing for this long is dropped.
    std::uint32_t silenceMillis = 15'000;
    /// A guest whose connection was lost is forgotten after this long.
    std::uint32_t guestGraceMillis = 60'000;

    /// For each player, who may save up five seconds' worth. Admins are exempt, and 0 is no limit.
    std::uint32_t commandsPerSecond = 1000;
    std::uint32_t ticksAhead = 600;
    /// Waiting for their tick, for each player and for the whole room.
    std::uint32_t pendingCommands = 1024;
    std::uint32_t pendingBytes = 4 << 20;
    std::uint32_t roomPendingBytes = 64 << 20;

    /// Once a tick has this much, further commands wait for the next.
    std::uint32_t tickOperations = 8192;
    std::uint32_t tickBytes = 1 << 20;
    /// A command that would take the room past one of these is refused.
    std::uint32_t bodies = 200'000;
    std::uint32_t joints = 200'000;
    std::uint32_t shapes = 500'000;
    /// A room is paused once three ticks in a row have each taken this long.
    std::uint32_t tickMillis = 2000;

    /// A client is dropped once this much is waiting for it that cannot be skipped.
    std::uint32_t queueBytes = 8 << 20;
    /// The past that is kept for replicas that lag or reconnect, beyond the last two keyframes.
    std::uint32_t historyTicks = 1800;
    std::uint32_t historyBytes = 16 << 20;

    /// Of each player's commands, for each second of ticks, after a burst of `tickBytes`. Further
    /// commands wait. Admins are exempt, and 0 is no limit.
    std::uint32_t bytesPerSecond = 256 << 10;
};

/// Who a client is, from its ticket or, on an open server, from its Hello.
struct Identity {
    /// Empty for a guest.
    std::string player{};
    std::uint32_t team = 0;
    Role role = Role::player;
};

/// Of a room's game settings, and of its result, as JSON with no spaces.
inline constexpr std::size_t maxGameJsonBytes = rules::maxResultBytes;

using Kick = rules::Kick;

struct Rulings {
    std::vector<Kick> kicks{};
    /// JSON text. It finishes the match: this tick is the last, and the room closes itself.
    Optional<std::string> result{};
};

/// A game's rules for one room, called by one thread at a time. An exception fails that room.
/// Keep what must outlast a restart in the world, with SetValue.
class Rules {
public:
    Rules() = default;
    Rules(const Rules&) = delete;
    Rules(Rules&&) = delete;
    Rules& operator=(const Rules&) = delete;
    Rules& operator=(Rules&&) = delete;
    virtual ~Rules() = default;

    /// Sees each client's command, and the world before any of this tick's commands. A reason
    /// refuses the command, which then reaches neither the journal nor the replicas.
    virtual Optional<std::string> veto(const World& /*world*/, const Command& /*command*/) {
        return std::nullopt;
    }

    /// Returns commands for the next tick, which run ahead of the clients'. They are journaled with
    /// the tick that caused them, so a crash cannot part the two.
    virtual std::vector<Command> afterTick(const World& /*world*/,
                                           std::span<const Command> /*commands*/,
                                           const TickResult& /*result*/) {
        return {};
    }

    /// Called once, for a new room and not for one that is resumed or moved. `gameSettings` is JSON
    /// text, "{}" if none were given. Throwing Error refuses the room. Returns commands for the
    /// first tick.
    virtual std::vector<Command> start(const World& /*world*/, std::string_view /*gameSettings*/) {
        return {};
    }

    /// Sees each client that connects, spectators and those who reconnect too. A reason refuses it.
    virtual Optional<std::string> refuseJoiner(const World& /*world*/, const Identity& /*who*/) {
        return std::nullopt;
    }

    /// Called after `afterTick`, and journaled with that tick.
    virtual Rulings rulings(const World& /*world*/) { return {}; }
};

/// Since the room was opened by this process.
struct RoomCounters {
    static constexpr std::array<std::uint32_t, 8> latenessBoundsMicros{
        250, 500, 1000, 2000, 5000, 20'000, 100'000, 1'000'000};

    std::uint64_t ticks = 0;
    /// Ticks that started a whole period late.
    std::uint64_t overruns = 0;
    std::uint64_t joins = 0;
    std::uint64_t commands = 0;
    std::uint64_t refusals = 0;
    std::uint64_t jointBreaks = 0;
    std::uint64_t desyncs = 0;
    std::uint64_t resyncs = 0;
    std::uint64_t droppedClients = 0;
    /// How many real-time ticks started within each bound and no lower one; the last is the rest.
    std::array<std::uint64_t, latenessBoundsMicros.size() + 1> lateness{};
    std::uint64_t latenessSumMicros = 0;
    /// Ticks in which Counts::softened was not zero.
    std::uint64_t softenedTicks = 0;
};

/// What is waiting in a room, measured twice a second while it has clients.
struct RoomBacklog {
    /// For its clients' sockets, for their tick, and for the disk.
    std::uint64_t sendBytes = 0;
    std::uint64_t commandBytes = 0;
    std::uint64_t journalBytes = 0;
    /// Of the client that is furthest behind.
    Tick lagTicks = 0;
};

struct RoomInfo {
    std::string name{};
    wire::RoomState state = wire::RoomState::running;
    /// Why it is not running.
    std::string message{};
    RoomSettings settings{};
    /// The last tick in the journal, and its hash.
    Tick tick = 0;
    std::uint64_t hash = 0;
    Tick durableTick = 0;
    std::uint32_t tickRate = 0;
    std::uint32_t clients = 0;
    Counts counts{};
    RoomCounters counters{};
    RoomBacklog backlog{};
    /// Tells this room from others that have had its name on this server.
    std::string id{};
    /// JSON text, once the match has finished.
    Optional<std::string> result{};
};

}  // namespace pawl::server

// A real room in the game's own process, with no socket and no thread. Its clients are ordinary
// Clients, and polling any of them runs the room up to the present. docs/c-hosting.md is the guide.
#pragma once

#include "pawl/client/client.hpp"
#include "pawl/protocol/json.hpp"
#include "pawl/server/room_types.hpp"

namespace pawl::offline {

/// Of a gap between two polls only this much counts, so a stall causes no burst of ticks.
inline constexpr client::Micros maxGapMicros = 100'000;
inline constexpr client::Micros maxAdvanceMicros = 10 * client::microsPerSecond;
inline constexpr std::uint32_t maxStepTicks = 1'000'000;

struct Options {
    protocol::Scene scene{};
    /// Lua rules, which take the place of `sharedRules`.
    protocol::RulesFile rulesFile{};
    /// These two may be null.
    std::shared_ptr<rules::SharedRules> sharedRules{};
    std::shared_ptr<server::Rules> rules{};
    /// A JSON object for the rules' `start`.
    std::string gameSettings{};
    /// [none] A new file to record the room's journal in, for `pawl replay`.
    std::string journalFile{};
    bool paused = false;
    /// Time passes only by `advance`, for the room and for its clients.
    bool manualClock = false;
    /// [nothing is logged]
    std::function<void(server::LogLevel level, std::string_view line)> log{};
    server::LogLevel logLevel = server::LogLevel::info;
};

class LocalHost;

/// One thread at a time may use it and all of its clients. Its functions throw Error. While it is
/// calling its rules or any callback, it must not be destroyed, and its functions and its clients'
/// `poll` throw ErrorCode::misuse.
class Room {
public:
    explicit Room(Options options);
    Room(const Room&) = delete;
    Room(Room&&) = delete;
    Room& operator=(const Room&) = delete;
    Room& operator=(Room&&) = delete;
    /// Its clients stay valid, and hear at their next poll that it has closed.
    ~Room();

    /// The client joins within its first poll, as an admin unless its role says less.
    std::unique_ptr<client::Client> join(client::Options options = {},
                                         const std::string& journalFile = {});

    /// Resuming also restarts rules that have failed.
    void setPaused(bool paused);
    /// For a paused room. It stops early if the rules fail or finish the match.
    void step(std::uint32_t ticks = 1);
    /// With `manualClock`: lets time pass, and takes the ticks that come due.
    void advance(client::Micros micros);
    /// Replaces its Lua rules, and goes on if they had failed. With no text, it removes them.
    void setRules(protocol::RulesFile file);
    /// As the host, unless the command names a player. `onReply` may be null.
    void submit(Command command, Tick tick = 0,
                std::function<void(const wire::Reply&)> onReply = {});

    [[nodiscard]] server::RoomInfo info() const;
    /// Why recording the journal stopped; empty while all is well. Play goes on without it.
    [[nodiscard]] const std::string& journalFailure() const;
    void read(const std::function<void(const World&)>& reader) const;
    /// Throws within one of its callbacks.
    void refuseIfBusy() const;

private:
    /// Shared with its clients, so that either may go first.
    std::shared_ptr<LocalHost> host_;
    std::uint64_t joins_ = 0;
};

}  // namespace pawl::offline

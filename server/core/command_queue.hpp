// Commands on their way to a tick.
#pragma once

#include <deque>

#include "pawl/server/room_types.hpp"

namespace pawl::server {

/// What a command asks of a tick.
struct Cost {
    std::size_t operations = 0;
    std::size_t bytes = 0;
    std::size_t bodies = 0;
    std::size_t joints = 0;
    std::size_t shapes = 0;
    /// As it is journaled and sent, whereas `bytes` covers the memory that it waits in too.
    std::size_t encodedBytes = 0;
};

/// A command, or the refusal of one, which waits its turn so that replies stay in order.
struct Pending {
    Command command{};
    Tick tick = 0;
    std::int32_t marginTicks = 0;
    Cost cost{};
    Outcome refusal{};

    void refuse(ErrorCode code, std::string message, std::uint32_t operation = 0);
};

/// Runs the checks that need no world.
Pending makePending(Command command, Tick tick, Tick openTick, const RoomLimits& limits);

/// The work that a tick has left.
class TickBudget {
public:
    TickBudget(const World& world, const RoomLimits& limits) : world_(world), limits_(limits) {}

    [[nodiscard]] bool spent() const;
    /// Refuses the command if the room cannot hold what it creates.
    void charge(Pending& pending);

private:
    const World& world_;
    const RoomLimits& limits_;
    Cost used_;
};

/// One player's commands, and the replies that a retry may ask for again.
class CommandQueue {
public:
    explicit CommandQueue(std::uint64_t lastSequence) : lastSequence_(lastSequence) {}

    void push(Pending pending);
    [[nodiscard]] bool hasDue(Tick openTick) const;
    Pending pop();

    [[nodiscard]] bool empty() const { return waiting_.empty(); }
    [[nodiscard]] std::size_t size() const { return waiting_.size(); }
    [[nodiscard]] std::size_t bytes() const { return bytes_; }
    [[nodiscard]] std::uint64_t lastSequence() const { return lastSequence_; }

    void remember(const wire::Reply& reply, std::size_t maxReplies);
    /// The answer to a retry; nothing if the command is still waiting, and will be answered then.
    [[nodiscard]] Optional<wire::Reply> answerRetry(std::uint64_t sequence) const;

private:
    std::deque<Pending> waiting_;
    std::size_t bytes_ = 0;
    std::uint64_t lastSequence_;
    std::deque<wire::Reply> answered_;
    std::size_t answeredBytes_ = 0;
};

}  // namespace pawl::server

#include "core/command_queue.hpp"

#include <algorithm>

#include "pawl/protocol/codec.hpp"

namespace pawl::server {
namespace {

constexpr std::size_t maxAnsweredBytes = 256 << 10;
/// An operation counts as at least this large, because even the smallest takes memory to queue.
constexpr std::size_t minOperationBytes = 128;
/// About the size of a command that only sets a control.
constexpr std::size_t controlBytes = 80;

void addOperation(Cost& cost, const Operation& operation) {
    const Additions added = std::visit([](const auto& op) { return additionsOf(op); }, operation);
    cost.bodies += added.bodies;
    cost.joints += added.joints;
    cost.shapes += added.shapes;
    // A blueprint is as much work as the operations that would build it.
    const bool createsMany = traitsOf(operation).creates == Creates::entities;
    cost.operations += 1 + (createsMany ? added.entities() : 0);
}

std::size_t sizeOf(const wire::Reply& reply) {
    return sizeof reply + reply.outcome.message.size() + reply.outcome.created.size() * sizeof(Id);
}

}  // namespace

void Pending::refuse(ErrorCode code, std::string message, std::uint32_t operation) {
    refusal = {code, std::move(message), operation};
    command.operations = std::vector<Operation>();
    cost = {};
    tick = 0;
}

Pending makePending(Command command, Tick tick, Tick openTick, const RoomLimits& limits) {
    Pending pending{.command = std::move(command), .tick = tick};
    if (tick > openTick + limits.ticksAhead) {
        pending.refuse(ErrorCode::limit, "tick " + std::to_string(tick) + " is more than " +
                                             std::to_string(limits.ticksAhead) +
                                             " ticks ahead of the room, which is at tick " +
                                             std::to_string(openTick));
        return pending;
    }
    if (tick != 0) {
        const Tick late = tick < openTick ? std::min<Tick>(openTick - tick, 1'000'000) : 0;
        pending.marginTicks = late > 0 ? -static_cast<std::int32_t>(late)
                                       : static_cast<std::int32_t>(tick - openTick);
    }
    const std::vector<Operation>& operations = pending.command.operations;
    for (std::uint32_t index = 0; index < operations.size(); ++index) {
        try {
            validate(operations[index]);
        } catch (const Error& error) {
            pending.refuse(error.code(), error.what(), index);
            return pending;
        }
        addOperation(pending.cost, operations[index]);
    }
    // It is encoded again to measure it, because a small frame can name one large table many times.
    // A lone control, the commonest command by far, is known to be within the minimum.
    const bool isControl =
        operations.size() == 1 && std::holds_alternative<SetControl>(operations[0]);
    const std::size_t bytes = isControl ? controlBytes : protocol::encode(pending.command).size();
    pending.cost.encodedBytes = bytes;
    pending.cost.bytes = std::max(bytes, minOperationBytes * pending.cost.operations);
    if (bytes > wire::maxClientFrameBytes) {
        pending.refuse(ErrorCode::limit,
                       "the command takes " + std::to_string(bytes) + " bytes, and the limit is " +
                           std::to_string(wire::maxClientFrameBytes) + "; split it up");
    }
    return pending;
}

bool TickBudget::spent() const {
    return used_.operations >= limits_.tickOperations || used_.bytes >= limits_.tickBytes;
}

void TickBudget::charge(Pending& pending) {
    const Cost cost = pending.cost;
    if (cost.bodies + cost.joints + cost.shapes > 0) {
        const Counts counts = world_.counts();
        const auto check = [&](std::size_t wanted, std::size_t held, std::uint32_t limit,
                               const char* what) {
            if (wanted == 0 || held + wanted <= limit) return;
            pending.refuse(ErrorCode::limit, "the room would have more than its limit of " +
                                                 std::to_string(limit) + " " + what);
        };
        check(cost.shapes, counts.shapes + used_.shapes, limits_.shapes, "shapes");
        check(cost.joints, counts.joints + used_.joints, limits_.joints, "joints");
        check(cost.bodies, counts.bodies + used_.bodies, limits_.bodies, "bodies");
    }
    used_.operations += std::max<std::size_t>(pending.cost.operations, 1);
    used_.bytes += pending.cost.bytes;
    used_.bodies += pending.cost.bodies;
    used_.joints += pending.cost.joints;
    used_.shapes += pending.cost.shapes;
}

void CommandQueue::push(Pending pending) {
    lastSequence_ = std::max(lastSequence_, pending.command.sequence);
    bytes_ += pending.cost.bytes;
    waiting_.push_back(std::move(pending));
}

bool CommandQueue::hasDue(Tick openTick) const {
    return !waiting_.empty() && waiting_.front().tick <= openTick;
}

Pending CommandQueue::pop() {
    Pending pending = std::move(waiting_.front());
    waiting_.pop_front();
    bytes_ -= pending.cost.bytes;
    return pending;
}

void CommandQueue::remember(const wire::Reply& reply, std::size_t maxReplies) {
    if (reply.sequence == 0) return;
    answered_.push_back(reply);
    answeredBytes_ += sizeOf(reply);
    while (answered_.size() > maxReplies || answeredBytes_ > maxAnsweredBytes) {
        answeredBytes_ -= sizeOf(answered_.front());
        answered_.pop_front();
    }
}

Optional<wire::Reply> CommandQueue::answerRetry(std::uint64_t sequence) const {
    const auto found = std::ranges::lower_bound(answered_, sequence, {}, &wire::Reply::sequence);
    if (found != answered_.end() && found->sequence == sequence) return *found;
    const auto matches = [&](const Pending& each) { return each.command.sequence == sequence; };
    if (std::ranges::any_of(waiting_, matches)) return std::nullopt;
    return wire::Reply{.sequence = sequence,
                       .outcome = {ErrorCode::duplicate,
                                   "command number " + std::to_string(sequence) +
                                       " was dealt with before, and has not been run again"}};
}

}  // namespace pawl::server

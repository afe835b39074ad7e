#include "outbox.hpp"

#include <algorithm>

#include "pawl/protocol/packed.hpp"

namespace pawl::client {
namespace {

constexpr std::size_t maxQuietCommands = 128;
/// These two are well inside a server's limits, so that commands which the network delivers in a
/// bunch are not refused.
constexpr std::size_t maxBytesInFlight = 2 * wire::maxClientFrameBytes;
constexpr Micros burstMicros = microsPerSecond / 4;
/// Room for the sequence number and tick, which are set later.
constexpr std::size_t stampBytes = 32;

/// Gives ids to the definitions that lack one, and counts those that the world will give.
struct IdMaker {
    Optional<PlayerId> player;
    std::uint32_t lastCounter = 0;
    std::vector<Id> ids{};

    template <class Op>
    void operator()(Op& operation) {
        if constexpr (Op::traits.creates == Creates::entities) {
            lastCounter += static_cast<std::uint32_t>(operation.additions().entities());
        } else if constexpr (Op::traits.creates == Creates::entity) {
            if (!operation.id) ++lastCounter;
            if (!player) return;
            if (!operation.id) operation.id = {*player, lastCounter};
            if (operation.id.player == *player) {
                lastCounter = std::max(lastCounter, operation.id.counter);
            }
            ids.push_back(operation.id);
        }
    }
};

std::size_t frameBytes(const wire::Submit& submit) {
    return wire::encodeClientFrame(submit).size() + stampBytes;
}

}  // namespace

Submitted Outbox::submit(std::vector<Operation> operations, Optional<Tick> tick) {
    if (operations.size() > limits::operationsPerCommand.value) {
        throw Error(ErrorCode::limit, "a command may have at most " +
                                          std::to_string(limits::operationsPerCommand.value) +
                                          " operations; split it");
    }
    IdMaker maker{welcome_ ? Optional<PlayerId>(welcome_->player) : std::nullopt, lastCounter_};
    for (Operation& operation : operations) {
        validate(operation);
        std::visit(maker, operation);
    }
    Entry entry{lastNumber_ + 1, {0, tick.value_or(0), std::move(operations)}};
    if (tick) entry.timing = Entry::Timing::chosen;
    entry.bytes = frameBytes(entry.submit);
    if (entry.bytes > wire::maxClientFrameBytes) {
        throw Error(ErrorCode::limit, "the command takes " + std::to_string(entry.bytes) +
                                          " bytes, and the most is " +
                                          std::to_string(wire::maxClientFrameBytes) + "; split it");
    }
    if (unanswered() >= maxCommands_ || waitingBytes_ + entry.bytes > maxBytes_) {
        throw Error(ErrorCode::limit, "the command queue is full; poll until replies have come");
    }
    push(std::move(entry));
    lastCounter_ = maker.lastCounter;
    return {++lastNumber_, std::move(maker.ids)};
}

bool Outbox::submitQuietly(std::vector<Operation> operations) {
    if (quiet_ >= maxQuietCommands) return false;
    Entry entry{0, {0, 0, std::move(operations)}};
    entry.bytes = frameBytes(entry.submit);
    push(std::move(entry));
    return true;
}

void Outbox::push(Entry entry) {
    entry.submit.sequence = ++lastSequence_;
    waitingBytes_ += entry.bytes;
    quiet_ += entry.number == 0 ? 1 : 0;
    waiting_.push_back(std::move(entry));
}

Outbox::Entry Outbox::popWaiting() {
    Entry entry = std::move(waiting_.front());
    waiting_.pop_front();
    waitingBytes_ -= entry.bytes;
    quiet_ -= entry.number == 0 ? 1 : 0;
    inFlight_ -= inFlight_ > 0 ? 1 : 0;
    return entry;
}

void Outbox::requeueLastKept() {
    Entry& entry = waiting_.emplace_front(std::move(kept_.back()));
    kept_.pop_back();
    keptBytes_ -= entry.bytes;
    waitingBytes_ += entry.bytes;
    quiet_ += entry.number == 0 ? 1 : 0;
    if (entry.timing != Entry::Timing::chosen) entry.timing = Entry::Timing::soonest;
}

void Outbox::fail(const char* why, std::vector<Notice>& notices) {
    const Entry entry = popWaiting();
    if (entry.number == 0) return;
    notices.emplace_back(Reply{entry.number, 0, {ErrorCode::io, why}, entry.answered});
}

Id Outbox::newId() {
    if (!welcome_) {
        throw Error(ErrorCode::invalid, "an id needs the player's number; wait for Connected");
    }
    return {welcome_->player, ++lastCounter_};
}

void Outbox::welcome(const wire::Welcome& welcome, std::vector<Notice>& notices) {
    const bool stranger = welcome_ && welcome_->player != welcome.player;
    while (!kept_.empty() && (stranger || kept_.back().submit.sequence > welcome.lastSequence)) {
        requeueLastKept();
    }
    // Under a new player number the server could not tell a retry from a new command.
    while (stranger && !waiting_.empty() && waiting_.front().everSent) {
        fail("the room has forgotten this player, so the command may or may not have run", notices);
    }
    lastSequence_ = std::max(lastSentSequence_, welcome.lastSequence);
    for (Entry& entry : waiting_) {
        if (!entry.everSent) entry.submit.sequence = ++lastSequence_;
        if (!welcome.resumed) entry.seen.reset();
    }
    lastCounter_ =
        welcome_ ? std::max(lastCounter_, welcome.lastCounter) : lastCounter_ + welcome.lastCounter;
    inFlight_ = 0;
    welcome_ = welcome;
}

void Outbox::schedule(const Pace& pace, bool nameTicks) {
    for (std::size_t i = inFlight_; i < waiting_.size(); ++i) {
        Entry& entry = waiting_[i];
        if (entry.timing != Entry::Timing::unscheduled) continue;
        entry.submit.tick = pace.input;
        entry.timing = pace.timed && nameTicks ? Entry::Timing::paced : Entry::Timing::soonest;
    }
}

void Outbox::flush(Tick roomTick, Micros now, Output& out) {
    if (!welcome_ || inFlight_ == waiting_.size()) return;
    std::size_t bytes = 0;
    for (std::size_t i = 0; i < inFlight_; ++i) bytes += waiting_[i].bytes;
    const std::size_t window = std::max(1U, welcome_->maxPendingCommands);
    const Micros rate = welcome_->commandsPerSecond;
    rateClock_ = std::max(rateClock_, now - burstMicros);
    for (; inFlight_ < std::min(waiting_.size(), window) && rateClock_ <= now; ++inFlight_) {
        Entry& entry = waiting_[inFlight_];
        bytes += entry.bytes;
        if (bytes > maxBytesInFlight) return;
        wire::Submit submit = entry.submit;
        if (entry.timing == Entry::Timing::paced) {
            submit.tick = std::min(submit.tick, roomTick + welcome_->maxTicksAhead);
        } else if (entry.timing != Entry::Timing::chosen) {
            submit.tick = 0;
        }
        append(out.send, welcome_->packedSubmits ? wire::encodePackedFrame(submit)
                                                 : wire::encodeClientFrame(submit));
        entry.everSent = true;
        lastSentSequence_ = std::max(lastSentSequence_, entry.submit.sequence);
        if (rate > 0) rateClock_ += (microsPerSecond + rate - 1) / rate;
    }
}

Optional<Tick> Outbox::firstUnsentTick() const {
    if (inFlight_ == waiting_.size()) return {};
    return waiting_[inFlight_].submit.tick;
}

void Outbox::reply(const wire::Reply& reply, std::vector<Notice>& notices) {
    // The server may still answer, unasked, what an earlier connection sent.
    if (waiting_.empty() || waiting_.front().submit.sequence != reply.sequence) return;
    Entry entry = popWaiting();
    const bool forgotten = reply.outcome.code == ErrorCode::duplicate;
    const wire::Reply& answer = forgotten && entry.seen ? *entry.seen : reply;
    if (entry.number != 0) {
        notices.emplace_back(Reply{entry.number, answer.tick, answer.outcome, entry.answered});
    }
    if (!answer.outcome.ok()) return;

    entry.answered = true;
    entry.submit.tick = answer.tick;
    keptBytes_ += entry.bytes;
    kept_.push_back(std::move(entry));
    while (kept_.size() > maxCommands_ || keptBytes_ > maxBytes_) {
        keptBytes_ -= kept_.front().bytes;
        kept_.pop_front();
    }
}

void Outbox::sawTick(const wire::TickUpdate& update, std::span<const Outcome> outcomes) {
    if (!welcome_ || welcome_->player == hostPlayer) return;
    for (std::size_t i = 0; i < update.commands.size(); ++i) {
        const Command& command = update.commands[i];
        if (command.player != welcome_->player) continue;
        const auto entry = std::lower_bound(
            waiting_.begin(), waiting_.end(), command.sequence,
            [](const Entry& each, std::uint64_t wanted) { return each.submit.sequence < wanted; });
        if (entry == waiting_.end() || entry->submit.sequence != command.sequence) continue;
        if (!entry->seen) entry->seen = {command.sequence, update.tick - 1, outcomes[i]};
    }
}

void Outbox::release(Tick tick) {
    while (!kept_.empty() && kept_.front().submit.tick < tick) {
        keptBytes_ -= kept_.front().bytes;
        kept_.pop_front();
    }
}

void Outbox::abandon(std::vector<Notice>& notices) {
    while (!waiting_.empty()) {
        fail(waiting_.front().everSent
                 ? "the connection closed before the answer, so the command may or may not have run"
                 : "the connection closed before the command was sent",
             notices);
    }
}

std::vector<PlannedCommand> Outbox::plan(std::uint64_t lastSequence) const {
    std::vector<PlannedCommand> planned;
    for (const auto* entries : {&kept_, &waiting_}) {
        for (const Entry& entry : *entries) {
            const wire::Submit& submit = entry.submit;
            if (submit.sequence <= lastSequence) continue;
            const Tick tick = std::max(submit.tick, planned.empty() ? 0 : planned.back().tick);
            planned.push_back({tick, submit.sequence, &submit.operations});
        }
    }
    return planned;
}

}  // namespace pawl::client

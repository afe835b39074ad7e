// A client's commands, from being submitted until they are durable. Each keeps its sequence number
// however often it is sent, which is what lets the server run it only once.
#pragma once

#include <deque>

#include "pacer.hpp"
#include "predictor.hpp"
#include "send.hpp"

namespace pawl::client {

class Outbox {
public:
    Outbox(std::size_t maxCommands, std::size_t maxBytes)
        : maxCommands_(maxCommands), maxBytes_(maxBytes) {}

    /// Throws Error, and then has changed nothing.
    Submitted submit(std::vector<Operation> operations, Optional<Tick> tick);
    /// A command of the SDK's own, whose reply nobody hears. False if there is no room for it.
    bool submitQuietly(std::vector<Operation> operations);
    Id newId();

    void welcome(const wire::Welcome& welcome, std::vector<Notice>& notices);
    /// Gives new commands the tick at which they are expected to run.
    void schedule(const Pace& pace, bool nameTicks);
    /// What may be sent now, within the server's limits. `roomTick` is one that it has reached.
    void flush(Tick roomTick, Micros now, Output& out);
    /// The tick of the first command that has yet to be sent.
    [[nodiscard]] Optional<Tick> firstUnsentTick() const;

    void reply(const wire::Reply& reply, std::vector<Notice>& notices);
    /// A replica sees its commands run, so it knows their answers even if the server forgets.
    void sawTick(const wire::TickUpdate& update, std::span<const Outcome> outcomes);
    /// Drops the commands that went into this tick or earlier ones.
    void release(Tick tick);
    /// Answers every command that is waiting with the code `io`.
    void abandon(std::vector<Notice>& notices);

    /// The commands after the one numbered `lastSequence`. It stands until the next change.
    [[nodiscard]] std::vector<PlannedCommand> plan(std::uint64_t lastSequence) const;
    [[nodiscard]] std::size_t unanswered() const { return waiting_.size() - quiet_; }
    [[nodiscard]] std::size_t bytes() const { return waitingBytes_ + keptBytes_; }

private:
    struct Entry {
        /// 0 for one from `submitQuietly`.
        CommandNumber number = 0;
        /// Its tick is where it is expected to run, or where it ran.
        wire::Submit submit{};
        std::size_t bytes = 0;
        enum class Timing : std::uint8_t { unscheduled, soonest, paced, chosen };
        Timing timing = Timing::unscheduled;
        bool everSent = false;
        bool answered = false;
        Optional<wire::Reply> seen{};
    };

    void push(Entry entry);
    Entry popWaiting();
    void requeueLastKept();
    void fail(const char* why, std::vector<Notice>& notices);

    std::size_t maxCommands_;
    std::size_t maxBytes_;
    /// Unanswered, in order. The first `inFlight_` were sent on this connection.
    std::deque<Entry> waiting_;
    std::size_t inFlight_ = 0;
    std::size_t waitingBytes_ = 0;
    std::size_t quiet_ = 0;
    /// Accepted, but a power cut on the server could still undo them.
    std::deque<Entry> kept_;
    std::size_t keptBytes_ = 0;

    Optional<wire::Welcome> welcome_;
    CommandNumber lastNumber_ = 0;
    std::uint64_t lastSequence_ = 0;
    std::uint64_t lastSentSequence_ = 0;
    /// Before the first welcome, how many ids the queued commands will use.
    std::uint32_t lastCounter_ = 0;
    /// The earliest time at which the server's rate limit allows the next command.
    Micros rateClock_ = std::numeric_limits<Micros>::min();
};

}  // namespace pawl::client

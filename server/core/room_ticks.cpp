// When a room takes a tick, and what goes into one.
#include "core/room.hpp"

namespace pawl::server {
namespace {

using namespace std::chrono_literals;

/// A room that is further behind than this gives the time up.
constexpr Time maxLag = 1s;
/// A room in which nothing moves and nobody listens takes its ticks in batches this far apart.
constexpr Time dozeInterval = 250ms;
constexpr Tick dozingKeyframeStretch = 4;
constexpr std::size_t maxSegmentBytes = 16 << 20;

std::uint64_t micros(Time time) {
    return std::chrono::duration_cast<std::chrono::microseconds>(time).count();
}

void recordLateness(RoomCounters& counters, Time lateness) {
    const auto& bounds = RoomCounters::latenessBoundsMicros;
    ++counters.lateness.at(std::ranges::lower_bound(bounds, micros(lateness)) - bounds.begin());
    counters.latenessSumMicros += micros(lateness);
}

}  // namespace

bool Room::runsByClock() const {
    return !settings_.paused && !held_ && settings_.pacing != wire::Pacing::stepped;
}

bool Room::dozing() const {
    return quiet_ && runsByClock() && context_.clients.empty() && hostCommands_.idle();
}

Optional<Time> Room::nextTick() const {
    if (failure_ || closing_ || held_ || journal_.congested()) return std::nullopt;
    if (!runsByClock()) {
        return stepTarget_ > context_.history.last() ? Optional<Time>(Time::min()) : std::nullopt;
    }
    if (dozing()) return clock_.due() + dozeInterval;
    if (settings_.pacing == wire::Pacing::lockstep && !roster_.hasAllInput()) {
        return clock_.due() + std::chrono::milliseconds(settings_.inputTimeoutMillis);
    }
    return clock_.due();
}

void Room::runDueTicks(Time now, unsigned maxTicks) {
    const bool dozed = dozing();
    for (unsigned taken = 0; taken < maxTicks || (dozed && quiet_); ++taken) {
        const Optional<Time> due = nextTick();
        if (!due || (dozed ? clock_.due() : *due) > now) return;
        if (runsByClock()) advanceClock(now, dozed);
        runTick(now);
    }
}

void Room::advanceClock(Time now, bool dozed) {
    const Time lateness = now - clock_.due();
    const bool overrun = lateness >= clock_.period() + (dozed ? dozeInterval : Time{});
    clock_.tick();
    if (settings_.pacing == wire::Pacing::lockstep) {
        // Waiting is what lockstep is for, and racing afterwards would only make it wait again.
        if (overrun) clock_.restart(now);
        return;
    }
    if (!dozed) recordLateness(context_.counters, lateness);
    if (!overrun) return;

    ++context_.counters.overruns;
    const bool givingUp = lateness > maxLag + clock_.period();
    if (givingUp) clock_.resume(now);
    if (overrunLogs_.take(now)) {
        context_.log(LogLevel::warning,
                     "overrun: this tick started " + std::to_string(micros(lateness) / 1000) +
                         " ms late" + (givingUp ? ", and that time is given up" : "") + " (" +
                         std::to_string(context_.counters.overruns) + " overruns so far)");
    }
}

void Room::runTick(Time now) {
    World& world = context_.world;
    const bool hadIssued = !hostCommands_.issued().empty();
    std::vector<Command> commands;
    commands.reserve(context_.clients.size());
    TickBudget budget(world, context_.limits);
    roster_.addJoins(commands);
    hostCommands_.addCommands(commands, budget);
    roster_.addCommands(commands, budget, rules_.get());
    roster_.addLeaves(commands, now);

    thread_local Workspace workspace;
    const TickResult& result = world.advance(commands, workspace);
    if (rules_) hostCommands_.issue(rules_->afterTick(world, commands, result));
    quiet_ = commands.empty() && world.counts().awakeBodies == 0;

    protocol::TickRecord record = protocol::makeTickRecord(
        world, {result.tick, std::move(commands), world.hash()}, result.events);
    if (hadIssued || !hostCommands_.issued().empty()) record.metadata = metadata();
    journal_.add(record);

    ++context_.counters.ticks;
    context_.counters.jointBreaks +=
        std::ranges::count(result.events, EventType::jointBreak, &Event::type);
    hostCommands_.afterTick(result);
    roster_.afterTick(record.sealed.commands, result);
    viewers_.afterTick(record.sealed.commands, result, runsByClock() ? clock_.tickRate() : 0);
    context_.history.add(record.sealed.hash, std::move(record.sealed.commands));
    keyframeIfDue();
}

void Room::keyframeIfDue() {
    const Tick tick = context_.history.last();
    const bool canWait = dozing() && tick - journal_.lastKeyframe() <
                                         dozingKeyframeStretch * settings_.keyframeTicks;
    if ((context_.history.isKeyframeTick(tick + keyframeLead_) && !canWait) ||
        journal_.bytesSinceKeyframe() > maxSegmentBytes) {
        journal_.addKeyframe(keyframeHeader());
    }
}

}  // namespace pawl::server

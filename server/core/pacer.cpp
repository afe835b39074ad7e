#include "core/pacer.hpp"

namespace pawl::server {
namespace {

using namespace std::chrono_literals;

/// A room that is further behind than this gives the time up.
constexpr Time maxLag = 1s;
/// A dozing room takes its ticks in batches this far apart.
constexpr Time dozeInterval = 250ms;

}  // namespace

Pacer::Pacer(Ticker& ticker, const RunState& run, const Timeline& timeline, RoomReport& report,
             Time now, Optional<double> phase)
    : ticker_(ticker),
      run_(run),
      timeline_(timeline),
      report_(report),
      clock_(timeline.world().settings().tickRate.value_or(60), now, phase) {}

Optional<Time> Pacer::nextTick() const {
    if (run_.ending() || run_.held() || run_.halted() || ticker_.waitsForDisk())
        return std::nullopt;
    if (!run_.runsByClock()) {
        return stepTarget_ > timeline_.last() ? Optional<Time>(Time::min()) : std::nullopt;
    }
    if (ticker_.dozing()) return clock_.due() + dozeInterval;
    if (run_.settings().pacing == wire::Pacing::lockstep && !ticker_.hasAllInput()) {
        return clock_.due() + std::chrono::milliseconds(run_.settings().inputTimeoutMillis);
    }
    return clock_.due();
}

void Pacer::runDueTicks(Time now, unsigned maxTicks) {
    const bool dozed = ticker_.dozing();
    for (unsigned taken = 0; taken < maxTicks || (dozed && ticker_.wasQuiet()); ++taken) {
        const Optional<Time> due = nextTick();
        if (!due || (dozed ? clock_.due() : *due) > now) return;
        if (run_.runsByClock()) advanceClock(now, dozed);
        ticker_.takeTick(now, run_.runsByClock() ? clock_.tickRate() : 0);
    }
}

Tick Pacer::requestSteps(std::uint32_t ticks) {
    stepTarget_ = std::max(stepTarget_, timeline_.last()) + ticks;
    return stepTarget_;
}

void Pacer::advanceClock(Time now, bool dozed) {
    const Time lateness = now - clock_.due();
    const bool overrun = lateness >= clock_.period() + (dozed ? dozeInterval : Time{});
    clock_.tick();
    if (run_.settings().pacing == wire::Pacing::lockstep) {
        // Waiting is what lockstep is for, and racing afterwards would only make it wait again.
        if (overrun) clock_.restart(now);
        return;
    }
    if (!dozed) report_.countLateness(lateness);
    if (!overrun) return;

    report_.countOverrun();
    const bool givingUp = lateness > maxLag + clock_.period();
    if (givingUp) clock_.resume(now);
    if (overrunLogs_.take(now)) {
        report_.log(LogLevel::warning,
                    "overrun: this tick started " + std::to_string(lateness / 1ms) + " ms late" +
                        (givingUp ? ", and that time is given up" : "") + " (" +
                        std::to_string(report_.counters().overruns) + " overruns so far)");
    }
}

}  // namespace pawl::server

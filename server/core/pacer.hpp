// When a room takes a tick: by the clock, once all input is in, or on request.
#pragma once

#include "core/run_state.hpp"
#include "core/tick_clock.hpp"
#include "core/ticker.hpp"

namespace pawl::server {

class Pacer {
public:
    /// `phase` is the TickClock's.
    Pacer(Ticker& ticker, const RunState& run, const Timeline& timeline, RoomReport& report,
          Time now, Optional<double> phase);

    [[nodiscard]] const TickClock& clock() const { return clock_; }
    /// Nothing if only some other event can make a tick due.
    [[nodiscard]] Optional<Time> nextTick() const;
    /// Takes at most `maxTicks`. A dozing room goes on until it has caught up with the clock.
    void runDueTicks(Time now, unsigned maxTicks);

    /// Returns the tick at which these steps will be done.
    Tick requestSteps(std::uint32_t ticks);
    void cancelSteps() { stepTarget_ = 0; }
    /// Starts the clock afresh, so that the time until `now` is not made up for.
    void resume(Time now) { clock_.resume(now); }

private:
    void advanceClock(Time now, bool dozed);

    Ticker& ticker_;
    const RunState& run_;
    const Timeline& timeline_;
    RoomReport& report_;
    TickClock clock_;
    /// Steps on request go on until the world is at this tick.
    Tick stepTarget_ = 0;
    TokenBucket overrunLogs_{1.0 / 5, 1};
};

}  // namespace pawl::server

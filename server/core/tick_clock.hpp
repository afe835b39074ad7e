#pragma once

#include "core/host.hpp"

namespace pawl::server {

/// When each tick is due. Deadlines are counted from an origin and not from each other, so neither
/// rounding nor a late tick adds up to drift.
class TickClock {
public:
    /// `phase`, from 0 up to 1, is where in a period of the host's clock the ticks are to fall.
    TickClock(std::uint32_t tickRate, Time now, Optional<double> phase = {})
        : tickRate_(tickRate), phase_(phase) {
        resume(now);
    }

    [[nodiscard]] std::uint32_t tickRate() const { return tickRate_; }
    [[nodiscard]] Time period() const { return second / tickRate_; }
    [[nodiscard]] Time due() const { return origin_ + second * (taken_ + 1) / tickRate_; }

    void tick() {
        if (++taken_ == tickRate_) restart(origin_ + second);
    }
    /// The next tick is due one period after `now`.
    void restart(Time now) {
        origin_ = now;
        taken_ = 0;
    }
    /// Like `restart`, but up to a period later, so that the ticks keep their phase.
    void resume(Time now) {
        restart(now);
        if (!phase_) return;
        const auto wanted = std::chrono::duration_cast<Time>(period() * *phase_);
        origin_ += (wanted + period() - now % second % period()) % period();
    }

private:
    static constexpr Time second = std::chrono::seconds(1);

    std::uint32_t tickRate_;
    Optional<double> phase_;
    Time origin_{};
    std::uint32_t taken_ = 0;
};

}  // namespace pawl::server

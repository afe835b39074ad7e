// Decides when a client's socket can be left unread until the next tick.
//
// A command gains nothing from being read before its tick, and waking for each one costs more than
// handling it. But a Ping measures the time, and must be answered as it comes. Clients ping at a
// steady rate, so a socket is watched from just before its next Ping is due.
#pragma once

#include <algorithm>

#include "core/host.hpp"

namespace pawl::server {

class ReadPlan {
public:
    /// A Ping may come this much early: by a frame of the client's, or by jitter.
    static constexpr Time earliness = std::chrono::milliseconds(20);
    /// A client that sends less often is cheaper to wake for than to read on every tick.
    static constexpr Time maxFrameSpacing = std::chrono::milliseconds(50);
    /// No frame waits longer than this for a tick.
    static constexpr Time maxWait = std::chrono::milliseconds(35);

    void noteFrame() { ++frames_; }
    void notePing(Time now) {
        const Time gap = lastPing_ ? now - *lastPing_ : Time{};
        const bool busy = gap <= maxFrameSpacing * frames_;
        quietUntil_ = busy ? now + std::min(gap, lastGap_) - earliness : Time::min();
        lastPing_ = now;
        lastGap_ = gap;
        frames_ = 0;
    }

    [[nodiscard]] bool canWait(Time now, Time nextTick) const {
        return nextTick < quietUntil_ && nextTick <= now + maxWait;
    }

private:
    Optional<Time> lastPing_;
    Time lastGap_{};
    /// Since the last Ping.
    std::uint32_t frames_ = 0;
    Time quietUntil_ = Time::min();
};

}  // namespace pawl::server

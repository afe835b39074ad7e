// How much a lane may send, judged from loss and delay.
//
// A radio loses a few datagrams in a hundred with no queue anywhere, and that is what the lane is
// for. So light loss counts as congestion only along with delay. The delay is the least round trip
// of a period over the least of the last half minute, as in LEDBAT (RFC 6817): taking the least
// leaves out jitter, and the wait for a peer that polls once a frame.
#pragma once

#include "lane/departures.hpp"

namespace pawl::protocol::lane {

class Congestion {
public:
    enum class Level : std::uint8_t { clear, noRepeats, probesOnly };

    void observe(const Fate& fate);
    void observeRoundTrip(Micros roundTrip, Micros now);
    /// After each receipt. True if the level has left `clear`.
    bool judge(Micros now);
    /// The loss so far had another cause.
    void acquit(Micros now) { moveTo(Level::clear, now); }

    [[nodiscard]] Level level() const { return level_; }
    /// Nothing has been lost for so long that the stream is enough of a second copy.
    [[nodiscard]] bool lossless() const { return arrivedInARow_ >= losslessRun; }
    /// Smoothed. 0 until it is known.
    [[nodiscard]] Micros roundTrip() const { return roundTrip_; }

private:
    static constexpr std::uint64_t losslessRun = 600;
    static constexpr Micros shortestHold = 1 * seconds;

    bool backOff(Micros now);
    void moveTo(Level level, Micros now);
    void startPeriod();

    Level level_ = Level::clear;
    Micros changedAt_ = longAgo;
    /// How long a level lasts at least. It doubles while congestion keeps coming back.
    Micros hold_ = shortestHold;

    /// A moving average, since the level changed.
    double loss_ = 0;
    std::uint64_t arrivedInARow_ = 0;
    Micros roundTrip_ = 0;

    Micros periodStart_ = longAgo;
    Micros leastInPeriod_ = never;
    bool lostInPeriod_ = false;

    Micros eraStart_ = longAgo;
    Micros leastInEra_ = never;
    Micros leastInLastEra_ = never;
};

}  // namespace pawl::protocol::lane

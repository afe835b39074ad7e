// Finds out that a path drops large datagrams alone, as a tunnel can, and keeps under its limit.
#pragma once

#include <algorithm>

#include "lane/departures.hpp"

namespace pawl::protocol::lane {

class PacketSize {
public:
    void setLimit(std::size_t bytes) {
        limit_ = std::clamp(bytes, minLanePacketBytes, maxLanePacketBytes);
    }
    [[nodiscard]] std::size_t bytes() const { return std::min(limit_, found_); }

    /// True if it has shrunk.
    bool observe(const Fate& fate, Micros now) {
        if (now - shrunkAt_ > retryAfter) found_ = maxLanePacketBytes;
        if (!fate.arrived) {
            if (fate.bytes <= std::max(run_.largestArrived, smallest) || fate.bytes > bytes()) {
                return false;
            }
            run_.smallestLost = std::min(run_.smallestLost, fate.bytes);
            run_.lostLast = true;
            return false;
        }
        if (fate.bytes >= run_.smallestLost) run_ = {};
        run_.largestArrived = run_.begun() ? std::max(run_.largestArrived, fate.bytes) : 0;
        // An outage loses many in a row, so only an arrival in between makes a loss count.
        if (!std::exchange(run_.lostLast, false) || ++run_.strikes < strikesToShrink) return false;
        found_ = std::max({run_.largestArrived, run_.smallestLost * 2 / 3, smallest});
        shrunkAt_ = now;
        run_ = {};
        return true;
    }

private:
    static constexpr std::size_t smallest = 256;
    static constexpr unsigned strikesToShrink = 4;
    static constexpr Micros retryAfter = 120 * seconds;

    /// A time in which all datagrams of some size or more were lost.
    struct Run {
        std::size_t smallestLost = maxLanePacketBytes + 1;
        std::size_t largestArrived = 0;
        unsigned strikes = 0;
        bool lostLast = false;
        [[nodiscard]] bool begun() const { return smallestLost <= maxLanePacketBytes; }
    };

    std::size_t limit_ = defaultLanePacketBytes;
    std::size_t found_ = maxLanePacketBytes;
    Micros shrunkAt_ = longAgo;
    Run run_;
};

}  // namespace pawl::protocol::lane

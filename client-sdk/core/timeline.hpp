// Maps local time to a room's ticks, from samples that the network delays by varying amounts.
#pragma once

#include <deque>

#include "pawl/client/types.hpp"

namespace pawl::client {

/// A clock that runs at the tick rate and follows the upper or lower envelope of recent samples. It
/// eases from one estimate to the next, so that what it drives neither jumps nor stutters.
class Timeline {
public:
    /// Follow the highest ticks seen, or the lowest.
    enum class Edge : std::uint8_t { upper, lower };

    Timeline(Edge edge, std::size_t window) : edge_(edge), window_(window) {}

    void restart(std::uint32_t tickRate);
    void observe(double tick, Micros time);
    [[nodiscard]] bool known() const { return !offsets_.empty(); }
    /// `now` must not go back.
    double read(Micros now);

private:
    [[nodiscard]] double ticksSinceOrigin(Micros time) const;

    Edge edge_;
    std::size_t window_;
    double tickRate_ = 1;
    Micros origin_ = 0;
    /// For each sample, its tick minus the local time in ticks.
    std::deque<double> offsets_;
    double target_ = 0;
    Optional<double> offset_;
    Micros lastRead_ = 0;
};

}  // namespace pawl::client

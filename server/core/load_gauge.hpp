// Decides when a server has too little processor time left for another room.
#pragma once

#include <deque>

#include "core/host.hpp"

namespace pawl::server {

struct LoadLimit {
    /// How many processors the rooms may use.
    double processors = 1;
    /// The share of those at which new rooms are refused. 0 is never.
    double share = 0;
};

struct LoadReading {
    Time now{};
    /// All the processor time that rooms have used so far.
    Time used{};
    /// Running, or being created.
    std::size_t rooms = 0;
    /// Those among them that are new, and still wait for their first client.
    std::size_t awaitingClients = 0;
};

class LoadGauge {
public:
    /// Load is the average over this long.
    static constexpr Time window = std::chrono::seconds(2);
    /// Once overloaded, it stays so until the load is below this much of the limit.
    static constexpr double reopening = 0.9;

    explicit LoadGauge(LoadLimit limit) : limit_(limit) {}

    /// Call it at least once in each `window`, and before each new room.
    void observe(const LoadReading& reading);

    /// As a share of the processors: what was measured, and what new rooms are expected to add.
    [[nodiscard]] double load() const { return load_; }
    [[nodiscard]] bool overloaded() const { return overloaded_; }

private:
    struct Sample {
        Time at{};
        Time used{};
        /// The number of rooms, summed over time.
        double roomSeconds = 0;
    };

    void keep(const Sample& sample);

    LoadLimit limit_;
    /// They reach back just past `window`, and are spaced so that there are at most 22.
    std::deque<Sample> samples_;
    Sample latest_;
    std::size_t rooms_ = 0;
    double load_ = 0;
    bool overloaded_ = false;
};

}  // namespace pawl::server

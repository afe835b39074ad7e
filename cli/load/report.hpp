// What `pawl load` prints.
#pragma once

#include <map>

#include "load/clients.hpp"

namespace pawl::cli {

/// The server's metrics at one moment.
class LoadSample {
public:
    /// `metrics` is in Prometheus's text format, and has just arrived.
    explicit LoadSample(const std::string& metrics);

    /// By name with labels, as written.
    [[nodiscard]] Optional<double> find(const std::string& series) const;
    /// How many ticks started within each bound, in seconds.
    [[nodiscard]] std::map<double, double> lateness() const;

    std::chrono::steady_clock::time_point at = std::chrono::steady_clock::now();
    /// The processor time that this program has used.
    Seconds ownTime;

private:
    std::map<std::string, double> series_;
};

struct LoadReport {
    std::uint32_t rooms = 0;
    std::uint32_t clientsInRoom = 0;
    Seconds measured{};
    LoadSample before;
    LoadSample after;
    ClientFigures clients;

    [[nodiscard]] bool hasFaults() const {
        return clients.refused + clients.unanswered + clients.dropped > 0;
    }
    [[nodiscard]] std::string json() const;
    [[nodiscard]] std::string text() const;
};

}  // namespace pawl::cli

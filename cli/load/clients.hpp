// The clients of `pawl load`. They talk as the SDK's do but keep no world, so that one thread can
// run thousands.
#pragma once

#include <chrono>
#include <memory>

#include "pawl/protocol/wire.hpp"

namespace pawl::cli {

using Seconds = std::chrono::duration<double>;

/// Delays, each to the next 10 microseconds.
class DelayHistogram {
public:
    void add(Seconds delay);
    [[nodiscard]] std::uint64_t count() const { return count_; }
    /// The least delay that `share` of them are within.
    [[nodiscard]] Seconds percentile(double share) const;

private:
    static constexpr Seconds resolution{10e-6};
    /// The last one has all that are longer than two seconds.
    std::vector<std::uint64_t> buckets_ = std::vector<std::uint64_t>(200'001);
    std::uint64_t count_ = 0;
    Seconds longest_{};
};

struct LoadPlan {
    /// As `loopbackAddress` gives it.
    std::string address{};
    std::uint16_t port = 0;
    /// One for each client.
    std::vector<wire::Hello> hellos{};
    /// Each client sends these in turn, at random intervals.
    std::vector<std::vector<Operation>> commands{};
    double commandsPerSecond = 0;
};

/// Of the measured time, but for the faults, which count from the start.
struct ClientFigures {
    /// From sending a command to having both its reply and, for a replica, its tick.
    DelayHistogram commandToTick{};
    std::uint64_t bytesReceived = 0;
    /// In ticks a second, as the client that saw the fewest heard of them.
    Optional<double> slowestTickRate{};

    std::uint64_t refused = 0;
    std::uint64_t unanswered = 0;
    std::uint64_t dropped = 0;
    /// What the server said of the first refusal or drop.
    std::string firstFault{};
    /// Clients that asked for a lane, and had none in use at the end.
    std::uint64_t withoutLane = 0;
};

/// The numeric form of `host`. Throws Error unless it is "localhost" or a loopback address.
std::string loopbackAddress(const std::string& host);

class LoadClients {
public:
    /// Starts a thread, on which the clients connect and send.
    explicit LoadClients(LoadPlan plan);
    LoadClients(const LoadClients&) = delete;
    LoadClients(LoadClients&&) = delete;
    LoadClients& operator=(const LoadClients&) = delete;
    LoadClients& operator=(LoadClients&&) = delete;
    ~LoadClients();

    /// All have their first tick or Welcome. Throws Error if one could not join.
    [[nodiscard]] bool joined() const;
    void startMeasuring();
    /// The clients send no more commands.
    void stopMeasuring();
    [[nodiscard]] bool allAnswered() const;
    [[nodiscard]] ClientFigures figures() const;

private:
    class Swarm;
    std::unique_ptr<Swarm> swarm_;
};

}  // namespace pawl::cli

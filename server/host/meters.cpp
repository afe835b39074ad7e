#include "host/meters.hpp"

#include <prometheus/counter.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

namespace pawl::server {
namespace {

using prometheus::Counter;
using prometheus::Histogram;
using prometheus::Registry;

double secondsOf(Time time) {
    return std::chrono::duration<double>(time).count();
}

Histogram& addHistogram(Registry& registry, const std::string& name, const std::string& help,
                        const Histogram::BucketBoundaries& bounds) {
    return prometheus::BuildHistogram().Name(name).Help(help).Register(registry).Add({}, bounds);
}

/// Each reason has its series from the start, so that `increase` sees the first of a kind.
template <class Reason>
class ByReason {
public:
    ByReason(Registry& registry, const std::string& name, const std::string& help,
             const std::vector<Reason>& usual)
        : family_(&prometheus::BuildCounter().Name(name).Help(help).Register(registry)) {
        for (const Reason reason : usual) (*this)[reason];
    }

    Counter& operator[](Reason reason) {
        return family_->Add({{"reason", std::string(nameOf(reason))}});
    }

private:
    prometheus::Family<Counter>* family_;
};

std::vector<ErrorCode> commandReasons() {
    using enum ErrorCode;
    return {invalid, outOfRange, notFound, taken, misuse, limit, forbidden, duplicate, vetoed};
}

std::vector<wire::CloseReason> connectionReasons() {
    using enum wire::CloseReason;
    return {version, malformed,  unauthorized, noSuchRoom, full,
            timeout, roomFailed, unavailable,  moved};
}

std::vector<wire::CloseReason> dropReasons() {
    using enum wire::CloseReason;
    return {malformed, timeout, tooSlow, tooFast, desync};
}

}  // namespace

struct Meters::Series {
    Registry registry;
    Histogram& tick = addHistogram(
        registry, "pawl_tick_duration_seconds", "Time to step, hash, journal and publish a tick.",
        {0.00005, 0.0001, 0.00025, 0.0005, 0.001, 0.002, 0.004, 0.008, 0.016, 0.033, 0.1, 0.5, 2});
    Histogram& sync = addHistogram(registry, "pawl_journal_sync_duration_seconds",
                                   "Time to sync a journal, or to write a keyframe.",
                                   {0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 5});
    Histogram& lag = addHistogram(registry, "pawl_client_lag_seconds",
                                  "How far each client is behind its room, twice a second.",
                                  {0.1, 0.25, 0.5, 1, 2, 5, 10, 30});
    ByReason<ErrorCode> commands{registry, "pawl_refused_commands_total", "Commands refused.",
                                 commandReasons()};
    ByReason<wire::CloseReason> connections{registry, "pawl_refused_connections_total",
                                            "Connections that were not welcomed to a room.",
                                            connectionReasons()};
    ByReason<wire::CloseReason> drops{registry, "pawl_dropped_clients_total",
                                      "Clients dropped for a fault.", dropReasons()};
};

Meters::Meters() : series_(std::make_unique<Series>()) {}

Meters::~Meters() = default;

void Meters::tookTicks(Tick ticks, Time each) {
    for (; ticks > 0; --ticks) series_->tick.Observe(secondsOf(each));
}

void Meters::synced(Time taken) {
    series_->sync.Observe(secondsOf(taken));
}

void Meters::sawLag(Time lag) {
    series_->lag.Observe(secondsOf(lag));
}

void Meters::refusedCommand(ErrorCode reason) {
    series_->commands[reason].Increment();
}

void Meters::refusedConnection(wire::CloseReason reason) {
    series_->connections[reason].Increment();
}

void Meters::droppedClient(wire::CloseReason reason) {
    series_->drops[reason].Increment();
}

std::vector<prometheus::MetricFamily> Meters::collect() const {
    return series_->registry.Collect();
}

}  // namespace pawl::server

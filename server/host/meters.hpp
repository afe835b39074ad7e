// What rooms and the gate measure for /metrics as it happens. Any thread may use it.
#pragma once

#include "core/host.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): the library's own name.
namespace prometheus {
struct MetricFamily;
}  // namespace prometheus

namespace pawl::server {

class Meters {
public:
    Meters();
    Meters(const Meters&) = delete;
    Meters(Meters&&) = delete;
    Meters& operator=(const Meters&) = delete;
    Meters& operator=(Meters&&) = delete;
    ~Meters();

    void tookTicks(Tick ticks, Time each);
    void synced(Time taken);
    void sawLag(Time lag);
    void refusedCommand(ErrorCode reason);
    void refusedConnection(wire::CloseReason reason);
    void droppedClient(wire::CloseReason reason);

    [[nodiscard]] std::vector<prometheus::MetricFamily> collect() const;

private:
    struct Series;
    std::unique_ptr<Series> series_;
};

}  // namespace pawl::server

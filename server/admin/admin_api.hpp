// The HTTP port: probes, metrics, /rooms, /closed and /events. docs/admin-api.md is the reference.
#pragma once

#include "admin/event_route.hpp"
#include "host/gate.hpp"
#include "host/watchdog.hpp"
#include "pawl/server/http.hpp"

namespace pawl::server {

class AdminApi {
public:
    AdminApi(const ServerOptions& options, Rooms& rooms, const Gate& gate,
             const Watchdog& watchdog);

    [[nodiscard]] HttpResponse handle(const HttpRequest& request) const;

private:
    /// Nothing if the request may go on.
    [[nodiscard]] Optional<HttpResponse> refusal(const HttpRequest& request) const;
    [[nodiscard]] HttpResponse health() const;
    [[nodiscard]] HttpResponse readiness() const;
    [[nodiscard]] HttpResponse describeServer() const;

    const ServerOptions& options_;
    Rooms& rooms_;
    const Gate& gate_;
    const Watchdog& watchdog_;
    std::vector<std::string> tokens_;
    bool loopback_;
    EventRoute events_{rooms_};
};

/// Serves /rooms and what is under it, for a request that is allowed. Throws Error.
HttpResponse routeRooms(const HttpRequest& request, Rooms& rooms, const ServerOptions& options);
/// In Prometheus's text format.
std::string renderMetrics(const ServerOptions& options, const Rooms& rooms, const Gate& gate,
                          const Watchdog& watchdog);

}  // namespace pawl::server

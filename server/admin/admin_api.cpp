#include "admin/admin_api.hpp"

#include "admin/file_routes.hpp"
#include "admin/page.hpp"
#include "admin/page_room.hpp"
#include "host/secrets.hpp"
#include "net/site_guard.hpp"
#include "pawl/protocol/bundle.hpp"

namespace pawl::server {
namespace {

HttpResponse text(int status, const std::string& line) {
    return {status, line + "\n", "text/plain; charset=utf-8"};
}

int statusOf(ErrorCode code) {
    switch (code) {
        case ErrorCode::notFound:
            return 404;
        case ErrorCode::taken:
        case ErrorCode::misuse:
            return 409;
        case ErrorCode::limit:
            return 413;
        case ErrorCode::io:
            return 503;
        default:
            return 400;
    }
}

}  // namespace

AdminApi::AdminApi(const ServerOptions& options, Rooms& rooms, const Gate& gate,
                   const Watchdog& watchdog)
    : options_(options),
      rooms_(rooms),
      gate_(gate),
      watchdog_(watchdog),
      tokens_(options.adminToken.empty() ? acceptedSecrets(options)
                                         : std::vector{options.adminToken}),
      loopback_(isLoopback(options.host)) {}

HttpResponse AdminApi::handle(const HttpRequest& request) const {
    try {
        if (request.method == "GET") {
            if (request.path == "/healthz") return health();
            if (request.path == "/readyz") return readiness();
            if (request.path == "/metrics") {
                return {200, renderMetrics(options_, rooms_, gate_, watchdog_),
                        "text/plain; version=0.0.4"};
            }
        }
        const bool checkHost = loopback_ || tokens_.empty();
        if (auto refused = refuseOtherSites(request, options_.host, checkHost)) return *refused;
        if (auto page = publicPageRoute(request, options_)) return *page;
        if (request.method == "GET" && request.path == "/viewer/room") {
            return describeRoomForPage(request, rooms_, options_, !refusal(request));
        }
        if (Optional<HttpResponse> refused = refusal(request)) return std::move(*refused);
        if (auto ticket = adminPageRoute(request, options_)) return *ticket;
        // A server that is stopping may still have a last result to tell.
        if (request.method == "GET" && request.path == "/events" &&
            rooms_.phase() != Rooms::Phase::starting) {
            return events_.handle(request);
        }
        if (!rooms_.ask(&RoomDirectory::isOpen)) {
            throw Error(ErrorCode::io, "the server is starting or stopping");
        }
        if (request.method == "GET" && request.path == "/server") return describeServer();
        if (request.method == "POST" && request.path == "/drain") {
            rooms_.drain();
            return describeServer();
        }
        if (request.path == "/closed" || request.path.starts_with("/closed/")) {
            return routeClosed(request, rooms_.folder().closedPath());
        }
        return routeRooms(request, rooms_, options_);
    } catch (const Error& error) {
        return errorResponse(statusOf(error.code()), nameOf(error.code()), error.what());
    } catch (const std::exception& error) {
        return errorResponse(500, "io", error.what());
    }
}

Optional<HttpResponse> AdminApi::refusal(const HttpRequest& request) const {
    const std::string given = request.header("Authorization");
    constexpr std::string_view scheme = "bearer ";
    const auto isGiven = [&](const std::string& token) {
        return lowerCase(given.substr(0, scheme.size())) == scheme &&
               sameSecret(given.substr(scheme.size()), token);
    };
    if (!tokens_.empty() && std::ranges::none_of(tokens_, isGiven)) {
        return errorResponse(
            401, "forbidden",
            "the admin token is missing or wrong; send Authorization: Bearer TOKEN");
    }
    return std::nullopt;
}

HttpResponse AdminApi::health() const {
    const std::uint32_t stalled = watchdog_.stalledRooms();
    return stalled == 0 ? text(200, "ok") : text(503, "stalled rooms: " + std::to_string(stalled));
}

HttpResponse AdminApi::describeServer() const {
    protocol::JsonWriter json;
    json.beginObject().member("build", protocol::buildDescription()).member("port", options_.port);
    json.member("draining", rooms_.draining()).member("room_count", std::uint64_t{rooms_.count()});
    json.member("overloaded", rooms_.overloaded());
    return {200, json.endObject().str() + "\n"};
}

HttpResponse AdminApi::readiness() const {
    if (rooms_.phase() < Rooms::Phase::serving) return text(503, "recovering");
    if (rooms_.phase() == Rooms::Phase::stopping) return text(503, "stopping");
    if (rooms_.draining()) return text(503, "draining");
    if (rooms_.overloaded()) return text(503, "overloaded");
    if (rooms_.folder().isNearlyFull()) return text(503, "the disk is full");
    for (const RoomInfo& room : rooms_.list()) {
        if (room.state == wire::RoomState::diskFailed)
            return text(503, "a journal cannot be written");
    }
    return text(200, "ready");
}

}  // namespace pawl::server

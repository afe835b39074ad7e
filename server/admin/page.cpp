#include "admin/page.hpp"

#include <algorithm>

#include "admin/route_call.hpp"
#include "core/names.hpp"
#include "pawl/server/ticket.hpp"

namespace pawl::server {
namespace {

using namespace std::string_view_literals;

struct File {
    std::string_view path;
    std::string_view contentType;
    std::string_view bytes;
};

constexpr std::array files{
#include "page_files.inc"
};

constexpr std::string_view enginePath = "/viewer/pawl.wasm";
constexpr auto ticketLifetime = std::chrono::minutes(10);

const File* findFile(std::string_view path) {
    const auto* found = std::ranges::find(files, path, &File::path);
    return found == files.end() ? nullptr : found;
}

/// Any port of the host that served the page, since a container or a proxy may renumber the game's.
std::string socketSources(const std::string& hostHeader) {
    // A policy has no way to name an IPv6 address.
    if (hostHeader.starts_with('[')) return " ws: wss:";
    const std::string name = hostHeader.substr(0, hostHeader.find(':'));
    const bool plain = !name.empty() && std::ranges::all_of(name, [](char each) {
        return std::isalnum(each & 0xFF) != 0 || each == '.' || each == '-';
    });
    return plain ? " ws://" + name + ":* wss://" + name + ":*" : "";
}

std::string securityPolicy(const HttpRequest& request) {
    return "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; "
           "img-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
           "require-trusted-types-for 'script'; connect-src 'self'" +
           socketSources(request.header("Host"));
}

}  // namespace

Optional<HttpResponse> pageFile(const HttpRequest& request) {
    const File* file = request.method == "GET" ? findFile(request.path) : nullptr;
    if (file == nullptr) return std::nullopt;
    return HttpResponse{
        200,
        std::string(file->bytes),
        std::string(file->contentType),
        {{"Content-Security-Policy", securityPolicy(request)}, {"Referrer-Policy", "same-origin"}}};
}

Optional<HttpResponse> publicPageRoute(const HttpRequest& request, const ServerOptions& options) {
    if (request.method != "GET" || request.path != "/viewer/config") return pageFile(request);
    protocol::JsonWriter json;
    json.beginObject().member("mode", "live").member("port", options.port);
    json.member("needs_ticket", !options.secret.empty());
    json.member("needs_token", !options.secret.empty() || !options.adminToken.empty());
    json.member("has_engine", findFile(enginePath) != nullptr);
    return HttpResponse{200, json.endObject().str() + "\n"};
}

Optional<HttpResponse> adminPageRoute(const HttpRequest& request, const ServerOptions& options) {
    if (request.method != "POST" || request.path != "/viewer/ticket") return std::nullopt;
    const std::string room = request.readBody(limits::nameBytes.value);
    const Ticket ticket{
        room,
        {.player = Query(request).flag("guest") ? pageGuestName : "viewer", .role = Role::admin},
        std::chrono::system_clock::now() + ticketLifetime,
        options.ticketAudience};
    protocol::JsonWriter json;
    json.beginObject().member("ticket", signTicket(ticket, options.secret));
    return HttpResponse{200, json.endObject().str() + "\n"};
}

}  // namespace pawl::server

// The HTTP server behind the admin API, for a program that serves the viewer's page with routes of
// its own, as `pawl view` does.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>

#include "pawl/definitions.hpp"

namespace pawl::server {

/// Those that are being served, and those that wait for a thread.
inline constexpr std::uint32_t maxHttpConnections = 16 + 4096;

struct ListenAddress {
    std::string host{};
    std::uint16_t port = 0;
    /// Empty for plain TCP.
    std::string tlsCertificate{};
    std::string tlsKey{};
};

struct HttpRequest {
    std::string method{};
    std::string path{};
    std::multimap<std::string, std::string> query{};
    /// Empty for a header that is absent.
    std::function<std::string(const std::string& name)> header{};
    /// Nothing is read until this is called, so a request can be refused first. Throws Error.
    std::function<std::string(std::size_t maxBytes)> readBody{};
};

struct HttpResponse {
    int status = 200;
    std::string body{};
    std::string contentType = "application/json";
    std::map<std::string, std::string> headers{};
};

class HttpServer {
public:
    using Handler = std::function<HttpResponse(const HttpRequest&)>;

    /// Calls `handler` from several threads. `timeout` is the most that one request may keep the
    /// server waiting, and each 64 KiB that moves wins a second of it back. Throws Error.
    /// Past `maxConnections`, a new one is closed at once.
    HttpServer(const ListenAddress& address, Handler handler,
               std::chrono::milliseconds timeout = std::chrono::seconds(5),
               std::uint32_t maxConnections = maxHttpConnections);
    HttpServer(const HttpServer&) = delete;
    HttpServer(HttpServer&&) = delete;
    HttpServer& operator=(const HttpServer&) = delete;
    HttpServer& operator=(HttpServer&&) = delete;
    ~HttpServer();

    [[nodiscard]] std::uint16_t port() const { return port_; }
    /// Reads the TLS files again, for new connections. Throws Error, and then keeps the old pair.
    void reloadCertificate();

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
    std::uint16_t port_ = 0;
};

/// A JSON body with the members "error" and "code".
HttpResponse errorResponse(int status, std::string_view code, std::string_view message);
/// A 403 if another site's page may have sent the request. `checkHost` defeats DNS rebinding.
Optional<HttpResponse> refuseOtherSites(const HttpRequest& request, const std::string& boundHost,
                                        bool checkHost);
/// One of the viewer page's files, if that is what the request is for. They hold no secret.
Optional<HttpResponse> pageFile(const HttpRequest& request);

}  // namespace pawl::server

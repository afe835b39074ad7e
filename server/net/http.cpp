#include "pawl/server/http.hpp"

#include <httplib.h>

#include "net/network.hpp"
#include "net/timed_socket.hpp"

namespace pawl::server {
namespace {

/// A request to step a room holds one until it is done, and probes must still get through.
constexpr std::size_t httpThreads = 16;

std::string readBody(const httplib::Request& request, const httplib::ContentReader* reader,
                     std::size_t maxBytes) {
    // With neither header there is no body, but the library would wait for one.
    if (!reader ||
        !(request.has_header("Content-Length") || request.has_header("Transfer-Encoding"))) {
        return {};
    }
    if (request.is_multipart_form_data()) {
        throw Error(ErrorCode::invalid, "send the content itself as the body, not in a form");
    }
    std::string body;
    const std::string length = request.get_header_value("Content-Length");
    bool fits = std::strtoull(length.c_str(), nullptr, 10) <= maxBytes;
    const bool whole = fits && (*reader)([&](const char* data, std::size_t size) {
                           fits = body.size() + size <= maxBytes;
                           if (fits) body.append(data, size);
                           return fits;
                       });
    if (!fits) {
        throw Error(ErrorCode::limit,
                    "the body is larger than the limit of " + std::to_string(maxBytes) + " bytes");
    }
    if (!whole) throw Error(ErrorCode::invalid, "the body did not arrive whole");
    return body;
}

void serve(const HttpServer::Handler& handler, const httplib::Request& request,
           httplib::Response& response, const httplib::ContentReader* reader) {
    HttpResponse answer =
        handler({request.method == "HEAD" ? "GET" : request.method, request.path, request.params,
                 [&](const std::string& name) { return request.get_header_value(name); },
                 [&](std::size_t maxBytes) { return readBody(request, reader, maxBytes); }});
    response.status = answer.status;
    response.body = std::move(answer.body);
    response.set_header("Content-Type", answer.contentType);
    for (const auto& [name, value] : answer.headers) response.set_header(name, value);
    if (answer.status == 401) response.set_header("WWW-Authenticate", "Bearer");
}

// The library's versions differ in which of these they declare, so none can be marked `override`.
// NOLINTBEGIN(modernize-use-override, readability-identifier-naming)
class RequestStream final : public httplib::Stream {
public:
    explicit RequestStream(TimedSocket& socket) : socket_(socket) {}

    /// The library puts no bound on a request's head.
    ssize_t read(char* into, std::size_t size) {
        constexpr std::size_t maxHeadBytes = 64 << 10;
        const ssize_t got = socket_.read({into, size});
        if (got <= 0 || head_.ends_with("\r\n\r\n")) return got;
        head_.append(into, got);
        return head_.size() > maxHeadBytes ? -1 : got;
    }
    ssize_t write(const char* bytes, std::size_t size) { return socket_.write({bytes, size}); }
    [[nodiscard]] socket_t socket() const { return socket_.descriptor(); }
    [[nodiscard]] bool is_readable() const { return true; }
    [[nodiscard]] bool is_writable() const { return true; }
    [[nodiscard]] bool wait_readable() const { return true; }
    [[nodiscard]] bool wait_writable() const { return true; }
    [[nodiscard]] time_t duration() const { return 0; }
    void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const {}
    void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const {}

private:
    TimedSocket& socket_;
    std::string head_;
};
// NOLINTEND(modernize-use-override, readability-identifier-naming)

/// Newer versions of the library serve with other TLS libraries too, and name it for all of them.
SSL_CTX* contextOf(auto& server) {
    if constexpr (requires { server.tls_context(); }) {
        return static_cast<SSL_CTX*>(server.tls_context());
    } else {
        return server.ssl_context();
    }
}

struct Patience {
    std::chrono::milliseconds timeout{};
    std::atomic<bool> stopping = false;
};

/// Serves one request on each connection, since a refused request's body is never read.
template <class Base>
class TimedServer final : public Base {
public:
    explicit TimedServer(const Patience& patience, auto... arguments)
        : Base(arguments...), patience_(patience) {}

private:
    bool process_and_close_socket(socket_t descriptor) override {
        SSL_CTX* tls = nullptr;
        if constexpr (std::is_same_v<Base, httplib::SSLServer>) tls = contextOf(*this);
        TimedSocket socket(descriptor, tls, patience_.timeout, patience_.stopping);
        RequestStream stream(socket);
        bool closed = false;
        if constexpr (requires { this->process_request(stream, true, closed, nullptr); }) {
            return this->process_request(stream, true, closed, nullptr);
        } else {
            return this->process_request(stream, "", 0, "", 0, true, closed, nullptr);
        }
    }

    const Patience& patience_;
};

std::unique_ptr<httplib::Server> makeServer(const ListenAddress& address,
                                            const Patience& patience) {
    if (address.tlsCertificate.empty())
        return std::make_unique<TimedServer<httplib::Server>>(patience);
    auto server = std::make_unique<TimedServer<httplib::SSLServer>>(
        patience, address.tlsCertificate.c_str(), address.tlsKey.c_str());
    if (!server->is_valid()) {
        throw Error(ErrorCode::invalid,
                    "cannot load the TLS certificate " + address.tlsCertificate);
    }
    SSL_CTX_set_min_proto_version(contextOf(*server), TLS1_2_VERSION);
    return server;
}

}  // namespace

struct HttpServer::Impl {
    Handler handler;
    Patience patience;
    std::unique_ptr<httplib::Server> server;
    int listener = -1;
    std::atomic<bool> returned = false;
    std::thread thread;

    void configure() {
        server->new_task_queue = [] { return new httplib::ThreadPool(httpThreads); };
        server->set_tcp_nodelay(true);
        server->set_default_headers(
            {{"X-Content-Type-Options", "nosniff"}, {"Cache-Control", "no-store"}});
        // The default, SO_REUSEPORT, would let a second server share the port unnoticed.
        server->set_socket_options([this](int socket) {
            const int on = 1;
            ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
            listener = socket;
        });
    }

    void route() {
        // Routes are regular expressions, which recurse on each character: hence the bound.
        const std::string anyPath = ".{0,200}";
        const auto withBody = [this](const httplib::Request& request, httplib::Response& response,
                                     const httplib::ContentReader& reader) {
            serve(handler, request, response, &reader);
        };
        server->Post(anyPath, withBody).Put(anyPath, withBody);
        server->set_pre_routing_handler(
            [this](const httplib::Request& request, httplib::Response& response) {
                constexpr std::size_t maxPathBytes = 200;
                const bool plain = request.path.size() <= maxPathBytes &&
                                   request.path.find_first_of("\r\n") == std::string::npos;
                if (plain && (request.method == "POST" || request.method == "PUT")) {
                    return httplib::Server::HandlerResponse::Unhandled;
                }
                serve(handler, request, response, nullptr);
                return httplib::Server::HandlerResponse::Handled;
            });
    }
};

HttpServer::HttpServer(const ListenAddress& address, Handler handler,
                       std::chrono::milliseconds timeout)
    : impl_(std::make_unique<Impl>()) {
    impl_->handler = std::move(handler);
    impl_->patience.timeout = timeout;
    impl_->server = makeServer(address, impl_->patience);
    impl_->configure();
    impl_->route();

    httplib::Server& server = *impl_->server;
    const std::string host = numericHost(address.host);
    const int bound = address.port == 0                         ? server.bind_to_any_port(host)
                      : server.bind_to_port(host, address.port) ? address.port
                                                                : -1;
    if (bound < 0) {
        throw Error(ErrorCode::io, "cannot listen for HTTP on " + address.host + ":" +
                                       std::to_string(address.port) +
                                       "; pick another with --http-port");
    }
    port_ = static_cast<std::uint16_t>(bound);
    // The library's own backlog is 5.
    ::listen(impl_->listener, SOMAXCONN);
    impl_->thread = std::thread([impl = impl_.get()] {
        impl->server->listen_after_bind();
        impl->returned = true;
    });
    // A `stop` before it is running would be lost.
    while (!server.is_running() && !impl_->returned) std::this_thread::yield();
}

HttpServer::~HttpServer() {
    impl_->patience.stopping = true;
    impl_->server->stop();
    impl_->thread.join();
}

}  // namespace pawl::server

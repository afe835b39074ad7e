#include "net/http_exchange.hpp"
#include "pawl/protocol/json.hpp"

namespace pawl::server {
namespace {

/// A request to step a room holds one until it is done, and probes must still get through.
constexpr unsigned httpThreads = 16;

/// Such an error costs one connection, whose caller finds out for itself.
void ignoreError(const std::string& /*error*/) {}

}  // namespace

struct HttpServer::Impl {
    Impl(Handler given, Time allowance, std::uint32_t most)
        : handler(std::move(given)), timeout(allowance), maxOpen(most) {}

    void accept(const std::shared_ptr<Stream>& socket) {
        if (open >= maxOpen) return;
        ++open;
        // It is counted until the last task has let go of it.
        const std::shared_ptr<Stream> accepted(socket.get(),
                                               [this, socket](Stream* /*same*/) { --open; });
        requests.post([this, accepted] {
            TimedStream stream(accepted, sockets.makeStrand(), timeout, stopping);
            if (stream.open()) serveRequest(stream, handler);
            stream.close();
        });
    }

    const Handler handler;
    const Time timeout;
    std::atomic<bool> stopping = false;
    const std::uint32_t maxOpen;
    std::atomic<std::uint32_t> open = 0;
    /// It comes first, because the waiting requests hold its sockets.
    EventLoop sockets{1, ignoreError, LoopKind::blocking};
    EventLoop requests{httpThreads, ignoreError, LoopKind::blocking};
};

HttpServer::HttpServer(const ListenAddress& address, Handler handler,
                       std::chrono::milliseconds timeout, std::uint32_t maxConnections)
    : impl_(std::make_unique<Impl>(std::move(handler), timeout, maxConnections)),
      port_(impl_->sockets.listen(address, Port::http,
                                  std::bind_front(&Impl::accept, impl_.get()))) {}

HttpServer::~HttpServer() {
    impl_->stopping = true;
    impl_->requests.stop();
    impl_->sockets.stop();
}

void HttpServer::reloadCertificate() {
    impl_->sockets.reloadCertificate();
}

HttpResponse errorResponse(int status, std::string_view code, std::string_view message) {
    protocol::JsonWriter json;
    json.beginObject().member("error", message).member("code", code).endObject();
    return {status, json.str() + "\n"};
}

}  // namespace pawl::server

#include "net/http_exchange.hpp"
#include "pawl/protocol/json.hpp"

namespace pawl::server {
namespace {

/// A request to step a room holds one until it is done, and probes must still get through.
constexpr unsigned httpThreads = 16;
/// Past this many connections that wait for a thread, a new one is closed at once.
constexpr unsigned maxWaitingConnections = 4096;

/// Such an error costs one connection, whose caller finds out for itself.
void ignoreError(const std::string& /*error*/) {}

}  // namespace

struct HttpServer::Impl {
    Impl(Handler given, Time allowance) : handler(std::move(given)), timeout(allowance) {}

    void accept(std::shared_ptr<Stream> accepted) {
        if (waiting >= maxWaitingConnections) return;
        ++waiting;
        requests.post([this, accepted = std::move(accepted)] {
            --waiting;
            TimedStream stream(accepted, sockets.makeStrand(), timeout, stopping);
            if (stream.open()) serveRequest(stream, handler);
            stream.close();
        });
    }

    const Handler handler;
    const Time timeout;
    std::atomic<bool> stopping = false;
    std::atomic<unsigned> waiting = 0;
    /// It comes first, because the waiting requests hold its sockets.
    EventLoop sockets{1, ignoreError, LoopKind::blocking};
    EventLoop requests{httpThreads, ignoreError, LoopKind::blocking};
};

HttpServer::HttpServer(const ListenAddress& address, Handler handler,
                       std::chrono::milliseconds timeout)
    : impl_(std::make_unique<Impl>(std::move(handler), timeout)),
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

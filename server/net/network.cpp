#include "net/network.hpp"

#include <asio/bind_executor.hpp>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/ip/v6_only.hpp>
#include <asio/post.hpp>
#include <asio/ssl.hpp>
#include <asio/steady_timer.hpp>
#include <asio/strand.hpp>
#include <asio/write.hpp>
#include <mutex>
#include <thread>

#include "net/processors.hpp"
#include "net/scheduling.hpp"
#include "pawl/protocol/json.hpp"

namespace pawl::server {

using asio::ip::tcp;
using Executor = asio::strand<asio::io_context::executor_type>;

struct Strand::Impl {
    Executor executor;
};

struct Timer::Impl {
    Executor executor;
    asio::steady_timer timer{executor.get_inner_executor()};
};

namespace {

constexpr auto forever = std::chrono::steady_clock::time_point::max();
constexpr auto extraShift = std::chrono::milliseconds(100);

using TlsSocket = asio::ssl::stream<tcp::socket>;

auto completion(const Strand& strand, Stream::Done done) {
    return asio::bind_executor(
        strand.impl().executor,
        [done = std::move(done)](const asio::error_code& error, std::size_t bytes = 0) {
            done(error ? std::nullopt : Optional<std::size_t>(bytes));
        });
}

template <class Socket>
class SocketStream : public Stream {
public:
    template <class... Arguments>
    explicit SocketStream(Arguments&&... arguments)
        : socket_(std::forward<Arguments>(arguments)...) {}

    void open(const Strand& strand, Done done) override {
        if constexpr (std::is_same_v<Socket, TlsSocket>) {
            socket_.async_handshake(TlsSocket::server, completion(strand, std::move(done)));
        } else {
            done(0);
        }
    }
    void readSome(std::span<std::uint8_t> into, const Strand& strand, Done done) override {
        socket_.async_read_some(asio::buffer(into.data(), into.size()),
                                completion(strand, std::move(done)));
    }
    void writeAll(std::span<const std::uint8_t> bytes, const Strand& strand, Done done) override {
        asio::async_write(socket_, asio::buffer(bytes.data(), bytes.size()),
                          completion(strand, std::move(done)));
    }
    std::size_t writeNow(std::span<const std::uint8_t> bytes) override {
        if constexpr (std::is_same_v<Socket, TlsSocket>) {
            return 0;
        } else {
            if (!socket_.non_blocking() && socket_.non_blocking(true, ignored_)) return 0;
            return socket_.write_some(asio::buffer(bytes.data(), bytes.size()), ignored_);
        }
    }
    // A Goodbye or a Content-Length marks the end of what is sent, so TLS needs no closing alert.
    void endWriting() override {
        ignored_ = socket_.lowest_layer().shutdown(tcp::socket::shutdown_send, ignored_);
    }
    void close() override { ignored_ = socket_.lowest_layer().close(ignored_); }

protected:
    Socket& socket() { return socket_; }

private:
    Socket socket_;
    asio::error_code ignored_;
};

/// Defers reads by raising the socket's low-water mark, below which the kernel wakes nobody.
///
/// Asio cannot finish one of its own reads early. So while reads are deferred, Asio only waits
/// for the socket, and the read is kept here. One wait then outlasts any number of collected reads.
class PlainStream final : public SocketStream<tcp::socket>, private Intake {
public:
    using SocketStream::SocketStream;

    void readSome(std::span<std::uint8_t> into, const Strand& strand, Done done) override {
        if (!wanted_ && !deferred_ && !read_->waiting) {
            read_->kept = false;
            return SocketStream::readSome(into, strand, std::move(done));
        }
        read_->kept = true;
        read_->into = into;
        read_->done = std::move(done);
        if (!read_->waiting) wait(strand.impl().executor);
        setDeferred(wanted_);
    }
#ifdef __linux__
    // Other systems also refuse to read below the mark.
    Intake* intake() override { return this; }
#endif

private:
    static constexpr int deferredBytes = 4096;

    /// The wait owns `done`, so that a loop that is destroyed lets go of whatever that holds.
    struct Read {
        std::span<std::uint8_t> into{};
        Done done{};
        bool kept = false;
        bool waiting = false;
    };
    struct Wait {
        explicit Wait(std::shared_ptr<Read> given) : read(std::move(given)) {}
        Wait(const Wait&) = delete;
        Wait(Wait&&) = default;
        Wait& operator=(const Wait&) = delete;
        Wait& operator=(Wait&&) = delete;
        ~Wait() {
            if (read) read->done = nullptr;
        }
        std::shared_ptr<Read> read;
    };

    void setDeferred(bool deferred) override {
        wanted_ = deferred;
        // A read that Asio has cannot be collected, so deferral starts with the next.
        if (deferred == deferred_ || !read_->kept) return;
        asio::error_code error;
        error = socket().set_option(
            tcp::socket::receive_low_watermark(deferred ? deferredBytes : 1), error);
        if (!error) deferred_ = deferred;
    }

    void collect() override {
        if (deferred_ && read_->done) tryRead();
    }

    void wait(const Executor& executor) {
        read_->waiting = true;
        auto ready = [this, executor, held = Wait(read_)](const asio::error_code& error) mutable {
            const std::shared_ptr<Read> read = std::move(held.read);
            read->waiting = false;
            // With no read under way, the stream may be gone.
            if (!read->done) return;
            if (error) return std::exchange(read->done, {})(std::nullopt);
            if (!tryRead()) wait(executor);
        };
        socket().async_wait(tcp::socket::wait_read,
                            asio::bind_executor(executor, std::move(ready)));
    }

    /// False if nothing has come.
    bool tryRead() {
        const ssize_t got =
            ::recv(socket().native_handle(), read_->into.data(), read_->into.size(), MSG_DONTWAIT);
        if (got < 0 && (errno == EAGAIN || errno == EINTR)) return false;
        std::exchange(read_->done, {})(got > 0 ? Optional<std::size_t>(got) : std::nullopt);
        return true;
    }

    std::shared_ptr<Read> read_ = std::make_shared<Read>();
    bool wanted_ = false;
    bool deferred_ = false;
};

void tune(tcp::socket& socket, [[maybe_unused]] Port port) {
    const auto set = [&](int option, int value) {
        ::setsockopt(socket.native_handle(), IPPROTO_TCP, option, &value, sizeof value);
    };
    set(TCP_NODELAY, 1);
#ifdef TCP_NOTSENT_LOWAT
    // Keeps a slow client's backlog with us, where it is counted and stale poses can be skipped.
    if (port == Port::game) set(TCP_NOTSENT_LOWAT, 64 << 10);
#endif
}

tcp::endpoint resolve(const std::string& host, std::uint16_t port) {
    asio::io_context context;
    asio::error_code error;
    const auto found = tcp::resolver(context).resolve(host, std::to_string(port),
                                                      tcp::resolver::numeric_service, error);
    if (error || found.empty()) {
        throw Error(ErrorCode::invalid,
                    "cannot resolve the host " + protocol::quote(host) + ": " + error.message());
    }
    return found.begin()->endpoint();
}

enum class AskPassword : bool { no, yes };

asio::ssl::context loadTls(const ListenAddress& address, AskPassword ask) {
    asio::ssl::context tls(asio::ssl::context::tls_server);
    // OpenSSL would wait at the terminal for an encrypted key's password.
    if (ask == AskPassword::no) tls.set_password_callback([](auto...) { return std::string(); });
    SSL_CTX_set_min_proto_version(tls.native_handle(), TLS1_2_VERSION);
    try {
        tls.use_certificate_chain_file(address.tlsCertificate);
        tls.use_private_key_file(address.tlsKey, asio::ssl::context::pem);
    } catch (const std::system_error& error) {
        throw Error(ErrorCode::invalid,
                    "cannot load the TLS certificate " + address.tlsCertificate + " with the key " +
                        address.tlsKey + "; both must be PEM files, of one pair (" + error.what() +
                        ")");
    }
    // Loading compares them only if both are of one algorithm.
    if (SSL_CTX_check_private_key(tls.native_handle()) != 1) {
        ERR_clear_error();
        throw Error(ErrorCode::invalid, "the TLS key " + address.tlsKey +
                                            " is not that of the certificate " +
                                            address.tlsCertificate);
    }
    return tls;
}

}  // namespace

Time steadyNow() {
    return std::chrono::steady_clock::now().time_since_epoch();
}

bool isLoopback(const std::string& host) {
    return resolve(host, 0).address().is_loopback();
}

void Strand::post(Task task) const {
    asio::post(impl_->executor, std::move(task));
}

Timer::Timer(const Strand& strand) : impl_(std::make_shared<Impl>(Impl{strand.impl().executor})) {}

void Timer::set(Time when, Task task) {
    impl_->timer.expires_at(std::chrono::steady_clock::time_point(when));
    impl_->timer.async_wait(asio::bind_executor(
        impl_->executor, [task = std::move(task)](const asio::error_code& error) {
            SpareThreads::noteProgress();
            if (!error) task();
        }));
}

void Timer::cancel() {
    impl_->timer.cancel();
}

struct EventLoop::Impl {
    ProcessorClock clock;
    ListenAddress address;
    /// Guards `tls`. OpenSSL keeps a replaced context alive for the streams that use it.
    std::mutex tlsMutex;
    Optional<asio::ssl::context> tls;
    asio::io_context context;
    asio::executor_work_guard<asio::io_context::executor_type> work{context.get_executor()};
    tcp::acceptor acceptor{context};
    Port port = Port::game;
    asio::steady_timer pause{context};
    std::function<void(std::unique_ptr<Stream>)> onAccept;
    std::function<void(const std::string&)> onError;
    std::vector<std::thread> threads;
    Optional<SpareThreads> spares;
    LoopKind kind = LoopKind::events;
    ExtraThreads extras{[this] { prepareThread(); },
                        [this] { run(std::chrono::steady_clock::now() + extraShift); }};

    void prepareThread() {
        clock.addThisThread();
        if (kind == LoopKind::background) yieldToOtherThreads();
        if (spares) spares->watchThisThread();
    }

    void run(std::chrono::steady_clock::time_point end) {
        while (!context.stopped() && std::chrono::steady_clock::now() < end) {
            try {
                end == forever ? context.run() : context.run_until(end);
            } catch (const std::exception& error) {
                onError(error.what());
            }
        }
    }

    std::unique_ptr<Stream> makeStream(tcp::socket socket) {
        const std::scoped_lock lock(tlsMutex);
        if (tls) return std::make_unique<SocketStream<TlsSocket>>(std::move(socket), *tls);
        return std::make_unique<PlainStream>(std::move(socket));
    }

    void accept() {
        acceptor.async_accept([this](const asio::error_code& error, tcp::socket socket) {
            if (error) {
                // Most likely no descriptor is free, and trying again at once would spin.
                onError("cannot accept a connection: " + error.message());
                pause.expires_after(std::chrono::milliseconds(250));
                pause.async_wait([this](const asio::error_code& /*error*/) { accept(); });
                return;
            }
            accept();
            tune(socket, port);
            onAccept(makeStream(std::move(socket)));
        });
    }
};

EventLoop::EventLoop(unsigned threads, std::function<void(const std::string&)> onError,
                     LoopKind kind)
    : impl_(std::make_unique<Impl>()) {
    Impl* impl = impl_.get();
    impl->onError = std::move(onError);
    impl->kind = kind;
    const unsigned steady =
        kind == LoopKind::events ? std::min(threads, usableProcessors()) : threads;
    if (steady < threads) {
        impl->spares.emplace(
            threads - steady, [impl] { impl->clock.addThisThread(); },
            [impl](Task task) { asio::post(impl->context, std::move(task)); },
            [impl](std::chrono::steady_clock::time_point end) { impl->run(end); });
    }
    for (unsigned index = 0; index < steady; ++index) {
        impl->threads.emplace_back([impl] {
            impl->prepareThread();
            impl->run(forever);
        });
    }
}

EventLoop::~EventLoop() {
    stop();
}

void EventLoop::post(Task task) {
    asio::post(impl_->context, std::move(task));
}

Strand EventLoop::makeStrand() {
    return Strand(std::make_shared<Strand::Impl>(Strand::Impl{asio::make_strand(impl_->context)}));
}

void EventLoop::setExtraThreads(unsigned count) {
    impl_->extras.setCount(count);
}

Time EventLoop::processorTime() const {
    return impl_->clock.total();
}

std::uint16_t EventLoop::listen(const ListenAddress& address, Port port,
                                std::function<void(std::unique_ptr<Stream>)> onAccept) {
    impl_->address = address;
    if (!address.tlsCertificate.empty()) impl_->tls = loadTls(address, AskPassword::yes);
    const tcp::endpoint endpoint = resolve(address.host, address.port);
    tcp::acceptor& acceptor = impl_->acceptor;
    try {
        acceptor.open(endpoint.protocol());
        acceptor.set_option(tcp::acceptor::reuse_address(true));
        // So that "::" takes IPv4 too, whatever the system's default.
        if (endpoint.address().is_v6()) acceptor.set_option(asio::ip::v6_only(false));
        acceptor.bind(endpoint);
        acceptor.listen();
    } catch (const std::system_error& error) {
        const bool http = port == Port::http;
        throw Error(ErrorCode::io, (http ? "cannot listen for HTTP on " : "cannot listen on ") +
                                       address.host + ":" + std::to_string(address.port) + ": " +
                                       error.code().message() + "; pick another with " +
                                       (http ? "--http-port" : "--port"));
    }
    const std::uint16_t number = acceptor.local_endpoint().port();
    impl_->port = port;
    impl_->onAccept = std::move(onAccept);
    impl_->accept();
    return number;
}

void EventLoop::reloadCertificate() {
    if (impl_->address.tlsCertificate.empty()) return;
    asio::ssl::context fresh = loadTls(impl_->address, AskPassword::no);
    const std::scoped_lock lock(impl_->tlsMutex);
    impl_->tls = std::move(fresh);
}

void EventLoop::stop() {
    impl_->context.stop();
    impl_->extras.stop();
    for (std::thread& thread : impl_->threads) thread.join();
    impl_->threads.clear();
    impl_->spares.reset();
    asio::error_code ignored;
    ignored = impl_->acceptor.close(ignored);
}

}  // namespace pawl::server

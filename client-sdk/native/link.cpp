#include "link.hpp"

#include <asio/connect.hpp>
#include <asio/executor_work_guard.hpp>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/write.hpp>
#include <future>
#include <thread>

#include "error_text.hpp"

#ifdef PAWL_CLIENT_TLS
#include "lane_link.hpp"
#include "tls.hpp"
#endif

namespace pawl::client {
namespace {

using asio::ip::tcp;

constexpr std::size_t maxUnreadBytes = 1 << 20;
/// Well past the commands that may be queued; only a huge state sent after a desync comes near.
constexpr std::size_t maxUnsentBytes = std::size_t{256} << 20;
constexpr Micros lookupPollMicros = 2000;

struct Lookup {
    asio::error_code error;
    std::vector<tcp::endpoint> endpoints;
};

// Asio's own resolver thread is joined on destruction, which would block for as long as a dead name
// server takes. This one is left to finish alone.
std::future<Lookup> lookUp(const Address& address) {
    std::packaged_task<Lookup()> task([address] {
        Lookup found;
        asio::io_context own;
        tcp::resolver resolver(own);
        for (const auto& each : resolver.resolve(address.host, std::to_string(address.port),
                                                 tcp::resolver::numeric_service, found.error)) {
            found.endpoints.push_back(each.endpoint());
        }
        return found;
    });
    auto result = task.get_future();
    std::thread(std::move(task)).detach();
    return result;
}

bool isNumeric(const std::string& host) {
    asio::error_code error;
    asio::ip::make_address(host, error);
    return !error;
}

/// One attempt. Its handlers keep it alive, so a late one cannot touch the attempt after it.
class Connection : public std::enable_shared_from_this<Connection> {
public:
    Connection(asio::io_context& io, std::string peer) : socket_(io), peer_(std::move(peer)) {}

#ifdef PAWL_CLIENT_TLS
    void secure(TlsContext& context) { tls_.emplace(socket_, context); }
#endif

    void connect(const Lookup& found) {
        if (found.error) return fail("cannot find", errorText(found.error));
        asio::async_connect(socket_, found.endpoints,
                            [self = shared_from_this()](asio::error_code error, const auto&) {
                                self->connected(error);
                            });
    }

    void send(const Bytes& bytes) {
        if (unsent_.size() + bytes.size() > maxUnsentBytes) return fail("lost", "it does not read");
        if (!unwritable_) unsent_.insert(unsent_.end(), bytes.begin(), bytes.end());
        write();
    }

    void close() {
        asio::error_code ignored;
        ready_ = false;
        socket_.close(ignored);  // NOLINT(bugprone-unused-return-value): there is no remedy.
    }

    /// Nothing once it has closed.
    [[nodiscard]] Optional<tcp::endpoint> server() const {
        asio::error_code error;
        const tcp::endpoint endpoint = socket_.remote_endpoint(error);
        return error ? std::nullopt : Optional<tcp::endpoint>(endpoint);
    }

    [[nodiscard]] bool hasNews() const { return opened_ || !unread_.empty() || failure_; }

    Input takeNews(Bytes& received) {
        received.swap(unread_);
        read();
        return {std::exchange(opened_, false), received, std::exchange(failure_, {})};
    }

private:
    void fail(const std::string& what, const std::string& why) {
        if (!std::exchange(failed_, true)) failure_ = what + " " + peer_ + ": " + why;
        close();
    }

    void connected(asio::error_code error) {
        if (error) return fail("cannot connect to", errorText(error));
        // NOLINTNEXTLINE(bugprone-unused-return-value): it still works without.
        socket_.set_option(tcp::no_delay(true), error);
#ifdef PAWL_CLIENT_TLS
        if (tls_) {
            return tls_->shakeHands([self = shared_from_this()](const Optional<std::string>& why) {
                why ? self->fail("no TLS with", *why) : self->begin();
            });
        }
#endif
        begin();
    }

    void begin() {
        opened_ = ready_ = true;
        read();
    }

    template <class Operate>
    void withStream(Operate operate) {
#ifdef PAWL_CLIENT_TLS
        if (tls_) return operate(*tls_);
#endif
        operate(socket_);
    }

    void read() {
        if (!ready_ || reading_ || unread_.size() >= maxUnreadBytes) return;
        reading_ = true;
        withStream([this](auto& stream) {
            stream.async_read_some(
                asio::buffer(block_),
                [self = shared_from_this()](asio::error_code error, std::size_t size) {
                    self->finishRead(error, size);
                });
        });
    }

    void finishRead(asio::error_code error, std::size_t size) {
        reading_ = false;
        unread_.insert(unread_.end(), block_.data(), block_.data() + size);
        if (!error) return read();
#ifdef PAWL_CLIENT_TLS
        if (TlsStream::isCutShort(error)) error = asio::error::eof;
#endif
        fail("lost", error == asio::error::eof ? "it closed the connection" : errorText(error));
    }

    void write() {
        if (!ready_ || !writing_.empty() || unsent_.empty()) return;
        writing_.swap(unsent_);
        withStream([this](auto& stream) {
            asio::async_write(stream, asio::buffer(writing_),
                              [self = shared_from_this()](asio::error_code error, std::size_t) {
                                  // Reading goes on after a failed write, to get the server's last
                                  // words, and then reports the failure.
                                  self->unwritable_ = static_cast<bool>(error);
                                  self->writing_.clear();
                                  if (!error) self->write();
                              });
        });
    }

    tcp::socket socket_;
#ifdef PAWL_CLIENT_TLS
    std::optional<TlsStream> tls_;
#endif
    std::string peer_;
    bool ready_ = false;
    bool reading_ = false;
    bool unwritable_ = false;
    bool failed_ = false;
    std::array<std::uint8_t, 64 << 10> block_{};
    Bytes writing_;
    Bytes unsent_;

    bool opened_ = false;
    Bytes unread_;
    Optional<std::string> failure_;
};

#ifdef PAWL_CLIENT_TLS
/// A connection's lane, from its offer on.
class LaneDialer {
public:
    static constexpr wire::LaneKind kind = wire::LaneKind::dtls;

    void open(asio::io_context& io, const wire::LaneOffer& offer, const tcp::endpoint& dialled) {
        close();
        if (offer.port > std::numeric_limits<std::uint16_t>::max()) return;
        const auto port = offer.port == 0 ? dialled.port() : static_cast<std::uint16_t>(offer.port);
        if (offer.host.empty() || isNumeric(offer.host)) {
            const auto host =
                offer.host.empty() ? dialled.address() : asio::ip::make_address(offer.host);
            link_ = LaneLink::open(io, {host, port}, offer);
        } else if (!lookup_.valid()) {
            awaited_ = offer;
            overIpv6_ = dialled.address().is_v6();
            lookup_ = lookUp({offer.host, port});
        }
    }

    void close() {
        if (link_) link_->close();
        link_.reset();
        awaited_.reset();
    }

    void send(const Bytes& datagram) {
        if (link_) link_->send(datagram);
    }

    [[nodiscard]] bool hasNews() const { return link_ && link_->hasNews(); }

    void poll(asio::io_context& io, bool reading, Input& input) {
        if (lookup_.valid() &&
            lookup_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
            openAt(io, lookup_.get().endpoints);
        }
        if (!link_) return;
        link_->tend();
        received_ = reading ? link_->takeDatagrams() : std::vector<Bytes>();
        input.datagrams = received_;
        input.laneUp = link_->isUp();
    }

private:
    void openAt(asio::io_context& io, const std::vector<tcp::endpoint>& found) {
        if (!awaited_ || found.empty()) return;
        // The connection shows which version of IP gets through.
        const auto alike = std::find_if(found.begin(), found.end(), [this](const auto& each) {
            return each.address().is_v6() == overIpv6_;
        });
        const tcp::endpoint& chosen = alike == found.end() ? found.front() : *alike;
        link_ = LaneLink::open(io, {chosen.address(), chosen.port()}, *awaited_);
    }

    /// It outlasts its connection, so that there is never more than one thread.
    std::future<Lookup> lookup_;
    Optional<wire::LaneOffer> awaited_;
    bool overIpv6_ = false;
    std::shared_ptr<LaneLink> link_;
    std::vector<Bytes> received_;
};
#else
/// With no OpenSSL the client asks for no lane, and so is offered none.
struct LaneDialer {
    static constexpr wire::LaneKind kind = wire::LaneKind::none;

    void open(const auto&... /*offer*/) {}
    void close() {}
    void send(const Bytes& /*datagram*/) {}
    [[nodiscard]] bool hasNews() const { return false; }
    void poll(const auto&... /*input*/) {}
};
#endif

}  // namespace

struct Link::State {
    Address address;
#ifdef PAWL_CLIENT_TLS
    std::optional<TlsContext> tls{};
#endif
    asio::io_context io{1};
    asio::executor_work_guard<asio::io_context::executor_type> idle{io.get_executor()};
    /// It outlasts an attempt that times out, so that there is never more than one thread.
    std::future<Lookup> lookup{};
    bool awaitingLookup = false;
    std::shared_ptr<Connection> connection{};
    Bytes received{};
    LaneDialer lane{};
};

Link::Link(Address address, const Optional<TlsOptions>& tls)
    : state_(new State{std::move(address)}) {
    if (!tls) return;
#ifdef PAWL_CLIENT_TLS
    state_->tls.emplace(*tls, state_->address.host);
#else
    throw Error(ErrorCode::invalid,
                "this build of Pawl has no TLS: build it with OpenSSL and -DPAWL_CLIENT_TLS=ON");
#endif
}

Link::~Link() = default;

void Link::redirect(Address address) {
    state_->address = std::move(address);
#ifdef PAWL_CLIENT_TLS
    if (state_->tls) state_->tls->setHost(state_->address.host);
#endif
}

void Link::open() {
    State& s = *state_;
    s.lane.close();
    const Address& to = s.address;
    const bool colons = to.host.find(':') != std::string::npos;
    s.connection = std::make_shared<Connection>(
        s.io, (colons ? "[" + to.host + "]" : to.host) + ":" + std::to_string(to.port));
#ifdef PAWL_CLIENT_TLS
    if (s.tls) s.connection->secure(*s.tls);
#endif
    s.awaitingLookup = !isNumeric(to.host);
    if (!s.awaitingLookup) {
        s.connection->connect({{}, {{asio::ip::make_address(to.host), to.port}}});
    } else if (!s.lookup.valid()) {
        s.lookup = lookUp(to);
    }
}

void Link::close() {
    if (state_->connection) state_->connection->close();
    state_->connection.reset();
    state_->lane.close();
    state_->awaitingLookup = false;
}

void Link::send(const Bytes& bytes) {
    if (!state_->connection || bytes.empty()) return;
    state_->connection->send(bytes);
    state_->io.poll();
}

wire::LaneKind Link::laneKind() {
    return LaneDialer::kind;
}

void Link::openLane(const wire::LaneOffer& offer) {
    State& s = *state_;
    const Optional<tcp::endpoint> dialled = s.connection ? s.connection->server() : std::nullopt;
    if (dialled) s.lane.open(s.io, offer, *dialled);
}

void Link::sendDatagrams(const std::vector<Bytes>& datagrams) {
    for (const Bytes& datagram : datagrams) state_->lane.send(datagram);
}

Input Link::poll(bool reading) {
    State& s = *state_;
    if (s.awaitingLookup &&
        s.lookup.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
        s.awaitingLookup = false;
        s.connection->connect(s.lookup.get());
    }
    s.io.poll();
    s.received.clear();
    Input input = s.connection && reading ? s.connection->takeNews(s.received) : Input{};
    s.lane.poll(s.io, reading, input);
    if (input.closed) s.lane.close();
    return input;
}

void Link::wait(Micros timeoutMicros) {
    State& s = *state_;
    if ((s.connection && s.connection->hasNews()) || s.lane.hasNews()) return;
    if (s.awaitingLookup) timeoutMicros = std::min(timeoutMicros, lookupPollMicros);
    s.io.run_one_for(std::chrono::microseconds(timeoutMicros));
}

}  // namespace pawl::client

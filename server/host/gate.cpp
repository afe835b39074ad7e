#include "host/gate.hpp"

#include "host/secrets.hpp"
#include "pawl/server/ticket.hpp"

namespace pawl::server {
namespace {

using wire::CloseReason;

/// This many connections past the limit are told that the server is full. Any more are closed.
constexpr std::uint32_t politeRefusals = 64;

}  // namespace

class Gate::Greeter final : public Connection::Owner {
public:
    Greeter(Gate& gate, const Strand& strand, bool full)
        : gate_(gate), timer_(strand), full_(full) {}

    static void begin(const std::shared_ptr<Greeter>& self,
                      const std::shared_ptr<Connection>& connection) {
        const std::chrono::milliseconds limit(self->gate_.options_.handshakeMillis);
        self->timer_.set(steadyNow() + limit, [self, connection, limit] {
            if (self->done_) return;
            self->gate_.refuse(*connection, makeGoodbye(CloseReason::timeout,
                                                        "no Hello came within " +
                                                            std::to_string(limit.count()) + " ms"));
        });
        connection->start(self);
    }

    bool onFrame(Connection& connection, protocol::ByteView frame) override {
        finish();
        if (!full_) return gate_.greet(connection, frame);
        gate_.refuse(connection, makeGoodbye(CloseReason::full,
                                             "the server has its limit of " +
                                                 std::to_string(gate_.options_.maxConnections) +
                                                 " connections"));
        return true;
    }

    void onEnded(Connection& connection, const std::string& malformed) override {
        finish();
        if (malformed.empty()) return;
        gate_.refuse(connection, makeGoodbye(CloseReason::malformed,
                                             "this is not a Pawl Hello; is it HTTP or TLS? (" +
                                                 malformed + ")"));
    }

private:
    void finish() {
        done_ = true;
        timer_.cancel();
    }

    Gate& gate_;
    Timer timer_;
    bool full_;
    bool done_ = false;
};

Gate::Gate(const ServerOptions& options, Rooms& rooms, EventLoop& loop, const Log& log)
    : options_(options), rooms_(rooms), loop_(loop), log_(log) {
    if (options.secret.empty()) return;
    const TicketPolicy policy{acceptedSecrets(options), options.ticketAudience};
    readTicket_ = [policy](const std::string& token) {
        Ticket ticket = policy.verify(token);
        return std::pair(std::move(ticket.room), std::move(ticket.identity));
    };
}

void Gate::accept(std::unique_ptr<Stream> stream) {
    const std::uint32_t open = *open_;
    if (open >= options_.maxConnections + politeRefusals) {
        rooms_.meters().refusedConnection(CloseReason::full);
        return;
    }
    const Strand strand = loop_.makeStrand();
    const ConnectionId id = ++lastId_;
    Intake* const intake = stream->intake();
    stream = allowWebSocket(std::move(stream), origins_, [this, id](const std::string& cause) {
        noteRefusal(id, CloseReason::malformed, "WebSocket: " + cause);
    });
    auto connection = std::make_shared<Connection>(id, std::move(stream), strand, open_);
    connection->setIntake(intake);
    auto greeter = std::make_shared<Greeter>(*this, strand, open >= options_.maxConnections);
    strand.post([greeter, connection] { Greeter::begin(greeter, connection); });
}

bool Gate::greet(Connection& connection, protocol::ByteView hello) {
    auto verdict = checkHello(hello, readTicket_);
    if (const auto* goodbye = std::get_if<wire::Goodbye>(&verdict)) {
        refuse(connection, *goodbye);
        return true;
    }
    if (const wire::Hello& asked = std::get<Admission>(verdict).hello;
        asked.lane != wire::LaneKind::none) {
        const std::size_t frameBytes = sizeof(std::uint32_t) + hello.size();
        connection.whenAdmitted([this, asked, frameBytes](Connection& admitted) {
            lanes_.offer(admitted, asked, frameBytes);
        });
    }
    const Optional<wire::Goodbye> refusal =
        rooms_.admit(connection.shared_from_this(), std::get<Admission>(std::move(verdict)));
    if (refusal) refuse(connection, *refusal);
    return refusal.has_value();
}

void Gate::noteRefusal(ConnectionId id, CloseReason reason, const std::string& message) {
    rooms_.meters().refusedConnection(reason);
    if (const std::scoped_lock lock(logMutex_); logs_.take(steadyNow())) {
        log_.write(LogLevel::warning, "refused connection #" + std::to_string(id) + " (" +
                                          std::string(nameOf(reason)) + "): " + message);
    }
}

void Gate::refuse(Connection& connection, const wire::Goodbye& goodbye) {
    noteRefusal(connection.id(), goodbye.reason, goodbye.message);
    if (connection.isOpen()) {
        connection.send(makeFrame(goodbye));
        connection.close();
    } else {
        connection.abort();
    }
}

}  // namespace pawl::server

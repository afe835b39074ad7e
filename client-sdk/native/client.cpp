#include <algorithm>
#include <charconv>
#include <chrono>
#include <random>

#include "journal_file.hpp"
#include "link.hpp"
#include "pawl/protocol/json.hpp"

namespace pawl::client {
namespace {

/// Pings, timeouts and reconnects come due with nothing arriving, so no wait is longer.
constexpr Micros maxWaitMicros = 25'000;
/// Enough to dial, greet, load and measure the clock, if the room answers at once.
constexpr unsigned maxExchangesPerPoll = 4;

Micros steadyMicros() {
    const auto now = std::chrono::steady_clock::now().time_since_epoch();
    return std::chrono::duration_cast<std::chrono::microseconds>(now).count();
}

Options withSession(Options options) {
    if (!options.session.empty()) return options;
    std::random_device entropy;
    for (int half = 0; half < 2; ++half) {
        options.session += protocol::hashText((std::uint64_t{entropy()} << 32U) | entropy());
    }
    return options;
}

Options withLane(Options options) {
    if (options.lane != wire::LaneKind::none) options.lane = Link::laneKind();
    return options;
}

class SocketTransport final : public Transport {
public:
    SocketTransport(const std::string& address, const Optional<TlsOptions>& tls)
        : link_(parseAddress(address), tls) {}

    Input receive(bool reading) override { return link_.poll(reading); }
    [[nodiscard]] Micros now() const override { return steadyMicros(); }

    void perform(const Output& out) override {
        link_.sendDatagrams(out.datagrams);
        link_.send(out.send);
        if (out.laneOffer) link_.openLane(*out.laneOffer);
        laneWake_ = out.laneWake;
        if (out.close) link_.close();
        if (!out.address.empty()) redirect(out.address);
        if (out.open) link_.open();
    }

    void wait(Micros timeoutMicros) override {
        if (laneWake_) {
            timeoutMicros = std::min(timeoutMicros, std::max<Micros>(*laneWake_ - now(), 0));
        }
        link_.wait(timeoutMicros);
    }

private:
    void redirect(const std::string& address) {
        try {
            link_.redirect(parseAddress(address));
        } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
            // The address is bad. The client asks the old server again, until the limit on
            // redirects closes it with that server's message.
        }
    }

    Link link_;
    Optional<Micros> laneWake_;
};

}  // namespace

Address parseAddress(const std::string& text) {
    const auto refuse = [&](const std::string& why) {
        return Error(ErrorCode::invalid, "bad address " + protocol::quote(text) + ": " + why);
    };
    const bool bracketed = text.starts_with('[');
    const std::size_t end = text.find(bracketed ? ']' : ':');
    if (bracketed && end == std::string::npos) throw refuse("the ] is missing");
    Address address{bracketed ? text.substr(1, end - 1) : text.substr(0, end)};
    const std::string rest = end == std::string::npos ? "" : text.substr(end + (bracketed ? 1 : 0));
    const auto unfit = [](unsigned char letter) { return letter <= ' ' || letter == '/'; };
    if (address.host.empty() || std::any_of(text.begin(), text.end(), unfit)) {
        throw refuse("write HOST:PORT, such as 127.0.0.1:7400 or [::1]:7400");
    }
    if (rest.empty()) return address;
    const char* last = rest.data() + rest.size();
    const auto parsed = std::from_chars(rest.data() + 1, last, address.port);
    if (rest[0] != ':' || parsed.ec != std::errc{} || parsed.ptr != last || address.port == 0) {
        throw refuse("the port must be a number from 1 to 65535, and an IPv6 host in [ ]");
    }
    return address;
}

struct Client::Driver {
    std::unique_ptr<Transport> transport;
    JournalFile journal;
    bool busy = false;

    void perform(const Output& out) {
        transport->perform(out);
        journal.append(out.journal);
        busy = out.busy;
    }
};

Client::Client(const std::string& address, Options options, const NativeOptions& native)
    : Client(std::make_unique<SocketTransport>(address, native.tls), withLane(std::move(options)),
             native.journalFile) {}

Client::Client(std::unique_ptr<Transport> transport, Options options,
               const std::string& journalFile)
    : Core(withSession(std::move(options)), !journalFile.empty()),
      driver_(new Driver{std::move(transport), JournalFile(journalFile)}) {}

Client::~Client() {
    try {
        close();
        driver_->perform(exchange({}, driver_->transport->now()));
    } catch (const std::exception&) {
        // Without the goodbye, the server learns of it from the socket closing.
        driver_.reset();
    }
}

std::vector<Notice> Client::poll() {
    Transport& transport = *driver_->transport;
    transport.beginPoll();
    std::vector<Notice> notices;
    for (unsigned round = 0; round < maxExchangesPerPoll; ++round) {
        const Input input = transport.receive(!driver_->busy);
        Output out = exchange(input, transport.now());
        driver_->perform(out);
        if (notices.empty()) {
            notices = std::move(out.notices);
        } else {
            std::move(out.notices.begin(), out.notices.end(), std::back_inserter(notices));
        }
        if (driver_->busy || !transport.answered()) break;
    }
    return notices;
}

void Client::wait(Micros timeoutMicros) {
    if (!driver_->busy) driver_->transport->wait(std::min(timeoutMicros, maxWaitMicros));
}

const std::string& Client::journalFailure() const {
    return driver_->journal.failure();
}

}  // namespace pawl::client

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cstdio>
#include <cstring>
#include <random>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#include <sys/stat.h>

#include <filesystem>
#endif

#include "link.hpp"
#include "pawl/protocol/json.hpp"

namespace pawl::client {
namespace {

/// Pings, timeouts and reconnects come due with nothing arriving, so no wait is longer.
constexpr Micros maxWaitMicros = 25'000;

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

struct CloseFile {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};

/// Null, with errno set, if the file exists or cannot be made.
std::FILE* createFile(const std::string& path) {
#ifdef _WIN32
    // MinGW's C library has no "x" mode, and would not read the path as UTF-8.
    const std::filesystem::path wide(std::u8string(path.begin(), path.end()));
    const int file =
        _wopen(wide.c_str(), _O_WRONLY | _O_CREAT | _O_EXCL | _O_BINARY, _S_IREAD | _S_IWRITE);
    return file < 0 ? nullptr : _fdopen(file, "wb");
#else
    return std::fopen(path.c_str(), "wbx");
#endif
}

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
    Link link;
    bool busy = false;
    std::string journalPath{};
    std::unique_ptr<std::FILE, CloseFile> journal{};
    std::string journalFailure{};
    Optional<Micros> laneWake{};

    void record(const Bytes& bytes) {
        if (!journal || bytes.empty()) return;
        if (std::fwrite(bytes.data(), 1, bytes.size(), journal.get()) == bytes.size() &&
            std::fflush(journal.get()) == 0) {
            return;
        }
        journalFailure = "cannot write " + journalPath + ": " + std::strerror(errno);
        journal.reset();
    }

    void redirect(const std::string& address) {
        try {
            link.redirect(parseAddress(address));
        } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
            // The address is bad. The client asks the old server again, until the limit on
            // redirects closes it with that server's message.
        }
    }

    void perform(const Output& out) {
        link.sendDatagrams(out.datagrams);
        link.send(out.send);
        if (out.laneOffer) link.openLane(*out.laneOffer);
        laneWake = out.laneWake;
        if (out.close) link.close();
        if (!out.address.empty()) redirect(out.address);
        if (out.open) link.open();
        record(out.journal);
        busy = out.busy;
    }
};

Client::Client(const std::string& address, Options options, const NativeOptions& native)
    : Core(withLane(withSession(std::move(options))), !native.journalFile.empty()),
      driver_(new Driver{Link(parseAddress(address), native.tls)}) {
    if (native.journalFile.empty()) return;
    driver_->journalPath = protocol::quote(native.journalFile);
    driver_->journal.reset(createFile(native.journalFile));
    if (driver_->journal) return;
    const int cause = errno;
    throw Error(cause == EEXIST ? ErrorCode::taken : ErrorCode::io,
                "cannot create the journal " + driver_->journalPath + ": " + std::strerror(cause));
}

Client::~Client() {
    try {
        close();
        driver_->perform(exchange({}, steadyMicros()));
    } catch (const std::exception&) {
        // Without the goodbye, the server learns of it from the socket closing.
        driver_.reset();
    }
}

std::vector<Notice> Client::poll() {
    const Input input = driver_->link.poll(!driver_->busy);
    Output out = exchange(input, steadyMicros());
    driver_->perform(out);
    return std::move(out.notices);
}

void Client::wait(Micros timeoutMicros) {
    if (const Optional<Micros> wake = driver_->laneWake) {
        timeoutMicros = std::min(timeoutMicros, std::max<Micros>(*wake - steadyMicros(), 0));
    }
    if (!driver_->busy) driver_->link.wait(std::min(timeoutMicros, maxWaitMicros));
}

const std::string& Client::journalFailure() const {
    return driver_->journalFailure;
}

}  // namespace pawl::client

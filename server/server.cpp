#include "pawl/server/server.hpp"

#include <csignal>
#include <thread>

#include "admin/admin_api.hpp"
#include "admin/agones.hpp"
#include "host/certificate_watch.hpp"
#include "host/room_requests.hpp"
#include "host/secrets.hpp"
#include "net/processors.hpp"
#include "pawl/server/ticket.hpp"

namespace pawl::server {
namespace {

using namespace std::chrono_literals;

void checkTicketOptions(const ServerOptions& options) {
    constexpr std::size_t maxOtherSecrets = 8;
    if (options.secret.empty() &&
        !(options.otherSecrets.empty() && options.ticketAudience.empty())) {
        throw Error(ErrorCode::invalid,
                    "--other-secret and --ticket-audience need a secret (--secret-file)");
    }
    if (options.otherSecrets.size() > maxOtherSecrets) {
        throw Error(ErrorCode::invalid,
                    "give at most " + std::to_string(maxOtherSecrets) + " other secrets");
    }
    for (const std::string& secret : acceptedSecrets(options)) checkSecret(secret);
    checkAudienceName(options.ticketAudience);
}

ServerOptions checked(ServerOptions options) {
    checkTicketOptions(options);
    if (options.secret.empty() && !options.insecure && !isLoopback(options.host)) {
        throw Error(ErrorCode::invalid,
                    "anyone who can reach " + options.host +
                        " would be an admin; give a secret (--secret-file), or pass --insecure");
    }
    if (options.tlsCertificate.empty() != options.tlsKey.empty()) {
        throw Error(ErrorCode::invalid, "TLS needs both a certificate and its key");
    }
    // More threads than processors, so that the kernel shares the time when some rooms are heavy.
    if (options.threads == 0) options.threads = 2 * usableProcessors();
    return options;
}

}  // namespace

struct Server::Parts {
    explicit Parts(ServerOptions given) : options(checked(std::move(given))) {}
    Parts(const Parts&) = delete;
    Parts(Parts&&) = delete;
    Parts& operator=(const Parts&) = delete;
    Parts& operator=(Parts&&) = delete;
    ~Parts() {
        try {
            stop();
        } catch (const std::exception& error) {
            log.write(LogLevel::error, error.what());
        }
    }

    void start() {
        // A log whose reader has gone, or a sidecar that hangs up, must not end the process.
        static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
        ListenAddress address{options.host, options.port, options.tlsCertificate, options.tlsKey};
        port = threads.rooms.listen(address, Port::game, std::bind_front(&Gate::accept, &gate));
        options.port = port;
        address.port = options.httpPort;
        HttpServer& admin = http.emplace(address, std::bind_front(&AdminApi::handle, &api),
                                         std::chrono::milliseconds(options.httpTimeoutMillis));
        httpPort = admin.port();
        gate.setPagePort(httpPort);
        certificate.start([this, &admin] {
            threads.rooms.reloadCertificate();
            admin.reloadCertificate();
        });
        if (options.agonesPort != 0) agones.emplace(options, rooms, watchdog, log);
        rooms.open();
        options.mainScene.reset();
        sweeper.emplace(500ms, log, [this] { rooms.sweep(); });
        log.write(LogLevel::info, "serving on port " + std::to_string(port) +
                                      ", with HTTP on port " + std::to_string(httpPort) + " and " +
                                      std::to_string(options.threads) + " room threads");
    }

    void stop() {
        const std::scoped_lock lock(stopping);
        const bool served = sweeper.has_value();
        sweeper.reset();
        std::exception_ptr trouble;
        try {
            rooms.stop();
        } catch (const Error&) {
            trouble = std::current_exception();
        }
        // The last ticks and the Goodbyes are still on their way.
        const Time deadline = steadyNow() + 1s;
        while (gate.connections() > 0 && steadyNow() < deadline) std::this_thread::sleep_for(2ms);
        certificate.stop();
        http.reset();
        threads.stop();
        // A server that failed to start must not pass for one that has finished its work.
        if (agones && served) agones->finish();
        agones.reset();
        if (trouble) std::rethrow_exception(trouble);
    }

    ServerOptions options;
    Log log{options};
    Meters meters;
    DataFolder folder{options.dataFolder, options.retainClosedBytes};
    Threads threads{options.threads, log};
    Rooms rooms{options, folder, threads, log, meters};
    Watchdog watchdog{options, rooms, log};
    Gate gate{options, rooms, threads.rooms, log};
    AdminApi api{options, rooms, gate, watchdog};
    Optional<HttpServer> http;
    CertificateWatch certificate{options, log};
    Optional<Periodic> sweeper;
    Optional<Agones> agones;
    std::uint16_t port = 0;
    std::uint16_t httpPort = 0;
    std::mutex stopping;
};

Server::Server(ServerOptions options) : parts_(std::make_unique<Parts>(std::move(options))) {
    parts_->start();
}

Server::~Server() = default;

std::uint16_t Server::port() const {
    return parts_->port;
}

std::uint16_t Server::httpPort() const {
    return parts_->httpPort;
}

void Server::createRoom(const std::string& name, const protocol::Scene& scene,
                        const Optional<RoomSettings>& settings) {
    parts_->rooms.create(name, {protocol::makeWorld(scene),
                                settings.value_or(parts_->options.roomSettings), scene.script});
}

void Server::createRoom(const std::string& name, World world,
                        const Optional<RoomSettings>& settings) {
    parts_->rooms.create(name, {std::move(world), settings.value_or(parts_->options.roomSettings)});
}

void Server::closeRoom(const std::string& name, bool purge) {
    parts_->rooms.close(name, purge);
}

std::vector<RoomInfo> Server::rooms() const {
    return parts_->rooms.list();
}

RoomInfo Server::room(const std::string& name) const {
    return parts_->rooms.info(name);
}

World Server::world(const std::string& room) const {
    return copyWorld(*parts_->rooms.room(room));
}

void Server::setPaused(const std::string& room, bool paused) {
    setRoomPaused(*parts_->rooms.room(room), paused);
}

void Server::step(const std::string& room, std::uint32_t ticks) {
    stepRoom(*parts_->rooms.room(room), ticks);
}

std::future<wire::Reply> Server::submit(const std::string& room, Command command, Tick tick) {
    return submitToRoom(*parts_->rooms.room(room), std::move(command), tick);
}

void Server::drain() {
    parts_->rooms.drain();
}

void Server::stop() {
    parts_->stop();
}

}  // namespace pawl::server

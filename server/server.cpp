#include "pawl/server/server.hpp"

#include <csignal>
#include <thread>

#include "admin/admin_api.hpp"
#include "admin/agones.hpp"
#include "host/certificate_watch.hpp"
#include "host/room_files.hpp"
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

void checkLaneOptions(const LaneOptions& lane) {
    constexpr std::size_t maxHostBytes = 253;
    const std::string& host = lane.publicHost;
    const auto fits = [](unsigned char letter) {
        return std::isalnum(letter) != 0 || letter == '.' || letter == '-' || letter == ':';
    };
    // An IPv6 address has at least two colons, so a single one comes before a port.
    if (host.size() > maxHostBytes || !std::ranges::all_of(host, fits) ||
        std::ranges::count(host, ':') == 1) {
        throw Error(ErrorCode::invalid,
                    "--lane-public-host must be a host name or an IP address, with no port and no "
                    "brackets, and not " +
                        protocol::quote(host));
    }
}

ServerOptions checked(ServerOptions options) {
    checkTicketOptions(options);
    checkLaneOptions(options.lane);
    // So that a mistake in them stops the start, and not the first room.
    if (!options.rulesFile.text.empty()) const rules::LuaRules loaded(options.rulesFile);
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

/// Lowers the limit on connections to what fits.
DescriptorShares fitDescriptors(ServerOptions& options, const DataFolder& folder, const Log& log) {
    const auto stored = static_cast<std::uint32_t>(folder.roomNames().size());
    const DescriptorShares shares = shareDescriptors(
        raiseDescriptorLimit(), {options.maxRooms, stored, options.maxConnections});
    const bool enough = shares.rooms >= std::max(options.maxRooms, stored) &&
                        shares.connections == options.maxConnections;
    log.write(enough ? LogLevel::info : LogLevel::warning,
              std::to_string(shares.rooms) + " rooms and " + std::to_string(shares.connections) +
                  " connections fit in the limit of " + std::to_string(shares.limit) +
                  " open files" + (enough ? "" : "; for more, raise it (ulimit -n)"));
    options.maxConnections = shares.connections;
    return shares;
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
        endThreads();
    }

    void start() {
        // A log whose reader has gone, or a sidecar that hangs up, must not end the process.
        if (options.ignoreSigpipe) static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
        ListenAddress address{options.host, options.port, options.tlsCertificate, options.tlsKey};
        port = threads.rooms.listen(address, Port::game, [this](std::unique_ptr<Stream> stream) {
            if (gate.connections() < shares.gameSockets) return gate.accept(std::move(stream));
            meters.refusedConnection(wire::CloseReason::full);
        });
        options.port = port;
        openLanes(address.port == 0);
        address.port = options.httpPort;
        HttpServer& admin =
            http.emplace(address, std::bind_front(&AdminApi::handle, &api),
                         std::chrono::milliseconds(options.httpTimeoutMillis), shares.httpSockets);
        httpPort = admin.port();
        gate.setPagePort(httpPort);
        certificate.start([this, &admin] {
            threads.rooms.reloadCertificate();
            admin.reloadCertificate();
        });
        if (options.agonesPort != 0) agones.emplace(options, rooms, watchdog, log);
        sweeper.emplace(500ms, log, [this] { rooms.sweep(); });
        opening = std::async(std::launch::async, [this] { open(); });
        if (options.waitForRecovery) opening.get();
    }

    void openLanes(bool gamePortWasPicked) {
        if (!options.lane.enabled) return;
        try {
            gate.lanes().open(options, gamePortWasPicked && !options.lane.port);
        } catch (const Error& error) {
            const std::string remedy = "; pick another with --lane-port, or pass --no-lane";
            if (options.lane.port) throw Error(error.code(), error.what() + remedy);
            log.write(LogLevel::warning,
                      "serving with no datagram lane: " + (error.what() + remedy));
        }
    }

    void open() {
        rooms.open();
        options.mainScene.reset();
        served = true;
        log.write(LogLevel::info, "serving on port " + std::to_string(port) +
                                      ", with HTTP on port " + std::to_string(httpPort) + " and " +
                                      std::to_string(options.threads) + " room threads");
    }

    void stop() {
        const std::scoped_lock lock(stopping);
        if (rooms.phase() == Rooms::Phase::stopping) return;
        sweeper.reset();
        const bool finished = rooms.stop();
        const Optional<std::string> trouble = rooms.ask(&RoomDirectory::unsyncedRoom);
        if (!finished) {
            throw Error(ErrorCode::io, trouble.value_or("the data folder did not answer in time"));
        }
        // The last ticks and the Goodbyes are still on their way.
        const Time deadline = steadyNow() + 1s;
        while (gate.connections() > 0 && steadyNow() < deadline) std::this_thread::sleep_for(2ms);
        endThreads();
        if (trouble) throw Error(ErrorCode::io, *trouble);
    }

    /// It waits for any room that is stuck.
    void endThreads() {
        if (opening.valid()) opening.wait();
        certificate.stop();
        http.reset();
        threads.stop();
        gate.lanes().stop();
        // A server that failed to start must not pass for one that has finished its work.
        if (agones && served) agones->finish();
        agones.reset();
    }

    ServerOptions options;
    Log log{options};
    Meters meters;
    DataFolder folder{options.dataFolder, options.retainClosedBytes};
    const DescriptorShares shares = fitDescriptors(options, folder, log);
    Threads threads{options.threads, log};
    Rooms rooms{options, shares, folder, threads, log, meters};
    Watchdog watchdog{options, rooms, threads.rooms, log};
    Gate gate{options, rooms, threads.rooms, log};
    AdminApi api{options, rooms, gate, watchdog};
    Optional<HttpServer> http;
    CertificateWatch certificate{options, log};
    Optional<Periodic> sweeper;
    Optional<Agones> agones;
    std::uint16_t port = 0;
    std::uint16_t httpPort = 0;
    std::mutex stopping;
    std::atomic<bool> served = false;
    std::shared_future<void> opening;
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

std::uint16_t Server::lanePort() const {
    return parts_->gate.lanes().number();
}

bool Server::awaitRecovery(std::chrono::milliseconds patience) const {
    const std::shared_future<void> opening = parts_->opening;
    if (opening.wait_for(patience) != std::future_status::ready) return false;
    opening.get();
    return true;
}

void Server::createRoom(const std::string& name, const protocol::Scene& scene,
                        const Optional<RoomSettings>& settings, std::string_view gameSettings) {
    createRoom(name, scene, settings, gameSettings, {});
}

void Server::createRoom(const std::string& name, const protocol::Scene& scene,
                        const Optional<RoomSettings>& settings, std::string_view gameSettings,
                        protocol::RulesFile rules) {
    parts_->rooms.create(name, {.world = protocol::makeWorld(scene),
                                .settings = settings.value_or(parts_->options.roomSettings),
                                .script = scene.script,
                                .match = newMatch(gameSettings),
                                .rules = std::move(rules)});
}

void Server::createRoom(const std::string& name, World world,
                        const Optional<RoomSettings>& settings, std::string_view gameSettings) {
    parts_->rooms.create(name, {.world = std::move(world),
                                .settings = settings.value_or(parts_->options.roomSettings),
                                .match = newMatch(gameSettings)});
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

void Server::setRules(const std::string& room, protocol::RulesFile file) {
    setRoomRules(*parts_->rooms.room(room), std::move(file));
}

void Server::step(const std::string& room, std::uint32_t ticks) {
    stepRoom(*parts_->rooms.room(room), ticks);
}

std::future<wire::Reply> Server::submit(const std::string& room, Command command, Tick tick) {
    return submitToRoom(*parts_->rooms.room(room), std::move(command), tick);
}

void Server::kick(const std::string& room, const std::string& player, const std::string& reason,
                  bool ban) {
    kickFromRoom(*parts_->rooms.room(room), player, reason, ban);
}

void Server::unban(const std::string& room, const std::string& player) {
    pardonInRoom(*parts_->rooms.room(room), player);
}

EventPage Server::events(const std::string& after, std::chrono::milliseconds patience) const {
    return parts_->rooms.events(after, patience);
}

std::vector<ClosedRoom> Server::closedRooms(const std::string& name) const {
    return listClosedRooms(parts_->folder.closedPath(), name);
}

RoomEnding Server::closedRoom(const std::string& name, const std::string& id) const {
    return readEnding(findClosedRoom(parts_->folder.closedPath(), name, id));
}

Bytes Server::closedJournal(const std::string& name, const std::string& id, Tick from,
                            Tick to) const {
    return readJournal(findClosedRoom(parts_->folder.closedPath(), name, id).path, from, to);
}

Bytes Server::closedDesync(const std::string& name, const std::string& id,
                           const std::string& bundle) const {
    return readBundle(findClosedRoom(parts_->folder.closedPath(), name, id).path, bundle);
}

void Server::drain() {
    parts_->rooms.drain();
}

void Server::stop() {
    parts_->stop();
}

}  // namespace pawl::server

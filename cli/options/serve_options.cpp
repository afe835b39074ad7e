#include "options/serve_options.hpp"

#include "input/scenes.hpp"
#include "options/secret_file.hpp"

namespace pawl::cli {
namespace {

void addAccessOptions(Subcommand& command, ServeOptions& options) {
    options.secret.addTo(command, "secret", "",
                         "Signs tickets, which every client then needs (32 bytes or more)");
    command
        .option("--other-secret", options.otherSecrets,
                "Accepted as the secret is, while that is rotated; it signs nothing")
        .valueName("TEXT")
        .commaSeparated();
    command.option("--other-secret-file", options.otherSecretFiles, "The same from a file for each")
        .valueName("FILE")
        .commaSeparated();
    command
        .option("--ticket-audience", options.server.ticketAudience,
                "Take only tickets whose \"aud\" names this")
        .valueName("NAME");
    options.adminToken.addTo(command, "admin-token", "", "For the admin API [the secret]");
    command.flag("--make-secret", options.makeSecret,
                 "With no secret given, make one and keep it in the data folder");
    command.flag("--insecure", options.server.insecure,
                 "Allow an address other than loopback with no secret");
    command
        .option("--allow-origin", options.server.allowedOrigins,
                "A site whose pages may connect by WebSocket, such as https://game.example")
        .valueName("ORIGIN")
        .commaSeparated();
    command.option("--tls-cert", options.server.tlsCertificate, "Speak TLS on both ports (PEM)")
        .valueName("FILE");
    command.option("--tls-key", options.server.tlsKey, "The certificate's key (PEM)")
        .valueName("FILE");
}

void addLaneOptions(Subcommand& command, ServeOptions& options) {
    server::LaneOptions& lane = options.server.lane;
    command.flag("--no-lane", options.noLane, "Open no UDP port, and offer no datagram lane");
    command.option("--lane-port", lane.port, "For datagrams; 0 picks a free one [the port]");
    command
        .option("--lane-public-host", lane.publicHost,
                "Where clients send datagrams [the host that they dialled]")
        .valueName("HOST");
    command.option("--lane-public-port", lane.publicPort,
                   "The same for the port [--lane-port, or else the one that they dialled]", 1);
}

void addRoomOptions(Subcommand& command, server::RoomSettings& room) {
    command.option("--pacing", room.pacing, "What a tick waits for");
    command.option("--input-timeout-ms", room.inputTimeoutMillis,
                   "In lockstep, the longest that a tick waits", 1, 3'600'000);
    command.option("--durability", room.durability,
                   "strict syncs each tick before anyone hears of it");
    command.option("--keyframe-ticks", room.keyframeTicks, "Ticks between keyframes", 1, 100'000);
    command.option("--retain-ticks", room.retainTicks, "Drop a journal's older ticks (0: never)");
    command.option("--retain-bytes", room.retainBytes, "Bound each journal's size (0: never)");
}

void addLimitOptions(Subcommand& command, server::ServerOptions& options) {
    server::RoomLimits& limits = options.limits;
    command.option("--threads", options.threads,
                   "Threads for rooms (0: twice the processors, or the CPU quota)", 0, 1024);
    command.option("--max-rooms", options.maxRooms, "Rooms on this server", 1);
    command.option("--max-load", options.maxLoadPercent,
                   "Percent of the processors at which new rooms are refused (0: never)", 0, 100);
    command.option("--max-connections", options.maxConnections, "Connections to this server", 1,
                   1'000'000);
    command.option("--max-clients", limits.clients, "Clients in a room", 1);
    command.option("--max-bodies", limits.bodies, "Bodies in a room");
    command.option("--max-joints", limits.joints, "Joints in a room");
    command.option("--max-shapes", limits.shapes, "Shapes in a room");
    command.option("--max-command-rate", limits.commandsPerSecond,
                   "Commands a second from a player (0: any)");
    command.option("--max-byte-rate", limits.bytesPerSecond,
                   "Bytes of commands a second from a player (0: any)");
    command.option("--max-tick-ms", limits.tickMillis, "Pause a room whose ticks take longer", 1);
    command.option("--handshake-ms", options.handshakeMillis, "The time allowed for a Hello", 1);
    command.option("--silence-ms", limits.silenceMillis, "Drop a client that is silent for longer",
                   1000);
}

void addOperatingOptions(Subcommand& command, ServeOptions& given) {
    server::ServerOptions& options = given.server;
    command.option("--log-format", options.logFormat, "Of the log, on standard error");
    command.option("--log-level", options.logLevel, "The least that is logged");
    command.option("--stall-ms", options.stallMillis, "/healthz fails once a tick is this overdue",
                   1000);
    command.option("--http-timeout-ms", options.httpTimeoutMillis,
                   "The most that an HTTP request may keep the server waiting", 100);
    command.option("--drain-ms", given.drainMillis,
                   "On SIGTERM, first wait this long for the rooms to close");
    command.option("--stop-ms", options.stopMillis,
                   "On stopping, wait this long for the rooms to finish", 1);
    command.option("--close-empty-ms", options.closeEmptyMillis,
                   "Close a room that has had no client for this long (0: never)");
    command.option("--retain-closed-bytes", options.retainClosedBytes,
                   "Bound the journals of closed rooms (0: never)");
    command.option("--agones-idle-ms", options.agonesIdleMillis,
                   "Under Agones, how long an allocation waits for a room", 1);
}

}  // namespace

void ServeOptions::declare(Subcommand& command) {
    command.option("--config", config, "Settings, one `name = value` a line").valueName("FILE");
    command.option("--scene", scene, "The world of room \"main\" [an empty one]").valueName("FILE");
    addScaleOption(command, pixelsPerMetre);
    command.option("--game", game, "The game's own settings for room \"main\", as JSON")
        .valueName("FILE");
    command
        .option("--rules", rules, "Lua rules, for \"main\" and for new rooms that are given none")
        .valueName("FILE");
    command
        .option("--data", server.dataFolder,
                "Keeps each room's journal, and resumes those that it has [a temporary folder]")
        .valueName("DIR");
    command.option("--host", server.host, "The address to listen on").valueName("HOST");
    command.option("--port", server.port, "For clients; 0 picks a free one");
    command.option("--http-port", httpPort, "For the admin API, probes and metrics [the port + 1]");
    command.flag("--no-main", noMain, "Do not create the room \"main\"");
    command.jsonFlag(json);
    addLaneOptions(command, *this);
    addAccessOptions(command, *this);
    addRoomOptions(command, server.roomSettings);
    addLimitOptions(command, server);
    addOperatingOptions(command, *this);
}

std::vector<std::string> ServeOptions::readOtherSecrets() const {
    std::vector<std::string> secrets = otherSecrets;
    std::erase(secrets, "");
    for (const std::string& path : otherSecretFiles) {
        if (!path.empty()) secrets.push_back(readSecretFile(path));
    }
    return secrets;
}

std::uint16_t ServeOptions::chosenHttpPort() const {
    if (httpPort) return *httpPort;
    if (server.port == std::numeric_limits<std::uint16_t>::max()) {
        throw Error(ErrorCode::invalid, "there is no port after 65535; give --http-port");
    }
    return server.port == 0 ? 0 : server.port + 1;
}

}  // namespace pawl::cli

#include <charconv>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "input/game_settings.hpp"
#include "input/rules.hpp"
#include "input/scenes.hpp"
#include "options/secret_file.hpp"
#include "options/serve_options.hpp"
#include "options/settings.hpp"
#include "pawl/tiled/scene.hpp"
#include "process/stop_signals.hpp"
#include "process/temporary_folder.hpp"
#include "subcommands.hpp"

namespace pawl::cli {
namespace {

using server::LogLevel;

/// After the wait for the rooms, for the last Goodbyes and lines of the log.
constexpr std::chrono::milliseconds partingTime(1500);

/// Call it before any thread starts.
void prepareProcess() {
    deferStopSignals();
    // A closed pipe or a file at its size limit then fails a write, and does not end the process.
    for (const int signal : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(signal, SIG_IGN));
}

/// A line of the log, from outside the server.
void note(const ServeOptions& given, LogLevel level, const std::string& message) {
    if (level < given.server.logLevel) return;
    const std::string line = server::logLine(given.server.logFormat, level, message) + "\n";
    static_cast<void>(std::fputs(line.c_str(), stderr));
}

std::string madeSecret(const ServeOptions& given) {
    if (given.server.dataFolder.empty()) {
        throw Error(ErrorCode::invalid, "--make-secret needs --data, to keep the secret in");
    }
    const std::string path = given.madeSecretPath();
    makeSecretFile(given.server.dataFolder, path);
    note(given, LogLevel::warning,
         "no secret was given, so this server made one, in " + path +
             ". Clients need a ticket; to get one, run this beside the server (in a container, "
             "after `docker exec CONTAINER`): pawl ticket --secret-file " +
             path + " --player NAME");
    return readSecretFile(path);
}

std::uint16_t agonesPort() {
    const std::string text = variable("AGONES_SDK_HTTP_PORT");
    std::uint16_t port = 0;
    const auto parsed = std::from_chars(text.data(), text.data() + text.size(), port);
    if (!text.empty() && (port == 0 || parsed.ptr != text.data() + text.size())) {
        throw Error(
            ErrorCode::invalid,
            "AGONES_SDK_HTTP_PORT must be a port from 1 to 65535, not " + protocol::quote(text));
    }
    return port;
}

server::ServerOptions resolve(const ServeOptions& given) {
    server::ServerOptions options = given.server;
    options.secret = given.secret.read();
    options.otherSecrets = given.readOtherSecrets();
    options.adminToken = given.adminToken.read();
    options.httpPort = given.chosenHttpPort();
    options.lane.enabled = !given.noLane;
    options.agonesPort = agonesPort();
    options.readScene = tiled::readUpload;
    if (!given.noMain) {
        options.mainScene =
            given.scene.empty() ? protocol::Scene() : loadScene(given.scene, given.pixelsPerMetre);
        if (!given.game.empty()) options.mainGameSettings = loadGameSettings(given.game);
    }
    if (!given.rules.empty()) options.rulesFile = loadRules(given.rules);
    if (given.makeSecret && options.secret.empty() && !options.insecure) {
        options.secret = madeSecret(given);
    }
    options.waitForRecovery = false;
    return options;
}

void announce(const ServeOptions& given, const server::Server& running) {
    if (given.json) {
        protocol::JsonWriter json;
        json.beginObject().member("port", running.port()).member("http_port", running.httpPort());
        if (running.lanePort() != 0) json.member("lane_port", running.lanePort());
        printLine(json.endObject().str(), true);
        return;
    }
    // Standard output may share a stream with the log, whose reader expects JSON alone.
    if (given.server.logFormat == server::LogFormat::json) return;
    std::string host = given.server.host;
    if (host.find(':') != std::string::npos) host = "[" + host + "]";
    const std::string address = host + ":" + std::to_string(running.port());
    const std::string scheme = given.server.tlsCertificate.empty() ? "http://" : "https://";
    printLine("Serving on " + address + "; try: pawl watch " + address + " --ticks 120");
    printLine("Viewer on " + scheme + host + ":" + std::to_string(running.httpPort()) + "/");
    printLine("Admin API on " + scheme + host + ":" + std::to_string(running.httpPort()) +
                  "/rooms; Ctrl-C stops the server",
              true);
}

/// Waits until the rooms have closed, `patience` has run out or another signal comes.
void drain(server::Server& running, std::chrono::milliseconds patience) {
    running.drain();
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (!running.rooms().empty() && std::chrono::steady_clock::now() < deadline) {
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
        if (isStopSignalPending()) return;
    }
}

/// False if a stop signal comes first.
bool awaitRecovery(const server::Server& running) {
    while (!running.awaitRecovery(std::chrono::milliseconds(50))) {
        if (isStopSignalPending()) return false;
    }
    return true;
}

/// Ends the process then, whatever it is still waiting for: a stuck room, the disk or the log's
/// reader.
void giveUpAfter(std::chrono::milliseconds delay) {
    std::thread([delay] {
        std::this_thread::sleep_for(delay);
        std::_Exit(static_cast<int>(Exit::ioFailure));
    }).detach();
}

Exit serve(const ServeOptions& given) {
    server::ServerOptions options = resolve(given);
    prepareProcess();
    std::optional<TemporaryFolder> temporary;
    if (options.dataFolder.empty()) {
        options.dataFolder = temporary.emplace().path();
        note(given, LogLevel::info,
             "journals are in " + options.dataFolder +
                 " until the server stops; pass --data DIR to keep them");
    }
    server::Server running(std::move(options));
    if (awaitRecovery(running)) announce(given, running);
    waitForStopSignal();
    const std::chrono::milliseconds drainTime(given.drainMillis);
    giveUpAfter(drainTime + std::chrono::milliseconds(given.server.stopMillis) + partingTime);
    if (given.drainMillis > 0) drain(running, drainTime);
    try {
        running.stop();
        return Exit::success;
    } catch (const Error& error) {
        giveUpAfter(partingTime);
        note(given, LogLevel::error, error.what());
        temporary.reset();
        return Exit::ioFailure;
    }
}

Exit run(Subcommand command, ServeOptions& given) {
    try {
        if (given.noMain && !given.scene.empty()) {
            throw Error(ErrorCode::invalid,
                        "--no-main leaves no room for --scene; drop one of them");
        }
        for (const std::string& warning : applySettings(command, given.config)) {
            note(given, LogLevel::warning, warning);
        }
        return serve(given);
    } catch (const Error& error) {
        if (given.server.logFormat == server::LogFormat::text) throw;
        note(given, LogLevel::error, error.what());
        return error.code() == ErrorCode::io ? Exit::ioFailure : Exit::badInput;
    }
}

}  // namespace

void addServe(Subcommand& pawl) {
    auto options = std::make_shared<ServeOptions>();
    Subcommand command = pawl.subcommand("serve", "Serve rooms, and journal them");
    options->declare(command);
    command.footer(
        "Each flag is also a variable and a line of the config file: --http-port 80 is\n"
        "PAWL_HTTP_PORT=80 and `http_port = 80`. A flag wins over a variable, and a variable over\n"
        "the file.\n\n"
        "Examples:\n"
        "  pawl serve --scene examples/scenes/playground.json --data data\n"
        "  pawl serve --host 0.0.0.0 --secret-file secret.txt --data /var/lib/pawl");
    command.action([command, options] { return run(command, *options); });
}

}  // namespace pawl::cli

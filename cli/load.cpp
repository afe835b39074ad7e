#include <charconv>

#include "input/scenes.hpp"
#include "load/generator.hpp"
#include "pawl/protocol/json.hpp"
#include "pawl/protocol/storage.hpp"
#include "subcommands.hpp"

namespace pawl::cli {
namespace {

constexpr std::uint64_t maxClients = 20'000;
constexpr double maxCommandsPerSecond = 1e6;
constexpr std::size_t maxSceneBytes = 64 << 20;
constexpr std::size_t maxInputBytes = 4 << 20;

struct LoadOptions {
    std::string address;
    std::string scene;
    Optional<double> pixelsPerMetre;
    std::optional<std::uint16_t> httpPort;
    std::string input;
    LoadSpec spec;
    SecretOption secret;
    SecretOption adminToken;
    LocalServerOption local;
    bool json = false;
};

LoadTarget resolve(const LoadOptions& options) {
    std::string host = options.address;
    LoadTarget target;
    if (const std::size_t colon = host.rfind(':');
        colon != std::string::npos && !host.ends_with(']')) {
        const char* end = host.data() + host.size();
        const auto read = std::from_chars(host.data() + colon + 1, end, target.port);
        if (read.ec != std::errc() || read.ptr != end || target.port == 0) {
            throw Error(ErrorCode::invalid, "the address must look like 127.0.0.1:7400");
        }
        host.resize(colon);
    }
    const bool bracketed = host.starts_with('[') && host.ends_with(']');
    target.address = loopbackAddress(bracketed ? host.substr(1, host.size() - 2) : host);
    const bool hasColons = target.address.find(':') != std::string::npos;
    const std::string url = "http://" + (hasColons ? "[" + target.address + "]" : target.address) +
                            ":" + std::to_string(options.httpPort.value_or(target.port + 1));
    target.secret = options.secret.read();
    std::string token = options.adminToken.read();
    if (target.secret.empty()) {
        const LocalServer local = options.local.read();
        target.secret = local.secret;
        if (token.empty()) token = local.adminToken;
    }
    target.audience = options.local.audience();
    target.admin = AdminClient().forServer(url, token.empty() ? target.secret : token);
    return target;
}

void checkSize(const LoadSpec& spec) {
    const std::uint64_t clients = std::uint64_t{spec.rooms} * spec.clients;
    if (clients > maxClients || static_cast<double>(clients) * spec.rate > maxCommandsPerSecond) {
        throw Error(ErrorCode::limit,
                    "a run may have 20,000 clients and 1,000,000 commands a second in all; lower "
                    "--rooms, --clients or --rate");
    }
}

std::vector<std::vector<Operation>> readInput(const std::string& path) {
    std::vector<std::vector<Operation>> commands;
    if (path.empty()) {
        for (const float value : {0.5F, 1.0F, -0.5F, -1.0F}) {
            commands.push_back({SetControl{0, value}});
        }
        return commands;
    }
    protocol::CommandLineReader lines(path);
    lines.feed(protocol::asText(protocol::readFile(path, maxInputBytes)));
    lines.finish();
    while (auto request = lines.next()) commands.push_back(std::move(request->command.operations));
    if (commands.empty()) throw Error(ErrorCode::invalid, path + ": there is no command in it");
    return commands;
}

Exit load(const LoadOptions& options) {
    const LoadTarget target = resolve(options);
    LoadSpec spec = options.spec;
    checkSize(spec);
    spec.commands = readInput(options.input);
    // Only an admin may touch what the scene made.
    spec.role = options.input.empty() ? Role::player : Role::admin;
    if (!options.scene.empty()) {
        spec.scene = loadUpload(options.scene, maxSceneBytes, options.pixelsPerMetre);
    }
    const LoadReport report = generateLoad(target, spec);
    printLine(options.json ? report.json() : report.text(), true);
    return report.hasFaults() ? Exit::refuted : Exit::success;
}

}  // namespace

void addLoad(Subcommand& pawl) {
    auto options = std::make_shared<LoadOptions>();
    Subcommand command =
        pawl.subcommand("load", "Put a server on this machine under load, and measure it");
    command.option("address", options->address, "The server, on loopback")
        .valueName("HOST:PORT")
        .required();
    command.option("scene", options->scene, "A scene or a snapshot for each room [an empty world]");
    addScaleOption(command, options->pixelsPerMetre);
    command.option("--http-port", options->httpPort, "The server's admin API [the port + 1]", 1);
    command.option("--rooms", options->spec.rooms, "Rooms to make, and to remove afterwards", 1,
                   10'000);
    command.flag("--until-refused", options->spec.untilRefused,
                 "Go on with fewer rooms if the server is overloaded");
    command.option("--clients", options->spec.clients, "Clients in each room", 0, 4096);
    command.option("--rate", options->spec.rate, "Commands a second from each client", 0, 100'000);
    command.option("--feed", options->spec.feed, "What the clients receive");
    command.flag("--lane", options->spec.lane, "Give each client a datagram lane, as the SDKs do");
    command.option("--input", options->input, "Commands to send in turn, as admins [set_control]")
        .valueName("FILE");
    command.option("--warm-up", options->spec.warmUpSeconds, "Load it this long first", 0, 3600)
        .valueName("SECONDS");
    command.option("--seconds", options->spec.seconds, "How long to measure", 0.1, 3600);
    options->secret.addTo(command, "secret", "PAWL_SECRET", "The server's, to sign tickets with");
    options->adminToken.addTo(command, "admin-token", "PAWL_ADMIN_TOKEN", "[the secret]");
    options->local.addAudienceTo(command);
    options->local.addTo(command);
    command.jsonFlag(options->json);
    command.footer(
        "Example:\n  pawl load 127.0.0.1:7400 examples/scenes/playground.json --rooms 20");
    command.action([options] { return load(*options); });
}

}  // namespace pawl::cli

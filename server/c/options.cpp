#include "options.hpp"

#include <iterator>
#include <sstream>

#include "boundary.hpp"
#include "hosting.hpp"

using namespace pawl;
using namespace pawl::c;

namespace {

constexpr std::uint32_t maxRoomThreads = 1024;

pawl_server_options defaultServerOptions() {
    const server::ServerOptions own;
    pawl_server_options options{};
    options.log_level = toC(own.logLevel);
    options.port = own.port;
    options.http_port = own.httpPort;
    options.max_rooms = own.maxRooms;
    options.max_connections = own.maxConnections;
    return options;
}

std::uint32_t within(std::uint32_t value, std::uint32_t least, std::uint32_t most,
                     const char* name) {
    if (value >= least && value <= most) return value;
    throw Error(ErrorCode::outOfRange, std::string(name) + " must be from " +
                                           std::to_string(least) + " to " + std::to_string(most) +
                                           ", and not " + std::to_string(value));
}

std::uint16_t portFromC(std::uint32_t port, const char* name) {
    return static_cast<std::uint16_t>(within(port, 0, UINT16_MAX, name));
}

std::vector<std::string> wordsOf(const std::string& text) {
    std::istringstream words(text);
    return {std::istream_iterator<std::string>(words), {}};
}

server::RoomSettings roomSettingsFromC(std::int32_t pacing, pawl_bool paused) {
    return {.pacing = enumFromC<wire::Pacing>(pacing, "pacing"), .paused = paused != 0};
}

void setNetwork(server::ServerOptions& options, const pawl_server_options& given) {
    options.host = optionalText(given.host, options.host.c_str());
    options.port = portFromC(given.port, "port");
    options.httpPort = portFromC(given.http_port, "http_port");
    options.secret = optionalText(given.secret);
    options.adminToken = optionalText(given.admin_token);
    options.insecure = given.insecure != 0;
    options.tlsCertificate = optionalText(given.tls_certificate);
    options.tlsKey = optionalText(given.tls_key);
    options.allowedOrigins = wordsOf(optionalText(given.allowed_origins));
    options.lane.enabled = given.no_lane == 0;
    options.maxConnections = within(given.max_connections, 1, UINT32_MAX, "max_connections");
}

void setGame(server::ServerOptions& options, const pawl_server_options& given) {
    if (given.scene != nullptr && *given.scene != 0) {
        options.mainScene = sceneFromC(given.scene, given.scene_name, given.tick_rate);
    }
    options.mainGameSettings = optionalText(given.game_settings);
    options.roomSettings = roomSettingsFromC(given.pacing, given.paused);
    options.rulesFile = rulesFileFromC(given.rules, given.rules_name);
    refuseTwoKindsOfRules(options.rulesFile, given.before_step);
    options.makeSharedRules = [call = given.before_step,
                               context = given.before_step_context](const std::string& /*room*/) {
        return roomRulesFromC(call, context);
    };
    options.makeRules = [call = given.veto, context = given.veto_context](const std::string& room) {
        return vetoFromC(call, context, room);
    };
}

}  // namespace

server::ServerOptions pawl::c::serverOptionsFromC(const pawl_server_options* options,
                                                  std::size_t size) {
    const pawl_server_options defaults = defaultServerOptions();
    const pawl_server_options given =
        options == nullptr ? defaults : takeStruct(*options, size, defaults);
    server::ServerOptions own;
    setNetwork(own, given);
    setGame(own, given);
    own.dataFolder = optionalText(given.data_folder, own.dataFolder.c_str());
    own.threads = within(given.threads, 0, maxRoomThreads, "threads");
    own.maxRooms = within(given.max_rooms, 1, UINT32_MAX, "max_rooms");
    own.closeEmptyMillis = given.close_empty_millis;
    own.log = logFromC(given.log, given.log_context);
    own.logLevel = enumFromC<server::LogLevel>(given.log_level, "log_level");
    own.ignoreSigpipe = false;
    return own;
}

NewRoom pawl::c::newRoomFromC(const pawl_room_options* options, std::size_t size) {
    const pawl_room_options given =
        options == nullptr ? pawl_room_options{} : takeStruct(*options, size, pawl_room_options{});
    return {sceneFromC(given.scene, given.scene_name, given.tick_rate),
            roomSettingsFromC(given.pacing, given.paused), optionalText(given.game_settings),
            rulesFileFromC(given.rules, given.rules_name)};
}

pawl_code pawl_default_server_options(pawl_server_options* options, size_t size) {
    return guarded([&] { giveStruct(defaultServerOptions(), options, size); });
}

pawl_code pawl_default_room_options(pawl_room_options* options, size_t size) {
    return guarded([&] { giveStruct(pawl_room_options{}, options, size); });
}

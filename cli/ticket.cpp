#include "pawl/server/ticket.hpp"

#include "options/local_server.hpp"
#include "options/secret_option.hpp"
#include "pawl/protocol/json.hpp"
#include "subcommands.hpp"

namespace pawl::cli {
namespace {

struct TicketOptions {
    server::Ticket ticket;
    SecretOption secret;
    LocalServerOption local;
    std::uint32_t seconds = 3600;
    bool json = false;
};

Exit printTicket(TicketOptions& options) {
    std::string secret = options.secret.read();
    if (secret.empty()) secret = options.local.read().secret;
    if (secret.empty()) {
        throw Error(ErrorCode::invalid,
                    "give the server's secret with --secret-file, --secret or PAWL_SECRET");
    }
    const server::Identity& identity = options.ticket.identity;
    if (identity.player.empty() && identity.role != Role::spectator) {
        throw Error(ErrorCode::invalid, "name the player with --player, or use --role spectator");
    }
    options.ticket.expires =
        std::chrono::system_clock::now() + std::chrono::seconds(options.seconds);
    options.ticket.audience = options.local.audience();
    const std::string token = server::signTicket(options.ticket, secret);
    printLine(options.json
                  ? protocol::JsonWriter().beginObject().member("ticket", token).endObject().str()
                  : token);
    return Exit::success;
}

}  // namespace

void addTicket(Subcommand& pawl) {
    auto options = std::make_shared<TicketOptions>();
    server::Identity& identity = options->ticket.identity;
    Subcommand command = pawl.subcommand("ticket", "Make a signed ticket to join a room");
    options->secret.addTo(command, "secret", "PAWL_SECRET", "The server's secret");
    command.option("--room", options->ticket.room, "The room that it is for").valueName("NAME");
    command.option("--player", identity.player, "Who it is for").valueName("NAME");
    command.option("--team", identity.team, "The player's team; 0 is none");
    command.option("--role", identity.role, "What the holder may do");
    command.option("--seconds", options->seconds, "How long it admits its holder", 1, 315'360'000);
    options->local.addAudienceTo(command);
    options->local.addTo(command);
    command.jsonFlag(options->json);
    command.footer("Example:\n  pawl ticket --secret-file secret.txt --player ada --team 1");
    command.action([options] { return printTicket(*options); });
}

}  // namespace pawl::cli

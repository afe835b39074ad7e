#include "options/connect.hpp"

#include "output/print.hpp"
#include "pawl/protocol/text.hpp"
#include "pawl/server/ticket.hpp"

namespace pawl::cli {

void ConnectOptions::declare(Subcommand& command) {
    command.option("address", address_, "The server").valueName("HOST:PORT").required();
    command.option("--room", room_, "The room to join, if not the ticket's or \"main\"")
        .valueName("NAME");
    command.option("--ticket", ticket_, "A join ticket, for a server that has a secret")
        .valueName("JWT")
        .environment("PAWL_TICKET");
    secret_.addTo(command, "secret", "PAWL_SECRET", "Without a ticket: sign one with this");
    local_.addAudienceTo(command);
    local_.addTo(command);
    command.flag("--tls", tls_, "Connect with TLS, and check the server's certificate");
    command
        .option("--tls-ca", tlsOptions_.caFile,
                "Trust these PEM certificates in place of the system's; implies --tls")
        .valueName("FILE");
    command
        .option("--tls-name", tlsOptions_.serverName,
                "The name on the server's certificate, if not HOST; implies --tls")
        .valueName("NAME");
    command.flag("--no-lane", noLane_, "Use TCP alone, with no datagram lane beside it");
    command
        .option("--reconnect", reconnectSeconds_,
                "How long to keep trying after the connection is lost", 0, 1e6)
        .valueName("SECONDS");
}

std::string ConnectOptions::ownTicket(const client::Options& options) const {
    std::string secret = secret_.read();
    if (secret.empty() && isLoopbackAddress(address_)) secret = local_.read().secret;
    if (secret.empty()) return {};
    server::Ticket ticket{room_.empty() ? "main" : room_,
                          {options.player, options.team, options.role.value_or(Role::admin)},
                          std::chrono::system_clock::now() + std::chrono::hours(24),
                          local_.audience()};
    server::Identity& identity = ticket.identity;
    if (identity.player.empty() && identity.role != Role::spectator) identity.player = "admin";
    return server::signTicket(ticket, secret);
}

std::unique_ptr<client::Client> ConnectOptions::connect(client::Options options,
                                                        std::string journalFile) const {
    options.room = room_;
    if (noLane_) options.lane = wire::LaneKind::none;
    options.ticket = ticket_.empty() ? ownTicket(options) : ticket_;
    options.reconnectForMicros =
        static_cast<client::Micros>(reconnectSeconds_ * client::microsPerSecond);
    client::NativeOptions native{{}, std::move(journalFile)};
    if (tls_ || !tlsOptions_.caFile.empty() || !tlsOptions_.serverName.empty()) {
        native.tls = tlsOptions_;
    }
    return std::make_unique<client::Client>(address_, std::move(options), native);
}

void reportDisconnect(const client::Disconnected& notice) {
    const std::string message = protocol::printable(notice.message);
    if (notice.reason == wire::CloseReason::finished) throw Error(ErrorCode::io, message);
    if (!notice.retrying) throw Error(notice.code, message);
    printNotice(message + "; reconnecting");
}

}  // namespace pawl::cli

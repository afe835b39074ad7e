#include "boundary.hpp"
#include "hosting.hpp"
#include "pawl/server.h"
#include "pawl/server/ticket.hpp"

using namespace pawl;
using namespace pawl::c;

namespace {

constexpr std::int64_t maxValidSeconds = std::int64_t{10} * 366 * 86400;

constexpr pawl_ticket_options defaultTicketOptions{
    .room = nullptr, .player = nullptr, .valid_seconds = 3600, .team = 0, .role = PAWL_ROLE_PLAYER};

}  // namespace

pawl_code pawl_default_ticket_options(pawl_ticket_options* options, size_t size) {
    return guarded([&] { giveStruct(defaultTicketOptions, options, size); });
}

pawl_code pawl_sign_ticket(const char* secret, const pawl_ticket_options* options, size_t size,
                           const char** ticket) {
    return guarded([&] {
        required(ticket, "the pointer to set") = "";
        const pawl_ticket_options given =
            takeStruct(required(options, "the options"), size, defaultTicketOptions);
        if (given.valid_seconds < 1 || given.valid_seconds > maxValidSeconds) {
            throw Error(ErrorCode::outOfRange,
                        "valid_seconds must be from 1 to " + std::to_string(maxValidSeconds));
        }
        const std::string player = optionalText(given.player);
        if (player.empty() && given.role != PAWL_ROLE_SPECTATOR) {
            throw Error(ErrorCode::invalid, "only a spectator's ticket may name no player");
        }
        thread_local std::string token;
        token = server::signTicket(
            {.room = optionalText(given.room, "main"),
             .identity = {player, given.team, enumFromC<Role>(given.role, "role")},
             .expires =
                 std::chrono::system_clock::now() + std::chrono::seconds(given.valid_seconds)},
            requiredText(secret, "the secret"));
        *ticket = token.c_str();
    });
}

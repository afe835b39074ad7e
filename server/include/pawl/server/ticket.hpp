// Join tickets: JSON Web Tokens signed with HS256, so any backend that has the secret can make one.
#pragma once

#include <chrono>

#include "pawl/server/room_types.hpp"

namespace pawl::server {

/// HS256 needs a key as long as its hash (RFC 7518, 3.2).
inline constexpr std::size_t minSecretBytes = 32;
/// A ticket is taken this long before its "nbf", since the signer's clock may be ahead.
inline constexpr std::chrono::seconds notBeforeLeeway{60};

struct Ticket {
    std::string room = "main";
    /// Only a spectator may be nameless.
    Identity identity{};
    /// It is checked as a client connects, and does not end a connection.
    std::chrono::system_clock::time_point expires{};
    /// The servers that it is for, as its "aud". Empty for none.
    std::string audience{};
};

/// Which tickets a server takes.
struct TicketPolicy {
    /// Any of them may have signed it.
    std::vector<std::string> secrets{};
    /// If set, the ticket's "aud" must be or list it. If not, "aud" is ignored.
    std::string audience{};

    /// Throws Error, as `verifyTicket` does.
    [[nodiscard]] Ticket verify(std::string_view token) const;
};

/// These throw Error, with a message that has neither the secret nor the token in it.
void checkSecret(std::string_view secret);
void checkAudienceName(std::string_view audience);
std::string signTicket(const Ticket& ticket, std::string_view secret);
Ticket verifyTicket(std::string_view token, std::string_view secret);

}  // namespace pawl::server

#include "pawl/server/ticket.hpp"

#include <jwt/jwt.hpp>

#include "host/secrets.hpp"

namespace pawl::server {
namespace {

using Seconds = std::chrono::seconds;

/// The year 2200, which a system clock in nanoseconds still holds.
constexpr double latestExpiry = 7'258'118'400;

[[noreturn]] void refuse(const std::string& why) {
    throw Error(ErrorCode::forbidden, "the ticket " + why);
}

// The library parses a token before it checks the signature, and compares in variable time. So
// nothing reaches it until it is known to come from a holder of the secret.
void checkSignature(std::string_view token, std::string_view secret) {
    if (std::ranges::count(token, '.') != 2) refuse("is not a JSON Web Token");
    const std::size_t dot = token.rfind('.');
    if (dot + 1 == token.size()) refuse("is not signed");
    const auto [digest, error] =
        jwt::HMACSign<jwt::algo::HS256>::sign(secret, token.substr(0, dot));
    std::string expected = jwt::base64_encode(digest.data(), digest.size());
    expected.resize(jwt::base64_uri_encode(expected.data(), expected.size()));
    if (error || !sameSecret(expected, token.substr(dot + 1))) {
        refuse("was not signed with this server's secret, using HS256");
    }
}

std::string textClaim(const nlohmann::json& claims, const std::string& name,
                      const std::string& fallback = {}) {
    if (!claims.contains(name)) return fallback;
    if (!claims[name].is_string()) refuse("needs text as its \"" + name + "\"");
    return claims[name].get<std::string>();
}

Ticket readClaims(const nlohmann::json& claims) {
    Ticket ticket{.room = textClaim(claims, "room"), .identity = {textClaim(claims, "sub")}};
    if (!claims.contains("exp") || !claims["exp"].is_number()) refuse("needs an \"exp\"");
    const double expiry = std::clamp(claims["exp"].get<double>(), 0.0, latestExpiry);
    ticket.expires += Seconds(static_cast<std::int64_t>(expiry));

    constexpr auto roles = namesOf(Role{});
    const auto* role = std::ranges::find(roles, textClaim(claims, "role", "player"));
    if (role == roles.end()) refuse("needs admin, player or spectator as its \"role\"");
    ticket.identity.role = static_cast<Role>(role - roles.begin());

    const nlohmann::json team = claims.value("team", nlohmann::json(0U));
    if (!team.is_number_unsigned() || team > std::numeric_limits<std::uint32_t>::max()) {
        refuse("needs a whole number below 2^32 as its \"team\"");
    }
    ticket.identity.team = team.get<std::uint32_t>();
    return ticket;
}

void checkNames(const Ticket& ticket) {
    const std::string& player = ticket.identity.player;
    if (ticket.room.empty()) refuse("needs a \"room\"");
    if (player.empty() && ticket.identity.role != Role::spectator) {
        refuse("needs the player's name as its \"sub\"");
    }
    if (player.size() > limits::nameBytes.value || player.starts_with('~')) {
        refuse("needs a player's name of at most 64 bytes that does not start with ~");
    }
    validate(Join{.player = 1, .name = player});
}

}  // namespace

void checkSecret(std::string_view secret) {
    if (secret.size() >= minSecretBytes) return;
    throw Error(ErrorCode::invalid, "the secret must have at least " +
                                        std::to_string(minSecretBytes) +
                                        " bytes; `openssl rand -hex 32` makes one");
}

std::string signTicket(const Ticket& ticket, std::string_view secret) {
    checkSecret(secret);
    checkNames(ticket);
    jwt::jwt_object token{jwt::params::algorithm("HS256"), jwt::params::secret(secret)};
    token.add_claim("room", ticket.room)
        .add_claim("team", ticket.identity.team)
        .add_claim("role", std::string(nameOf(ticket.identity.role)))
        .add_claim("exp", ticket.expires);
    if (!ticket.identity.player.empty()) token.add_claim("sub", ticket.identity.player);
    return token.signature();
}

Ticket verifyTicket(std::string_view token, std::string_view secret) {
    checkSecret(secret);
    checkSignature(token, secret);
    std::error_code error;
    nlohmann::json claims;
    try {
        claims = jwt::decode(token, jwt::params::algorithms({"HS256"}), error,
                             jwt::params::secret(secret))
                     .payload()
                     .create_json_obj();
    } catch (const std::exception&) {
        refuse("is not a well-formed JSON Web Token");
    }
    if (error == jwt::VerificationErrc::TokenExpired) refuse("has expired");
    if (error) refuse("is not valid: " + error.message());
    Ticket ticket = readClaims(claims);
    if (ticket.expires <= std::chrono::system_clock::now()) refuse("has expired");
    checkNames(ticket);
    return ticket;
}

}  // namespace pawl::server

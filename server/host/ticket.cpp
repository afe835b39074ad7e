#include "pawl/server/ticket.hpp"

#include <utf8.h>

#include <jwt/jwt.hpp>

#include "host/secrets.hpp"

namespace pawl::server {
namespace {

using Seconds = std::chrono::seconds;

constexpr std::size_t maxAudienceBytes = 255;
/// The year 2200, which a system clock in nanoseconds still holds.
constexpr double latestTime = 7'258'118'400;

[[noreturn]] void refuse(const std::string& why) {
    throw Error(ErrorCode::forbidden, "the ticket " + why);
}

bool isSignatureOf(std::string_view signature, std::string_view text, std::string_view secret) {
    const auto [digest, error] = jwt::HMACSign<jwt::algo::HS256>::sign(secret, text);
    std::string expected = jwt::base64_encode(digest.data(), digest.size());
    expected.resize(jwt::base64_uri_encode(expected.data(), expected.size()));
    return !error && sameSecret(expected, signature);
}

// The library parses a token before it checks the signature, and compares in variable time. So
// nothing reaches it until it is known to come from a holder of a secret.
void checkSignature(std::string_view token, const std::vector<std::string>& secrets) {
    if (std::ranges::count(token, '.') != 2) refuse("is not a JSON Web Token");
    const std::size_t dot = token.rfind('.');
    if (dot + 1 == token.size()) refuse("is not signed");
    for (const std::string& secret : secrets) {
        if (isSignatureOf(token.substr(dot + 1), token.substr(0, dot), secret)) return;
    }
    refuse("was not signed with this server's secret, using HS256");
}

// The library's own checks are off: its leeway would prolong "exp" too, and its "aud" is no list.
nlohmann::json decodeClaims(std::string_view token) {
    jwt::jwt_object decoded;
    try {
        decoded =
            jwt::decode(token, jwt::params::algorithms({"HS256"}), jwt::params::verify(false));
    } catch (const std::exception&) {
        refuse("is not a well-formed JSON Web Token");
    }
    if (decoded.header().algo() != jwt::algorithm::HS256) refuse("needs HS256 as its \"alg\"");
    return decoded.payload().create_json_obj();
}

std::chrono::system_clock::time_point timeClaim(const nlohmann::json& claims,
                                                const std::string& name) {
    if (!claims.contains(name) || !claims[name].is_number()) {
        refuse("needs an \"" + name + "\" that is a number of seconds");
    }
    const double seconds = std::clamp(claims[name].get<double>(), 0.0, latestTime);
    return std::chrono::system_clock::time_point(Seconds(static_cast<std::int64_t>(seconds)));
}

/// RFC 7519, 4.1.3: one name or a list of them, compared exactly.
void checkAudience(const nlohmann::json& claims, const std::string& audience) {
    const nlohmann::json named = claims.value("aud", nlohmann::json());
    const nlohmann::json ours = audience;
    if (named == ours) return;
    if (named.is_array() && std::find(named.begin(), named.end(), ours) != named.end()) return;
    refuse("does not name this server's audience in its \"aud\"");
}

std::string textClaim(const nlohmann::json& claims, const std::string& name,
                      const std::string& fallback = {}) {
    if (!claims.contains(name)) return fallback;
    if (!claims[name].is_string()) refuse("needs text as its \"" + name + "\"");
    return claims[name].get<std::string>();
}

Ticket readClaims(const nlohmann::json& claims) {
    Ticket ticket{.room = textClaim(claims, "room"), .identity = {textClaim(claims, "sub")}};
    ticket.expires = timeClaim(claims, "exp");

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

void checkAudienceName(std::string_view audience) {
    if (audience.size() <= maxAudienceBytes && utf8::is_valid(audience)) return;
    throw Error(ErrorCode::invalid, "the tickets' audience must be UTF-8 text of at most " +
                                        std::to_string(maxAudienceBytes) + " bytes");
}

std::string signTicket(const Ticket& ticket, std::string_view secret) {
    checkSecret(secret);
    checkNames(ticket);
    checkAudienceName(ticket.audience);
    jwt::jwt_object token{jwt::params::algorithm("HS256"), jwt::params::secret(secret)};
    token.add_claim("room", ticket.room)
        .add_claim("team", ticket.identity.team)
        .add_claim("role", std::string(nameOf(ticket.identity.role)))
        .add_claim("exp", ticket.expires);
    if (!ticket.identity.player.empty()) token.add_claim("sub", ticket.identity.player);
    if (!ticket.audience.empty()) token.add_claim("aud", ticket.audience);
    return token.signature();
}

Ticket TicketPolicy::verify(std::string_view token) const {
    for (const std::string& secret : secrets) checkSecret(secret);
    checkSignature(token, secrets);
    const nlohmann::json claims = decodeClaims(token);
    Ticket ticket = readClaims(claims);
    const auto now = std::chrono::system_clock::now();
    if (ticket.expires <= now) refuse("has expired");
    if (claims.contains("nbf") && timeClaim(claims, "nbf") > now + notBeforeLeeway) {
        refuse("is not valid yet; compare its signer's clock with the server's");
    }
    if (!audience.empty()) checkAudience(claims, audience);
    ticket.audience = audience;
    checkNames(ticket);
    return ticket;
}

Ticket verifyTicket(std::string_view token, std::string_view secret) {
    return TicketPolicy{{std::string(secret)}}.verify(token);
}

}  // namespace pawl::server

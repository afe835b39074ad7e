#include "core/handshake.hpp"

#include "core/names.hpp"
#include "pawl/protocol/json.hpp"

namespace pawl::server {
namespace {

using wire::CloseReason;

/// `forOlderClient` is the advice if the client is behind.
wire::Goodbye mismatch(const char* what, std::uint32_t client, std::uint32_t server,
                       const char* forOlderClient) {
    return makeGoodbye(CloseReason::version,
                       std::string("the client has ") + what + " " + std::to_string(client) +
                           " and the server has " + std::to_string(server) + "; " +
                           (client < server ? forOlderClient : "update the server"));
}

void applyTicket(Admission& admission, const ReadTicket& readTicket) {
    const wire::Hello& hello = admission.hello;
    if (hello.ticket.empty()) {
        throw Error(ErrorCode::forbidden, "this server needs a ticket; `pawl ticket` makes one");
    }
    std::tie(admission.room, admission.identity) = readTicket(hello.ticket);
    if (!hello.room.empty() && hello.room != admission.room) {
        throw Error(ErrorCode::forbidden, "the ticket is for room " +
                                              protocol::quote(admission.room) + ", not " +
                                              protocol::quote(hello.room));
    }
    if (hello.role > admission.identity.role) {
        throw Error(ErrorCode::forbidden, "the ticket allows no role above " +
                                              std::string(nameOf(admission.identity.role)));
    }
    if (admission.identity.role == Role::admin && admission.identity.player == pageGuestName) {
        admission.identity.player.clear();
    }
}

}  // namespace

std::variant<Admission, wire::Goodbye> checkHello(protocol::ByteView frame,
                                                  const ReadTicket& readTicket) {
    Admission admission;
    try {
        // Read apart, since the rest of another version's Hello may not decode.
        const Optional<std::uint32_t> version = wire::helloProtocol(frame);
        if (!version) throw Error(ErrorCode::invalid, "the first message must be a Hello");
        if (*version != wire::protocolVersion) {
            return mismatch("protocol version", *version, wire::protocolVersion,
                            "update the client");
        }
        admission.hello = std::get<wire::Hello>(wire::decodeClientMessage(frame));
    } catch (const Error& error) {
        return makeGoodbye(CloseReason::malformed, error.what());
    }

    const wire::Hello& hello = admission.hello;
    if (hello.feed == wire::Feed::replica && hello.revision != simulationRevision) {
        return mismatch(
            "simulation revision", hello.revision, simulationRevision,
            "rebuild the client with the server's version of Pawl, or join as a viewer");
    }
    admission.room = hello.room.empty() ? "main" : hello.room;
    admission.identity = {hello.player, hello.team, Role::admin};
    try {
        if (readTicket) applyTicket(admission, readTicket);
    } catch (const Error& error) {
        return makeGoodbye(CloseReason::unauthorized, error.what());
    }
    admission.identity.role = hello.role.value_or(admission.identity.role);
    return admission;
}

}  // namespace pawl::server

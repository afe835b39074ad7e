#include "admin/page_room.hpp"

#include "admin/route_call.hpp"
#include "host/room_requests.hpp"
#include "host/secrets.hpp"
#include "pawl/server/ticket.hpp"

namespace pawl::server {
namespace {

using protocol::JsonWriter;

/// As a list of its bytes, so that the page reads it with the SDK's decoder.
void writeWireMessage(JsonWriter& json, std::string_view key, const wire::ServerMessage& message) {
    const Frame frame = makeFrame(message);
    json.key(key).beginArray();
    for (const std::uint8_t byte : *frame) json.value(std::uint32_t{byte});
    json.endArray();
}

void writeMishaps(JsonWriter& json, std::string_view key, const Chronicle::Mishaps& mishaps) {
    json.key(key).beginObject().member("total", mishaps.total).key("latest").beginArray();
    for (const Chronicle::Mishap& each : mishaps.latest) {
        wire::Definitions definitions;
        if (each.joint) definitions.joints.push_back(*each.joint);
        if (each.link) definitions.links.push_back(*each.link);
        wire::Poses poses;
        if (each.pose) poses.bodies.push_back(*each.pose);
        json.beginObject();
        writeWireMessage(json, "events", wire::Events{each.tick, {each.event}});
        writeWireMessage(json, "definitions", definitions);
        writeWireMessage(json, "poses", poses);
        json.endObject();
    }
    json.endArray().endObject();
}

void writePlayerInput(JsonWriter& json, const PlayerState& player) {
    json.member("id", player.id).member("name", player.name).member("team", player.team);
    json.member("role", player.role).member("present", player.present);
    json.member("buttons", player.buttons).member("aim", player.aim);
    json.key("controls").beginArray();
    for (const float control : player.controls) json.value(control);
    json.endArray();
}

std::string glanceJson(const RoomGlance& glance, bool withPast) {
    const Chronicle::Record& record = glance.chronicle;
    JsonWriter json;
    json.beginObject().member("tick", glance.tick).member("since", record.since);
    json.member("budget", glance.budget).key("costs").beginObject();
    for (const auto& [player, work] : record.costs) json.member(std::to_string(player), work);
    json.endObject().key("players").beginArray();
    for (const PlayerState& player : glance.players) {
        if (player.id == hostPlayer) continue;
        writePlayerInput(json.beginObject(), player);
        json.endObject();
    }
    json.endArray().key("rules_errors").beginArray();
    for (const auto& [tick, message] : record.rulesErrors) {
        json.beginObject().member("tick", tick).member("message", message).endObject();
    }
    json.endArray();
    if (withPast) {
        json.key("past").beginObject().member("switches_on", glance.switchesOn);
        writeMishaps(json, "breaks", record.breaks);
        writeMishaps(json, "disabled", record.disabled);
        json.endObject();
    }
    return json.endObject().str();
}

Optional<Identity> ticketHolder(const HttpRequest& request, const ServerOptions& options,
                                const std::string& room) {
    const std::string given = request.header("Authorization");
    constexpr std::string_view scheme = "Bearer ";
    if (options.secret.empty() || !given.starts_with(scheme)) return std::nullopt;
    try {
        const TicketPolicy policy{acceptedSecrets(options), options.ticketAudience};
        Ticket ticket = policy.verify(given.substr(scheme.size()));
        if (ticket.room == room) return std::move(ticket.identity);
    } catch (const Error&) {
        return std::nullopt;
    }
    return std::nullopt;
}

}  // namespace

HttpResponse describeRoomForPage(const HttpRequest& request, const Rooms& rooms,
                                 const ServerOptions& options, bool isAdmin) {
    const Query query(request);
    query.allowQuery({"name", "past"});
    const std::string name = query.parameter("name").value_or("");
    const bool withPast = query.flag("past");
    const Optional<Identity> holder = isAdmin ? std::nullopt : ticketHolder(request, options, name);
    const Optional<RoomGlance> glance =
        isAdmin || holder ? glanceAtRoom(*rooms.room(name), holder, withPast) : std::nullopt;
    if (glance) return {200, glanceJson(*glance, withPast) + "\n"};
    return errorResponse(401, "forbidden",
                         "send the admin token, or the ticket of a client that is in this room");
}

}  // namespace pawl::server

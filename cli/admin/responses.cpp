#include "admin/responses.hpp"

#include <algorithm>

#include "admin/json.hpp"

namespace pawl::cli {
namespace {

/// As text if it is plain, and else as JSON, which keeps control characters off the terminal.
std::string show(const Json& object, const char* key) {
    const std::string text = object.value(key, Json("")).dump();
    const bool plain = text.starts_with('"') && text.find("\\u") == std::string::npos;
    return plain ? object.value(key, "") : text;
}

std::string describeRoom(const Json& room) {
    const std::string why = room.contains("message") ? " (" + show(room, "message") + ")" : "";
    return show(room, "name") + ": " + show(room, "state") + why + ", tick " + show(room, "tick") +
           ", hash " + show(room, "hash") + ", " + show(room, "pacing") + ", " +
           show(room, "clients") + " clients, " + show(room, "bodies") + " bodies, " +
           show(room, "joints") + " joints\n";
}

std::string describeReply(const Json& reply) {
    if (reply.contains("queued")) return "queued for a later tick\n";
    if (reply.contains("error")) return "refused: " + show(reply, "error") + "\n";
    return "ok at tick " + show(reply, "tick") + "\n";
}

std::string describeEvent(const Json& event) {
    std::string text = show(event, "position") + " " + show(event, "room") + " (id " +
                       show(event, "id") + "): " + show(event, "type") + " at tick " +
                       show(event, "tick");
    for (const char* key : {"cause", "result", "to"}) {
        if (event.contains(key)) text += std::string(", ") + key + " " + show(event, key);
    }
    return text + "\n";
}

std::string describeClosedRoom(const Json& room) {
    std::string text = show(room, "name") + " (id " + show(room, "id") + "): closed";
    for (const char* key : {"tick", "hash", "game", "result"}) {
        if (room.contains(key)) text += std::string(", ") + key + " " + show(room, key);
    }
    return text + "\n";
}

/// The answers about kicks, events and closed rooms.
std::string describeMatches(const Json& response) {
    std::string text;
    for (const char* key : {"kicked", "banned", "unbanned"}) {
        if (response.contains(key)) text += show(response, key) + ": " + key + "\n";
    }
    for (const Json& ban : response.value("bans", Json::array())) {
        text += "  banned " + show(ban, "player") + ": " + show(ban, "reason") + "\n";
    }
    for (const Json& event : response.value("events", Json::array())) text += describeEvent(event);
    if (response.contains("cursor")) text += "cursor " + show(response, "cursor") + "\n";
    for (const Json& room : response.value("closed_rooms", Json::array())) {
        text += describeClosedRoom(room);
    }
    if (response.contains("closed_millis")) text += describeClosedRoom(response);
    // In an open room's summary, this is a count.
    if (const Json bundles = response.value("desyncs", Json()); bundles.is_array()) {
        for (const Json& name : bundles)
            text += show(Json::object({{"name", name}}), "name") + "\n";
    }
    return text;
}

}  // namespace

std::string errorMessage(const std::string& json) {
    return show(parseResponse(json), "error");
}

std::string describeResponse(const std::string& json) {
    const Json response = parseResponse(json);
    std::string text;
    for (const Json& reply : response.value("replies", Json::array())) text += describeReply(reply);
    for (const Json& room : response.value("rooms", Json::array())) text += describeRoom(room);
    if (response.contains("state")) text += describeRoom(response);
    for (const Json& warning : response.value("warnings", Json::array())) {
        if (warning.is_string()) text += warning.get<std::string>() + "\n";
    }
    for (const Json& player : response.value("players", Json::array())) {
        text += "  player " + show(player, "id") + " " + show(player, "name") + ": " +
                show(player, "role") + ", team " + show(player, "team") +
                (player.value("present", false) ? "\n" : ", away\n");
    }
    if (response.contains("draining")) {
        text += "draining, with " + show(response, "room_count") + " rooms left\n";
    }
    if (response.contains("closed")) text += show(response, "closed") + ": closed\n";
    text += describeMatches(response);
    return text.empty() ? "none" : text.substr(0, text.size() - 1);
}

bool hasRefusal(const std::string& json) {
    const Json replies = parseResponse(json).value("replies", Json::array());
    return std::any_of(replies.begin(), replies.end(),
                       [](const Json& reply) { return reply.contains("error"); });
}

}  // namespace pawl::cli

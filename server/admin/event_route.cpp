#include "admin/event_route.hpp"

#include "admin/route_call.hpp"

namespace pawl::server {
namespace {

void writeRoomEvent(protocol::JsonWriter& json, const RoomEvent& event) {
    json.beginObject().member("position", event.position).member("type", event.type);
    json.member("room", event.room).member("id", event.id);
    json.member("time_millis", event.timeMillis).member("tick", event.tick);
    if (event.type == RoomEventType::finished) {
        json.key("result").raw(event.detail);
    } else if (!event.detail.empty()) {
        json.member(event.type == RoomEventType::moved ? "to" : "cause", event.detail);
    }
    json.endObject();
}

HttpResponse describePage(const EventPage& page) {
    protocol::JsonWriter json;
    json.beginObject().key("events").beginArray();
    for (const RoomEvent& event : page.events) writeRoomEvent(json, event);
    return respond(json.endArray().member("cursor", page.cursor).endObject());
}

}  // namespace

HttpResponse EventRoute::handle(const HttpRequest& request) const {
    const Query query(request);
    query.allowQuery({"after", "wait_millis"});
    const auto millis = query.number<std::uint32_t>("wait_millis", 0);
    if (millis > maxWaitMillis) {
        throw Error(ErrorCode::outOfRange,
                    "wait_millis is at most " + std::to_string(maxWaitMillis));
    }
    try {
        const EventPage page = rooms_.events(query.parameter("after").value_or(""), {});
        if (!page.events.empty() || millis == 0) return describePage(page);

        const bool hasTurn = ++longPolls_ <= maxLongPolls;
        const auto leave = [](std::atomic<unsigned>* count) { --*count; };
        const std::unique_ptr<std::atomic<unsigned>, decltype(leave)> turn(&longPolls_, leave);
        if (hasTurn) {
            return describePage(rooms_.events(page.cursor, std::chrono::milliseconds(millis)));
        }
    } catch (const Error& error) {
        if (error.code() != ErrorCode::outOfRange) throw;
        return errorResponse(410, nameOf(error.code()), error.what());
    }
    HttpResponse busy = errorResponse(
        429, nameOf(ErrorCode::limit),
        std::to_string(maxLongPolls) + " requests are already waiting for events; try again");
    busy.headers.emplace("Retry-After", "1");
    return busy;
}

}  // namespace pawl::server

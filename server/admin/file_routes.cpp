#include "admin/file_routes.hpp"

#include "admin/route_call.hpp"
#include "host/room_files.hpp"

namespace pawl::server {
namespace {

void writeClosedRoom(protocol::JsonWriter& json, const ClosedRoom& room) {
    json.member("name", room.name).member("id", room.id);
    json.member("closed_millis", room.closedMillis);
}

HttpResponse listClosed(const Query& query, const std::filesystem::path& closed) {
    query.allowQuery({"room"});
    protocol::JsonWriter json;
    json.beginObject().key("closed_rooms").beginArray();
    for (const ClosedRoom& room : listClosedRooms(closed, query.parameter("room").value_or(""))) {
        writeClosedRoom(json.beginObject(), room);
        json.endObject();
    }
    return respond(json.endArray().endObject());
}

HttpResponse describeEnding(const RoomEnding& ending) {
    protocol::JsonWriter json;
    writeClosedRoom(json.beginObject(), ending.room);
    json.member("tick", ending.tick).member("hash", protocol::hashText(ending.hash));
    json.key("game").raw(ending.gameSettings);
    if (ending.result) json.key("result").raw(*ending.result);
    return respond(json.member("desyncs", ending.desyncs).endObject());
}

/// Takes "/PART" off the front of `path`, and returns PART.
std::string takePathPart(std::string& path) {
    const std::size_t end = std::min(path.find('/', 1), path.size());
    std::string part = path.substr(std::min<std::size_t>(1, end), end - 1);
    path.erase(0, end);
    return part;
}

}  // namespace

HttpResponse routeRoomFiles(const HttpRequest& request, const std::filesystem::path& room,
                            const std::string& route) {
    const Query query(request);
    if (route == "/journal") {
        query.allowQuery({"from", "to"});
        return download(
            readJournal(room, query.number<Tick>("from", 0), query.number("to", ~Tick{0})));
    }
    query.allowQuery({});
    if (route == "/desyncs") {
        return respond(
            protocol::JsonWriter().beginObject().member("desyncs", listBundles(room)).endObject());
    }
    constexpr std::string_view bundle = "/desyncs/";
    if (!route.starts_with(bundle)) refuseRoute(request, "a room has /journal and /desyncs");
    return download(readBundle(room, route.substr(bundle.size())));
}

HttpResponse routeClosed(const HttpRequest& request, const std::filesystem::path& closed) {
    std::string route = request.path;
    takePathPart(route);
    if (request.method == "GET" && route.empty()) return listClosed(Query(request), closed);
    const std::string name = takePathPart(route);
    const std::string id = takePathPart(route);
    if (request.method != "GET" || id.empty()) refuseRoute(request, "try GET /closed/NAME/latest");
    const ClosedFolder folder = findClosedRoom(closed, name, id);
    if (!route.empty()) return routeRoomFiles(request, folder.path, route);
    Query(request).allowQuery({});
    return describeEnding(readEnding(folder));
}

}  // namespace pawl::server

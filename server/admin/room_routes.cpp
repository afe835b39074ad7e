// The admin API's /rooms.
#include "admin/admin_api.hpp"
#include "admin/file_routes.hpp"
#include "admin/route_call.hpp"
#include "admin/rules_routes.hpp"
#include "core/names.hpp"
#include "host/room_requests.hpp"
#include "pawl/protocol/bundle.hpp"
#include "pawl/protocol/json_text.hpp"
#include "pawl/protocol/snapshot.hpp"
#include "pawl/protocol/xml.hpp"

namespace pawl::server {
namespace {

using protocol::JsonWriter;

constexpr std::size_t maxSceneBytes = 64 << 20;
constexpr std::size_t maxCommandBytes = 4 << 20;
constexpr std::size_t maxCommands = 1024;
constexpr auto replyTimeout = std::chrono::seconds(15);

void writeInfo(JsonWriter& json, const RoomInfo& room) {
    json.member("name", room.name).member("state", room.state);
    if (!room.message.empty()) json.member("message", room.message);
    json.member("tick", room.tick)
        .member("hash", protocol::hashText(room.hash))
        .member("durable_tick", room.durableTick)
        .member("tick_rate", room.tickRate)
        .member("pacing", room.settings.pacing)
        .member("durability", room.settings.durability)
        .member("clients", room.clients)
        .member("bodies", room.counts.bodies)
        .member("awake_bodies", room.counts.awakeBodies)
        .member("joints", room.counts.joints)
        .member("lag_ticks", room.backlog.lagTicks)
        .member("overruns", room.counters.overruns)
        .member("desyncs", room.counters.desyncs);
    if (!room.id.empty()) json.member("id", room.id);
    if (room.result) json.key("result").raw(*room.result);
}

HttpResponse summaryOf(const RoomInfo& room, int status = 200,
                       const std::vector<std::string>& warnings = {}) {
    JsonWriter json;
    writeInfo(json.beginObject(), room);
    if (!warnings.empty()) json.member("warnings", warnings);
    return respond(json.endObject(), status);
}

void writeMatch(JsonWriter& json, const MatchRecord& match) {
    json.key("game").raw(match.gameSettings.empty() ? "{}" : match.gameSettings);
    json.key("bans").beginArray();
    for (const Exclusion& each : match.exclusions) {
        if (!each.ban) continue;
        json.beginObject().member("player", each.player).member("reason", each.reason).endObject();
    }
    json.endArray();
}

void writePlayers(JsonWriter& json, const World& world) {
    json.key("players").beginArray();
    for (const PlayerState& player : world.players()) {
        if (player.id == hostPlayer) continue;
        json.beginObject().member("id", player.id).member("name", player.name);
        json.member("team", player.team).member("role", player.role);
        json.member("present", player.present).endObject();
    }
    json.endArray();
}

void writeReply(JsonWriter& json, const wire::Reply& reply) {
    json.beginObject().member("ok", reply.outcome.ok());
    if (reply.outcome.ok()) {
        json.member("tick", reply.tick);
        if (!reply.outcome.created.empty()) json.member("created", reply.outcome.created);
    } else {
        json.member("error", reply.outcome.message).member("code", reply.outcome.code);
    }
    json.endObject();
}

/// One request about one room.
class RoomCall : Query {
public:
    RoomCall(const HttpRequest& request, Rooms& rooms, std::string name)
        : Query(request), request_(request), rooms_(rooms), name_(std::move(name)) {}

    [[nodiscard]] HttpResponse create(const ServerOptions& options) const {
        const std::string body = request_.readBody(maxSceneBytes);
        checkRoomName(name_);
        const protocol::ByteView bytes(reinterpret_cast<const std::uint8_t*>(body.data()),
                                       body.size());
        const RoomSettings settings = settingsFromQuery(options.roomSettings);
        if (protocol::identifyFile(bytes) == protocol::FileType::journal) {
            RoomStart start = importRoom({bytes.begin(), bytes.end()});
            start.settings = settingsFromQuery(start.settings);
            return summaryOf(rooms_.create(name_, std::move(start)), 201);
        }
        if (protocol::identifyFile(bytes) == protocol::FileType::snapshot) {
            return summaryOf(
                rooms_.create(name_, {World(protocol::decodeSnapshot(bytes)), settings}), 201);
        }
        return createFromScene(body.empty() ? "{}" : std::string_view(body), settings, options);
    }

    [[nodiscard]] HttpResponse inspect() const {
        allowQuery({});
        const RoomInfo info = rooms_.info(name_);
        JsonWriter json;
        writeInfo(json.beginObject(), info);
        if (info.state == wire::RoomState::running || info.state == wire::RoomState::paused) {
            const World world = copyWorld(*rooms_.room(name_));
            writePlayers(json, world);
            writeMatch(json, copyMatch(*rooms_.room(name_)));
            json.key("values").beginArray();
            for (const std::string& key : world.keys()) {
                json.beginObject().member("key", key).member("value", world.value(key)).endObject();
            }
            json.endArray().key("record").raw(protocol::RecordWriter().takeJson(world));
        }
        return respond(json.endObject());
    }

    [[nodiscard]] HttpResponse close() const {
        allowQuery({"purge"});
        rooms_.close(name_, flag("purge"));
        return respond(JsonWriter().beginObject().member("closed", name_).endObject());
    }

    [[nodiscard]] HttpResponse setPaused(bool paused) const {
        allowQuery({});
        request_.readBody(maxCommandBytes);
        setRoomPaused(*rooms_.room(name_), paused);
        return summary();
    }

    [[nodiscard]] HttpResponse step() const {
        allowQuery({"ticks"});
        const auto ticks = number<std::uint32_t>("ticks", 1);
        checkStepTicks(ticks);
        const RoomInfo info = rooms_.info(name_);
        if (runsByClock(info)) {
            throw Error(ErrorCode::misuse, "the clock runs this room; pause it before stepping it");
        }
        auto replies = submitBody();
        // These ticks may finish the match, and then the directory forgets the room.
        const std::shared_ptr<RoomHandle> room = rooms_.room(name_);
        stepRoom(*room, ticks);
        JsonWriter json;
        writeInfo(json.beginObject(), room->info());
        writeReplies(json, replies, {});
        return respond(json.endObject());
    }

    [[nodiscard]] HttpResponse commands() const {
        allowQuery({});
        if (rooms_.ask(&RoomDirectory::isExported, name_)) {
            throw Error(ErrorCode::misuse, "the room is being moved to another server");
        }
        const bool ticking = runsByClock(rooms_.info(name_));
        auto replies = submitBody();
        // Those that are refused at once have their answers by the time that this returns.
        if (!ticking) stepRoom(*rooms_.room(name_), 0);
        JsonWriter json;
        const bool all = writeReplies(json.beginObject(), replies,
                                      ticking ? replyTimeout : std::chrono::seconds());
        return respond(json.endObject(), all ? 200 : 202);
    }

    [[nodiscard]] HttpResponse snapshot() const {
        allowQuery({});
        return download(protocol::encodeSnapshot(copyWorld(*rooms_.room(name_)).image()));
    }

    [[nodiscard]] HttpResponse exportRoom() const {
        allowQuery({"hold_millis"});
        const auto millis = number<std::uint32_t>("hold_millis", 30'000);
        if (millis > 600'000) throw Error(ErrorCode::outOfRange, "hold_millis is at most 600000");
        return download(rooms_.exportRoom(name_, std::chrono::milliseconds(millis)));
    }

    [[nodiscard]] HttpResponse cancelExport() const {
        allowQuery({});
        rooms_.cancelExport(name_);
        return summary();
    }

    [[nodiscard]] HttpResponse redirect() const {
        allowQuery({"to", "tick"});
        const Optional<std::string> address = parameter("to");
        if (!address || !parameter("tick")) {
            throw Error(ErrorCode::invalid, "give ?to=HOST:PORT, and the export's tick as &tick=T");
        }
        rooms_.handOver(name_, *address, number<Tick>("tick", 0));
        return respond(
            JsonWriter().beginObject().member("moved", name_).member("to", *address).endObject());
    }

    [[nodiscard]] HttpResponse blueprint() const {
        allowQuery({"body"});
        const std::string body = parameter("body").value_or("");
        if (body.empty()) {
            throw Error(ErrorCode::invalid, "name a body of the assembly, with ?body=NAME");
        }
        return respond(JsonWriter().value(copyWorld(*rooms_.room(name_)).blueprint(body)));
    }

    [[nodiscard]] HttpResponse kick(bool ban) const {
        allowQuery({"player", "reason"});
        request_.readBody(maxCommandBytes);
        kickFromRoom(*rooms_.room(name_), player(), parameter("reason").value_or(""), ban);
        return respond(
            JsonWriter().beginObject().member(ban ? "banned" : "kicked", player()).endObject());
    }

    [[nodiscard]] HttpResponse unban() const {
        allowQuery({"player"});
        pardonInRoom(*rooms_.room(name_), player());
        return respond(JsonWriter().beginObject().member("unbanned", player()).endObject());
    }

    [[nodiscard]] HttpResponse replaceRules() const {
        protocol::RulesFile file = uploadedRules(request_);
        const std::shared_ptr<RoomHandle> room = rooms_.room(name_);
        setRoomRules(*room, std::move(file));
        return summaryOf(room->info());
    }

    [[nodiscard]] HttpResponse showRules() const {
        allowQuery({});
        return downloadRules(roomRules(*rooms_.room(name_)));
    }

    [[nodiscard]] HttpResponse files(const std::string& route) const {
        // Only the name of a listed room may become a path.
        return routeRoomFiles(request_, rooms_.folder().pathOf(rooms_.info(name_).name), route);
    }

private:
    static constexpr const char* scaleParameter = "pixels_per_metre";
    using Replies = std::vector<std::future<wire::Reply>>;

    static bool runsByClock(const RoomInfo& info) {
        return !info.settings.paused && info.settings.pacing != wire::Pacing::stepped;
    }

    /// A name that a scene cannot resolve is a bad request, and not a missing room.
    static World makeSceneWorld(const protocol::Scene& scene) {
        try {
            return protocol::makeWorld(scene);
        } catch (const Error& error) {
            throw Error(ErrorCode::invalid, error.what());
        }
    }

    /// The body is a scene, or an envelope that may hold one.
    [[nodiscard]] HttpResponse createFromScene(std::string_view body, const RoomSettings& settings,
                                               const ServerOptions& options) const {
        constexpr std::array<std::string_view, 3> keys{"scene", "game", "rules"};
        std::map<std::string, std::string> envelope;
        if (!protocol::isXml(body)) envelope = protocol::readEnvelope(body, "scene", keys);
        if (!envelope.empty()) body = envelope.try_emplace("scene", "{}").first->second;
        const protocol::Scene scene = options.readScene ? options.readScene(body, pixelsPerMetre())
                                                        : protocol::readScene(body, "scene");
        RoomStart start{makeSceneWorld(scene), settings, scene.script};
        start.match = newMatch(envelope["game"]);
        if (envelope.contains("rules")) start.rules = rulesFromJson(envelope["rules"]);
        return summaryOf(rooms_.create(name_, std::move(start)), 201, scene.warnings);
    }

    [[nodiscard]] Optional<double> pixelsPerMetre() const {
        const Optional<std::string> text = parameter(scaleParameter);
        if (!text) return std::nullopt;
        return protocol::readJson<double>(*text, scaleParameter);
    }

    [[nodiscard]] HttpResponse summary() const { return summaryOf(rooms_.info(name_)); }

    [[nodiscard]] std::string player() const {
        std::string name = parameter("player").value_or("");
        if (name.empty()) throw Error(ErrorCode::invalid, "name the player, with ?player=NAME");
        return name;
    }

    [[nodiscard]] RoomSettings settingsFromQuery(const RoomSettings& defaults) const {
        JsonWriter json;
        json.beginObject();
        for (const auto& [name, value] : request_.query) {
            if (name == scaleParameter) continue;
            const bool literal = isWholeNumber(value) || value == "true" || value == "false";
            literal ? json.key(name).raw(value) : json.member(name, value);
        }
        return protocol::readJson(json.endObject().str(), "query", defaults);
    }

    /// If any line is bad, none is submitted.
    [[nodiscard]] Replies submitBody() const {
        protocol::CommandLineReader reader("body");
        reader.feed(request_.readBody(maxCommandBytes));
        reader.finish();
        std::vector<protocol::CommandRequest> requests;
        while (auto next = reader.next()) {
            if (requests.size() == maxCommands) {
                throw Error(ErrorCode::limit,
                            "send at most " + std::to_string(maxCommands) + " commands at once");
            }
            requests.push_back(std::move(*next));
        }
        const std::shared_ptr<RoomHandle> room = rooms_.room(name_);
        Replies replies;
        for (protocol::CommandRequest& each : requests) {
            replies.push_back(submitToRoom(*room, std::move(each.command), each.tick.value_or(0)));
        }
        return replies;
    }

    /// False if some are still waiting for their tick.
    static bool writeReplies(JsonWriter& json, Replies& replies, std::chrono::seconds patience) {
        const auto deadline = std::chrono::steady_clock::now() + patience;
        bool all = true;
        json.key("replies").beginArray();
        for (std::future<wire::Reply>& reply : replies) {
            if (reply.wait_until(deadline) != std::future_status::ready) {
                json.beginObject().member("queued", true).endObject();
                all = false;
                continue;
            }
            try {
                writeReply(json, reply.get());
            } catch (const Error& error) {
                writeReply(json, {.outcome = {error.code(), error.what()}});
            } catch (const std::future_error&) {
                writeReply(json, {.outcome = {ErrorCode::io, "the room ended before answering"}});
            }
        }
        json.endArray();
        return all;
    }

    const HttpRequest& request_;
    Rooms& rooms_;
    std::string name_;
};

HttpResponse listRooms(const Rooms& rooms) {
    JsonWriter json;
    json.beginObject().key("rooms").beginArray();
    for (const RoomInfo& room : rooms.list()) {
        writeInfo(json.beginObject(), room);
        json.endObject();
    }
    return respond(json.endArray().endObject());
}

}  // namespace

HttpResponse routeRooms(const HttpRequest& request, Rooms& rooms, const ServerOptions& options) {
    constexpr std::string_view prefix = "/rooms/";
    if (request.method == "GET" && request.path == "/rooms") return listRooms(rooms);
    if (request.path.starts_with(prefix)) {
        const std::string rest = request.path.substr(prefix.size());
        const std::size_t slash = std::min(rest.find('/'), rest.size());
        const RoomCall call(request, rooms, rest.substr(0, slash));
        const std::string route = request.method + rest.substr(slash);
        if (route == "PUT") return call.create(options);
        if (route == "GET") return call.inspect();
        if (route == "DELETE") return call.close();
        if (route == "POST/pause") return call.setPaused(true);
        if (route == "POST/resume") return call.setPaused(false);
        if (route == "POST/step") return call.step();
        if (route == "POST/commands") return call.commands();
        if (route == "GET/snapshot") return call.snapshot();
        if (route == "POST/export") return call.exportRoom();
        if (route == "DELETE/export") return call.cancelExport();
        if (route == "POST/redirect") return call.redirect();
        if (route == "GET/blueprint") return call.blueprint();
        if (route == "POST/kick") return call.kick(false);
        if (route == "POST/ban") return call.kick(true);
        if (route == "DELETE/ban") return call.unban();
        if (route == "PUT/rules") return call.replaceRules();
        if (route == "GET/rules") return call.showRules();
        if (route == "GET/journal" || route.starts_with("GET/desyncs")) {
            return call.files(rest.substr(slash));
        }
    }
    refuseRoute(request, "try GET /rooms");
}

}  // namespace pawl::server

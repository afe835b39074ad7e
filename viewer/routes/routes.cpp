#include "pawl/viewer/routes.hpp"

#include <charconv>

#include "follower.hpp"
#include "frames.hpp"
#include "pawl/protocol/wire.hpp"
#include "tick_details.hpp"

namespace pawl::viewer {

using namespace protocol;
using server::HttpRequest;
using server::HttpResponse;

namespace {

constexpr Tick maxTicksAtOnce = 1000;

std::uint64_t wholeNumber(std::string_view text, std::uint64_t max) {
    std::uint64_t value = 0;
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || stop != text.data() + text.size() || value > max) {
        throw Error(ErrorCode::invalid,
                    quote(text) + " is not a whole number up to " + std::to_string(max));
    }
    return value;
}

std::uint64_t parameter(const HttpRequest& request, const std::string& name, std::uint64_t max) {
    const auto found = request.query.find(name);
    return found == request.query.end() ? 0 : wholeNumber(found->second, max);
}

std::vector<Id> inspected(const HttpRequest& request) {
    constexpr std::uint32_t max = std::numeric_limits<std::uint32_t>::max();
    std::vector<Id> ids;
    for (const auto& [name, value] : request.query) {
        if (name != "inspect" || ids.size() == wire::maxInspected) continue;
        const std::size_t colon = value.find(':');
        ids.push_back({static_cast<PlayerId>(wholeNumber(value.substr(0, colon), max)),
                       static_cast<std::uint32_t>(wholeNumber(value.substr(colon + 1), max))});
    }
    return ids;
}

HttpResponse finish(JsonWriter& json) {
    return {200, json.endObject().str() + "\n"};
}

void writeDivergence(JsonWriter& json, const replay::Divergence& found) {
    json.beginObject().member("tick", found.tick).member("state_tick", found.stateTick);
    json.member("verdict", found.verdict).member("note", found.note).key("sides").beginArray();
    for (const replay::Divergence::Side& side : found.sides) {
        json.beginObject().member("name", side.name).member("build", side.build);
        json.member("reproduced", side.reproduced).member("revision", side.revision);
        json.member("commands", toJson(side.commands)).endObject();
    }
    json.endArray().key("touching").beginArray();
    for (const ScriptedCommand& each : found.touching) {
        json.value(commandJson(each.tick, each.command));
    }
    json.endArray().endObject();
}

void writeSurvey(JsonWriter& json, const Survey& survey) {
    json.member("first", survey.first()).member("last", survey.last());
    json.member("damage", survey.damage).member("torn_tail", survey.tornTail);
    writeRuns(json.key("spans"), survey.spans);
    writeRuns(json.key("commands"), survey.commands.runs());
    writeRuns(json.key("breaks"), survey.breaks.runs());
    writeRuns(json.key("disabled"), survey.disabled.runs());
    writeRuns(json.key("resyncs"), survey.resyncs.runs());
}

HttpResponse describeReel(const Reel& reel, const Follower& follower) {
    JsonWriter json;
    json.beginObject().member("path", reel.path).member("kind", reel.kind);
    writeSurvey(json, reel.survey);
    json.member("last_recorded", reel.lastRecorded).member("sides", reel.sides.size());
    json.member("revision", simulationRevision).key("other_revisions").beginArray();
    for (const std::uint32_t revision : otherRevisions(reel)) json.value(revision);
    json.endArray().key("bundles").beginArray();
    for (const Reel::Bundle& bundle : reel.bundles) json.value(bundle.tick);
    json.endArray();
    if (reel.divergence) writeDivergence(json.key("divergence"), *reel.divergence);
    if (reel.audit) {
        reel.audit->write(json.key("audit"), reel.survey.spans);
        json.member("growing", follower.isGrowing()).member("unreadable", follower.failure());
    }
    return finish(json);
}

HttpResponse describeTick(Reel& reel, const HttpRequest& request,
                          void (*write)(JsonWriter&, Reel&, Tick)) {
    const Tick tick = parameter(request, "tick", replay::lastTick);
    spanAt(reel, tick);
    JsonWriter json;
    write(json.beginObject().member("tick", tick), reel, tick);
    return finish(json);
}

HttpResponse frames(Reel& reel, const HttpRequest& request) {
    const Tick from = parameter(request, "from", reel.survey.last());
    const Tick to = parameter(request, "to", from + maxTicksAtOnce);
    const Tick start = std::clamp(from, spanAt(reel, to).first, to);
    const bool fresh = parameter(request, "fresh", 1) == 1 || start != from;
    replay::Playback& side = reel.sides[parameter(request, "side", reel.sides.size() - 1)];
    return {200, writeFrames(side, {start, to, fresh, inspected(request)}),
            "application/octet-stream"};
}

class Routes {
public:
    Routes(const std::string& path, OpenOptions options) : follower_(path, std::move(options)) {}

    HttpResponse handle(const HttpRequest& request);

private:
    HttpResponse routeOrCatchUp(const HttpRequest& request);
    HttpResponse route(const HttpRequest& request);
    Reel& reelFor(const HttpRequest& request);

    std::mutex mutex_;
    Follower follower_;
    /// Whichever of the journal's bundles was opened last.
    Optional<Reel> bundle_;
};

HttpResponse Routes::handle(const HttpRequest& request) {
    if (auto refused = server::refuseOtherSites(request, "localhost", true)) return *refused;
    if (auto file = server::pageFile(request)) return *file;
    try {
        const std::scoped_lock lock(mutex_);
        return routeOrCatchUp(request);
    } catch (const Error& error) {
        const int status = error.code() == ErrorCode::notFound ? 404 : 400;
        return server::errorResponse(status, nameOf(error.code()), error.what());
    } catch (const std::exception& error) {
        return server::errorResponse(500, "io", error.what());
    }
}

/// A server's retention may have removed a segment since the last look.
HttpResponse Routes::routeOrCatchUp(const HttpRequest& request) {
    try {
        return route(request);
    } catch (const Error& error) {
        if (error.code() != ErrorCode::notFound) throw;
    }
    follower_.catchUp();
    return route(request);
}

HttpResponse Routes::route(const HttpRequest& request) {
    const std::string route = request.method + " " + request.path;
    if (route == "GET /replay" || route == "GET /replay/opened") follower_.catchUpIfRested();
    const Reel& opened = follower_.reel();
    if (route == "GET /viewer/config") return {200, R"({"mode": "replay"})"};
    if (route == "GET /replay/opened") {
        JsonWriter json;
        json.beginObject().member("id", opened.id).member("path", opened.path);
        return finish(json.member("bundles", opened.bundles.size()));
    }
    if (const auto id = request.query.find("id");
        id != request.query.end() && id->second != opened.id) {
        return server::errorResponse(409, "taken", "another recording is open now");
    }
    if (route == "GET /replay") return describeReel(reelFor(request), follower_);
    if (route == "GET /replay/frames") return frames(reelFor(request), request);
    if (route == "GET /replay/moment") return describeTick(reelFor(request), request, writeMoment);
    if (route == "GET /replay/tick") return describeTick(reelFor(request), request, writeDetails);
    throw Error(ErrorCode::notFound, "no such route: " + quote(route));
}

/// The parameter `bundle` picks one of the journal's bundles, counting from 1.
Reel& Routes::reelFor(const HttpRequest& request) {
    Reel& opened = follower_.reel();
    const std::uint64_t number = parameter(request, "bundle", opened.bundles.size());
    if (number == 0) return opened;
    const std::string& path = opened.bundles[number - 1].path;
    if (bundle_ && bundle_->path == path) return *bundle_;
    bundle_.reset();
    return bundle_.emplace(openReel(path, follower_.options()));
}

}  // namespace

server::HttpServer::Handler openRoutes(const std::string& path, OpenOptions options) {
    return std::bind_front(&Routes::handle, std::make_shared<Routes>(path, std::move(options)));
}

}  // namespace pawl::viewer

#include "pawl/viewer/routes.hpp"

#include <charconv>

#include "frames.hpp"
#include "pawl/protocol/wire.hpp"
#include "reel.hpp"

namespace pawl::viewer {

using namespace protocol;
using server::HttpRequest;
using server::HttpResponse;

namespace {

constexpr Tick maxTicksAtOnce = 1000;
constexpr std::size_t maxCommandsShown = 50;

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
        json.member("reproduced", side.reproduced).endObject();
    }
    json.endArray().key("touching").beginArray();
    for (const ScriptedCommand& each : found.touching) {
        json.value(commandJson(each.tick, each.command));
    }
    json.endArray().endObject();
}

HttpResponse describeReel(const Reel& reel) {
    const Marks& marks = reel.marks;
    JsonWriter json;
    json.beginObject().member("path", reel.path).member("kind", reel.kind);
    json.member("first", marks.first).member("last", marks.last);
    json.member("last_recorded", reel.lastRecorded).member("fault", marks.fault);
    json.member("sides", reel.sides.size());
    marks.commands.write(json.key("commands"));
    marks.breaks.write(json.key("breaks"));
    marks.resyncs.write(json.key("resyncs"));
    json.key("bundles").beginArray();
    for (const Reel::Bundle& bundle : reel.bundles) json.value(bundle.tick);
    json.endArray();
    if (reel.divergence) writeDivergence(json.key("divergence"), *reel.divergence);
    return finish(json);
}

HttpResponse describeAudit(const Audit& audit) {
    JsonWriter json;
    audit.write(json.beginObject());
    return finish(json);
}

void writeCommands(JsonWriter& json, replay::Playback& playback, Tick tick) {
    playback.seek(tick - 1);
    if (!playback.step() || playback.sealed().tick != tick) return;
    const std::vector<Command>& commands = playback.sealed().commands;
    json.member("command_count", commands.size()).key("commands").beginArray();
    for (std::size_t i = 0; i < std::min(commands.size(), maxCommandsShown); ++i) {
        json.beginObject().member("text", toJson(commands[i]));
        json.member("refusal", playback.result().outcomes[i].message).endObject();
    }
    json.endArray();
}

std::vector<Difference> differencesAt(Reel& reel, Tick tick) {
    if (reel.divergence && reel.divergence->stateTick == tick) return reel.divergence->differences;
    if (reel.sides.size() < 2) return {};
    for (replay::Playback& side : reel.sides) side.seek(tick);
    return compareImages(reel.sides[0].world().labelledImage(), reel.sides[1].world().image());
}

/// Values go as text, which a browser cannot round.
HttpResponse describeTick(Reel& reel, Tick tick) {
    JsonWriter json;
    json.beginObject().member("tick", tick);
    if (tick > reel.marks.first) writeCommands(json, reel.sides[0], tick);
    json.key("differences").beginArray();
    for (const Difference& each : differencesAt(reel, tick)) {
        json.beginObject().member("entity", each.entity).member("id", toString(each.id));
        json.member("field", each.field).member("a", each.a.json).member("b", each.b.json);
        json.member("a_bits", each.a.bits).member("b_bits", each.b.bits).endObject();
    }
    return finish(json.endArray());
}

HttpResponse frames(Reel& reel, const HttpRequest& request) {
    const Tick from = parameter(request, "from", reel.marks.last);
    const Tick to = parameter(request, "to", std::min(reel.marks.last, from + maxTicksAtOnce));
    replay::Playback& side = reel.sides[parameter(request, "side", reel.sides.size() - 1)];
    const FrameRequest wanted{from, to, parameter(request, "fresh", 1) == 1, inspected(request)};
    return {200, writeFrames(side, wanted), "application/octet-stream"};
}

class Routes {
public:
    Routes(const std::string& path, OpenOptions options)
        : options_(std::move(options)), reel_(openReel(path, options_)) {
        if (!reel_.marks.fault.empty()) options_.notify("warning: " + reel_.marks.fault);
    }

    HttpResponse handle(const HttpRequest& request);

private:
    HttpResponse route(const HttpRequest& request);
    Reel& reelFor(const HttpRequest& request);

    std::mutex mutex_;
    OpenOptions options_;
    Reel reel_;
    /// Whichever of the journal's bundles was opened last.
    Optional<Reel> bundle_;
};

HttpResponse Routes::handle(const HttpRequest& request) {
    if (auto refused = server::refuseOtherSites(request, "localhost", true)) return *refused;
    if (auto file = server::pageFile(request)) return *file;
    try {
        const std::scoped_lock lock(mutex_);
        return route(request);
    } catch (const Error& error) {
        const int status = error.code() == ErrorCode::notFound ? 404 : 400;
        return server::errorResponse(status, nameOf(error.code()), error.what());
    } catch (const std::exception& error) {
        return server::errorResponse(500, "io", error.what());
    }
}

HttpResponse Routes::route(const HttpRequest& request) {
    const std::string route = request.method + " " + request.path;
    if (route == "GET /viewer/config") return {200, R"({"mode": "replay"})"};
    if (route == "GET /replay") return describeReel(reelFor(request));
    if (route == "GET /replay/frames") return frames(reelFor(request), request);
    if (route == "GET /replay/audit" && reel_.audit) return describeAudit(*reel_.audit);
    if (route == "GET /replay/tick") {
        Reel& reel = reelFor(request);
        return describeTick(reel, parameter(request, "tick", reel.marks.last));
    }
    throw Error(ErrorCode::notFound, "no such route: " + quote(route));
}

/// The parameter `bundle` picks one of the journal's bundles, counting from 1.
Reel& Routes::reelFor(const HttpRequest& request) {
    const std::uint64_t number = parameter(request, "bundle", reel_.bundles.size());
    if (number == 0) return reel_;
    const std::string& path = reel_.bundles[number - 1].path;
    if (bundle_ && bundle_->path == path) return *bundle_;
    bundle_.reset();
    return bundle_.emplace(openReel(path, options_));
}

}  // namespace

server::HttpServer::Handler openRoutes(const std::string& path, OpenOptions options) {
    return std::bind_front(&Routes::handle, std::make_shared<Routes>(path, std::move(options)));
}

}  // namespace pawl::viewer

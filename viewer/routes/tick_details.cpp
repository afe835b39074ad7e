#include "tick_details.hpp"

#include <algorithm>

namespace pawl::viewer {

using namespace protocol;

namespace {

constexpr std::size_t maxCommandsShown = 50;
constexpr std::size_t maxPlayersShown = 256;

/// Those who are present come first.
void writePlayers(JsonWriter& json, const World& world) {
    std::vector<PlayerState> players = world.players();
    std::erase_if(players, [](const PlayerState& each) { return each.id == hostPlayer; });
    std::ranges::sort(players, {},
                      [](const auto& each) { return std::pair(!each.present, each.id); });
    json.member("budget", world.workBudget());
    players.resize(std::min(players.size(), maxPlayersShown));
    json.key("players").beginArray();
    for (const PlayerState& each : players) {
        json.beginObject().member("id", each.id).member("name", each.name);
        json.member("team", each.team).member("role", each.role).member("present", each.present);
        json.member("controls", std::vector(each.controls.begin(), each.controls.end()));
        json.member("buttons", each.buttons).member("pressed", each.pressed);
        json.member("aim", each.aim).endObject();
    }
    json.endArray();
}

void writeStep(JsonWriter& json, replay::Playback& playback, Tick tick) {
    playback.seek(tick - 1);
    if (!playback.step() || playback.sealed().tick != tick) return;
    const std::vector<Command>& commands = playback.sealed().commands;
    json.member("command_count", commands.size()).key("commands").beginArray();
    for (std::size_t i = 0; i < std::min(commands.size(), maxCommandsShown); ++i) {
        json.beginObject().member("text", toJson(commands[i]));
        json.member("refusal", playback.result().outcomes[i].message).endObject();
    }
    json.endArray().key("costs").beginObject();
    for (const auto& [player, work] : playback.result().costs)
        json.member(std::to_string(player), work);
    json.endObject();
}

std::vector<Difference> differencesAt(Reel& reel, Tick tick) {
    if (reel.divergence && reel.divergence->stateTick == tick) return reel.divergence->differences;
    if (reel.sides.size() < 2) return {};
    for (replay::Playback& side : reel.sides) side.seek(tick);
    return compareImages(reel.sides[0].world().labelledImage(), reel.sides[1].world().image());
}

}  // namespace

void writeMoment(JsonWriter& json, Reel& reel, Tick tick) {
    replay::Playback& playback = reel.sides[0];
    if (!reel.past.covers(tick)) {
        // The reader is about to move under it.
        playback.reopen(reel.journal);
        reel.past.load(*reel.journal, reel.survey, tick);
    }
    reel.past.write(json, tick);
    playback.seek(tick);
    writePlayers(json, playback.world());
}

void writeDetails(JsonWriter& json, Reel& reel, Tick tick) {
    if (tick > spanAt(reel, tick).first) writeStep(json, reel.sides[0], tick);
    json.key("differences").beginArray();
    // Values go as text, which a browser cannot round.
    for (const Difference& each : differencesAt(reel, tick)) {
        json.beginObject().member("entity", each.entity).member("id", toString(each.id));
        json.member("field", each.field).member("a", each.a.json).member("b", each.b.json);
        json.member("a_bits", each.a.bits).member("b_bits", each.b.bits).endObject();
    }
    json.endArray();
}

}  // namespace pawl::viewer

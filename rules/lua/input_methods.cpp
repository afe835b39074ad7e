// What the players did, and what happened in the last step.
#include "lua/game_methods.hpp"
#include "pawl/protocol/json_writer.hpp"
#include "pawl/protocol/text.hpp"

namespace pawl::rules::lua {
namespace {

void pushPlayer(lua_State* state, const PlayerState& player) {
    Fields(state, 5)
        .set("id", player.id)
        .set("name", player.name)
        .set("team", player.team)
        .set("role", nameOf(player.role))
        .set("present", player.present);
}

int listPlayers(lua_State* state) {
    return pushList(state, gameOf(state).world().players(), [&](const PlayerState& player) {
        const bool playing = player.present && player.role != Role::spectator;
        if (playing) pushPlayer(state, player);
        return playing;
    });
}

int findPlayer(lua_State* state) {
    const Optional<PlayerState> player = gameOf(state).world().player(playerAt(state, 2));
    if (player) pushPlayer(state, *player);
    return player ? 1 : 0;
}

/// A player who is unknown does nothing.
PlayerState inputAt(lua_State* state) {
    Optional<PlayerState> player = gameOf(state).world().player(playerAt(state, 2));
    return player ? std::move(*player) : PlayerState{};
}

unsigned numberAt(lua_State* state, const char* what, unsigned count) {
    const lua_Integer number = luaL_checkinteger(state, 3);
    if (number < 0 || number >= count)
        fail(state, std::string(what) + " are numbered from 0 to " + std::to_string(count - 1));
    return static_cast<unsigned>(number);
}

int readControl(lua_State* state) {
    const PlayerState player = inputAt(state);
    push(state, player.controls.at(numberAt(state, "controls", limits::controlChannels)));
    return 1;
}

template <std::uint32_t PlayerState::* Mask>
int readButton(lua_State* state) {
    const std::uint32_t mask = inputAt(state).*Mask;
    push(state, (mask >> numberAt(state, "buttons", limits::buttons) & 1U) != 0);
    return 1;
}

int readAim(lua_State* state) {
    push(state, inputAt(state).aim);
    return 1;
}

int readInputData(lua_State* state) {
    push(state, inputAt(state).inputData);
    return 1;
}

int listMessages(lua_State* state) {
    return pushList(state, gameOf(state).messages(), [&](const GameMessage& message) {
        push(state, message);
        return true;
    });
}

Optional<EventType> eventTypeAt(lua_State* state, int index) {
    if (lua_isnoneornil(state, index)) return std::nullopt;
    const std::string_view name = textAt(state, index);
    constexpr auto names = namesOf(EventType{});
    const auto found = std::find(names.begin(), names.end(), name);
    if (found == names.end())
        fail(state,
             "unknown event type " + protocol::quote(name) + protocol::didYouMean(name, names));
    return static_cast<EventType>(found - names.begin());
}

void pushEvent(lua_State* state, const Event& event) {
    using enum EventType;
    Fields fields(state, 8);
    fields.set("type", nameOf(event.type)).set("subject", event.subject);
    fields.set("body_a", event.bodyA).set("body_b", event.bodyB);
    if (protocol::isContactEvent(event.type) || event.type == sensorBegin ||
        event.type == sensorEnd)
        fields.set("shape_a", event.shapeA).set("shape_b", event.shapeB);
    if (isFootfall(event.type)) fields.set("shape_a", event.shapeA);
    if (event.type == hit || isFootfall(event.type))
        fields.set("point", event.point).set("normal", event.normal).set("speed", event.speed);
    if (event.type == jointBreak) fields.set("force", event.force).set("torque", event.torque);
    if (event.type >= playerJoin && event.type <= signal) fields.set("player", event.player);
    if (event.type == bodyDisabled) fields.set("cause", nameOf(event.cause));
    if (event.type == signal)
        fields.set("name", event.name).set("point", event.point).set("value", event.value);
}

/// A heap can make tens of thousands of events in a step, so those that are not asked for cost
/// next to nothing.
int listEvents(lua_State* state) {
    const Game& game = gameOf(state);
    const Optional<EventType> type = eventTypeAt(state, 2);
    const Id body = entityAt(state, game.world(), 3);
    const bool anyBody = lua_isnoneornil(state, 3);
    Sandbox::of(state).charge(static_cast<double>(game.events().size()) / 8);
    lua_newtable(state);
    lua_Integer count = 0;
    for (const Event& event : game.events()) {
        const bool involved =
            body && (event.bodyA == body || event.bodyB == body || event.subject == body);
        if (type.value_or(event.type) != event.type || !(anyBody || involved)) continue;
        pushEvent(state, event);
        lua_rawseti(state, -2, ++count);
    }
    return 1;
}

}  // namespace

void addInputMethods(lua_State* state) {
    const std::array<luaL_Reg, 10> methods{{{"players", metered<listPlayers>},
                                            {"player", metered<findPlayer>},
                                            {"control", metered<readControl>},
                                            {"held", metered<readButton<&PlayerState::buttons>>},
                                            {"pressed", metered<readButton<&PlayerState::pressed>>},
                                            {"aim", metered<readAim>},
                                            {"input_data", metered<readInputData>},
                                            {"messages", metered<listMessages>},
                                            {"events", metered<listEvents>},
                                            {}}};
    luaL_setfuncs(state, methods.data(), 0);
}

}  // namespace pawl::rules::lua

#include "records.hpp"

#include "api.hpp"
#include "units.hpp"

namespace pawl::godot {
namespace {

Variant eventOf(const pawl_notice& event) {
    return Variant::dictionary({{"type", event.event},
                                {"certainty", event.certainty},
                                {"prediction", event.prediction},
                                {"subject", packId(event.subject)},
                                {"body_a", packId(event.body_a)},
                                {"body_b", packId(event.body_b)},
                                {"shape_a", event.shape_a},
                                {"shape_b", event.shape_b},
                                {"point", toPixels(event.point)},
                                {"normal", toDirection(event.normal)},
                                {"force", toPixels(event.force)},
                                {"torque", toSquarePixels(event.torque)},
                                {"speed", toPixels(event.speed)},
                                {"player", event.player},
                                {"cause", event.reason},
                                {"name", event.name},
                                {"value", event.value}});
}

Variant fieldsOf(const pawl_notice& notice) {
    const std::span data(notice.data, notice.data_size);
    switch (notice.kind) {
        case PAWL_NOTICE_CONNECTED:
            return Variant::dictionary({{"player", notice.player}});
        case PAWL_NOTICE_DISCONNECTED:
            return Variant::dictionary({{"message", notice.message},
                                        {"reason", notice.reason},
                                        {"retrying", notice.retrying != 0},
                                        {"result", data}});
        case PAWL_NOTICE_REPLY:
            return Variant::dictionary(
                {{"command", notice.command},
                 {"ok", notice.code == PAWL_OK},
                 {"code", api.code_name(notice.code)},
                 {"message", notice.message},
                 {"operation", notice.operation},
                 {"created", idsToGodot(notice.created, notice.created_count)},
                 {"revised", notice.revised != 0}});
        case PAWL_NOTICE_EVENT:
            return eventOf(notice);
        case PAWL_NOTICE_MESSAGE:
            return Variant::dictionary(
                {{"player", notice.player}, {"channel", notice.channel}, {"data", data}});
        case PAWL_NOTICE_CHANGE:
            return Variant::dictionary({{"entity", notice.entity},
                                        {"subject", packId(notice.subject)},
                                        {"removed", notice.removed != 0},
                                        {"name", notice.name},
                                        {"tag", notice.tag}});
        case PAWL_NOTICE_DESYNC:
            return Variant::dictionary({{"name", notice.name}, {"field", notice.field}});
        default:
            return Variant::dictionary();
    }
}

Vector2i cellOf(std::uint32_t x, std::uint32_t y) {
    return {static_cast<std::int32_t>(x), static_cast<std::int32_t>(y)};
}

}  // namespace

Variant toGodot(const pawl_notice& notice) {
    Variant fields = fieldsOf(notice);
    fields.set("kind", notice.kind);
    fields.set("tick", notice.tick);
    return fields;
}

Variant toGodot(const pawl_status& status) {
    return Variant::dictionary(
        {{"phase", status.phase},
         {"progress", status.progress},
         {"player", status.player},
         {"role", status.role},
         {"tick_rate", status.tick_rate},
         {"tick", status.tick},
         {"room_tick", status.room_tick},
         {"input_delay_ticks", status.input_delay_ticks},
         {"round_trip_seconds", static_cast<double>(status.round_trip_micros) / 1e6},
         {"rollbacks", status.rollbacks},
         {"desyncs", status.desyncs},
         {"room_running", status.room_state == PAWL_ROOM_RUNNING},
         {"room_message", status.room_message},
         {"rules_error", status.rules_error},
         {"lane_in_use", status.lane_in_use != 0}});
}

Variant toGodot(const pawl_room_status& status) {
    return Variant::dictionary({{"tick", status.tick},
                                {"world_hash", status.hash},
                                {"running", status.state == PAWL_ROOM_RUNNING},
                                {"message", status.message},
                                {"result", status.result},
                                {"clients", status.clients}});
}

Variant toGodot(const pawl_player& player) {
    constexpr std::size_t controlCount = 16;
    Variant controls = Variant::array();
    for (const float value : std::span(player.controls, controlCount)) controls.append(value);
    return Variant::dictionary(
        {{"id", player.id},
         {"name", player.name},
         {"team", player.team},
         {"role", player.role},
         {"present", player.present != 0},
         {"aim", toPixels(player.aim)},
         {"input_data", std::span(player.input_data, player.input_data_size)},
         {"_held", player.buttons},
         {"_pressed", player.pressed},
         {"_controls", controls}});
}

Variant toGodot(const pawl_body& body) {
    return Variant::dictionary({{"type", body.type},
                                {"owner", body.owner},
                                {"position", toPixels(body.position)},
                                {"rotation", -body.angle},
                                {"linear_velocity", toPixels(body.velocity)},
                                {"angular_velocity", -body.spin},
                                {"mass", body.mass},
                                {"inertia", toSquarePixels(body.inertia)},
                                {"awake", body.awake != 0},
                                {"enabled", body.disabled == 0},
                                {"submerged", body.submerged}});
}

Variant toGodot(const pawl_joint& joint) {
    return Variant::dictionary({{"type", joint.type},
                                {"owner", joint.owner},
                                {"body_a", packId(joint.body_a)},
                                {"body_b", packId(joint.body_b)},
                                {"anchor_a", toPixels(joint.anchor_a)},
                                {"anchor_b", toPixels(joint.anchor_b)},
                                {"force", toPixels(joint.force)},
                                {"torque", toSquarePixels(joint.torque)}});
}

Variant toGodot(const pawl_character& character) {
    return Variant::dictionary({{"grounded", character.grounded != 0},
                                {"seated", character.seated != 0},
                                {"move", character.move},
                                {"air_ticks", character.air_ticks},
                                {"ground", packId(character.ground)},
                                {"normal", toDirection(character.normal)},
                                {"ground_velocity", toPixels(character.ground_velocity)}});
}

Variant toGodot(const pawl_contact& contact) {
    return Variant::dictionary({{"other", packId(contact.other)},
                                {"shape", contact.shape},
                                {"other_shape", contact.other_shape},
                                {"point", toPixels(contact.point)},
                                {"normal", toDirection(contact.normal)},
                                {"separation", toPixels(contact.separation)},
                                {"impulse", toPixels(contact.impulse)},
                                {"sensor", contact.sensor != 0}});
}

Variant toGodot(const pawl_hit& hit) {
    return Variant::dictionary({{"body", packId(hit.body)},
                                {"shape", hit.shape},
                                {"fraction", hit.fraction},
                                {"point", toPixels(hit.point)},
                                {"normal", toDirection(hit.normal)},
                                {"cell", cellOf(hit.cell_x, hit.cell_y)}});
}

Variant toGodot(const pawl_tile& tile) {
    if (tile.inside == 0) return {};
    return Variant::dictionary(
        {{"cell", cellOf(tile.x, tile.y)}, {"kind", tile.tile}, {"center", toPixels(tile.center)}});
}

Variant toGodot(const pawl_datum& datum) {
    switch (datum.type) {
        case PAWL_DATUM_BOOLEAN:
            return datum.boolean != 0;
        case PAWL_DATUM_INTEGER:
            return datum.integer;
        case PAWL_DATUM_REAL:
            return datum.real;
        case PAWL_DATUM_TEXT:
            return datum.text;
        case PAWL_DATUM_ID:
            return packId(datum.id);
        default:
            return {};
    }
}

Variant idsToGodot(const pawl_id* ids, std::size_t count) {
    std::vector<std::int64_t> packed;
    packed.reserve(count);
    for (const pawl_id id : std::span(ids, count)) packed.push_back(packId(id));
    return std::span<const std::int64_t>(packed);
}

}  // namespace pawl::godot

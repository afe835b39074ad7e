#include "world.hpp"

#include "records.hpp"
#include "units.hpp"

namespace pawl::godot {
namespace {

/// From a shape of PawlCommand.shape, which is in Pawl's units already, or from nil for a point.
class QueryShape {
public:
    explicit QueryShape(const Variant& given) : isPoint_(given.isNil()) {
        if (isPoint_) return;
        const auto type = given["type"].as<std::string>();
        if (type == "circle") {
            shape_.type = PAWL_SHAPE_CIRCLE;
        } else if (type == "box") {
            shape_.type = PAWL_SHAPE_BOX;
            shape_.half_extents = vectorOf(given["half_extents"]);
        } else if (type == "polygon") {
            const Variant vertices = given["vertices"];
            for (int index = 0; !vertices[index].isNil(); ++index) {
                vertices_.push_back(vectorOf(vertices[index]));
            }
            shape_.type = PAWL_SHAPE_POLYGON;
            shape_.vertices = vertices_.data();
            shape_.vertex_count = vertices_.size();
        } else {
            shape_.type = type == "capsule" ? PAWL_SHAPE_CAPSULE : PAWL_SHAPE_SEGMENT;
            shape_.a = vectorOf(given["a"]);
            shape_.b = vectorOf(given["b"]);
        }
        if (const Variant radius = given["radius"]; !radius.isNil()) {
            shape_.radius = static_cast<float>(radius.as<double>());
        }
    }

    [[nodiscard]] const pawl_shape* get() const { return isPoint_ ? nullptr : &shape_; }

private:
    static pawl_vec2 vectorOf(const Variant& given) {
        const auto vector = given.as<Vector2>();
        return {vector.x, vector.y};
    }

    bool isPoint_;
    std::vector<pawl_vec2> vertices_;
    pawl_shape shape_{};
};

pawl_query_filter filterOf(const Variant& given) {
    return {.mask = given["mask"].as<std::uint32_t>(),
            .sensors = given["sensors"].as<bool>(),
            .ignore_body = unpackId(given["ignore_body"].as<std::int64_t>()),
            .skip_one_way = !given["one_way"].as<bool>(),
            .reserved = 0};
}

template <class Function, class Argument>
Variant idsOf(Function function, pawl_world* world, Argument argument) {
    const pawl_id* ids = nullptr;
    const auto count = valueOf<std::size_t>(function, world, argument, &ids);
    return idsToGodot(ids, count);
}

Variant dictionaryOf(std::span<const pawl_datum> data) {
    Variant all = Variant::dictionary();
    for (const pawl_datum& datum : data) all.set(datum.key, toGodot(datum));
    return all;
}

}  // namespace

void World::bind() {
    const Class<World> bound;
    bound.method<&World::info>("info");
    bound.method<&World::hash>("hash");
    bound.method<&World::list>("list");
    bound.method<&World::find>("find");
    bound.method<&World::name>("name");
    bound.method<&World::tag>("tag");
    bound.method<&World::data>("data");
    bound.method<&World::tagged>("tagged");
    bound.method<&World::jointsOf>("joints_of");
    bound.method<&World::definition>("definition");
    bound.method<&World::players>("players");
    bound.method<&World::keys>("keys");
    bound.method<&World::value>("value");
    bound.method<&World::body>("body");
    bound.method<&World::joint>("joint");
    bound.method<&World::character>("character");
    bound.method<&World::contacts>("contacts");
    bound.method<&World::tileAt>("tile_at");
    bound.method<&World::tiles>("tiles");
    bound.method<&World::tileKind>("tile_kind");
    bound.method<&World::cast>("cast");
    bound.method<&World::overlap>("overlap");
    bound.method<&World::events>("events");
    bound.method<&World::messages>("messages");
    bound.method<&World::command>("command");
    bound.method<&World::newId>("new_id");
    bound.method<&World::random>("random");
    bound.method<&World::fail>("fail");
    bound.method<&World::log>("log");
    bound.method<&World::kick>("kick");
    bound.method<&World::finish>("finish");
}

Loan World::handles() const {
    const auto loan = loan_.lock();
    if (!loan) {
        throw Failure(PAWL_MISUSE,
                      "this world is gone: its client has stopped, or the call that was given it "
                      "has returned");
    }
    return *loan;
}

Variant World::info() {
    const auto info = structOf<pawl_world_info>(api.world_status, world());
    return Variant::dictionary(
        {{"tick", info.tick}, {"tick_rate", info.tick_rate}, {"gravity", toPixels(info.gravity)}});
}

Variant World::hash() {
    std::uint64_t tick = 0;
    return valueOf<std::uint64_t>(api.world_hash, world(), &tick);
}

Variant World::list(std::int32_t entity) {
    return idsOf(api.world_list, world(), entity);
}

Variant World::find(std::int32_t entity, const std::string& name) {
    return packId(valueOf<pawl_id>(api.world_find, world(), entity, name.c_str()));
}

Variant World::name(std::int64_t id) {
    return valueOf<const char*>(api.world_name, world(), unpackId(id));
}

Variant World::tag(std::int64_t id) {
    return valueOf<const char*>(api.world_tag, world(), unpackId(id));
}

Variant World::data(std::int64_t id) {
    return dictionaryOf(listOf<pawl_datum>(api.world_data, world(), unpackId(id)));
}

Variant World::tagged(const std::string& tag) {
    return idsOf(api.world_bodies_tagged, world(), tag.c_str());
}

Variant World::jointsOf(std::int64_t body) {
    return idsOf(api.world_joints_of, world(), unpackId(body));
}

Variant World::definition(std::int32_t entity, std::int64_t id) {
    return valueOf<const char*>(api.world_definition, world(), entity, unpackId(id));
}

Variant World::players() {
    return toGodot(listOf<pawl_player>(api.world_players, world()));
}

Variant World::keys() {
    const char* const* keys = nullptr;
    const auto count = valueOf<std::size_t>(api.world_keys, world(), &keys);
    Variant all = Variant::array();
    for (const char* key : std::span(keys, count)) all.append(key);
    return all;
}

Variant World::value(const std::string& key) {
    const std::uint8_t* bytes = nullptr;
    const auto size = valueOf<std::size_t>(api.world_value, world(), key.c_str(), &bytes);
    return std::span(bytes, size);
}

Variant World::body(std::int64_t id) {
    return toGodot(structOf<pawl_body>(api.world_body, world(), unpackId(id)));
}

Variant World::joint(std::int64_t id) {
    return toGodot(structOf<pawl_joint>(api.world_joint, world(), unpackId(id)));
}

Variant World::character(std::int64_t body) {
    return toGodot(structOf<pawl_character>(api.world_character, world(), unpackId(body)));
}

Variant World::contacts(std::int64_t body) {
    return toGodot(listOf<pawl_contact>(api.world_contacts_of, world(), unpackId(body)));
}

Variant World::tileAt(std::int64_t body, Vector2 point) {
    return toGodot(structOf<pawl_tile>(api.world_tile_at, world(), unpackId(body), toPoint(point)));
}

Variant World::tiles(std::int64_t body) {
    const auto map = structOf<pawl_tile_map>(api.world_tile_map, world(), unpackId(body));
    std::vector<std::uint16_t> kinds(std::size_t{map.width} * map.height);
    check(api.world_tiles(world(), unpackId(body), 0, 0, map.width, map.height, kinds.data()));
    // Godot has no array of 16-bit numbers.
    const std::vector<std::int32_t> wide(kinds.begin(), kinds.end());
    return std::span(reinterpret_cast<const std::uint8_t*>(wide.data()),
                     wide.size() * sizeof(std::int32_t));
}

Variant World::tileKind(std::int64_t body, std::uint32_t kind) {
    const char* tag = nullptr;
    const auto data = listOf<pawl_datum>(api.world_tile_kind, world(), unpackId(body), kind, &tag);
    return Variant::dictionary({{"tag", tag}, {"data", dictionaryOf(data)}});
}

Variant World::cast(const Variant& shape, Vector2 from, double rotation, Vector2 motion,
                    const Variant& filter) {
    const pawl_query_filter wanted = filterOf(filter);
    return toGodot(listOf<pawl_hit>(api.world_cast, world(), QueryShape(shape).get(),
                                    sizeof(pawl_shape), toPoint(from), -rotation, toVector(motion),
                                    &wanted, sizeof wanted));
}

Variant World::overlap(const Variant& shape, Vector2 position, double rotation,
                       const Variant& filter) {
    const pawl_query_filter wanted = filterOf(filter);
    return toGodot(listOf<pawl_hit>(api.world_overlap, world(), QueryShape(shape).get(),
                                    sizeof(pawl_shape), toPoint(position), -rotation, &wanted,
                                    sizeof wanted));
}

Variant World::events() {
    return toGodot(listOf<pawl_notice>(api.game_events, game()));
}

Variant World::messages() {
    return toGodot(listOf<pawl_notice>(api.game_messages, game()));
}

Variant World::command(const std::string& json) {
    return packId(valueOf<pawl_id>(api.game_command, game(), json.c_str()));
}

Variant World::newId(std::uint32_t owner) {
    return packId(valueOf<pawl_id>(api.game_new_id, game(), owner));
}

Variant World::random() {
    return valueOf<double>(api.game_random, game());
}

void World::fail(const std::string& message) {
    check(api.game_fail(game(), message.c_str()));
}

void World::log(const std::string& line) {
    check(api.game_log(game(), line.c_str()));
}

void World::kick(std::uint32_t player, const std::string& reason, bool ban) {
    check(api.game_kick(game(), player, reason.c_str(), ban));
}

void World::finish(const std::string& json) {
    check(api.game_finish(game(), json.c_str()));
}

}  // namespace pawl::godot

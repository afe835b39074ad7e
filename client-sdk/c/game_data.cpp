// Tags and game data, from a replica's world or from a viewer's definitions.
#include "handles.hpp"

using namespace pawl;
using namespace pawl::c;

namespace {

struct Viewed {
    std::string tag{};
    GameData data{};
};

Viewed viewedGameData(const client::Scenery& scenery, Id id) {
    if (const auto body = scenery.bodies.find(id); body != scenery.bodies.end()) {
        return {body->second.tag, body->second.data};
    }
    const auto joint = scenery.joints.find(id);
    return joint == scenery.joints.end() ? Viewed{} : Viewed{joint->second.tag, joint->second.data};
}

Datum viewedDatum(const client::Scenery& scenery, Id id, std::string_view key) {
    for (const Datum& datum : viewedGameData(scenery, id).data) {
        if (datum.key == key) return datum;
    }
    return {std::string(key)};
}

std::int32_t datumTypeOf(const Datum& datum) {
    if (datum.boolean) return PAWL_DATUM_BOOLEAN;
    if (datum.integer) return PAWL_DATUM_INTEGER;
    if (datum.real) return PAWL_DATUM_REAL;
    if (datum.text) return PAWL_DATUM_TEXT;
    return datum.id ? PAWL_DATUM_ID : PAWL_DATUM_NONE;
}

}  // namespace

pawl_datum pawl::c::datumToC(const Datum& datum) {
    return {.key = datum.key.c_str(),
            .text = datum.text ? datum.text->c_str() : "",
            .integer = datum.integer.value_or(0),
            .real = datum.real.value_or(0),
            .id = toC(datum.id.value_or(Id{})),
            .type = datumTypeOf(datum),
            .boolean = toC(datum.boolean.value_or(false))};
}

pawl_code pawl_world_tag(pawl_world* world, pawl_id id, const char** tag) {
    return guarded([&] {
        required(tag, "tag") = "";
        const World* replica = required(world, "the world").replicaIfAny();
        world->answers.tag = replica != nullptr ? replica->tag(fromC(id))
                                                : viewedGameData(world->scenery(), fromC(id)).tag;
        *tag = world->answers.tag.c_str();
    });
}

pawl_code pawl_world_data(pawl_world* world, pawl_id id, size_t itemSize, const pawl_datum** data,
                          size_t* count) {
    return guarded([&] {
        const ListRequest request(itemSize, data, count);
        const World* replica = required(world, "the world").replicaIfAny();
        world->answers.data = replica != nullptr ? replica->data(fromC(id))
                                                 : viewedGameData(world->scenery(), fromC(id)).data;
        request.answer(world->answers.dataItems, world->answers.data, datumToC);
    });
}

pawl_code pawl_world_datum(pawl_world* world, pawl_id id, const char* key, pawl_datum* datum,
                           size_t size) {
    return guarded([&] {
        const std::string_view wanted = requiredText(key, "key");
        const World* replica = required(world, "the world").replicaIfAny();
        world->answers.datum = replica != nullptr
                                   ? replica->datum(fromC(id), wanted)
                                   : viewedDatum(world->scenery(), fromC(id), wanted);
        giveStruct(datumToC(world->answers.datum), datum, size);
    });
}

pawl_code pawl_world_bodies_tagged(pawl_world* world, const char* tag, const pawl_id** ids,
                                   size_t* count) {
    return guarded([&] {
        required(count, "count") = 0;
        const std::string_view wanted = requiredText(tag, "tag");
        std::vector<Id> found;
        if (const World* replica = required(world, "the world").replicaIfAny()) {
            found = replica->bodiesTagged(wanted);
        } else if (!wanted.empty()) {
            for (const auto& [id, body] : world->scenery().bodies) {
                if (body.tag == wanted) found.push_back(id);
            }
        }
        world->answers.tagged = std::move(found);
        required(ids, "ids") = toC(world->answers.tagged);
        *count = world->answers.tagged.size();
    });
}

// Reading back, from a replica's world or from what a viewer knows in place of one.
#include "held_world.hpp"
#include "pawl/protocol/json.hpp"

using namespace pawl;
using namespace pawl::c;

const World* pawl_world::replicaIfAny() const {
    if (game != nullptr) return &game->current().world();
    if (held != nullptr) return &held->world();
    if (owner->feed == wire::Feed::viewer) return nullptr;
    if (owner->feed == wire::Feed::none) {
        throw Error(ErrorCode::misuse, "a client with no feed has no world to read");
    }
    const World* world = predicted ? owner->client->predicted() : owner->client->confirmed();
    if (world == nullptr) throw Error(ErrorCode::notFound, "the replica's world is not loaded");
    return world;
}

const World& pawl_world::replica() const {
    const World* world = replicaIfAny();
    if (world == nullptr) throw Error(ErrorCode::misuse, "this needs a replica, and not a viewer");
    return *world;
}

const client::Scenery& pawl_world::scenery() const {
    return owner->client->scenery();
}

namespace {

const World* replicaIfAnyOf(pawl_world* world) {
    return required(world, "the world").replicaIfAny();
}

/// Calls `visit` with a viewer's definitions of one type, by id.
template <class Visit>
void withDefinitions(const client::Scenery& scenery, EntityType type, Visit visit) {
    switch (type) {
        case EntityType::body:
            return visit(scenery.bodies);
        case EntityType::joint:
            return visit(scenery.joints);
        case EntityType::part:
            return visit(scenery.parts);
        case EntityType::link:
            return visit(scenery.links);
    }
}

template <class Def>
const Def& definitionIn(const std::map<Id, Def>& definitions, Id id) {
    const auto found = definitions.find(id);
    if (found == definitions.end()) throw Error(ErrorCode::notFound, "unknown id " + toString(id));
    return found->second;
}

std::string definitionJson(const World& world, EntityType type, Id id) {
    if (type == EntityType::body) return protocol::toJson(world.bodyDef(id));
    if (type == EntityType::joint) return protocol::toJson(world.jointDef(id));
    if (type == EntityType::part) return protocol::toJson(world.partDef(id));
    return protocol::toJson(world.linkDef(id));
}

pawl_shape shapeToC(const ShapeDef& shape, std::uint32_t number) {
    return {.vertices = toC(shape.vertices),
            .vertex_count = shape.vertices.size(),
            .type = toC(shape.type),
            .number = number,
            .center = toC(shape.center),
            .half_extents = toC(shape.halfExtents),
            .a = toC(shape.a),
            .b = toC(shape.b),
            .radius = shape.radius,
            .angle = shape.angle,
            .loop = toC(shape.loop),
            .sensor = toC(shape.sensor),
            .category = shape.category,
            .mask = shape.mask,
            .one_way = toC(shape.oneWay),
            .two_sided = toC(shape.twoSided)};
}

JointState viewedJointState(const client::Scenery& scenery, Id id) {
    for (const wire::JointLoad& load : scenery.jointLoads) {
        if (load.id == id) return {.id = id, .force = load.force, .torque = load.torque};
    }
    return {.id = id};
}

}  // namespace

pawl_code pawl_world_list(pawl_world* world, int32_t entity, const pawl_id** ids, size_t* count) {
    return guarded([&] {
        required(count, "count") = 0;
        const auto type = enumFromC<EntityType>(entity, "entity");
        std::vector<Id> found;
        if (const World* replica = replicaIfAnyOf(world)) {
            found = replica->list(type);
        } else {
            withDefinitions(world->scenery(), type, [&](const auto& definitions) {
                for (const auto& each : definitions) found.push_back(each.first);
            });
        }
        world->answers.ids = std::move(found);
        required(ids, "ids") = toC(world->answers.ids);
        *count = world->answers.ids.size();
    });
}

pawl_code pawl_world_find(pawl_world* world, int32_t entity, const char* name, pawl_id* id) {
    return guarded([&] {
        required(id, "id") = {};
        const auto type = enumFromC<EntityType>(entity, "entity");
        const std::string wanted(requiredText(name, "name"));
        Id found;
        if (const World* replica = replicaIfAnyOf(world)) {
            found = replica->find(type, wanted);
        } else if (!wanted.empty()) {
            withDefinitions(world->scenery(), type, [&](const auto& definitions) {
                for (const auto& each : definitions) {
                    if (each.second.name == wanted) found = each.first;
                }
            });
        }
        if (!found) {
            throw Error(ErrorCode::notFound,
                        "no " + std::string(nameOf(type)) + " is named " + protocol::quote(wanted));
        }
        *id = toC(found);
    });
}

pawl_code pawl_world_name(pawl_world* world, pawl_id id, const char** name) {
    return guarded([&] {
        required(name, "name") = "";
        const World* replica = replicaIfAnyOf(world);
        std::string& found = world->answers.name;
        found = replica != nullptr ? replica->name(fromC(id)) : "";
        for (std::size_t type = 0; replica == nullptr && type < namesOf(EntityType{}).size();
             ++type) {
            withDefinitions(world->scenery(), static_cast<EntityType>(type), [&](const auto& all) {
                if (all.contains(fromC(id))) found = all.at(fromC(id)).name;
            });
        }
        *name = found.c_str();
    });
}

pawl_code pawl_world_shapes(pawl_world* world, pawl_id body, size_t itemSize,
                            const pawl_shape** shapes, size_t* count) {
    return guarded([&] {
        const ListRequest request(itemSize, shapes, count);
        const World* replica = replicaIfAnyOf(world);
        pawl_world::Answers& answers = world->answers;
        const Id id = fromC(body);
        answers.shapeDefs = replica != nullptr ? replica->bodyDefWithoutTiles(id).shapes
                                               : definitionIn(world->scenery().bodies, id).shapes;
        const auto numbers =
            replica != nullptr ? replica->shapeNumbers(id) : std::vector<std::uint32_t>{};
        request.answer(answers.shapes, answers.shapeDefs, [&](const ShapeDef& shape) {
            const auto index = static_cast<std::uint32_t>(&shape - answers.shapeDefs.data());
            return shapeToC(shape, replica != nullptr ? numbers.at(index) : index);
        });
    });
}

pawl_code pawl_world_joint(pawl_world* world, pawl_id id, pawl_joint* joint, size_t size) {
    return guarded([&] {
        const World* replica = replicaIfAnyOf(world);
        const JointDef def = replica != nullptr ? replica->jointDef(fromC(id))
                                                : definitionIn(world->scenery().joints, fromC(id));
        const JointState state = replica != nullptr ? replica->joint(fromC(id))
                                                    : viewedJointState(world->scenery(), fromC(id));
        giveStruct(pawl_joint{.body_a = toC(def.bodyA.id),
                              .body_b = toC(def.bodyB.id),
                              .anchor_a = toC(def.settings.anchorA.value_or(Point{})),
                              .anchor_b = toC(def.settings.anchorB.value_or(Point{})),
                              .type = toC(def.type),
                              .owner = def.owner.value_or(hostPlayer),
                              .force = state.force,
                              .torque = state.torque,
                              .linear_separation = state.linearSeparation,
                              .angular_separation = state.angularSeparation,
                              .attachment = toC(def.settings.attachment.value_or(false)),
                              .reserved = 0},
                   joint, size);
    });
}

pawl_code pawl_world_definition(pawl_world* world, int32_t entity, pawl_id id, const char** json) {
    return guarded([&] {
        required(json, "json") = "";
        const auto type = enumFromC<EntityType>(entity, "entity");
        if (const World* replica = replicaIfAnyOf(world)) {
            world->answers.definition = definitionJson(*replica, type, fromC(id));
        } else {
            withDefinitions(world->scenery(), type, [&](const auto& definitions) {
                world->answers.definition = protocol::toJson(definitionIn(definitions, fromC(id)));
            });
        }
        *json = world->answers.definition.c_str();
    });
}

pawl_code pawl_world_players(pawl_world* world, size_t itemSize, const pawl_player** players,
                             size_t* count) {
    return guarded([&] {
        const ListRequest request(itemSize, players, count);
        const World* replica = replicaIfAnyOf(world);
        std::vector<PlayerState>& states = world->answers.playerStates;
        states = replica != nullptr ? replica->players() : std::vector<PlayerState>{};
        if (replica == nullptr) {
            for (const auto& [id, join] : world->scenery().players) {
                states.push_back({id, join.name, join.team, join.role, true});
            }
        }
        request.answer(world->answers.players, states, [](const PlayerState& each) {
            return pawl_player{each.name.c_str(),
                               each.id,
                               each.team,
                               toC(each.role),
                               toC(each.present),
                               each.buttons,
                               each.pressed,
                               toC(each.aim),
                               each.inputData.data(),
                               each.inputData.size(),
                               each.controls.data()};
        });
    });
}

pawl_code pawl_world_keys(pawl_world* world, const char* const** keys, size_t* count) {
    return guarded([&] {
        required(count, "count") = 0;
        const World* replica = replicaIfAnyOf(world);
        pawl_world::Answers& answers = world->answers;
        answers.keys = replica != nullptr ? replica->keys() : std::vector<std::string>{};
        if (replica == nullptr) {
            for (const auto& each : world->scenery().values) answers.keys.push_back(each.first);
        }
        answers.keyPointers.clear();
        for (const std::string& key : answers.keys) answers.keyPointers.push_back(key.c_str());
        required(keys, "keys") = answers.keyPointers.data();
        *count = answers.keys.size();
    });
}

pawl_code pawl_world_value(pawl_world* world, const char* key, const uint8_t** bytes,
                           size_t* size) {
    return guarded([&] {
        required(size, "size") = 0;
        const std::string wanted(requiredText(key, "key"));
        const World* replica = replicaIfAnyOf(world);
        Bytes& value = world->answers.value;
        if (replica != nullptr) {
            value = replica->value(wanted);
        } else {
            const auto& values = world->scenery().values;
            value = values.contains(wanted) ? values.at(wanted) : Bytes{};
        }
        required(bytes, "bytes") = value.data();
        *size = value.size();
    });
}

pawl_code pawl_world_hash(pawl_world* world, uint64_t* tick, uint64_t* hash) {
    return guarded([&] {
        const World& replica = required(world, "the world").replica();
        required(tick, "tick") = replica.tick();
        required(hash, "hash") = replica.hash();
    });
}

pawl_code pawl_world_body(pawl_world* world, pawl_id id, pawl_body* body, size_t size) {
    return guarded([&] {
        const BodyState state = required(world, "the world").replica().body(fromC(id));
        giveStruct(pawl_body{.position = toC(state.position),
                             .angle = state.angle,
                             .velocity = toC(state.velocity),
                             .center_of_mass = toC(state.centerOfMass),
                             .spin = state.spin,
                             .mass = state.mass,
                             .inertia = state.inertia,
                             .type = toC(state.type),
                             .owner = state.owner,
                             .awake = toC(state.awake),
                             .disabled = toC(!state.enabled),
                             .reserved = 0,
                             .submerged = state.submerged,
                             .reserved_2 = 0},
                   body, size);
    });
}

pawl_code pawl_world_belt(pawl_world* world, pawl_id link, size_t itemSize,
                          const pawl_belt_arc** arcs, size_t* count) {
    return guarded([&] {
        const ListRequest request(itemSize, arcs, count);
        const auto path = required(world, "the world").replica().beltPath(fromC(link));
        request.answer(world->answers.belt, path, [](const BeltArc& arc) {
            return pawl_belt_arc{toC(arc.part),   toC(arc.center), toC(arc.arrive),
                                 toC(arc.depart), arc.radius,      toC(arc.clockwise)};
        });
    });
}

pawl_code pawl_world_blueprint(pawl_world* world, pawl_id body, const char** json) {
    return guarded([&] {
        required(json, "json") = "";
        const Blueprint blueprint = required(world, "the world").replica().blueprint(fromC(body));
        world->answers.blueprint = protocol::toJson(blueprint);
        *json = world->answers.blueprint.c_str();
    });
}

pawl_code pawl_world_build_rules(pawl_world* world, const char** json) {
    return guarded([&] {
        required(json, "json") = "";
        const Optional<BuildRules> rules = required(world, "the world").replica().buildRules();
        world->answers.buildRules = rules ? protocol::toJson(*rules) : "null";
        *json = world->answers.buildRules.c_str();
    });
}

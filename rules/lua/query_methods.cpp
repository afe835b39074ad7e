// Reading the world. What does not exist gives nil or an empty list, since events and predictions
// often mention what has gone.
#include <algorithm>

#include "lua/freezing.hpp"
#include "lua/game_methods.hpp"
#include "pawl/protocol/json_writer.hpp"
#include "pawl/protocol/text.hpp"
#include "pawl/turn.hpp"

namespace pawl::rules::lua {
namespace {

constexpr double instructionsPerSearch = 200;

Id findAt(lua_State* state, const World& world, EntityType type) {
    return lua_isnoneornil(state, 2) ? Id{} : world.find(type, refAt(state, 2));
}

void setLabels(Fields& fields, const World& world, Id id) {
    fields.set("id", id);
    if (const std::string name = world.name(id); !name.empty()) fields.set("name", name);
    if (const std::string tag = world.tag(id); !tag.empty()) fields.set("tag", tag);
}

int readBody(lua_State* state) {
    const World& world = gameOf(state).world();
    const Id id = findAt(state, world, EntityType::body);
    if (!id) return 0;
    const BodyState body = world.body(id);
    Fields fields(state, 12);
    setLabels(fields, world, id);
    fields.set("type", nameOf(body.type)).set("owner", body.owner).set("mass", body.mass);
    fields.set("position", body.position).set("angle", body.angle);
    fields.set("velocity", body.velocity).set("spin", body.spin);
    fields.set("awake", body.awake).set("enabled", body.enabled);
    fields.set("submerged", body.submerged);
    return 1;
}

int readCharacter(lua_State* state) {
    const World& world = gameOf(state).world();
    const Id id = findAt(state, world, EntityType::body);
    const Optional<CharacterState> character = id ? world.character(id) : std::nullopt;
    if (!character) return 0;
    Fields fields(state, 9);
    fields.set("grounded", character->grounded).set("seated", character->seated);
    fields.set("move", character->move).set("air_ticks", character->airTicks);
    if (!character->grounded) return 1;
    fields.set("ground", character->ground).set("ground_shape", character->groundShape);
    fields.set("normal", character->normal).set("foot", character->foot);
    fields.set("ground_velocity", character->groundVelocity);
    return 1;
}

template <bool ToWorld>
int changeFrame(lua_State* state) {
    const World& world = gameOf(state).world();
    const Point point = pointAt(state, 3);
    const Id id = findAt(state, world, EntityType::body);
    if (!id) return 0;
    const BodyState body = world.body(id);
    const Point origin = body.position;
    if constexpr (ToWorld) {
        const Point offset = turned(point, body.angle);
        push(state, Point{origin.x + offset.x, origin.y + offset.y});
    } else {
        push(state, turned({point.x - origin.x, point.y - origin.y}, -body.angle));
    }
    return 1;
}

int readJoint(lua_State* state) {
    const World& world = gameOf(state).world();
    const Id id = findAt(state, world, EntityType::joint);
    if (!id) return 0;
    const JointState joint = world.joint(id);
    const JointDef def = world.jointDef(id);
    Fields fields(state, 10);
    setLabels(fields, world, id);
    fields.set("type", nameOf(def.type)).set("owner", def.owner);
    fields.set("body_a", def.bodyA).set("body_b", def.bodyB);
    fields.set("force", joint.force).set("torque", joint.torque);
    fields.set("attachment", def.settings.attachment);
    return 1;
}

int readDefinition(lua_State* state) {
    const World& world = gameOf(state).world();
    const Id id = entityAt(state, world, 2);
    if (!id) return 0;
    if (world.find(EntityType::body, id)) {
        push(state, world.bodyDefWithoutTiles(id));
    } else {
        push(state, world.jointDef(id));
    }
    return 1;
}

int readBuildRules(lua_State* state) {
    const Optional<BuildRules> rules = gameOf(state).world().buildRules();
    if (rules) push(state, *rules);
    return rules ? 1 : 0;
}

int readTag(lua_State* state) {
    const World& world = gameOf(state).world();
    // An id is not looked up first, so that what this tick has destroyed still has its tag.
    const Id id = lua_isinteger(state, 2) != 0 ? refAt(state, 2).id : entityAt(state, world, 2);
    const std::string tag = world.tag(id);
    if (!tag.empty()) push(state, tag);
    return tag.empty() ? 0 : 1;
}

int readData(lua_State* state) {
    const World& world = gameOf(state).world();
    const Id id = entityAt(state, world, 2);
    if (lua_isnoneornil(state, 3)) {
        Sandbox::of(state).charge(4 * limits::dataPerEntity.value);
        push(state, world.data(id));
    } else {
        push(state, world.datum(id, textAt(state, 3)));
    }
    return 1;
}

int readValue(lua_State* state) {
    const Bytes value = gameOf(state).world().value(textAt(state, 2));
    if (value.empty()) return 0;
    try {
        pushJson(state, protocol::asText(value), "value");
    } catch (const Error&) {
        // It was written by `set_value`, which takes any bytes.
        push(state, value);
    }
    return 1;
}

int pushIds(lua_State* state, const std::vector<Id>& ids) {
    return pushList(state, ids, [&](Id id) {
        lua_pushinteger(state, packId(id));
        return true;
    });
}

int listTagged(lua_State* state) {
    return pushIds(state, gameOf(state).world().bodiesTagged(textAt(state, 2)));
}

int listJoints(lua_State* state) {
    const World& world = gameOf(state).world();
    const Id body = findAt(state, world, EntityType::body);
    return pushIds(state, body ? world.jointsOf(body) : std::vector<Id>{});
}

int listContacts(lua_State* state) {
    const World& world = gameOf(state).world();
    const Id body = findAt(state, world, EntityType::body);
    const auto contacts = body ? world.contactsOf(body) : std::vector<BodyContact>{};
    return pushList(state, contacts, [&](const BodyContact& contact) {
        Fields fields(state, 8);
        fields.set("other", contact.other).set("sensor", contact.sensor);
        fields.set("shape", contact.shape).set("other_shape", contact.otherShape);
        fields.set("normal", contact.normal).set("point", contact.point);
        fields.set("separation", contact.separation).set("impulse", contact.impulse);
        if (contact.cell) fields.set("cell", *contact.cell);
        return true;
    });
}

void checkKeys(lua_State* state, int index, std::span<const std::string_view> known) {
    luaL_checktype(state, index, LUA_TTABLE);
    pushEntries(state, index);
    for (lua_pushnil(state); lua_next(state, -2) != 0; lua_pop(state, 1)) {
        const std::string_view key = lua_type(state, -2) == LUA_TSTRING ? textAt(state, -2) : "";
        if (std::find(known.begin(), known.end(), key) == known.end())
            fail(state,
                 "a filter has no " + protocol::quote(key) + "; use " + protocol::listOf(known));
    }
}

constexpr auto filterKeys = nameList("mask", "sensors", "ignore", "one_way");
constexpr auto slideKeys =
    nameList("mask", "sensors", "ignore", "one_way", "velocity", "skin", "max_passes");

/// It also pays for the search.
QueryFilter filterAt(lua_State* state, const World& world, int index,
                     std::span<const std::string_view> known = filterKeys) {
    Sandbox::of(state).charge(instructionsPerSearch);
    QueryFilter filter;
    if (lua_isnoneornil(state, index)) return filter;
    checkKeys(state, index, known);
    lua_getfield(state, index, "one_way");
    filter.oneWay = lua_isnil(state, -1) || lua_toboolean(state, -1) != 0;
    lua_getfield(state, index, "mask");
    filter.mask = static_cast<std::uint32_t>(luaL_optinteger(state, -1, filter.mask));
    lua_getfield(state, index, "sensors");
    filter.sensors = lua_toboolean(state, -1) != 0;
    lua_getfield(state, index, "ignore");
    filter.ignoreBody = entityAt(state, world, lua_gettop(state));
    return filter;
}

Vec2 translationAt(lua_State* state, int index) {
    const Point translation = pointAt(state, index);
    return {static_cast<float>(translation.x), static_cast<float>(translation.y)};
}

int pushHits(lua_State* state, const std::vector<CastHit>& hits) {
    return pushList(state, hits, [&](const CastHit& hit) {
        Fields fields(state, 5);
        fields.set("body", hit.body).set("shape", hit.shape).set("fraction", hit.fraction);
        fields.set("point", hit.point).set("normal", hit.normal);
        if (hit.cell) fields.set("cell", *hit.cell);
        return true;
    });
}

int pushShapes(lua_State* state, const std::vector<ShapeRef>& shapes) {
    return pushList(state, shapes, [&](const ShapeRef& shape) {
        Fields fields(state, 2);
        fields.set("body", shape.body).set("shape", shape.shape);
        if (shape.cell) fields.set("cell", *shape.cell);
        return true;
    });
}

/// A search that is out of range finds nothing, since its numbers may come from a player's aim.
void noteIfOutOfRange(lua_State* state, const Error& error) {
    if (error.code() != ErrorCode::outOfRange) throw Error(error);
    gameOf(state).note(std::string("a search was refused: ") + error.what());
}

template <lua_CFunction Search>
int searchInRange(lua_State* state) {
    try {
        return Search(state);
    } catch (const Error& error) {
        noteIfOutOfRange(state, error);
    }
    lua_newtable(state);
    return 1;
}

int castRay(lua_State* state) {
    const World& world = gameOf(state).world();
    const Point from = pointAt(state, 2);
    const Vec2 translation = translationAt(state, 3);
    return pushHits(state, world.castRay(from, translation, filterAt(state, world, 4)));
}

int castShape(lua_State* state) {
    const World& world = gameOf(state).world();
    const ShapeDef shape = shapeAt(state, 2);
    const Point from = pointAt(state, 3);
    const double angle = luaL_checknumber(state, 4);
    const Vec2 translation = translationAt(state, 5);
    return pushHits(state,
                    world.castShape(shape, from, angle, translation, filterAt(state, world, 6)));
}

SlideOptions slideOptionsAt(lua_State* state, int index) {
    SlideOptions options;
    if (!lua_istable(state, index)) return options;
    if (lua_getfield(state, index, "velocity") != LUA_TNIL)
        options.velocity = translationAt(state, lua_gettop(state));
    lua_getfield(state, index, "skin");
    options.skin = static_cast<float>(luaL_optnumber(state, -1, options.skin));
    lua_getfield(state, index, "max_passes");
    options.maxPasses = static_cast<std::uint32_t>(
        std::clamp<lua_Integer>(luaL_optinteger(state, -1, options.maxPasses), 0, UINT32_MAX));
    return options;
}

int slideShape(lua_State* state) {
    const World& world = gameOf(state).world();
    const ShapeDef shape = shapeAt(state, 2);
    const Point from = pointAt(state, 3);
    const double angle = luaL_checknumber(state, 4);
    const Vec2 translation = translationAt(state, 5);
    const SlideOptions options = slideOptionsAt(state, 6);
    const QueryFilter filter = filterAt(state, world, 6, slideKeys);
    Slide slide{.position = from};
    try {
        slide = world.slideShape(shape, from, angle, translation, filter, options);
    } catch (const Error& error) {
        noteIfOutOfRange(state, error);
    }
    // A pass is a cast, and a search for what is near where that ends.
    Sandbox::of(state).charge(2 * instructionsPerSearch * slide.passes);
    Fields fields(state, 5);
    fields.set("position", slide.position).set("velocity", slide.velocity);
    fields.set("passes", slide.passes).set("stuck", slide.stuck);
    pushList(state, slide.touches, [&](const SlideTouch& touch) {
        Fields each(state, 5);
        each.set("body", touch.body).set("shape", touch.shape).set("at_end", touch.atEnd);
        each.set("point", touch.point).set("normal", touch.normal);
        return true;
    });
    lua_setfield(state, -2, "touches");
    return 1;
}

int overlapPoint(lua_State* state) {
    const World& world = gameOf(state).world();
    const Point point = pointAt(state, 2);
    return pushShapes(state, world.overlapPoint(point, filterAt(state, world, 3)));
}

int overlapShape(lua_State* state) {
    const World& world = gameOf(state).world();
    const ShapeDef shape = shapeAt(state, 2);
    const Point position = pointAt(state, 3);
    const double angle = luaL_optnumber(state, 4, 0);
    return pushShapes(state, world.overlapShape(shape, position, angle, filterAt(state, world, 5)));
}

}  // namespace

void addQueryMethods(lua_State* state) {
    const std::array<luaL_Reg, 19> methods{{{"body", metered<readBody>},
                                            {"character", metered<readCharacter>},
                                            {"local_point", metered<changeFrame<false>>},
                                            {"world_point", metered<changeFrame<true>>},
                                            {"joint", metered<readJoint>},
                                            {"definition", metered<readDefinition>},
                                            {"build_rules", metered<readBuildRules>},
                                            {"tag", metered<readTag>},
                                            {"data", metered<readData>},
                                            {"get", metered<readValue>},
                                            {"tagged", metered<listTagged>},
                                            {"joints", metered<listJoints>},
                                            {"contacts", metered<listContacts>},
                                            {"cast_ray", metered<searchInRange<castRay>>},
                                            {"cast_shape", metered<searchInRange<castShape>>},
                                            {"slide_shape", metered<slideShape>},
                                            {"overlap_point", metered<searchInRange<overlapPoint>>},
                                            {"overlap_shape", metered<searchInRange<overlapShape>>},
                                            {}}};
    luaL_setfuncs(state, methods.data(), 0);
}

}  // namespace pawl::rules::lua

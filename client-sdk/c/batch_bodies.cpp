// Typed commands for bodies, with their shapes, characters and tiles.
#include "batch.hpp"

using namespace pawl;
using namespace pawl::c;

namespace {

pawl_shape_def defaultShapeDef() {
    const ShapeDef shape;
    pawl_shape_def out{};
    out.density = shape.density;
    out.friction = shape.friction;
    out.category = shape.category;
    out.mask = shape.mask;
    return out;
}

pawl_character_def defaultCharacterDef() {
    pawl_character_def out{};
    out.speed = 5;
    out.acceleration = 50;
    out.air_control = 0.4F;
    out.jump_speed = 5;
    out.max_slope = 0.87F;
    out.step_height = 0.3F;
    out.coyote_time = 0.1F;
    out.jump_buffer = 0.1F;
    out.drop_button = 1;
    return out;
}

pawl_body_def defaultBodyDef() {
    pawl_body_def out{};
    out.owner = PAWL_CREATOR;
    out.gravity_scale = 1;
    return out;
}

ShapeDef shapeDefFromC(const pawl_shape_def& given) {
    checkList(given.vertices, given.vertex_count, limits::outlineVertices, "vertices");
    ShapeDef shape{.type = enumFromC<ShapeType>(given.type, "a shape's type"),
                   .radius = given.radius,
                   .center = fromC(given.center),
                   .halfExtents = fromC(given.half_extents),
                   .angle = given.angle,
                   .a = fromC(given.a),
                   .b = fromC(given.b),
                   .loop = given.loop != 0,
                   .twoSided = given.two_sided != 0,
                   .density = given.density,
                   .friction = given.friction,
                   .restitution = given.restitution,
                   .surfaceSpeed = given.surface_speed,
                   .sensor = given.sensor != 0,
                   .category = given.category,
                   .mask = given.mask,
                   .group = given.group,
                   .rollingResistance = given.rolling_resistance,
                   .oneWay = given.one_way != 0};
    for (const pawl_vec2 vertex : std::span(given.vertices, given.vertex_count)) {
        shape.vertices.push_back(fromC(vertex));
    }
    return shape;
}

CharacterSettings characterFromC(const pawl_character_def* pointer, std::size_t size) {
    const pawl_character_def given =
        takeStruct(required(pointer, "the character"), size, defaultCharacterDef());
    return {.speed = given.speed,
            .acceleration = given.acceleration,
            .airControl = given.air_control,
            .airBraking = given.air_braking,
            .jumpSpeed = given.jump_speed,
            .maxSlope = given.max_slope,
            .stepHeight = given.step_height,
            .coyoteTime = given.coyote_time,
            .jumpBuffer = given.jump_buffer,
            .slipperyFriction = given.slippery_friction,
            .player = given.player,
            .moveChannel = given.move_channel,
            .jumpButton = given.jump_button,
            .dropButton = given.drop_button,
            .jumpCut = given.jump_cut,
            .swimSpeed = given.swim_speed};
}

BodySettings bodySettingsFromC(const pawl_body_def& given) {
    BodySettings out;
    setIfChanged(out.type, enumFromC<BodyType>(given.type, "a body's type"), BodyType::dynamic);
    setIfChanged(out.position, fromC(given.position), {});
    setIfChanged(out.angle, given.angle, {});
    setIfChanged(out.velocity, fromC(given.velocity), {});
    setIfChanged(out.spin, given.spin, {});
    setIfChanged(out.mass, given.mass, {});
    setIfChanged(out.inertia, given.inertia, {});
    setIfChanged(out.linearDamping, given.linear_damping, {});
    setIfChanged(out.angularDamping, given.angular_damping, {});
    setIfChanged(out.gravityScale, given.gravity_scale, 1.0F);
    setIfChanged(out.fixedRotation, given.fixed_rotation != 0, false);
    setIfChanged(out.bullet, given.bullet != 0, false);
    setIfChanged(out.awake, given.asleep == 0, true);
    setIfChanged(out.enabled, given.disabled == 0, true);
    if (given.character != nullptr) {
        out.character = characterFromC(given.character, given.character_size);
    }
    return out;
}

Optional<Point> optionalPoint(const pawl_point* point) {
    return point == nullptr ? std::nullopt : Optional<Point>(fromC(*point));
}

pawl_code addSetBody(pawl_batch* batch, pawl_id body, const BodySettings& settings) {
    return guarded([&] { addTo(batch, SetBody{fromC(body), settings}); });
}

}  // namespace

pawl_code pawl_default_shape_def(pawl_shape_def* shape, size_t size) {
    return guarded([&] { giveStruct(defaultShapeDef(), shape, size); });
}

pawl_code pawl_default_character_def(pawl_character_def* character, size_t size) {
    return guarded([&] { giveStruct(defaultCharacterDef(), character, size); });
}

pawl_code pawl_default_body_def(pawl_body_def* body, size_t size) {
    return guarded([&] { giveStruct(defaultBodyDef(), body, size); });
}

pawl_code pawl_batch_create_body(pawl_batch* batch, const pawl_body_def* body, size_t size,
                                 const pawl_shape_def* shapes, size_t shapeSize,
                                 size_t shapeCount) {
    return guarded([&] {
        const pawl_body_def given = takeStruct(required(body, "the body"), size, defaultBodyDef());
        checkList(shapes, shapeCount, limits::shapesPerBody, "shapes");
        checkList(given.data, given.data_count, limits::dataPerEntity, "data");
        BodyDef def{.id = fromC(given.id),
                    .name = optionalText(given.name),
                    .owner = ownerFromC(given.owner),
                    .settings = bodySettingsFromC(given),
                    .tag = optionalText(given.tag)};
        for (std::size_t i = 0; i < shapeCount; ++i) {
            def.shapes.push_back(shapeDefFromC(takeItem(shapes, shapeSize, i, defaultShapeDef())));
        }
        for (std::size_t i = 0; i < given.data_count; ++i) {
            def.data.push_back(datumFromC(takeItem(given.data, given.datum_size, i, {})));
        }
        addTo(batch, std::move(def));
    });
}

pawl_code pawl_batch_destroy_body(pawl_batch* batch, pawl_id body) {
    return guarded([&] { addTo(batch, DestroyBody{fromC(body)}); });
}

pawl_code pawl_batch_add_shape(pawl_batch* batch, pawl_id body, const pawl_shape_def* shape,
                               size_t size) {
    return guarded([&] {
        const auto given = takeStruct(required(shape, "the shape"), size, defaultShapeDef());
        addTo(batch, AddShape{fromC(body), shapeDefFromC(given)});
    });
}

pawl_code pawl_batch_remove_shape(pawl_batch* batch, pawl_id body, uint32_t shape) {
    return guarded([&] { addTo(batch, RemoveShape{fromC(body), shape}); });
}

pawl_code pawl_batch_set_pose(pawl_batch* batch, pawl_id body, pawl_point position, double angle) {
    return addSetBody(batch, body, {.position = fromC(position), .angle = angle});
}

pawl_code pawl_batch_set_velocity(pawl_batch* batch, pawl_id body, pawl_vec2 velocity, float spin) {
    return addSetBody(batch, body, {.velocity = fromC(velocity), .spin = spin});
}

pawl_code pawl_batch_set_enabled(pawl_batch* batch, pawl_id body, pawl_bool enabled) {
    return addSetBody(batch, body, {.enabled = enabled != 0});
}

pawl_code pawl_batch_apply_force(pawl_batch* batch, pawl_id body, pawl_vec2 force,
                                 const pawl_point* point) {
    return guarded(
        [&] { addTo(batch, ApplyForce{fromC(body), fromC(force), optionalPoint(point)}); });
}

pawl_code pawl_batch_apply_impulse(pawl_batch* batch, pawl_id body, pawl_vec2 impulse,
                                   const pawl_point* point) {
    return guarded(
        [&] { addTo(batch, ApplyImpulse{fromC(body), fromC(impulse), optionalPoint(point)}); });
}

pawl_code pawl_batch_apply_torque(pawl_batch* batch, pawl_id body, float torque) {
    return guarded([&] { addTo(batch, ApplyTorque{fromC(body), torque}); });
}

pawl_code pawl_batch_apply_angular_impulse(pawl_batch* batch, pawl_id body, float impulse) {
    return guarded([&] { addTo(batch, ApplyAngularImpulse{fromC(body), impulse}); });
}

pawl_code pawl_batch_explode(pawl_batch* batch, pawl_point center, float radius, float falloff,
                             float impulsePerMeter, uint32_t mask) {
    return guarded(
        [&] { addTo(batch, Explode{fromC(center), radius, falloff, impulsePerMeter, mask}); });
}

pawl_code pawl_batch_set_character(pawl_batch* batch, pawl_id body,
                                   const pawl_character_def* character, size_t size) {
    return guarded([&] {
        addTo(batch, SetBody{fromC(body), {.character = characterFromC(character, size)}});
    });
}

pawl_code pawl_batch_move_character(pawl_batch* batch, pawl_id body, float move, pawl_bool jump,
                                    pawl_bool drop) {
    return guarded([&] { addTo(batch, MoveCharacter{fromC(body), move, jump != 0, drop != 0}); });
}

pawl_code pawl_batch_drop_through(pawl_batch* batch, pawl_id body) {
    return guarded([&] { addTo(batch, DropThrough{fromC(body)}); });
}

pawl_code pawl_batch_set_tiles(pawl_batch* batch, pawl_id body, uint32_t x, uint32_t y,
                               uint32_t width, uint32_t height, uint32_t tile) {
    return guarded([&] { addTo(batch, SetTiles{fromC(body), x, y, width, height, tile}); });
}

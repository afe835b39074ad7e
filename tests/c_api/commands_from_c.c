/* Each typed command does what its JSON twin does, and a batch refuses what it cannot hold. */
#include <math.h>

#include "checks.h"

static const char scene[] =
    "{'bodies': ["
    " {'name': 'level', 'tile_map': {'rows': ['########', '########'], 'kinds': [{'symbol': '#',"
    "  'shapes': [{'type': 'box', 'center': [0.5, 0.5], 'half_extents': [0.5, 0.5]}]}]}},"
    " {'name': 'ledge', 'type': 'static', 'position': [20, 0],"
    "  'shapes': [{'type': 'box', 'half_extents': [3, 0.1], 'one_way': true}]},"
    " {'name': 'hero', 'position': [20, 0.6], 'character': {'speed': 2},"
    "  'shapes': [{'type': 'circle', 'radius': 0.5}]},"
    " {'name': 'crate', 'position': [3, 6], 'data': {'old': 1}, 'shapes': ["
    "  {'type': 'box', 'half_extents': [0.5, 0.25]}, {'type': 'circle', 'radius': 0.3}]},"
    " {'name': 'door', 'position': [6, 6], 'shapes': [{'type': 'box', 'half_extents': [1, 0.1]}]},"
    " {'name': 'toy', 'position': [9, 9], 'shapes': [{'type': 'circle', 'radius': 0.2}]}],"
    " 'joints': [{'name': 'hinge', 'type': 'revolute', 'body_b': 'door', 'anchor': [5, 6]},"
    "  {'name': 'hand', 'type': 'mouse', 'body_b': 'toy'}],"
    " 'script': [{'tick': 0, 'op': 'join', 'player': 1}]}";

static pawl_world* original;
static pawl_batch* batch;
static pawl_id level, hero, crate, door, hinge, hand;

static uint64_t mixBytes(uint64_t digest, const void* bytes, size_t size) {
    for (size_t i = 0; i < size; ++i) digest = digest * 1099511628211U + ((const uint8_t*)bytes)[i];
    return digest;
}

/* Signals and messages change no state, so they are digested beside the hash. */
static uint64_t outcomeOf(const pawl_batch* command) {
    pawl_world* world;
    const pawl_notice* notices;
    size_t count;
    uint64_t digest = 0;
    OK(pawl_world_clone(original, &world));
    if (command != NULL) OK(pawl_world_queue(world, command, 0, NULL));
    OK(pawl_world_advance(world));
    OK(pawl_world_notices(world, sizeof *notices, &notices, &count));
    for (const pawl_notice* each = notices; each != notices + count; ++each) {
        if (each->code != PAWL_OK) fprintf(stderr, "refused: %s\n", each->message);
        CHECK(each->code == PAWL_OK);
        if (each->kind != PAWL_NOTICE_MESSAGE && each->event != PAWL_EVENT_SIGNAL) continue;
        digest = mixBytes(digest, each->name, strlen(each->name));
        digest = mixBytes(digest, each->data, each->data_size);
        digest = mixBytes(digest, &each->channel, sizeof each->channel);
        digest = mixBytes(digest, &each->player, sizeof each->player);
        digest = mixBytes(digest, &each->subject, sizeof each->subject);
        digest = mixBytes(digest, &each->point, sizeof each->point);
        digest = mixBytes(digest, &each->value, sizeof each->value);
    }
    digest += hashOf(world);
    advanceBy(world, 5);
    digest = digest * 31 + hashOf(world);
    OK(pawl_world_destroy(world));
    return digest;
}

static void compare(const char* twin, int line) {
    const uint64_t typed = outcomeOf(batch);
    OK(pawl_batch_clear(batch));
    CHECK_AT(pawl_batch_add_json(batch, json(twin)) == PAWL_OK, twin, line);
    CHECK_AT(typed == outcomeOf(batch), "the twins are equal", line);
    CHECK_AT(typed != outcomeOf(NULL), "the command does something", line);
    OK(pawl_batch_clear(batch));
}
#define TWIN(call, twin) (OK(call), compare((twin), __LINE__))

static pawl_shape_def shapeOfType(int32_t type) {
    pawl_shape_def shape;
    OK(pawl_default_shape_def(&shape, sizeof shape));
    shape.type = type;
    return shape;
}

static pawl_body_def plainBody(void) {
    pawl_body_def body;
    OK(pawl_default_body_def(&body, sizeof body));
    return body;
}

static pawl_code create(const pawl_body_def* body, const pawl_shape_def* shapes, size_t count) {
    return pawl_batch_create_body(batch, body, sizeof *body, shapes, sizeof *shapes, count);
}

static void testShapes(void) {
    const pawl_vec2 corners[] = {{0, 0}, {2, 0}, {2, 1}, {0, 1}};
    pawl_body_def body = plainBody();
    pawl_shape_def shapes[6];
    for (int32_t type = 0; type < 6; ++type) shapes[type] = shapeOfType(type);
    shapes[PAWL_SHAPE_CIRCLE].radius = 0.5F;
    shapes[PAWL_SHAPE_CIRCLE].center = (pawl_vec2){1, 2};
    shapes[PAWL_SHAPE_CIRCLE].sensor = 1;
    shapes[PAWL_SHAPE_BOX].half_extents = (pawl_vec2){3, 4};
    shapes[PAWL_SHAPE_BOX].angle = 0.25F;
    shapes[PAWL_SHAPE_BOX].one_way = 1;
    shapes[PAWL_SHAPE_POLYGON].vertices = shapes[PAWL_SHAPE_CHAIN].vertices = corners;
    shapes[PAWL_SHAPE_POLYGON].vertex_count = 3;
    shapes[PAWL_SHAPE_CAPSULE].a = (pawl_vec2){0, 1};
    shapes[PAWL_SHAPE_CAPSULE].b = shapes[PAWL_SHAPE_SEGMENT].b = (pawl_vec2){2, 3};
    shapes[PAWL_SHAPE_CAPSULE].radius = 0.25F;
    shapes[PAWL_SHAPE_CHAIN].vertex_count = 4;
    shapes[PAWL_SHAPE_CHAIN].loop = shapes[PAWL_SHAPE_CHAIN].two_sided = 1;
    body.type = PAWL_BODY_STATIC;
    TWIN(create(&body, shapes, 6),
         "{'op': 'create_body', 'type': 'static', 'shapes': ["
         "{'type': 'circle', 'radius': 0.5, 'center': [1, 2], 'sensor': true},"
         "{'type': 'box', 'half_extents': [3, 4], 'angle': 0.25, 'one_way': true},"
         "{'type': 'polygon', 'vertices': [[0, 0], [2, 0], [2, 1]]},"
         "{'type': 'capsule', 'a': [0, 1], 'b': [2, 3], 'radius': 0.25},"
         "{'type': 'segment', 'b': [2, 3]}, {'type': 'chain', 'loop': true, 'two_sided': true,"
         " 'vertices': [[0, 0], [2, 0], [2, 1], [0, 1]]}]}");

    pawl_shape_def made = shapeOfType(PAWL_SHAPE_CIRCLE);
    made.radius = 1;
    made.density = 2;
    made.friction = 3;
    made.restitution = 4;
    made.rolling_resistance = 5;
    made.surface_speed = 6;
    made.category = 7;
    made.mask = 8;
    made.group = -9;
    TWIN(pawl_batch_add_shape(batch, crate, &made, sizeof made),
         "{'op': 'add_shape', 'body': 'crate', 'shape': {'type': 'circle', 'radius': 1,"
         "'density': 2, 'friction': 3, 'restitution': 4, 'rolling_resistance': 5,"
         "'surface_speed': 6, 'category': 7, 'mask': 8, 'group': -9}}");
    TWIN(pawl_batch_remove_shape(batch, crate, 1),
         "{'op': 'remove_shape', 'body': 'crate', 'shape': 1}");
}

static void testBodies(void) {
    const pawl_datum data[] = {{.key = "a", .type = PAWL_DATUM_INTEGER, .integer = -3},
                               {.key = "b", .type = PAWL_DATUM_TEXT, .text = "eggs"}};
    pawl_shape_def ball = shapeOfType(PAWL_SHAPE_CIRCLE);
    pawl_body_def body = plainBody();
    ball.radius = 1;
    TWIN(create(&body, NULL, 0), "{'op': 'create_body'}");
    body = (pawl_body_def){.name = "ball",
                           .tag = "shot",
                           .data = data,
                           .datum_size = sizeof *data,
                           .data_count = 2,
                           .id = {0, 40},
                           .position = {1, 20},
                           .angle = 3,
                           .velocity = {4, 5},
                           .spin = 6,
                           .owner = 1,
                           .mass = 7,
                           .inertia = 8,
                           .linear_damping = 9,
                           .angular_damping = 10,
                           .gravity_scale = 0,
                           .bullet = 1};
    TWIN(create(&body, &ball, 1),
         "{'op': 'create_body', 'name': 'ball', 'tag': 'shot', 'data': {'a': -3, 'b': 'eggs'},"
         "'id': [0, 40], 'position': [1, 20], 'angle': 3, 'velocity': [4, 5], 'spin': 6,"
         "'owner': 1, 'mass': 7, 'inertia': 8, 'linear_damping': 9, 'angular_damping': 10,"
         "'gravity_scale': 0, 'bullet': true, 'shapes': [{'type': 'circle', 'radius': 1}]}");
    body = plainBody();
    body.fixed_rotation = body.asleep = 1;
    TWIN(create(&body, NULL, 0), "{'op': 'create_body', 'fixed_rotation': true, 'awake': false}");
    body = plainBody();
    body.disabled = 1;
    TWIN(create(&body, NULL, 0), "{'op': 'create_body', 'enabled': false}");

    TWIN(pawl_batch_destroy_body(batch, crate), "{'op': 'destroy_body', 'body': 'crate'}");
    TWIN(pawl_batch_set_pose(batch, crate, (pawl_point){1, 12}, 3),
         "{'op': 'set_body', 'body': 'crate', 'position': [1, 12], 'angle': 3}");
    TWIN(pawl_batch_set_velocity(batch, crate, (pawl_vec2){1, 2}, 3),
         "{'op': 'set_body', 'body': 'crate', 'velocity': [1, 2], 'spin': 3}");
    TWIN(pawl_batch_set_enabled(batch, crate, 0),
         "{'op': 'set_body', 'body': 'crate', 'enabled': false}");
    TWIN(pawl_batch_set_tiles(batch, level, 2, 1, 3, 1, 0),
         "{'op': 'set_tiles', 'body': 'level', 'x': 2, 'y': 1, 'width': 3, 'tile': 0}");
}

static void testPushes(void) {
    const pawl_vec2 push = {1, 2};
    const pawl_point at = {3, 7};
    TWIN(pawl_batch_apply_force(batch, crate, push, NULL),
         "{'op': 'apply_force', 'body': 'crate', 'force': [1, 2]}");
    TWIN(pawl_batch_apply_force(batch, crate, push, &at),
         "{'op': 'apply_force', 'body': 'crate', 'force': [1, 2], 'point': [3, 7]}");
    TWIN(pawl_batch_apply_impulse(batch, crate, push, NULL),
         "{'op': 'apply_impulse', 'body': 'crate', 'impulse': [1, 2]}");
    TWIN(pawl_batch_apply_impulse(batch, crate, push, &at),
         "{'op': 'apply_impulse', 'body': 'crate', 'impulse': [1, 2], 'point': [3, 7]}");
    TWIN(pawl_batch_apply_torque(batch, crate, 2),
         "{'op': 'apply_torque', 'body': 'crate', 'torque': 2}");
    TWIN(pawl_batch_apply_angular_impulse(batch, crate, 2),
         "{'op': 'apply_angular_impulse', 'body': 'crate', 'impulse': 2}");
    TWIN(pawl_batch_explode(batch, at, 1, 9, 2, 3),
         "{'op': 'explode', 'center': [3, 7], 'radius': 1, 'falloff': 9, 'impulse_per_meter': 2,"
         "'mask': 3}");
}

static void testCharacters(void) {
    pawl_character_def character;
    pawl_shape_def ball = shapeOfType(PAWL_SHAPE_CIRCLE);
    pawl_body_def body = plainBody();
    ball.radius = 1;
    OK(pawl_default_character_def(&character, sizeof character));
    body.character = &character;
    body.character_size = sizeof character;
    TWIN(create(&body, &ball, 1),
         "{'op': 'create_body', 'character': {}, 'shapes': [{'type': 'circle', 'radius': 1}]}");
    TWIN(pawl_batch_set_character(batch, hero, &character, sizeof character),
         "{'op': 'set_body', 'body': 'hero', 'character': {'speed': 5}}");
    character =
        (pawl_character_def){1, 2, 0.1F, 0.2F, 3, 0.3F, 4, 0.4F, 0.5F, 0.6F, 0.7F, 8, 1, 5, 6, 7};
    TWIN(pawl_batch_set_character(batch, crate, &character, sizeof character),
         "{'op': 'set_body', 'body': 'crate', 'character': {'speed': 1, 'acceleration': 2,"
         "'air_control': 0.1, 'air_braking': 0.2, 'jump_speed': 3, 'max_slope': 0.3,"
         "'step_height': 4, 'coyote_time': 0.4, 'jump_buffer': 0.5, 'slippery_friction': 0.6,"
         "'jump_cut': 0.7, 'swim_speed': 8, 'player': 1, 'move_channel': 5, 'jump_button': 6,"
         "'drop_button': 7}}");
    TWIN(pawl_batch_move_character(batch, hero, -0.5F, 1, 0),
         "{'op': 'move_character', 'body': 'hero', 'move': -0.5, 'jump': true}");
    TWIN(pawl_batch_move_character(batch, hero, 0, 0, 1),
         "{'op': 'move_character', 'body': 'hero', 'move': 0, 'drop': true}");
    TWIN(pawl_batch_drop_through(batch, hero), "{'op': 'drop_through', 'body': 'hero'}");
}

static pawl_joint_def jointOnCrate(int32_t type) {
    pawl_joint_def joint;
    OK(pawl_default_joint_def(type, &joint, sizeof joint));
    joint.body_b = crate;
    return joint;
}

static pawl_code join(const pawl_joint_def* joint) {
    return pawl_batch_create_joint(batch, joint, sizeof *joint);
}

static void testHingesAndRopes(void) {
    pawl_joint_def joint = jointOnCrate(PAWL_JOINT_REVOLUTE);
    joint.name = "pin";
    joint.tag = "rusty";
    joint.id = (pawl_id){0, 50};
    joint.owner = 1;
    joint.body_a = door;
    joint.has_anchor = joint.has_reference_angle = joint.connected_collision = 1;
    joint.anchor = (pawl_point){4, 6};
    joint.reference_angle = 0.5;
    joint.enable_limit = joint.enable_motor = 1;
    joint.lower = -1;
    joint.upper = 2;
    joint.motor_speed = 3;
    joint.max_motor_effort = 4;
    joint.break_force = 5000;
    joint.break_torque = 6000;
    TWIN(join(&joint),
         "{'op': 'create_joint', 'type': 'revolute', 'name': 'pin', 'tag': 'rusty', 'id': [0, 50],"
         "'owner': 1, 'body_a': 'door', 'body_b': 'crate', 'anchor': [4, 6],"
         "'reference_angle': 0.5, 'connected_collision': true, 'enable_limit': true,"
         "'enable_motor': true, 'lower': -1, 'upper': 2, 'motor_speed': 3, 'max_motor_effort': 4,"
         "'break_force': 5000, 'break_torque': 6000}");

    joint = jointOnCrate(PAWL_JOINT_DISTANCE);
    joint.body_b = (pawl_id){0, 0};
    joint.body_a_name = "toy";
    joint.body_b_name = "door";
    joint.anchor_a = (pawl_point){1, 2};
    joint.anchor_b = (pawl_point){0, 1};
    joint.has_length = joint.attachment = joint.enable_spring = 1;
    joint.length = 4;
    joint.min_length = 3;
    joint.max_length = 9;
    joint.spring_hertz = 2;
    joint.spring_damping_ratio = 0.5F;
    TWIN(join(&joint),
         "{'op': 'create_joint', 'type': 'distance', 'body_a': 'toy', 'body_b': 'door',"
         "'anchor_a': [1, 2], 'anchor_b': [0, 1], 'length': 4, 'attachment': true,"
         "'enable_spring': true, 'min_length': 3, 'max_length': 9, 'spring_hertz': 2,"
         "'spring_damping_ratio': 0.5}");
}

#define ON_CRATE "{'op': 'create_joint', 'body_b': 'crate', "

static void testOtherJoints(void) {
    pawl_joint_def joint = jointOnCrate(PAWL_JOINT_PRISMATIC);
    joint.axis = (pawl_vec2){0, 1};
    TWIN(join(&joint), ON_CRATE "'type': 'prismatic', 'axis': [0, 1]}");
    joint = jointOnCrate(PAWL_JOINT_WHEEL);
    joint.axis = (pawl_vec2){1, 0};
    joint.spring_offset = 2;
    TWIN(join(&joint), ON_CRATE "'type': 'wheel', 'axis': [1, 0], 'spring_offset': 2}");
    joint = jointOnCrate(PAWL_JOINT_WELD);
    joint.linear_spring_hertz = 1;
    joint.linear_spring_damping_ratio = 2;
    joint.angular_spring_hertz = 3;
    joint.angular_spring_damping_ratio = 4;
    TWIN(join(&joint), ON_CRATE
         "'type': 'weld', 'linear_spring_hertz': 1, 'linear_spring_damping_ratio': 2,"
         "'angular_spring_hertz': 3, 'angular_spring_damping_ratio': 4}");
    joint = jointOnCrate(PAWL_JOINT_MOTOR);
    joint.max_force = 1;
    joint.max_torque = 2;
    joint.spring_hertz = 0;
    TWIN(join(&joint),
         ON_CRATE "'type': 'motor', 'max_force': 1, 'max_torque': 2, 'spring_hertz': 0}");
    joint = jointOnCrate(PAWL_JOINT_MOUSE);
    TWIN(join(&joint), ON_CRATE "'type': 'mouse', 'target': [0, 0]}");
    joint = jointOnCrate(PAWL_JOINT_GEAR);
    joint.body_a = door;
    joint.ratio = -2;
    TWIN(join(&joint), ON_CRATE "'type': 'gear', 'body_a': 'door', 'ratio': -2}");
    joint = jointOnCrate(PAWL_JOINT_FILTER);
    TWIN(join(&joint), ON_CRATE "'type': 'filter'}");
    joint = jointOnCrate(PAWL_JOINT_LINE);
    joint.lower = 0;
    TWIN(join(&joint), ON_CRATE "'type': 'line', 'lower': 0}");

    TWIN(pawl_batch_destroy_joint(batch, hinge), "{'op': 'destroy_joint', 'joint': 'hinge'}");
    TWIN(pawl_batch_set_motor(batch, hinge, 1, 2, 3),
         "{'op': 'set_joint', 'joint': 'hinge', 'enable_motor': true, 'motor_speed': 2,"
         "'max_motor_effort': 3}");
    TWIN(pawl_batch_set_limit(batch, hinge, 1, -2, 3),
         "{'op': 'set_joint', 'joint': 'hinge', 'enable_limit': true, 'lower': -2, 'upper': 3}");
    TWIN(pawl_batch_set_target(batch, hand, (pawl_point){8, 10}),
         "{'op': 'set_joint', 'joint': 'hand', 'target': [8, 10]}");
    TWIN(pawl_batch_bind_control(batch, hinge, 2, 3),
         "{'op': 'bind_control', 'joint': 'hinge', 'channel': 2, 'scale': 3}");
}

static void testTheGame(void) {
    /* Every value is set, so that reading any but the type's own would show. */
    pawl_datum datum = {"old", "text", 7, 2.5, {0, 3}, PAWL_DATUM_NONE, 1};
    const char* values[] = {"null", "true", "7", "2.5", "'text'", "[0, 3]"};
    for (; datum.type <= PAWL_DATUM_ID; ++datum.type) {
        char twin[100];
        snprintf(twin, sizeof twin, "{'op': 'set_body', 'body': 'crate', 'data': {'old': %s}}",
                 values[datum.type]);
        TWIN(pawl_batch_set_body_datum(batch, crate, &datum, sizeof datum), twin);
    }
    FAILS(pawl_batch_set_body_datum(batch, crate, &datum, sizeof datum), PAWL_INVALID, "type");
    datum.type = PAWL_DATUM_REAL;
    TWIN(pawl_batch_set_joint_datum(batch, hinge, &datum, sizeof datum),
         "{'op': 'set_joint', 'joint': 'hinge', 'data': {'old': 2.5}}");
    TWIN(pawl_batch_set_value(batch, "score", (const uint8_t*)"12", 2),
         "{'op': 'set_value', 'key': 'score', 'value': '12'}");
    TWIN(pawl_batch_signal(batch, "ring", crate, 1, (pawl_point){2, 3}, 4),
         "{'op': 'signal', 'name': 'ring', 'body': 'crate', 'player': 1, 'point': [2, 3],"
         "'value': 4}");
    TWIN(pawl_batch_post_message(batch, 3, (const uint8_t*)"hi", 2),
         "{'op': 'post_message', 'channel': 3, 'data': 'hi'}");
}

static size_t countOf(const pawl_batch* any) {
    size_t count;
    OK(pawl_batch_count(any, &count));
    return count;
}

static void testRefusals(void) {
    static const uint8_t bytes[4097];
    pawl_body_def body = plainBody();
    pawl_shape_def shape = shapeOfType(PAWL_SHAPE_POLYGON);
    FAILS(pawl_batch_apply_torque(batch, crate, NAN), PAWL_OUT_OF_RANGE, "torque");
    FAILS(pawl_batch_create_body(batch, &body, 4, NULL, 0, 0), PAWL_INVALID, "size");
    FAILS(pawl_batch_create_body(batch, &body, sizeof body, &shape, 0, 1), PAWL_INVALID, "size");
    FAILS(create(&body, NULL, 1), PAWL_INVALID, "shapes is null");
    FAILS(create(&body, &shape, SIZE_MAX), PAWL_LIMIT, "shapes");
    shape.vertex_count = 3;
    FAILS(create(&body, &shape, 1), PAWL_INVALID, "vertices is null");
    body.type = 3;
    FAILS(create(&body, NULL, 0), PAWL_INVALID, "type cannot be 3");
    body = plainBody();
    body.position.x = NAN;
    FAILS(create(&body, NULL, 0), PAWL_OUT_OF_RANGE, "position");
    FAILS(pawl_batch_set_value(batch, "\xFF", NULL, 0), PAWL_INVALID, "UTF-8");
    FAILS(pawl_batch_set_value(batch, "k", bytes, 257), PAWL_LIMIT, "256");
    FAILS(pawl_batch_post_message(batch, 0, bytes, 4097), PAWL_LIMIT, "4096");
    FAILS(pawl_batch_add_json(batch, json("{'tick': 3, 'op': 'drop_through', 'body': 'a'}")),
          PAWL_INVALID, "tick");
    CHECK(countOf(batch) == 0);

    OK(pawl_batch_set_value(batch, "k", bytes, 256));
    OK(pawl_batch_post_message(batch, 0, bytes, 4096));
    while (countOf(batch) < 4095) OK(pawl_batch_apply_torque(batch, crate, 1));
    FAILS(pawl_batch_add_json(batch, json("{'op': 'batch', 'commands': ["
                                          "{'op': 'create_body'}, {'op': 'create_body'}]}")),
          PAWL_LIMIT, "4096");
    OK(pawl_batch_drop_through(batch, crate));
    FAILS(pawl_batch_drop_through(batch, crate), PAWL_LIMIT, "4096");
    CHECK(countOf(batch) == 4096);
    OK(pawl_batch_clear(batch));
}

static void testABatchAppliesWholeOrNotAtAll(void) {
    pawl_joint_def joint = jointOnCrate(PAWL_JOINT_WELD);
    joint.motor_speed = 1;
    OK(pawl_batch_destroy_body(batch, door));
    OK(join(&joint));
    OK(pawl_world_queue(original, batch, 0, NULL));
    OK(pawl_world_advance(original));
    const pawl_notice* reply = firstNotice(original, PAWL_NOTICE_REPLY);
    CHECK(reply->code == PAWL_MISUSE && reply->operation == 1);
    CHECK(strstr(reply->message, "motor_speed"));
    CHECK(sameId(named(original, PAWL_ENTITY_BODY, "door"), door));
}

int main(void) {
    OK(pawl_world_create(json(scene), &original));
    advanceBy(original, 10);
    level = named(original, PAWL_ENTITY_BODY, "level");
    hero = named(original, PAWL_ENTITY_BODY, "hero");
    crate = named(original, PAWL_ENTITY_BODY, "crate");
    door = named(original, PAWL_ENTITY_BODY, "door");
    hinge = named(original, PAWL_ENTITY_JOINT, "hinge");
    hand = named(original, PAWL_ENTITY_JOINT, "hand");
    OK(pawl_batch_create(&batch));

    testShapes();
    testBodies();
    testPushes();
    testCharacters();
    testHingesAndRopes();
    testOtherJoints();
    testTheGame();
    testRefusals();
    testABatchAppliesWholeOrNotAtAll();

    OK(pawl_batch_destroy(batch));
    OK(pawl_world_destroy(original));
    return 0;
}

/* Commands as typed calls. Each adds one operation to a batch, and a batch is one command, which
 * applies whole or not at all. docs/scenes.md gives the meaning and range of every field.
 *
 * The rules of pawl.h hold. A call copies all that it is given and checks what needs no world. One
 * that fails leaves the batch as it was. Sending a batch does not change it, so it can be sent
 * again, or cleared and refilled. One thread at a time may use a batch.
 */
#ifndef PAWL_COMMANDS_H
#define PAWL_COMMANDS_H

#include "pawl/pawl.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Batches ---- */

/* It holds at most 4,096 operations. */
typedef struct pawl_batch pawl_batch;

PAWL_API pawl_code pawl_batch_create(pawl_batch** batch);
/* Null is allowed. */
PAWL_API pawl_code pawl_batch_destroy(pawl_batch* batch);
PAWL_API pawl_code pawl_batch_clear(pawl_batch* batch);
PAWL_API pawl_code pawl_batch_count(const pawl_batch* batch, size_t* operations);
/* Adds the operations of any command, written as for `pawl send` but with no "tick". */
PAWL_API pawl_code pawl_batch_add_json(pawl_batch* batch, const char* json);

/* As pawl_client_submit. `tick` is where to apply it, or PAWL_NEXT_TICK. Once the client has
 * connected, `created` gets the ids of the batch's definitions at once, in order. `command` may be
 * null, and so may the last two. */
PAWL_API pawl_code pawl_client_submit_batch(pawl_client* client, const pawl_batch* batch,
                                            uint64_t tick, uint64_t* command,
                                            const pawl_id** created, size_t* created_count);
/* As pawl_game_command. `created` gets the ids of all that it made, in order. The last two may be
 * null. */
PAWL_API pawl_code pawl_game_apply(pawl_game* game, const pawl_batch* batch,
                                   const pawl_id** created, size_t* created_count);

/* ---- Bodies ---- */

/* As an owner: whoever sends the command. */
#define PAWL_CREATOR UINT32_MAX

/* Start from pawl_default_shape_def. See docs/shapes.md. Fluids and force areas need JSON. */
typedef struct pawl_shape_def {
    /* Polygon and chain. */
    const pawl_vec2* vertices;
    size_t vertex_count;
    /* A PAWL_SHAPE_ constant. */
    int32_t type;
    /* Circle and capsule; the rounding of a box or polygon. */
    float radius;
    /* A circle has a centre, a box half extents and an angle too, a capsule or segment two ends. */
    pawl_vec2 center, half_extents, a, b;
    float angle;
    /* [1, 0.6, 0, 0, 0] */
    float density, friction, restitution, rolling_resistance, surface_speed;
    /* [1, every bit] */
    uint32_t category, mask;
    int32_t group;
    /* Chain. */
    pawl_bool loop, two_sided;
    pawl_bool sensor, one_way;
    uint32_t reserved;
} pawl_shape_def;

/* Start from pawl_default_character_def. See docs/characters.md. */
typedef struct pawl_character_def {
    float speed, acceleration, air_control, air_braking;
    float jump_speed, max_slope, step_height, coyote_time, jump_buffer;
    float slippery_friction, jump_cut, swim_speed;
    /* Whose input drives it, or 0 for nobody's; and by which control and buttons. */
    uint32_t player, move_channel, jump_button, drop_button;
} pawl_character_def;

/* Start from pawl_default_body_def. */
typedef struct pawl_body_def {
    const char* name;
    const char* tag;
    /* Null for a plain body. The size is your sizeof(pawl_character_def). */
    const pawl_character_def* character;
    size_t character_size;
    /* At most 32 values. The size is your sizeof(pawl_datum). */
    const pawl_datum* data;
    size_t datum_size, data_count;
    /* Zero for the next one. To refer to the body in the same batch, take an id from
     * pawl_client_new_id, pawl_game_new_id or pawl_world_new_id. */
    pawl_id id;
    pawl_point position;
    double angle;
    pawl_vec2 velocity;
    float spin;
    /* A PAWL_BODY_ constant. */
    int32_t type;
    /* [PAWL_CREATOR] */
    uint32_t owner;
    /* [0: from the shapes] */
    float mass, inertia;
    /* [0, 0, 1] */
    float linear_damping, angular_damping, gravity_scale;
    pawl_bool fixed_rotation, bullet, asleep, disabled;
} pawl_body_def;

PAWL_API pawl_code pawl_default_shape_def(pawl_shape_def* shape, size_t size);
PAWL_API pawl_code pawl_default_character_def(pawl_character_def* character, size_t size);
PAWL_API pawl_code pawl_default_body_def(pawl_body_def* body, size_t size);

PAWL_API pawl_code pawl_batch_create_body(pawl_batch* batch, const pawl_body_def* body, size_t size,
                                          const pawl_shape_def* shapes, size_t shape_size,
                                          size_t shape_count);
PAWL_API pawl_code pawl_batch_destroy_body(pawl_batch* batch, pawl_id body);
PAWL_API pawl_code pawl_batch_add_shape(pawl_batch* batch, pawl_id body,
                                        const pawl_shape_def* shape, size_t size);
PAWL_API pawl_code pawl_batch_remove_shape(pawl_batch* batch, pawl_id body, uint32_t shape);
/* Teleports it. */
PAWL_API pawl_code pawl_batch_set_pose(pawl_batch* batch, pawl_id body, pawl_point position,
                                       double angle);
PAWL_API pawl_code pawl_batch_set_velocity(pawl_batch* batch, pawl_id body, pawl_vec2 velocity,
                                           float spin);
/* A disabled body stays where it is and touches nothing. */
PAWL_API pawl_code pawl_batch_set_enabled(pawl_batch* batch, pawl_id body, pawl_bool enabled);

/* `point` is in the world, or null for the centre of mass. A force or torque lasts one step. */
PAWL_API pawl_code pawl_batch_apply_force(pawl_batch* batch, pawl_id body, pawl_vec2 force,
                                          const pawl_point* point);
PAWL_API pawl_code pawl_batch_apply_impulse(pawl_batch* batch, pawl_id body, pawl_vec2 impulse,
                                            const pawl_point* point);
PAWL_API pawl_code pawl_batch_apply_torque(pawl_batch* batch, pawl_id body, float torque);
PAWL_API pawl_code pawl_batch_apply_angular_impulse(pawl_batch* batch, pawl_id body, float impulse);
/* Pushes the shapes whose category meets `mask`. */
PAWL_API pawl_code pawl_batch_explode(pawl_batch* batch, pawl_point center, float radius,
                                      float falloff, float impulse_per_meter, uint32_t mask);

/* Makes a body a character, or replaces all of its character's settings. */
PAWL_API pawl_code pawl_batch_set_character(pawl_batch* batch, pawl_id body,
                                            const pawl_character_def* character, size_t size);
/* `move` is from -1 to 1, and is held until the next. The other two are presses. */
PAWL_API pawl_code pawl_batch_move_character(pawl_batch* batch, pawl_id body, float move,
                                             pawl_bool jump, pawl_bool drop);
/* Lets a body fall through the one-way shapes that it rests on. */
PAWL_API pawl_code pawl_batch_drop_through(pawl_batch* batch, pawl_id body);
/* Fills a rectangle of a tile map, from the cell at its lower left. Tile 0 digs. */
PAWL_API pawl_code pawl_batch_set_tiles(pawl_batch* batch, pawl_id body, uint32_t x, uint32_t y,
                                        uint32_t width, uint32_t height, uint32_t tile);

/* ---- Joints ---- */

/* Start from pawl_default_joint_def, which knows each type's defaults. docs/joints.md says which
 * type takes which field; the world gives PAWL_MISUSE if any other is changed. Pulleys and
 * ratchets need JSON. */
typedef struct pawl_joint_def {
    const char* name;
    const char* tag;
    /* For a body whose id is left zero. With neither, A is the fixed world. */
    const char* body_a_name;
    const char* body_b_name;
    pawl_id id, body_a, body_b;
    /* One point in the world, if `has_anchor` is set... */
    pawl_point anchor;
    /* ...or else one in each body's frame. */
    pawl_point anchor_a, anchor_b;
    /* Mouse. It holds the point of B that is at the target, unless `anchor_b` is not zero. */
    pawl_point target;
    /* Each is as created, unless its `has_` field is set. */
    double length, reference_angle;
    /* [1] Gear. */
    double ratio;
    /* A PAWL_JOINT_ constant. */
    int32_t type;
    /* [PAWL_CREATOR] */
    uint32_t owner;
    pawl_bool has_anchor, has_length, has_reference_angle;
    pawl_bool connected_collision, attachment;
    pawl_bool enable_limit, enable_motor, enable_spring;
    /* Prismatic and wheel. */
    pawl_vec2 axis;
    float lower, upper;
    float motor_speed, max_motor_effort;
    float spring_hertz, spring_damping_ratio, spring_offset;
    /* [0, infinity] Distance. */
    float min_length, max_length;
    /* [infinity] Motor, and the first for mouse. */
    float max_force, max_torque;
    /* [infinity: never] */
    float break_force, break_torque;
    /* Weld. */
    float linear_spring_hertz, linear_spring_damping_ratio;
    float angular_spring_hertz, angular_spring_damping_ratio;
    uint32_t reserved;
} pawl_joint_def;

PAWL_API pawl_code pawl_default_joint_def(int32_t type, pawl_joint_def* joint, size_t size);

PAWL_API pawl_code pawl_batch_create_joint(pawl_batch* batch, const pawl_joint_def* joint,
                                           size_t size);
PAWL_API pawl_code pawl_batch_destroy_joint(pawl_batch* batch, pawl_id joint);
PAWL_API pawl_code pawl_batch_set_motor(pawl_batch* batch, pawl_id joint, pawl_bool enabled,
                                        float speed, float max_effort);
PAWL_API pawl_code pawl_batch_set_limit(pawl_batch* batch, pawl_id joint, pawl_bool enabled,
                                        float lower, float upper);
/* Of a mouse joint. */
PAWL_API pawl_code pawl_batch_set_target(pawl_batch* batch, pawl_id joint, pawl_point target);
/* Runs a joint's motor at `scale` times a control of the joint's owner. 0 unbinds it. */
PAWL_API pawl_code pawl_batch_bind_control(pawl_batch* batch, pawl_id joint, uint32_t channel,
                                           float scale);

/* ---- The game ---- */

/* Only the key, the type and that type's value are read. PAWL_DATUM_NONE erases the key. */
PAWL_API pawl_code pawl_batch_set_body_datum(pawl_batch* batch, pawl_id body,
                                             const pawl_datum* datum, size_t size);
PAWL_API pawl_code pawl_batch_set_joint_datum(pawl_batch* batch, pawl_id joint,
                                              const pawl_datum* datum, size_t size);
/* Writes up to 256 bytes of game state, which Lua's `game:get` reads as JSON. None erases it. */
PAWL_API pawl_code pawl_batch_set_value(pawl_batch* batch, const char* key, const uint8_t* bytes,
                                        size_t size);
/* From the host or an admin: makes a PAWL_EVENT_SIGNAL. The body and the player may be zero. */
PAWL_API pawl_code pawl_batch_signal(pawl_batch* batch, const char* name, pawl_id body,
                                     uint32_t player, pawl_point point, float value);
/* Of up to 4,096 bytes. */
PAWL_API pawl_code pawl_batch_post_message(pawl_batch* batch, uint32_t channel,
                                           const uint8_t* bytes, size_t size);

#ifdef __cplusplus
}
#endif

#endif

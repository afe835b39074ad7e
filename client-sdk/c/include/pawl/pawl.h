/* Pawl's client and its replica, for C and for any host that can call a shared library.
 * docs/c-api.md is the guide. Beside it are commands.h, worlds.h and replays.h. These rules hold
 * throughout:
 *
 * - A function that returns a pawl_code gives PAWL_OK, or else sets pawl_last_error. None throws.
 * - Text is UTF-8 and ends in a zero byte. The library keeps no pointer that it is given, but for
 *   the callbacks and their contexts.
 * - A struct that is passed with its size may gain fields at its end. Pass your own `sizeof`: the
 *   library lays its answer out to fit, and zeroes the fields that it does not know.
 * - What a result points to is the library's. It is valid until the same function is next called on
 *   the same handle, or that handle or its owner is destroyed.
 * - One thread at a time may use a client and its worlds. Separate clients share nothing.
 */
#ifndef PAWL_PAWL_H
#define PAWL_PAWL_H

#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(PAWL_BUILDING_C_API)
#define PAWL_API __declspec(dllexport)
#elif defined(_WIN32)
#define PAWL_API __declspec(dllimport)
#else
#define PAWL_API __attribute__((visibility("default")))
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Rises when a function, field or constant is added. Nothing is ever changed or taken away. */
#define PAWL_API_VERSION 3

/* 0 or 1. It and every enumeration are 32 bits, whatever the compiler. */
typedef int32_t pawl_bool;

typedef int32_t pawl_code;
enum {
    PAWL_OK = 0,
    /* Malformed or contradictory, or a null pointer. */
    PAWL_INVALID = 1,
    PAWL_OUT_OF_RANGE = 2,
    /* A stale or unknown id or name, or a world that is not loaded. */
    PAWL_NOT_FOUND = 3,
    PAWL_TAKEN = 4,
    /* A setting meant for another kind of joint, or a call that does not suit this client now. */
    PAWL_MISUSE = 5,
    /* Past a stated size, quota or rate, or out of memory. */
    PAWL_LIMIT = 6,
    PAWL_FORBIDDEN = 7,
    PAWL_DUPLICATE = 8,
    PAWL_VETOED = 9,
    PAWL_WRONG_VERSION = 10,
    PAWL_CORRUPT = 11,
    PAWL_IO = 12
};

PAWL_API uint32_t pawl_api_version(void);
/* The release, simulation revision, compiler and platform, for people. */
PAWL_API const char* pawl_build(void);
PAWL_API pawl_bool pawl_has_tls(void);
/* Such as "out_of_range". */
PAWL_API const char* pawl_code_name(pawl_code code);
/* Why this thread's last failed call failed. It is valid until the next one fails. */
PAWL_API const char* pawl_last_error(void);

/* Structs that are passed without a size never change. */

/* Names a body, joint, part or link, or nothing if its counter is 0. In JSON: [player, counter]. */
typedef struct pawl_id {
    uint32_t player, counter;
} pawl_id;

/* A direction, a velocity or a point in a body's own frame. */
typedef struct pawl_vec2 {
    float x, y;
} pawl_vec2;

/* A point in the world, in metres, with y up. */
typedef struct pawl_point {
    double x, y;
} pawl_point;

typedef struct pawl_client pawl_client;
typedef struct pawl_world pawl_world;
typedef struct pawl_game pawl_game;

/* ---- Connecting ---- */

enum { PAWL_FEED_NONE = 0, PAWL_FEED_REPLICA = 1, PAWL_FEED_VIEWER = 2 };
enum { PAWL_ROLE_HIGHEST = -1, PAWL_ROLE_SPECTATOR = 0, PAWL_ROLE_PLAYER = 1, PAWL_ROLE_ADMIN = 2 };

/* Called within a poll for each tick that a replica has verified. It may read the world and submit
 * commands, but not poll, wait or destroy the client. It must return, and not throw or longjmp. */
typedef void (*pawl_tick_callback)(void* context, pawl_world* confirmed, uint64_t tick,
                                   uint64_t hash);

/* Shared rules: called within a poll before each predicted step, and again after a correction, so
 * it must keep no state. `world` has this tick's input applied, and all that the rules have issued.
 * It and `game` are valid for this call. Of the client's own functions, only pawl_client_status
 * works here. It must return, and not throw or longjmp. */
typedef void (*pawl_rules_callback)(void* context, pawl_game* game, pawl_world* world,
                                    uint64_t tick);

/* Start from pawl_default_options. Null text is the same as empty text. docs/sdk.md gives the
 * meaning and the default of each. */
typedef struct pawl_options {
    const char* room;
    const char* ticket;
    const char* player;
    /* For a viewer: JSON, as for pawl_client_set_view. */
    const char* view;
    /* A new file for a replica to record its own journal in. */
    const char* journal_file;
    const char* tls_ca_file;
    const char* tls_server_name;
    pawl_tick_callback on_tick;
    void* on_tick_context;
    int64_t reconnect_for_micros;
    int64_t connect_timeout_micros;
    uint64_t max_queued_commands;
    uint64_t max_queued_bytes;
    int32_t feed;
    int32_t role;
    uint32_t team;
    /* Setting either of the two tls_ strings also turns TLS on. */
    pawl_bool tls;
    pawl_bool predict;
    uint32_t rollback_ticks;
    uint32_t min_input_delay_ticks;
    uint32_t max_input_delay_ticks;
    uint32_t max_predicted_ticks;
    uint32_t max_ticks_per_poll;
    pawl_bool keep_poses;
    pawl_bool finish_input_on_poll;
    /* The rest are for `predict`. A callback takes the place of the room's Lua rules. */
    pawl_rules_callback before_step;
    void* before_step_context;
    float smoothing_ticks;
    float snap_meters;
    pawl_bool room_rules;
    uint32_t reserved;
    /* Use TCP alone, with no datagram lane beside it. */
    pawl_bool no_lane;
    uint32_t reserved_2;
    /* From 1 to 20: pawl_client_set_aim rounds to this many binary places. 0 leaves it exact. */
    uint32_t aim_fraction_bits;
    /* A replica gets each tick at once, even after a second with no commands. */
    pawl_bool no_idle_batches;
} pawl_options;

PAWL_API pawl_code pawl_default_options(pawl_options* options, size_t size);

/* `address` is "host", "host:port" or "[IPv6]:port". Connecting begins with the first poll. Null
 * options are the defaults. An option that this library is too old for gives PAWL_WRONG_VERSION,
 * unless it is zero. */
PAWL_API pawl_code pawl_client_create(const char* address, const pawl_options* options, size_t size,
                                      pawl_client** client);
/* Says goodbye, if the socket will take it at once, and frees the client. Null is allowed. */
PAWL_API pawl_code pawl_client_destroy(pawl_client* client);
/* Leaves at the next poll, which gives PAWL_IO to the commands that are still unanswered. */
PAWL_API pawl_code pawl_client_close(pawl_client* client);
/* For every later connection: renew a ticket before it expires. */
PAWL_API pawl_code pawl_client_set_ticket(pawl_client* client, const char* ticket);
/* Changes the fields that it names, as in {"rate_hertz": 30, "poses": {"lower": [-20, 0]}}. */
PAWL_API pawl_code pawl_client_set_view(pawl_client* client, const char* json);

enum {
    PAWL_PHASE_CONNECTING = 0,
    PAWL_PHASE_LOADING = 1,
    PAWL_PHASE_CATCHING_UP = 2,
    PAWL_PHASE_LIVE = 3,
    PAWL_PHASE_CLOSED = 4
};
enum { PAWL_PACING_REAL_TIME = 0, PAWL_PACING_LOCKSTEP = 1, PAWL_PACING_STEPPED = 2 };
enum {
    PAWL_ROOM_RUNNING = 0,
    PAWL_ROOM_PAUSED = 1,
    PAWL_ROOM_DISK_FAILED = 2,
    PAWL_ROOM_FAILED = 3
};

typedef struct pawl_status {
    int32_t phase;
    /* These are known from the first PAWL_NOTICE_CONNECTED on. A spectator's player is 0. */
    uint32_t player;
    int32_t role;
    uint32_t tick_rate;
    int32_t pacing;
    int32_t room_state;
    /* From 0 to 1 while loading a snapshot, and again while catching up. */
    double progress;
    /* The last tick that a replica verified or a viewer saw. */
    uint64_t tick;
    /* The latest that the server has mentioned. */
    uint64_t room_tick;
    /* This tick and those before it will outlast a power cut on the server. */
    uint64_t durable_tick;
    /* Where a command submitted now is expected to apply, and how far that is past what is shown.
     */
    uint64_t input_tick;
    uint64_t input_delay_ticks;
    int64_t round_trip_micros;
    uint64_t queued_commands;
    uint64_t queued_bytes;
    uint64_t received_bytes;
    uint64_t rollbacks;
    uint64_t desyncs;
    /* Why the room is not running, and why recording the journal stopped. Empty if all is well. */
    const char* room_message;
    const char* journal_failure;
    /* How the shared rules last failed in prediction. Empty if they have not. */
    const char* rules_error;
    /* Datagrams carry the connection's bytes too. */
    pawl_bool lane_in_use;
    uint32_t reserved;
} pawl_status;

PAWL_API pawl_code pawl_client_status(pawl_client* client, pawl_status* status, size_t size);

/* ---- Commands ---- */

/* Queues one command, written as for `pawl send`. It applies whole or not at all, and at most once.
 * `command`, which may be null, gets the number that its reply will carry. */
PAWL_API pawl_code pawl_client_submit(pawl_client* client, const char* json, uint64_t* command);

#define PAWL_NEXT_TICK UINT64_MAX
/* The same from a FlatBuffer of the schema's Command, with no size prefix. `tick` is where to apply
 * it, or PAWL_NEXT_TICK. */
PAWL_API pawl_code pawl_client_submit_encoded(pawl_client* client, const uint8_t* bytes,
                                              size_t size, uint64_t tick, uint64_t* command);
/* For a definition that later commands refer to before its reply has come. Ids must be used in the
 * order in which they were made. It fails before the first PAWL_NOTICE_CONNECTED. */
PAWL_API pawl_code pawl_client_new_id(pawl_client* client, pawl_id* id);
/* Holds a control at a value from -1 to 1, until it is set again. */
PAWL_API pawl_code pawl_client_set_control(pawl_client* client, uint32_t channel, float value);
/* Holds or releases a button, from 0 to 15. Going down is a press, which the room counts once. */
PAWL_API pawl_code pawl_client_set_button(pawl_client* client, uint32_t button, pawl_bool down);
/* These two stay until they are set again. The data has at most 16 bytes. */
PAWL_API pawl_code pawl_client_set_aim(pawl_client* client, pawl_point aim);
PAWL_API pawl_code pawl_client_set_input_data(pawl_client* client, const uint8_t* bytes,
                                              size_t size);
/* In a lockstep room: no more commands will come for this tick or those before it. */
PAWL_API pawl_code pawl_client_finish_input(pawl_client* client, uint64_t tick);

/* ---- Polling ---- */

/* Each kind sets the fields beside it. Skip a kind that you do not know. */
enum {
    /* player, resumed */
    PAWL_NOTICE_CONNECTED = 0,
    /* code, message, reason (such as "unauthorized", if the server gave one), retrying, and with
     * the reason "moved" the address that it connects to from now on. With "finished", data is the
     * match's result as JSON text, and a zero byte follows it. */
    PAWL_NOTICE_DISCONNECTED = 1,
    /* tick, reason ("join", "behind", "ahead" or "desync"). Rebuild whatever mirrors the world. */
    PAWL_NOTICE_LOADED = 2,
    /* command, tick, code, message, operation (the one refused), created, revised */
    PAWL_NOTICE_REPLY = 3,
    /* tick, event, certainty, prediction, and as the event has them: subject to speed, player,
     * its cause as reason, and a signal's name and value */
    PAWL_NOTICE_EVENT = 4,
    /* tick, player, channel, data */
    PAWL_NOTICE_MESSAGE = 5,
    /* tick, entity, subject, removed, and the name and tag of what was removed */
    PAWL_NOTICE_CHANGE = 6,
    /* tick, server_hash, replica_hash, and the first difference as name and field, if it is known
     */
    PAWL_NOTICE_DESYNC = 7
};
enum {
    PAWL_EVENT_JOINT_BREAK = 0,
    PAWL_EVENT_BELT_BREAK = 1,
    PAWL_EVENT_CONTACT_BEGIN = 2,
    PAWL_EVENT_CONTACT_END = 3,
    PAWL_EVENT_SENSOR_BEGIN = 4,
    PAWL_EVENT_SENSOR_END = 5,
    PAWL_EVENT_HIT = 6,
    PAWL_EVENT_SWITCH_ON = 7,
    PAWL_EVENT_SWITCH_OFF = 8,
    PAWL_EVENT_PLAYER_JOIN = 9,
    PAWL_EVENT_PLAYER_LEAVE = 10,
    PAWL_EVENT_BODY_DISABLED = 11,
    PAWL_EVENT_SPAWN = 12,
    PAWL_EVENT_SIGNAL = 13,
    PAWL_EVENT_JUMP = 14,
    PAWL_EVENT_LAND = 15
};
/* A predicted event comes once more, as confirmed or as cancelled, with the same `prediction`. */
enum { PAWL_PREDICTED = 0, PAWL_CONFIRMED = 1, PAWL_CANCELLED = 2 };
enum { PAWL_ENTITY_BODY = 0, PAWL_ENTITY_JOINT = 1, PAWL_ENTITY_PART = 2, PAWL_ENTITY_LINK = 3 };

/* The fields that a kind does not set are zero, or empty text. */
typedef struct pawl_notice {
    int32_t kind;
    pawl_code code;
    uint64_t tick;
    uint64_t command;
    uint64_t prediction;
    uint64_t server_hash, replica_hash;
    const char* message;
    const char* reason;
    const char* name;
    const char* field;
    const char* address;
    const pawl_id* created;
    size_t created_count;
    const uint8_t* data;
    size_t data_size;
    pawl_id subject, body_a, body_b;
    uint32_t shape_a, shape_b;
    pawl_point point;
    pawl_vec2 normal;
    float force, torque, speed;
    int32_t event;
    int32_t certainty;
    int32_t entity;
    uint32_t player;
    uint32_t channel;
    uint32_t operation;
    pawl_bool resumed, retrying, revised, removed;
    uint32_t reserved;
    const char* tag;
    double value;
} pawl_notice;

/* Sends what was submitted, takes in what has come, and gives the news in order. It never waits. */
PAWL_API pawl_code pawl_client_poll(pawl_client* client, size_t item_size,
                                    const pawl_notice** notices, size_t* count);
/* For a program with no frame loop: sleeps until there may be something to poll for. */
PAWL_API pawl_code pawl_client_wait(pawl_client* client, int64_t timeout_micros);

/* ---- Drawing ---- */

typedef struct pawl_pose {
    pawl_id body;
    pawl_point position;
    double angle;
    pawl_bool awake;
    uint32_t reserved;
} pawl_pose;

/* By id, and interpolated to the time of the last poll. */
PAWL_API pawl_code pawl_client_poses(pawl_client* client, size_t item_size, const pawl_pose** poses,
                                     size_t* count);

/* ---- Reading the world ---- */

/* The world at the last verified tick, and the same some ticks on, with this client's own commands.
 * Without prediction they are equal. Both handles last as long as the client, and show the present
 * world: while a replica has none, as before PAWL_NOTICE_LOADED, reading gives PAWL_NOT_FOUND. */
PAWL_API pawl_world* pawl_client_confirmed(pawl_client* client);
PAWL_API pawl_world* pawl_client_predicted(pawl_client* client);

enum {
    PAWL_SHAPE_CIRCLE = 0,
    PAWL_SHAPE_BOX = 1,
    PAWL_SHAPE_POLYGON = 2,
    PAWL_SHAPE_CAPSULE = 3,
    PAWL_SHAPE_SEGMENT = 4,
    PAWL_SHAPE_CHAIN = 5
};

/* In its body's frame, with the fields of docs/shapes.md. A box reads back as a polygon. */
typedef struct pawl_shape {
    const pawl_vec2* vertices;
    size_t vertex_count;
    int32_t type;
    /* As in events and queries. A viewer is not told, and counts from 0. */
    uint32_t number;
    pawl_vec2 center, half_extents, a, b;
    float radius, angle;
    pawl_bool loop, sensor;
    uint32_t category, mask;
    pawl_bool one_way, two_sided;
} pawl_shape;

enum {
    PAWL_JOINT_DISTANCE = 0,
    PAWL_JOINT_REVOLUTE = 1,
    PAWL_JOINT_PRISMATIC = 2,
    PAWL_JOINT_WELD = 3,
    PAWL_JOINT_WHEEL = 4,
    PAWL_JOINT_MOTOR = 5,
    PAWL_JOINT_MOUSE = 6,
    PAWL_JOINT_FILTER = 7,
    PAWL_JOINT_GEAR = 8,
    PAWL_JOINT_PULLEY = 9,
    PAWL_JOINT_RATCHET = 10,
    PAWL_JOINT_LINE = 11
};

typedef struct pawl_joint {
    /* A is zero for the fixed world. */
    pawl_id body_a, body_b;
    /* Each in its body's frame. */
    pawl_point anchor_a, anchor_b;
    int32_t type;
    uint32_t owner;
    /* Magnitudes. A viewer has the loads if its view asks for them, and never the separations. */
    float force, torque, linear_separation, angular_separation;
    pawl_bool attachment;
    uint32_t reserved;
} pawl_joint;

typedef struct pawl_player {
    const char* name;
    uint32_t id;
    uint32_t team;
    int32_t role;
    pawl_bool present;
    /* A bit for each button that is held, and for each with a press in this tick. A viewer is not
     * told these or the fields below. */
    uint32_t buttons, pressed;
    pawl_point aim;
    const uint8_t* input_data;
    size_t input_data_size;
    /* 16 of them. */
    const float* controls;
} pawl_player;

enum {
    PAWL_DATUM_NONE = 0,
    PAWL_DATUM_BOOLEAN = 1,
    PAWL_DATUM_INTEGER = 2,
    PAWL_DATUM_REAL = 3,
    PAWL_DATUM_TEXT = 4,
    PAWL_DATUM_ID = 5
};

/* A named value on a body or joint. The values of the other types are zero, or empty text. */
typedef struct pawl_datum {
    const char* key;
    const char* text;
    int64_t integer;
    double real;
    pawl_id id;
    int32_t type;
    pawl_bool boolean;
} pawl_datum;

/* These work for a viewer too. `entity` is a PAWL_ENTITY_ constant. */
PAWL_API pawl_code pawl_world_list(pawl_world* world, int32_t entity, const pawl_id** ids,
                                   size_t* count);
PAWL_API pawl_code pawl_world_find(pawl_world* world, int32_t entity, const char* name,
                                   pawl_id* id);
/* Empty if it has none, or is not there. */
PAWL_API pawl_code pawl_world_name(pawl_world* world, pawl_id id, const char** name);
PAWL_API pawl_code pawl_world_tag(pawl_world* world, pawl_id id, const char** tag);
/* All the values on a body or joint, by key; or one, which is PAWL_DATUM_NONE if it is not set. */
PAWL_API pawl_code pawl_world_data(pawl_world* world, pawl_id id, size_t item_size,
                                   const pawl_datum** data, size_t* count);
PAWL_API pawl_code pawl_world_datum(pawl_world* world, pawl_id id, const char* key,
                                    pawl_datum* datum, size_t size);
/* These two are ordered by id. */
PAWL_API pawl_code pawl_world_bodies_tagged(pawl_world* world, const char* tag, const pawl_id** ids,
                                            size_t* count);
PAWL_API pawl_code pawl_world_joints_of(pawl_world* world, pawl_id body, const pawl_id** ids,
                                        size_t* count);
PAWL_API pawl_code pawl_world_shapes(pawl_world* world, pawl_id body, size_t item_size,
                                     const pawl_shape** shapes, size_t* count);
PAWL_API pawl_code pawl_world_joint(pawl_world* world, pawl_id id, pawl_joint* joint, size_t size);
/* Every setting of a body, joint, part or link, as the JSON of docs/scenes.md. */
PAWL_API pawl_code pawl_world_definition(pawl_world* world, int32_t entity, pawl_id id,
                                         const char** json);
PAWL_API pawl_code pawl_world_players(pawl_world* world, size_t item_size,
                                      const pawl_player** players, size_t* count);
/* The game state. A key that is not set has no bytes. */
PAWL_API pawl_code pawl_world_keys(pawl_world* world, const char* const** keys, size_t* count);
PAWL_API pawl_code pawl_world_value(pawl_world* world, const char* key, const uint8_t** bytes,
                                    size_t* size);

typedef struct pawl_entity {
    const char* name;
    const char* tag;
    /* A PAWL_ENTITY_ constant; and a PAWL_BODY_ or PAWL_JOINT_ constant. */
    int32_t entity, type;
    uint32_t owner;
    uint32_t reserved;
} pawl_entity;

/* What a body or joint is, in one call, as for choosing what to draw when it appears. */
PAWL_API pawl_code pawl_world_entity(pawl_world* world, pawl_id id, pawl_entity* entity,
                                     size_t size);

/* The rest need a whole world, and give PAWL_MISUSE for a viewer's. */

typedef struct pawl_world_info {
    uint64_t tick;
    uint64_t seed;
    pawl_vec2 gravity;
    uint32_t tick_rate, substeps;
    uint32_t bodies, awake_bodies, joints, contacts;
} pawl_world_info;

PAWL_API pawl_code pawl_world_status(pawl_world* world, pawl_world_info* info, size_t size);
/* Of every body, by id, at the world's tick. */
PAWL_API pawl_code pawl_world_poses(pawl_world* world, size_t item_size, const pawl_pose** poses,
                                    size_t* count);
/* A point of the world in a body's own frame, and the reverse, with the same bits everywhere. */
PAWL_API pawl_code pawl_world_local_point(pawl_world* world, pawl_id body, pawl_point point,
                                          pawl_point* local);
PAWL_API pawl_code pawl_world_world_point(pawl_world* world, pawl_id body, pawl_point local,
                                          pawl_point* point);

enum { PAWL_BODY_DYNAMIC = 0, PAWL_BODY_STATIC = 1, PAWL_BODY_KINEMATIC = 2 };

typedef struct pawl_body {
    /* Of its origin. The angle never wraps. */
    pawl_point position;
    double angle;
    pawl_vec2 velocity, center_of_mass;
    float spin, mass, inertia;
    int32_t type;
    uint32_t owner;
    pawl_bool awake;
    /* Out of the simulation, by a command or for its owner's budget. */
    pawl_bool disabled;
    uint32_t reserved;
    /* The share of its area that is in a fluid. */
    float submerged;
    uint32_t reserved_2;
} pawl_body;

/* A belt's way around one pulley: an arc from `arrive` to `depart`, then straight to the next. */
typedef struct pawl_belt_arc {
    pawl_id part;
    pawl_point center, arrive, depart;
    float radius;
    pawl_bool clockwise;
} pawl_belt_arc;

/* The hash covers all state, and is the server's at the same tick. */
PAWL_API pawl_code pawl_world_hash(pawl_world* world, uint64_t* tick, uint64_t* hash);
PAWL_API pawl_code pawl_world_body(pawl_world* world, pawl_id id, pawl_body* body, size_t size);
PAWL_API pawl_code pawl_world_belt(pawl_world* world, pawl_id link, size_t item_size,
                                   const pawl_belt_arc** arcs, size_t* count);
/* The assembly around a body, as the "blueprint" of a place_blueprint command. */
PAWL_API pawl_code pawl_world_blueprint(pawl_world* world, pawl_id body, const char** json);
/* What players may build, as the "rules" of a set_build_rules command, or "null" for anything. */
PAWL_API pawl_code pawl_world_build_rules(pawl_world* world, const char** json);

/* ---- Queries ---- */

/* A null filter takes every shape but sensors. */
typedef struct pawl_filter {
    /* Meets each shape's category. */
    uint32_t mask;
    pawl_bool sensors;
    pawl_id ignore_body;
} pawl_filter;

/* An overlap sets only the body and the shape. */
typedef struct pawl_hit {
    pawl_id body;
    uint32_t shape;
    /* How much of the translation was travelled. */
    float fraction;
    pawl_point point;
    /* Out of the shape that was hit. */
    pawl_vec2 normal;
    /* If `shape` is above PAWL_TILE_SHAPES. */
    uint32_t cell_x, cell_y;
} pawl_hit;

/* Two shapes that touched in the last step, as one of their bodies sees them. */
typedef struct pawl_contact {
    pawl_id other;
    uint32_t shape, other_shape;
    pawl_point point;
    /* In the world, pointing at this body. */
    pawl_vec2 normal;
    /* The gap now, which is negative for an overlap, and the push along the normal over a step. */
    float separation, impulse;
    pawl_bool sensor;
    uint32_t reserved;
    /* If `other_shape` is above PAWL_TILE_SHAPES. */
    uint32_t cell_x, cell_y;
} pawl_contact;

/* The shape number of a tile of kind k is this plus k. */
#define PAWL_TILE_SHAPES 0x40000000u

typedef struct pawl_tile_map {
    pawl_vec2 tile_size;
    uint32_t width, height, kinds;
    uint32_t reserved;
} pawl_tile_map;

typedef struct pawl_tile {
    /* Of the cell, in the world. */
    pawl_point center;
    uint32_t x, y;
    /* 0 for none, and k for the map's kind k. */
    uint32_t tile;
    /* If not, the rest is zero. */
    pawl_bool inside;
} pawl_tile;

/* These four refuse a body that has no map. */
PAWL_API pawl_code pawl_world_tile_map(pawl_world* world, pawl_id body, pawl_tile_map* map,
                                       size_t size);
/* Fills the caller's width * height numbers, row by row from the lower left. Outside is 0. */
PAWL_API pawl_code pawl_world_tiles(pawl_world* world, pawl_id body, int32_t x, int32_t y,
                                    uint32_t width, uint32_t height, uint16_t* tiles);
/* Not for a viewer. */
PAWL_API pawl_code pawl_world_tile_at(pawl_world* world, pawl_id body, pawl_point point,
                                      pawl_tile* tile, size_t size);
PAWL_API pawl_code pawl_world_tile_kind(pawl_world* world, pawl_id body, uint32_t tile,
                                        const char** tag, size_t item_size, const pawl_datum** data,
                                        size_t* count);

/* By the other body, then by shapes. */
PAWL_API pawl_code pawl_world_contacts_of(pawl_world* world, pawl_id body, size_t item_size,
                                          const pawl_contact** contacts, size_t* count);

/* A character, as the last step left it. Its ground is what it stands on, or last stood on. */
typedef struct pawl_character {
    pawl_id ground;
    uint32_t ground_shape;
    /* Since it was last grounded. */
    uint32_t air_ticks;
    pawl_vec2 normal;
    /* From its origin to where it touches the ground. */
    pawl_vec2 foot;
    pawl_vec2 ground_velocity;
    float move;
    pawl_bool grounded, seated;
    uint32_t reserved;
} pawl_character;

/* PAWL_NOT_FOUND if the body is not a character. */
PAWL_API pawl_code pawl_world_character(pawl_world* world, pawl_id body, pawl_character* character,
                                        size_t size);

/* Hits are ordered by fraction, then by body and shape. */
PAWL_API pawl_code pawl_world_cast_ray(pawl_world* world, pawl_point from, pawl_vec2 translation,
                                       const pawl_filter* filter, size_t item_size,
                                       const pawl_hit** hits, size_t* count);
PAWL_API pawl_code pawl_world_cast_shape(pawl_world* world, const pawl_shape* shape,
                                         size_t shape_size, pawl_point from, double angle,
                                         pawl_vec2 translation, const pawl_filter* filter,
                                         size_t item_size, const pawl_hit** hits, size_t* count);
PAWL_API pawl_code pawl_world_overlap_point(pawl_world* world, pawl_point point,
                                            const pawl_filter* filter, size_t item_size,
                                            const pawl_hit** hits, size_t* count);
PAWL_API pawl_code pawl_world_overlap_shape(pawl_world* world, const pawl_shape* shape,
                                            size_t shape_size, pawl_point position, double angle,
                                            const pawl_filter* filter, size_t item_size,
                                            const pawl_hit** hits, size_t* count);

/* A pawl_filter that can also leave one-way shapes out. Null takes every shape but sensors. */
typedef struct pawl_query_filter {
    /* Meets each shape's category. */
    uint32_t mask;
    pawl_bool sensors;
    pawl_id ignore_body;
    pawl_bool skip_one_way;
    uint32_t reserved;
} pawl_query_filter;

/* The four queries above, with that filter. A null shape casts a ray, or overlaps a point. */
PAWL_API pawl_code pawl_world_cast(pawl_world* world, const pawl_shape* shape, size_t shape_size,
                                   pawl_point from, double angle, pawl_vec2 translation,
                                   const pawl_query_filter* filter, size_t filter_size,
                                   size_t item_size, const pawl_hit** hits, size_t* count);
PAWL_API pawl_code pawl_world_overlap(pawl_world* world, const pawl_shape* shape, size_t shape_size,
                                      pawl_point position, double angle,
                                      const pawl_query_filter* filter, size_t filter_size,
                                      size_t item_size, const pawl_hit** hits, size_t* count);

/* A zero takes the default. */
typedef struct pawl_slide_options {
    pawl_vec2 velocity;
    /* [0.005] The gap that the shape keeps, from 0.002 to 1. */
    float skin;
    /* [8] Up to 32. */
    uint32_t max_passes;
    pawl_bool skip_one_way;
    uint32_t reserved;
} pawl_slide_options;

typedef struct pawl_slide {
    pawl_point position;
    /* That of the options, without what goes into the surfaces that ended the move. */
    pawl_vec2 velocity;
    uint32_t passes;
    /* It found no room, and still overlaps something. */
    pawl_bool stuck;
} pawl_slide;

typedef struct pawl_touch {
    pawl_id body;
    uint32_t shape;
    /* The shape is still against it where the slide ends. */
    pawl_bool at_end;
    pawl_point point;
    /* Out of the surface. */
    pawl_vec2 normal;
} pawl_touch;

/* Moves a shape that is no chain, sliding along what it meets. The options may be null. Touches are
 * in the order in which they were met. */
PAWL_API pawl_code pawl_world_slide_shape(pawl_world* world, const pawl_shape* shape,
                                          size_t shape_size, pawl_point from, double angle,
                                          pawl_vec2 translation, const pawl_filter* filter,
                                          const pawl_slide_options* options, size_t options_size,
                                          pawl_slide* slide, size_t slide_size, size_t item_size,
                                          const pawl_touch** touches, size_t* count);

/* ---- Shared rules ---- */

/* These work only within before_step, and give PAWL_MISUSE at any other time. */

/* The events of the last step, and the messages that were posted in this tick. */
PAWL_API pawl_code pawl_game_events(pawl_game* game, size_t item_size, const pawl_notice** events,
                                    size_t* count);
PAWL_API pawl_code pawl_game_messages(pawl_game* game, size_t item_size,
                                      const pawl_notice** messages, size_t* count);
/* Applies a command at once, as the host, whole or not at all. If the world refuses it, this gives
 * the refusal's code. Each definition that has no id gets its owner's next spawn id. `created`,
 * which may be null, gets the id of the first, or zero. A tick takes at most 4,096 operations. */
PAWL_API pawl_code pawl_game_command(pawl_game* game, const char* json, pawl_id* created);
/* The next spawn id of a player, or of the host, which is 0. It is the same on the server. */
PAWL_API pawl_code pawl_game_new_id(pawl_game* game, uint32_t owner, pawl_id* id);
/* From 0 up to 1. The stream follows from the world's `seed` and the tick. */
PAWL_API pawl_code pawl_game_random(pawl_game* game, double* number);
/* Makes `message` the status's rules_error once the callback returns. Its commands stand. */
PAWL_API pawl_code pawl_game_fail(pawl_game* game, const char* message);
/* A line for the server's log, as Lua's `print`. A tick keeps its first 16. */
PAWL_API pawl_code pawl_game_log(pawl_game* game, const char* line);
/* A client's prediction ignores these two. `reason` may be null. `result` is JSON of at most
 * 64 KiB, and makes this tick the match's last. */
PAWL_API pawl_code pawl_game_kick(pawl_game* game, uint32_t player, const char* reason,
                                  pawl_bool ban);
PAWL_API pawl_code pawl_game_finish(pawl_game* game, const char* result);

#ifdef __cplusplus
}
#endif

#endif

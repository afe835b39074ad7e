/* The server of `pawl serve`, inside your own process. It is in the library pawl_server_c, for Unix
 * only, which needs the pawl_c of the same build. A program that loads libraries by hand must load
 * pawl_c first. docs/c-hosting.md is the guide, and the rules at the top of pawl.h hold, but that:
 *
 * - Any threads may call these functions at once, except for pawl_server_destroy.
 * - What a result points to is valid until the same thread next calls the same function.
 *
 * The server runs on threads of its own, and needs no polling. Its callbacks run on these:
 *
 * - `before_step` and `veto` run on the room threads. One room makes one call at a time, though not
 *   always on the same thread. DIFFERENT ROOMS CALL AT ONCE, with the same context, and each with
 *   its own game and world. They hold up their room, so they must not block.
 * - `log` runs on any thread, the caller's too, and on several at once.
 * - All may run before pawl_server_create returns, and none after pawl_server_destroy has.
 * - In them, the functions that take a pawl_server give PAWL_MISUSE, since they wait for rooms.
 *
 * It leaves the process's signal handlers alone. It raises the soft limit on open files. */
#ifndef PAWL_SERVER_H
#define PAWL_SERVER_H

#include "pawl/rooms.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pawl_server pawl_server;

/* Start from pawl_default_server_options. Null text is the same as empty text, and takes the
 * default. docs/server.md explains each under its flag. */
typedef struct pawl_server_options {
    /* ["127.0.0.1"] Where both ports listen. Any but loopback needs `secret` or `insecure`. */
    const char* host;
    /* ["pawl-data"] Holds each room's journal. Every room in it is resumed. */
    const char* data_folder;
    /* [no room] The JSON text of a scene, and its file's name for messages. It becomes the room
     * "main", unless the data folder has one. */
    const char* scene;
    const char* scene_name;
    /* [none] The source of Lua rules, and its file's name: for "main", and for new rooms that are
     * given none. */
    const char* rules;
    const char* rules_name;
    /* [{}] A JSON object for the `start` of the Lua rules of "main". */
    const char* game_settings;
    /* [none, and every client may be an admin] At least 32 bytes. Clients then need tickets. */
    const char* secret;
    /* [the secret] For the admin API. */
    const char* admin_token;
    /* [none] Paths of PEM files. With them, both ports speak only TLS. */
    const char* tls_certificate;
    const char* tls_key;
    /* [none] Web pages that may connect, with spaces between: "https://game.example", or "*". */
    const char* allowed_origins;
    /* [none] Shared rules for every room that has no Lua rules; giving `rules` too is an error. A
     * room calls it once for each tick. Give the same function to each predicting client. After
     * pawl_game_fail that room pauses, until pawl_server_set_paused resumes it. */
    pawl_rules_callback before_step;
    void* before_step_context;
    /* [none] */
    pawl_veto_callback veto;
    void* veto_context;
    /* [to standard error] */
    pawl_log_callback log;
    void* log_context;
    /* [PAWL_LOG_INFO] The least that is logged. */
    int32_t log_level;
    /* [7400 and 7401] For clients, and for the admin API and viewer. 0 picks a free port. */
    uint32_t port;
    uint32_t http_port;
    /* [0, for twice the processors] The room threads, at most 1,024. */
    uint32_t threads;
    /* As in pawl_room_options, for "main". Rooms that the admin API creates with no settings take
     * `pacing` and `paused` too. */
    uint32_t tick_rate;
    int32_t pacing;
    pawl_bool paused;
    /* [0] Allows a host other than loopback with no secret. */
    pawl_bool insecure;
    /* [0] Opens no UDP port for datagram lanes. */
    pawl_bool no_lane;
    /* [2,048 and 4,096] */
    uint32_t max_rooms;
    uint32_t max_connections;
    /* [0, for never] A room that has had no client for this long is closed. */
    uint32_t close_empty_millis;
} pawl_server_options;

PAWL_API pawl_code pawl_default_server_options(pawl_server_options* options, size_t size);

/* Locks the data folder, resumes its rooms and starts serving. Null options are the defaults. It
 * gives PAWL_WRONG_VERSION if the pawl_c that is loaded is of another build. */
PAWL_API pawl_code pawl_server_create(const pawl_server_options* options, size_t size,
                                      pawl_server** server);
/* Finishes each room's tick, syncs its journal and says goodbye to its clients. It gives PAWL_IO if
 * a journal could not be synced, or a room is stuck. After it, calls about rooms give PAWL_MISUSE.
 */
PAWL_API pawl_code pawl_server_stop(pawl_server* server);
/* Stops it if need be, waits for all its threads and frees it. No other call on it may be running.
 * Null is allowed. */
PAWL_API pawl_code pawl_server_destroy(pawl_server* server);

/* The ports in use. Any of the three may be null. `lane_port` is 0 if there is no lane. */
PAWL_API pawl_code pawl_server_ports(pawl_server* server, uint32_t* port, uint32_t* http_port,
                                     uint32_t* lane_port);

/* ---- Rooms ---- */

/* Those that name a room give PAWL_NOT_FOUND if it is not there. A null name is "main". */

/* Start from pawl_default_room_options. */
typedef struct pawl_room_options {
    /* [an empty world] The JSON text of a scene, and its file's name for messages. */
    const char* scene;
    const char* scene_name;
    /* [the server's rules] The source of Lua rules, and its file's name. */
    const char* rules;
    const char* rules_name;
    /* [{}] A JSON object for the `start` of the Lua rules. */
    const char* game_settings;
    /* [0, which keeps the scene's] Ticks a second. */
    uint32_t tick_rate;
    /* [PAWL_PACING_REAL_TIME] */
    int32_t pacing;
    /* [0] It starts paused. */
    pawl_bool paused;
    uint32_t reserved;
} pawl_room_options;

PAWL_API pawl_code pawl_default_room_options(pawl_room_options* options, size_t size);

/* A name is 1 to 64 letters, digits, `-` and `_`. Null options are the defaults. */
PAWL_API pawl_code pawl_server_create_room(pawl_server* server, const char* room,
                                           const pawl_room_options* options, size_t size);
/* Its journal moves to `.closed` in the data folder, or with `purge` is deleted. */
PAWL_API pawl_code pawl_server_close_room(pawl_server* server, const char* room, pawl_bool purge);

/* These two never wait for a room. The list is ordered by name. */
PAWL_API pawl_code pawl_server_rooms(pawl_server* server, size_t item_size,
                                     const pawl_room_status** rooms, size_t* count);
PAWL_API pawl_code pawl_server_status(pawl_server* server, const char* room,
                                      pawl_room_status* status, size_t size);
/* Calls `read` once with a copy of the room's world, on this thread, before it returns. The room
 * goes on meanwhile. */
PAWL_API pawl_code pawl_server_read(pawl_server* server, const char* room, pawl_read_callback read,
                                    void* context);

/* Resuming also restarts rules that have failed. */
PAWL_API pawl_code pawl_server_set_paused(pawl_server* server, const char* room, pawl_bool paused);
/* For a paused or stepped room, up to 1,000,000 ticks. It returns once they are in the journal. */
PAWL_API pawl_code pawl_server_step(pawl_server* server, const char* room, uint32_t ticks);
/* Replaces a room's Lua rules, and goes on if they had failed. Empty text removes them. If they do
 * not load, the old ones stay. `name` may be null. */
PAWL_API pawl_code pawl_server_set_rules(pawl_server* server, const char* room, const char* source,
                                         const char* name);
/* By the player's name. `reason` may be null. A ban refuses every later ticket for that name. */
PAWL_API pawl_code pawl_server_kick(pawl_server* server, const char* room, const char* player,
                                    const char* reason, pawl_bool ban);

/* Queues a copy of the batch as one command of the host's, for `tick` or PAWL_NEXT_TICK, and does
 * not wait. `command`, which may be null, gets the number that its reply will carry. */
PAWL_API pawl_code pawl_server_submit(pawl_server* server, const char* room,
                                      const struct pawl_batch* batch, uint64_t tick,
                                      uint64_t* command);
/* Takes the replies that have come since the last call, from all rooms. Each is a
 * PAWL_NOTICE_REPLY, whose code is PAWL_IO if its room ended first. */
PAWL_API pawl_code pawl_server_replies(pawl_server* server, size_t item_size,
                                       const pawl_notice** replies, size_t* count);

/* ---- Tickets ---- */

/* Start from pawl_default_ticket_options. */
typedef struct pawl_ticket_options {
    /* ["main"] */
    const char* room;
    /* Only a spectator may have no name. */
    const char* player;
    /* [3,600] From 1 second to 10 years. It is checked only as a client connects. */
    int64_t valid_seconds;
    /* [0] */
    uint32_t team;
    /* [PAWL_ROLE_PLAYER] The highest that the client may take. */
    int32_t role;
} pawl_ticket_options;

PAWL_API pawl_code pawl_default_ticket_options(pawl_ticket_options* options, size_t size);
/* A ticket for the servers that have this secret. It needs no running server. */
PAWL_API pawl_code pawl_sign_ticket(const char* secret, const pawl_ticket_options* options,
                                    size_t size, const char** ticket);

#ifdef __cplusplus
}
#endif

#endif

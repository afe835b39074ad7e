/* A real room in the game's own process, with no socket and no thread. Its clients are ordinary
 * pawl_clients, so a game's code is the same online and off. docs/c-hosting.md is the guide.
 *
 * - Polling any of its clients runs the room up to the present. With no polls it stands still, and
 *   of a gap between two polls only the first 100 ms count, so a stall causes no burst of ticks.
 * - One thread at a time may use a room and all of its clients.
 * - The room's callbacks run on that thread, within pawl_client_poll, pawl_client_destroy and the
 *   functions below. In them, those functions and polling its clients give PAWL_MISUSE.
 * - The room and its clients may be destroyed in any order. No callback of the room's runs after
 *   pawl_offline_destroy has returned. */
#ifndef PAWL_OFFLINE_H
#define PAWL_OFFLINE_H

#include "pawl/rooms.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pawl_offline pawl_offline;

/* Start from pawl_default_offline_options. Null text is the same as empty text. */
typedef struct pawl_offline_options {
    /* [an empty world] The JSON text of a scene, and its file's name for messages. */
    const char* scene;
    const char* scene_name;
    /* [none] The source of Lua rules, and its file's name. Predicting clients run them too. */
    const char* rules;
    const char* rules_name;
    /* [{}] A JSON object for the `start` of the Lua rules. */
    const char* game_settings;
    /* [none] A new file to record the room's journal in, for `pawl replay`. */
    const char* journal_file;
    /* [none] Shared rules, in place of `rules`; giving both is an error. The room calls it once
     * for each tick. Give the same function to each predicting client. After pawl_game_fail the
     * room pauses, until pawl_offline_set_paused resumes it. */
    pawl_rules_callback before_step;
    void* before_step_context;
    /* [none] */
    pawl_veto_callback veto;
    void* veto_context;
    /* [none, and nothing is logged] What Lua rules print comes at PAWL_LOG_INFO. */
    pawl_log_callback log;
    void* log_context;
    /* [PAWL_LOG_INFO] The least that is logged. */
    int32_t log_level;
    /* [0, which keeps the scene's] Ticks a second. */
    uint32_t tick_rate;
    /* [0] It starts paused. */
    pawl_bool paused;
    /* [0] Time passes only by pawl_offline_advance, for the room and for its clients. */
    pawl_bool manual_clock;
} pawl_offline_options;

PAWL_API pawl_code pawl_default_offline_options(pawl_offline_options* options, size_t size);

/* Null options are the defaults. The room's name is "main". */
PAWL_API pawl_code pawl_offline_create(const pawl_offline_options* options, size_t size,
                                       pawl_offline** room);
/* Ends the journal and frees the room. Each of its clients stays valid, and at its next poll gets
 * the last ticks and PAWL_NOTICE_DISCONNECTED with the reason "room_closed". Null is allowed. */
PAWL_API pawl_code pawl_offline_destroy(pawl_offline* room);

/* Like pawl_client_create. Call it once for each player at this screen, and free each client with
 * pawl_client_destroy. It joins within its first poll. As on a server with no secret, it is an
 * admin unless `role` says less. `room`, `ticket` and the options of TLS and the lane are ignored.
 */
PAWL_API pawl_code pawl_offline_join(pawl_offline* room, const pawl_options* options, size_t size,
                                     pawl_client** client);

/* Time that is spent paused is not made up for. Resuming also restarts rules that have failed. */
PAWL_API pawl_code pawl_offline_set_paused(pawl_offline* room, pawl_bool paused);
/* Takes up to 1,000,000 ticks of a paused room at once; PAWL_MISUSE if it is running. A client's
 * input reaches the room when that client is polled, so poll, step, and poll again to see the
 * result. If the rules fail or finish the match, it stops at that tick, which the status shows. */
PAWL_API pawl_code pawl_offline_step(pawl_offline* room, uint32_t ticks);
/* Lets from 0 to 10 seconds pass, and takes the ticks that come due. It needs `manual_clock`. Call
 * it with each frame's time before polling: for slow motion, or for a test that repeats exactly. */
PAWL_API pawl_code pawl_offline_advance(pawl_offline* room, int64_t micros);
/* Replaces the Lua rules, and goes on if they had failed. Empty text removes them. If they do not
 * load, the old ones stay. `name` may be null. */
PAWL_API pawl_code pawl_offline_set_rules(pawl_offline* room, const char* source, const char* name);

/* Queues a copy of the batch as one command of the host's, for `tick` or PAWL_NEXT_TICK. `command`,
 * which may be null, gets the number that its reply will carry. */
PAWL_API pawl_code pawl_offline_submit(pawl_offline* room, const struct pawl_batch* batch,
                                       uint64_t tick, uint64_t* command);
/* Takes the replies that have come since the last call. Each is a PAWL_NOTICE_REPLY. */
PAWL_API pawl_code pawl_offline_replies(pawl_offline* room, size_t item_size,
                                        const pawl_notice** replies, size_t* count);

PAWL_API pawl_code pawl_offline_status(pawl_offline* room, pawl_room_status* status, size_t size);
/* Calls `read` once with the room's own world, before it returns. */
PAWL_API pawl_code pawl_offline_read(pawl_offline* room, pawl_read_callback read, void* context);

#ifdef __cplusplus
}
#endif

#endif

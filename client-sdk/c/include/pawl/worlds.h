/* Worlds of your own, which you step, save and roll back with no server. Every pawl_world_ function
 * of pawl.h reads them.
 *
 * The rules of pawl.h hold, and one thread at a time may use a world. A function that changes a
 * world gives PAWL_MISUSE for one that is not your own, as a client's, a replay's and a game's are
 * not, and for any world while its rules are running.
 */
#ifndef PAWL_WORLDS_H
#define PAWL_WORLDS_H

#include "pawl/commands.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Making ---- */

/* `scene` is the text of a scene (docs/scenes.md), or null for an empty world. Its script runs as
 * the world advances. */
PAWL_API pawl_code pawl_world_create(const char* scene, pawl_world** world);
/* Copies any world but a viewer's. A copy of your own has its script, its rules and its queue. */
PAWL_API pawl_code pawl_world_clone(pawl_world* world, pawl_world** copy);
/* Null is allowed. */
PAWL_API pawl_code pawl_world_destroy(pawl_world* world);

/* The two kinds of rules replace each other, and null removes either. The callback runs once in
 * each pawl_world_advance, as docs/rules.md describes. */
PAWL_API pawl_code pawl_world_set_rules(pawl_world* world, pawl_rules_callback before_step,
                                        void* context);
/* `source` is the text of a Lua file, and `name`, which may be null, is for its errors. At tick 0
 * its `start` is called at once with `settings`, which is JSON or null, and what that issues runs
 * in the first tick. `veto` and `refuse_joiner` are never called. */
PAWL_API pawl_code pawl_world_set_lua_rules(pawl_world* world, const char* source, const char* name,
                                            const char* settings);

/* ---- Queuing for the next tick ---- */

/* These apply in order at the next pawl_world_advance, after the script's commands. At most 65,536
 * may wait. Each gets a PAWL_NOTICE_REPLY, with the world's refusal if there is one. */

/* `player` sends it, with a player's rights, or is 0 for the host, who may do anything. `command`,
 * which may be null, gets the number that its reply will carry. They count up from 1. */
PAWL_API pawl_code pawl_world_queue(pawl_world* world, const pawl_batch* batch, uint32_t player,
                                    uint64_t* command);
/* For a definition that `player` will send. Ids must be used in the order in which they were made,
 * and by the next advance. */
PAWL_API pawl_code pawl_world_new_id(pawl_world* world, uint32_t player, pawl_id* id);
/* Adds a player with the role PAWL_ROLE_PLAYER, and gives their id. `name` may be null. */
PAWL_API pawl_code pawl_world_join(pawl_world* world, const char* name, uint32_t team,
                                   uint32_t* player);
/* What they own stays theirs. */
PAWL_API pawl_code pawl_world_leave(pawl_world* world, uint32_t player);

/* A player's whole input. All zero is neutral. */
typedef struct pawl_input {
    /* The first of the 16 controls, each from -1 to 1. The rest are 0. */
    const float* controls;
    size_t control_count;
    /* At most 16 bytes. */
    const uint8_t* data;
    size_t data_size;
    pawl_point aim;
    /* A bit for each of the 16 buttons that is held. Going down is a press. */
    uint32_t buttons;
    /* More presses: those of buttons that went down and up again since the last call. */
    uint32_t presses;
} pawl_input;

/* Call it on every tick. As on a server, controls and buttons go neutral once their player has sent
 * nothing for the world's `control_timeout_ticks`, which is 30 by default. */
PAWL_API pawl_code pawl_world_set_input(pawl_world* world, uint32_t player, const pawl_input* input,
                                        size_t size);

/* ---- Stepping ---- */

/* Applies the queue, runs the rules and takes one step. If the rules fail, the step is still taken
 * with what they had issued, and this gives PAWL_INVALID with their error. */
PAWL_API pawl_code pawl_world_advance(pawl_world* world);
/* What the last step gave, as a poll would: replies, then changes, messages and confirmed events.
 * A refused command of the script or of `start` has a reply whose `command` is 0. It also works for
 * a replay's world. It is empty after a restore or a seek. */
PAWL_API pawl_code pawl_world_notices(pawl_world* world, size_t item_size,
                                      const pawl_notice** notices, size_t* count);
/* From the rules' last run: what they logged and which of their commands were refused, a line for
 * each; and the JSON with which they finished the match, or empty text. */
PAWL_API pawl_code pawl_world_rules_output(pawl_world* world, const char** log,
                                           const char** result);

/* ---- Rolling back ---- */

/* Both ways keep the world's state, the rest of its script, and the events that its rules have yet
 * to see. Neither keeps the rules or the queue: restoring leaves the first and empties the second.
 * Any world but a viewer's can be saved, except from within its rules. */

/* A copy in memory. Used again with the same world, it copies only what differs. */
typedef struct pawl_checkpoint pawl_checkpoint;

PAWL_API pawl_code pawl_checkpoint_create(pawl_checkpoint** checkpoint);
/* Null is allowed. */
PAWL_API pawl_code pawl_checkpoint_destroy(pawl_checkpoint* checkpoint);
PAWL_API pawl_code pawl_world_save_checkpoint(pawl_world* world, pawl_checkpoint* checkpoint);
/* It may be of any world. One that nothing was saved in gives PAWL_MISUSE. */
PAWL_API pawl_code pawl_world_restore_checkpoint(pawl_world* world,
                                                 const pawl_checkpoint* checkpoint);

/* Compressed, checksummed and portable, for a file or the network. */
PAWL_API pawl_code pawl_world_save(pawl_world* world, const uint8_t** bytes, size_t* size);
/* Takes those bytes, or a snapshot file's. If they are damaged, the world stays as it was. */
PAWL_API pawl_code pawl_world_restore(pawl_world* world, const uint8_t* bytes, size_t size);

#ifdef __cplusplus
}
#endif

#endif

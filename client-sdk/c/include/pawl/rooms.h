/* What the two ways to host a room have in common: pawl/offline.h and pawl/server.h.
 * docs/c-hosting.md is the guide, and the rules at the top of pawl.h hold here too.
 *
 * Every callback must return, and not throw or longjmp. What it is given is valid for that call. */
#ifndef PAWL_ROOMS_H
#define PAWL_ROOMS_H

#include "pawl/pawl.h"

#ifdef __cplusplus
extern "C" {
#endif

/* From pawl/commands.h. */
struct pawl_batch;

enum { PAWL_LOG_DEBUG = 0, PAWL_LOG_INFO = 1, PAWL_LOG_WARNING = 2, PAWL_LOG_ERROR = 3 };

/* `line` has no newline, and no control characters. */
typedef void (*pawl_log_callback)(void* context, int32_t level, const char* line);

/* Sees each command of a client, other than its input, and the world before this tick's commands.
 * `json` is {"player": 1, "operations": [{"op": ...}, ...]}. Return 0 to allow it. Return 1 to
 * refuse it with PAWL_VETOED, and write why in `reason` if you like: at most `reason_size` bytes,
 * with the zero that ends them. It runs only in the room, so it may use secrets. */
typedef pawl_bool (*pawl_veto_callback)(void* context, const char* room, pawl_world* world,
                                        uint32_t player, const char* json, char* reason,
                                        size_t reason_size);

/* Is lent a room's world, for any pawl_world_ function that reads, copies or saves one. */
typedef void (*pawl_read_callback)(void* context, pawl_world* world, uint64_t tick);

typedef struct pawl_room_status {
    const char* name;
    /* Why it is not running, such as how its rules failed. Empty if it is. */
    const char* message;
    /* Once the rules have finished the match, its result as JSON text. Empty until then. */
    const char* result;
    /* Why an offline room stopped recording its journal. Empty if all is well. */
    const char* journal_failure;
    /* The last tick that its clients were told of, and its hash. */
    uint64_t tick;
    uint64_t hash;
    /* A PAWL_ROOM_ constant. */
    int32_t state;
    int32_t pacing;
    uint32_t tick_rate;
    uint32_t clients;
} pawl_room_status;

/* A host keeps this many replies that have not been taken, and then drops the oldest. */
#define PAWL_MAX_HOST_REPLIES 4096

#ifdef __cplusplus
}
#endif

#endif

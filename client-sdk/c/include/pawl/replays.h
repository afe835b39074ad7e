/* Plays back a journal (docs/replay.md), which needs neither a server nor the game's rules.
 *
 * The rules of pawl.h hold, and one thread at a time may use a replay and its world. Nothing here
 * writes to the disk.
 */
#ifndef PAWL_REPLAYS_H
#define PAWL_REPLAYS_H

#include "pawl/worlds.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pawl_replay pawl_replay;

/* `path` is a journal file, or a room's folder of segments. The replay starts at the first tick. */
PAWL_API pawl_code pawl_replay_open(const char* path, pawl_replay** replay);
/* The same from the contents of a journal file, which are copied. At most 2 GiB. */
PAWL_API pawl_code pawl_replay_open_bytes(const uint8_t* bytes, size_t size, pawl_replay** replay);
/* Null is allowed. */
PAWL_API pawl_code pawl_replay_destroy(pawl_replay* replay);

typedef struct pawl_replay_info {
    /* The range that could be read when it was opened, and where its world is now. */
    uint64_t first_tick, last_tick, tick;
    /* Empty, or why the journal ends early, with the file and offset: its last record was never
     * written in full, as after a crash, or its last segment is damaged. */
    const char* fault;
    uint32_t tick_rate;
    /* This part was recorded by this library's simulation revision, so its hashes are checked. */
    pawl_bool checkable;
} pawl_replay_info;

PAWL_API pawl_code pawl_replay_status(pawl_replay* replay, pawl_replay_info* info, size_t size);
/* It lasts as long as the replay, and shows its present tick. Read it as any world.
 * pawl_world_notices gives what the last step did, and pawl_world_clone plays on from there. */
PAWL_API pawl_world* pawl_replay_world(pawl_replay* replay);

/* Takes the next tick. At the end, `stepped` gets 0 and nothing changes. Damage gives PAWL_CORRUPT.
 * So does a hash that differs from the recorded one, but then the step is taken, and `stepped` gets
 * 1. Where the journal's writer replaced its world, there is a PAWL_NOTICE_LOADED. */
PAWL_API pawl_code pawl_replay_step(pawl_replay* replay, pawl_bool* stepped);
/* Forward or back, to that tick or the nearest one before it that the journal has, or else to the
 * first. It checks no hashes. Rebuild whatever mirrors the world. */
PAWL_API pawl_code pawl_replay_seek(pawl_replay* replay, uint64_t tick);
/* What the last step applied, as a JSON array of {"player": 1, "operations": [{"op": ...}]}. A
 * reply of pawl_world_notices has a command's place in it, from 1, as its `command`. */
PAWL_API pawl_code pawl_replay_commands(pawl_replay* replay, const char** json);

typedef struct pawl_verification {
    /* Whose hash was right, and those of another simulation revision, which cannot be checked. */
    uint64_t checked_ticks, unchecked_ticks;
    /* Where it stopped, with the two hashes there. */
    uint64_t tick, recorded_hash, replayed_hash;
} pawl_verification;

/* Simulates the whole journal, without moving the replay. At the first wrong hash or damage it
 * gives PAWL_CORRUPT, and still fills `verification`. A torn last record is no failure. */
PAWL_API pawl_code pawl_replay_verify(pawl_replay* replay, pawl_verification* verification,
                                      size_t size);

#ifdef __cplusplus
}
#endif

#endif

/* What the tests of own worlds, commands and replays share. */
#ifndef PAWL_TESTS_CHECKS_H
#define PAWL_TESTS_CHECKS_H

#include <pawl/worlds.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK_AT(condition, text, line) ((condition) ? (void)0 : failCheck(text, __FILE__, line))
#define CHECK(condition) CHECK_AT(condition, #condition, __LINE__)
#define OK(call) CHECK((call) == PAWL_OK)
/* The call gives this code, and a reason that has these words. */
#define FAILS(call, code, words) CHECK((call) == (code) && strstr(pawl_last_error(), (words)))

static inline void failCheck(const char* condition, const char* file, int line) {
    fprintf(stderr, "%s:%d: %s (last error: %s)\n", file, line, condition, pawl_last_error());
    exit(1);
}

static inline int same(const char* a, const char* b) {
    return strcmp(a, b) == 0;
}

static inline int sameId(pawl_id a, pawl_id b) {
    return a.player == b.player && a.counter == b.counter;
}

static inline uint64_t hashOf(pawl_world* world) {
    uint64_t tick, hash;
    OK(pawl_world_hash(world, &tick, &hash));
    return hash;
}

static inline uint64_t tickOf(pawl_world* world) {
    uint64_t tick, hash;
    OK(pawl_world_hash(world, &tick, &hash));
    return tick;
}

static inline pawl_id named(pawl_world* world, int32_t entity, const char* name) {
    pawl_id id;
    OK(pawl_world_find(world, entity, name, &id));
    return id;
}

static inline void advanceBy(pawl_world* world, int ticks) {
    for (int i = 0; i < ticks; ++i) OK(pawl_world_advance(world));
}

/* The last step's first notice of a kind, or null. */
static inline const pawl_notice* firstNotice(pawl_world* world, int32_t kind) {
    const pawl_notice* notices;
    size_t count;
    OK(pawl_world_notices(world, sizeof *notices, &notices, &count));
    for (size_t i = 0; i < count; ++i) {
        if (notices[i].kind == kind) return &notices[i];
    }
    return NULL;
}

/* JSON with ' for ", which reads better in C. It is valid until the next call. */
static inline const char* json(const char* text) {
    static char quoted[4096];
    CHECK(strlen(text) < sizeof quoted);
    strcpy(quoted, text);
    for (char* at = quoted; (at = strchr(at, '\'')) != NULL;) *at = '"';
    return quoted;
}

static inline uint64_t queueJson(pawl_world* world, uint32_t player, const char* text) {
    pawl_batch* batch;
    uint64_t command;
    OK(pawl_batch_create(&batch));
    OK(pawl_batch_add_json(batch, json(text)));
    OK(pawl_world_queue(world, batch, player, &command));
    OK(pawl_batch_destroy(batch));
    return command;
}

#endif

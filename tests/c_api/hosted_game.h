/* One small game, for the tests that host it offline and in an embedded server. */
#ifndef HOSTED_GAME_H
#define HOSTED_GAME_H

#include <pawl/commands.h>
#include <pawl/rooms.h>

#include "checks.h"

/* Fails the test once it has run for minutes. Every wait calls it. */
void checkPatience(void);

extern const char gameScene[];
/* The context to give with `gameRules` and `gameVeto`. */
extern int gameContext;
/* Each player gets a hero, who jumps at a press, and a wind pushes the crate on every tick. A
 * message on channel 13 makes them fail, and one on channel 99 finishes the match. */
void gameRules(void* context, pawl_game* game, pawl_world* world, uint64_t tick);
/* Refuses destroy_body, naming the room and the player. */
pawl_bool gameVeto(void* context, const char* room, pawl_world* world, uint32_t player,
                   const char* command, char* reason, size_t reasonSize);

typedef struct Player {
    pawl_client* client;
    /* If set, each verified tick is printed as "JOURNAL TICK HASH", to check against a replay. */
    const char* journal;
    pawl_status status;
    uint64_t verified;
    /* Confirmed jumps of anyone; and those of its own that it had predicted. */
    int jumps, foreseenJumps;
    int loads, replies;
    pawl_code replyCode;
    int disconnects;
    char replyMessage[256], reason[32], result[32];
} Player;

/* Clears `player`, and gives the options of a replica that predicts with `rules`, if any. */
pawl_options optionsFor(Player* player, pawl_rules_callback rules);
void pollPlayer(Player* player);
void press(Player* player);
pawl_batch* batchOf(const char* command);

typedef struct Reading {
    uint64_t tick, hash;
    size_t bodies;
} Reading;
/* A pawl_read_callback that fills a Reading. */
void readWorld(void* reading, pawl_world* world, uint64_t tick);

#endif

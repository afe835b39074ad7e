#include "hosted_game.h"

#include <inttypes.h>
#include <time.h>

enum { patience_seconds = 240, failing_channel = 13, finishing_channel = 99 };

void checkPatience(void) {
    static time_t start;
    if (start == 0) start = time(NULL);
    CHECK(difftime(time(NULL), start) < patience_seconds);
}

const char gameScene[] =
    "{\"bodies\": ["
    "{\"name\": \"floor\", \"type\": \"static\", \"position\": [0, -1],"
    " \"shapes\": [{\"type\": \"box\", \"half_extents\": [500, 1]}]},"
    "{\"name\": \"crate\", \"position\": [-5, 1],"
    " \"shapes\": [{\"type\": \"box\", \"half_extents\": [0.5, 0.5]}]}]}";

int gameContext;

static void moveHero(pawl_game* game, pawl_world* world, const pawl_player* player) {
    char name[20], command[200];
    pawl_id hero;
    snprintf(name, sizeof name, "hero%" PRIu32, player->id);
    if (pawl_world_find(world, PAWL_ENTITY_BODY, name, &hero) == PAWL_NOT_FOUND) {
        snprintf(command, sizeof command,
                 "{\"op\": \"create_body\", \"name\": \"%s\", \"position\": [%" PRIu32
                 ", 1], \"shapes\": [{\"type\": \"circle\", \"radius\": 0.4}]}",
                 name, player->id);
        OK(pawl_game_command(game, command, &hero));
    }
    if ((player->pressed & 1) == 0) return;
    snprintf(command, sizeof command,
             "{\"op\": \"apply_impulse\", \"body\": \"%s\", \"impulse\": [0, 1]}", name);
    OK(pawl_game_command(game, command, NULL));
    snprintf(command, sizeof command,
             "{\"op\": \"signal\", \"name\": \"jump\", \"player\": %" PRIu32 "}", player->id);
    OK(pawl_game_command(game, command, NULL));
}

void gameRules(void* context, pawl_game* game, pawl_world* world, uint64_t tick) {
    const pawl_player* players;
    const pawl_notice* messages;
    size_t count;
    double gust;
    char command[100];

    CHECK(context == &gameContext);
    OK(pawl_world_players(world, sizeof *players, &players, &count));
    for (size_t i = 0; i < count; ++i) {
        if (players[i].id != 0 && players[i].present) moveHero(game, world, &players[i]);
    }
    OK(pawl_game_random(game, &gust));
    snprintf(command, sizeof command,
             "{\"op\": \"apply_impulse\", \"body\": \"crate\", \"impulse\": [%g, 0]}",
             tick % 2 == 0 ? gust : -gust);
    OK(pawl_game_command(game, command, NULL));
    FAILS(pawl_game_command(game, "{\"op\": \"nothing\"}", NULL), PAWL_INVALID, "nothing");

    OK(pawl_game_messages(game, sizeof *messages, &messages, &count));
    for (size_t i = 0; i < count; ++i) {
        if (messages[i].channel == failing_channel) OK(pawl_game_fail(game, "unlucky"));
        if (messages[i].channel == finishing_channel) OK(pawl_game_finish(game, "{\"won\":1}"));
    }
}

pawl_bool gameVeto(void* context, const char* room, pawl_world* world, uint32_t player,
                   const char* command, char* reason, size_t reasonSize) {
    char start[100];
    pawl_id crate;
    CHECK(context == &gameContext);
    OK(pawl_world_find(world, PAWL_ENTITY_BODY, "crate", &crate));
    snprintf(start, sizeof start, "{\"player\": %" PRIu32 ", \"operations\": [{\"op\": ", player);
    CHECK_AT(strncmp(command, start, strlen(start)) == 0, command, __LINE__);
    CHECK(strstr(command, "set_input") == NULL);
    snprintf(reason, reasonSize, "not in %s, player %" PRIu32, room, player);
    return strstr(command, "\"destroy_body\"") != NULL;
}

static void noteTick(void* context, pawl_world* confirmed, uint64_t tick, uint64_t hash) {
    Player* player = context;
    (void)confirmed;
    ++player->verified;
    if (player->journal != NULL)
        printf("%s %" PRIu64 " %016" PRIx64 "\n", player->journal, tick, hash);
}

pawl_options optionsFor(Player* player, pawl_rules_callback rules) {
    pawl_options options;
    memset(player, 0, sizeof *player);
    OK(pawl_default_options(&options, sizeof options));
    options.predict = 1;
    options.before_step = rules;
    options.before_step_context = &gameContext;
    options.on_tick = noteTick;
    options.on_tick_context = player;
    return options;
}

static void tally(Player* player, const pawl_notice* notice) {
    CHECK(notice->kind != PAWL_NOTICE_DESYNC);
    player->loads += notice->kind == PAWL_NOTICE_LOADED;
    if (notice->kind == PAWL_NOTICE_DISCONNECTED) {
        ++player->disconnects;
        snprintf(player->reason, sizeof player->reason, "%s", notice->reason);
        if (notice->data_size > 0) {
            snprintf(player->result, sizeof player->result, "%s", (const char*)notice->data);
        }
    } else if (notice->kind == PAWL_NOTICE_REPLY) {
        ++player->replies;
        player->replyCode = notice->code;
        snprintf(player->replyMessage, sizeof player->replyMessage, "%s", notice->message);
    } else if (notice->kind == PAWL_NOTICE_EVENT && notice->certainty == PAWL_CONFIRMED &&
               strcmp(notice->name, "jump") == 0) {
        ++player->jumps;
        player->foreseenJumps += notice->prediction != 0 && notice->player == player->status.player;
    }
}

void pollPlayer(Player* player) {
    const pawl_notice* notices;
    size_t count;
    checkPatience();
    OK(pawl_client_poll(player->client, sizeof *notices, &notices, &count));
    OK(pawl_client_status(player->client, &player->status, sizeof player->status));
    for (size_t i = 0; i < count; ++i) tally(player, &notices[i]);
}

void press(Player* player) {
    OK(pawl_client_set_button(player->client, 0, 1));
    OK(pawl_client_set_button(player->client, 0, 0));
}

pawl_batch* batchOf(const char* command) {
    pawl_batch* batch;
    OK(pawl_batch_create(&batch));
    OK(pawl_batch_add_json(batch, command));
    return batch;
}

void readWorld(void* reading, pawl_world* world, uint64_t tick) {
    Reading* into = reading;
    const pawl_id* ids;
    OK(pawl_world_hash(world, &into->tick, &into->hash));
    CHECK(into->tick == tick);
    OK(pawl_world_list(world, PAWL_ENTITY_BODY, &ids, &into->bodies));
}

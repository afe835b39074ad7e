/* rules_from_c ADDRESS predicts a room that runs game.lua, with the same rules written in C. */
#include <inttypes.h>
#include <pawl/pawl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define CHECK(condition) check((condition), #condition, __LINE__)
#define OK(call) CHECK((call) == PAWL_OK)

enum { patience_seconds = 120, kept_rolls = 4096, rolls_to_compare = 20 };

static pawl_client* client;
static pawl_game* lastGame;
/* What the rules rolled, by the tick that shows it. */
static int rolls[kept_rolls];

static void check(int holds, const char* condition, int line) {
    if (holds) return;
    fprintf(stderr, "line %d: %s (last error: %s)\n", line, condition, pawl_last_error());
    exit(1);
}

static void raiseSignal(pawl_game* game, const char* name, double value) {
    char json[100];
    snprintf(json, sizeof json, "{\"op\": \"signal\", \"name\": \"%s\", \"value\": %g}", name,
             value);
    OK(pawl_game_command(game, json, NULL));
}

static void fire(pawl_game* game, pawl_world* world, uint32_t player) {
    char json[100];
    const char* tag;
    pawl_id shot;
    snprintf(
        json, sizeof json,
        "{\"op\": \"create_body\", \"tag\": \"shot\", \"type\": \"static\", \"owner\": %" PRIu32
        "}",
        player);
    OK(pawl_game_command(game, json, &shot));
    OK(pawl_world_tag(world, shot, &tag));
    CHECK(shot.player == player && strcmp(tag, "shot") == 0);
}

static void ring(pawl_game* game, pawl_id shot) {
    char json[100];
    snprintf(json, sizeof json,
             "{\"op\": \"signal\", \"name\": \"ring\", \"value\": 2.5, \"body\": [%" PRIu32
             ", %" PRIu32 "]}",
             shot.player, shot.counter);
    OK(pawl_game_command(game, json, NULL));
}

static void beforeStep(void* context, pawl_game* game, pawl_world* world, uint64_t tick) {
    const pawl_player* players;
    const pawl_notice* notices;
    size_t count;
    double share;

    CHECK(context == rolls);
    CHECK(pawl_client_set_button(client, 0, 1) == PAWL_MISUSE);
    CHECK(pawl_client_destroy(client) == PAWL_MISUSE);
    lastGame = game;

    OK(pawl_game_random(game, &share));
    const int roll = rolls[(tick + 1) % kept_rolls] = 1 + (int)(1000 * share);
    raiseSignal(game, "roll", roll);
    OK(pawl_world_players(world, sizeof *players, &players, &count));
    for (size_t i = 0; i < count; ++i) {
        if (players[i].pressed & 1) fire(game, world, players[i].id);
    }
    OK(pawl_game_events(game, sizeof *notices, &notices, &count));
    for (size_t i = 0; i < count; ++i) {
        if (notices[i].event == PAWL_EVENT_SPAWN) ring(game, notices[i].subject);
    }
    OK(pawl_game_messages(game, sizeof *notices, &notices, &count));
    for (size_t i = 0; i < count; ++i) raiseSignal(game, "echo", notices[i].channel);
}

/* How many predictions of each kind the server has confirmed. */
static int spawns, rings, echoes, equalRolls;

static void tally(const pawl_notice* notice) {
    check(notice->kind != PAWL_NOTICE_DISCONNECTED, notice->message, __LINE__);
    if (notice->kind != PAWL_NOTICE_EVENT || notice->certainty != PAWL_CONFIRMED) return;
    const int roll = rolls[notice->tick % kept_rolls];
    if (strcmp(notice->name, "roll") == 0 && roll != 0) {
        CHECK(notice->value == roll);
        ++equalRolls;
    }
    if (notice->prediction == 0) return;
    spawns += notice->event == PAWL_EVENT_SPAWN && notice->subject.counter > 0x80000000U;
    rings += strcmp(notice->name, "ring") == 0 && notice->value == 2.5;
    echoes += strcmp(notice->name, "echo") == 0 && notice->value == 7;
}

int main(int argc, char** argv) {
    pawl_options options;
    pawl_status status;
    uint64_t nextPress = 0;
    double share;
    const time_t start = time(NULL);

    CHECK(argc == 2);
    OK(pawl_default_options(&options, sizeof options));
    options.predict = 1;
    options.before_step = beforeStep;
    options.before_step_context = rolls;
    OK(pawl_client_create(argv[1], &options, sizeof options, &client));
    /* A busy machine can deliver the server's word first, so it presses until it has been ahead. */
    do {
        const pawl_notice* notices;
        size_t count;
        CHECK(difftime(time(NULL), start) < patience_seconds);
        OK(pawl_client_wait(client, 5000));
        OK(pawl_client_poll(client, sizeof *notices, &notices, &count));
        for (size_t i = 0; i < count; ++i) tally(&notices[i]);
        OK(pawl_client_status(client, &status, sizeof status));
        if (status.phase != PAWL_PHASE_LIVE || status.tick < nextPress) continue;
        nextPress = status.tick + 10;
        OK(pawl_client_set_button(client, 0, 1));
        OK(pawl_client_set_button(client, 0, 0));
        OK(pawl_client_submit(client, "{\"op\": \"post_message\", \"channel\": 7}", NULL));
    } while (spawns == 0 || rings == 0 || echoes == 0 || equalRolls < rolls_to_compare);

    CHECK(status.desyncs == 0 && status.rules_error[0] == 0);
    CHECK(pawl_game_random(lastGame, &share) == PAWL_MISUSE);
    OK(pawl_client_destroy(client));
    return 0;
}

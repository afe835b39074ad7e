/* offline_from_c hosts rooms in its own process, with their journals in the working folder. */
#include <inttypes.h>
#include <pawl/offline.h>
#include <time.h>

#include "hosted_game.h"

enum { second = 1000000, tick_micros = 20000, tick_rate = 50 };

static pawl_offline_options gameOptions(void) {
    pawl_offline_options options;
    OK(pawl_default_offline_options(&options, sizeof options));
    options.scene = gameScene;
    options.before_step = gameRules;
    options.before_step_context = &gameContext;
    options.tick_rate = tick_rate;
    options.manual_clock = 1;
    return options;
}

static pawl_offline* create(pawl_offline_options options) {
    pawl_offline* room;
    OK(pawl_offline_create(&options, sizeof options, &room));
    return room;
}

static void joinWith(pawl_offline* room, Player* player, pawl_options options) {
    OK(pawl_offline_join(room, &options, sizeof options, &player->client));
    pollPlayer(player);
    CHECK(player->status.phase == PAWL_PHASE_LIVE);
}

static void join(pawl_offline* room, Player* player, pawl_rules_callback rules) {
    joinWith(room, player, optionsFor(player, rules));
}

static pawl_room_status statusOf(pawl_offline* room) {
    pawl_room_status status;
    OK(pawl_offline_status(room, &status, sizeof status));
    return status;
}

static void play(pawl_offline* room, Player* player, int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
        pollPlayer(player);
        OK(pawl_offline_advance(room, tick_micros));
    }
    pollPlayer(player);
}

static void leave(pawl_offline* room, Player* player) {
    OK(pawl_client_destroy(player->client));
    OK(pawl_offline_destroy(room));
}

/* Two players have the rules, and a third, who lacks them, shows what the rules save. It runs past
 * two keyframes, and gives the last hash. */
static uint64_t playOnACouch(int framesPerSecond, const char* journal) {
    enum { seconds = 26, presses = seconds - 1 };
    pawl_offline_options options = gameOptions();
    options.journal_file = journal;
    pawl_offline* room = create(options);
    Player players[3];
    for (int i = 0; i < 3; ++i) join(room, &players[i], i < 2 ? gameRules : NULL);
    players[0].journal = journal;

    for (int frame = 0; frame < seconds * framesPerSecond; ++frame) {
        if (frame > 0 && frame % framesPerSecond == 0) press(&players[frame / framesPerSecond % 2]);
        OK(pawl_offline_advance(room, second / framesPerSecond));
        for (int i = 0; i < 3; ++i) pollPlayer(&players[i]);
    }
    const pawl_room_status status = statusOf(room);
    CHECK(status.tick == (uint64_t)seconds * tick_rate && status.clients == 3);
    CHECK(status.tick_rate == tick_rate && status.journal_failure[0] == 0);
    for (int i = 0; i < 3; ++i) {
        CHECK(players[i].verified == status.tick && players[i].loads == 1);
        CHECK(players[i].jumps == presses && players[i].disconnects == 0);
    }
    fprintf(stderr, "%d frames a second: %" PRIu64 " rollbacks, and %" PRIu64 " without rules\n",
            framesPerSecond, players[0].status.rollbacks, players[2].status.rollbacks);
    CHECK(players[0].status.rollbacks <= presses && players[1].status.rollbacks <= presses);
    if (framesPerSecond > tick_rate) {
        CHECK(players[0].foreseenJumps + players[1].foreseenJumps == presses);
        CHECK(players[2].status.rollbacks > status.tick / 2);
    }
    for (int i = 0; i < 3; ++i) OK(pawl_client_destroy(players[i].client));
    OK(pawl_offline_destroy(room));
    return status.hash;
}

static void testCouchPlay(void) {
    CHECK(playOnACouch(125, "fast.journal") == playOnACouch(125, NULL));
    playOnACouch(20, "slow.journal");
}

static void testRealTime(void) {
    pawl_offline_options options = gameOptions();
    options.manual_clock = 0;
    pawl_offline* room = create(options);
    Player player;
    join(room, &player, gameRules);
    CHECK(player.status.tick == 0);
    FAILS(pawl_offline_advance(room, 1), PAWL_MISUSE, "manual clock");

    const time_t start = time(NULL);
    while (player.status.tick < 25) {
        OK(pawl_client_wait(player.client, second));
        pollPlayer(&player);
    }
    /* A stall: a client that is never polled can only sleep. */
    pawl_offline* other = create(gameOptions());
    pawl_client* sleeper;
    OK(pawl_offline_join(other, NULL, 0, &sleeper));
    const uint64_t before = statusOf(room).tick;
    CHECK((double)before <= (difftime(time(NULL), start) + 2) * tick_rate);
    for (int wait = 0; wait < 20; ++wait) OK(pawl_client_wait(sleeper, 25000));
    CHECK(statusOf(room).tick == before);
    pollPlayer(&player);
    CHECK(player.status.tick == before + tick_rate / 10);
    OK(pawl_client_destroy(sleeper));
    OK(pawl_offline_destroy(other));
    leave(room, &player);
}

static void testStepping(void) {
    pawl_offline_options options = gameOptions();
    options.paused = 1;
    options.journal_file = "stepped.journal";
    pawl_offline* room = create(options);
    Player player;
    Reading reading;
    join(room, &player, gameRules);
    player.journal = options.journal_file;
    play(room, &player, 10);
    OK(pawl_offline_step(room, 0));
    CHECK(statusOf(room).tick == 0 && player.status.room_state == PAWL_ROOM_PAUSED);

    /* No time passes but for these steps, and no rate limit may drop the client for that. */
    for (int round = 1; round <= 400; ++round) {
        press(&player);
        pollPlayer(&player);
        OK(pawl_offline_step(room, 15));
        pollPlayer(&player);
        CHECK(player.status.tick == UINT64_C(15) * round && player.jumps == round);
    }
    /* More than the room remembers, and longer than a server lets a client be silent. */
    OK(pawl_offline_step(room, 5000));
    while (player.status.tick < 11000) pollPlayer(&player);
    OK(pawl_offline_read(room, readWorld, &reading));
    CHECK(reading.tick == 11000 && reading.bodies == 3 && reading.hash == statusOf(room).hash);
    CHECK(player.disconnects == 0);
    FAILS(pawl_offline_step(room, 1000001), PAWL_OUT_OF_RANGE, "at most 1000000");

    OK(pawl_offline_set_paused(room, 0));
    FAILS(pawl_offline_step(room, 1), PAWL_MISUSE, "pause it");
    FAILS(pawl_offline_advance(room, -1), PAWL_OUT_OF_RANGE, "advance by");
    FAILS(pawl_offline_advance(room, INT64_C(10) * second + 1), PAWL_OUT_OF_RANGE, "advance by");
    OK(pawl_offline_advance(room, INT64_C(10) * second));
    CHECK(statusOf(room).tick == 11000 + 10 * tick_rate);
    leave(room, &player);
}

/* An empty, quiet room puts off its ticks and keyframes, and a large world loads in many parts. */
static void testALateJoinerInALargeWorld(void) {
    enum { bodies = 40000, idle_seconds = 60, send_window_bytes = 128 << 10 };
    static char scene[bodies * 64];
    int length = sprintf(scene, "{\"bodies\": [");
    for (uint32_t i = 0; i < bodies; ++i) {
        const uint32_t noise = i * 2654435761U;
        length += sprintf(scene + length, "%s{\"type\": \"static\", \"position\": [%.7f, %.7f]}",
                          i == 0 ? "" : ",", noise / 1e7, noise * noise / 1e7);
    }
    sprintf(scene + length, "]}");
    pawl_offline_options options = gameOptions();
    options.scene = scene;
    options.before_step = NULL;
    options.journal_file = "large.journal";
    pawl_offline* room = create(options);
    for (int i = 0; i < idle_seconds; ++i) OK(pawl_offline_advance(room, second));
    CHECK(statusOf(room).tick == (uint64_t)idle_seconds * tick_rate);

    Player player;
    pawl_options joining = optionsFor(&player, NULL);
    joining.predict = joining.keep_poses = 0;
    player.journal = options.journal_file;
    OK(pawl_offline_join(room, &joining, sizeof joining, &player.client));
    play(room, &player, 250);
    CHECK(player.status.tick == statusOf(room).tick && player.loads == 1);
    CHECK(player.status.received_bytes > UINT64_C(2) * send_window_bytes);
    leave(room, &player);
}

static void testHostCommands(void) {
    pawl_offline* room = create(gameOptions());
    pawl_batch* make = batchOf("{\"op\": \"create_body\", \"name\": \"gift\"}");
    pawl_batch* signal = batchOf("{\"op\": \"signal\", \"name\": \"bell\"}");
    const pawl_notice* replies;
    size_t count;
    uint64_t first, last;

    OK(pawl_offline_submit(room, make, PAWL_NEXT_TICK, &first));
    OK(pawl_offline_submit(room, make, 5, &last));
    OK(pawl_offline_replies(room, sizeof *replies, &replies, &count));
    CHECK(count == 0 && first == 1 && last == 2);
    OK(pawl_offline_advance(room, second));
    OK(pawl_offline_replies(room, sizeof *replies, &replies, &count));
    CHECK(count == 2 && replies[0].kind == PAWL_NOTICE_REPLY && replies[0].command == first);
    CHECK(replies[0].code == PAWL_OK && replies[0].tick == 0 && replies[0].created_count == 1);
    CHECK(replies[1].code == PAWL_TAKEN && replies[1].tick == 5);

    for (int sent = PAWL_MAX_HOST_REPLIES; sent <= PAWL_MAX_HOST_REPLIES + 1; ++sent) {
        for (int i = 0; i < sent; ++i) {
            OK(pawl_offline_submit(room, signal, PAWL_NEXT_TICK, &last));
            if (i % 500 == 0) OK(pawl_offline_advance(room, tick_micros));
        }
        OK(pawl_offline_advance(room, tick_micros));
        OK(pawl_offline_replies(room, sizeof *replies, &replies, &count));
        CHECK(count == PAWL_MAX_HOST_REPLIES && replies[0].command == last + 1 - count);
    }
    OK(pawl_offline_submit(room, signal, PAWL_NEXT_TICK, NULL));
    OK(pawl_offline_destroy(room));
    OK(pawl_batch_destroy(make));
    OK(pawl_batch_destroy(signal));
}

static void testVetoFailureAndFinish(void) {
    pawl_offline_options options = gameOptions();
    options.veto = gameVeto;
    options.veto_context = &gameContext;
    pawl_offline* room = create(options);
    Player player;
    join(room, &player, NULL);
    press(&player);
    OK(pawl_client_submit(player.client, "{\"op\": \"destroy_body\", \"body\": \"crate\"}", NULL));
    play(room, &player, 5);
    CHECK(player.replyCode == PAWL_VETOED && player.jumps == 1);
    CHECK(strcmp(player.replyMessage, "not in main, player 1") == 0);

    OK(pawl_client_submit(player.client, "{\"op\": \"post_message\", \"channel\": 13}", NULL));
    play(room, &player, 5);
    const pawl_room_status failed = statusOf(room);
    CHECK(failed.state == PAWL_ROOM_PAUSED && strstr(failed.message, "unlucky") &&
          failed.tick < 10);
    CHECK(player.replyCode == PAWL_OK && strstr(player.status.room_message, "unlucky"));
    OK(pawl_offline_set_paused(room, 0));
    play(room, &player, 5);
    CHECK(player.status.tick == failed.tick + 5);

    OK(pawl_client_submit(player.client, "{\"op\": \"post_message\", \"channel\": 99}", NULL));
    play(room, &player, 5);
    CHECK(strcmp(player.reason, "finished") == 0 && strcmp(player.result, "{\"won\":1}") == 0);
    CHECK(strcmp(statusOf(room).result, player.result) == 0);
    FAILS(pawl_offline_step(room, 1), PAWL_MISUSE, "finished");
    leave(room, &player);
}

static pawl_bool vetoAtLength(void* context, const char* room, pawl_world* world, uint32_t player,
                              const char* command, char* reason, size_t reasonSize) {
    (void)context, (void)room, (void)world, (void)player, (void)command;
    for (size_t i = 0; i < reasonSize; ++i) reason[i] = "\xC3\xA9"[i % 2];
    return 1;
}

static void testAReasonWithNoEnd(void) {
    pawl_offline_options options = gameOptions();
    options.veto = vetoAtLength;
    pawl_offline* room = create(options);
    Player player;
    join(room, &player, NULL);
    OK(pawl_client_submit(player.client, "{\"op\": \"post_message\"}", NULL));
    play(room, &player, 5);
    CHECK(player.replyCode == PAWL_VETOED && strlen(player.replyMessage) == 254);
    leave(room, &player);
}

static void keepRulesLine(void* kept, int32_t level, const char* line) {
    CHECK(strchr(line, '\n') == NULL);
    if (level == PAWL_LOG_INFO && strstr(line, "rules: ")) snprintf(kept, 100, "%s", line);
}

static void testLua(void) {
    char line[100] = "";
    pawl_offline_options options = gameOptions();
    options.before_step = NULL;
    options.rules =
        "return {start = function(game, settings) print(settings.map) end,\n"
        "before_step = function(game) for _, p in ipairs(game:players()) do\n"
        "  if game:pressed(p.id, 0) then game:command{op='signal', name='jump', player=p.id} end\n"
        "end end}";
    options.game_settings = "{\"map\": \"dunes\"}";
    options.log = keepRulesLine;
    options.log_context = line;
    pawl_offline* room = create(options);
    CHECK(strcmp(line, "[main 0] rules: dunes") == 0);
    Player player, viewer;
    join(room, &player, NULL);
    pawl_options viewing = optionsFor(&viewer, NULL);
    viewing.predict = 0;
    viewing.feed = PAWL_FEED_VIEWER;
    viewing.role = PAWL_ROLE_SPECTATOR;
    joinWith(room, &viewer, viewing);
    play(room, &player, 5);

    FAILS(pawl_offline_set_rules(room, "return {", "new.lua"), PAWL_INVALID, "new.lua:1");
    press(&player);
    play(room, &player, 5);
    CHECK(player.jumps == 1);
    OK(pawl_offline_set_rules(room, NULL, NULL));
    press(&player);
    play(room, &player, 5);
    pollPlayer(&viewer);
    CHECK(player.jumps == 1 && viewer.jumps == 1);
    OK(pawl_client_destroy(viewer.client));
    leave(room, &player);
}

static void testBadOptions(void) {
    pawl_offline* room;
    pawl_offline_options options = gameOptions();
#define NO_ROOM(field, value, code, words)                                    \
    options = gameOptions();                                                  \
    options.journal_file = "never.journal";                                   \
    options.field = (value);                                                  \
    FAILS(pawl_offline_create(&options, sizeof options, &room), code, words); \
    CHECK(room == NULL && fopen("never.journal", "rb") == NULL)
    NO_ROOM(scene, "{\"bodies\": 3}", PAWL_INVALID, "scene:1");
    NO_ROOM(rules, "return {}", PAWL_INVALID, "not both");
    NO_ROOM(game_settings, "[]", PAWL_INVALID, "JSON object");
    NO_ROOM(tick_rate, 1001, PAWL_OUT_OF_RANGE, "tick_rate");
    NO_ROOM(log_level, 4, PAWL_INVALID, "log_level");
    NO_ROOM(journal_file, "fast.journal", PAWL_TAKEN, "fast.journal");
    NO_ROOM(journal_file, "no/such/folder", PAWL_IO, "cannot create");
    FAILS(pawl_offline_create(&options, 3, &room), PAWL_INVALID, "size");
    FAILS(pawl_offline_create(NULL, 0, NULL), PAWL_INVALID, "null");
    FAILS(pawl_offline_step(NULL, 1), PAWL_INVALID, "null");
    OK(pawl_offline_destroy(NULL));

    OK(pawl_offline_create(NULL, 0, &room));
    CHECK(statusOf(room).tick_rate == 60);
    FAILS(pawl_offline_submit(room, NULL, 0, NULL), PAWL_INVALID, "null");
    FAILS(pawl_offline_read(room, NULL, NULL), PAWL_INVALID, "null");
    OK(pawl_offline_destroy(room));

    options = gameOptions();
    options.tick_rate = 1000;
    room = create(options);
    OK(pawl_offline_advance(room, second));
    CHECK(statusOf(room).tick == 1000);
    OK(pawl_offline_destroy(room));
}

/* The room, a client that has joined, and one that has not, destroyed in each order. */
static void testTeardownOrders(void) {
    static const char* const orders[] = {"r01", "r10", "0r1", "01r", "1r0", "10r"};
    for (int order = 0; order < 6; ++order) {
        pawl_offline* room = create(gameOptions());
        Player players[2];
        join(room, &players[0], gameRules);
        const pawl_options late = optionsFor(&players[1], gameRules);
        OK(pawl_offline_join(room, &late, sizeof late, &players[1].client));
        OK(pawl_offline_advance(room, INT64_C(7) * tick_micros));
        for (const char* next = orders[order]; *next != 0; ++next) {
            if (*next == 'r') {
                OK(pawl_offline_destroy(room));
                room = NULL;
                continue;
            }
            Player* player = &players[*next - '0'];
            if (room == NULL) {
                pollPlayer(player);
                CHECK(player->status.phase == PAWL_PHASE_CLOSED);
                CHECK(strcmp(player->reason, "room_closed") == 0);
                CHECK(player->verified == (*next == '0' ? 7 : 0));
            }
            OK(pawl_client_destroy(player->client));
        }
    }
}

static struct {
    pawl_offline* room;
    pawl_client *polled, *doomed;
    pawl_game* game;
    uint64_t calls;
} meddler;

static void meddle(void) {
    const pawl_notice* notices;
    size_t count;
    pawl_client* client;
    ++meddler.calls;
    CHECK(pawl_offline_destroy(meddler.room) == PAWL_MISUSE);
    CHECK(pawl_offline_set_paused(meddler.room, 1) == PAWL_MISUSE);
    CHECK(pawl_offline_join(meddler.room, NULL, 0, &client) == PAWL_MISUSE);
    CHECK(pawl_client_poll(meddler.polled, sizeof *notices, &notices, &count) == PAWL_MISUSE);
}

static void meddleInRules(void* context, pawl_game* game, pawl_world* world, uint64_t tick) {
    (void)context, (void)world, (void)tick;
    meddle();
    meddler.game = game;
    OK(pawl_client_destroy(meddler.doomed));
    meddler.doomed = NULL;
}

static void meddleInLog(void* context, int32_t level, const char* line) {
    (void)context, (void)level, (void)line;
    if (meddler.polled != NULL) meddle();
}

static void destroyRoomOnTick(void* context, pawl_world* confirmed, uint64_t tick, uint64_t hash) {
    (void)context, (void)confirmed, (void)hash;
    if (tick == 3) OK(pawl_offline_destroy(meddler.room));
}

static void testCallsFromCallbacks(void) {
    pawl_offline_options options = gameOptions();
    options.before_step = meddleInRules;
    options.log = meddleInLog;
    meddler.room = create(options);
    Player player, doomed;
    double number;
    join(meddler.room, &doomed, NULL);
    meddler.doomed = doomed.client;
    pawl_options destroying = optionsFor(&player, NULL);
    destroying.on_tick = destroyRoomOnTick;
    joinWith(meddler.room, &player, destroying);
    meddler.polled = player.client;

    play(meddler.room, &player, 2);
    CHECK(meddler.calls >= 2 && statusOf(meddler.room).clients == 1);
    FAILS(pawl_game_random(meddler.game, &number), PAWL_MISUSE, "only within");
    OK(pawl_offline_advance(meddler.room, tick_micros));
    pollPlayer(&player);
    CHECK(strcmp(player.reason, "room_closed") == 0);
    OK(pawl_client_destroy(player.client));
}

int main(void) {
    testCouchPlay();
    testRealTime();
    testStepping();
    testALateJoinerInALargeWorld();
    testHostCommands();
    testVetoFailureAndFinish();
    testAReasonWithNoEnd();
    testLua();
    testBadOptions();
    testTeardownOrders();
    testCallsFromCallbacks();
    return 0;
}

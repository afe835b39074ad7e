/* server_from_c embeds servers on loopback. Their data, and for TLS the files certificate.pem and
 * key.pem, are in the working folder. */
#include <inttypes.h>
#include <pawl/server.h>
#include <pthread.h>
#include <signal.h>
#include <time.h>

#include "hosted_game.h"

static const char secret[] = "a secret of just thirty-two byte";

static pawl_server_options gameOptions(const char* folder) {
    pawl_server_options options;
    OK(pawl_default_server_options(&options, sizeof options));
    options.port = options.http_port = 0;
    options.threads = 2;
    options.log_level = PAWL_LOG_ERROR;
    options.data_folder = folder;
    options.scene = gameScene;
    options.before_step = gameRules;
    options.before_step_context = &gameContext;
    return options;
}

static pawl_server* create(pawl_server_options options) {
    pawl_server* server;
    OK(pawl_server_create(&options, sizeof options, &server));
    return server;
}

static void rest(void) {
    const struct timespec span = {0, 2000000};
    checkPatience();
    nanosleep(&span, NULL);
}

#define UNTIL(player, condition) \
    do {                         \
        rest();                  \
        pollPlayer(player);      \
    } while (!(condition))

/* Returns once it is live, or has been refused. */
static void join(pawl_server* server, Player* player, pawl_options options) {
    char address[32];
    uint32_t port;
    OK(pawl_server_ports(server, &port, NULL, NULL));
    snprintf(address, sizeof address, "127.0.0.1:%" PRIu32, port);
    options.reconnect_for_micros = 0;
    OK(pawl_client_create(address, &options, sizeof options, &player->client));
    UNTIL(player, player->status.phase >= PAWL_PHASE_LIVE);
}

static pawl_room_status statusOf(pawl_server* server, const char* room) {
    pawl_room_status status;
    OK(pawl_server_status(server, room, &status, sizeof status));
    return status;
}

static pawl_notice awaitReply(pawl_server* server) {
    const pawl_notice* replies;
    size_t count;
    do {
        rest();
        OK(pawl_server_replies(server, sizeof *replies, &replies, &count));
    } while (count == 0);
    CHECK(count == 1 && replies[0].kind == PAWL_NOTICE_REPLY);
    return replies[0];
}

static void playTwoPlayers(Player players[2]) {
    enum { presses = 6, ticks_apart = 40 };
    for (int pressed = 0; pressed < presses; ++pressed) {
        const uint64_t until = players[0].status.tick + ticks_apart;
        press(&players[pressed % 2]);
        do {
            rest();
            for (int i = 0; i < 2; ++i) pollPlayer(&players[i]);
        } while (players[0].status.tick < until || players[0].jumps <= pressed ||
                 players[1].jumps <= pressed);
    }
    for (int i = 0; i < 2; ++i) {
        const Player* player = &players[i];
        fprintf(stderr, "%" PRIu64 " rollbacks in %" PRIu64 " ticks\n", player->status.rollbacks,
                player->verified);
        CHECK(player->jumps == presses && player->loads == 1 && player->disconnects == 0);
        /* Without the rules, the wind would cost a rollback on every tick. */
        CHECK(player->status.rollbacks < player->verified / 8);
        CHECK(player->status.rules_error[0] == 0);
    }
}

static void testOneFunctionEverywhere(void) {
    pawl_server_options options = gameOptions("game");
    options.veto = gameVeto;
    options.veto_context = &gameContext;
    pawl_server* server = create(options);
    Player players[2];
    for (int i = 0; i < 2; ++i) {
        join(server, &players[i], optionsFor(&players[i], gameRules));
        players[i].journal = "game/main";
    }
    playTwoPlayers(players);

    Player* first = &players[0];
    OK(pawl_client_submit(first->client, "{\"op\": \"destroy_joint\", \"joint\": \"no\"}", NULL));
    UNTIL(first, first->replies == 1);
    CHECK(first->replyCode == PAWL_NOT_FOUND);
    OK(pawl_client_submit(first->client, "{\"op\": \"destroy_body\", \"body\": \"floor\"}", NULL));
    UNTIL(first, first->replies == 2);
    CHECK(first->replyCode == PAWL_VETOED);
    CHECK(strcmp(first->replyMessage, "not in main, player 1") == 0);

    OK(pawl_client_submit(first->client, "{\"op\": \"post_message\", \"channel\": 13}", NULL));
    UNTIL(first, first->status.room_state == PAWL_ROOM_PAUSED);
    CHECK(strstr(first->status.room_message, "unlucky"));
    OK(pawl_server_set_paused(server, NULL, 0));
    UNTIL(first, first->status.room_state == PAWL_ROOM_RUNNING);

    /* One client goes before the server, and one after it. */
    OK(pawl_client_destroy(players[1].client));
    OK(pawl_server_stop(server));
    OK(pawl_server_stop(server));
    FAILS(pawl_server_step(server, NULL, 1), PAWL_MISUSE, "stopped");
    OK(pawl_server_destroy(server));
    UNTIL(first, first->disconnects == 1);
    CHECK(strcmp(first->reason, "unavailable") == 0);
    OK(pawl_client_destroy(first->client));

    server = create(options);
    CHECK(statusOf(server, "main").tick >= first->status.tick);
    OK(pawl_server_destroy(server));
}

static void testRooms(void) {
    pawl_server_options options = gameOptions("rooms");
    options.scene = NULL;
    options.max_rooms = 2;
    pawl_server* server = create(options);
    pawl_batch* make = batchOf("{\"op\": \"create_body\", \"name\": \"gift\"}");
    pawl_room_options room;
    const pawl_room_status* rooms;
    size_t count;
    uint64_t command;
    Reading reading;

    OK(pawl_default_room_options(&room, sizeof room));
    room.scene = gameScene;
    room.pacing = PAWL_PACING_STEPPED;
    room.tick_rate = 30;
    OK(pawl_server_create_room(server, "c", &room, sizeof room));
    FAILS(pawl_server_create_room(server, "c", NULL, 0), PAWL_TAKEN, "\"c\"");
    CHECK(pawl_server_create_room(server, "../c", NULL, 0) == PAWL_INVALID);
    room.rules_name = "own.lua";
    room.rules = "return {";
    FAILS(pawl_server_create_room(server, "b", &room, sizeof room), PAWL_INVALID, "own.lua:1");
    room.rules = "return {before_step = function(game) game:command{op = 'create_body'} end}";
    OK(pawl_server_create_room(server, "b", &room, sizeof room));
    CHECK(pawl_server_create_room(server, "a", NULL, 0) == PAWL_LIMIT);
    OK(pawl_server_rooms(server, sizeof *rooms, &rooms, &count));
    CHECK(count == 2 && strcmp(rooms[0].name, "b") == 0 && rooms[1].tick_rate == 30);

    OK(pawl_server_step(server, "b", 4));
    OK(pawl_server_set_rules(server, "b", "", NULL));
    OK(pawl_server_step(server, "b", 4));
    OK(pawl_server_read(server, "b", readWorld, &reading));
    CHECK(reading.tick == 8 && reading.bodies == 2 + 4 &&
          reading.hash == statusOf(server, "b").hash);

    OK(pawl_server_submit(server, "c", make, 2, &command));
    OK(pawl_server_step(server, "c", 3));
    pawl_notice reply = awaitReply(server);
    CHECK(reply.command == command && reply.code == PAWL_OK && reply.tick == 2);
    CHECK(reply.created_count == 1);
    OK(pawl_server_submit(server, "c", make, PAWL_NEXT_TICK, &command));
    OK(pawl_server_close_room(server, "c", 1));
    reply = awaitReply(server);
    CHECK(reply.command == command && reply.code == PAWL_IO);
    FAILS(pawl_server_submit(server, "c", make, 0, NULL), PAWL_NOT_FOUND, "\"c\"");
    FAILS(pawl_server_submit(server, "b", NULL, 0, NULL), PAWL_INVALID, "null");
    FAILS(pawl_server_read(server, NULL, readWorld, &reading), PAWL_NOT_FOUND, "\"main\"");

    /* One more than are kept. The room refuses all but the first 1,024 at once. */
    const pawl_notice* replies;
    uint64_t last = 0;
    for (int i = 0; i <= PAWL_MAX_HOST_REPLIES; ++i) {
        OK(pawl_server_submit(server, "b", make, PAWL_NEXT_TICK, &last));
    }
    OK(pawl_server_step(server, "b", 2));
    OK(pawl_server_replies(server, sizeof *replies, &replies, &count));
    CHECK(count == PAWL_MAX_HOST_REPLIES && replies[0].command == last + 1 - count);
    OK(pawl_server_destroy(server));
    OK(pawl_batch_destroy(make));
}

static void cloneWorld(void* copy, pawl_world* world, uint64_t tick) {
    (void)tick;
    CHECK(pawl_world_advance(world) == PAWL_MISUSE);
    CHECK(pawl_world_destroy(world) == PAWL_MISUSE);
    OK(pawl_world_clone(world, (pawl_world**)copy));
}

/* Each library has its own copy of the engine, and one steps here what the other has made. */
static void testAWorldThatOutlivesItsServer(void) {
    pawl_server_options options = gameOptions("cloned");
    options.paused = 1;
    pawl_server* server = create(options);
    pawl_world* copy;
    uint64_t tick, hash;
    OK(pawl_server_step(server, NULL, 30));
    OK(pawl_server_read(server, NULL, cloneWorld, (void*)&copy));
    OK(pawl_server_step(server, NULL, 60));
    const uint64_t expected = statusOf(server, NULL).hash;
    OK(pawl_server_destroy(server));

    OK(pawl_world_set_rules(copy, gameRules, &gameContext));
    for (int step = 0; step < 60; ++step) OK(pawl_world_advance(copy));
    OK(pawl_world_hash(copy, &tick, &hash));
    CHECK(tick == 90 && hash == expected);
    OK(pawl_world_destroy(copy));
}

static void testTicketsAndTls(void) {
    pawl_server_options options = gameOptions("guarded");
    options.secret = secret;
    options.tls_certificate = pawl_has_tls() ? "certificate.pem" : NULL;
    options.tls_key = pawl_has_tls() ? "key.pem" : NULL;
    pawl_server* server = create(options);
    pawl_ticket_options ticket;
    Player player;
    pawl_options joining = optionsFor(&player, gameRules);
    joining.tls_ca_file = options.tls_certificate;
    join(server, &player, joining);
    CHECK(strcmp(player.reason, "unauthorized") == 0);
    OK(pawl_client_destroy(player.client));

    OK(pawl_default_ticket_options(&ticket, sizeof ticket));
    CHECK(pawl_sign_ticket(secret, &ticket, sizeof ticket, &joining.ticket) == PAWL_INVALID);
    ticket.player = "ann";
    FAILS(pawl_sign_ticket(secret + 1, &ticket, sizeof ticket, &joining.ticket), PAWL_INVALID,
          "32");
    ticket.valid_seconds = 0;
    CHECK(pawl_sign_ticket(secret, &ticket, sizeof ticket, &joining.ticket) == PAWL_OUT_OF_RANGE);
    ticket.valid_seconds = INT64_MAX;
    CHECK(pawl_sign_ticket(secret, &ticket, sizeof ticket, &joining.ticket) == PAWL_OUT_OF_RANGE);
    ticket.valid_seconds = 600;
    OK(pawl_sign_ticket(secret, &ticket, sizeof ticket, &joining.ticket));
    memset(&player, 0, sizeof player);
    join(server, &player, joining);
    CHECK(player.status.phase == PAWL_PHASE_LIVE && player.status.role == PAWL_ROLE_PLAYER);
    OK(pawl_server_kick(server, NULL, "ann", "cheating", 1));
    UNTIL(&player, player.disconnects == 1);
    CHECK(strcmp(player.reason, "banned") == 0);
    OK(pawl_client_destroy(player.client));
    OK(pawl_server_destroy(server));
}

/* What the server's threads tell the test. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pawl_server* calledBack;
static int roomsInRules, logLines;

static int addTo(int* counter, int change) {
    pthread_mutex_lock(&mutex);
    const int sum = *counter += change;
    pthread_mutex_unlock(&mutex);
    return sum;
}

static void meetInRules(void* context, pawl_game* game, pawl_world* world, uint64_t tick) {
    const struct timespec span = {0, 1000000};
    (void)context, (void)game, (void)world, (void)tick;
    FAILS(pawl_server_step(calledBack, "a", 1), PAWL_MISUSE, "callback");
    FAILS(pawl_server_destroy(calledBack), PAWL_MISUSE, "callback");
    addTo(&roomsInRules, 1);
    for (int waits = 0; addTo(&roomsInRules, 0) < 2; ++waits) {
        CHECK(waits < 60000);
        nanosleep(&span, NULL);
    }
}

static void countLine(void* context, int32_t level, const char* line) {
    CHECK(context == &logLines && level >= PAWL_LOG_INFO && line[0] != 0);
    CHECK(pawl_server_stop(NULL) == PAWL_MISUSE);
    addTo(&logLines, 1);
}

static void* stepRoom(void* name) {
    OK(pawl_server_step(calledBack, name, 1));
    return NULL;
}

static void testThreadsAndSignals(void) {
    pawl_server_options options = gameOptions("threads");
    pawl_room_options room;
    pthread_t other;
    struct sigaction action;
    uint32_t port, httpPort, lanePort;

    options.scene = NULL;
    options.before_step = meetInRules;
    options.log = countLine;
    options.log_context = &logLines;
    options.log_level = PAWL_LOG_INFO;
    options.no_lane = 1;
    calledBack = create(options);
    CHECK(sigaction(SIGPIPE, NULL, &action) == 0 && action.sa_handler == SIG_DFL);
    CHECK(sigaction(SIGTERM, NULL, &action) == 0 && action.sa_handler == SIG_DFL);
    OK(pawl_server_ports(calledBack, &port, &httpPort, &lanePort));
    CHECK(port != 0 && httpPort != 0 && port != httpPort && lanePort == 0);

    OK(pawl_default_room_options(&room, sizeof room));
    room.paused = 1;
    OK(pawl_server_create_room(calledBack, "a", &room, sizeof room));
    OK(pawl_server_create_room(calledBack, "b", &room, sizeof room));
    CHECK(pthread_create(&other, NULL, stepRoom, "a") == 0);
    stepRoom("b");
    CHECK(pthread_join(other, NULL) == 0);
    OK(pawl_server_destroy(calledBack));
    CHECK(roomsInRules == 2 && logLines > 0);
}

static void testBadOptions(void) {
    pawl_server_options options = gameOptions("held");
    pawl_server *server, *running = create(options);
    uint32_t port;
    OK(pawl_server_ports(running, &port, NULL, NULL));
#define NO_SERVER(field, value, code, words)                                   \
    options = gameOptions("refused");                                          \
    options.field = (value);                                                   \
    FAILS(pawl_server_create(&options, sizeof options, &server), code, words); \
    CHECK(server == NULL)
    NO_SERVER(data_folder, "held", PAWL_TAKEN, "held");
    NO_SERVER(port, port, PAWL_IO, "127.0.0.1");
    NO_SERVER(port, 65536, PAWL_OUT_OF_RANGE, "port must be from 0 to 65535");
    NO_SERVER(threads, 1025, PAWL_OUT_OF_RANGE, "threads");
    NO_SERVER(max_rooms, 0, PAWL_OUT_OF_RANGE, "max_rooms");
    NO_SERVER(pacing, 3, PAWL_INVALID, "pacing");
    NO_SERVER(tick_rate, 1001, PAWL_OUT_OF_RANGE, "tick_rate");
    NO_SERVER(scene, "{", PAWL_INVALID, "scene:1");
    NO_SERVER(rules, "return {}", PAWL_INVALID, "not both");
    NO_SERVER(secret, "short", PAWL_INVALID, "32");
    NO_SERVER(tls_key, "key.pem", PAWL_INVALID, "certificate");
    FAILS(pawl_server_create(&options, 3, &server), PAWL_INVALID, "size");
    FAILS(pawl_server_ports(NULL, NULL, NULL, NULL), PAWL_INVALID, "null");
    OK(pawl_server_destroy(NULL));
    OK(pawl_server_destroy(running));
}

int main(void) {
    testOneFunctionEverywhere();
    testRooms();
    testAWorldThatOutlivesItsServer();
    testTicketsAndTls();
    testThreadsAndSignals();
    testBadOptions();
    return 0;
}

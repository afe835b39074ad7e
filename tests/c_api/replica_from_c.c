/* replica_from_c ADDRESS JOURNAL plays scene.json as a predicting replica, through pawl.h alone.
 * It prints the tick and hash of each tick that it verified. */
#include <inttypes.h>
#include <pawl/pawl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define CHECK(condition) check((condition), #condition, __LINE__)
#define OK(call) CHECK((call) == PAWL_OK)

enum { patience_seconds = 120 };

static pawl_client* client;
static pawl_world* world;
static uint64_t ticksVerified;

static void check(int holds, const char* condition, int line) {
    if (holds) return;
    fprintf(stderr, "line %d: %s (last error: %s)\n", line, condition, pawl_last_error());
    exit(1);
}

static int same(pawl_id a, pawl_id b) {
    return a.player == b.player && a.counter == b.counter;
}

static int closeTo(double a, double b) {
    return a - b < 0.03 && b - a < 0.03;
}

static void onTick(void* context, pawl_world* confirmed, uint64_t tick, uint64_t hash) {
    uint64_t ownTick, ownHash;
    OK(pawl_world_hash(confirmed, &ownTick, &ownHash));
    CHECK(ownTick == tick && ownHash == hash);
    CHECK(pawl_client_destroy(client) == PAWL_MISUSE);
    printf("%" PRIu64 " %016" PRIx64 "\n", tick, hash);
    ++*(uint64_t*)context;
}

/* The next notice of a kind. It leaves the rest of that poll's for the next call. */
static const pawl_notice* await(int32_t kind) {
    static const pawl_notice* notices;
    static size_t count, next;
    const time_t start = time(NULL);
    for (;;) {
        while (next < count) {
            const pawl_notice* notice = &notices[next++];
            if (notice->kind == kind) return notice;
            check(notice->kind != PAWL_NOTICE_DISCONNECTED, notice->message, __LINE__);
            CHECK(notice->kind != PAWL_NOTICE_DESYNC);
        }
        CHECK(difftime(time(NULL), start) < patience_seconds);
        OK(pawl_client_wait(client, 10000));
        OK(pawl_client_poll(client, sizeof *notices, &notices, &count));
        next = 0;
    }
}

static const pawl_notice* awaitConfirmed(int32_t event) {
    for (;;) {
        const pawl_notice* notice = await(PAWL_NOTICE_EVENT);
        if (notice->event == event && notice->certainty == PAWL_CONFIRMED) return notice;
    }
}

/* Returns once the confirmed world has passed all that was submitted. */
static void roundTrip(void) {
    OK(pawl_client_submit(client, "{\"op\": \"post_message\", \"channel\": 7, \"data\": \"hi\"}",
                          NULL));
    const pawl_notice* message = await(PAWL_NOTICE_MESSAGE);
    CHECK(message->channel == 7 && message->data_size == 2 && memcmp(message->data, "hi", 2) == 0);
}

static pawl_id find(int32_t entity, const char* name) {
    pawl_id id;
    const char* found;
    OK(pawl_world_find(world, entity, name, &id));
    OK(pawl_world_name(world, id, &found));
    CHECK(strcmp(found, name) == 0);
    return id;
}

static void join(const char* address, const char* journal) {
    pawl_options options;
    pawl_client* other;
    uint64_t tick, hash;
    OK(pawl_default_options(&options, sizeof options));
    options.tls = 1;
    if (!pawl_has_tls()) {
        CHECK(pawl_client_create(address, &options, sizeof options, &other) == PAWL_INVALID);
        CHECK(other == NULL && strstr(pawl_last_error(), "has no TLS") != NULL);
    }
    options.tls = 0;
    options.player = "ada";
    options.predict = 1;
    options.journal_file = journal;
    options.on_tick = onTick;
    options.on_tick_context = &ticksVerified;
    OK(pawl_client_create(address, &options, sizeof options, &client));
    CHECK(pawl_client_create(address, &options, sizeof options, &other) == PAWL_TAKEN);

    world = pawl_client_confirmed(client);
    CHECK(pawl_world_hash(world, &tick, &hash) == PAWL_NOT_FOUND);
    CHECK(await(PAWL_NOTICE_CONNECTED)->player != 0);
    CHECK(strcmp(await(PAWL_NOTICE_LOADED)->reason, "join") == 0);
    roundTrip();
}

static void readTheScene(void) {
    const pawl_id crate = find(PAWL_ENTITY_BODY, "crate");
    const pawl_id* ids;
    const pawl_shape* shapes;
    const pawl_belt_arc* arcs;
    const pawl_player* players;
    const char* json;
    pawl_body body;
    pawl_joint rope;
    size_t count;

    OK(pawl_world_list(world, PAWL_ENTITY_BODY, &ids, &count));
    CHECK(count == 4 && same(ids[1], crate));
    OK(pawl_world_body(world, crate, &body, sizeof body));
    CHECK(closeTo(body.position.y, 4) && body.mass == 1 && body.type == PAWL_BODY_DYNAMIC);
    OK(pawl_world_shapes(world, crate, sizeof *shapes, &shapes, &count));
    CHECK(count == 1 && shapes->type == PAWL_SHAPE_POLYGON && shapes->vertex_count == 4);
    CHECK(shapes->vertices[3].x * shapes->vertices[3].x == 0.25F);
    OK(pawl_world_joint(world, find(PAWL_ENTITY_JOINT, "rope"), &rope, sizeof rope));
    CHECK(rope.type == PAWL_JOINT_DISTANCE && same(rope.body_b, crate) && rope.anchor_a.y == 8);
    CHECK(rope.body_a.counter == 0 && closeTo(rope.force, 10));
    OK(pawl_world_belt(world, find(PAWL_ENTITY_LINK, "belt"), sizeof *arcs, &arcs, &count));
    CHECK(count == 2 && arcs[0].radius + arcs[1].radius == 1.5F && closeTo(arcs[1].center.y, 5));
    OK(pawl_world_definition(world, PAWL_ENTITY_PART, find(PAWL_ENTITY_PART, "small"), &json));
    CHECK(strstr(json, "\"radius\": 0.5") != NULL);
    OK(pawl_world_players(world, sizeof *players, &players, &count));
    CHECK(count == 1 && strcmp(players->name, "ada") == 0 && players->role == PAWL_ROLE_ADMIN);
}

static void query(void) {
    const pawl_id crate = find(PAWL_ENTITY_BODY, "crate");
    const pawl_point above = {0, 10}, inside = {0.2, 4.2};
    const pawl_vec2 down = {0, -20};
    const pawl_vec2 triangle[] = {{-20, 0}, {20, 0}, {0, 1}};
    const pawl_filter allButCrate = {UINT32_MAX, 0, crate};
    const pawl_shape ball = {.type = PAWL_SHAPE_CIRCLE, .radius = 1};
    const pawl_shape wide = {.type = PAWL_SHAPE_POLYGON, .vertices = triangle, .vertex_count = 3};
    const pawl_slide_options options = {.velocity = {2, -3}, .skin = 0.25F};
    const pawl_hit* hits;
    const pawl_touch* touches;
    pawl_slide slide;
    size_t count;

    OK(pawl_world_cast_ray(world, above, down, NULL, sizeof *hits, &hits, &count));
    CHECK(count == 2 && same(hits[0].body, crate) && closeTo(hits[0].point.y, 4.5));
    CHECK(closeTo(hits[1].fraction, 0.5) && closeTo(hits[1].normal.y, 1));
    OK(pawl_world_cast_shape(world, &ball, sizeof ball, above, 0, down, &allButCrate, sizeof *hits,
                             &hits, &count));
    CHECK(count == 1 && closeTo(hits->fraction * 20, 9));
    OK(pawl_world_slide_shape(world, &ball, sizeof ball, above, 0, down, &allButCrate, &options,
                              sizeof options, &slide, sizeof slide, sizeof *touches, &touches,
                              &count));
    CHECK(closeTo(slide.position.y, 1.25) && !slide.stuck);
    CHECK(closeTo(slide.velocity.x, 2) && closeTo(slide.velocity.y, 0));
    CHECK(count == 1 && touches->at_end && closeTo(touches->normal.y, 1));
    OK(pawl_world_overlap_point(world, inside, NULL, sizeof *hits, &hits, &count));
    CHECK(count == 1 && same(hits->body, crate));
    OK(pawl_world_overlap_shape(world, &wide, sizeof wide, inside, 0, NULL, sizeof *hits, &hits,
                                &count));
    CHECK(count == 3);
}

static void buildAndDrive(void) {
    char json[200];
    pawl_id id;
    pawl_body body;
    uint64_t command;
    const pawl_notice* reply;
    const char* const* keys;
    const uint8_t* value;
    size_t size;

    OK(pawl_client_new_id(client, &id));
    snprintf(json, sizeof json,
             "{\"op\": \"create_body\", \"type\": \"static\", \"id\": [%" PRIu32 ", %" PRIu32 "]}",
             id.player, id.counter);
    OK(pawl_client_submit(client, json, &command));
    while ((reply = await(PAWL_NOTICE_REPLY))->command != command) CHECK(reply->code == PAWL_OK);
    CHECK(reply->code == PAWL_OK && reply->created_count == 1 && same(reply->created[0], id));

    OK(pawl_client_submit(client, "{\"op\": \"destroy_body\", \"body\": \"ghost\"}", &command));
    reply = await(PAWL_NOTICE_REPLY);
    CHECK(reply->command == command && reply->code == PAWL_NOT_FOUND);
    CHECK(strstr(reply->message, "ghost") != NULL);

    OK(pawl_client_submit(client, "{\"op\": \"set_value\", \"key\": \"score\", \"value\": \"12\"}",
                          NULL));
    OK(pawl_client_submit(
        client, "{\"op\": \"transfer_assembly\", \"body\": \"driver\", \"owner\": 1}", NULL));
    OK(pawl_client_submit(client, "{\"op\": \"bind_control\", \"joint\": \"motor\", \"scale\": 4}",
                          NULL));
    OK(pawl_client_set_control(client, 0, 0.5F));
    const time_t start = time(NULL);
    do {
        CHECK(difftime(time(NULL), start) < patience_seconds);
        roundTrip();
        OK(pawl_world_body(world, find(PAWL_ENTITY_BODY, "driven"), &body, sizeof body));
    } while (!closeTo(body.spin, 1));

    OK(pawl_world_keys(world, &keys, &size));
    CHECK(size == 1 && strcmp(keys[0], "score") == 0);
    OK(pawl_world_value(world, keys[0], &value, &size));
    CHECK(size == 2 && memcmp(value, "12", 2) == 0);
}

static void dropTheCrate(void) {
    const pawl_id crate = find(PAWL_ENTITY_BODY, "crate");
    const pawl_id rope = find(PAWL_ENTITY_JOINT, "rope");
    const pawl_notice* event;
    const pawl_pose* poses;
    uint64_t confirmedTick, predictedTick, hash;
    size_t count;

    OK(pawl_client_submit(
        client, "{\"op\": \"apply_impulse\", \"body\": \"crate\", \"impulse\": [0, -5]}", NULL));
    event = awaitConfirmed(PAWL_EVENT_JOINT_BREAK);
    CHECK(same(event->subject, rope) && same(event->body_b, crate) && event->force > 30);
    event = awaitConfirmed(PAWL_EVENT_HIT);
    CHECK(event->speed > 5 && closeTo(event->point.y, 0));

    OK(pawl_world_hash(world, &confirmedTick, &hash));
    OK(pawl_world_hash(pawl_client_predicted(client), &predictedTick, &hash));
    CHECK(predictedTick >= confirmedTick);
    OK(pawl_client_poses(client, sizeof *poses, &poses, &count));
    CHECK(count == 5 && same(poses[1].body, crate) && closeTo(poses[3].position.x, 14));
}

static void readGameData(void) {
    const pawl_id crate = find(PAWL_ENTITY_BODY, "crate");
    const char* tag;
    const pawl_id* ids;
    const pawl_datum* data;
    const pawl_contact* contacts;
    pawl_datum datum;
    size_t count;

    OK(pawl_world_tag(world, crate, &tag));
    OK(pawl_world_bodies_tagged(world, tag, &ids, &count));
    CHECK(strcmp(tag, "cargo") == 0 && count == 1 && same(ids[0], crate));
    OK(pawl_world_data(world, crate, sizeof *data, &data, &count));
    CHECK(count == 2 && data[1].type == PAWL_DATUM_TEXT && strcmp(data[1].text, "eggs") == 0);
    OK(pawl_world_datum(world, crate, "health", &datum, sizeof datum));
    CHECK(datum.type == PAWL_DATUM_INTEGER && datum.integer == 3);
    OK(pawl_world_datum(world, crate, "mana", &datum, sizeof datum));
    CHECK(datum.type == PAWL_DATUM_NONE);
    OK(pawl_world_joints_of(world, find(PAWL_ENTITY_BODY, "driver"), &ids, &count));
    CHECK(count == 1 && same(ids[0], find(PAWL_ENTITY_JOINT, "motor")));
    roundTrip();
    OK(pawl_world_contacts_of(world, crate, sizeof *contacts, &contacts, &count));
    CHECK(count == 1 && same(contacts->other, find(PAWL_ENTITY_BODY, "floor")));
    CHECK(closeTo(contacts->normal.y, 1) && !contacts->sensor);
}

static void readTiles(void) {
    const pawl_point above = {101.5, 9}, inside = {101.5, 0.5};
    const pawl_vec2 down = {0, -20};
    pawl_tile_map map;
    pawl_tile tile;
    uint16_t tiles[4];
    const pawl_hit* hits;
    const pawl_datum* data;
    const char* tag;
    size_t count;

    OK(pawl_client_submit(
        client,
        "{\"op\": \"create_body\", \"name\": \"level\", \"position\": [100, 0], \"tile_map\": {"
        "\"rows\": [\".#\"], \"kinds\": [{\"symbol\": \"#\", \"tag\": \"rock\", \"data\": "
        "{\"ore\": "
        "2}, \"shapes\": [{\"type\": \"circle\", \"center\": [0.5, 0.5], \"radius\": 0.5}]}]}}",
        NULL));
    roundTrip();
    const pawl_id level = find(PAWL_ENTITY_BODY, "level");
    OK(pawl_world_tile_map(world, level, &map, sizeof map));
    CHECK(map.width == 2 && map.height == 1 && map.kinds == 1 && map.tile_size.x == 1);
    OK(pawl_world_tiles(world, level, -1, 0, 4, 1, tiles));
    CHECK(tiles[0] == 0 && tiles[1] == 0 && tiles[2] == 1 && tiles[3] == 0);
    OK(pawl_world_tile_at(world, level, inside, &tile, sizeof tile));
    CHECK(tile.inside && tile.x == 1 && tile.tile == 1 && tile.center.x == 101.5);
    OK(pawl_world_cast_ray(world, above, down, NULL, sizeof *hits, &hits, &count));
    CHECK(count == 1 && hits->shape == PAWL_TILE_SHAPES + 1 && hits->cell_x == 1);
    OK(pawl_world_tile_kind(world, level, 1, &tag, sizeof *data, &data, &count));
    CHECK(strcmp(tag, "rock") == 0 && count == 1 && data->integer == 2);
    CHECK(pawl_world_tile_map(world, find(PAWL_ENTITY_BODY, "crate"), &map, sizeof map) ==
          PAWL_INVALID);
}

static void holdInput(void) {
    const pawl_point aim = {3, 4};
    const uint8_t bytes[17] = {7, 8};
    const pawl_player* players;
    size_t count;
    const time_t start = time(NULL);

    CHECK(pawl_client_set_button(client, 16, 1) == PAWL_OUT_OF_RANGE);
    CHECK(pawl_client_set_input_data(client, bytes, 17) == PAWL_LIMIT);
    OK(pawl_client_set_aim(client, aim));
    OK(pawl_client_set_input_data(client, bytes, 16));
    OK(pawl_client_set_button(client, 2, 1));
    do {
        CHECK(difftime(time(NULL), start) < patience_seconds);
        roundTrip();
        OK(pawl_world_players(world, sizeof *players, &players, &count));
    } while (players[0].buttons != 4);
    CHECK(players[0].aim.y == 4 && players[0].input_data_size == 16 &&
          players[0].input_data[1] == 8);
}

static void leave(void) {
    pawl_status status;
    OK(pawl_client_status(client, &status, sizeof status));
    CHECK(status.tick_rate == 60 && status.desyncs == 0 && status.tick >= ticksVerified);
    CHECK(status.received_bytes > 0 && status.journal_failure[0] == 0);
    OK(pawl_client_close(client));
    CHECK(!await(PAWL_NOTICE_DISCONNECTED)->retrying);
    OK(pawl_client_status(client, &status, sizeof status));
    CHECK(status.phase == PAWL_PHASE_CLOSED);
    OK(pawl_client_destroy(client));
}

int main(int argc, char** argv) {
    CHECK(argc == 3 && pawl_api_version() == PAWL_API_VERSION);
    fprintf(stderr, "%s\n", pawl_build());
    join(argv[1], argv[2]);
    readTheScene();
    query();
    buildAndDrive();
    dropTheCrate();
    readGameData();
    readTiles();
    holdInput();
    leave();
    return 0;
}

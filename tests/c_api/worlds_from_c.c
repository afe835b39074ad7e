/* Steps, saves and rolls back worlds of its own, with no server. */
#include <math.h>

#include "checks.h"

static const char scene[] =
    "{'tick_rate': 50, 'gravity': [0, -9], 'seed': 7, 'bodies': ["
    " {'name': 'floor', 'type': 'static', 'position': [0, -1],"
    "  'shapes': [{'type': 'box', 'half_extents': [50, 1]}]},"
    " {'name': 'ledge', 'type': 'static', 'position': [-9, 3], 'tag': 'wood',"
    "  'shapes': [{'type': 'box', 'half_extents': [1, 0.1], 'one_way': true}]},"
    " {'name': 'hero', 'position': [0, 0.5], 'character': {'player': 1},"
    "  'shapes': [{'type': 'circle', 'radius': 0.5}]},"
    " {'name': 'crate', 'position': [9, 4], 'angle': 0.5,"
    "  'shapes': [{'type': 'box', 'half_extents': [0.5, 0.5]}]}],"
    " 'joints': [{'name': 'rope', 'type': 'distance', 'body_b': 'crate', 'anchor_a': [9, 8],"
    "  'attachment': true}],"
    " 'script': [{'tick': 2, 'op': 'destroy_body', 'body': 'ghost'},"
    "  {'tick': 30, 'op': 'destroy_joint', 'joint': 'rope'}]}";

/* A press fires a shot, and each shot is pushed at random on the tick after its spawn event. */
static const char luaRules[] =
    "return {before_step = function(game)\n"
    "  for _, player in ipairs(game:players()) do\n"
    "    if game:pressed(player.id, 2) then\n"
    "      game:command{op = 'create_body', owner = player.id, tag = 'shot', position = {0, 9}}\n"
    "    end\n"
    "  end\n"
    "  for _, event in ipairs(game:events('spawn')) do\n"
    "    game:command{op = 'set_body', body = event.subject, spin = 0,\n"
    "                 velocity = {math.random(8), 0}}\n"
    "  end\n"
    "end}";

static void sameRules(void* batch, pawl_game* game, pawl_world* world, uint64_t tick) {
    const pawl_player* players;
    const pawl_notice* events;
    const pawl_id* created;
    size_t count, made;
    CHECK(tick == tickOf(world));
    OK(pawl_world_players(world, sizeof *players, &players, &count));
    for (size_t i = 0; i < count; ++i) {
        pawl_body_def shot;
        if (!(players[i].pressed & 4)) continue;
        OK(pawl_default_body_def(&shot, sizeof shot));
        shot.owner = players[i].id;
        shot.tag = "shot";
        shot.position.y = 9;
        OK(pawl_batch_clear(batch));
        OK(pawl_batch_create_body(batch, &shot, sizeof shot, NULL, 0, 0));
        OK(pawl_game_apply(game, batch, &created, &made));
        CHECK(made == 1 && created[0].player == players[i].id);
    }
    OK(pawl_game_events(game, sizeof *events, &events, &count));
    for (size_t i = 0; i < count; ++i) {
        double random;
        if (events[i].event != PAWL_EVENT_SPAWN) continue;
        OK(pawl_game_random(game, &random));
        const pawl_vec2 velocity = {(float)(1 + (int)(8 * random)), 0};
        OK(pawl_batch_clear(batch));
        OK(pawl_batch_set_velocity(batch, events[i].subject, velocity, 0));
        OK(pawl_game_apply(game, batch, NULL, NULL));
    }
}

static pawl_world* withAPlayer(void) {
    pawl_world* world;
    uint32_t player;
    OK(pawl_world_create(json(scene), &world));
    OK(pawl_world_join(world, "ada", 3, &player));
    CHECK(player == 1);
    OK(pawl_world_advance(world));
    return world;
}

/* The input follows from the tick. It fires on tick 19, and every tenth before and after. */
static uint64_t playTo(pawl_world* world, uint64_t end, float move) {
    for (uint64_t tick = tickOf(world); tick < end; ++tick) {
        const pawl_input input = {
            .controls = &move, .control_count = 1, .buttons = tick % 10 == 9 ? 4 : 0};
        OK(pawl_world_set_input(world, 1, &input, sizeof input));
        OK(pawl_world_advance(world));
    }
    return hashOf(world);
}

static pawl_player playerOne(pawl_world* world) {
    const pawl_player* players;
    size_t count;
    OK(pawl_world_players(world, sizeof *players, &players, &count));
    CHECK(count > 0 && players[0].id == 1);
    return players[0];
}

static void testANewWorldHasNoNewsAndCanBeCopied(void) {
    pawl_world *world, *copy;
    OK(pawl_world_create(json(scene), &world));
    CHECK(tickOf(world) == 0 && !firstNotice(world, PAWL_NOTICE_CHANGE));
    queueJson(world, 0, "{'op': 'destroy_body', 'body': 'crate'}");
    OK(pawl_world_clone(world, &copy));
    advanceBy(world, 1);
    advanceBy(copy, 1);
    CHECK(hashOf(copy) == hashOf(world) && firstNotice(copy, PAWL_NOTICE_REPLY)->command == 1);
    OK(pawl_world_destroy(copy));
    OK(pawl_world_destroy(world));
}

static void testReading(void) {
    pawl_world* world = withAPlayer();
    const pawl_id ledge = named(world, PAWL_ENTITY_BODY, "ledge");
    const pawl_id crate = named(world, PAWL_ENTITY_BODY, "crate");
    const pawl_id rope = named(world, PAWL_ENTITY_JOINT, "rope");
    pawl_world_info info;
    OK(pawl_world_status(world, &info, sizeof info));
    CHECK(info.tick == 1 && info.tick_rate == 50 && info.gravity.y == -9 && info.seed == 7);
    CHECK(info.bodies == 4 && info.awake_bodies == 2 && info.joints == 1 && info.substeps == 4);

    const pawl_pose* poses;
    const pawl_shape* shapes;
    size_t count;
    OK(pawl_world_poses(world, sizeof *poses, &poses, &count));
    CHECK(count == 4 && sameId(poses[1].body, ledge) && poses[1].position.x == -9);
    OK(pawl_world_shapes(world, ledge, sizeof *shapes, &shapes, &count));
    CHECK(count == 1 && shapes[0].one_way);

    pawl_entity entity;
    pawl_joint joint;
    OK(pawl_world_entity(world, ledge, &entity, sizeof entity));
    CHECK(same(entity.name, "ledge") && same(entity.tag, "wood"));
    CHECK(entity.entity == PAWL_ENTITY_BODY && entity.type == PAWL_BODY_STATIC);
    OK(pawl_world_entity(world, rope, &entity, sizeof entity));
    CHECK(entity.entity == PAWL_ENTITY_JOINT && same(entity.name, "rope"));
    FAILS(pawl_world_entity(world, (pawl_id){0, 99}, &entity, sizeof entity), PAWL_NOT_FOUND, "99");
    OK(pawl_world_joint(world, rope, &joint, sizeof joint));
    CHECK(joint.attachment);

    /* The cosine and sine of the crate's angle. */
    pawl_point point;
    OK(pawl_world_world_point(world, crate, (pawl_point){1, 0}, &point));
    CHECK(fabs(point.x - 9.8776) < 0.001 && fabs(point.y - 4.4794) < 0.001);
    OK(pawl_world_local_point(world, crate, point, &point));
    CHECK(fabs(point.x - 1) < 1e-6 && fabs(point.y) < 1e-6);
    OK(pawl_world_destroy(world));
}

static void testSkippingOneWayShapes(void) {
    pawl_world* world = withAPlayer();
    const pawl_shape ball = {.type = PAWL_SHAPE_CIRCLE, .radius = 0.2F};
    const pawl_hit* hits;
    size_t count;
    for (int each = 0; each < 4; ++each) {
        const pawl_shape* shape = each & 1 ? &ball : NULL;
        const pawl_query_filter filter = {.mask = 1, .skip_one_way = each >> 1};
        /* Only the ball is wide enough to meet the ledge from there. */
        const double x = shape ? -7.9 : -9;
        OK(pawl_world_cast(world, shape, sizeof ball, (pawl_point){x, 5}, 0, (pawl_vec2){0, -9},
                           &filter, sizeof filter, sizeof *hits, &hits, &count));
        CHECK(count == (filter.skip_one_way ? 1U : 2U));
        CHECK(sameId(hits[count - 1].body, named(world, PAWL_ENTITY_BODY, "floor")));
        OK(pawl_world_overlap(world, shape, sizeof ball, (pawl_point){x, 3}, 0, &filter,
                              sizeof filter, sizeof *hits, &hits, &count));
        CHECK(count == (filter.skip_one_way ? 0U : 1U));
    }
    OK(pawl_world_destroy(world));
}

static void testRepliesAndRights(void) {
    pawl_world* world = withAPlayer();
    const pawl_notice* notices;
    size_t count;
    pawl_id id;
    CHECK(firstNotice(world, PAWL_NOTICE_EVENT)->event == PAWL_EVENT_PLAYER_JOIN);
    OK(pawl_world_advance(world));
    CHECK(queueJson(world, 1, "{'op': 'destroy_body', 'body': 'crate'}") == 2);
    CHECK(queueJson(world, 1, "{'op': 'create_body'}") == 3);
    OK(pawl_world_new_id(world, 1, &id));
    CHECK(sameId(id, (pawl_id){1, 2}));
    queueJson(world, 1, "{'op': 'create_body', 'id': [1, 2]}");
    FAILS(pawl_world_new_id(world, 2, &id), PAWL_NOT_FOUND, "no player 2");
    OK(pawl_world_advance(world));
    OK(pawl_world_notices(world, sizeof *notices, &notices, &count));
    CHECK(count >= 6 && notices[0].command == 0 && strstr(notices[0].message, "ghost"));
    CHECK(notices[1].command == 2 && notices[1].code == PAWL_FORBIDDEN && notices[1].tick == 2);
    CHECK(notices[2].created_count == 1 && sameId(notices[2].created[0], (pawl_id){1, 1}));
    CHECK(notices[3].command == 4 && notices[3].code == PAWL_OK);
    CHECK(notices[5].kind == PAWL_NOTICE_CHANGE && notices[5].tick == 3);

    pawl_entity entity;
    OK(pawl_world_entity(world, notices[5].subject, &entity, sizeof entity));
    CHECK(entity.owner == 1);
    for (int i = 0; i < 65536; ++i) OK(pawl_world_leave(world, 1));
    FAILS(pawl_world_leave(world, 1), PAWL_LIMIT, "65536");
    OK(pawl_world_advance(world));
    CHECK(!playerOne(world).present);
    OK(pawl_world_destroy(world));
}

static void testInput(void) {
    pawl_world* world = withAPlayer();
    float controls[17] = {0.5F, [15] = -1};
    pawl_input input = {controls, 16, (const uint8_t*)"0123456789abcdefg", 16, {1, 2}, 4, 8};
    OK(pawl_world_set_input(world, 1, &input, sizeof input));
    OK(pawl_world_advance(world));
    pawl_player player = playerOne(world);
    CHECK(same(player.name, "ada") && player.team == 3 && player.aim.y == 2);
    CHECK(player.buttons == 4 && player.pressed == 12 && player.controls[15] == -1);
    CHECK(player.input_data_size == 16 && player.input_data[15] == 'f');

    input.presses = 0;
    input.control_count = 1;
    for (int i = 0; i < 40; ++i) {
        OK(pawl_world_set_input(world, 1, &input, sizeof input));
        OK(pawl_world_advance(world));
        player = playerOne(world);
        CHECK(player.buttons == 4 && player.pressed == 0);
        CHECK(player.controls[0] == 0.5F && player.controls[15] == 0);
    }
    pawl_body hero;
    OK(pawl_world_body(world, named(world, PAWL_ENTITY_BODY, "hero"), &hero, sizeof hero));
    CHECK(fabs(hero.velocity.x - 2.5) < 0.01);
    advanceBy(world, 29);
    CHECK(playerOne(world).buttons == 4);
    advanceBy(world, 1);
    CHECK(playerOne(world).buttons == 0 && playerOne(world).controls[0] == 0);

    input.control_count = 17;
    FAILS(pawl_world_set_input(world, 1, &input, sizeof input), PAWL_LIMIT, "controls");
    input = (pawl_input){.data = input.data, .data_size = 17};
    FAILS(pawl_world_set_input(world, 1, &input, sizeof input), PAWL_LIMIT, "bytes");
    input = (pawl_input){.buttons = 1 << 16};
    FAILS(pawl_world_set_input(world, 1, &input, sizeof input), PAWL_OUT_OF_RANGE, "buttons");

    uint32_t second, third;
    OK(pawl_world_join(world, NULL, 0, &second));
    OK(pawl_world_join(world, NULL, 0, &third));
    CHECK(second == 2 && third == 3);
    OK(pawl_world_destroy(world));
}

/* At tick 20 the rules have a spawn event to see, and the script has a rope to cut. */
static void testRollingBack(void) {
    pawl_world *world = withAPlayer(), *clone, *loaded;
    pawl_checkpoint* checkpoint;
    pawl_batch* batch;
    const uint8_t* bytes;
    const pawl_id* shots;
    size_t size;
    pawl_id rope;
    OK(pawl_checkpoint_create(&checkpoint));
    FAILS(pawl_world_restore_checkpoint(world, checkpoint), PAWL_MISUSE, "nothing");
    OK(pawl_world_set_lua_rules(world, luaRules, NULL, NULL));
    const uint64_t saved = playTo(world, 20, 1);
    OK(pawl_world_save_checkpoint(world, checkpoint));
    OK(pawl_world_save(world, &bytes, &size));
    OK(pawl_world_clone(world, &clone));
    const uint64_t end = playTo(world, 60, 1);
    CHECK(pawl_world_find(world, PAWL_ENTITY_JOINT, "rope", &rope) == PAWL_NOT_FOUND);
    CHECK(playTo(clone, 60, 1) == end);

    for (int round = 0; round < 4; ++round) {
        queueJson(world, 0, "{'op': 'destroy_body', 'body': 'floor'}");
        OK(round < 2 ? pawl_world_restore_checkpoint(world, checkpoint)
                     : pawl_world_restore(world, bytes, size));
        CHECK(hashOf(world) == saved && !firstNotice(world, PAWL_NOTICE_REPLY));
        CHECK((playTo(world, 60, round % 2 ? 1 : -1) == end) == round % 2);
    }

    /* Another world takes either, and the same rules in C give the same bits. */
    OK(pawl_batch_create(&batch));
    OK(pawl_world_create(NULL, &loaded));
    OK(pawl_world_set_rules(loaded, sameRules, batch));
    OK(pawl_world_restore(loaded, bytes, size));
    CHECK(playTo(loaded, 60, 1) == end);
    OK(pawl_world_destroy(world));
    OK(pawl_world_restore_checkpoint(loaded, checkpoint));
    CHECK(playTo(loaded, 60, 1) == end);
    OK(pawl_world_bodies_tagged(loaded, "shot", &shots, &size));
    CHECK(size == 6);
    OK(pawl_world_set_rules(loaded, NULL, NULL));
    OK(pawl_world_restore_checkpoint(loaded, checkpoint));
    CHECK(playTo(loaded, 60, 1) != end);

    OK(pawl_batch_destroy(batch));
    OK(pawl_checkpoint_destroy(checkpoint));
    OK(pawl_world_destroy(clone));
    OK(pawl_world_destroy(loaded));
}

static void testDamagedBytesChangeNothing(void) {
    pawl_world* world = withAPlayer();
    const uint8_t* bytes;
    size_t size;
    OK(pawl_world_save(world, &bytes, &size));
    uint8_t* copy = calloc(size + 1, 1);
    CHECK(copy != NULL);
    memcpy(copy, bytes, size);
    const uint64_t later = playTo(world, 5, 1);
    for (size_t at = 0; at < size; ++at) {
        CHECK(pawl_world_restore(world, copy, at) == PAWL_CORRUPT);
        copy[at] ^= 0x10;
        CHECK(pawl_world_restore(world, copy, size) == PAWL_CORRUPT);
        copy[at] ^= 0x10;
    }
    CHECK(pawl_world_restore(world, copy, size + 1) == PAWL_CORRUPT);
    CHECK(hashOf(world) == later);
    OK(pawl_world_restore(world, copy, size));
    CHECK(tickOf(world) == 1);
    free(copy);
    OK(pawl_world_destroy(world));
}

static void testLuaStartsFailsAndFinishes(void) {
    static const char source[] =
        "return {start = function(game, settings) game:set('goal', settings.goal) end,\n"
        "before_step = function(game)\n"
        "  print('tick', game.tick)\n"
        "  assert(game.tick ~= 1, 'unlucky')\n"
        "  if game.tick == game:get('goal') then game:finish{won = true} end\n"
        "end}";
    pawl_world* world;
    const char *log, *result;
    FAILS(pawl_world_create("{\"bodys\": []}", &world), PAWL_INVALID, "did you mean");
    CHECK(world == NULL);
    OK(pawl_world_create(NULL, &world));
    OK(pawl_world_set_lua_rules(world, source, "match.lua", "{\"goal\": 2}"));
    FAILS(pawl_world_set_lua_rules(world, "return {", "bad.lua", NULL), PAWL_INVALID, "bad.lua:1");
    OK(pawl_world_advance(world));
    OK(pawl_world_rules_output(world, &log, &result));
    CHECK(same(log, "tick 0\n") && same(result, ""));
    FAILS(pawl_world_advance(world), PAWL_INVALID, "match.lua:4: unlucky");
    CHECK(tickOf(world) == 2);
    OK(pawl_world_advance(world));
    OK(pawl_world_rules_output(world, &log, &result));
    CHECK(strstr(result, "\"won\""));
    OK(pawl_world_destroy(world));
}

static pawl_game* keptGame;

static void meddle(void* own, pawl_game* game, pawl_world* world, uint64_t tick) {
    pawl_world* const both[] = {own, world};
    pawl_world* other;
    pawl_batch* batch;
    const uint8_t* bytes;
    const pawl_id* created;
    const pawl_notice* notices;
    size_t size;
    OK(pawl_batch_create(&batch));
    for (int i = 0; i < 2; ++i) {
        CHECK(pawl_world_advance(both[i]) == PAWL_MISUSE);
        CHECK(pawl_world_destroy(both[i]) == PAWL_MISUSE);
        CHECK(pawl_world_set_rules(both[i], NULL, NULL) == PAWL_MISUSE);
        CHECK(pawl_world_queue(both[i], batch, 0, NULL) == PAWL_MISUSE);
        CHECK(pawl_world_clone(both[i], &other) == PAWL_MISUSE);
        CHECK(pawl_world_save(both[i], &bytes, &size) == PAWL_MISUSE);
        CHECK(pawl_world_restore(both[i], (const uint8_t*)"", 0) == PAWL_MISUSE);
        CHECK(pawl_world_notices(both[i], sizeof *notices, &notices, &size) == PAWL_MISUSE);
    }
    OK(pawl_batch_destroy_body(batch, (pawl_id){0, 99}));
    FAILS(pawl_game_apply(game, batch, &created, NULL), PAWL_INVALID, "both");
    FAILS(pawl_game_apply(game, batch, &created, &size), PAWL_NOT_FOUND, "99");
    OK(pawl_batch_destroy(batch));
    OK(pawl_game_log(game, "two\nlines"));
    OK(pawl_game_kick(game, 1, NULL, 0));
    CHECK(pawl_game_finish(game, "{") == PAWL_INVALID);
    OK(pawl_game_finish(game, "[1]"));
    if (tick == 2) OK(pawl_game_fail(game, "gave up"));
    keptGame = game;
}

static void testMisuse(void) {
    pawl_world *world = withAPlayer(), *copy;
    pawl_client* client;
    const char *log, *result;
    OK(pawl_world_set_rules(world, meddle, world));
    OK(pawl_world_advance(world));
    OK(pawl_world_rules_output(world, &log, &result));
    CHECK(strstr(log, "destroy_body was refused") && strstr(log, "\ntwo lines\n"));
    CHECK(same(result, "[1]"));
    FAILS(pawl_game_log(keptGame, "late"), PAWL_MISUSE, "only within");
    FAILS(pawl_world_advance(world), PAWL_INVALID, "gave up");
    OK(pawl_world_destroy(world));

    /* A client that is never polled opens no connection. */
    OK(pawl_client_create("127.0.0.1", NULL, 0, &client));
    FAILS(pawl_world_destroy(pawl_client_confirmed(client)), PAWL_MISUSE, "pawl_world_create");
    FAILS(pawl_world_advance(pawl_client_predicted(client)), PAWL_MISUSE, "pawl_world_create");
    FAILS(pawl_world_clone(pawl_client_confirmed(client), &copy), PAWL_NOT_FOUND, "not loaded");
    OK(pawl_client_destroy(client));
}

int main(void) {
    testANewWorldHasNoNewsAndCanBeCopied();
    testReading();
    testSkippingOneWayShapes();
    testRepliesAndRights();
    testInput();
    testRollingBack();
    testDamagedBytesChangeNothing();
    testLuaStartsFailsAndFinishes();
    testMisuse();
    return 0;
}

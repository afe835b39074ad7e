/* replays_from_c GOLDEN plays the journals in tests/golden: whole, torn, damaged and forged. */
#include <pawl/replays.h>

#include "checks.h"

enum { header_bytes = 16, checksum_bytes = 8, kind_offset = 6, size_offset = 8, keyframe_kind = 2 };

static const char* golden;
/* The two segments of formats/2/journal, end to end, and where each record starts. */
static uint8_t file[1 << 16];
static size_t fileSize, starts[100], records;

static const char* pathOf(const char* name) {
    static char path[4096];
    snprintf(path, sizeof path, "%s/%s", golden, name);
    return path;
}

static size_t readInto(uint8_t* bytes, size_t room, const char* name) {
    FILE* stream = fopen(pathOf(name), "rb");
    CHECK(stream != NULL);
    const size_t size = fread(bytes, 1, room, stream);
    CHECK(feof(stream) && fclose(stream) == 0);
    return size;
}

static void loadFile(void) {
    fileSize = readInto(file, sizeof file, "formats/2/journal/00000001-000000000000.segment");
    fileSize += readInto(file + fileSize, sizeof file - fileSize,
                         "formats/2/journal/00000002-000000000030.segment");
    for (size_t at = 0; at < fileSize;) {
        uint32_t size;
        CHECK(records < 99);
        starts[records++] = at;
        memcpy(&size, file + at + size_offset, sizeof size);
        at += header_bytes + size + checksum_bytes;
    }
    CHECK(records == 52 && file[starts[31] + kind_offset] == keyframe_kind);
}

static pawl_replay_info infoOf(pawl_replay* replay) {
    pawl_replay_info info;
    OK(pawl_replay_status(replay, &info, sizeof info));
    return info;
}

/* Until the end, or the first failure, whose code it gives. */
static pawl_code playOn(pawl_replay* replay) {
    pawl_bool stepped = 1;
    pawl_code code = PAWL_OK;
    for (int steps = 0; stepped && code == PAWL_OK; ++steps) {
        CHECK(steps < 1000);
        code = pawl_replay_step(replay, &stepped);
    }
    return code;
}

static void testSteppingAndSeeking(pawl_replay* replay) {
    pawl_world *world = pawl_replay_world(replay), *copy;
    pawl_verification verified;
    uint64_t hashes[51] = {hashOf(world)};
    int commands = 0, breaks = 0;
    pawl_bool stepped;
    const pawl_replay_info info = infoOf(replay);
    CHECK(info.first_tick == 0 && info.last_tick == 50 && info.tick == 0 && same(info.fault, ""));
    for (uint64_t tick = 1; tick <= 50; ++tick) {
        const char* applied;
        OK(pawl_replay_step(replay, &stepped));
        CHECK(stepped && tickOf(world) == tick);
        hashes[tick] = hashOf(world);
        OK(pawl_replay_commands(replay, &applied));
        const pawl_notice* reply = firstNotice(world, PAWL_NOTICE_REPLY);
        CHECK(reply ? reply->command == 1 && strstr(applied, "\"operations\": [{\"op\": ")
                    : same(applied, "[]"));
        commands += reply != NULL;
        const pawl_notice* notices;
        size_t count;
        OK(pawl_world_notices(world, sizeof *notices, &notices, &count));
        for (size_t i = 0; i < count; ++i) {
            breaks += notices[i].kind == PAWL_NOTICE_EVENT && notices[i].tick == tick &&
                      notices[i].event == PAWL_EVENT_JOINT_BREAK;
        }
    }
    CHECK(commands == 3 && breaks == 1);
    OK(pawl_replay_step(replay, &stepped));
    CHECK(!stepped && hashOf(world) == hashes[50]);

    for (uint64_t turn = 0; turn < 51; ++turn) {
        const uint64_t tick = turn * 37 % 51;
        OK(pawl_replay_seek(replay, tick));
        CHECK(hashOf(world) == hashes[tick] && !firstNotice(world, PAWL_NOTICE_EVENT));
    }
    OK(pawl_replay_seek(replay, 12));
    OK(pawl_replay_verify(replay, &verified, sizeof verified));
    CHECK(verified.checked_ticks == (info.checkable ? 50U : 0U) && verified.tick == 50);
    CHECK(verified.checked_ticks + verified.unchecked_ticks == 50);
    CHECK(!info.checkable || verified.recorded_hash == hashes[50]);
    OK(pawl_replay_step(replay, &stepped));
    CHECK(hashOf(world) == hashes[13]);
    OK(pawl_replay_seek(replay, UINT64_MAX));
    CHECK(tickOf(world) == 50);

    CHECK(pawl_world_advance(world) == PAWL_MISUSE && pawl_world_destroy(world) == PAWL_MISUSE);
    OK(pawl_world_clone(world, &copy));
    OK(pawl_replay_destroy(replay));
    CHECK(hashOf(copy) == hashes[50]);
    OK(pawl_world_advance(copy));
    OK(pawl_world_destroy(copy));
}

static void testAnEarlierRevisionPlaysUnchecked(void) {
    pawl_replay* replay;
    pawl_verification verified;
    pawl_bool stepped;
    OK(pawl_replay_open(pathOf("revisions/1/room"), &replay));
    CHECK(!infoOf(replay).checkable && infoOf(replay).last_tick == 144);
    OK(pawl_replay_seek(replay, 76));
    OK(pawl_replay_step(replay, &stepped));
    OK(pawl_replay_step(replay, &stepped));
    CHECK(firstNotice(pawl_replay_world(replay), PAWL_NOTICE_LOADED)->tick == 77);
    OK(playOn(replay));
    CHECK(infoOf(replay).tick == 144);
    OK(pawl_replay_verify(replay, &verified, sizeof verified));
    CHECK(verified.checked_ticks == 0 && verified.unchecked_ticks == 144);
    OK(pawl_replay_destroy(replay));
}

static void testATornTailEndsItEarly(void) {
    for (size_t record = 1; record < records; ++record) {
        pawl_replay* replay;
        pawl_verification verified;
        OK(pawl_replay_open_bytes(file, starts[record] + header_bytes + 1, &replay));
        const pawl_replay_info info = infoOf(replay);
        CHECK(info.last_tick == record - (record <= 31 ? 1 : 2) && strstr(info.fault, "torn"));
        OK(playOn(replay));
        OK(pawl_replay_verify(replay, &verified, sizeof verified));
        CHECK(infoOf(replay).tick == info.last_tick && verified.tick == info.last_tick);
        OK(pawl_replay_destroy(replay));
    }
}

static void testDamageIsReportedWithItsPlace(size_t record, uint64_t lastGoodTick) {
    pawl_replay* replay;
    pawl_verification verified;
    file[starts[record] + header_bytes] ^= 1;
    OK(pawl_replay_open_bytes(file, fileSize, &replay));
    file[starts[record] + header_bytes] ^= 1;
    FAILS(playOn(replay), PAWL_CORRUPT, "at byte");
    FAILS(playOn(replay), PAWL_CORRUPT, "at byte");
    FAILS(pawl_replay_verify(replay, &verified, sizeof verified), PAWL_CORRUPT, "at byte");
    CHECK(infoOf(replay).tick == lastGoodTick && verified.tick == lastGoodTick);
    OK(pawl_replay_seek(replay, 35));
    CHECK(infoOf(replay).tick == 35);
    OK(pawl_replay_destroy(replay));
}

/* A saved world is a keyframe, so this is a journal whose ticks were those of another world. */
static void testAWrongHashIsReported(void) {
    static uint8_t forged[sizeof file];
    pawl_world* world;
    pawl_replay* replay;
    pawl_verification verified;
    pawl_bool stepped;
    const uint8_t* bytes;
    size_t size;
    OK(pawl_world_create(NULL, &world));
    OK(pawl_world_save(world, &bytes, &size));
    CHECK(size < starts[1]);
    memcpy(forged, bytes, size);
    memcpy(forged + size, file + starts[1], starts[31] - starts[1]);
    OK(pawl_replay_open_bytes(forged, size + starts[31] - starts[1], &replay));
    FAILS(pawl_replay_step(replay, &stepped), PAWL_CORRUPT, "tick 1 was recorded with hash");
    CHECK(stepped && infoOf(replay).tick == 1);
    FAILS(pawl_replay_verify(replay, &verified, sizeof verified), PAWL_CORRUPT, "tick 1 was");
    CHECK(verified.tick == 1 && verified.checked_ticks == 0);
    CHECK(verified.replayed_hash == hashOf(pawl_replay_world(replay)));
    CHECK(verified.recorded_hash != verified.replayed_hash);
    OK(pawl_replay_destroy(replay));
    OK(pawl_world_destroy(world));
}

static void testWhatIsNoJournal(void) {
    static uint8_t snapshot[1 << 16];
    pawl_replay* replay;
    pawl_world* world;
    FAILS(pawl_replay_open(pathOf("missing"), &replay), PAWL_NOT_FOUND, "missing");
    FAILS(pawl_replay_open(golden, &replay), PAWL_NOT_FOUND, "no .segment files");
    FAILS(pawl_replay_open(pathOf("formats/2/snapshot.pawl"), &replay), PAWL_INVALID, "not a");
    FAILS(pawl_replay_open_bytes(NULL, 0, &replay), PAWL_INVALID, "not a");
    FAILS(pawl_replay_open_bytes(file, starts[1] - 1, &replay), PAWL_CORRUPT, "no whole keyframe");
    CHECK(replay == NULL);

    OK(pawl_world_create(NULL, &world));
    FAILS(pawl_world_restore(world, file, fileSize), PAWL_INVALID, "open it as a replay");
    const size_t size = readInto(snapshot, sizeof snapshot, "formats/2/snapshot.pawl");
    OK(pawl_world_restore(world, snapshot, size));
    CHECK(tickOf(world) == 50);
    OK(pawl_world_destroy(world));
}

int main(int argc, char** argv) {
    pawl_replay* replay;
    CHECK(argc == 2);
    golden = argv[1];
    loadFile();
    OK(pawl_replay_open(pathOf("formats/2/journal"), &replay));
    testSteppingAndSeeking(replay);
    OK(pawl_replay_open_bytes(file, fileSize, &replay));
    testSteppingAndSeeking(replay);
    OK(pawl_replay_open(pathOf("formats/2/journal/00000002-000000000030.segment"), &replay));
    CHECK(infoOf(replay).first_tick == 30 && infoOf(replay).tick_rate == 60);
    OK(pawl_replay_destroy(replay));

    testAnEarlierRevisionPlaysUnchecked();
    testATornTailEndsItEarly();
    testDamageIsReportedWithItsPlace(10, 9);
    testDamageIsReportedWithItsPlace(42, 40);
    testAWrongHashIsReported();
    testWhatIsNoJournal();
    return 0;
}

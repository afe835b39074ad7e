#include "pawl/offline.h"

#include <deque>

#include "handles.hpp"
#include "hosting.hpp"
#include "pawl/offline/room.hpp"

using namespace pawl;
using namespace pawl::c;

// NOLINTNEXTLINE(readability-identifier-naming): the C header names it.
struct pawl_offline {
    client::CommandNumber submitted = 0;
    std::deque<client::Notice> replies;

    struct Answers {
        std::deque<client::Notice> replies;
        Bytes replyItems;
        server::RoomInfo info;
        std::string journalFailure;
    } answers;

    /// Declared last, so that it is destroyed first: it may reply as it closes.
    std::unique_ptr<offline::Room> room;
};

namespace {

pawl_offline_options defaultOfflineOptions() {
    pawl_offline_options options{};
    options.log_level = toC(offline::Options{}.logLevel);
    return options;
}

offline::Options offlineOptionsOf(const pawl_offline_options& given) {
    offline::Options options{
        .scene = sceneFromC(given.scene, given.scene_name, given.tick_rate),
        .rulesFile = rulesFileFromC(given.rules, given.rules_name),
        .sharedRules = roomRulesFromC(given.before_step, given.before_step_context),
        .rules = vetoFromC(given.veto, given.veto_context, "main"),
        .gameSettings = optionalText(given.game_settings),
        .journalFile = optionalText(given.journal_file),
        .paused = given.paused != 0,
        .manualClock = given.manual_clock != 0,
        .log = logFromC(given.log, given.log_context),
        .logLevel = enumFromC<server::LogLevel>(given.log_level, "log_level")};
    refuseTwoKindsOfRules(options.rulesFile, given.before_step);
    return options;
}

offline::Room& idleRoomOf(pawl_offline* handle) {
    // It is null while it is being destroyed, and may still log.
    if (!required(handle, "the room").room) throw Error(ErrorCode::misuse, "the room is closing");
    handle->room->refuseIfBusy();
    return *handle->room;
}

}  // namespace

pawl_code pawl_default_offline_options(pawl_offline_options* options, size_t size) {
    return guarded([&] { giveStruct(defaultOfflineOptions(), options, size); });
}

pawl_code pawl_offline_create(const pawl_offline_options* options, size_t size,
                              pawl_offline** room) {
    return guarded([&] {
        required(room, "the pointer to set") = nullptr;
        const pawl_offline_options defaults = defaultOfflineOptions();
        auto handle = std::make_unique<pawl_offline>();
        handle->room = std::make_unique<offline::Room>(
            offlineOptionsOf(options == nullptr ? defaults : takeStruct(*options, size, defaults)));
        *room = handle.release();
    });
}

pawl_code pawl_offline_destroy(pawl_offline* room) {
    return guarded([&] {
        if (room == nullptr) return;
        idleRoomOf(room);
        room->room.reset();
        delete room;
    });
}

pawl_code pawl_offline_join(pawl_offline* room, const pawl_options* options, size_t size,
                            pawl_client** client) {
    return guarded([&] {
        createClient(options, size, client,
                     [&](client::Options settings, const client::NativeOptions& native) {
                         return idleRoomOf(room).join(std::move(settings), native.journalFile);
                     });
    });
}

pawl_code pawl_offline_set_paused(pawl_offline* room, pawl_bool paused) {
    return guarded([&] { idleRoomOf(room).setPaused(paused != 0); });
}

pawl_code pawl_offline_step(pawl_offline* room, uint32_t ticks) {
    return guarded([&] { idleRoomOf(room).step(ticks); });
}

pawl_code pawl_offline_advance(pawl_offline* room, int64_t micros) {
    return guarded([&] { idleRoomOf(room).advance(micros); });
}

pawl_code pawl_offline_set_rules(pawl_offline* room, const char* source, const char* name) {
    return guarded([&] { idleRoomOf(room).setRules(rulesFileFromC(source, name)); });
}

pawl_code pawl_offline_submit(pawl_offline* room, const pawl_batch* batch, uint64_t tick,
                              uint64_t* command) {
    return guarded([&] {
        offline::Room& own = idleRoomOf(room);
        const client::CommandNumber number = room->submitted + 1;
        own.submit(hostCommandFromC(batch), hostTickFromC(tick),
                   [room, number](const wire::Reply& reply) {
                       if (room->replies.size() == PAWL_MAX_HOST_REPLIES) room->replies.pop_front();
                       room->replies.emplace_back(client::Reply{number, reply.tick, reply.outcome});
                   });
        room->submitted = number;
        if (command != nullptr) *command = number;
    });
}

pawl_code pawl_offline_replies(pawl_offline* room, size_t itemSize, const pawl_notice** replies,
                               size_t* count) {
    return guarded([&] {
        const ListRequest request(itemSize, replies, count);
        idleRoomOf(room);
        pawl_offline::Answers& answers = room->answers;
        answers.replies.clear();
        std::swap(answers.replies, room->replies);
        request.answer(answers.replyItems, answers.replies,
                       [](const client::Notice& notice) { return toC(notice); });
    });
}

pawl_code pawl_offline_status(pawl_offline* room, pawl_room_status* status, size_t size) {
    return guarded([&] {
        const offline::Room& own = idleRoomOf(room);
        pawl_offline::Answers& answers = room->answers;
        answers.info = own.info();
        answers.journalFailure = own.journalFailure();
        giveStruct(roomStatusToC(answers.info, answers.journalFailure.c_str()), status, size);
    });
}

pawl_code pawl_offline_read(pawl_offline* room, pawl_read_callback read, void* context) {
    return guarded([&] {
        idleRoomOf(room).read([&](const World& world) { lendWorld(world, read, context); });
    });
}

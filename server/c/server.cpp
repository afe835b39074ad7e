#include <atomic>

#include "handles.hpp"
#include "host_replies.hpp"
#include "hosting.hpp"
#include "options.hpp"
#include "private_api.hpp"

using namespace pawl;
using namespace pawl::c;

// NOLINTNEXTLINE(readability-identifier-naming): the C header names it.
struct pawl_server {
    explicit pawl_server(server::ServerOptions options) : own(std::move(options)) {}

    std::atomic<bool> stopped = false;
    HostReplies replies;
    server::Server own;
};

namespace {

/// Each library has its own copy of the engine, and they work on each other's worlds.
void refuseAnotherBuild() {
    const std::string loaded = pawl_private_build_id();
    if (loaded == buildId()) return;
    throw Error(ErrorCode::version, std::string("pawl_server_c is of build ") + buildId() +
                                        ", and the pawl_c that is loaded is of build " + loaded +
                                        "; use the two libraries of one build");
}

pawl_server& handleOf(pawl_server* handle) {
    if (inRoomCallback()) {
        throw Error(ErrorCode::misuse,
                    "a server's callback may not call the server, which would wait for it");
    }
    return required(handle, "the server");
}

server::Server& runningServerOf(pawl_server* handle) {
    if (handleOf(handle).stopped) throw Error(ErrorCode::misuse, "the server has been stopped");
    return handle->own;
}

std::string roomNameOf(const char* room) {
    return room == nullptr ? "main" : room;
}

}  // namespace

pawl_code pawl_server_create(const pawl_server_options* options, size_t size,
                             pawl_server** server) {
    return guarded([&] {
        required(server, "the pointer to set") = nullptr;
        refuseAnotherBuild();
        *server = new pawl_server(serverOptionsFromC(options, size));
    });
}

pawl_code pawl_server_stop(pawl_server* server) {
    return guarded([&] {
        handleOf(server).stopped = true;
        server->own.stop();
    });
}

pawl_code pawl_server_destroy(pawl_server* server) {
    return guarded([&] {
        if (server != nullptr) delete &handleOf(server);
    });
}

pawl_code pawl_server_ports(pawl_server* server, uint32_t* port, uint32_t* httpPort,
                            uint32_t* lanePort) {
    return guarded([&] {
        const server::Server& own = runningServerOf(server);
        if (port != nullptr) *port = own.port();
        if (httpPort != nullptr) *httpPort = own.httpPort();
        if (lanePort != nullptr) *lanePort = own.lanePort();
    });
}

pawl_code pawl_server_create_room(pawl_server* server, const char* room,
                                  const pawl_room_options* options, size_t size) {
    return guarded([&] {
        server::Server& own = runningServerOf(server);
        NewRoom given = newRoomFromC(options, size);
        own.createRoom(roomNameOf(room), given.scene, given.settings, given.gameSettings,
                       std::move(given.rules));
    });
}

pawl_code pawl_server_close_room(pawl_server* server, const char* room, pawl_bool purge) {
    return guarded([&] { runningServerOf(server).closeRoom(roomNameOf(room), purge != 0); });
}

pawl_code pawl_server_rooms(pawl_server* server, size_t itemSize, const pawl_room_status** rooms,
                            size_t* count) {
    return guarded([&] {
        const ListRequest request(itemSize, rooms, count);
        thread_local std::vector<server::RoomInfo> infos;
        thread_local Bytes items;
        infos = runningServerOf(server).rooms();
        std::ranges::sort(infos, {}, &server::RoomInfo::name);
        request.answer(items, infos, [](const auto& info) { return roomStatusToC(info); });
    });
}

pawl_code pawl_server_status(pawl_server* server, const char* room, pawl_room_status* status,
                             size_t size) {
    return guarded([&] {
        thread_local server::RoomInfo info;
        info = runningServerOf(server).room(roomNameOf(room));
        giveStruct(roomStatusToC(info), status, size);
    });
}

pawl_code pawl_server_read(pawl_server* server, const char* room, pawl_read_callback read,
                           void* context) {
    return guarded(
        [&] { lendWorld(runningServerOf(server).world(roomNameOf(room)), read, context); });
}

pawl_code pawl_server_set_paused(pawl_server* server, const char* room, pawl_bool paused) {
    return guarded([&] { runningServerOf(server).setPaused(roomNameOf(room), paused != 0); });
}

pawl_code pawl_server_step(pawl_server* server, const char* room, uint32_t ticks) {
    return guarded([&] { runningServerOf(server).step(roomNameOf(room), ticks); });
}

pawl_code pawl_server_set_rules(pawl_server* server, const char* room, const char* source,
                                const char* name) {
    return guarded(
        [&] { runningServerOf(server).setRules(roomNameOf(room), rulesFileFromC(source, name)); });
}

pawl_code pawl_server_kick(pawl_server* server, const char* room, const char* player,
                           const char* reason, pawl_bool ban) {
    return guarded([&] {
        runningServerOf(server).kick(roomNameOf(room), optionalText(player), optionalText(reason),
                                     ban != 0);
    });
}

pawl_code pawl_server_submit(pawl_server* server, const char* room, const pawl_batch* batch,
                             uint64_t tick, uint64_t* command) {
    return guarded([&] {
        std::future<wire::Reply> reply = runningServerOf(server).submit(
            roomNameOf(room), hostCommandFromC(batch), hostTickFromC(tick));
        const client::CommandNumber number = server->replies.expect(std::move(reply));
        if (command != nullptr) *command = number;
    });
}

pawl_code pawl_server_replies(pawl_server* server, size_t itemSize, const pawl_notice** replies,
                              size_t* count) {
    return guarded([&] {
        const ListRequest request(itemSize, replies, count);
        thread_local std::vector<client::Notice> taken;
        thread_local Bytes items;
        taken = handleOf(server).replies.takeReady();
        request.answer(items, taken, [](const client::Notice& notice) { return toC(notice); });
    });
}

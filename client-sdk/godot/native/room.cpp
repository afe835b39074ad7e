#include "room.hpp"

#include "client.hpp"
#include "records.hpp"

namespace pawl::godot {
namespace {

/// Past this many lines that have not been taken, the oldest goes.
constexpr std::size_t maxLogLines = 1024;

}  // namespace

void Room::bind() {
    const Class<Room> bound;
    bound.method<&Room::close>("close");
    bound.method<&Room::join>("join");
    bound.method<&Room::ports>("ports");
    bound.method<&Room::status>("status");
    bound.method<&Room::submit>("submit");
    bound.method<&Room::replies>("replies");
    bound.method<&Room::takeLog>("take_log");
    bound.method<&Room::setPaused>("set_paused");
    bound.method<&Room::step>("step");
    bound.method<&Room::read>("read");
}

template <class HostOptions>
void Room::setCommonOptions(HostOptions& own, Options& given) {
    own.scene = given.text("scene");
    own.scene_name = given.text("scene_name");
    own.rules = given.text("lua");
    own.rules_name = given.text("lua_name");
    own.before_step = rules_.beforeStepCallback();
    own.veto = rules_.vetoCallback();
    own.before_step_context = own.veto_context = &rules_;
    own.log = [](void* context, std::int32_t level, const char* line) {
        Room& self = *static_cast<Room*>(context);
        const std::scoped_lock lock(self.logMutex_);
        if (self.log_.size() == maxLogLines) self.log_.pop_front();
        self.log_.emplace_back(level, line);
    };
    own.log_context = this;
}

template <class Offline, class Server, class... Rest>
void Room::call(Offline offline, Server server, Rest... rest) {
    if (offline_ == nullptr && server_ == nullptr) throw Failure(PAWL_MISUSE, "the room is closed");
    check(server_ != nullptr ? server(server_, "main", rest...) : offline(offline_, rest...));
}

Room::Room(Host host, const Variant& options) : rules_(options) {
    Options given(options);
    if (host == Host::offline) {
        startOffline(given);
    } else {
        startServer(given);
    }
}

Room::~Room() {
    api.offline_destroy(offline_);
    if (server_ != nullptr) api.server_destroy(server_);
}

void Room::startOffline(Options& given) {
    auto own = structOf<pawl_offline_options>(api.default_offline_options);
    setCommonOptions(own, given);
    check(api.offline_create(&own, sizeof own, &offline_));
}

void Room::startServer(Options& given) {
    openServerLibrary();
    auto own = structOf<pawl_server_options>(api.default_server_options);
    setCommonOptions(own, given);
    own.host = given.text("host");
    own.port = given.get<std::uint32_t>("port");
    own.http_port = given.get<std::uint32_t>("http_port");
    own.data_folder = given.text("data_folder");
    own.secret = given.text("secret");
    own.insecure = given.get<bool>("insecure");
    own.tls_certificate = given.text("tls_certificate");
    own.tls_key = given.text("tls_key");
    check(api.server_create(&own, sizeof own, &server_));
}

void Room::close() {
    check(api.offline_destroy(offline_));
    offline_ = nullptr;
    if (server_ == nullptr) return;
    const pawl_code stopped = api.server_stop(server_);
    const std::string reason = api.last_error();
    check(api.server_destroy(server_));
    server_ = nullptr;
    if (stopped != PAWL_OK) throw Failure(stopped, reason);
}

Variant Room::join(const Variant& options) {
    if (offline_ == nullptr) throw Failure(PAWL_MISUSE, "that is not an open offline room");
    return share(std::make_unique<Client>(options, std::bind_front(api.offline_join, offline_)));
}

Variant Room::ports() {
    if (server_ == nullptr) throw Failure(PAWL_MISUSE, "that is not a running server");
    std::uint32_t port = 0;
    std::uint32_t httpPort = 0;
    check(api.server_ports(server_, &port, &httpPort, nullptr));
    return Variant::dictionary({{"port", port}, {"http_port", httpPort}});
}

Variant Room::status() {
    pawl_room_status status{};
    call(api.offline_status, api.server_status, &status, sizeof status);
    return toGodot(status);
}

Variant Room::submit(const std::string& json) {
    const std::unique_ptr<pawl_batch, decltype(api.batch_destroy)> batch(
        valueOf<pawl_batch*>(api.batch_create), api.batch_destroy);
    check(api.batch_add_json(batch.get(), json.c_str()));
    std::uint64_t command = 0;
    call(api.offline_submit, api.server_submit, batch.get(), PAWL_NEXT_TICK, &command);
    return command;
}

Variant Room::replies() {
    if (server_ != nullptr) return toGodot(listOf<pawl_notice>(api.server_replies, server_));
    if (offline_ != nullptr) return toGodot(listOf<pawl_notice>(api.offline_replies, offline_));
    return Variant::array();
}

Variant Room::takeLog() {
    Variant lines = Variant::array();
    const std::scoped_lock lock(logMutex_);
    for (const auto& [level, text] : std::exchange(log_, {})) {
        lines.append(Variant::dictionary({{"level", level}, {"text", text.c_str()}}));
    }
    return lines;
}

void Room::setPaused(bool paused) {
    call(api.offline_set_paused, api.server_set_paused, pawl_bool{paused});
}

void Room::step(std::uint32_t ticks) {
    call(api.offline_step, api.server_step, ticks);
}

Variant Room::read(const Variant& reader) {
    struct Reading {
        Variant reader, result;
        std::exception_ptr failure;
    } reading{reader, {}, nullptr};
    const pawl_read_callback callback = [](void* context, pawl_world* world, std::uint64_t tick) {
        Reading& own = *static_cast<Reading*>(context);
        try {
            own.result = lend(own.reader, world, nullptr, tick);
        } catch (...) {
            own.failure = std::current_exception();
        }
    };
    call(api.offline_read, api.server_read, callback, static_cast<void*>(&reading));
    if (reading.failure) std::rethrow_exception(reading.failure);
    return reading.result;
}

}  // namespace pawl::godot

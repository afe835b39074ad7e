#include "host/rooms.hpp"

#include "host/room_requests.hpp"

namespace pawl::server {
namespace {

constexpr auto stopTimeout = std::chrono::seconds(20);

DirectorySettings directorySettingsOf(const ServerOptions& options) {
    DirectorySettings settings{options.maxRooms,
                               std::chrono::milliseconds(options.closeEmptyMillis)};
    if (options.mainScene) settings.mainSettings = options.roomSettings;
    return settings;
}

/// An Error is copied, because the thread sanitizer cannot see that sharing one is safe.
std::function<void()> verdictOf(const std::exception_ptr& failure) {
    try {
        if (failure) std::rethrow_exception(failure);
        return [] {};
    } catch (const Error& error) {
        return [code = error.code(), text = std::string(error.what())] { throw Error(code, text); };
    } catch (...) {
        return [failure] { std::rethrow_exception(failure); };
    }
}

}  // namespace

Rooms::Rooms(const ServerOptions& options, DataFolder& folder, Threads& threads, const Log& log,
             Meters& meters)
    : options_(options),
      folder_(folder),
      threads_(threads),
      log_(log),
      meters_(meters),
      directory_(*this, folder, directorySettingsOf(options)),
      folderThread_(1, errorLogger(log), LoopKind::blocking) {}

void Rooms::post(Task event) {
    std::unique_lock lock(mutex_);
    event();
    const std::vector<Task> tasks = std::exchange(afterEvent_, {});
    lock.unlock();
    for (const Task& task : tasks) task();
}

void Rooms::log(LogLevel level, const std::string& room, Optional<Tick> tick,
                const std::string& message) {
    afterEvent_.emplace_back([=, this] { log_.write(level, {room, tick}, message); });
}

std::shared_ptr<RoomHandle> Rooms::launch(const std::string& name,
                                          std::shared_ptr<protocol::Storage> journal,
                                          RoomStart start, Task onEnded) {
    RoomSetup setup{.name = name,
                    .journal = std::move(journal),
                    .limits = options_.limits,
                    .rules = options_.makeRules ? options_.makeRules(name) : nullptr,
                    .storeBundle = std::bind_front(storeBundle, folder_.pathOf(name))};
    return std::make_shared<RoomRunner>(threads_, log_, meters_, std::move(setup), std::move(start),
                                        [this, onEnded = std::move(onEnded)] { post(onEnded); });
}

std::future<Rooms::Verdict> Rooms::request(const std::function<void(RoomDirectory::Done)>& start) {
    auto promise = std::make_shared<std::promise<Verdict>>();
    std::future<Verdict> future = promise->get_future();
    post([&] {
        start([this, promise](const std::exception_ptr& failure) {
            afterEvent_.emplace_back(
                [promise, verdict = verdictOf(failure)] { promise->set_value(verdict); });
        });
    });
    return future;
}

void Rooms::open() {
    request([&](auto done) { directory_.resumeAll(std::move(done)); }).get()();
    openMain();
    post([&] { directory_.serve(); });
}

void Rooms::openMain() {
    const std::vector<RoomInfo> resumed = list();
    const auto main = std::ranges::find(resumed, "main", &RoomInfo::name);
    const Optional<protocol::Scene>& scene = options_.mainScene;
    if (const Optional<std::string> address = ask(&RoomDirectory::movedTo, "main")) {
        log_.write(LogLevel::info, {"main"},
                   "has moved to " + *address + "; `pawl room close main` forgets that");
    } else if (main == resumed.end()) {
        if (scene)
            create("main", {protocol::makeWorld(*scene), options_.roomSettings, scene->script});
    } else if (resumed.size() == 1 && ask(&RoomDirectory::rooms).empty()) {
        // It is damaged. With nothing else to serve, stopping says so more clearly than a log line.
        throw Error(ErrorCode::corrupt, main->message);
    } else if (scene && !scene->source.empty()) {
        log_.write(LogLevel::info, {"main"},
                   "goes on from its journal, not from " + scene->source +
                       "; to start afresh, remove " + folder_.pathOf("main"));
    }
}

void Rooms::drain() {
    request([&](auto done) { directory_.drain(std::move(done)); }).get()();
}

void Rooms::stopAwaitingMain() {
    const std::scoped_lock lock(mutex_);
    directory_.stopAwaitingMain();
}

void Rooms::stop() {
    if (phase() == Phase::stopping) return;
    request([&](auto done) { directory_.stop(std::move(done)); }).wait_for(stopTimeout);
    if (const auto trouble = ask(&RoomDirectory::unsyncedRoom)) {
        throw Error(ErrorCode::io, *trouble);
    }
}

void Rooms::sweep() {
    post([&] { directory_.sweep(steadyNow()); });
}

void Rooms::create(const std::string& name, RoomStart start) {
    // With no timeout: the first keyframe of a large world may take any time on a slow disk.
    request([&](auto done) {
        directory_.create(name, std::move(start), steadyNow(), std::move(done));
    }).get()();
}

void Rooms::close(const std::string& name, bool purge) {
    await(
        request([&](auto done) { directory_.close(name, purge, steadyNow(), std::move(done)); }))();
}

Bytes Rooms::exportRoom(const std::string& name, Time patience) {
    auto promise = std::make_shared<std::promise<RoomExport>>();
    const auto give = [promise](RoomExport exported) { promise->set_value(std::move(exported)); };
    std::future<RoomExport> exported = promise->get_future();
    await(request([&](auto done) {
        directory_.exportRoom(name, patience, give, steadyNow(), std::move(done));
    }))();
    return encodeExport(exported.get());
}

void Rooms::cancelExport(const std::string& name) {
    await(
        request([&](auto done) { directory_.cancelExport(name, steadyNow(), std::move(done)); }))();
}

void Rooms::handOver(const std::string& name, const std::string& address, Tick tick) {
    await(request([&](auto done) {
        directory_.handOver(name, address, tick, steadyNow(), std::move(done));
    }))();
}

Optional<wire::Goodbye> Rooms::admit(std::shared_ptr<Connection> connection,
                                     Admission admission) const {
    auto route = ask(&RoomDirectory::route, admission.room);
    if (auto* goodbye = std::get_if<wire::Goodbye>(&route)) return std::move(*goodbye);
    // Every handle in the directory comes from `launch`.
    auto& runner = static_cast<RoomRunner&>(*std::get<std::shared_ptr<RoomHandle>>(route));
    runner.adopt(std::move(connection), std::move(admission));
    return std::nullopt;
}

}  // namespace pawl::server

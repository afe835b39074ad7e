#include "host/rooms.hpp"

#include "host/room_requests.hpp"
#include "host/time_stamp.hpp"
#include "net/processors.hpp"

namespace pawl::server {
namespace {

DirectorySettings directorySettingsOf(const ServerOptions& options,
                                      const DescriptorShares& shares) {
    DirectorySettings settings{options.maxRooms,
                               std::chrono::milliseconds(options.closeEmptyMillis)};
    if (options.mainScene) settings.mainSettings = options.roomSettings;
    settings.roomsThatFit = shares.rooms;
    const double processors = std::min(options.threads, usableProcessors());
    settings.load = {std::min(processors, cpuQuota().value_or(processors)),
                     options.maxLoadPercent / 100.0};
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

Rooms::Rooms(const ServerOptions& options, const DescriptorShares& shares, DataFolder& folder,
             Threads& threads, const Log& log, Meters& meters)
    : options_(options),
      folder_(folder),
      threads_(threads),
      log_(log),
      meters_(meters),
      maxRecoveries_(shares.recoveries),
      directory_(*this, folder, directorySettingsOf(options, shares)),
      folderThread_(1, errorLogger(log), LoopKind::blocking),
      recoveryThreads_(0, errorLogger(log), LoopKind::background) {}

void Rooms::offload(JobOrder order, Task job) {
    if (order == JobOrder::inTurn) return folderThread_.post(std::move(job));
    countRecoveries(1);
    recoveryThreads_.post([this, job = std::move(job)] {
        job();
        post([this] { countRecoveries(-1); });
    });
}

// Far more threads than processors, so that the kernel gives cheap rooms their turn beside dear
// ones.
void Rooms::countRecoveries(int change) {
    recoveries_ += change;
    recoveryThreads_.setExtraThreads(std::min(recoveries_, maxRecoveries_));
}

void Rooms::post(Task event) {
    std::unique_lock lock(mutex_);
    event();
    const std::vector<Task> tasks = std::exchange(afterEvent_, {});
    changed_.notify_all();
    lock.unlock();
    for (const Task& task : tasks) task();
}

void Rooms::log(LogLevel level, const std::string& room, Optional<Tick> tick,
                const std::string& message) {
    afterEvent_.emplace_back([=, this] { log_.write(level, {room, tick}, message); });
}

std::shared_ptr<RoomHandle> Rooms::launch(const std::string& name,
                                          std::shared_ptr<protocol::Storage> journal,
                                          RoomStart start, RoomListeners listeners) {
    std::unique_lock lock(makingRules_);
    RoomSetup setup{.name = name,
                    .journal = std::move(journal),
                    .limits = options_.limits,
                    .rules = options_.makeRules ? options_.makeRules(name) : nullptr,
                    .storeBundle = std::bind_front(storeBundle, folder_.pathOf(name))};
    if (options_.makeSharedRules) setup.sharedRules = options_.makeSharedRules(name);
    lock.unlock();
    const bool takesServersRules = start.resumed ? name == "main" : start.rules.text.empty();
    if (takesServersRules && !options_.rulesFile.text.empty()) start.rules = options_.rulesFile;
    setup.onNews = [this, onNews = std::move(listeners.onNews)](const RoomNews& news) {
        post([&] { onNews(news); });
    };
    return std::make_shared<RoomRunner>(
        threads_, log_, meters_, std::move(setup), std::move(start),
        [this, onEnded = std::move(listeners.onEnded)] { post(onEnded); });
}

std::uint64_t Rooms::unixMicros() const {
    return microsSince1970();
}

Time Rooms::processorTimeOfRooms() const {
    return threads_.rooms.processorTime() + threads_.disk.processorTime() +
           threads_.compute.processorTime();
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

void Rooms::requestOf(const std::string& name,
                      const std::function<void(RoomDirectory::Done)>& start) {
    const std::shared_ptr<RoomHandle> room = ask(&RoomDirectory::find, name);
    await(request(start), room.get())();
}

void Rooms::open() {
    auto listing = std::make_shared<std::promise<void>>();
    std::future<Verdict> resumed = request([&](auto done) {
        directory_.resumeAll([listing](const auto& /*failure*/) { listing->set_value(); },
                             std::move(done));
    });
    listing->get_future().wait();
    if (phase() == Phase::recovering) {
        request([&](auto done) { directory_.whenIdle("main", std::move(done)); }).get()();
        openMain();
    }
    resumed.get()();
    const std::vector<RoomInfo> all = list();
    if (all.size() == 1 && all[0].name == "main" && !ask(&RoomDirectory::find, "main") &&
        !ask(&RoomDirectory::movedTo, "main")) {
        // It is damaged. With nothing else to serve, stopping says so more clearly than a log line.
        throw Error(ErrorCode::corrupt, all[0].message);
    }
    post([&] { directory_.serve(); });
}

void Rooms::openMain() {
    const Optional<protocol::Scene>& scene = options_.mainScene;
    if (const Optional<std::string> address = ask(&RoomDirectory::movedTo, "main")) {
        log_.write(LogLevel::info, {"main"},
                   "has moved to " + *address + "; `pawl room close main` forgets that");
    } else if (!scene) {
        return;
    } else if (std::ranges::count(list(), "main", &RoomInfo::name) == 0) {
        create("main", {.world = protocol::makeWorld(*scene),
                        .settings = options_.roomSettings,
                        .script = scene->script,
                        .match = newMatch(options_.mainGameSettings)});
    } else if (!scene->source.empty() && ask(&RoomDirectory::find, "main")) {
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

bool Rooms::stop() {
    const std::future<Verdict> stopped =
        request([&](auto done) { directory_.stop(std::move(done)); });
    const auto status = stopped.wait_for(std::chrono::milliseconds(options_.stopMillis));
    post([&] { stopped_ = true; });
    return status == std::future_status::ready;
}

void Rooms::sweep() {
    post([&] { directory_.sweep(steadyNow()); });
}

RoomInfo Rooms::create(const std::string& name, RoomStart start) {
    RoomInfo created;
    const auto give = [&](RoomInfo info) { created = std::move(info); };
    // With no timeout: the first keyframe of a large world may take any time on a slow disk.
    request([&](auto done) {
        directory_.create(name, std::move(start), steadyNow(), std::move(done), give);
    }).get()();
    return created;
}

void Rooms::close(const std::string& name, bool purge) {
    requestOf(name,
              [&](auto done) { directory_.close(name, purge, steadyNow(), std::move(done)); });
}

Bytes Rooms::exportRoom(const std::string& name, Time patience) {
    if (const auto found = ask(&RoomDirectory::find, name)) refuseIfStuck(*found, "try again");
    auto promise = std::make_shared<std::promise<RoomExport>>();
    const auto give = [promise](RoomExport exported) { promise->set_value(std::move(exported)); };
    std::future<RoomExport> exported = promise->get_future();
    requestOf(name, [&](auto done) {
        directory_.exportRoom(name, patience, give, steadyNow(), std::move(done));
    });
    return encodeExport(exported.get());
}

void Rooms::cancelExport(const std::string& name) {
    if (const auto found = ask(&RoomDirectory::find, name)) refuseIfStuck(*found, "try again");
    requestOf(name,
              [&](auto done) { directory_.cancelExport(name, steadyNow(), std::move(done)); });
}

void Rooms::handOver(const std::string& name, const std::string& address, Tick tick) {
    requestOf(name, [&](auto done) {
        directory_.handOver(name, address, tick, steadyNow(), std::move(done));
    });
}

EventPage Rooms::events(const std::string& after, Time patience) const {
    std::unique_lock lock(mutex_);
    EventPage page = directory_.events(after);
    changed_.wait_for(lock, patience, [&] {
        if (page.events.empty()) page = directory_.events(page.cursor);
        return !page.events.empty() || stopped_;
    });
    return page;
}

std::shared_ptr<RoomHandle> Rooms::room(const std::string& name) const {
    std::shared_ptr<RoomHandle> found = ask(&RoomDirectory::room, name);
    refuseIfStuck(*found, "try again");
    return found;
}

Optional<wire::Goodbye> Rooms::admit(std::shared_ptr<Connection> connection,
                                     Admission admission) const {
    auto route = ask(&RoomDirectory::route, admission.room);
    if (auto* goodbye = std::get_if<wire::Goodbye>(&route)) return std::move(*goodbye);
    // Every handle in the directory comes from `launch`.
    auto& runner = static_cast<RoomRunner&>(*std::get<std::shared_ptr<RoomHandle>>(route));
    try {
        refuseIfStuck(runner, "try again");
    } catch (const Error& error) {
        return makeGoodbye(wire::CloseReason::unavailable, error.what());
    }
    runner.adopt(std::move(connection), std::move(admission));
    return std::nullopt;
}

}  // namespace pawl::server

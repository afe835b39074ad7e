#include "host/rooms.hpp"

#include "host/room_requests.hpp"

namespace pawl::server {
namespace {

using namespace std::chrono_literals;

constexpr auto stopTimeout = 20s;
constexpr std::uint32_t maxStepTicks = 1'000'000;

void add(RoomCounters& total, const RoomCounters& more) {
    using C = RoomCounters;
    for (const auto member :
         {&C::ticks, &C::overruns, &C::joins, &C::commands, &C::refusals, &C::jointBreaks,
          &C::desyncs, &C::resyncs, &C::droppedClients, &C::latenessSumMicros}) {
        total.*member += more.*member;
    }
    for (std::size_t bucket = 0; bucket < total.lateness.size(); ++bucket) {
        total.lateness.at(bucket) += more.lateness.at(bucket);
    }
}

}  // namespace

Rooms::Rooms(const ServerOptions& options, const DataFolder& folder, Threads& threads,
             const Log& log, Meters& meters)
    : options_(options), folder_(folder), threads_(threads), log_(log), meters_(meters) {}

void Rooms::open() {
    for (const std::string& name : folder_.roomNames()) {
        // The server died between handing it over and putting it away.
        movedTo(name) ? folder_.retire(name, false) : resume(name);
    }
    const std::vector<RoomInfo> resumed = list();
    const auto main = std::ranges::find(resumed, "main", &RoomInfo::name);
    if (const Optional<std::string> address = movedTo("main")) {
        log_.write(LogLevel::info, {"main"},
                   "has moved to " + *address + "; `pawl room close main` forgets that");
    } else if (main == resumed.end() && options_.mainScene) {
        const protocol::Scene& scene = *options_.mainScene;
        create("main", {protocol::makeWorld(scene), options_.roomSettings, scene.script});
    } else if (main != resumed.end() && resumed.size() == 1 && !entry("main").runner) {
        // With nothing else to serve, stopping says it more clearly than a log line.
        throw Error(ErrorCode::corrupt, main->message);
    } else if (options_.mainScene && !options_.mainScene->source.empty()) {
        log_.write(LogLevel::info, {"main"},
                   "goes on from its journal, not from " + options_.mainScene->source +
                       "; to start afresh, remove " + folder_.pathOf("main"));
    }
    phase_ = Phase::serving;
}

void Rooms::resume(const std::string& name) {
    Entry resumed;
    try {
        std::shared_ptr journal =
            protocol::openFolder(folder_.pathOf(name), protocol::Access::write);
        Optional<RoomStart> start = recoverRoom(*journal, [&](const std::string& warning) {
            log_.write(LogLevel::warning, {name}, warning);
        });
        if (!start) return;  // The server died while creating it.
        if (name == "main" && options_.mainScene) {
            // It is the options that define this room, so a change to them must take effect.
            const bool paused = start->settings.paused;
            start->settings = options_.roomSettings;
            start->settings.paused = paused;
        }
        log_.write(LogLevel::info, {name, start->world.tick()},
                   "resumed at tick " + std::to_string(start->world.tick()));
        resumed.runner = launch(name, std::move(journal), std::move(*start));
        resumed.runner->start();
    } catch (const std::exception& error) {
        resumed.failure = error.what();
        log_.write(LogLevel::error, {name}, "cannot be resumed: " + resumed.failure);
    }
    const std::scoped_lock lock(mutex_);
    entries_[name] = std::move(resumed);
}

std::shared_ptr<RoomRunner> Rooms::launch(const std::string& name,
                                          std::shared_ptr<protocol::Storage> journal,
                                          RoomStart start) {
    RoomSetup setup{.name = name,
                    .journal = std::move(journal),
                    .limits = options_.limits,
                    .rules = options_.makeRules ? options_.makeRules(name) : nullptr,
                    .storeBundle = std::bind_front(storeBundle, folder_.pathOf(name))};
    return std::make_shared<RoomRunner>(threads_, log_, meters_, std::move(setup),
                                        std::move(start));
}

void Rooms::create(const std::string& name, RoomStart start) {
    checkRoomName(name);
    const std::scoped_lock changing(changing_);
    if (phase_ == Phase::stopping) throw Error(ErrorCode::io, "the server is stopping");
    if (draining_) throw Error(ErrorCode::io, "the server is draining, and takes no new room");
    if (const std::scoped_lock lock(mutex_); entries_.contains(name)) {
        throw Error(ErrorCode::taken, "there is already a room " + protocol::quote(name));
    } else if (entries_.size() >= options_.maxRooms) {
        throw Error(ErrorCode::limit,
                    "the server has its limit of " + std::to_string(options_.maxRooms) + " rooms");
    }
    std::shared_ptr journal = protocol::openFolder(folder_.pathOf(name), protocol::Access::write);
    if (recoverRoom(*journal, [](const std::string& /*warning*/) {})) {
        throw Error(ErrorCode::taken,
                    folder_.pathOf(name) + " already holds a journal; restart to resume that room");
    }
    const std::shared_ptr<RoomRunner> runner = launch(name, std::move(journal), std::move(start));
    if (const RoomInfo info = runner->info(); info.state == wire::RoomState::diskFailed) {
        throw Error(ErrorCode::io, info.message);
    }
    folder_.forgetMove(name);
    log_.write(LogLevel::info, {name, runner->info().tick}, "created");
    runner->start();
    const std::scoped_lock lock(mutex_);
    entries_[name] = {runner};
    if (phase_ == Phase::serving) ++created_;
}

void Rooms::close(const std::string& name, bool purge) {
    const std::scoped_lock changing(changing_);
    if (!isExported(name) && folder_.forgetMove(name)) return;
    end(name, wire::CloseReason::roomClosed, purge);
}

void Rooms::end(const std::string& name, wire::CloseReason reason, bool purge,
                const std::string& address) {
    const Entry closing = entry(name);
    if (closing.runner && closing.runner->shutDown(reason, address).wait_for(answerTimeout) !=
                              std::future_status::ready) {
        throw Error(ErrorCode::io, "the room has not stopped in a minute; try again");
    }
    folder_.retire(name, purge);
    log_.write(LogLevel::info, {name, infoOf(name, closing).tick},
               address.empty() ? "closed" : "moved to " + address);
    const std::scoped_lock lock(mutex_);
    add(closedTotals_, infoOf(name, closing).counters);
    entries_.erase(name);
    exports_.erase(name);
}

void Rooms::drain() {
    // With the lock, no room that is being created comes after this.
    const std::scoped_lock changing(changing_);
    if (!draining_.exchange(true)) log_.write(LogLevel::info, "draining: no new room is taken");
}

void Rooms::stop() {
    if (phase_.exchange(Phase::stopping) == Phase::stopping) return;
    const std::scoped_lock changing(changing_);
    // Only those who hold `changing_` alter the entries.
    std::vector<std::pair<std::shared_ptr<RoomRunner>, std::shared_future<void>>> ending;
    for (const auto& [name, each] : entries_) {
        if (!each.runner) continue;
        ending.emplace_back(each.runner, each.runner->shutDown(wire::CloseReason::unavailable));
    }
    const auto deadline = std::chrono::steady_clock::now() + stopTimeout;
    std::string trouble;
    for (const auto& [runner, ended] : ending) {
        const bool inTime = ended.wait_until(deadline) == std::future_status::ready;
        const RoomInfo info = runner->info();
        if (inTime) log_.write(LogLevel::info, {info.name, info.tick}, "stopped");
        if (!inTime || info.durableTick < info.tick) {
            trouble = "room " + info.name + " is synced only up to tick " +
                      std::to_string(info.durableTick) + ": " +
                      (inTime ? info.message : "it did not stop in time");
        }
    }
    if (!trouble.empty()) throw Error(ErrorCode::io, trouble);
}

Rooms::Entry Rooms::entry(const std::string& name) const {
    const std::scoped_lock lock(mutex_);
    const auto found = entries_.find(name);
    if (found != entries_.end()) return found->second;
    const Optional<std::string> address = movedTo(name);
    throw Error(ErrorCode::notFound, "there is no room " + protocol::quote(name) +
                                         (address ? "; it has moved to " + *address : ""));
}

std::vector<std::shared_ptr<RoomRunner>> Rooms::runners() const {
    const std::scoped_lock lock(mutex_);
    std::vector<std::shared_ptr<RoomRunner>> running;
    for (const auto& [name, each] : entries_) {
        if (each.runner) running.push_back(each.runner);
    }
    return running;
}

std::size_t Rooms::count() const {
    const std::scoped_lock lock(mutex_);
    return entries_.size();
}

std::shared_ptr<RoomRunner> Rooms::runner(const std::string& name) const {
    if (phase_ != Phase::serving) throw Error(ErrorCode::io, "the server is starting or stopping");
    std::shared_ptr<RoomRunner> found = entry(name).runner;
    if (!found) {
        throw Error(ErrorCode::corrupt,
                    "the room could not be resumed; the server's log has the cause");
    }
    return found;
}

RoomInfo Rooms::infoOf(const std::string& name, const Entry& entry) {
    if (entry.runner) return entry.runner->info();
    return {.name = name, .state = wire::RoomState::failed, .message = entry.failure};
}

RoomInfo Rooms::info(const std::string& name) const {
    return infoOf(name, entry(name));
}

std::vector<RoomInfo> Rooms::list() const {
    const std::scoped_lock lock(mutex_);
    std::vector<RoomInfo> infos;
    infos.reserve(entries_.size());
    for (const auto& [name, each] : entries_) infos.push_back(infoOf(name, each));
    return infos;
}

RoomCounters Rooms::totals() const {
    const std::scoped_lock lock(mutex_);
    RoomCounters total = closedTotals_;
    for (const auto& [name, each] : entries_) add(total, infoOf(name, each).counters);
    return total;
}

std::string Rooms::folderOf(const std::string& name) const {
    return folder_.pathOf(info(name).name);
}

World Rooms::world(const std::string& name) const {
    const auto copy = [](Room& room, Time now, const auto& answer) {
        room.whenPublished([answer, world = WorldCopy(room.world())] { answer(world); }, now);
    };
    return await(ask<WorldCopy>(*runner(name), copy)).open();
}

void Rooms::setPaused(const std::string& name, bool paused) const {
    await(ask<void>(*runner(name), [paused](Room& room, Time now, const auto& answer) {
        room.setPaused(paused, "by an admin", now);
        room.whenPublished(answer, now);
    }));
}

void Rooms::checkStepTicks(std::uint32_t ticks) {
    if (ticks > maxStepTicks) {
        throw Error(ErrorCode::outOfRange,
                    "step at most " + std::to_string(maxStepTicks) + " ticks");
    }
}

void Rooms::step(const std::string& name, std::uint32_t ticks) const {
    checkStepTicks(ticks);
    await(ask<void>(*runner(name), [ticks](Room& room, Time now, const auto& answer) {
        room.step(ticks, answer, now);
    }));
}

std::future<wire::Reply> Rooms::submit(const std::string& name, Command command, Tick tick) const {
    return ask<wire::Reply>(*runner(name), [command = std::move(command), tick](
                                               Room& room, Time now, const auto& answer) mutable {
        room.submit(std::move(command), tick, answer, now);
    });
}

}  // namespace pawl::server

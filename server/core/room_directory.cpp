#include "core/room_directory.hpp"

#include "core/failure.hpp"
#include "core/goodbye.hpp"
#include "core/names.hpp"
#include "pawl/protocol/json.hpp"

namespace pawl::server {
namespace {

using wire::CloseReason;
using Done = RoomDirectory::Done;

std::exception_ptr unavailable(const std::string& message) {
    return std::make_exception_ptr(Error(ErrorCode::io, message));
}

std::string descriptorShortage(std::uint32_t roomsThatFit) {
    return "only " + std::to_string(roomsThatFit) +
           " rooms fit in the server's limit on open files; raise it (ulimit -n) and restart";
}

/// Calls `done` on the last of `count` calls, with the first failure among them.
Done afterAll(std::size_t count, Done done) {
    auto state = std::make_shared<std::pair<std::size_t, std::exception_ptr>>(count, nullptr);
    return [state, done = std::move(done)](const std::exception_ptr& failure) {
        auto& [left, first] = *state;
        if (!first) first = failure;
        if (--left == 0) done(first);
    };
}

}  // namespace

// Requests and their queues.

void RoomDirectory::submit(const std::string& name, Time now, Done done, Start start) {
    const auto found = entries_.find(name);
    if (found != entries_.end() && found->second.queue.size() >= maxQueuedRequests) {
        done(unavailable("too many requests are waiting for this room; try again"));
        return;
    }
    enqueue(name, {now + maxQueueTime, std::move(start), std::move(done)});
}

void RoomDirectory::enqueue(const std::string& name, Request request) {
    Entry& entry = entries_.try_emplace(name, Entry{name}).first->second;
    entry.queue.push_back(std::move(request));
    runQueue(entry);
}

void RoomDirectory::runQueue(Entry& entry) {
    while (!entry.busy() && !entry.queue.empty()) {
        Request request = std::move(entry.queue.front());
        entry.queue.pop_front();
        entry.done = std::move(request.done);
        if (const auto refusal = failureOf([&] { request.start(entry); })) {
            finish(entry, entry.stage, refusal);
        }
    }
    if (entry.stage == Stage::absent) entries_.erase(entries_.find(entry.name));
}

void RoomDirectory::finish(Entry& entry, Stage stage, const std::exception_ptr& failure) {
    entry.stage = stage;
    std::exchange(entry.done, {})(failure);
}

Done RoomDirectory::failureLogger(const std::string& name) {
    return [this, name](const std::exception_ptr& failure) {
        try {
            if (failure) std::rethrow_exception(failure);
        } catch (const std::exception& error) {
            host_.log(LogLevel::error, name, {}, error.what());
        }
    };
}

void RoomDirectory::offload(std::function<void()> work, Done then, JobOrder order) {
    host_.offload(order, [&host = host_, work = std::move(work), then = std::move(then)]() mutable {
        std::exception_ptr failure = failureOf(std::exchange(work, {}));
        host.post([then = std::move(then), failure = std::move(failure)] { then(failure); });
    });
}

void RoomDirectory::offload(Entry& entry, Stage stage, std::function<void()> work, Done then) {
    entry.stage = stage;
    offload(
        std::move(work),
        [this, &entry, then = std::move(then)](const auto& failure) {
            then(failure);
            runQueue(entry);
        },
        stage == Stage::recovering ? JobOrder::parallel : JobOrder::inTurn);
}

// The server's own life.

void RoomDirectory::resumeAll(Done listed, Done done) {
    struct Stored {
        std::vector<std::string> names;
        Moves moves;
        EventLog::Contents feed;
    };
    auto stored = std::make_shared<Stored>();
    offload(
        [this, stored] { *stored = {store_.roomNames(), store_.readMoves(), feed_.load()}; },
        [this, stored, listed = std::move(listed), done = std::move(done)](const auto& failure) {
            std::vector<std::string> names = std::move(stored->names);
            moves_ = std::move(stored->moves);
            feed_.open(std::move(stored->feed));
            phase_ == Phase::stopping ? names.clear() : noteMissingRooms(names);
            if (phase_ == Phase::starting && !failure) phase_ = Phase::recovering;
            if (std::erase(names, "main") > 0) names.insert(names.begin(), "main");
            const Done each = afterAll(names.size() + 1, done);
            for (const std::string& name : names) {
                enqueue(name, {Time::max(), [this](Entry& entry) { resume(entry); }, each});
            }
            listed(failure);
            each(failure);
        });
}

void RoomDirectory::whenIdle(const std::string& name, Done done) {
    enqueue(name, {Time::max(), [](Entry& entry) { finish(entry, entry.stage); }, std::move(done)});
}

void RoomDirectory::serve() {
    if (phase_ == Phase::recovering) phase_ = Phase::serving;
}

void RoomDirectory::drain(Done done) {
    if (!std::exchange(draining_, true)) {
        host_.log(LogLevel::info, {}, {}, "draining: no new room is taken");
    }
    // Jobs run in order, so this one ends after every creation that is under way.
    offload([] {}, std::move(done));
}

void RoomDirectory::stop(Done done) {
    phase_ = Phase::stopping;
    stopping_ = true;
    const auto stopRoom = [](Entry& entry) {
        if (!entry.running()) return finish(entry, entry.stage);
        entry.stage = Stage::stopping;
        entry.room->visit(
            [](Room& room, Time now) { room.shutDown(CloseReason::unavailable, now); });
    };
    const Done each =
        afterAll(entries_.size() + 1, [this, done = std::move(done)](const auto& failure) {
            // If the feed cannot be written, the next start makes up for what it lacks.
            feed_.whenStored([done, failure](const auto& /*ofFeed*/) { done(failure); });
        });
    for (auto& [name, entry] : entries_) {
        // No sweep will expire them now, and a stuck room would keep them waiting for ever.
        for (const Request& request : std::exchange(entry.queue, {})) {
            request.done(unavailable("the server is stopping"));
        }
        enqueue(name, {Time::max(), stopRoom, each});
    }
    each(nullptr);
}

void RoomDirectory::sweep(Time now) {
    if (!isOpen()) return;
    feed_.flush();
    weighLoad(now);
    for (auto& [name, entry] : entries_) {
        for (; !entry.queue.empty() && entry.queue.front().expires <= now;
             entry.queue.pop_front()) {
            entry.queue.front().done(
                unavailable("the room has been busy with another request for a minute; try again"));
        }
        if (entry.stage == Stage::held && entry.hold.expires <= now) {
            host_.log(LogLevel::warning, name, entry.info().tick,
                      "its move was not finished in time");
            release(entry, [](const auto& /*failure*/) {});
        }
        retryClosingFinished(entry, now);
        if (entry.room && !entry.busy() && settings_.closeEmptyAfter > Time{}) noteUse(entry, now);
    }
}

// Opening.

void RoomDirectory::resume(Entry& entry) {
    if (const Optional<std::string> address = movedTo(entry.name)) {
        // The server died between handing it over and putting its folder away. It is listed until
        // that works, since forgetting the move first would bring the old copy back.
        entry.damage = "it has moved to " + *address + ", but its folder is still here; close it";
        entry.done = [report = failureLogger(entry.name), done = entry.done](const auto& failure) {
            report(failure);
            done(nullptr);
        };
        return retire(entry);
    }
    if (openCount() >= settings_.roomsThatFit) {
        return markDamaged(entry, descriptorShortage(settings_.roomsThatFit));
    }

    const RoomOpening opening = openingOf(entry);
    const auto settings = entry.name == "main" ? settings_.mainSettings : std::nullopt;
    auto resumed = std::make_shared<Entry>();
    const auto work = [this, opening, settings, resumed] {
        if (stopping_) return;
        try {
            resumed->room = resumeRoom(opening, settings);
        } catch (const std::exception& error) {
            resumed->damage = error.what();
        }
    };
    offload(entry, Stage::recovering, work, [this, &entry, resumed](const auto& failure) {
        if (const Optional<std::string>& damage = resumed->damage)
            return markDamaged(entry, *damage);
        entry.room = resumed->room;
        if (!entry.room && !stopping_) feed_.noteEnd(entry.name, 0, {});
        if (!entry.room) return finish(entry, Stage::absent, failure);
        startRoom(entry);
        finish(entry, Stage::open);
    });
}

void RoomDirectory::markDamaged(Entry& entry, const std::string& damage) {
    entry.damage = damage;
    host_.log(LogLevel::error, entry.name, {}, "cannot be resumed: " + damage);
    if (feed_.idOf(entry.name).empty()) feed_.noteRoom(entry.name, newRoomId(), 0);
    feed_.noteNews(entry.name, {RoomNews::Kind::failed, 0, damage});
    finish(entry, Stage::damaged);
}

std::size_t RoomDirectory::openCount() const {
    return std::ranges::count_if(entries_, [](const auto& each) {
        const Entry& entry = each.second;
        return entry.room || entry.stage == Stage::creating || entry.stage == Stage::recovering;
    });
}

void RoomDirectory::refuseIfTakingNoRooms() const {
    if (phase_ == Phase::starting) throw Error(ErrorCode::io, "the server is starting");
    if (phase_ == Phase::stopping) throw Error(ErrorCode::io, "the server is stopping");
    if (draining_) throw Error(ErrorCode::io, "the server is draining, and takes no new room");
}

void RoomDirectory::create(const std::string& name, RoomStart start, Time now, Done done,
                           std::function<void(RoomInfo)> give) {
    if (const auto refusal = failureOf([&] {
            checkRoomName(name);
            refuseIfTakingNoRooms();
            if (start.match.result.empty()) return;
            throw Error(ErrorCode::invalid,
                        "this journal's match has finished; cut it before its last tick");
        })) {
        return done(refusal);
    }
    weighLoad(now);
    submit(name, now, std::move(done),
           [this, now, shared = std::make_shared<RoomStart>(std::move(start)),
            give = std::move(give)](Entry& entry) {
               startCreating(entry, shared, give);
               entry.clientsDueBy = now + clientsPatience;
           });
}

void RoomDirectory::startCreating(Entry& entry, const std::shared_ptr<RoomStart>& start,
                                  const std::function<void(RoomInfo)>& give) {
    // A drain may have begun while the request was queued.
    refuseIfTakingNoRooms();
    if (entry.listed()) {
        throw Error(ErrorCode::taken, "there is already a room " + protocol::quote(entry.name));
    }
    const auto takesPlace = [](const auto& each) {
        return each.second.listed() || each.second.stage == Stage::creating;
    };
    if (std::cmp_greater_equal(std::ranges::count_if(entries_, takesPlace), settings_.maxRooms)) {
        throw Error(ErrorCode::limit,
                    "the server has its limit of " + std::to_string(settings_.maxRooms) + " rooms");
    }
    if (openCount() >= settings_.roomsThatFit) {
        throw Error(ErrorCode::limit, descriptorShortage(settings_.roomsThatFit));
    }
    refuseIfOverloaded(entry.name);
    const RoomOpening opening = openingOf(entry);
    auto created = std::make_shared<std::shared_ptr<RoomHandle>>();
    const auto work = [opening, start, created, hadMoved = moves_.contains(entry.name)] {
        *created = createRoom(opening, std::move(*start), hadMoved);
    };
    offload(entry, Stage::creating, work, [this, &entry, created, give](const auto& failure) {
        if (failure) return finish(entry, Stage::absent, failure);
        moves_.erase(entry.name);
        entry.room = *created;
        if (phase_ == Phase::serving || entry.name != "main") ++created_;
        host_.log(LogLevel::info, entry.name, entry.info().tick, "created");
        if (give) give(entry.info());
        startRoom(entry);
        finish(entry, Stage::open);
    });
}

// Closing.

void RoomDirectory::close(const std::string& name, bool purge, Time now, Done done) {
    submit(name, now, std::move(done), [this, purge](Entry& entry) {
        if (!entry.listed() && moves_.contains(entry.name)) return forgetMove(entry);
        static_cast<void>(listedEntry(entry.name));
        startClosing(entry, CloseReason::roomClosed, purge);
    });
}

void RoomDirectory::noteUse(Entry& entry, Time now) {
    const RoomInfo room = entry.info();
    // "main" is there from the start, and may wait any time for its first client.
    const bool awaited = awaitingMain_ && entry.name == "main" && room.counters.joins == 0;
    const bool joined = std::exchange(entry.joins, room.counters.joins) != room.counters.joins;
    if (!entry.lastUsed || room.clients > 0 || joined || awaited || isExported(entry.name)) {
        entry.lastUsed = now;
    } else if (now - *entry.lastUsed >= settings_.closeEmptyAfter) {
        // If the close fails, the next try comes after the same wait.
        entry.lastUsed = now;
        closeIfStillEmpty(entry);
    }
}

void RoomDirectory::closeIfStillEmpty(Entry& entry) {
    entry.purge = false;
    entry.done = failureLogger(entry.name);
    if (!entry.running()) return retire(entry);

    // Only the room knows whether a client has come since it last published its info.
    entry.stage = Stage::checkingEmpty;
    entry.room->visit([this, &entry, joins = entry.joins](Room& room, Time now) {
        const RoomInfo info = room.info();
        const bool empty = info.clients == 0 && info.counters.joins == joins;
        host_.post([this, &entry, empty, tick = info.tick] {
            if (empty) {
                host_.log(LogLevel::info, entry.name, tick, "nobody is left in it");
                entry.stage = Stage::closing;
                return;
            }
            finish(entry, Stage::open);
            runQueue(entry);
        });
        if (empty) room.shutDown(CloseReason::roomClosed, now);
    });
}

void RoomDirectory::startClosing(Entry& entry, CloseReason reason, bool purge) {
    entry.purge = purge;
    if (!entry.running()) return retire(entry);
    entry.stage = Stage::closing;
    entry.room->visit([reason, address = movedTo(entry.name).value_or("")](Room& room, Time now) {
        room.shutDown(reason, now, address);
    });
}

void RoomDirectory::roomEnded(Entry& entry) {
    if (entry.stage == Stage::closing) return retire(entry);
    host_.log(LogLevel::info, entry.name, entry.info().tick, "stopped");
    finish(entry, Stage::stopped);
    runQueue(entry);
}

void RoomDirectory::retireFolder(Entry& entry) {
    const auto work = [this, name = entry.name, id = feed_.idOf(entry.name), purge = entry.purge] {
        store_.retire(name, id, purge);
    };
    offload(entry, Stage::retiring, work, [this, &entry](const auto& failure) {
        entry.purge = false;
        if (failure) return finish(entry, entry.room ? Stage::stopped : Stage::damaged, failure);
        const RoomInfo last = entry.info();
        const Optional<std::string> address = movedTo(entry.name);
        host_.log(LogLevel::info, entry.name, last.tick,
                  address ? "moved to " + *address : "closed");
        feed_.noteEnd(entry.name, last.tick, address.value_or(""));
        addCounters(closedTotals_, last.counters);
        // A queued request may make a new room of this name, which must inherit nothing.
        entry = {
            .name = entry.name, .done = std::move(entry.done), .queue = std::move(entry.queue)};
        finish(entry, Stage::absent);
    });
}

// Questions.

RoomInfo RoomDirectory::Entry::info() const {
    if (room) return room->info();
    if (stage == Stage::recovering) {
        return {.name = name, .state = wire::RoomState::paused, .message = "it is recovering"};
    }
    return {.name = name, .state = wire::RoomState::failed, .message = damage.value_or("")};
}

const RoomDirectory::Entry& RoomDirectory::listedEntry(const std::string& name) const {
    const auto found = entries_.find(name);
    if (found != entries_.end() && found->second.stage == Stage::recovering) {
        throw Error(ErrorCode::io, "the room is recovering; try again");
    }
    if (found != entries_.end() && found->second.listed()) return found->second;
    const Optional<std::string> address = movedTo(name);
    // "main" may be still to create.
    if (phase_ == Phase::starting || (phase_ == Phase::recovering && name == "main" && !address)) {
        throw Error(ErrorCode::io, "the server is starting");
    }
    throw Error(ErrorCode::notFound, "there is no room " + protocol::quote(name) +
                                         (address ? "; it has moved to " + *address : ""));
}

void RoomDirectory::requireRunning(const Entry& entry) const {
    static_cast<void>(room(entry.name));
    if (!entry.running()) throw Error(ErrorCode::io, "the room has ended; close it again");
}

std::shared_ptr<RoomHandle> RoomDirectory::room(const std::string& name) const {
    if (!isOpen()) throw Error(ErrorCode::io, "the server is starting or stopping");
    const Entry& entry = listedEntry(name);
    if (!entry.room) {
        throw Error(ErrorCode::corrupt,
                    "the room could not be resumed; the server's log has the cause");
    }
    return entry.room;
}

std::variant<std::shared_ptr<RoomHandle>, wire::Goodbye> RoomDirectory::route(
    const std::string& name) const {
    if (Optional<std::string> address = movedTo(name)) {
        wire::Goodbye goodbye =
            makeGoodbye(CloseReason::moved, "the room has moved to " + *address);
        goodbye.address = std::move(*address);
        return goodbye;
    }
    try {
        return room(name);
    } catch (const Error& error) {
        const CloseReason reason = error.code() == ErrorCode::notFound ? CloseReason::noSuchRoom
                                   : error.code() == ErrorCode::io     ? CloseReason::unavailable
                                                                       : CloseReason::roomFailed;
        return makeGoodbye(reason, error.what());
    }
}

std::shared_ptr<RoomHandle> RoomDirectory::find(const std::string& name) const {
    const auto found = entries_.find(name);
    return found == entries_.end() ? nullptr : found->second.room;
}

std::vector<std::shared_ptr<RoomHandle>> RoomDirectory::rooms() const {
    std::vector<std::shared_ptr<RoomHandle>> all;
    for (const auto& [name, entry] : entries_) {
        if (entry.room) all.push_back(entry.room);
    }
    return all;
}

RoomInfo RoomDirectory::info(const std::string& name) const {
    return listedEntry(name).info();
}

std::vector<RoomInfo> RoomDirectory::list() const {
    std::vector<RoomInfo> infos;
    infos.reserve(entries_.size());
    for (const auto& [name, entry] : entries_) {
        if (entry.listed()) infos.push_back(entry.info());
    }
    return infos;
}

std::size_t RoomDirectory::count() const {
    return std::ranges::count_if(entries_, [](const auto& each) { return each.second.listed(); });
}

RoomCounters RoomDirectory::totals() const {
    RoomCounters total = closedTotals_;
    for (const auto& [name, entry] : entries_) {
        if (entry.room) addCounters(total, entry.room->info().counters);
    }
    return total;
}

bool RoomDirectory::isExported(const std::string& name) const {
    const auto found = entries_.find(name);
    if (found == entries_.end() || !found->second.room) return false;
    const Stage stage = found->second.stage;
    return stage == Stage::held || stage == Stage::notingMove || moves_.contains(name);
}

Optional<std::string> RoomDirectory::movedTo(const std::string& name) const {
    const auto found = moves_.find(name);
    return found == moves_.end() ? std::nullopt : Optional<std::string>(found->second);
}

Optional<std::string> RoomDirectory::unsyncedRoom() const {
    for (const auto& [name, entry] : entries_) {
        if (entry.stage == Stage::recovering) return "room " + name + " is still recovering";
        if (!entry.room) continue;
        const RoomInfo info = entry.info();
        const bool ended = entry.stage == Stage::stopped || entry.stage == Stage::retiring;
        if (ended && info.durableTick >= info.tick) continue;
        return "room " + name + " is synced only up to tick " + std::to_string(info.durableTick) +
               ": " + (ended ? info.message : "it did not stop in time");
    }
    return std::nullopt;
}

}  // namespace pawl::server

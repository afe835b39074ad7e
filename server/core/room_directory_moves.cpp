// The directory's side of moving a room to another server.
#include "core/failure.hpp"
#include "core/names.hpp"
#include "core/room_directory.hpp"

namespace pawl::server {

void RoomDirectory::exportRoom(const std::string& name, Time patience,
                               std::function<void(RoomExport)> give, Time now, Done done) {
    submit(name, now, std::move(done),
           [this, expires = now + patience, give = std::move(give)](Entry& entry) {
               if (isExported(entry.name)) {
                   throw Error(ErrorCode::misuse, "the room is already being moved");
               }
               requireRunning(entry);
               if (const RoomInfo info = entry.info(); info.state == wire::RoomState::diskFailed) {
                   throw Error(ErrorCode::io, info.message);
               }
               hold(entry, expires, give);
           });
}

void RoomDirectory::hold(Entry& entry, Time expires, const std::function<void(RoomExport)>& give) {
    entry.stage = Stage::held;
    entry.hold = {++holds_, expires};
    // The entry does not wait for the answer: a disk that never takes the last ticks must not keep
    // the room from being released or closed.
    const Done done = std::exchange(entry.done, {});
    const auto answer = [&entry, number = holds_, give, done](const RoomExport& exported) {
        if (entry.hold.number == number) entry.hold.tick = exported.keyframe.tick;
        give(exported);
        done(nullptr);
    };
    entry.room->visit([&host = host_, &handle = *entry.room, answer, done](Room& room, Time now) {
        const auto failure = failureOf([&] {
            room.refuseIfFailed();
            room.setHeld(true, now);
            // After the hold, since a dozing room first takes the ticks that it has put off.
            room.refuseIfMatchFinished();
            room.whenPublished(
                [&host, &handle, answer, exported = room.exported()] {
                    handle.publishInfo();
                    host.post([answer, exported] { answer(exported); });
                },
                now);
        });
        if (failure) host.post([done, failure] { done(failure); });
    });
}

void RoomDirectory::cancelExport(const std::string& name, Time now, Done done) {
    submit(name, now, std::move(done), [this](Entry& entry) {
        if (moves_.contains(entry.name)) {
            throw Error(ErrorCode::misuse, "the room has already been handed over");
        }
        requireRunning(entry);
        release(entry, std::exchange(entry.done, {}));
    });
}

void RoomDirectory::release(Entry& entry, const Done& done) {
    entry.stage = Stage::open;
    entry.room->visit([&host = host_, &handle = *entry.room, done](Room& room, Time now) {
        const auto failure = failureOf([&] { room.refuseIfFailed(); });
        room.setHeld(false, now);
        handle.publishInfo();
        host.post([done, failure] { done(failure); });
    });
}

void RoomDirectory::handOver(const std::string& name, const std::string& address, Tick tick,
                             Time now, Done done) {
    if (const auto refusal = failureOf([&] { checkAddress(address); })) return done(refusal);
    submit(name, now, std::move(done), [this, address, tick](Entry& entry) {
        if (movedTo(entry.name) == address) {
            // Asked again, because the answer was lost or the folder could not be retired.
            return entry.listed() ? retire(entry) : finish(entry, entry.stage);
        }
        requireRunning(entry);
        if (entry.stage != Stage::held || entry.hold.tick != tick) {
            throw Error(ErrorCode::misuse, "the room is not held at tick " + std::to_string(tick) +
                                               ", so the copy is out of date; export it again");
        }
        noteMove(entry, address);
    });
}

void RoomDirectory::noteMove(Entry& entry, const std::string& address) {
    auto forgotten = std::make_shared<std::string>();
    const auto work = [this, name = entry.name, address, forgotten,
                       full = moves_.size() >= settings_.maxMoves] {
        if (const std::string oldest = full ? store_.oldestMove() : ""; !oldest.empty()) {
            store_.forgetMove(oldest);
            *forgotten = oldest;
        }
        // This is the step that decides the move: after it, no restart resumes the room here.
        store_.noteMove(name, address);
    };
    offload(entry, Stage::notingMove, work,
            [this, &entry, address, forgotten](const auto& failure) {
                moves_.erase(*forgotten);
                entry.stage = Stage::held;
                if (failure) return finish(entry, Stage::held, failure);
                moves_[entry.name] = address;
                startClosing(entry, wire::CloseReason::moved, false);
            });
}

void RoomDirectory::forgetMove(Entry& entry) {
    offload(
        entry, Stage::forgettingMove, [this, name = entry.name] { store_.forgetMove(name); },
        [this, &entry](const auto& failure) {
            if (!failure) moves_.erase(entry.name);
            finish(entry, Stage::absent, failure);
        });
}

}  // namespace pawl::server

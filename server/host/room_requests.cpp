#include "host/room_requests.hpp"

namespace pawl::server {
namespace {

constexpr std::uint32_t maxStepTicks = 1'000'000;
constexpr Time stuckTime = std::chrono::seconds(10);

/// Runs `action(room, now, answer)` on the room's own thread. The room may answer later, or never.
template <class T, class Action>
std::future<T> ask(RoomHandle& handle, Action action) {
    auto promise = std::make_shared<std::promise<T>>();
    std::future<T> future = promise->get_future();
    handle.visit([&handle, promise, action = std::move(action)](Room& room, Time now) mutable {
        try {
            room.refuseIfFailed();
            action(room, now, [&handle, promise](auto... value) {
                handle.publishInfo();
                promise->set_value(std::move(value)...);
            });
        } catch (const Error&) {
            promise->set_exception(std::current_exception());
        }
    });
    return future;
}

}  // namespace

void refuseIfStuck(const RoomHandle& room, std::string_view advice) {
    if (room.busyFor() < stuckTime) return;
    throw Error(ErrorCode::io, "the room is stuck in a tick; " + std::string(advice));
}

World copyWorld(RoomHandle& room) {
    const auto copy = [](Room& itself, Time now, const auto& answer) {
        itself.whenPublished([answer, world = WorldCopy(itself.world())] { answer(world); }, now);
    };
    return await(ask<WorldCopy>(room, copy), &room).open();
}

Optional<RoomGlance> glanceAtRoom(RoomHandle& room, const Optional<Identity>& asker,
                                  bool withPast) {
    const auto copy = [asker, withPast](Room& itself, Time now, const auto& answer) {
        if (asker && !itself.hasClient(*asker)) {
            answer(Optional<RoomGlance>());
            return;
        }
        const Optional<RoomGlance> glance = itself.glance(withPast);
        itself.whenPublished([answer, glance] { answer(glance); }, now);
    };
    return await(ask<Optional<RoomGlance>>(room, copy), &room);
}

void setRoomPaused(RoomHandle& room, bool paused) {
    await(ask<void>(room,
                    [paused](Room& itself, Time now, const auto& answer) {
                        itself.setPaused(paused, "by an admin", now);
                        itself.whenPublished(answer, now);
                    }),
          &room);
}

void setRoomRules(RoomHandle& room, protocol::RulesFile file) {
    const auto replace = [file = std::move(file)](Room& itself, Time now, const auto& answer) {
        itself.setRules(file, now);
        itself.whenPublished(answer, now);
    };
    await(ask<void>(room, replace), &room);
}

protocol::RulesFile roomRules(RoomHandle& room) {
    const auto read = [](Room& itself, Time /*now*/, const auto& answer) {
        answer(itself.rulesFile());
    };
    return await(ask<protocol::RulesFile>(room, read), &room);
}

MatchRecord copyMatch(RoomHandle& room) {
    const auto copy = [](Room& itself, Time /*now*/, const auto& answer) {
        answer(itself.match());
    };
    return await(ask<MatchRecord>(room, copy), &room);
}

void kickFromRoom(RoomHandle& room, const std::string& player, const std::string& reason,
                  bool ban) {
    const auto kick = [=](Room& itself, Time now, const auto& answer) {
        itself.kick(player, reason, ban, now);
        itself.whenPublished(answer, now);
    };
    await(ask<void>(room, kick), &room);
}

void pardonInRoom(RoomHandle& room, const std::string& player) {
    const auto pardon = [player](Room& itself, Time now, const auto& answer) {
        itself.pardon(player, now);
        itself.whenPublished(answer, now);
    };
    await(ask<void>(room, pardon), &room);
}

void checkStepTicks(std::uint32_t ticks) {
    if (ticks > maxStepTicks) {
        throw Error(ErrorCode::outOfRange,
                    "step at most " + std::to_string(maxStepTicks) + " ticks");
    }
}

void stepRoom(RoomHandle& room, std::uint32_t ticks) {
    checkStepTicks(ticks);
    await(ask<void>(room, [ticks](Room& itself, Time now,
                                  const auto& answer) { itself.step(ticks, answer, now); }),
          &room);
}

std::future<wire::Reply> submitToRoom(RoomHandle& room, Command command, Tick tick) {
    return ask<wire::Reply>(room, [command = std::move(command), tick](Room& itself, Time now,
                                                                       const auto& answer) mutable {
        itself.submit(std::move(command), tick, answer, now);
    });
}

}  // namespace pawl::server

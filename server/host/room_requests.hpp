// Asks a room for something from another thread, and waits for the answer.
#pragma once

#include "host/room_runner.hpp"

namespace pawl::server {

inline constexpr auto answerTimeout = std::chrono::seconds(60);

/// Runs `action(room, now, answer)` on a room's strand. The room may answer later, or never.
template <class T, class Action>
std::future<T> ask(RoomRunner& runner, Action action) {
    auto promise = std::make_shared<std::promise<T>>();
    std::future<T> future = promise->get_future();
    runner.visit([&runner, promise, action = std::move(action)](Room& room, Time now) mutable {
        try {
            if (room.state() == wire::RoomState::failed) {
                throw Error(ErrorCode::io, "the room has failed: " + room.info().message);
            }
            action(room, now, [&runner, promise](auto... value) {
                runner.publishInfo();
                promise->set_value(std::move(value)...);
            });
        } catch (const Error&) {
            promise->set_exception(std::current_exception());
        }
    });
    return future;
}

template <class T>
T await(std::future<T> future) {
    if (future.wait_for(answerTimeout) != std::future_status::ready) {
        throw Error(ErrorCode::io, "the room has not finished this in a minute; it goes on trying");
    }
    try {
        return future.get();
    } catch (const std::future_error&) {
        throw Error(ErrorCode::io, "the room ended before it could answer");
    }
}

}  // namespace pawl::server

#pragma once

#include <future>
#include <map>
#include <mutex>

#include "pawl/client/types.hpp"
#include "pawl/rooms.h"

namespace pawl::c {

/// The replies to the host's commands, until they are taken. Any thread may use it.
class HostReplies {
public:
    client::CommandNumber expect(std::future<wire::Reply> reply) {
        const std::scoped_lock lock(mutex_);
        if (expected_.size() == PAWL_MAX_HOST_REPLIES) expected_.erase(expected_.begin());
        expected_.emplace(++last_, std::move(reply));
        return last_;
    }

    std::vector<client::Notice> takeReady() {
        const std::scoped_lock lock(mutex_);
        std::vector<client::Notice> ready;
        for (auto next = expected_.begin(); next != expected_.end();) {
            if (next->second.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
                ++next;
                continue;
            }
            ready.emplace_back(replyOf(next->first, next->second));
            next = expected_.erase(next);
        }
        return ready;
    }

private:
    static client::Reply replyOf(client::CommandNumber number, std::future<wire::Reply>& future) {
        try {
            wire::Reply reply = future.get();
            return {number, reply.tick, std::move(reply.outcome)};
        } catch (const Error& error) {
            return {number, 0, {error.code(), error.what()}};
        } catch (const std::future_error&) {
            return {number, 0, {ErrorCode::io, "the room ended before it could answer"}};
        }
    }

    std::mutex mutex_;
    client::CommandNumber last_ = 0;
    std::map<client::CommandNumber, std::future<wire::Reply>> expected_;
};

}  // namespace pawl::c

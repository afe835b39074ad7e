// Lets a job that has finished wait for its room's next tick, instead of waking the room.
//
// Waking a loop holds that loop's lock. The woken thread then takes the processor from the holder,
// and waits for it, with every tick that is due, until the holder is scheduled again.
#pragma once

#include <mutex>
#include <utility>
#include <vector>

#include "core/host.hpp"

namespace pawl::server {

class FinishedJobs {
public:
    using Done = std::function<void(Time now)>;

    /// From the job's thread. False if no tick is about to come, so that the room must be woken.
    [[nodiscard]] bool leave(const Done& done) {
        const std::scoped_lock lock(mutex_);
        if (tickComing_) waiting_.push_back(done);
        return tickComing_;
    }
    /// From the room. With `tickComing`, it promises to call this again soon.
    [[nodiscard]] std::vector<Done> take(bool tickComing) {
        const std::scoped_lock lock(mutex_);
        tickComing_ = tickComing;
        return std::exchange(waiting_, {});
    }

private:
    std::mutex mutex_;
    bool tickComing_ = false;
    std::vector<Done> waiting_;
};

}  // namespace pawl::server

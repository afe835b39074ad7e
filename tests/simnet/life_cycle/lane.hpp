#pragma once

#include <deque>
#include <functional>

#include "simnet/network.hpp"

namespace pawl::simnet {

/// A simulated thread: it runs its tasks in order, each after a random delay.
class Lane {
public:
    Lane(const Micros& now, Random& random, Micros maxDelay)
        : now_(now), random_(random), maxDelay_(maxDelay) {}

    void post(std::function<void()> task) {
        tasks_.emplace_back(now_ + random_.between<Micros>(0, maxDelay_), std::move(task));
    }
    /// False if no task was due.
    bool runOne() {
        if (tasks_.empty() || tasks_.front().first > now_) return false;
        const std::function<void()> task = std::move(tasks_.front().second);
        tasks_.pop_front();
        task();
        return true;
    }

private:
    const Micros& now_;
    Random& random_;
    Micros maxDelay_;
    std::deque<std::pair<Micros, std::function<void()>>> tasks_;
};

}  // namespace pawl::simnet

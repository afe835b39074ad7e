// How the server's threads share the processors.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <ctime>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

namespace pawl::server {

/// From now on, any other thread that wakes takes the processor from the calling one.
void yieldToOtherThreads();

/// Adds up the processor time of a group of threads.
class ProcessorClock {
public:
    /// The calling thread counts from its start. It may join one clock, which must outlive it.
    void addThisThread();
    /// From any thread. It is zero on a system that cannot read another thread's time.
    [[nodiscard]] std::chrono::nanoseconds total() const;

private:
    class Member;

    mutable std::mutex mutex_;
    std::vector<clockid_t> running_;
    std::chrono::nanoseconds ended_{};
};

/// Threads that join an event loop for a while, one at a time, whenever it stops making progress.
class SpareThreads {
public:
    using Clock = std::chrono::steady_clock;
    using Post = std::function<void(std::function<void()>)>;
    using RunUntil = std::function<void(Clock::time_point)>;

    /// `begin` runs first on each of its threads.
    SpareThreads(unsigned count, const std::function<void()>& begin, Post post, RunUntil runUntil);
    SpareThreads(const SpareThreads&) = delete;
    SpareThreads(SpareThreads&&) = delete;
    SpareThreads& operator=(const SpareThreads&) = delete;
    SpareThreads& operator=(SpareThreads&&) = delete;
    /// The loop must have been stopped.
    ~SpareThreads();

    /// For each thread of the loop, before it runs a task.
    void watchThisThread();
    /// Call it from a task. A loop that reports no progress is sent a probe task, to tell whether
    /// it is idle or stuck.
    static void noteProgress();

private:
    void standBy();
    bool waitUntilStuck();

    Post post_;
    RunUntil runUntil_;
    std::atomic<bool> progressed_ = false;
    /// Held by the one spare that watches.
    std::mutex turn_;
    std::mutex mutex_;
    std::condition_variable stopped_;
    bool stopping_ = false;
    std::vector<std::thread> threads_;
};

/// A number of threads that can be changed at any time, each of which works shift after shift.
class ExtraThreads {
public:
    /// `shift` should take a moment, since a thread that is no longer wanted ends only after one.
    /// `begin` runs first on each new thread.
    ExtraThreads(std::function<void()> begin, std::function<void()> shift)
        : begin_(std::move(begin)), shift_(std::move(shift)) {}

    /// From any thread.
    void setCount(unsigned count);
    /// Waits for the shifts under way, and starts no more. Call it before destroying this.
    void stop();

private:
    void work();

    const std::function<void()> begin_;
    const std::function<void()> shift_;
    std::mutex mutex_;
    unsigned wanted_ = 0;
    unsigned working_ = 0;
    bool stopped_ = false;
    std::vector<std::future<void>> threads_;
};

}  // namespace pawl::server

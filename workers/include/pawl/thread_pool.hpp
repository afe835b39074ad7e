// Ready-made Workers, from the library pawl::workers, tuned for calls that come microseconds apart.
#pragma once

#include <atomic>
#include <exception>
#include <thread>
#include <vector>

#include "pawl/world.hpp"

namespace pawl {

/// An idle worker spins, then yields, then sleeps. The caller takes over any share that its worker
/// has not started, so more threads than free cores cost little. One world may use it at a time.
class ThreadPool final : public Workers {
public:
    /// `count` includes the calling thread.
    explicit ThreadPool(unsigned count);
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool(ThreadPool&&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;
    ThreadPool& operator=(ThreadPool&&) = delete;
    ~ThreadPool() override;

    [[nodiscard]] unsigned count() const override {
        return static_cast<unsigned>(slots_.size()) + 1;
    }
    /// If a share throws, this rethrows the exception once all are done.
    void run(Task task, void* context) override;

private:
    enum class State : std::uint8_t { idle, posted, running, stopping };

    /// All that the caller and one worker exchange, in one cache line.
    struct alignas(64) Slot {
        std::atomic<State> state = State::idle;
        std::atomic<int> asleep = 0;
        Task task = nullptr;
        void* context = nullptr;
        std::exception_ptr failure;

        void signal(State next);
        bool tryRun(unsigned worker);
        void serve(unsigned worker);
    };

    void stop();

    std::vector<Slot> slots_;
    std::vector<std::thread> threads_;
};

}  // namespace pawl

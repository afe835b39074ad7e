#include "pawl/thread_pool.hpp"

#include <utility>

namespace pawl {
namespace {

// Some tens of microseconds of spinning, then about a millisecond of yielding.
constexpr unsigned spinRounds = 1000;
constexpr unsigned yieldRounds = 2000;

void relax(unsigned round) {
    if (round >= spinRounds) {
        std::this_thread::yield();
        return;
    }
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    asm volatile("yield");
#endif
}

}  // namespace

// The caller writes `state` and then reads `asleep`, and a worker does the reverse. All four are
// sequentially consistent, so at least one sees the other's write and no wake-up is lost.
void ThreadPool::Slot::signal(State next) {
    state.store(next);
    if (asleep.load() != 0 && asleep.exchange(0) != 0) {
        asleep.notify_one();
    }
}

bool ThreadPool::Slot::tryRun(unsigned worker) {
    State expected = State::posted;
    if (state.load(std::memory_order_relaxed) != expected ||
        !state.compare_exchange_strong(expected, State::running, std::memory_order_acquire)) {
        return false;
    }
    try {
        task(context, worker);
    } catch (...) {
        failure = std::current_exception();
    }
    state.store(State::idle, std::memory_order_release);
    return true;
}

void ThreadPool::Slot::serve(unsigned worker) {
    unsigned round = 0;
    while (state.load(std::memory_order_relaxed) != State::stopping) {
        if (tryRun(worker)) {
            round = 0;
        } else if (round < spinRounds + yieldRounds) {
            relax(round++);
        } else {
            asleep.store(1);
            if (const State now = state.load(); now != State::posted && now != State::stopping) {
                asleep.wait(1);
            }
            asleep.store(0);
            round = 0;
        }
    }
}

ThreadPool::ThreadPool(unsigned count) : slots_(count > 0 ? count - 1 : 0) {
    try {
        for (unsigned worker = 1; worker < count; ++worker) {
            threads_.emplace_back([this, worker] { slots_[worker - 1].serve(worker); });
        }
    } catch (...) {
        stop();
        throw;
    }
}

ThreadPool::~ThreadPool() {
    stop();
}

void ThreadPool::stop() {
    for (Slot& slot : slots_) {
        slot.signal(State::stopping);
    }
    for (std::thread& thread : threads_) {
        thread.join();
    }
}

void ThreadPool::run(Task task, void* context) {
    for (Slot& slot : slots_) {
        slot.task = task;
        slot.context = context;
        slot.signal(State::posted);
    }
    std::exception_ptr failure;
    try {
        task(context, 0);
    } catch (...) {
        failure = std::current_exception();
    }
    for (unsigned worker = 1; worker < count(); ++worker) {
        slots_[worker - 1].tryRun(worker);
    }
    for (Slot& slot : slots_) {
        for (unsigned round = 0; slot.state.load(std::memory_order_acquire) != State::idle;) {
            relax(round++);
        }
        if (slot.failure) {
            failure = std::exchange(slot.failure, nullptr);
        }
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

}  // namespace pawl

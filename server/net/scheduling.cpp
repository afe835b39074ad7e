#include "net/scheduling.hpp"

#ifdef __linux__
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>
#endif

#include <algorithm>
#include <cstdint>
#include <utility>

namespace pawl::server {
namespace {

using namespace std::chrono_literals;

/// A loop is stuck once two of these pass with no progress.
constexpr auto lookInterval = 4ms;
constexpr auto shiftLength = 2s;

thread_local std::atomic<bool>* progressOfThisLoop = nullptr;

std::chrono::nanoseconds readClock(clockid_t clock) {
    timespec time{};
    ::clock_gettime(clock, &time);
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

void yieldToOtherThreads() {
#ifdef __linux__
    // On Linux a priority belongs to the thread.
    ::setpriority(PRIO_PROCESS, 0, ::getpriority(PRIO_PROCESS, 0) + 5);
    // Since Linux 6.12 a thread that wakes takes over at once from one with a longer time slice.
    // The layout is that of sched_setattr(2), which glibc does not declare.
    struct {
        std::uint32_t size = 48;
        std::uint32_t policy = SCHED_OTHER;
        std::uint64_t flags = 0;
        std::int32_t nice = ::getpriority(PRIO_PROCESS, 0);
        std::uint32_t priority = 0;
        std::uint64_t sliceNanos = 10'000'000;
        std::uint64_t deadline = 0;
        std::uint64_t period = 0;
    } attributes;
    ::syscall(SYS_sched_setattr, 0, &attributes, 0);
#endif
}

/// A thread's clock goes with the thread, so this hands its time over at the end.
class ProcessorClock::Member {
public:
    Member(ProcessorClock& group, clockid_t clock) : group_(group), clock_(clock) {
        const std::scoped_lock lock(group_.mutex_);
        group_.running_.push_back(clock_);
    }
    Member(const Member&) = delete;
    Member(Member&&) = delete;
    Member& operator=(const Member&) = delete;
    Member& operator=(Member&&) = delete;
    ~Member() {
        const std::scoped_lock lock(group_.mutex_);
        group_.ended_ += readClock(clock_);
        std::erase(group_.running_, clock_);
    }

private:
    ProcessorClock& group_;
    clockid_t clock_;
};

void ProcessorClock::addThisThread() {
#ifdef __linux__
    if (clockid_t clock{}; ::pthread_getcpuclockid(::pthread_self(), &clock) == 0) {
        thread_local const Member member(*this, clock);
    }
#endif
}

std::chrono::nanoseconds ProcessorClock::total() const {
    const std::scoped_lock lock(mutex_);
    std::chrono::nanoseconds sum = ended_;
    for (const clockid_t clock : running_) sum += readClock(clock);
    return sum;
}

SpareThreads::SpareThreads(unsigned count, const std::function<void()>& begin, Post post,
                           RunUntil runUntil)
    : post_(std::move(post)), runUntil_(std::move(runUntil)) {
    for (unsigned index = 0; index < count; ++index) {
        threads_.emplace_back([this, begin] {
            begin();
            standBy();
        });
    }
}

SpareThreads::~SpareThreads() {
    {
        const std::scoped_lock lock(mutex_);
        stopping_ = true;
    }
    stopped_.notify_all();
    for (std::thread& thread : threads_) thread.join();
}

void SpareThreads::watchThisThread() {
    progressOfThisLoop = &progressed_;
}

void SpareThreads::noteProgress() {
    // Reading first keeps the cache line shared.
    if (progressOfThisLoop && !*progressOfThisLoop) *progressOfThisLoop = true;
}

void SpareThreads::standBy() {
    watchThisThread();
    while (waitUntilStuck()) runUntil_(Clock::now() + shiftLength);
}

bool SpareThreads::waitUntilStuck() {
    const std::scoped_lock turn(turn_);
    std::unique_lock lock(mutex_);
    bool probed = false;
    while (!stopped_.wait_for(lock, lookInterval, [this] { return stopping_; })) {
        if (progressed_.exchange(false)) {
            probed = false;
        } else if (probed) {
            return true;
        } else {
            post_(noteProgress);
            probed = true;
        }
    }
    return false;
}

void ExtraThreads::setCount(unsigned count) {
    const std::scoped_lock lock(mutex_);
    if (stopped_) return;
    std::erase_if(threads_, [](const std::future<void>& thread) {
        return thread.wait_for(0s) == std::future_status::ready;
    });
    for (wanted_ = count; working_ < wanted_; ++working_) {
        threads_.push_back(std::async(std::launch::async, [this] { work(); }));
    }
}

void ExtraThreads::stop() {
    std::unique_lock lock(mutex_);
    stopped_ = true;
    wanted_ = 0;
    const std::vector<std::future<void>> threads = std::exchange(threads_, {});
    lock.unlock();
    for (const std::future<void>& thread : threads) thread.wait();
}

void ExtraThreads::work() {
    begin_();
    std::unique_lock lock(mutex_);
    while (working_ <= wanted_) {
        lock.unlock();
        shift_();
        lock.lock();
    }
    --working_;
}

}  // namespace pawl::server

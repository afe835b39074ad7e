// Splits a loop among the host's workers. Each takes one run of items, in order, so joining their
// outputs in the order of the workers gives what one thread would have made.
#pragma once

#include "math/float_environment.hpp"
#include "solver/kernels.hpp"

namespace pawl {

inline constexpr unsigned maxWorkers = 64;

inline unsigned workerCount(const Execution& execution) {
    return execution.workers == nullptr ? 1
                                        : std::clamp(execution.workers->count(), 1U, maxWorkers);
}

/// Calls `work(Share)` over `count` items. `worthwhile` says how many workers the job could keep
/// busy for longer than it takes to start them.
template <class Work>
void inParallel(const Execution& execution, std::size_t count, std::size_t worthwhile, Work work) {
    const std::size_t workers =
        worthwhile < 2 ? 1 : std::min<std::size_t>(workerCount(execution), worthwhile);
    if (workers == 1) {
        work(Share{0, static_cast<std::uint32_t>(count), 0});
        return;
    }
    auto task = [&](unsigned worker) {
        if (worker >= workers) return;
        const FloatEnvironment strict;
        work(Share{static_cast<std::uint32_t>(count * worker / workers),
                   static_cast<std::uint32_t>(count * (worker + 1) / workers), worker});
    };
    execution.workers->run(
        [](void* context, unsigned worker) { (*static_cast<decltype(task)*>(context))(worker); },
        &task);
}

/// Calls `visit(slot, worker)` for each slot of a set.
template <class Visit>
void inParallel(const Execution& execution, const SlotSet& slots, std::size_t leastPerWorker,
                Visit visit) {
    const std::size_t worthwhile = workerCount(execution) > 1 ? slots.count() / leastPerWorker : 1;
    inParallel(execution, slots.words().size(), worthwhile, [&](Share words) {
        slots.forEachInWords(words.begin, words.end, [&](Slot slot) { visit(slot, words.worker); });
    });
}

}  // namespace pawl

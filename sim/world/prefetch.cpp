#include "world/prefetch.hpp"

namespace pawl {
namespace {

constexpr std::size_t cacheLineBytes = 64;
/// The bodies, shapes, joints and contacts of a world that about fills a core's own cache.
constexpr std::size_t mostSmallRecords = 4000;
/// With less than this share awake, most of a prefetch would be wasted.
constexpr std::size_t mostBodiesPerAwake = 6;

void prefetchBytes(const void* start, std::size_t size) {
    for (std::size_t offset = 0; offset < size; offset += cacheLineBytes) {
        __builtin_prefetch(static_cast<const std::byte*>(start) + offset);
        // Without a side effect, GCC drops the whole loop.
        asm volatile("");
    }
}

template <class T>
void prefetch(const T& part) {
    if constexpr (requires { T::members(part); }) {
        std::apply([](const auto&... members) { (prefetch(members), ...); }, T::members(part));
    } else if constexpr (requires { part.words(); }) {
        prefetch(part.words());
    } else if constexpr (requires { &part[part.size()]; }) {
        if (const std::size_t size = part.size(); size > 0) {
            prefetchBytes(&part[0], size * sizeof part[0]);
        }
    }
}

bool isSmall(const State& state) {
    return std::size_t{state.bodies.size()} + state.colliders.size() + state.joints.size() +
               state.contacts.size() <=
           mostSmallRecords;
}

std::size_t countOf(const SlotSet& slots) {
    std::size_t count = 0;
    for (const std::uint64_t word : slots.words()) count += __builtin_popcountll(word);
    return count;
}

}  // namespace

void prefetchForStep(const Simulation& sim) {
    const State& state = sim.state;
    const Cache& cache = sim.cache;
    if (!isSmall(state) || countOf(cache.awakeBodies) * mostBodiesPerAwake < state.bodies.size()) {
        return;
    }
    std::apply([](const auto&... parts) { (prefetch(parts), ...); },
               std::tie(*cache.nearPairs, cache.bounds, cache.frames, cache.broadPhase,
                        state.colliders, state.bodies, state.motions, cache.bulks, state.contacts,
                        state.contactImpulses, state.joints, state.jointLoads, cache.rigs.joints,
                        cache.contactsOf, cache.details, cache.usedColors, cache.jointsOf));
}

}  // namespace pawl

#include "solver/parallel.hpp"
#include "solver/scratch.hpp"
#include "world/areas.hpp"
#include "world/budgets.hpp"
#include "world/collide.hpp"
#include "world/contacts.hpp"
#include "world/crowding.hpp"
#include "world/one_way.hpp"
#include "world/sleep.hpp"

namespace pawl {
namespace {

constexpr std::size_t leastPairsPerWorker = 500;
constexpr std::size_t meteredPairsPerBatch = 500;

/// A pair is dropped if the broad phase is about to report it again, or if it has gone quiet.
/// Waking a body touches its colliders, so the second kind comes back when it matters.
bool isCurrent(const Cache& cache, const NearPair& pair) {
    const bool stale =
        cache.broadPhase.isTouched(pair.colliderA) || cache.broadPhase.isTouched(pair.colliderB);
    const bool active = isActive(cache, pair.bodyB) || isActive(cache, pair.bodyA);
    return active && !stale;
}

void dropStalePairs(const Cache& cache, std::vector<NearPair>& pairs) {
    std::size_t kept = 0;
    for (const NearPair pair : pairs) {
        pairs[kept] = pair;
        kept += isCurrent(cache, pair) ? 1 : 0;
    }
    pairs.resize(kept);
}

/// False, with nothing added, if the search meets more than `most` boxes.
bool addFoundPairs(Simulation& sim, std::vector<NearPair>& pairs, std::uint64_t most) {
    std::vector<ProxyPair>& found = sim.scratch->foundPairs;
    found.clear();
    if (!sim.cache.broadPhase.findPairs(found, most)) return false;
    inParallel(sim.execution, found.size(), found.size() / leastPairsPerWorker, [&](Share share) {
        std::vector<NearPair>& out =
            share.worker == 0 ? pairs : sim.scratch->workers[share.worker].pairs;
        for (std::size_t i = share.begin; i < share.end; ++i) {
            const auto [a, b] = found[i];
            const NearPair pair{a, b, sim.state.colliders[a].body, sim.state.colliders[b].body};
            if (!isActive(sim.cache, pair.bodyA) && !isActive(sim.cache, pair.bodyB)) continue;
            if (mayTouch(sim, a, b) && !haveContact(sim, pair)) out.push_back(orderPair(sim, a, b));
        }
    });
    for (WorkerScratch& worker : sim.scratch->workers) {
        pairs.insert(pairs.end(), worker.pairs.begin(), worker.pairs.end());
        worker.pairs.clear();
    }
    return true;
}

/// Brings the pairs up to date, and returns how many at the front this step has already tested.
/// The broad phase only says when a crowd is worth looking for: what is done about one is the same
/// whichever way that comes out.
std::size_t updateNearPairs(Simulation& sim, std::vector<NearPair>& pairs, bool first) {
    Cache& cache = sim.cache;
    dropStalePairs(cache, pairs);
    const auto tested = static_cast<std::ptrdiff_t>(first ? 0 : pairs.size());
    const std::uint64_t harmless = harmlessOverlaps(sim);
    if (addFoundPairs(sim, pairs, 2 * harmless)) {
        if (cache.broadPhase.mostPairs() <= harmless) return tested;
    } else {
        cache.broadPhase.tighten(cache.bounds);
        if (first) {
            // A heap that has just been put to sleep is still touched, and must not search.
            pairs.clear();
            cache.broadPhase.forgetSearches();
            activeColliders(cache).forEach([&](Slot each) { cache.broadPhase.touch(each); });
        }
    }
    thinCrowds(sim);
    const auto stillTested =
        std::count_if(pairs.begin(), pairs.begin() + tested,
                      [&](const NearPair& pair) { return isCurrent(cache, pair); });
    dropStalePairs(cache, pairs);
    addFoundPairs(sim, pairs, UINT64_MAX);
    return stillTested;
}

bool boxesOverlap(const Cache& cache, const NearPair& pair) {
    return overlaps(cache.bounds[pair.colliderA], cache.bounds[pair.colliderB]);
}

bool hasDisabledBody(const State& state, const NearPair& pair) {
    return state.bodies[pair.bodyA].disabled || state.bodies[pair.bodyB].disabled;
}

void chargeForPairs(Simulation& sim, std::span<const NearPair> pairs) {
    for (const NearPair& pair : pairs) {
        if (boxesOverlap(sim.cache, pair))
            chargePair(sim, pair, WorkKind::contacts, manifoldPrice(sim, pair));
    }
    shedExcess(sim);
}

/// Moves the pairs from `first` on that touch to the workers' lists of new contacts.
void takeTouchingPairs(Simulation& sim, std::vector<NearPair>& pairs, std::size_t first) {
    const std::size_t count = pairs.size() - first;
    inParallel(sim.execution, count, count / leastPairsPerWorker, [&](Share share) {
        for (std::size_t i = first + share.begin; i < first + share.end; ++i) {
            NearPair& pair = pairs[i];
            if (!boxesOverlap(sim.cache, pair) || hasDisabledBody(sim.state, pair)) continue;
            Contact contact = contactOf(pair);
            ContactImpulses none;
            if (!findManifold(sim, contact, none)) continue;
            WorkerScratch& out = sim.scratch->workers[share.worker];
            if (isOneWayPair(sim, pair.colliderA, pair.colliderB) &&
                !mayBegin(sim, contact, out.newPasses))
                continue;
            out.newContacts.push_back(contact);
            pair.colliderA = noSlot;
        }
    });
    const auto taken = [](const NearPair& pair) { return pair.colliderA == noSlot; };
    pairs.erase(
        std::remove_if(pairs.begin() + static_cast<std::ptrdiff_t>(first), pairs.end(), taken),
        pairs.end());
}

/// The work on seams is known only once it is done, so budgets are checked between batches. A
/// pair's colliders choose its batch, since its place in the list depends on caches.
void takeTouchingPairsInBatches(Simulation& sim, std::vector<NearPair>& pairs, std::size_t first) {
    const auto metered = std::partition(
        pairs.begin() + static_cast<std::ptrdiff_t>(first), pairs.end(), [&](const NearPair& pair) {
            return !boxesOverlap(sim.cache, pair) || !isMetered(sim, payerOf(sim, pair));
        });
    const auto count = static_cast<std::size_t>(pairs.end() - metered);
    if (count <= meteredPairsPerBatch) {
        takeTouchingPairs(sim, pairs, first);
        return;
    }
    std::vector<std::vector<NearPair>> batches(count / meteredPairsPerBatch + 1);
    for (const NearPair& pair : std::span(pairs).last(count)) {
        const std::uint64_t mixed = std::uint64_t{pair.colliderA} * 2654435761U + pair.colliderB;
        batches[mixed % batches.size()].push_back(pair);
    }
    pairs.erase(metered, pairs.end());
    takeTouchingPairs(sim, pairs, first);
    for (const std::vector<NearPair>& batch : batches) {
        pairs.insert(pairs.end(), batch.begin(), batch.end());
        takeTouchingPairs(sim, pairs, pairs.size() - batch.size());
        shedExcess(sim);
    }
}

/// Bodies that were placed asleep stay so among static ones and each other.
void wakeStruck(Simulation& sim, const Contact& contact) {
    if (sim.state.colliders[contact.colliderA].sensor ||
        sim.state.colliders[contact.colliderB].sensor) {
        wakeIfEngulfed(sim, contact);
        return;
    }
    // A is asked again, since B may have woken after it.
    for (const Slot body : {contact.bodyA, contact.bodyB, contact.bodyA}) {
        if (sim.isAwake(body)) continue;
        const bool placedAsleep = sim.cache.disturbedBodies.contains(body);
        if (!placedAsleep || sim.isAwake(contact.other(body))) wake(sim, body);
    }
}

/// False if there were none.
bool addNewPasses(Simulation& sim) {
    std::vector<Pass> passes;
    for (WorkerScratch& worker : sim.scratch->workers) {
        passes.insert(passes.end(), worker.newPasses.begin(), worker.newPasses.end());
        worker.newPasses.clear();
    }
    std::sort(passes.begin(), passes.end(), [](const Pass& a, const Pass& b) {
        return std::tie(a.body, a.piece) < std::tie(b.body, b.piece);
    });
    for (const Pass& pass : passes) addPass(sim, pass);
    return !passes.empty();
}

/// In the order of their colliders, so that the order in which they were found cannot matter.
void addNewContacts(Simulation& sim, std::vector<NearPair>& pairs) {
    auto& sorted = sim.scratch->sortedContacts;
    sorted.clear();
    for (const WorkerScratch& worker : sim.scratch->workers) {
        for (const Contact& contact : worker.newContacts) {
            if (sim.meter.isActive() && hasDisabledBody(sim.state, pairOf(contact))) continue;
            sorted.emplace_back(std::uint64_t{contact.colliderB} << 32 | contact.colliderA,
                                &contact);
            chargeForNewContact(sim, contact);
        }
    }
    const bool shed = shedExcess(sim);
    const bool newPasses = hasOneWays(sim) && addNewPasses(sim);
    std::sort(sorted.begin(), sorted.end(),
              [](const auto& a, const auto& b) { return a.first < b.first; });
    for (const auto& [key, contact] : sorted) {
        if (shed && hasDisabledBody(sim.state, pairOf(*contact))) continue;
        const bool oneWay = isOneWayPair(sim, contact->colliderA, contact->colliderB);
        if (sim.state.contacts.size() == limits::contacts ||
            (oneWay && newPasses && isLetThrough(sim, pairOf(*contact)))) {
            pairs.push_back(pairOf(*contact));
            continue;
        }
        wakeStruck(sim, *contact);
        if (oneWay) renewWallsBeside(sim, *contact);
        addContact(sim, *contact);
    }
    for (WorkerScratch& worker : sim.scratch->workers) worker.newContacts.clear();
}

}  // namespace

void beginContacts(Simulation& sim) {
    Cache& cache = sim.cache;
    sim.scratch->workers.resize(workerCount(sim.execution));
    std::vector<NearPair>& pairs = cache.nearPairs.edit();
    wakeAheadOfOneWays(sim);
    // A struck sleeper may touch others in turn. Each round after the first follows the waking or
    // disabling of a body.
    for (bool first = true; first || cache.broadPhase.anyTouched(); first = false) {
        const std::size_t tested = updateNearPairs(sim, pairs, first);
        if (sim.meter.isActive()) {
            chargeForPairs(sim, std::span(pairs).subspan(tested));
            takeTouchingPairsInBatches(sim, pairs, tested);
        } else {
            takeTouchingPairs(sim, pairs, tested);
        }
        addNewContacts(sim, pairs);
    }
    endPasses(sim);
    cache.disturbedBodies.forEach(
        [&](Slot body) { sim.state.motions.edit(body).disturbed = false; });
    cache.disturbedBodies.clear();
}

}  // namespace pawl

#include "collision/crowding.hpp"
#include "solver/parallel.hpp"
#include "solver/scratch.hpp"
#include "world/collide.hpp"
#include "world/contacts.hpp"
#include "world/sleep.hpp"

namespace pawl {
namespace {

constexpr std::size_t leastPairsPerWorker = 500;

bool isActive(const Cache& cache, Slot body) {
    return cache.awakeBodies.contains(body) || cache.disturbedBodies.contains(body);
}

/// Drops the pairs that the broad phase is about to report again, and those that have gone quiet.
/// Waking a body touches its colliders, so the second kind comes back when it matters.
void dropStalePairs(const Cache& cache, std::vector<NearPair>& pairs) {
    std::size_t kept = 0;
    for (const NearPair pair : pairs) {
        const bool stale = cache.broadPhase.isTouched(pair.colliderA) ||
                           cache.broadPhase.isTouched(pair.colliderB);
        const bool active = isActive(cache, pair.bodyB) || isActive(cache, pair.bodyA);
        pairs[kept] = pair;
        kept += active && !stale ? 1 : 0;
    }
    pairs.resize(kept);
}

void addFoundPairs(Simulation& sim, std::vector<NearPair>& pairs) {
    std::vector<ProxyPair>& found = sim.scratch->foundPairs;
    found.clear();
    sim.cache.broadPhase.findPairs(found);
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
}

/// Moves the pairs from `first` on that touch to the workers' lists of new contacts.
void takeTouchingPairs(Simulation& sim, std::vector<NearPair>& pairs, std::size_t first) {
    const std::size_t count = pairs.size() - first;
    inParallel(sim.execution, count, count / leastPairsPerWorker, [&](Share share) {
        for (std::size_t i = first + share.begin; i < first + share.end; ++i) {
            NearPair& pair = pairs[i];
            if (!overlaps(sim.cache.bounds[pair.colliderA], sim.cache.bounds[pair.colliderB]))
                continue;
            Contact contact = contactOf(pair);
            ContactImpulses none;
            if (!findManifold(sim, contact, none)) continue;
            sim.scratch->workers[share.worker].newContacts.push_back(contact);
            pair.colliderA = noSlot;
        }
    });
    const auto taken = [](const NearPair& pair) { return pair.colliderA == noSlot; };
    pairs.erase(
        std::remove_if(pairs.begin() + static_cast<std::ptrdiff_t>(first), pairs.end(), taken),
        pairs.end());
}

/// Bodies that were placed asleep stay so among static ones and each other.
void wakeStruck(Simulation& sim, const Contact& contact) {
    if (sim.state.colliders[contact.colliderA].sensor ||
        sim.state.colliders[contact.colliderB].sensor) {
        return;
    }
    for (const Slot body : {contact.bodyA, contact.bodyB}) {
        if (sim.isAwake(body)) continue;
        const bool placedAsleep = sim.cache.disturbedBodies.contains(body);
        if (!placedAsleep || sim.isAwake(contact.other(body))) wake(sim, body);
    }
}

/// In the order of their colliders, so that the order in which they were found cannot matter.
void addNewContacts(Simulation& sim, std::vector<NearPair>& pairs) {
    auto& sorted = sim.scratch->sortedContacts;
    sorted.clear();
    for (const WorkerScratch& worker : sim.scratch->workers) {
        for (const Contact& contact : worker.newContacts) {
            sorted.emplace_back(std::uint64_t{contact.colliderB} << 32 | contact.colliderA,
                                &contact);
        }
    }
    std::sort(sorted.begin(), sorted.end(),
              [](const auto& a, const auto& b) { return a.first < b.first; });
    for (const auto& [key, contact] : sorted) {
        if (sim.state.contacts.size() == limits::contacts) {
            pairs.push_back(
                {contact->colliderA, contact->colliderB, contact->bodyA, contact->bodyB});
            continue;
        }
        wakeStruck(sim, *contact);
        addContact(sim, *contact);
    }
    for (WorkerScratch& worker : sim.scratch->workers) worker.newContacts.clear();
}

}  // namespace

void beginContacts(Simulation& sim) {
    Cache& cache = sim.cache;
    sim.scratch->workers.resize(workerCount(sim.execution));
    std::vector<NearPair>& pairs = cache.nearPairs.edit();
    // A struck sleeper may touch others in turn. Each round after the first has woken a body.
    for (bool first = true; first || cache.broadPhase.anyTouched(); first = false) {
        dropStalePairs(cache, pairs);
        const std::size_t tested = first ? 0 : pairs.size();
        addFoundPairs(sim, pairs);
        checkCrowding(pairs.size() + sim.state.contacts.size(), sim.state.colliders.size());
        takeTouchingPairs(sim, pairs, tested);
        addNewContacts(sim, pairs);
    }
    cache.disturbedBodies.forEach(
        [&](Slot body) { sim.state.motions.edit(body).disturbed = false; });
    cache.disturbedBodies.clear();
}

}  // namespace pawl

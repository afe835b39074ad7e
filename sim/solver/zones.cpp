#include "solver/zones.hpp"

#include "solver/parallel.hpp"

namespace pawl {
namespace {

// A weight is roughly the solver's memory, in that of a contact. A zone takes about 400 kB.
constexpr std::uint32_t jointWeight = 2;
constexpr std::size_t zoneWeight = 2500;
/// A smaller world gains less than the sorting costs.
constexpr std::size_t leastZonedWeight = 2 * zoneWeight;
constexpr unsigned stepsPerDivision = 64;

std::size_t weightOf(std::size_t bodies, std::size_t contacts, std::size_t joints) {
    return bodies / 2 + contacts + jointWeight * joints;
}

std::size_t weightOf(const Zone& zone) {
    return weightOf(zone.bodies.size(), zone.contacts.size(), zone.joints.size());
}

void listSlots(const SlotSet& slots, std::vector<Slot>& list) {
    list.resize(slots.count());
    Slot* next = list.data();
    slots.forEach([&](Slot slot) { *next++ = slot; });
}

}  // namespace

void Zones::reset(std::size_t count) {
    count_ = count;
    if (zones_.size() < count) zones_.resize(count);
    for (Zone& zone : all()) {
        zone.bodies.clear();
        zone.contacts.clear();
        zone.joints.clear();
    }
}

void Zones::take(const Zone& zone) {
    reset(1);
    zones_[0] = zone;
}

void Zones::takeWhole(const Cache& cache) {
    count_ = 1;
    if (zones_.empty()) zones_.resize(1);
    listSlots(cache.awakeBodies, zones_[0].bodies);
    listSlots(cache.awakeContacts, zones_[0].contacts);
    listSlots(cache.awakeJoints, zones_[0].joints);
}

void Zones::findZones(const Simulation& sim, std::size_t count) {
    const Cache& cache = sim.cache;
    islands_.reset(cache.frames.size());
    weights_.assign(cache.frames.size(), 0);
    // In halves, which is what a body weighs.
    const auto tie = [&](Slot a, Slot b, std::uint32_t weight) {
        weights_[sim.isAwake(b) ? b : a] += 2 * weight;
        if (sim.isAwake(a) && sim.isAwake(b)) islands_.join(a, b);
    };
    cache.awakeContacts.forEach(
        [&](Slot slot) { tie(sim.state.contacts[slot].bodyA, sim.state.contacts[slot].bodyB, 1); });
    cache.awakeJoints.forEach([&](Slot slot) {
        tie(sim.state.joints[slot].bodyA, sim.state.joints[slot].bodyB, jointWeight);
    });
    std::size_t total = 0;
    std::size_t heaviest = 0;
    cache.awakeBodies.forEach([&](Slot body) {
        const std::uint32_t weight = std::exchange(weights_[body], 0) + 1;
        total += weight;
        heaviest = std::max<std::size_t>(heaviest, weights_[islands_.root(body)] += weight);
    });

    count_ = heaviest > total / 4 * 3 ? 1 : count;
    zoneOf_.assign(cache.frames.size(), noSlot);
    std::uint64_t before = 0;
    cache.awakeBodies.forEach([&](Slot body) {
        const Slot root = islands_.root(body);
        zoneOf_[body] =
            root == body ? static_cast<std::uint32_t>(before * count_ / total) : zoneOf_[root];
        before += weights_[body];
    });
}

bool Zones::deal(const Simulation& sim) {
    if (zoneOf_.size() != sim.cache.frames.size()) return false;
    reset(count_);
    bool holds = true;
    // A body that was not awake at the division has no zone, and noSlot is above every zone.
    const auto put = [&](std::vector<Slot> Zone::* list, Slot slot, Slot a, Slot b) {
        const auto [zone, other] = std::minmax(zoneOf_[a], zoneOf_[b]);
        if (zone == noSlot || (other != zone && other != noSlot)) {
            holds = false;
        } else {
            (zones_[zone].*list).push_back(slot);
        }
    };
    sim.cache.awakeBodies.forEach([&](Slot body) { put(&Zone::bodies, body, body, body); });
    sim.cache.awakeContacts.forEach([&](Slot slot) {
        put(&Zone::contacts, slot, sim.state.contacts[slot].bodyA, sim.state.contacts[slot].bodyB);
    });
    sim.cache.awakeJoints.forEach([&](Slot slot) {
        put(&Zone::joints, slot, sim.state.joints[slot].bodyA, sim.state.joints[slot].bodyB);
    });
    return holds;
}

void Zones::divide(const Simulation& sim) {
    const Cache& cache = sim.cache;
    const std::size_t weight =
        weightOf(cache.awakeBodies.count(), cache.awakeContacts.count(), cache.awakeJoints.count());
    if (weight < leastZonedWeight) {
        stepsLeft_ = 0;
        takeWhole(cache);
        return;
    }
    if (stepsLeft_ == 0 || (count_ > 1 && !deal(sim))) {
        const std::size_t workers = workerCount(sim.execution);
        findZones(sim, (weight / zoneWeight + workers - 1) / workers * workers);
        stepsLeft_ = stepsPerDivision;
        if (count_ > 1) deal(sim);
    }
    --stepsLeft_;
    if (count_ == 1) takeWhole(cache);
}

bool Zones::suit(unsigned workers) const {
    std::size_t total = 0;
    std::size_t heaviest = 0;
    for (unsigned worker = 0; worker < workers; ++worker) {
        std::size_t share = 0;
        for (std::size_t i = count_ * worker / workers; i < count_ * (worker + 1) / workers; ++i) {
            share += weightOf(zones_[i]);
        }
        total += share;
        heaviest = std::max(heaviest, share);
    }
    return count_ > 1 && 2 * heaviest * workers <= 3 * total;
}

}  // namespace pawl

#include "solver/contact_buckets.hpp"

#include "solver/scratch.hpp"

namespace pawl {

void ContactBuckets::clear() {
    for (std::vector<ContactPlace>& bucket : byColor_) bucket.clear();
    firstOnCluster_.fill(noSlot);
    deferred_.clear();
}

void ContactBuckets::append(const ContactBuckets& other) {
    const auto join = [](auto& to, const auto& from) {
        to.insert(to.end(), from.begin(), from.end());
    };
    for (std::size_t color = 0; color < colors::count; ++color)
        join(byColor_[color], other.byColor_[color]);
    join(deferred_, other.deferred_);
}

std::span<ContactPlace> ContactBuckets::takeDeferred(const ZoneRun& run) {
    if (!run.zone.hasClusters()) return deferred_;
    State& state = run.sim.state;
    const SolverBodies& bodies = run.sim.scratch->bodies;
    lentColors_.resize(bodies.slots.size());
    std::fill(lentColors_.data() + run.zone.firstIndex,
              lentColors_.data() + run.zone.firstMemberIndex, 0);
    std::size_t kept = 0;
    for (ContactPlace& place : deferred_) {
        if (place.indexA == place.indexB) {
            state.contactImpulses.marked(place.contact) = {};
            continue;
        }
        place.fromCenterA += bodies.armOf[state.contacts[place.contact].bodyA];
        place.fromCenterB += bodies.armOf[state.contacts[place.contact].bodyB];
        deferred_[kept++] = place;
    }
    return std::span(deferred_).first(kept);
}

void ContactBuckets::addDeferred(const Simulation& sim, const ContactPlace& place) {
    const SolverBodies& bodies = sim.scratch->bodies;
    std::uint8_t color = sim.state.contacts[place.contact].color;
    if (bodies.isCluster(place.indexA) || bodies.isCluster(place.indexB)) {
        // A cluster's slot is the ground's, which has no colours.
        const auto takenOn = [&](std::uint32_t index) -> std::uint32_t {
            if (!bodies.yields(index)) return 0;
            return (sim.cache.usedColors[bodies.slots[index]] & ~colors::bit(color)) |
                   lentColors_[index];
        };
        color = colors::firstFree(takenOn(place.indexA) | takenOn(place.indexB),
                                  color >= colors::firstAnchored);
        for (const std::uint32_t index : {place.indexA, place.indexB}) {
            if (bodies.yields(index)) lentColors_[index] |= colors::bit(color);
        }
        firstOnCluster_[color] = firstOnCluster(color);
    }
    add(color, place);
}

}  // namespace pawl

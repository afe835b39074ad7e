#include "solver/direct/squeezed_bodies.hpp"

#include "solver/constants.hpp"

namespace pawl {

float closingSpeedOf(const Simulation& sim, const Contact& contact) {
    const Vec2 normal = rotate(sim.cache.frames[contact.bodyA].pose.rotation, contact.normal);
    return dot(normal, sim.state.motions[contact.bodyA].velocity -
                           sim.state.motions[contact.bodyB].velocity);
}

// Whether the search gives up, and what it finds, do not depend on the order of the visits.
void SqueezedBodies::findGroup(const Simulation& sim, Slot light, Slot heavy, float ratio) {
    const Cache& cache = sim.cache;
    const float burden = cache.bulks[heavy].mass;
    const auto isLight = [&](Slot body) {
        return sim.isDynamic(body) && ratio * cache.bulks[body].mass < burden &&
               cache.rigs.bodies[body].rig == noSlot;
    };
    if (!isLight(light)) return;
    group_.assign(1, light);
    bool supported = false;
    for (std::size_t next = 0; next < group_.size(); ++next) {
        const Slot body = group_[next];
        if (cache.contactsOf.count(body) > tuning::maxSqueezedBodies) return;
        cache.contactsOf.forEach(body, [&](Slot slot) {
            const Contact& contact = sim.state.contacts[slot];
            const Slot other = contact.other(body);
            if (contact.isSensor() || other == heavy) return;
            if (!isLight(other)) {
                supported = true;
            } else if (std::find(group_.begin(), group_.end(), other) == group_.end()) {
                group_.push_back(other);
            }
        });
        if (group_.size() > tuning::maxSqueezedBodies) return;
    }
    if (!supported) return;
    for (const Slot body : group_) squeezed_.push_back({body, burden});
}

void SqueezedBodies::find(const Simulation& sim) {
    squeezed_.clear();
    const Cache& cache = sim.cache;
    cache.unevenContacts.forEachAlsoIn(cache.awakeContacts, [&](Slot slot) {
        const Contact& contact = sim.state.contacts[slot];
        const bool heavyA = cache.bulks[contact.bodyA].mass > cache.bulks[contact.bodyB].mass;
        const bool impact = closingSpeedOf(sim, contact) > tuning::impactSpeed;
        // Bounces pass an elastic impact along, and keep its energy as they do.
        if (contact.restitution > 0 &&
            closingSpeedOf(sim, contact) > sim.state.settings().bounceSpeed)
            return;
        findGroup(sim, heavyA ? contact.bodyB : contact.bodyA,
                  heavyA ? contact.bodyA : contact.bodyB,
                  impact ? tuning::unevenMassRatio : tuning::squeezingMassRatio);
    });
    std::sort(squeezed_.begin(), squeezed_.end(), [](const Squeezed& a, const Squeezed& b) {
        return std::pair(a.body, b.burden) < std::pair(b.body, a.burden);
    });
    const auto same = [](const Squeezed& a, const Squeezed& b) { return a.body == b.body; };
    squeezed_.erase(std::unique(squeezed_.begin(), squeezed_.end(), same), squeezed_.end());
}

}  // namespace pawl

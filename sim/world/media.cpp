#include "world/media.hpp"

#include "world/charges.hpp"

namespace pawl {
namespace {

/// A speed that grows by this share in a second is the start of a fall, however small it is...
constexpr float leastGrowthRate = 0.1F;
/// ...down to this share of the still speed, under which it is rounding.
constexpr float leastGrowingShare = 1e-3F;

/// A smaller body than this rises more slowly, and so must be stiller in proportion.
constexpr float fullStillRadius = 1;

void keepAwakeIfAdrift(Simulation& sim, const MediumLoad& load) {
    const Motion& motion = sim.state.motions[load.body];
    if (motion.quietTicks == 0 || !sim.isDynamic(load.body)) return;
    const WorldTuning& settings = sim.state.settings();
    const float radius = sim.cache.bulks[load.body].outerRadius;
    const float speed = length(motion.velocity);
    const float swing = magnitude(motion.spin) * radius;
    const float still = stillSpeed(settings) * minOf(radius / fullStillRadius, 1.0F);
    const bool wet = load.immersion.submerged > 0;
    const auto grows = [&](float before, float now) {
        return now > leastGrowingShare * still &&
               now > before * (1 + leastGrowthRate / static_cast<float>(settings.tickRate));
    };
    if (load.stirred || (wet && speed + swing >= still)) {
        sim.state.motions.edit(load.body).quietTicks = 0;
    } else if (wet &&
               (speed > swing ? grows(load.speed, speed) : grows(load.spin * radius, swing))) {
        // A plank that stands almost upright takes a while to tip.
        --sim.state.motions.edit(load.body).quietTicks;
    }
}

}  // namespace

void Media::measure(Simulation& sim) {
    sim.mediumLoads->clear();
    const State& state = sim.state;
    if (state.areas.size() == 0) return;
    dipped_.clear();
    sim.cache.awakeContacts.forEach([&](Slot contact) {
        const Dip dip = dipOf(state, state.contacts[contact]);
        if (dip.area != noSlot) dipped_.insert(state.colliders[dip.collider].body);
    });
    dipped_.forEachAlsoIn(sim.cache.awakeBodies, [&](Slot body) { measureBody(sim, body); });
}

void Media::measureAlso(Simulation& sim, std::span<const Slot> bodies) {
    if (sim.state.areas.size() == 0) return;
    for (const Slot body : bodies) {
        if (!sim.mediumLoads->has(body)) measureBody(sim, body);
    }
}

void Media::measureBody(Simulation& sim, Slot body) {
    dips_.clear();
    listDips(sim, body, dips_);
    if (dips_.empty()) return;
    for (const Dip dip : dips_)
        chargePair(sim, pairOf(sim, dip.collider, dip.area), WorkKind::contacts, price::dip);
    sim.mediumLoads->add(soaker_.loadOn(sim, body, dips_));
}

void Media::finish(Simulation& sim) {
    Table<Immersion>& immersions = sim.state.immersions;
    immersions.slots().forEachAlsoIn(sim.cache.awakeBodies, [&](Slot body) {
        if (!sim.mediumLoads->has(body)) immersions.remove(body);
    });
    for (const MediumLoad& load : sim.mediumLoads->all()) {
        if (!sim.isAwake(load.body)) continue;
        if (immersions.contains(load.body)) immersions.remove(load.body);
        if (load.immersion != Immersion{}) immersions.put(load.body, load.immersion);
        keepAwakeIfAdrift(sim, load);
    }
}

}  // namespace pawl

#include "world/sleep.hpp"

#include "solver/scratch.hpp"
#include "world/prices.hpp"

namespace pawl {
namespace {

/// Finding islands costs a pass over the contacts, so it is done on one tick in this many.
constexpr Tick ticksPerSleepCheck = 8;

/// Spreads from `first` through the bodies for which `claim` is true. It must not be true twice.
template <class Claim>
void flood(Simulation& sim, Slot first, Claim claim) {
    std::vector<Slot>& pending = sim.scratch->floodStack;
    const auto reach = [&](Slot body) {
        if (claim(body)) pending.push_back(body);
    };
    for (reach(first); !pending.empty();) {
        const Slot body = pending.back();
        pending.pop_back();
        sim.forEachNeighbor(body, reach);
    }
}

Work attachedTo(const Cache& cache, Slot body) {
    return Work{cache.contactsOf.count(body)} + cache.jointsOf.count(body);
}

/// The price of waking or freezing it.
Work priceOfSwitching(const Cache& cache, Slot body) {
    return price::visit * (2 + 2 * attachedTo(cache, body)) +
           price::shape * cache.collidersOf.count(body);
}

void rouse(Simulation& sim, Slot body) {
    sim.meter.edits += priceOfSwitching(sim.cache, body);
    Cache& cache = sim.cache;
    Motion& motion = sim.state.motions.edit(body);
    motion.awake = true;
    motion.quietTicks = 0;
    cache.awakeBodies.insert(body);
    cache.contactsOf.forEach(body, [&](Slot contact) { cache.awakeContacts.insert(contact); });
    cache.jointsOf.forEach(body, [&](Slot joint) { cache.awakeJoints.insert(joint); });
    cache.collidersOf.forEach(body, [&](Slot collider) {
        cache.broadPhase.setLayer(collider, Layer::awake);
        cache.broadPhase.touch(collider);
        cache.awakeColliders.insert(collider);
    });
}

/// A motor that is trying to turn keeps its island awake, however slowly it goes.
bool isDriving(const JointTuning& tuning) {
    return tuning.enableMotor && tuning.motorSpeed != 0 && tuning.maxMotorEffort > 0;
}

}  // namespace

void wake(Simulation& sim, Slot body) {
    if (sim.isAwake(body)) {
        sim.state.motions.edit(body).quietTicks = 0;
        return;
    }
    flood(sim, body, [&](Slot each) {
        if (sim.isAwake(each) || sim.isStatic(each)) return false;
        rouse(sim, each);
        return true;
    });
}

void wakeWithNeighbors(Simulation& sim, Slot body) {
    sim.meter.edits += price::visit * attachedTo(sim.cache, body);
    wake(sim, body);
    // Bodies inside a sensor wake too, so that the overlap is looked at again.
    sim.cache.contactsOf.forEach(
        body, [&](Slot contact) { wake(sim, sim.state.contacts[contact].other(body)); });
    sim.cache.jointsOf.forEach(body,
                               [&](Slot joint) { wake(sim, sim.state.joints[joint].other(body)); });
}

void freeze(Simulation& sim, Slot body, Layer layer) {
    sim.meter.edits += priceOfSwitching(sim.cache, body);
    Cache& cache = sim.cache;
    Motion& motion = sim.state.motions.edit(body);
    motion.awake = false;
    motion.velocity = {};
    motion.spin = 0;
    motion.quietTicks = 0;
    cache.awakeBodies.erase(body);
    cache.contactsOf.forEach(body, [&](Slot contact) {
        if (!sim.isAwake(sim.state.contacts[contact].other(body)))
            cache.awakeContacts.erase(contact);
    });
    cache.jointsOf.forEach(body, [&](Slot joint) {
        if (!sim.isAwake(sim.state.joints[joint].other(body))) cache.awakeJoints.erase(joint);
    });
    cache.collidersOf.forEach(body, [&](Slot collider) {
        cache.broadPhase.setLayer(collider, layer);
        cache.awakeColliders.erase(collider);
    });
}

void putToSleep(Simulation& sim, Slot body) {
    flood(sim, body, [&](Slot each) {
        if (!sim.isAwake(each)) return false;
        freeze(sim, each, Layer::asleep);
        return true;
    });
}

void sleepIslandsAmong(Simulation& sim, std::span<const Slot> bodies) {
    for (const Slot body : bodies) {
        if (sim.isAwake(body)) freeze(sim, body, Layer::asleep);
    }
    for (const Slot body : bodies) {
        sim.forEachNeighbor(body, [&](Slot other) {
            if (sim.isAwake(other)) wake(sim, body);
        });
    }
}

std::uint16_t ticksToSleep(const WorldTuning& settings) {
    return static_cast<std::uint16_t>(
        maxOf(1.0, double{settings.sleepSeconds} * settings.tickRate + 0.5));
}

void sleepQuietIslands(Simulation& sim) {
    const State& state = sim.state;
    if (!state.settings().sleep || state.tick() % ticksPerSleepCheck != 0) return;
    const std::uint16_t wait = ticksToSleep(state.settings());
    const auto isQuiet = [&](Slot body) { return state.motions[body].quietTicks >= wait; };

    SlotSet& quiet = sim.scratch->quietBodies;
    quiet.clear();
    sim.cache.awakeBodies.forEach([&](Slot body) {
        if (isQuiet(body)) quiet.insert(body);
    });
    if (quiet.words().empty()) return;

    const auto keepAwake = [&](Slot body) {
        flood(sim, body, [&](Slot each) {
            const bool wasQuiet = quiet.contains(each);
            quiet.erase(each);
            return wasQuiet;
        });
    };
    sim.cache.awakeBodies.forEach([&](Slot body) {
        if (!isQuiet(body)) sim.forEachNeighbor(body, keepAwake);
    });
    sim.cache.awakeJoints.forEach([&](Slot slot) {
        const Joint& joint = state.joints[slot];
        if (!isDriving(joint.tuning)) return;
        keepAwake(joint.bodyA);
        keepAwake(joint.bodyB);
    });
    // So does a conveyor that bears a load.
    sim.cache.awakeContacts.forEach([&](Slot slot) {
        const Contact& contact = state.contacts[slot];
        if (contact.surfaceSpeed == 0 ||
            contact.friction * (state.contactImpulses[slot].normal[0] +
                                state.contactImpulses[slot].normal[1]) ==
                0)
            return;
        keepAwake(contact.bodyB);
    });
    quiet.forEach([&](Slot body) { freeze(sim, body, Layer::asleep); });
}

}  // namespace pawl

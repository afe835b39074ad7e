#include "world/busy_bodies.hpp"

#include "world/charges.hpp"

namespace pawl {
namespace {

/// A body is busy from the first count of contacts until it falls to the second.
constexpr std::uint32_t busyFrom = 48;
constexpr std::uint32_t busyUntil = 24;

void setListed(Memory& world, Slot slot, bool listed) {
    const Contact& contact = world.state.contacts[slot];
    if (!areBusy(world.cache, pairOf(contact))) return;
    const std::uint64_t key = keyOfPair(contact.colliderA, contact.colliderB);
    if (listed) {
        world.cache.contactOfPair.insert(key, slot);
    } else {
        world.cache.contactOfPair.erase(key);
    }
}

}  // namespace

void attachContact(Memory& world, Slot slot) {
    Cache& cache = world.cache;
    const Contact& contact = world.state.contacts[slot];
    cache.contactsOf.attach(slot, 0, contact.bodyA);
    cache.contactsOf.attach(slot, 1, contact.bodyB);
    setListed(world, slot, true);
    for (const Slot body : {contact.bodyA, contact.bodyB}) {
        if (cache.contactsOf.count(body) < busyFrom || cache.busyBodies.contains(body)) continue;
        cache.busyBodies.insert(body);
        cache.contactsOf.forEach(body, [&](Slot each) { setListed(world, each, true); });
    }
}

void detachContact(Memory& world, Slot slot) {
    Cache& cache = world.cache;
    const Contact& contact = world.state.contacts[slot];
    setListed(world, slot, false);
    cache.contactsOf.detach(slot, 0, contact.bodyA);
    cache.contactsOf.detach(slot, 1, contact.bodyB);
    for (const Slot body : {contact.bodyA, contact.bodyB}) {
        if (cache.contactsOf.count(body) > busyUntil || !cache.busyBodies.contains(body)) continue;
        cache.contactsOf.forEach(body, [&](Slot each) { setListed(world, each, false); });
        cache.busyBodies.erase(body);
    }
}

}  // namespace pawl

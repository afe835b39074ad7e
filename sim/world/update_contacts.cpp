#include "parallel.hpp"
#include "world/collide.hpp"
#include "world/contacts.hpp"
#include "world/scratch.hpp"

namespace pawl {
namespace {

constexpr std::size_t leastContactsPerWorker = 600;

/// Fills in where the contact lies. False if its pieces have parted.
bool place(Simulation& sim, Slot slot, ContactPlace& out, std::vector<Slot>& renewed) {
    const Contact& contact = sim.state.contacts[slot];
    const Frame& a = sim.cache.frames[contact.bodyA];
    const Frame& b = sim.cache.frames[contact.bodyB];
    const Transform now = relative(a.pose, b.pose);
    out.drift = convert<float>(clampEach(now.position - contact.position, farthestOffset));
    out.turn = relative(contact.rotation, now.rotation).sin;
    const float chord = magnitude(now.rotation.cos - contact.rotation.cos) +
                        magnitude(now.rotation.sin - contact.rotation.sin);
    const float moved = magnitude(out.drift.x) + magnitude(out.drift.y) + chord * contact.reach;
    if (1e6F * moved >= static_cast<float>(contact.toleranceMicrons)) {
        renewed.push_back(slot);
        if (!findManifold(sim, sim.state.contacts.marked(slot),
                          sim.state.contactImpulses.marked(slot)))
            return false;
        out.drift = {};
        out.turn = 0;
    }
    out.rotationA = a.pose.rotation;
    out.fromCenterA = convert<float>(b.pose.position - a.pose.position) - a.toCenter;
    out.fromCenterB = -b.toCenter;
    out.contact = slot;
    out.indexA = sim.scratch->bodies.indexOf[contact.bodyA];
    out.indexB = sim.scratch->bodies.indexOf[contact.bodyB];
    return true;
}

}  // namespace

void updateContacts(const ZoneRun& run) {
    Simulation& sim = run.sim;
    const std::span workers(&scratchOf(run), workerCount(run.execution));
    for (WorkerScratch& worker : workers) worker.contactBuckets.clear();
    const RigSet& rigs = workers[0].rigs;
    const std::vector<Slot>& contacts = run.zone.contacts;
    const std::size_t count = contacts.size();
    inParallel(run.execution, count, count / leastContactsPerWorker, [&](Share share) {
        WorkerScratch& out = workers[share.worker];
        for (std::size_t i = share.begin; i < share.end; ++i) {
            const Slot slot = contacts[i];
            const Contact& contact = sim.state.contacts[slot];
            ContactPlace where;
            if (!place(sim, slot, where, out.renewedContacts)) {
                out.slots.push_back(slot);
            } else if (contact.isSensor()) {
                continue;
            } else if (rigs.defers(where)) {
                out.contactBuckets.defer(where);
            } else {
                out.contactBuckets.add(contact.color, where);
            }
        }
    });

    for (const WorkerScratch& helper : workers.subspan(1))
        workers[0].contactBuckets.append(helper.contactBuckets);
}

void endPartedContacts(Simulation& sim) {
    Scratch& scratch = *sim.scratch;
    for (WorkerScratch& worker : scratch.workers) {
        for (const Slot slot : worker.renewedContacts) sim.state.contacts.edit(slot);
        worker.renewedContacts.clear();
    }
    std::vector<Slot>& parted = scratch.partedContacts;
    parted.clear();
    scratch.drainSlots([&](Slot slot) { parted.push_back(slot); });
    std::sort(parted.begin(), parted.end());
    for (const Slot slot : parted) {
        const Contact& contact = sim.state.contacts[slot];
        sim.cache.nearPairs.edit().push_back(orderPair(sim, contact.colliderA, contact.colliderB));
        removeContact(sim, slot);
    }
}

void reportHits(Simulation& sim) {
    const State& state = sim.state;
    const float least = state.settings().hitSpeed;
    sim.cache.awakeContacts.forEach([&](Slot slot) {
        const ContactImpulses& impulses = state.contactImpulses[slot];
        if (impulses.impactSpeed <= least) return;
        const Contact& contact = state.contacts[slot];
        const Rotation rotationA = sim.cache.frames[contact.bodyA].pose.rotation;
        const Vec2 offset =
            impulses.normal[1] > impulses.normal[0] ? contact.offset1 : contact.offset0;
        Event event = contactEvent(state, EventType::hit, contact);
        event.speed = impulses.impactSpeed;
        event.normal = rotate(rotationA, contact.normal);
        event.point = toWorld({state.motions[contact.bodyB].position, rotationA}, offset);
        sim.result.events.push_back(event);
    });
}

}  // namespace pawl

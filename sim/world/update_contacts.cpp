#include "solver/parallel.hpp"
#include "solver/scratch.hpp"
#include "world/charges.hpp"
#include "world/collide.hpp"
#include "world/contacts.hpp"
#include "world/look_ahead.hpp"

namespace pawl {
namespace {

constexpr std::size_t leastContactsPerWorker = 600;

/// How B lies against A, beside how it lay when the manifold was found.
PAWL_INLINE float measureDrift(const Simulation& sim, const Contact& contact, ContactPlace& out) {
    const Transform now =
        relative(sim.cache.frames[contact.bodyA].pose, sim.cache.frames[contact.bodyB].pose);
    out.drift = convert<float>(clampEach(now.position - contact.position, farthestOffset));
    out.turn = relative(contact.rotation, now.rotation).sin;
    const float chord = magnitude(now.rotation.cos - contact.rotation.cos) +
                        magnitude(now.rotation.sin - contact.rotation.sin);
    return magnitude(out.drift.x) + magnitude(out.drift.y) + chord * contact.reach;
}

enum class Standing : std::uint8_t { touches, idle, parted };

/// Brings the manifold up to date, and fills in its drift and turn.
PAWL_INLINE Standing renew(Simulation& sim, Slot slot, ContactPlace& out,
                           std::vector<Slot>& renewed) {
    Contact& contact = sim.state.contacts.marked(slot);
    ContactImpulses& impulses = sim.state.contactImpulses.marked(slot);
    if (1e6F * measureDrift(sim, contact, out) >= static_cast<float>(contact.toleranceMicrons)) {
        renewed.push_back(slot);
        if (!findManifold(sim, contact, impulses)) return Standing::parted;
        out.drift = {};
        out.turn = 0;
    }
    sim.scratch->warmStarts.contacts[slot] = impulses;
    if (contact.isSensor()) return Standing::idle;
    if (impulses.normal[0] + impulses.normal[1] > 0 ||
        minOf(contact.separation0, contact.separation1) <= 0)
        return Standing::touches;

    const Outlook outlook = lookAhead(sim, contact, impulses, out.drift);
    if (outlook == Outlook::renewed) {
        renewed.push_back(slot);
        measureDrift(sim, contact, out);
    }
    if (outlook != Outlook::misses) return Standing::touches;
    impulses = {};
    return Standing::idle;
}

PAWL_INLINE void locate(const Simulation& sim, const Contact& contact, ContactPlace& out) {
    const Frame& a = sim.cache.frames[contact.bodyA];
    const Frame& b = sim.cache.frames[contact.bodyB];
    out.rotationA = a.pose.rotation;
    out.fromCenterA = convert<float>(b.pose.position - a.pose.position) - a.toCenter;
    out.fromCenterB = -b.toCenter;
    // A manifold from further along B's path has its lever on A there, or it would spin A.
    if (1e6F * (magnitude(out.drift.x) + magnitude(out.drift.y)) >
        static_cast<float>(contact.toleranceMicrons))
        out.fromCenterA -= rotate(a.pose.rotation, out.drift);
}

/// For a later round, which leaves the manifolds as they are.
Standing placeAgain(const ZoneRun& run, Slot slot, ContactPlace& out) {
    const auto ahead =
        std::partition_point(run.ahead.begin(), run.ahead.end(),
                             [slot](const ContactPlace& each) { return each.contact < slot; });
    if (ahead != run.ahead.end() && ahead->contact == slot) {
        out = *ahead;
        return Standing::touches;
    }
    Contact contact = run.sim.state.contacts[slot];
    ContactImpulses impulses = run.sim.state.contactImpulses[slot];
    measureDrift(run.sim, contact, out);
    locate(run.sim, contact, out);
    const bool apart = impulses.normal[0] + impulses.normal[1] == 0 &&
                       minOf(contact.separation0, contact.separation1) > 0;
    if (!apart || lookAhead(run.sim, contact, impulses, out.drift) != Outlook::misses)
        return Standing::touches;
    run.sim.state.contactImpulses.marked(slot) = {};
    return Standing::idle;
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
            const Standing standing = run.again ? placeAgain(run, slot, where)
                                                : renew(sim, slot, where, out.renewedContacts);
            if (standing == Standing::parted) out.slots.push_back(slot);
            if (standing != Standing::touches) continue;
            if (!run.again) locate(sim, contact, where);
            where.contact = slot;
            where.indexA = sim.scratch->bodies.indexOf[contact.bodyA];
            where.indexB = sim.scratch->bodies.indexOf[contact.bodyB];
            if (rigs.defers(where)) {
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
        for (const Slot slot : worker.renewedContacts) {
            const NearPair pair = pairOf(sim.state.contacts.edit(slot));
            if (sim.meter.isActive())
                chargePair(sim, pair, WorkKind::contacts, manifoldPrice(sim, pair));
        }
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
        const Transform& poseA = sim.cache.frames[contact.bodyA].pose;
        const Vec2 offset =
            impulses.normal[1] > impulses.normal[0] ? contact.offset1 : contact.offset0;
        Event event = contactEvent(state, EventType::hit, contact);
        event.speed = impulses.impactSpeed;
        event.normal = rotate(poseA.rotation, contact.normal);
        // The manifold may have been found further along B's path than where B now is.
        event.point = poseA.position + rotate(convert<double>(poseA.rotation),
                                              contact.position + convert<double>(offset));
        sim.result.events.push_back(event);
    });
}

}  // namespace pawl

#include "world/solver_charges.hpp"

#include "solver/scratch.hpp"
#include "world/budgets.hpp"
#include "world/charges.hpp"

namespace pawl {
namespace {

void chargeForBody(const Simulation& sim, Slot body) {
    const std::uint32_t substeps = sim.state.settings().substeps;
    charge(sim, body, WorkKind::rigs, price::body.of(substeps));
    charge(sim, body, WorkKind::overlaps,
           price::awakeShape.of(substeps) * sim.cache.collidersOf.count(body));
}

void chargeForContact(const Simulation& sim, Slot slot) {
    const Contact& contact = sim.state.contacts[slot];
    const price::Solved& each =
        colors::isOverflow(contact.color) ? price::overflowContact : price::contact;
    chargePair(sim, pairOf(contact), WorkKind::contacts, each.of(sim.state.settings().substeps));
}

void chargeForJoint(const Simulation& sim, Slot joint) {
    charge(sim, payerOf(sim, sim.state.joints[joint]), WorkKind::rigs,
           price::joint.of(sim.state.settings().substeps));
}

/// Each joint and contact bears an equal share, so a crate on the host's bridge pays for little.
void chargeForSystem(const Simulation& sim, const RigSystem& system) {
    const SolveCounts counts = system.counts();
    const Work share = (price::row * counts.rows + price::block * counts.blocks) /
                       std::max<std::size_t>(system.jointSlots.size() + system.contacts.size(), 1);
    for (const Slot joint : system.jointSlots)
        charge(sim, payerOf(sim, sim.state.joints[joint]), WorkKind::rigs, share);
    for (const ContactPlace& place : system.contacts)
        chargePair(sim, pairOf(sim.state.contacts[place.contact]), WorkKind::rigs, share);
}

// A replica that has just joined plans every rig. So the charge goes by edits, and not by plans.
void chargeForPlans(const Simulation& sim) {
    const RigCache& plan = sim.cache.rigs;
    SlotSet rigs;
    SlotSet clusters;
    const auto isFirst = [](SlotSet& seen, Slot root) {
        if (root == noSlot || seen.contains(root)) return false;
        seen.insert(root);
        return true;
    };
    sim.meter.replanned.forEachAlsoIn(sim.cache.awakeBodies, [&](Slot body) {
        if (!isMetered(sim, body)) return;
        const auto [rig, cluster] = plan.bodies[body];
        if (isFirst(rigs, rig)) {
            charge(sim, body, WorkKind::rigs,
                   price::plannedItem * plan.rigs[rig].size +
                       price::plannedBlock * plan.rigs[rig].plannedBlocks);
        }
        if (isFirst(clusters, cluster)) {
            charge(sim, body, WorkKind::rigs,
                   price::plannedBlock * plan.clusters[cluster]->plannedBlocks);
        }
    });
}

}  // namespace

void chargeForAwake(const Simulation& sim) {
    if (!sim.meter.isActive()) return;
    const Cache& cache = sim.cache;
    cache.awakeBodies.forEachAlsoIn(cache.game.meteredBodies,
                                    [&](Slot body) { chargeForBody(sim, body); });
    cache.awakeContacts.forEach([&](Slot contact) { chargeForContact(sim, contact); });
    std::vector<std::uint32_t> joints(sim.meter.accounts().size());
    cache.awakeJoints.forEach([&](Slot joint) {
        chargeForJoint(sim, joint);
        const Slot account = cache.game.accounts[payerOf(sim, sim.state.joints[joint])];
        if (account != noSlot) ++joints[account];
    });
    const Work blocks = mostBudgetsInAStep * budgetOf(sim.state.settings()) / price::block;
    for (Slot account = 0; account < joints.size(); ++account)
        sim.meter.account(account).blocksPerJoint = blocks / std::max(joints[account], 1U);
}

void chargeForZone(const Simulation& sim, const Zone& zone) {
    if (!sim.meter.isActive()) return;
    for (const Slot body : zone.bodies) chargeForBody(sim, body);
    for (const Slot contact : zone.contacts) chargeForContact(sim, contact);
    for (const Slot joint : zone.joints) chargeForJoint(sim, joint);
}

void chargeForRigs(const Simulation& sim) {
    if (sim.meter.isActive()) {
        for (const WorkerScratch& worker : sim.scratch->workers) {
            for (const RigSystem& system : worker.rigs.systems()) chargeForSystem(sim, system);
        }
        chargeForPlans(sim);
    }
    sim.meter.replanned.clear();
}

}  // namespace pawl

#include "solver/direct/rig_set.hpp"

#include "joints/kinds.hpp"
#include "solver/scratch.hpp"

namespace pawl {

void StrainedRigs::find(const Simulation& sim, std::span<const Zone> zones) {
    rigs_.clear();
    for (const Zone& zone : zones) {
        for (const Slot joint : zone.joints) {
            const Slot rig = sim.cache.rigs.joints[joint].rig;
            if (rig != noSlot && sim.state.jointLoads[joint].strained) rigs_.insert(rig);
        }
    }
}

void RigSet::activate(const ZoneRun& run) {
    const Zone& zone = run.zone;
    const std::size_t size = run.sim.scratch->bodies.slots.size();
    active_ = true;
    bodies_.resize(size);
    planner_.nodeOf.resize(size, noSlot);
    sets_.reset(size, zone.firstIndex, zone.firstMemberIndex);
    for (std::size_t i = zone.firstIndex; i < zone.firstMemberIndex; ++i)
        bodies_[i] = {.defers = i >= zone.firstClusterIndex};
}

void RigSet::beginZone(const ZoneRun& run) {
    joints_.clear();
    firstOfZone_ = systemCount_;
    active_ = false;
    if (run.zone.hasClusters()) activate(run);
    for (const auto& [body, burden] : run.sim.scratch->squeezedBodies.all()) {
        if (!std::binary_search(run.zone.bodies.begin(), run.zone.bodies.end(), body)) continue;
        if (!active_) activate(run);
        bodies_[run.sim.scratch->bodies.indexOf[body]] = {
            .burden = burden, .defers = true, .squeezed = true};
    }
}

void RigSet::shareBurdens(const SolverBodies& bodies, std::uint32_t a, std::uint32_t b) {
    bodies_[a].burden = maxOf(bodies_[a].burden, 1 / bodies.inverseMasses[b].x);
    bodies_[b].burden = maxOf(bodies_[b].burden, 1 / bodies.inverseMasses[a].x);
}

void RigSet::addJoint(const ZoneRun& run, Slot slot, Slot rig) {
    const Simulation& sim = run.sim;
    const SolverBodies& bodies = sim.scratch->bodies;
    if (!active_) activate(run);
    const Joint& joint = sim.state.joints[slot];
    const bool movesA = jointKind(joint.kind).actsOnA && sim.isDynamic(joint.bodyA);
    const std::uint32_t a = bodies.indexOf[movesA ? joint.bodyA : joint.bodyB];
    const std::uint32_t b = sim.isDynamic(joint.bodyB) ? bodies.indexOf[joint.bodyB] : a;
    bodies_[a].rig = bodies_[b].rig = rig;
    bodies_[a].defers = bodies_[b].defers = true;
    shareBurdens(bodies, a, b);
    sets_.join(a, b);
    joints_.push_back({slot, b});
    ++jointCount_;
}

RigSystem& RigSet::systemOf(std::uint32_t index) {
    std::uint32_t& system = bodies_[sets_.root(index)].system;
    if (system == noSlot) {
        system = static_cast<std::uint32_t>(systemCount_++);
        if (systems_.size() < systemCount_) systems_.emplace_back();
        systems_[system].jointSlots.clear();
        systems_[system].contacts.clear();
        systems_[system].squeezingContacts = 0;
        systems_[system].touched = systems_[system].exact = false;
    }
    return systems_[system];
}

void RigSet::routeContacts(const ZoneRun& run, const ContactChoice& choice,
                           ContactBuckets& buckets) {
    const Simulation& sim = run.sim;
    const SolverBodies& bodies = sim.scratch->bodies;
    const std::span<ContactPlace> deferred = buckets.takeDeferred(run);
    for (const ContactPlace& place : deferred) {
        if (bodies.yields(place.indexA)) shareBurdens(bodies, place.indexA, place.indexB);
    }
    const auto sideOf = [&](std::uint32_t index) -> ContactSide {
        if (!bodies.yields(index)) return {infinity};
        const BodyNotes& notes = bodies_[index];
        const float mass = 1 / bodies.inverseMasses[index].x;
        // Nothing holds a loose body against what it touches, unless it is squeezed.
        if (notes.rig == noSlot)
            return {notes.squeezed ? notes.burden : mass, nullptr, notes.squeezed};
        return {maxOf(mass, notes.burden), &sim.cache.rigs.rigs[notes.rig]};
    };
    pressing_.clear();
    touched_.clear();
    for (const ContactPlace& place : deferred) {
        const ContactNeed need = choice.needOf(place, sideOf(place.indexA), sideOf(place.indexB));
        if (need != ContactNeed::none) {
            pressing_.push_back({place, need == ContactNeed::overloaded});
            continue;
        }
        buckets.addDeferred(sim, place);
        const std::size_t touchedBefore = touched_.size();
        for (const std::uint32_t index : {place.indexA, place.indexB}) {
            if (bodies_[index].rig != noSlot) touched_.push_back(index);
        }
        if (touched_.size() > touchedBefore) choice.limitWarmStart(place);
    }
}

void RigSet::fillSystems(const Simulation& sim) {
    const SolverBodies& bodies = sim.scratch->bodies;
    for (const ContactPlace& place : pressing_) {
        if (bodies.yields(place.indexA)) sets_.join(place.indexA, place.indexB);
    }
    for (const DirectJoint& joint : joints_) {
        RigSystem& system = systemOf(joint.index);
        system.jointSlots.push_back(joint.slot);
        system.exact = system.exact || sim.cache.rigs.rigs[bodies_[joint.index].rig].exact;
    }
    for (const std::uint32_t index : touched_) systemOf(index).touched = true;
    const auto isDrawnIn = [&](std::uint32_t index) {
        return bodies.yields(index) && bodies_[index].rig == noSlot;
    };
    for (const PressingContact& place : pressing_) {
        RigSystem& system = systemOf(place.indexB);
        system.contacts.push_back(place);
        if (bodies_[place.indexA].squeezed || bodies_[place.indexB].squeezed)
            ++system.squeezingContacts;
        // Such a body may have other contacts, or iterated joints.
        system.touched = system.touched || isDrawnIn(place.indexA) || isDrawnIn(place.indexB);
    }
}

bool RigSet::planWithContacts(const Simulation& sim, RigSystem& system) {
    const std::size_t joints = system.jointSlots.size();
    const std::size_t contacts = system.contacts.size();
    const std::size_t squeezing = std::min(system.squeezingContacts, 3 * tuning::maxSqueezedBodies);
    if (system.exact) return system.plan(sim, planner_, tuning::largestFill.of(joints + contacts));
    return contacts <=
               tuning::directContactBase + squeezing + joints / tuning::jointsPerDirectContact &&
           system.plan(sim, planner_, tuning::pressedFill.of(joints + squeezing));
}

std::uint32_t RigSet::formSystems(const ZoneRun& run, ContactBuckets& buckets) {
    if (!active_) return 0;
    Simulation& sim = run.sim;
    const ContactChoice choice(sim, sim.scratch->bodies);
    routeContacts(run, choice, buckets);
    fillSystems(sim);

    std::uint32_t softened = 0;
    for (std::size_t i = firstOfZone_; i < systemCount_; ++i) {
        RigSystem& system = systems_[i];
        if (!system.contacts.empty() && planWithContacts(sim, system)) continue;
        // Past the budget, all of its contacts are iterated. Each rig is known to fit alone.
        for (const ContactPlace& place : system.contacts) {
            buckets.addDeferred(sim, place);
            choice.limitWarmStart(place);
            system.touched = true;
            ++softened;
        }
        system.contacts.clear();
        system.plan(sim, planner_, SIZE_MAX);
    }
    forEachInZone(run.execution, [&](RigSystem& system) { system.prepare(sim); });
    return softened;
}

}  // namespace pawl

#include "world/joints.hpp"

#include "joints/kinds.hpp"
#include "solver/constants.hpp"
#include "solver/welds/weld_cluster.hpp"
#include "state/validate.hpp"
#include "world/areas.hpp"
#include "world/bodies.hpp"
#include "world/contacts.hpp"
#include "world/entities.hpp"
#include "world/sleep.hpp"

namespace pawl {
namespace {

bool isBreakable(const JointTuning& tuning) {
    return tuning.breakForce < infinity || tuning.breakTorque < infinity;
}

void checkSettingsBelong(const JointKind& kind, const JointSettings& given) {
    forEachField<JointSettings>([&](const auto& setting) {
        if (!(given.*setting.member) || ((kind.settings >> setting.id) & 1) != 0) return;
        throw Error(ErrorCode::misuse, "a " + std::string(kind.name) + " joint has no \"" +
                                           std::string(setting.name) + '"');
    });
}

void applySettings(const Memory& world, JointDraft& draft, const JointSettings& given, bool isNew) {
    const JointKind& kind = jointKind(draft.joint.kind);
    checkSettingsBelong(kind, given);
    overlay(draft.joint.tuning, given);
    kind.settle(world, draft.joint, draft.load, given, isNew);
    // What it has measured must be in range too, or its snapshot would not load.
    if (isNew || given.ratio) validateFields(readSettings<JointSettings>(draft.joint.tuning));
}

/// Iteration closes a wide gap by speed, some of which stays. The direct solver does not.
void strainIfOpen(Simulation& sim, Slot slot) {
    const JointSeparation gap = jointKind(sim.state.joints[slot].kind).separation(sim, slot);
    if (maxOf(gap.linear, gap.angular) > tuning::strainingOpening)
        sim.state.jointLoads.edit(slot).markStrained();
}

void wakeEnds(Simulation& sim, const Joint& joint) {
    wake(sim, joint.bodyA);
    wake(sim, joint.bodyB);
}

/// Counts a joint in or out of those that keep its bodies from touching. True if it is the only
/// one.
bool countParting(Cache& cache, const Joint& joint, bool parts) {
    const std::uint64_t key = keyOfPair(joint.bodyA, joint.bodyB);
    const Slot found = cache.partingJoints.find(key);
    if (found != noSlot) cache.partingJoints.erase(key);
    const Slot others = found == noSlot ? 0 : found - (parts ? 0 : 1);
    if (parts || others > 0) cache.partingJoints.insert(key, others + (parts ? 1 : 0));
    return others == 0;
}

/// Ends the contacts between the joint's bodies if it parts them, and has their pairs found again.
void refilter(Simulation& sim, const Joint& joint, bool parts) {
    if (!countParting(sim.cache, joint, parts)) return;
    const auto withFewer = [&](const auto& lists) {
        return lists.count(joint.bodyA) < lists.count(joint.bodyB) ? joint.bodyA : joint.bodyB;
    };
    if (parts) {
        const Slot body = withFewer(sim.cache.contactsOf);
        sim.meter.edits += price::weighedShape * sim.cache.contactsOf.count(body);
        for (const Slot slot : sim.cache.contactsOf.sorted(body)) {
            const Contact& contact = sim.state.contacts[slot];
            if (contact.other(body) == joint.other(body) &&
                dipOf(sim.state, contact).area == noSlot)
                removeContact(sim, slot);
        }
    }
    // Every such pair has a collider on each body.
    findPairsAgain(sim, withFewer(sim.cache.collidersOf));
}

void linkJoint(Simulation& sim, Slot slot) {
    Cache& cache = sim.cache;
    const Joint& joint = sim.state.joints[slot];
    cache.jointsOf.attach(slot, 0, joint.bodyA);
    cache.jointsOf.attach(slot, 1, joint.bodyB);
    if (sim.isAwake(joint.bodyA) || sim.isAwake(joint.bodyB)) cache.awakeJoints.insert(slot);
    if (isBreakable(joint.tuning)) cache.breakableJoints.insert(slot);
    if (jointKind(joint.kind).remember != nullptr) cache.rememberingJoints.insert(slot);
    if (!joint.id) ++cache.hiddenJoints;
    forgetPlan(sim, slot);
}

}  // namespace

JointDraft draftJoint(const Memory& world, JointKindIndex kind, Slot bodyA, Slot bodyB,
                      const JointSettings& given) {
    JointDraft draft;
    draft.joint.kind = kind;
    draft.joint.bodyA = bodyA;
    draft.joint.bodyB = bodyB;
    draft.joint.tuning = jointKind(kind).defaults();
    applySettings(world, draft, given, true);
    return draft;
}

JointDraft draftTuning(const Memory& world, Slot slot, const JointSettings& given) {
    JointDraft draft{world.state.joints[slot], world.state.jointLoads[slot]};
    applySettings(world, draft, given, false);
    return draft;
}

void indexJoint(Simulation& sim, Slot slot) {
    linkJoint(sim, slot);
    const Joint& joint = sim.state.joints[slot];
    if (!joint.tuning.connectedCollision) countParting(sim.cache, joint, true);
}

void forgetPlan(Simulation& sim, Slot joint) {
    const Joint& record = sim.state.joints[joint];
    RigCache& plan = sim.cache.rigs;
    plan.joints.reach(joint) = {};
    const auto yields = [&](Slot body) { return sim.cache.bulks[body].inverseMass > 0; };
    const bool mayBeSupport = record.kind == kindOf(JointType::revolute) &&
                              !(yields(record.bodyA) && yields(record.bodyB));
    for (const Slot body : {record.bodyA, record.bodyB}) {
        sim.meter.replanned.insert(body);
        if (record.kind == kindOf(JointType::weld) || mayBeSupport) {
            plan.forgetCluster(body);
        } else {
            plan.forgetRig(body);
        }
    }
}

Slot addJoint(Simulation& sim, const JointDraft& draft, std::string_view name) {
    const Joint& joint = draft.joint;
    wakeEnds(sim, joint);
    const Slot slot = sim.state.joints.add(joint);
    sim.state.jointLoads.put(slot, draft.load);
    linkJoint(sim, slot);
    strainIfOpen(sim, slot);
    if (joint.id) registerEntity(sim, joint.id, {EntityType::joint, slot}, name);
    if (!joint.tuning.connectedCollision) refilter(sim, joint, true);
    return slot;
}

void tuneJoint(Simulation& sim, Slot slot, const JointSettings& given) {
    const JointDraft draft = draftTuning(sim, slot, given);
    const Joint& joint = draft.joint;
    const Joint before = std::exchange(sim.state.joints.edit(slot), joint);
    sim.state.jointLoads.edit(slot) = draft.load;
    if (given.anchorA || given.anchorB || given.length || given.enableLimit || given.lower ||
        given.upper)
        strainIfOpen(sim, slot);
    wakeEnds(sim, joint);
    if (joint.id) noteChange(sim, joint.id);

    if (before.tuning.connectedCollision != joint.tuning.connectedCollision)
        refilter(sim, joint, !joint.tuning.connectedCollision);
    sim.cache.breakableJoints.erase(slot);
    if (isBreakable(joint.tuning)) sim.cache.breakableJoints.insert(slot);
    // These are all that the plan reads.
    const auto traitsOf = [](const Joint& each) {
        return std::tuple(hasSpring(each.tuning), hasLivelySpring(each.tuning), holdsRigidly(each));
    };
    if (given.anchorA || given.anchorB || given.solver || given.referenceAngle ||
        traitsOf(before) != traitsOf(joint)) {
        forgetPlan(sim, slot);
    }
}

void removeJoint(Simulation& sim, Slot slot) {
    Cache& cache = sim.cache;
    for (const Dependent& each : sim.dependents) each.leaveJoint(sim, slot);
    const Joint joint = sim.state.joints[slot];
    wakeEnds(sim, joint);
    if (joint.id) {
        unregisterEntity(sim, joint.id);
    } else {
        --cache.hiddenJoints;
    }
    cache.jointsOf.detach(slot, 0, joint.bodyA);
    cache.jointsOf.detach(slot, 1, joint.bodyB);
    cache.awakeJoints.erase(slot);
    cache.breakableJoints.erase(slot);
    cache.rememberingJoints.erase(slot);
    forgetPlan(sim, slot);
    sim.state.jointLoads.remove(slot);
    sim.state.joints.remove(slot);
    if (!joint.tuning.connectedCollision) refilter(sim, joint, false);
}

void strainTornJoints(Simulation& sim) {
    sim.cache.disturbedBodies.forEach([&](Slot body) {
        sim.cache.jointsOf.forEach(body, [&](Slot joint) { strainIfOpen(sim, joint); });
    });
}

void updateJointMemories(Simulation& sim) {
    sim.cache.rememberingJoints.forEachAlsoIn(sim.cache.awakeJoints, [&](Slot slot) {
        const double memory = jointKind(sim.state.joints[slot].kind).remember(sim, slot);
        sim.state.jointLoads.edit(slot).memory = memory;
    });
}

}  // namespace pawl

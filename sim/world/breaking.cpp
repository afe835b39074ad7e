#include "world/breaking.hpp"

#include "joints/kinds.hpp"
#include "solver/constants.hpp"
#include "world/budgets.hpp"
#include "world/joints.hpp"

namespace pawl {
namespace {

template <class Visit>
void forEachOverloaded(const Simulation& sim, Visit visit) {
    sim.cache.breakableJoints.forEachAlsoIn(sim.cache.awakeJoints, [&](Slot slot) {
        const JointTuning& tuning = sim.state.joints[slot].tuning;
        const JointLoad& load = sim.state.jointLoads[slot];
        if (load.force > tuning.breakForce || load.torque > tuning.breakTorque) visit(slot);
    });
}

void breakJoint(Simulation& sim, Slot slot) {
    const State& state = sim.state;
    const Joint& joint = state.joints[slot];
    sim.result.events.push_back({.type = EventType::jointBreak,
                                 .subject = joint.id,
                                 .bodyA = state.bodies[joint.bodyA].id,
                                 .bodyB = state.bodies[joint.bodyB].id,
                                 .force = state.jointLoads[slot].force,
                                 .torque = state.jointLoads[slot].torque});
    removeJoint(sim, slot);
}

/// Dry friction up to the load that the joint could bear. Unlike a force, it can add no energy.
JointDraft standInFor(const Simulation& sim, Slot slot, float ratio) {
    const Joint& joint = sim.state.joints[slot];
    const JointLoad& load = sim.state.jointLoads[slot];
    const JointKind& kind = jointKind(joint.kind);
    return draftJoint(sim, kindOf(JointType::motor),
                      kind.actsOnA && !kind.grounded ? joint.bodyA : groundSlot, joint.bodyB,
                      {.anchorB = joint.tuning.anchorB,
                       .springHertz = 0.0F,
                       .maxForce = load.force / ratio,
                       .maxTorque = load.torque / ratio,
                       .connectedCollision = true});
}

}  // namespace

void breakOverloadedJoints(Simulation& sim) {
    forEachOverloaded(sim, [&](Slot joint) { breakJoint(sim, joint); });
}

void Breaker::breakWithinStep(Simulation& sim, bool worstFirst, std::vector<Slot>& freed) {
    overloads_.clear();
    forEachOverloaded(sim, [&](Slot slot) {
        const Joint& joint = sim.state.joints[slot];
        // It then breaks after the step, which takes no second solve.
        if (isExhausted(sim, payerOf(sim, joint))) return;
        const JointLoad& load = sim.state.jointLoads[slot];
        const auto ratioOf = [](float value, float limit) {
            return value > limit ? value / maxOf(limit, 1e-20F) : 0;
        };
        const Slot rig =
            sim.cache.rigs.bodies[sim.isDynamic(joint.bodyB) ? joint.bodyB : joint.bodyA].rig;
        overloads_.push_back({rig, slot,
                              maxOf(ratioOf(load.force, joint.tuning.breakForce),
                                    ratioOf(load.torque, joint.tuning.breakTorque))});
    });
    std::sort(overloads_.begin(), overloads_.end(), [](const Overload& a, const Overload& b) {
        return std::tuple(a.rig, b.ratio, a.joint) < std::tuple(b.rig, a.ratio, b.joint);
    });
    float worst = 0;
    std::size_t broken = 0;
    for (std::size_t i = 0; i < overloads_.size(); ++i) {
        const Overload& each = overloads_[i];
        if (i == 0 || overloads_[i - 1].rig != each.rig) {
            worst = each.ratio;
            broken = 0;
        }
        if (worst < tuning::minCappedOverload) continue;
        if (worstFirst && each.ratio < tuning::simultaneousOverloadShare * worst) continue;
        freed.push_back(sim.state.joints[each.joint].bodyA);
        freed.push_back(sim.state.joints[each.joint].bodyB);
        if (++broken > tuning::maxStandIns) {
            breakJoint(sim, each.joint);
            continue;
        }
        const JointDraft standIn = standInFor(sim, each.joint, each.ratio);
        breakJoint(sim, each.joint);
        standIns_.push_back(addJoint(sim, standIn));
    }
}

void Breaker::removeStandIns(Simulation& sim) {
    for (const Slot joint : std::exchange(standIns_, {})) removeJoint(sim, joint);
}

}  // namespace pawl

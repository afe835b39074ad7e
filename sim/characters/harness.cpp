#include "characters/harness.hpp"

#include "world/bodies.hpp"

namespace pawl {
namespace {

constexpr float tetherShareOfWeight = 0.1F;

bool isLighterLeaf(const Simulation& sim, Slot other, Slot body) {
    return sim.isDynamic(other) && sim.cache.jointsOf.count(other) == 1 &&
           sim.cache.bulks[other].mass < sim.cache.bulks[body].mass;
}

/// Whether the joint welds a lighter body to the character, and to nothing else.
bool isCarriedBy(const Simulation& sim, const Joint& joint, Slot body) {
    return joint.kind == kindOf(JointType::weld) && isLighterLeaf(sim, joint.other(body), body);
}

/// Visits the character, and then what it carries, in no fixed order.
template <class Visit>
void withCarried(const Simulation& sim, Slot body, Visit visit) {
    visit(body);
    sim.cache.jointsOf.forEach(body, [&](Slot slot) {
        const Joint& joint = sim.state.joints[slot];
        if (isCarriedBy(sim, joint, body)) visit(joint.other(body));
    });
}

}  // namespace

bool isSeated(const Simulation& sim, Slot body) {
    return sim.cache.jointsOf.any(body, [&](Slot slot) {
        const Joint& joint = sim.state.joints[slot];
        const bool holdsAngle =
            joint.kind == kindOf(JointType::weld) || joint.kind == kindOf(JointType::prismatic);
        return holdsAngle && !isLighterLeaf(sim, joint.other(body), body);
    });
}

bool isTethered(const Simulation& sim, Slot body) {
    return sim.cache.jointsOf.any(body, [&](Slot slot) {
        const float weight = sim.cache.bulks[body].mass * sim.state.characters[body].gravity;
        return sim.state.jointLoads[slot].force > tetherShareOfWeight * weight &&
               !isLighterLeaf(sim, sim.state.joints[slot].other(body), body);
    });
}

void shiftCharacter(Simulation& sim, Slot body, Vec2 offset) {
    withCarried(sim, body, [&](Slot each) { shiftAwakeBody(sim, each, offset); });
}

void accelerateCharacter(Simulation& sim, Slot body, Vec2 change) {
    if (change == Vec2{}) return;
    withCarried(sim, body, [&](Slot each) {
        Vec2& velocity = sim.state.motions.edit(each).velocity;
        velocity = clampEach(velocity + change, fastestSpeed);
    });
}

double ladenMass(const Simulation& sim, Slot body) {
    double mass = sim.cache.bulks[body].mass;
    for (const Slot slot : sim.cache.jointsOf.sorted(body)) {
        const Joint& joint = sim.state.joints[slot];
        if (isCarriedBy(sim, joint, body)) mass += sim.cache.bulks[joint.other(body)].mass;
    }
    return mass;
}

}  // namespace pawl

#include "solver/tension_guard.hpp"

#include "solver/scratch.hpp"
#include "solver/timing.hpp"

namespace pawl {

void TensionGuard::addJoint(const Simulation& sim, Slot joint) {
    const SolverBodies& bodies = sim.scratch->bodies;
    const Joint& record = sim.state.joints[joint];
    const auto impulse = static_cast<float>(sim.state.jointLoads[joint].force *
                                            Timing(sim.state.settings()).substepSeconds);
    stiffnesses_.resize(bodies.slots.size());
    const auto load = [&](Slot body, Point anchor) {
        const std::uint32_t index = bodies.indexOf[body];
        if (bodies.inverseMasses[index].angular == 0) return;
        const Vec2 lever = convert<float>(clampEach(anchor, ranges::local.max)) -
                           sim.cache.bulks[body].localCenter;
        stiffnesses_[index] += impulse * (length(lever) + length(bodies.armOf[body]));
        loaded_.push_back(index);
    };
    load(record.bodyA, record.tuning.anchorA);
    load(record.bodyB, record.tuning.anchorB);
}

void TensionGuard::apply(const Simulation& sim) {
    SolverBodies& bodies = sim.scratch->bodies;
    const auto substepSeconds = static_cast<float>(Timing(sim.state.settings()).substepSeconds);
    for (const std::uint32_t index : loaded_) {
        const float excess = substepSeconds * std::exchange(stiffnesses_[index], 0) *
                             bodies.inverseMasses[index].angular;
        if (!(excess > 1)) continue;
        const float share = 1 / minOf(excess, tuning::maxGuardInertiaRatio);
        bodies.inverseMasses[index].angular *= share;
        bodies.dampings[index].angular *= share;
        bodies.kicks[index].angular *= share;
    }
    loaded_.clear();
}

}  // namespace pawl

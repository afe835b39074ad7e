#include "solver/rolling.hpp"

#include "solver/scratch.hpp"

namespace pawl {

void RollingContacts::find(const ZoneRun& run) {
    rows_.clear();
    const Simulation& sim = run.sim;
    if (sim.cache.resistingColliders == 0) return;
    const SolverBodies& bodies = sim.scratch->bodies;
    for (const Slot slot : run.zone.contacts) {
        const Contact& contact = sim.state.contacts[slot];
        const Collider& a = sim.state.colliders[contact.colliderA];
        const Collider& b = sim.state.colliders[contact.colliderB];
        const float lever =
            maxOf(a.rollingResistance, b.rollingResistance) * maxOf(a.piece.radius, b.piece.radius);
        const std::array<float, 2>& pressure = sim.state.contactImpulses[slot].normal;
        const float budget = lever * (pressure[0] + pressure[1]);
        const std::uint32_t indexA = bodies.indexOf[contact.bodyA];
        const std::uint32_t indexB = bodies.indexOf[contact.bodyB];
        const float ease =
            bodies.inverseMasses[indexA].angular + bodies.inverseMasses[indexB].angular;
        if (budget > 0 && ease > 0 && indexA != indexB)
            rows_.push_back({indexA, indexB, 1 / ease, budget, 0});
    }
}

void RollingContacts::push(SolverBodies& bodies, const Row& row, float impulse) {
    // Other threads may be reading a body that cannot yield.
    if (bodies.yields(row.indexA))
        bodies.velocities[row.indexA].angular -= bodies.inverseMasses[row.indexA].angular * impulse;
    bodies.velocities[row.indexB].angular += bodies.inverseMasses[row.indexB].angular * impulse;
}

void RollingContacts::warmStart(SolverBodies& bodies) const {
    for (const Row& row : rows_) push(bodies, row, row.impulse);
}

void RollingContacts::solve(SolverBodies& bodies) {
    for (Row& row : rows_) {
        const float spin =
            bodies.velocities[row.indexB].angular - bodies.velocities[row.indexA].angular;
        const float impulse = clampTo(row.impulse - row.inertia * spin, row.budget);
        push(bodies, row, impulse - std::exchange(row.impulse, impulse));
    }
}

}  // namespace pawl

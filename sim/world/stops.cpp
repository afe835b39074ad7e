#include "world/stops.hpp"

#include "solver/scratch.hpp"

namespace pawl {
namespace {

/// A body that is stopped short has not fallen the rest of the way, so it gives back the speed
/// that the fall would have earned. Otherwise each bounce would take it higher.
void cutShort(Simulation& sim, std::uint32_t index, float fraction) {
    SolverBodies& solver = sim.scratch->bodies;
    solver.fractions[index] = fraction;
    BodyQuad& move = solver.moves[index];
    move = {fraction * move.x, fraction * move.y, fraction * move.angular};

    BodyQuad& velocity = solver.velocities[index];
    const auto substeps = static_cast<float>(sim.state.settings().substeps);
    const Vec2 fall = substeps * Vec2{solver.kicks[index].x, solver.kicks[index].y};
    const Vec2 start = solver.isCluster(index)
                           ? sim.scratch->clusters.all()[solver.clusterAt[index]].startVelocity
                           : sim.state.motions[solver.slots[index]].velocity;
    const Vec2 gained = Vec2{velocity.x, velocity.y} - start;
    const float share =
        clampBetween(dot(gained, fall) * inverseOrZero(dot(fall, fall)), 0.0F, 1.0F);
    velocity.x -= (1 - fraction) * share * fall.x;
    velocity.y -= (1 - fraction) * share * fall.y;
}

/// The rig of a loose body or a cluster, if that is light and iterated.
Slot lightRigOf(const Simulation& sim, std::uint32_t index) {
    Scratch& scratch = *sim.scratch;
    const RigCache& plan = sim.cache.rigs;
    const Slot body =
        scratch.bodies.isCluster(index)
            ? scratch.clusters.all()[scratch.bodies.clusterAt[index]].shape->members[0].body
            : scratch.bodies.slots[index];
    const Slot rig = plan.bodies[body].rig;
    const bool light =
        rig != noSlot && plan.rigs[rig].light && !scratch.strainedRigs.isDirect(plan, rig);
    return light ? rig : noSlot;
}

/// A cluster and a light rig each stop as a whole, which keeps their joints closed. A directly
/// solved rig closes up around the bodies that were stopped.
void stopRigs(Simulation& sim) {
    Scratch& scratch = *sim.scratch;
    SolverBodies& solver = scratch.bodies;
    for (const AwakeCluster& cluster : scratch.clusters.all()) {
        const float* members = &solver.fractions[cluster.firstMember];
        solver.fractions[cluster.index] =
            *std::min_element(members, members + cluster.shape->members.size());
    }
    const auto forEachSolverBody = [&](auto visit) {
        for (const Zone& zone : scratch.zones.all()) {
            for (std::uint32_t index = zone.firstIndex; index < zone.firstMemberIndex; ++index)
                visit(index);
        }
    };
    std::vector<float>& rigFractions = scratch.rigFractions;
    rigFractions.clear();
    forEachSolverBody([&](std::uint32_t index) {
        const float fraction = solver.fractions[index];
        if (fraction == 1) return;
        if (const Slot rig = lightRigOf(sim, index); rig == noSlot) {
            cutShort(sim, index, fraction);
        } else {
            if (rig >= rigFractions.size()) rigFractions.resize(rig + 1, 1);
            rigFractions[rig] = minOf(rigFractions[rig], fraction);
        }
    });
    if (!rigFractions.empty()) {
        forEachSolverBody([&](std::uint32_t index) {
            const Slot rig = lightRigOf(sim, index);
            if (rig < rigFractions.size() && rigFractions[rig] < 1)
                cutShort(sim, index, rigFractions[rig]);
        });
    }
    for (WorkerScratch& worker : scratch.workers) {
        worker.rigs.forEachInStep(sim.execution, [](RigSystem& rig) { rig.closeUpAroundStops(); });
    }
    for (const AwakeCluster& cluster : scratch.clusters.all())
        scratch.clusters.moveMembers(solver, cluster);
}

}  // namespace

void stopAtImpacts(Simulation& sim, std::span<const SweepHit> impacts) {
    Scratch& scratch = *sim.scratch;
    if (impacts.empty()) return;
    for (const SweepHit& impact : impacts)
        scratch.bodies.fractions[scratch.bodies.indexOf[sim.state.colliders[impact.moving].body]] =
            impact.time;
    stopRigs(sim);
}

}  // namespace pawl

#include "world/continuous.hpp"

#include "math/trig.hpp"
#include "world/contacts.hpp"

namespace pawl {
namespace {

constexpr std::size_t leastSweepsPerWorker = 400;

/// Whether the move is long enough to carry a piece more than half way to its core into a wall.
bool mayTunnel(const Bulk& bulk, const BodyQuad& move) {
    const float room = bulk.innerRadius / 2 - magnitude(move.angular) * bulk.outerRadius;
    return bulk.inverseMass > 0 && (room < 0 || move.x * move.x + move.y * move.y > room * room);
}

Bounds sweptBounds(const Simulation& sim, Slot collider, const Sweep& sweep) {
    // Turning moves the core by at most its arc, and never by more than its circle's width.
    const Geometry geometry = sim.geometry(collider);
    const float core = length(geometry.detail.centroid - sweep.localCenter) +
                       (geometry.detail.outerRadius - geometry.piece.radius);
    const double swing = minOf(magnitude(sweep.turn), 2.0F) * maxOf(core, 0.0F);
    const Point travel = convert<double>(sweep.translation);
    const Bounds& start = sim.cache.bounds[collider];
    return {start.lower + Point{minOf(travel.x, 0.0) - swing, minOf(travel.y, 0.0) - swing},
            start.upper + Point{maxOf(travel.x, 0.0) + swing, maxOf(travel.y, 0.0) + swing}};
}

/// The sweep as a body that has already made its own move sees it.
Sweep seenFrom(const Simulation& sim, Slot mover, const Sweep& sweep) {
    const BodyQuad& move = sim.scratch->bodies.moves[sim.scratch->bodies.indexOf[mover]];
    const Point travel{move.x, move.y};
    const Point arm = offsetBetween(sim.cache.frames[mover].center(), sweep.startCenter) + travel;
    const Point carried = travel + (rotate(rotationOf(double{move.angular}), arm) - arm);
    return {sweep.startCenter + carried, sweep.startAngle + move.angular,
            sweep.translation - convert<float>(carried), sweep.turn - move.angular,
            sweep.localCenter};
}

/// The body's bounds must still be those of the sweep's start.
float freeFraction(const Simulation& sim, Slot body, const Sweep& sweep) {
    const State& state = sim.state;
    const bool bullet = state.bodies[body].bullet;
    float fraction = 1;
    sim.cache.collidersOf.forEach(body, [&](Slot moving) {
        if (state.colliders[moving].sensor) return;
        const Bounds path = sweptBounds(sim, moving, sweep);
        sim.cache.broadPhase.query(path, !bullet, [&](Slot obstacle) {
            const Collider& other = state.colliders[obstacle];
            if (other.sensor || !overlaps(path, sim.cache.bounds[obstacle])) return;
            if (bullet && state.bodies[other.body].bullet && sim.isDynamic(other.body)) return;
            if (!mayTouch(sim, moving, obstacle)) return;
            // Each is measured over the whole sweep, so the order of the visits cannot matter.
            const auto impactOf = [&](const Sweep& way) {
                return timeOfImpact(sim.geometry(moving), way, sim.geometry(obstacle),
                                    sim.cache.frames[other.body].pose, 1);
            };
            // A bat that drives a bullet ends up in the bullet's path without being in its way.
            if (sim.isAwake(other.body) &&
                (haveContact(sim, {moving, obstacle, body, other.body}) ||
                 impactOf(seenFrom(sim, other.body, sweep)) >= 1))
                return;
            fraction = minOf(fraction, impactOf(sweep));
        });
    });
    return fraction;
}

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

void stopAtWalls(Simulation& sim) {
    Scratch& scratch = *sim.scratch;
    SolverBodies& solver = scratch.bodies;
    const std::size_t count = solver.slots.size();
    inParallel(sim.execution, count, count / leastSweepsPerWorker, [&](Share share) {
        for (std::uint32_t index = share.begin; index < share.end; ++index) {
            const Slot body = solver.slots[index];
            if (!mayTunnel(sim.cache.bulks[body], solver.moves[index])) continue;
            const bool bullet = sim.state.bodies[body].bullet;
            if (!bullet) solver.fractions[index] = freeFraction(sim, body, sweepOf(sim, index));
            if (bullet || solver.fractions[index] < 1)
                scratch.workers[share.worker].slots.push_back(index);
        }
    });

    scratch.bullets.clear();
    bool stopped = false;
    scratch.drainSlots([&](std::uint32_t index) {
        if (solver.fractions[index] == 1) scratch.bullets.push_back(index);
        stopped = stopped || solver.fractions[index] < 1;
    });
    if (stopped) stopRigs(sim);
}

void stopBullet(Simulation& sim, std::uint32_t index) {
    const float fraction = freeFraction(sim, sim.scratch->bodies.slots[index], sweepOf(sim, index));
    if (fraction < 1) cutShort(sim, index, fraction);
}

}  // namespace pawl

#include "world/move.hpp"

#include "math/trig.hpp"
#include "parallel.hpp"
#include "solver/wide/lanes.hpp"
#include "world/continuous.hpp"
#include "world/scratch.hpp"

namespace pawl {
namespace {

constexpr std::size_t leastMovesPerWorker = 400;
/// A body is quiet while no point of it goes faster than this.
constexpr float quietSpeed = 0.05F;
/// Even a body with no shapes must stop spinning to be quiet.
constexpr float leastQuietRadius = 0.1F;

void advanceAlong(Simulation& sim, Slot body, const Sweep& sweep) {
    Motion& motion = sim.state.motions.marked(body);
    Frame& frame = sim.cache.frames.marked(body);
    motion.angle = clampTo(motion.angle + sweep.turn, ranges::angle.max);
    const Rotation rotation = bodyRotation(motion.angle);
    const Vec2 toCenter = rotate(rotation, sweep.localCenter);
    const Point swing = convert<double>(frame.toCenter) - convert<double>(toCenter);
    const Point shift = convert<double>(sweep.translation) + swing;
    motion.position = clampEach(motion.position + shift, ranges::position.max);
    frame = {{motion.position, rotation}, toCenter};
}

void countQuietTicks(const Simulation& sim, const Bulk& bulk, const Sweep& sweep, Motion& motion) {
    const float radius = maxOf(bulk.outerRadius, leastQuietRadius);
    const float speed = length(motion.velocity) + magnitude(motion.spin) * radius;
    // Errors are corrected without leaving any velocity, so the move counts too.
    const float creep = (length(sweep.translation) + magnitude(sweep.turn) * radius) *
                        static_cast<float>(sim.state.settings().tickRate) / 2;
    const bool quiet = bulk.inverseMass > 0 ? maxOf(speed, creep) < quietSpeed : speed == 0;
    constexpr std::uint16_t longestCount = 60'000;
    motion.quietTicks = quiet ? minOf<std::uint16_t>(motion.quietTicks + 1, longestCount) : 0;
}

PAWL_INLINE void moveBody(Simulation& sim, std::uint32_t index) {
    SolverBodies& solver = sim.scratch->bodies;
    const Slot body = solver.slots[index];
    const BodyQuad& velocity = solver.velocities[index];
    const Sweep sweep = sweepOf(sim, index);
    solver.moves[index] = {sweep.translation.x, sweep.translation.y, sweep.turn};
    Motion& motion = sim.state.motions.marked(body);
    motion.velocity = {storable(velocity.x, fastestSpeed), storable(velocity.y, fastestSpeed)};
    motion.spin = storable(velocity.angular, fastestSpeed);
    if (sim.state.settings().sleep) countQuietTicks(sim, sim.cache.bulks[body], sweep, motion);
    advanceAlong(sim, body, sweep);
}

Vec2 displacementOf(const Simulation& sim, Slot body) {
    const BodyQuad& move = sim.scratch->bodies.moves[sim.scratch->bodies.indexOf[body]];
    return {move.x, move.y};
}

/// False if the collider has left its box in the broad phase.
PAWL_INLINE bool updateBounds(Simulation& sim, Slot slot) {
    const Collider& collider = sim.state.colliders[slot];
    Bounds& bounds = sim.cache.bounds.marked(slot);
    bounds = boundsOf(collider.piece, sim.cache.frames[collider.body].pose);
    return sim.cache.broadPhase.fits(slot, bounds, displacementOf(sim, collider.body));
}

void moveProxy(Simulation& sim, Slot collider) {
    sim.cache.broadPhase.move(collider, sim.cache.bounds[collider],
                              displacementOf(sim, sim.state.colliders[collider].body));
}

}  // namespace

void moveBodies(Simulation& sim) {
    stopAtWalls(sim);

    Scratch& scratch = *sim.scratch;
    Cache& cache = sim.cache;
    sim.state.motions.markEdited(cache.awakeBodies);
    cache.frames.markPages(cache.awakeBodies.words());
    cache.bounds.markPages(cache.awakeColliders.words());

    const std::size_t count = scratch.bodies.slots.size() - 1;
    inParallel(sim.execution, count, count / leastMovesPerWorker, [&](Share share) {
        for (std::uint32_t index = share.begin + 1; index <= share.end; ++index) {
            if (!scratch.bodies.isCluster(index) &&
                !std::binary_search(scratch.bullets.begin(), scratch.bullets.end(), index))
                moveBody(sim, index);
        }
    });

    inParallel(sim.execution, cache.awakeColliders, leastMovesPerWorker,
               [&](Slot slot, unsigned worker) {
                   if (!updateBounds(sim, slot)) scratch.workers[worker].slots.push_back(slot);
               });
    scratch.drainSlots([&](Slot collider) { moveProxy(sim, collider); });

    // Bullets go last, against everything else where it has come to rest.
    for (const std::uint32_t index : scratch.bullets) {
        stopBullet(sim, index);
        moveBody(sim, index);
        cache.collidersOf.forEach(scratch.bodies.slots[index], [&](Slot collider) {
            if (!updateBounds(sim, collider)) moveProxy(sim, collider);
        });
    }
}

}  // namespace pawl

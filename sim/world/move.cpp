#include "world/move.hpp"

#include "math/trig.hpp"
#include "solver/parallel.hpp"
#include "solver/scratch.hpp"
#include "solver/wide/lanes.hpp"
#include "world/passes.hpp"
#include "world/rounds.hpp"

namespace pawl {
namespace {

constexpr std::size_t leastMovesPerWorker = 400;
/// At the default sleep speed, a quiet body accelerates by under 0.5% of gravity, or of this much.
constexpr float quietGravitySharePerSpeed = 0.1F;
constexpr float leastQuietGravity = 1;
/// One that gains more must stay slow this many times as long, in which a swing would show.
constexpr Tick ticksPerGainingCount = 4;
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

/// What a body must stay under to be quiet.
struct QuietLimits {
    QuietLimits(const WorldTuning& settings, Tick tick)
        : speed(settings.sleepSpeed),
          tickRate(static_cast<float>(settings.tickRate)),
          shake(2 * speed / maxOf(settings.sleepSeconds * tickRate, 1.0F)),
          countsWhileGaining(tick % ticksPerGainingCount == 0) {
        // A pendulum is slow at the end of its swing, but still feels a good part of gravity.
        const float gravity = maxOf(length(settings.gravity), leastQuietGravity);
        speedChange = quietGravitySharePerSpeed * speed * gravity / tickRate;
    }

    float speed, tickRate;
    /// A change of speed in one tick that would end the quiet by itself, if it lasted.
    float shake;
    bool countsWhileGaining;
    /// A smaller change than this is no gain.
    float speedChange;
};

void countQuietTicks(const QuietLimits& limits, const Bulk& bulk, const Sweep& sweep,
                     const Motion& before, Motion& motion) {
    const float radius = maxOf(bulk.outerRadius, leastQuietRadius);
    const float speed = length(motion.velocity) + magnitude(motion.spin) * radius;
    const auto isQuiet = [&] {
        if (bulk.inverseMass == 0) return speed == 0;
        if (!(speed < limits.speed)) return false;
        // Errors are corrected without leaving any velocity, so the move counts too.
        const float creep =
            (length(sweep.translation) + magnitude(sweep.turn) * radius) * limits.tickRate / 2;
        return creep < limits.speed;
    };
    if (!isQuiet()) {
        motion.quietTicks = 0;
        return;
    }
    const float change = length(motion.velocity - before.velocity);
    const bool gaining = change >= limits.speedChange && change < limits.shake;
    constexpr std::uint16_t longestCount = 60'000;
    if (!gaining || limits.countsWhileGaining)
        motion.quietTicks = minOf<std::uint16_t>(motion.quietTicks + 1, longestCount);
}

PAWL_INLINE void moveBody(Simulation& sim, const QuietLimits& limits, SolverBodies& solver,
                          std::uint32_t index) {
    const Slot body = solver.slots[index];
    const BodyQuad& velocity = solver.velocities[index];
    const Sweep sweep = sweepOf(sim, body, solver.moves[index]);
    solver.moves[index] = {sweep.translation.x, sweep.translation.y, sweep.turn};
    Motion& motion = sim.state.motions.marked(body);
    const Motion before = motion;
    motion.velocity = {storable(velocity.x, fastestSpeed), storable(velocity.y, fastestSpeed)};
    motion.spin = storable(velocity.angular, fastestSpeed);
    if (sim.state.settings().sleep)
        countQuietTicks(limits, sim.cache.bulks[body], sweep, before, motion);
    advanceAlong(sim, body, sweep);
}

/// Whether the index is a body's, and no later solve has taken that over.
PAWL_INLINE bool movesOnItsOwn(const SolverBodies& solver, std::uint32_t index) {
    return !solver.isCluster(index) && solver.fractions[index] != SolverBodies::superseded;
}

void moveSolved(Simulation& sim, SolverBodies& solver) {
    const QuietLimits limits(sim.state.settings(), sim.state.tick());
    const std::size_t count = solver.slots.size() - 1;
    inParallel(sim.execution, count, count / leastMovesPerWorker, [&](Share share) {
        for (std::uint32_t index = share.begin + 1; index <= share.end; ++index) {
            if (movesOnItsOwn(solver, index)) moveBody(sim, limits, solver, index);
        }
    });
    for (std::uint32_t index = 1; hasOneWays(sim) && index <= count; ++index) {
        const BodyQuad& move = solver.moves[index];
        if (movesOnItsOwn(solver, index))
            rememberMove(sim, solver.slots[index], {{move.x, move.y}, move.angular});
    }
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
    Scratch& scratch = *sim.scratch;
    Cache& cache = sim.cache;
    sim.state.motions.markEdited(cache.awakeBodies);
    cache.frames.markPages(cache.awakeBodies.words());
    cache.bounds.markPages(cache.awakeColliders.words());

    moveSolved(sim, scratch.bodies);
    if (Scratch* again = sim.rounds->again()) moveSolved(sim, again->bodies);

    inParallel(sim.execution, cache.awakeColliders, leastMovesPerWorker,
               [&](Slot slot, unsigned worker) {
                   if (!updateBounds(sim, slot)) scratch.workers[worker].slots.push_back(slot);
               });
    scratch.drainSlots([&](Slot collider) { moveProxy(sim, collider); });
}

}  // namespace pawl

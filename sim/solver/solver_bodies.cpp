#include "solver/solver_bodies.hpp"

#include "solver/medium_loads.hpp"
#include "solver/parallel.hpp"
#include "solver/scratch.hpp"

namespace pawl {
namespace {

constexpr std::size_t leastGatheredPerWorker = 1000;

/// Implicit, so that no amount of damping can reverse a body.
float shareLeftBy(float damping, float seconds) {
    return damping == 0 ? 1 : 1 / (1 + seconds * damping);
}

}  // namespace

void SolverBodies::number(const Simulation& sim, std::span<Zone> zones) {
    for (const Slot body : slots) indexOf[body] = staticIndex;
    indexOf.resize(sim.cache.frames.size(), staticIndex);
    armOf.resize(sim.cache.frames.size());
    slots.assign(1, groundSlot);
    const RigCache& plan = sim.cache.rigs;
    Clusters& clusters = sim.scratch->clusters;
    clusters.clear();
    const auto nextIndex = [&] { return static_cast<std::uint32_t>(slots.size()); };
    for (Zone& zone : zones) {
        zone.firstIndex = nextIndex();
        zone.firstCluster = static_cast<std::uint32_t>(clusters.size());
        if (plan.clusters.size() == 0) {
            slots.insert(slots.end(), zone.bodies.begin(), zone.bodies.end());
        } else {
            for (const Slot body : zone.bodies) {
                const Slot root = plan.bodies[body].cluster;
                if (root == noSlot) slots.push_back(body);
                if (root == body) clusters.add({plan.clusters[root].get(), 0, 0, {}, {}, {}});
            }
        }
        zone.firstClusterIndex = nextIndex();
        slots.resize(slots.size() + clusters.size() - zone.firstCluster, groundSlot);
        zone.firstMemberIndex = nextIndex();
        clusterAt.resize(slots.size());
        for (std::uint32_t index = zone.firstClusterIndex; index < zone.firstMemberIndex; ++index) {
            clusterAt[index] = zone.firstCluster + (index - zone.firstClusterIndex);
            AwakeCluster& cluster = clusters.all()[clusterAt[index]];
            cluster.index = index;
            cluster.firstMember = nextIndex();
            for (const WeldCluster::Member& member : cluster.shape->members)
                slots.push_back(member.body);
        }
        zone.endIndex = nextIndex();
    }
    for (std::uint32_t index = 0; index < slots.size(); ++index) indexOf[slots[index]] = index;
    indexOf[groundSlot] = staticIndex;
    clusters.reserveMembers(slots.size());

    firstSpareIndex = static_cast<std::uint32_t>(slots.size()) + bodiesPerLine;
    const std::size_t size = firstSpareIndex + workerCount(sim.execution) * bodiesPerLine;
    for (auto* quads : {&velocities, &moves, &contactPushes, &inverseMasses, &kicks, &dampings}) {
        quads->resize(size);
    }
    fractions.assign(slots.size(), 1);
}

void SolverBodies::gather(const ZoneRun& run, float substepSeconds) {
    const Simulation& sim = run.sim;
    const State& state = sim.state;
    const Vec2 fall = substepSeconds * state.settings().gravity;
    const auto pack = [&](std::size_t index) {
        const Slot slot = slots[index];
        const Body& body = state.bodies[slot];
        const Bulk& bulk = sim.cache.bulks[slot];
        const Motion& motion = state.motions[slot];
        const bool dynamic = bulk.inverseMass > 0;
        const Vec2 kick = dynamic ? body.gravityScale * fall : Vec2{};
        const float linear = dynamic ? shareLeftBy(body.linearDamping, substepSeconds) : 1;
        const float angular = dynamic ? shareLeftBy(body.angularDamping, substepSeconds) : 1;
        velocities[index] = {motion.velocity.x, motion.velocity.y, motion.spin};
        moves[index] = contactPushes[index] = {};
        inverseMasses[index] = {bulk.inverseMass, bulk.inverseMass, bulk.inverseInertia};
        kicks[index] = {kick.x, kick.y};
        dampings[index] = {linear, linear, angular};
        if (!state.pushes.contains(slot)) return;
        const Push& push = state.pushes[slot];
        kicks[index].x += substepSeconds * bulk.inverseMass * push.force.x;
        kicks[index].y += substepSeconds * bulk.inverseMass * push.force.y;
        kicks[index].angular += substepSeconds * bulk.inverseInertia * push.torque;
    };
    const std::size_t count = run.zone.endIndex - run.zone.firstIndex;
    inParallel(run.execution, count, count / leastGatheredPerWorker, [&](Share share) {
        for (std::size_t i = share.begin; i < share.end; ++i) pack(run.zone.firstIndex + i);
    });
    sim.mediumLoads->replaceGravity(run, substepSeconds);
    Clusters& clusters = sim.scratch->clusters;
    for (AwakeCluster& cluster : clusters.of(run.zone)) clusters.merge(run.sim, cluster);
    sim.mediumLoads->apply(run);
}

}  // namespace pawl

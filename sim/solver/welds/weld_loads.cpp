// What a cluster's welds carried. They must have given each member the rigid motion's change of
// momentum, less what else acted on it. That fixes the loads in a tree; around loops, they are the
// ones with the least elastic energy.
#include "joints/kinds.hpp"
#include "solver/welds/clusters.hpp"
#include "world/scratch.hpp"

namespace pawl {

void Clusters::takeImpulse(const Simulation& sim, Slot body, Point linear, double moment,
                           double turnShare) {
    const SolverBodies& bodies = sim.scratch->bodies;
    const std::uint32_t index = bodies.indexOf[body];
    if (!bodies.isCluster(index)) return;
    const AwakeCluster& cluster = all_[bodies.clusterAt[index]];
    const std::uint32_t number = cluster.shape->numberOf(body);
    const Point local = unrotate(rotationOfTurn(turnShare * bodies.moves[index].angular),
                                 unrotate(cluster.rotation, linear));
    members_[cluster.firstMember + number].impulse +=
        {local.x, local.y, moment - cross(cluster.shape->members[number].center, local)};
}

void Clusters::takeJointImpulses(const Simulation& sim, Slot joint,
                                 const LoadTotals<double>& totals) {
    const Joint& record = sim.state.joints[joint];
    if (jointKind(record.kind).actsOnA)
        takeImpulse(sim, record.bodyA, totals.onA.linear, totals.onA.angular, 0.5);
    takeImpulse(sim, record.bodyB, totals.onB.linear, totals.onB.angular, 0.5);
}

void Clusters::takeContactImpulse(const Simulation& sim, Slot contact, Point onB, double momentOnA,
                                  double momentOnB) {
    // A contact's rows stay as they were when the step began.
    takeImpulse(sim, sim.state.contacts[contact].bodyA, -onB, momentOnA, 0);
    takeImpulse(sim, sim.state.contacts[contact].bodyB, onB, momentOnB, 0);
}

void Clusters::recordLoads(Simulation& sim, const AwakeCluster& cluster,
                           std::vector<Triple>& buffer) {
    const WeldCluster& shape = *cluster.shape;
    Member* members = &members_[cluster.firstMember];
    const double tickRate = sim.state.settings().tickRate;
    const double turn = sim.scratch->bodies.moves[cluster.index].angular;

    Point linear;
    double angular = 0;
    for (std::size_t i = 0; i < shape.members.size(); ++i) {
        const Point impulse{members[i].impulse.x, members[i].impulse.y};
        linear += impulse;
        angular += members[i].impulse.angular + cross(shape.members[i].center, impulse);
    }
    const Point velocity = (1 / shape.mass) * linear;
    const double spin = angular / shape.inertia;
    const double centripetal = turn * turn * tickRate;
    // From here on, a member's impulse is the one that its welds must give it.
    for (std::size_t i = 0; i < shape.members.size(); ++i) {
        const WeldCluster::Member& ideal = shape.members[i];
        const Point change =
            ideal.mass * (velocity + spin * leftOf(ideal.center) - centripetal * ideal.center);
        members[i].impulse = Triple{change.x, change.y, ideal.inertia * spin} - members[i].impulse;
    }

    const Rotation2<double> halfTurn = rotationOfTurn(turn / 2);
    const Point axis = rotate(halfTurn, Point{cluster.rotation.cos, cluster.rotation.sin});
    const auto rate = static_cast<float>(tickRate);
    const float perSubstep = 1 / static_cast<float>(sim.state.settings().substeps);
    const auto record = [&](Slot joint, Point onB, double moment) {
        const Point world = rotate(Rotation2<double>{axis.x, axis.y}, onB);
        const Vec2 impulse{storableImpulse(world.x), storableImpulse(world.y)};
        const float twist = storableImpulse(moment);
        JointLoad& load = sim.state.jointLoads.marked(joint);
        // The rows' impulses are for the step in which it is a joint like any other again.
        load = {.rowImpulses = {perSubstep * impulse.x, perSubstep * impulse.y, perSubstep * twist},
                .force = minOf(rate * length(impulse), largestLoad),
                .torque = minOf(rate * magnitude(twist), largestLoad) + 0,
                .impulse = impulse,
                .strained = false};
    };

    for (const WeldCluster::Weld& weld : shape.branches) {
        const Triple needed = members[weld.holdsB ? weld.b : weld.a].impulse;
        const Point force{needed.x, needed.y};
        const double moment =
            needed.angular - cross(weld.holdsB ? weld.leverB : weld.leverA, force);
        members[weld.holdsB ? weld.a : weld.b].impulse +=
            {force.x, force.y, moment + cross(weld.holdsB ? weld.leverA : weld.leverB, force)};
        record(weld.joint, weld.holdsB ? force : -force, weld.holdsB ? moment : -moment);
    }
    for (const Slot joint : shape.spares) record(joint, {}, 0);
    if (shape.loops.empty()) return;

    buffer.resize(shape.order.size());
    for (std::size_t i = 0; i < shape.members.size(); ++i) {
        if (shape.members[i].place != noSlot) buffer[shape.members[i].place] = members[i].impulse;
    }
    shape.factor.solve(shape.order, buffer);
    for (const WeldCluster::Weld& weld : shape.loops) {
        const Triple& a = buffer[shape.members[weld.a].place];
        const Triple& b = buffer[shape.members[weld.b].place];
        record(weld.joint,
               Point{b.x - a.x, b.y - a.y} +
                   (b.angular * leftOf(weld.leverB) - a.angular * leftOf(weld.leverA)),
               weld.turnStiffness * (b.angular - a.angular));
    }
}

}  // namespace pawl

// What a cluster's welds carried. They must have given each member the rigid motion's change of
// momentum, less what else acted on it. That fixes the loads in a tree; around loops, they are the
// ones with the least elastic energy.
#include "joints/kinds.hpp"
#include "solver/scratch.hpp"
#include "solver/welds/clusters.hpp"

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
                                 const LoadTotals<double>& totals, bool afterMoves) {
    if (sim.cache.rigs.joints[joint].supports) return;
    const double turnShare = 0.5 + (afterMoves ? 0.5 : -0.5) / sim.state.settings().substeps;
    const Joint& record = sim.state.joints[joint];
    if (jointKind(record.kind).actsOnA)
        takeImpulse(sim, record.bodyA, totals.onA.linear, totals.onA.angular, turnShare);
    takeImpulse(sim, record.bodyB, totals.onB.linear, totals.onB.angular, turnShare);
}

void Clusters::takeContactImpulse(const Simulation& sim, const ContactPlace& place,
                                  const ContactTotals& totals) {
    const SolverBodies& bodies = sim.scratch->bodies;
    const Contact& contact = sim.state.contacts[place.contact];
    const Point onB = convert<double>(totals.onB);
    const bool bears =
        onB != Point{} || minOf(contact.separation0, contact.separation1) < tuning::maxFootingGap;
    if (bodies.yields(place.indexA) || !bodies.isCluster(place.indexB)) {
        // A contact's rows stay as they were when the step began.
        takeImpulse(sim, contact.bodyA, -onB, totals.momentOnA, 0);
        takeImpulse(sim, contact.bodyB, onB, totals.momentOnB, 0);
    } else if (bears) {
        const AwakeCluster& cluster = all_[bodies.clusterAt[place.indexB]];
        const auto local = [&](Vec2 vector) {
            return unrotate(cluster.rotation, convert<double>(vector));
        };
        const Vec2 middle = 0.5F * (contact.offset0 + contact.offset1);
        const Point force = local(totals.onB);
        footings_[bodies.clusterAt[place.indexB]].push_back(
            {cluster.shape->numberOf(contact.bodyB),
             local(place.fromCenterB + rotate(place.rotationA, middle)),
             local(rotate(place.rotationA, contact.normal)),
             length(contact.offset0 - middle),
             contact.friction > 0,
             {force.x, force.y, totals.momentOnB}});
    }
}

void Clusters::findDemands(const Simulation& sim, const AwakeCluster& cluster) {
    const WeldCluster& shape = *cluster.shape;
    Member* members = &members_[cluster.firstMember];
    std::vector<Footing>& footings = footings_[sim.scratch->bodies.clusterAt[cluster.index]];
    if (footings.size() > 1) spreadEvenly(footings);
    for (const Footing& footing : footings) {
        Triple impulse = footing.impulse;
        impulse.angular -= cross(shape.members[footing.member].center, Point{impulse.x, impulse.y});
        members[footing.member].impulse += impulse;
    }
    footings.clear();

    Point linear;
    double angular = 0;
    for (std::size_t i = 0; i < shape.members.size(); ++i) {
        const Point impulse{members[i].impulse.x, members[i].impulse.y};
        linear += impulse;
        angular += members[i].impulse.angular + cross(shape.members[i].center, impulse);
    }
    // One with supports ends the step at rest, and they take whatever it needs for that.
    const bool free = shape.supports.empty();
    const Point velocity =
        free ? (1 / shape.mass) * linear : -unrotate(cluster.rotation, cluster.baseVelocity);
    const double spin = free ? angular / shape.inertia : 0;
    const double turn = sim.scratch->bodies.moves[cluster.index].angular;
    const double centripetal = free ? turn * turn * sim.state.settings().tickRate : 0;
    for (std::size_t i = 0; i < shape.members.size(); ++i) {
        const WeldCluster::Member& ideal = shape.members[i];
        const Point change =
            ideal.mass * (velocity + spin * leftOf(ideal.center) - centripetal * ideal.center);
        members[i].impulse = Triple{change.x, change.y, ideal.inertia * spin} - members[i].impulse;
    }
}

void Clusters::recordLoads(Simulation& sim, const AwakeCluster& cluster,
                           std::vector<Triple>& buffer) {
    const WeldCluster& shape = *cluster.shape;
    Member* members = &members_[cluster.firstMember];
    const double tickRate = sim.state.settings().tickRate;
    const double turn = sim.scratch->bodies.moves[cluster.index].angular;

    findDemands(sim, cluster);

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
    if (shape.loops.empty() && shape.supports.empty()) return;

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
    // The solver's own impulses stay, for it to start from.
    for (const WeldCluster::Weld& support : shape.supports) {
        const Triple yield =
            (support.holdsB ? tuning::supportStiffness : -tuning::supportStiffness) *
            buffer[shape.members[support.b].place];
        JointLoad& load = sim.state.jointLoads.marked(support.joint);
        JointLoad solved = load;
        record(support.joint, Point{yield.x, yield.y} + yield.angular * leftOf(support.leverB),
               support.turnStiffness * yield.angular);
        solved.force = load.force;
        solved.torque = load.torque;
        solved.impulse = load.impulse;
        load = solved;
    }
}

}  // namespace pawl

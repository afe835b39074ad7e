#include "solver/welds/clusters.hpp"

#include "solver/scratch.hpp"

namespace pawl {
namespace {

Point linearOf(const BodyQuad& quad) {
    return {quad.x, quad.y};
}

BodyQuad quadOf(Point linear, double angular) {
    return {static_cast<float>(linear.x), static_cast<float>(linear.y),
            static_cast<float>(angular)};
}

}  // namespace

// Members drift from their places by rounding, and a command may put one anywhere. The cluster's
// frame is a weighted mean of where each says it is, so closing up keeps the centre of mass still.
void Clusters::fitShape(const Simulation& sim, AwakeCluster& cluster) {
    const WeldCluster& shape = *cluster.shape;
    Member* members = &members_[cluster.firstMember];
    const Frame& firstFrame = sim.cache.frames[shape.members[0].body];
    const double firstAngle = sim.state.motions[shape.members[0].body].angle;
    Point moment;
    double turn = 0;
    for (std::size_t i = 0; i < shape.members.size(); ++i) {
        const WeldCluster::Member& ideal = shape.members[i];
        const Frame& frame = sim.cache.frames[ideal.body];
        members[i].arm = offsetBetween(firstFrame.pose.position, frame.pose.position) +
                         convert<double>(frame.toCenter);
        members[i].correction.angular =
            firstAngle - sim.state.motions[ideal.body].angle + ideal.angle;
        moment += ideal.mass * members[i].arm;
        turn -= (ideal.inertia + ideal.mass * dot(ideal.center, ideal.center)) *
                members[i].correction.angular;
    }
    const Point center = (1 / shape.mass) * moment;
    turn /= shape.inertia;
    cluster.rotation = rotationOf(firstAngle + turn);

    double farthest = 0;
    double widest = 0;
    for (std::size_t i = 0; i < shape.members.size(); ++i) {
        Member& member = members[i];
        member.arm -= center;
        const Point error = rotate(cluster.rotation, shape.members[i].center) - member.arm;
        member.correction = {error.x, error.y, member.correction.angular + turn};
        farthest = maxOf(farthest, maxOf(magnitude(error.x), magnitude(error.y)));
        widest = maxOf(widest, magnitude(member.correction.angular));
    }
    const WorldTuning& settings = sim.state.settings();
    double excess = maxOf(farthest * settings.tickRate / tuning::maxProjectionSpeed,
                          widest / (settings.substeps * tuning::maxProjectionTurn));
    // Closing up takes no heed of contacts, so it must go no faster than they can push back.
    const double pressing =
        maxOf(farthest, widest) * settings.tickRate / tuning::maxTouchingClosingSpeed;
    const auto touches = [&](const WeldCluster::Member& member) {
        return sim.cache.contactsOf.any(member.body, [&](Slot slot) {
            const Contact& contact = sim.state.contacts[slot];
            const RigCache& plan = sim.cache.rigs;
            return !contact.isSensor() &&
                   plan.bodies[contact.bodyA].cluster != plan.bodies[contact.bodyB].cluster;
        });
    };
    if (pressing > 1 && std::any_of(shape.members.begin(), shape.members.end(), touches))
        excess = maxOf(excess, pressing);
    if (excess <= 1) return;
    for (std::size_t i = 0; i < shape.members.size(); ++i)
        members[i].correction = (1 / excess) * members[i].correction;
}

void Clusters::merge(Simulation& sim, AwakeCluster& cluster) {
    fitShape(sim, cluster);
    SolverBodies& bodies = sim.scratch->bodies;
    const WeldCluster& shape = *cluster.shape;
    const std::uint32_t first = cluster.firstMember;
    const double substeps = sim.state.settings().substeps;

    // The cluster is damped as its least damped member is. The others lose the rest of a tick's
    // speed now, which gives the torque that a tail fin should.
    float keptShare = 0;
    for (std::size_t i = 0; i < shape.members.size(); ++i)
        keptShare = maxOf(keptShare, bodies.dampings[first + i].x);
    const auto velocityOf = [&](std::size_t index) {
        const Point velocity = linearOf(bodies.velocities[index]);
        if (bodies.dampings[index].x == keptShare) return velocity;
        const double share = double{bodies.dampings[index].x} / keptShare;
        return (share / (share + substeps * (1 - share))) * velocity;
    };

    // Counted from the first member's, so that what all have in common makes no rounding error.
    const Point baseVelocity = velocityOf(first);
    const Point baseKick = linearOf(bodies.kicks[first]);
    Point momentum;
    Point push;
    double inertia = 0;
    double angularMomentum = 0;
    double twist = 0;
    double lostInertia = 0;
    for (std::uint32_t i = 0; i < shape.members.size(); ++i) {
        const std::uint32_t index = first + i;
        const WeldCluster::Member& ideal = shape.members[i];
        Member& member = members_[index];
        const Point ownMomentum = ideal.mass * (velocityOf(index) - baseVelocity);
        const Point ownPush = ideal.mass * (linearOf(bodies.kicks[index]) - baseKick);
        const double ownSpin = ideal.inertia * bodies.velocities[index].angular;
        const double ownTwist = ideal.inertia * bodies.kicks[index].angular;
        const double orbit = ideal.mass * dot(member.arm, member.arm);
        momentum += ownMomentum;
        push += ownPush;
        inertia += ideal.inertia + orbit;
        angularMomentum += ownSpin + cross(member.arm, ownMomentum);
        twist += ownTwist + cross(member.arm, ownPush);
        lostInertia +=
            ideal.inertia * (1 - bodies.dampings[index].angular) + orbit * (1 - keptShare);

        const Point impulse = unrotate(cluster.rotation, ownMomentum + substeps * ownPush);
        member.impulse = {impulse.x, impulse.y, ownSpin + substeps * ownTwist};
        bodies.indexOf[ideal.body] = cluster.index;
        bodies.armOf[ideal.body] = convert<float>(member.arm);
    }

    const std::uint32_t index = cluster.index;
    const double inverseMass = 1 / shape.mass;
    bodies.velocities[index] = quadOf(baseVelocity + inverseMass * momentum,
                                      clampTo<double>(angularMomentum / inertia, fastestSpeed));
    bodies.kicks[index] = quadOf(baseKick + inverseMass * push, twist / inertia);
    bodies.dampings[index] = quadOf({keptShare, keptShare}, 1 - lostInertia / inertia);
    bodies.inverseMasses[index] = quadOf({inverseMass, inverseMass}, 1 / inertia);
    bodies.moves[index] = bodies.contactPushes[index] = {};
    cluster.baseVelocity = baseVelocity + substeps * baseKick;
    cluster.startVelocity = {bodies.velocities[index].x, bodies.velocities[index].y};
}

void Clusters::moveMembers(SolverBodies& bodies, const AwakeCluster& cluster) const {
    const BodyQuad move = bodies.moves[cluster.index];
    const BodyQuad velocity = bodies.velocities[cluster.index];
    const Rotation2<double> turn = rotationOfTurn(move.angular);
    // Closing up may also run into a wall.
    const double share = bodies.fractions[cluster.index];
    for (std::uint32_t i = 0; i < cluster.shape->members.size(); ++i) {
        const std::uint32_t index = cluster.firstMember + i;
        const Member& member = members_[index];
        const Triple correction = share * member.correction;
        const Point arm = rotate(turn, member.arm + Point{correction.x, correction.y});
        bodies.moves[index] =
            quadOf(linearOf(move) + (arm - member.arm), move.angular + correction.angular);
        bodies.velocities[index] =
            quadOf(linearOf(velocity) + velocity.angular * leftOf(rotate(turn, member.arm)),
                   velocity.angular);
        bodies.indexOf[bodies.slots[index]] = index;
        bodies.armOf[bodies.slots[index]] = {};
    }
}

}  // namespace pawl

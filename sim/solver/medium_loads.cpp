#include "solver/medium_loads.hpp"

#include "solver/scratch.hpp"

namespace pawl {
namespace {

Point linearPart(const Triple& triple) {
    return {triple.x, triple.y};
}

/// A force and torque at `arm`, about the origin.
Triple loadFrom(Point arm, const Triple& load) {
    return {load.x, load.y, load.angular + cross(arm, linearPart(load))};
}

Triple velocityAtArm(Point arm, const Triple& velocity) {
    return {velocity.x - velocity.angular * arm.y, velocity.y + velocity.angular * arm.x,
            velocity.angular};
}

/// A solver body's mass, or its inertia, in a medium.
struct Heft {
    Heft(float inverse, double needed)
        : own(inverseOrZero<double>(inverse)), solved(inverse > 0 ? maxOf(own, needed) : 0) {}

    [[nodiscard]] double ownShare() const { return solved > 0 ? own / solved : 1; }
    [[nodiscard]] float ratio() const {
        return static_cast<float>(minOf(1 / ownShare(), largestMassRatio));
    }
    /// Mass that it has just taken on must bring no energy with it, so it slows against the medium.
    [[nodiscard]] double slowed(double speed, double drift, float ratioBefore) const {
        if (ratio() <= ratioBefore) return speed;
        return drift + squareRoot(double{ratioBefore} / ratio()) * (speed - drift);
    }
    /// Rewrites one component of a solver body, on which `push` acts in each substep.
    void weigh(SolverBodies& bodies, std::uint32_t index, float BodyQuad::* part, double push,
               double most) const {
        if (solved == 0) return;
        float& kick = bodies.kicks[index].*part;
        kick = static_cast<float>(clampTo(ownShare() * kick + push / solved, 2.0 * fastestSpeed));
        if (solved == own) return;
        float& damping = bodies.dampings[index].*part;
        damping = static_cast<float>(1 - ownShare() * (1 - damping));
        bodies.inverseMasses[index].*part = static_cast<float>(1 / maxOf(own, minOf(solved, most)));
    }

    double own, solved;
};

/// The least mass and inertia from which `resistance` takes no more than all speed in `seconds`.
std::pair<Heft, Heft> heftsAgainst(const Resistance& resistance, const BodyQuad& inverse,
                                   double seconds) {
    const double greatest = (resistance.xx + resistance.yy) / 2 +
                            length(Point{(resistance.xx - resistance.yy) / 2, resistance.xy});
    const double coupled =
        inverse.angular > 0
            ? length(resistance.coupling) *
                  inverseOrZero(squareRoot(maxOf(greatest * resistance.angular, 0.0)))
            : 0;
    const double scale = seconds * (1 + minOf(coupled, 1.0));
    return {{inverse.x, scale * greatest}, {inverse.angular, scale * resistance.angular}};
}

}  // namespace

void Resistance::add(double strength, Point arm, Point direction) {
    const Point scaled = strength * direction;
    const double lever = cross(arm, direction);
    xx += scaled.x * direction.x;
    xy += scaled.x * direction.y;
    yy += scaled.y * direction.y;
    coupling += lever * scaled;
    angular += strength * lever * lever;
}

void Resistance::add(const Resistance& other, Point arm) {
    const Triple bySpin = loadFrom(arm, other.against(velocityAtArm(arm, {0, 0, 1})));
    xx += other.xx;
    xy += other.xy;
    yy += other.yy;
    coupling += linearPart(bySpin);
    angular += bySpin.angular;
}

Triple Resistance::against(const Triple& velocity) const {
    return {xx * velocity.x + xy * velocity.y + coupling.x * velocity.angular,
            xy * velocity.x + yy * velocity.y + coupling.y * velocity.angular,
            dot(coupling, linearPart(velocity)) + angular * velocity.angular};
}

void MediumForces::add(const MediumForces& other, Point arm) {
    atRest += loadFrom(arm, other.atRest);
    resistance.add(other.resistance, arm);
    steepest.add(other.steepest, arm);
    drift += other.drift;
    weight += other.weight;
}

void MediumLoads::add(const MediumLoad& load) {
    if (load.body >= placeOf_.size()) placeOf_.resize(load.body + 1);
    placeOf_[load.body] = static_cast<std::uint32_t>(all_.size());
    bodies_.insert(load.body);
    all_.push_back(load);
}

void MediumLoads::replaceGravity(const ZoneRun& run, float substepSeconds) {
    if (all_.empty()) return;
    const Simulation& sim = run.sim;
    SolverBodies& bodies = sim.scratch->bodies;
    for (const Slot body : run.zone.bodies) {
        if (!has(body) || !sim.isDynamic(body)) continue;
        const Vec2 usual =
            sim.state.bodies[body].gravityScale * (substepSeconds * sim.state.settings().gravity);
        const Vec2 felt = substepSeconds * of(body).gravity;
        BodyQuad& kick = bodies.kicks[bodies.indexOf[body]];
        kick.x = (kick.x - usual.x) + felt.x;
        kick.y = (kick.y - usual.y) + felt.y;
    }
}

void MediumLoads::apply(const ZoneRun& run) {
    if (all_.empty()) return;
    const std::span<const Slot> slots = run.sim.scratch->bodies.slots;
    for (std::uint32_t index = run.zone.firstIndex; index < run.zone.firstClusterIndex; ++index) {
        if (has(slots[index])) applyTo(run.sim, index, slots.subspan(index, 1));
    }
    for (const AwakeCluster& cluster : run.sim.scratch->clusters.of(run.zone)) {
        applyTo(run.sim, cluster.index,
                slots.subspan(cluster.firstMember, cluster.shape->members.size()));
    }
}

void MediumLoads::applyTo(Simulation& sim, std::uint32_t index, std::span<const Slot> members) {
    SolverBodies& bodies = sim.scratch->bodies;
    const auto forEachLoad = [&](auto visit) {
        for (const Slot body : members) {
            if (has(body))
                visit(of(body), members.size() > 1 ? convert<double>(bodies.armOf[body]) : Point{});
        }
    };
    MediumForces total;
    Immersion before;
    Point weightedArm;
    forEachLoad([&](MediumLoad& load, Point arm) {
        load.part = {};
        total.add(load.forces, arm);
        weightedArm += load.forces.weight * arm;
        if (!sim.state.immersions.contains(load.body)) return;
        before.massRatio = maxOf(before.massRatio, sim.state.immersions[load.body].massRatio);
        before.inertiaRatio =
            maxOf(before.inertiaRatio, sim.state.immersions[load.body].inertiaRatio);
    });
    if (!(total.weight > 0) || !bodies.yields(index)) return;

    const double seconds = 1.0 / sim.state.settings().tickRate;
    const auto hefts = heftsAgainst(total.steepest, bodies.inverseMasses[index], seconds);
    const Heft& mass = hefts.first;
    const Heft& inertia = hefts.second;
    BodyQuad& stored = bodies.velocities[index];
    const Triple drift = (1 / total.weight) * total.drift;
    const Triple velocity{mass.slowed(stored.x, drift.x, before.massRatio),
                          mass.slowed(stored.y, drift.y, before.massRatio),
                          inertia.slowed(stored.angular, drift.angular, before.inertiaRatio)};
    const Triple jolt{mass.own * (velocity.x - stored.x), mass.own * (velocity.y - stored.y),
                      inertia.own * (velocity.angular - stored.angular)};
    stored = {static_cast<float>(velocity.x), static_cast<float>(velocity.y),
              static_cast<float>(velocity.angular)};
    const Triple push = (seconds / sim.state.settings().substeps) *
                        (total.atRest - total.resistance.against(velocity));
    mass.weigh(bodies, index, &BodyQuad::x, push.x, ranges::mass.max);
    mass.weigh(bodies, index, &BodyQuad::y, push.y, ranges::mass.max);
    inertia.weigh(bodies, index, &BodyQuad::angular, push.angular, ranges::inertia.max);

    forEachLoad([&](MediumLoad& load, Point arm) {
        load.immersion.massRatio = mass.ratio();
        load.immersion.inertiaRatio = inertia.ratio();
        if (members.size() == 1) return;
        const MediumForces& own = load.forces;
        const double share = own.weight / total.weight;
        const Point lever = arm - (1 / total.weight) * weightedArm;
        const Triple force = own.atRest - own.resistance.against(velocityAtArm(arm, velocity));
        load.part = {seconds * loadFrom(arm, force) + share * loadFrom(lever, jolt), velocity,
                     share * (mass.solved - mass.own), share * (inertia.solved - inertia.own),
                     lever};
    });
}

void MediumLoads::loadMembers(Simulation& sim, const AwakeCluster& cluster) {
    if (all_.empty()) return;
    const BodyQuad& end = sim.scratch->bodies.velocities[cluster.index];
    for (const WeldCluster::Member& member : cluster.shape->members) {
        if (!has(member.body)) continue;
        const MediumLoad::Part& part = of(member.body).part;
        const Triple change = Triple{end.x, end.y, end.angular} - part.velocity;
        const Triple impulse =
            part.impulse -
            loadFrom(part.lever, {part.addedMass * change.x, part.addedMass * change.y,
                                  part.addedInertia * change.angular});
        sim.scratch->clusters.takeImpulse(sim, member.body, linearPart(impulse), impulse.angular,
                                          0);
    }
}

}  // namespace pawl

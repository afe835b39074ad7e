// A rig system's beginning and end: from the state to rows, and back.
#include "joints/kinds.hpp"
#include "solver/direct/rig_system.hpp"
#include "solver/scratch.hpp"

namespace pawl {
namespace {

/// Stands for a body that cannot turn. Any spin that it is given rounds to a float of zero.
constexpr double endlessInertia = 1e100;

}  // namespace

bool RigSystem::plan(const Simulation& sim, SystemPlanner& planner, std::size_t budget) {
    const SolverBodies& bodies = sim.scratch->bodies;
    joints_.resize(jointSlots.size());
    rigContacts_.resize(contacts.size());
    const auto forEachCoupling = [&](auto visit) {
        for (Coupling& joint : joints_) visit(joint);
        for (Coupling& contact : rigContacts_) visit(contact);
    };
    // They hold solver indices until the nodes are numbered.
    for (std::size_t i = 0; i < joints_.size(); ++i) {
        const Joint& joint = sim.state.joints[jointSlots[i]];
        joints_[i].slot = jointSlots[i];
        joints_[i].nodeA =
            jointKind(joint.kind).actsOnA ? bodies.indexOf[joint.bodyA] : staticIndex;
        joints_[i].nodeB = bodies.indexOf[joint.bodyB];
    }
    for (std::size_t i = 0; i < contacts.size(); ++i) {
        rigContacts_[i] = {};
        rigContacts_[i].nodeA = contacts[i].indexA;
        rigContacts_[i].nodeB = contacts[i].indexB;
    }

    std::vector<std::uint32_t>& nodeOf = planner.nodeOf;
    std::vector<std::uint32_t>& indices = planner.indices;
    indices.clear();
    planner.edges.clear();
    const auto number = [&](std::uint32_t index) {
        if (nodeOf[index] == noSlot) {
            nodeOf[index] = static_cast<std::uint32_t>(indices.size());
            indices.push_back(index);
        }
        return nodeOf[index];
    };
    forEachCoupling([&](const Coupling& each) {
        const std::uint32_t a = bodies.yields(each.nodeA) ? number(each.nodeA) : noSlot;
        const std::uint32_t b = bodies.yields(each.nodeB) ? number(each.nodeB) : noSlot;
        if (a != noSlot && b != noSlot) planner.edges.push_back({a, b});
    });

    Elimination& order = problem_.order;
    const auto freeCount = static_cast<std::uint32_t>(indices.size());
    if (!ordered_ || order.size() != freeCount || planner.edges != orderedEdges_) {
        ordered_ = planner.minimumDegree.plan(freeCount, planner.edges, budget, order);
        orderedEdges_ = planner.edges;
    }
    const bool fits = ordered_ && order.work() <= budget;
    if (fits) {
        for (const std::uint32_t index : indices) nodeOf[index] = order.position(nodeOf[index]);
        forEachCoupling([&](Coupling& each) {
            each.nodeA = number(each.nodeA);
            each.nodeB = number(each.nodeB);
            each.entry = order.entryBetween(each.nodeA, each.nodeB);
        });
        nodes_.resize(indices.size());
        for (const std::uint32_t index : indices) nodes_[nodeOf[index]] = {index};
    }
    for (const std::uint32_t index : indices) nodeOf[index] = noSlot;
    return fits;
}

void RigSystem::prepareNodes() {
    problem_.masses.resize(nodes_.size());
    problem_.velocities.resize(nodes_.size());
    totalMass_ = totalInertia_ = 0;
    hasClusters_ = false;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
        Node& node = nodes_[i];
        const BodyQuad& velocity = solver_->velocities[node.index];
        problem_.velocities[i] = {velocity.x, velocity.y, velocity.angular};
        if (i >= problem_.order.size()) continue;
        const BodyQuad& inverse = solver_->inverseMasses[node.index];
        const double mass = 1.0 / inverse.x;
        node.inertia = inverse.angular > 0 ? 1.0 / inverse.angular : endlessInertia;
        problem_.masses[i] = {mass, mass, node.inertia};
        totalMass_ += mass;
        totalInertia_ += inverse.angular > 0 ? node.inertia : 0;
        hasClusters_ = hasClusters_ || solver_->isCluster(node.index);
    }
    moves_.assign(nodes_.size(), {});
    settled_ = problem_.velocities;
}

void RigSystem::prepareContact(const Simulation& sim, const PressingContact& place,
                               RigContact& contact) {
    const Contact& record = sim.state.contacts[place.contact];
    const ContactImpulses& impulses = sim.state.contactImpulses[place.contact];
    const ContactRows<double> rows = contactRows<double>(
        {convert<double>(place.rotationA), convert<double>(place.drift),
         convert<double>(place.fromCenterA), convert<double>(place.fromCenterB), place.turn},
        convert<double>(record.normal), convert<double>(record.offset0), record.separation0,
        convert<double>(record.offset1), record.separation1);
    const double depth = -minOf(rows.first.separation, rows.second.separation);
    const bool anchored = record.color >= colors::firstAnchored;
    const double rate = Timing(sim.state.settings()).contactSoftness(anchored && place.byLoad).rate;
    const double ratio = anchored ? tuning::anchoredContactWeight : tuning::contactWeight;
    double weight = ratio * totalMass_ / maxOf(depth / tuning::stiffContactDepth, 1.0);
    // One that is here for its load keeps the depth at which it came, so that it makes no jolt.
    if (place.byLoad) {
        const double load = maxOf(impulses.normal[0], impulses.normal[1]);
        weight = minOf(load / (rate * tuning::maxIteratedDepth), ratio * totalMass_);
    }
    const auto add = [&](RowLaw law, Point direction, double armA, double armB,
                         float impulse) -> GeneralRow& {
        GeneralRow& row = problem_.generalRows.emplace_back();
        static_cast<Coupling&>(row) = static_cast<const Coupling&>(contact);
        row.law = law;
        row.onA = {-direction.x, -direction.y, -armA};
        row.onB = {direction.x, direction.y, armB};
        row.impulse = impulse;
        return row;
    };

    contact.firstRow = static_cast<std::uint32_t>(problem_.generalRows.size());
    contact.points = record.pointCount;
    contact.friction = record.friction;
    contact.restitution = record.restitution;
    contact.earlierImpact = impulses.impactSpeed;
    for (std::uint32_t i = 0; i < contact.points; ++i) {
        const ContactPointRow<double>& point = i == 0 ? rows.first : rows.second;
        GeneralRow& row =
            add(RowLaw::contact, rows.normal, point.armA, point.armB, impulses.normal[i]);
        row.weight = weight;
        row.value = row.startValue = point.separation;
        row.high = unlimited<double>();
        row.rate = rate;
        contact.lasting[i] = unlimited<double>();
        contact.approach = maxOf(contact.approach, -row.speed(settled_.data()));
    }
    GeneralRow& friction = add(RowLaw::friction, rightOf(rows.normal), rows.frictionArmA,
                               rows.frictionArmB, impulses.friction);
    friction.weight = weight * tuning::frictionWeight / ratio;
    friction.driveSpeed = record.surfaceSpeed;
}

void RigSystem::measureLevers() {
    // A body that hangs by anchors on one side cannot turn without swinging its mass about them,
    // as far as the bodies that hold it stand firm. By node: the sum of the levers weighted by
    // their lengths, the sum of those lengths, and the largest inverse mass that holds one.
    levers_.assign(nodes_.size(), {});
    const auto add = [&](std::uint32_t node, Point lever, std::uint32_t holder) {
        const double size = length(lever);
        auto& [x, y, sizes, yield] = levers_[node];
        x += size * lever.x;
        y += size * lever.y;
        sizes += size;
        // A free holder also turns, which makes it up to four times as easy to move.
        if (size > 0)
            yield = maxOf<double>(yield, 4 * solver_->inverseMasses[nodes_[holder].index].x);
    };
    const auto addEnds = [&](const auto& joint) {
        add(joint.nodeA, joint.start.leverA, joint.nodeB);
        add(joint.nodeB, joint.start.leverB, joint.nodeA);
    };
    for (const Pin& pin : problem_.pins) addEnds(pin);
    for (const NonlinearJoint& joint : nonlinear_) addEnds(joint);
    for (std::size_t i = 0; i < problem_.order.size(); ++i) {
        const auto [x, y, sizes, yield] = levers_[i];
        const double ease = solver_->inverseMasses[nodes_[i].index].x + yield;
        nodes_[i].leverInertia = (x * x + y * y) * inverseOrZero(sizes * sizes * ease);
    }
}

void RigSystem::weighRows() {
    const auto inverseMassOf = [&](std::uint32_t node) {
        const BodyQuad& inverse = solver_->inverseMasses[nodes_[node].index];
        return Triple{inverse.x, inverse.y, inverse.angular};
    };
    // A row that nothing can move, such as a lock on a fixed rotation, carries nothing.
    const auto resolvable = [](double weight, double inverseMass) {
        if (weight * inverseMass > tuning::maxWeightRatio)
            return tuning::maxWeightRatio / inverseMass;
        return inverseMass > 0 ? weight : 0;
    };
    for (Pin& pin : problem_.pins) {
        const Triple a = inverseMassOf(pin.nodeA);
        const Triple b = inverseMassOf(pin.nodeB);
        pin.weight = resolvable(tuning::rigidWeight * totalMass_,
                                a.x + b.x + a.angular * dot(pin.leverA, pin.leverA) +
                                    b.angular * dot(pin.leverB, pin.leverB));
    }
    hasDampers_ = false;
    problem_.forEachRow([&](auto& row) {
        const Triple onA = row.gradientA();
        const Triple onB = row.gradientB();
        const Triple ease =
            inverseMassOf(row.nodeA) * onA * onA + inverseMassOf(row.nodeB) * onB * onB;
        const double linearEase = ease.x + ease.y;
        row.inverseMass = linearEase + ease.angular;
        if (row.isOfContact()) {
            row.weight = resolvable(row.weight, row.inverseMass);
            return;
        }
        double weight = minOf(
            row.weight, tuning::rigidWeight * (totalMass_ + (linearEase > 0 ? 0 : totalInertia_)));
        if (row.law == RowLaw::motor) weight = minOf(weight, row.high / tuning::minMotorSpeedRange);
        row.weight = resolvable(weight, row.inverseMass);
        hasDampers_ = hasDampers_ || row.law == RowLaw::damper;
        // The welds of a cluster already hold whatever a row between two of its members would.
        const Triple net = onA + onB;
        const bool idle = row.nodeA == row.nodeB && row.isRigid() &&
                          dot(inverseMassOf(row.nodeA) * net, net) < 1e-9 * row.inverseMass;
        if (idle) row.weight = 0;
    });
    boundFriction();
    problem_.forEachRow([](BoundedRow& row) {
        // The stored impulse of a row at its budget has been rounded to a float.
        row.classify(row.impulse * (1 + 1e-6));
        row.impulse = row.weight > 0 ? clampBetween(row.impulse, row.low, row.high) : 0;
    });
}

std::uint64_t RigSystem::allowedBlocks(const Simulation& sim) const {
    std::uint64_t blocks = 0;
    for (const Slot slot : jointSlots) {
        const Joint& joint = sim.state.joints[slot];
        const auto allowanceOf = [&](Slot body) {
            const Slot account = sim.cache.game.accounts[body];
            return account == noSlot ? 0 : 1 + sim.meter.accounts()[account].blocksPerJoint;
        };
        const std::uint64_t allowance =
            std::max(allowanceOf(joint.bodyA), allowanceOf(joint.bodyB));
        if (allowance == 0) return UINT64_MAX;
        blocks += allowance;
    }
    return jointSlots.empty() ? UINT64_MAX : blocks;
}

void RigSystem::prepare(Simulation& sim) {
    problem_.counts = {};
    problem_.mostBlocks = allowedBlocks(sim);
    solver_ = &sim.scratch->bodies;
    substepSeconds_ = Timing(sim.state.settings()).substepSeconds;
    bounceSpeed_ = sim.state.settings().bounceSpeed;
    problem_.exact = exact;
    problem_.pins.clear();
    problem_.angularRows.clear();
    problem_.generalRows.clear();
    nonlinear_.clear();
    prepareNodes();
    for (RigJoint& joint : joints_) {
        declareRows(sim, substepSeconds_, joint, problem_, nonlinear_);
        joint.totals = {};
    }
    for (std::size_t i = 0; i < contacts.size(); ++i)
        prepareContact(sim, contacts[i], rigContacts_[i]);
    weighRows();
    widestGap_ = worstValue();
    measureLevers();
    measureTension();
    stabilize(false);
}

void RigSystem::store(Simulation& sim) {
    const LoadRecorder recorder{Timing(sim.state.settings())};
    Clusters& clusters = sim.scratch->clusters;
    for (const RigJoint& joint : joints_) {
        JointLoad& load = sim.state.jointLoads.marked(joint.slot);
        load.rowImpulses = {};
        load.handoverTicks = longestHandover;
        for (const Pin& pin : joint.pins.of(problem_.pins)) {
            load.rowImpulses[joint.pinIndex] = storableImpulse(pin.impulse.x);
            load.rowImpulses[joint.pinIndex + 1] = storableImpulse(pin.impulse.y);
        }
        const auto keep = [&](const BoundedRow& row) {
            if (row.law != RowLaw::damper)
                load.rowImpulses[row.index] = storableImpulse(row.impulse);
        };
        for (const BoundedRow& row : joint.angularRows.of(problem_.angularRows)) keep(row);
        for (const BoundedRow& row : joint.generalRows.of(problem_.generalRows)) keep(row);
        const LoadTotals<double>& totals = joint.totals;
        recorder.record(
            load, storableImpulse(totals.force), storableImpulse(totals.torque),
            {storableImpulse(totals.onB.linear.x), storableImpulse(totals.onB.linear.y)},
            solver_->inverseMasses[nodes_[joint.nodeA].index].x +
                solver_->inverseMasses[nodes_[joint.nodeB].index].x);
        if (hasClusters_) clusters.takeJointImpulses(sim, joint.slot, totals, false);
    }
    for (std::size_t i = 0; i < contacts.size(); ++i) {
        const RigContact& contact = rigContacts_[i];
        const GeneralRow* rows = &problem_.generalRows[contact.firstRow];
        ContactImpulses& impulses = sim.state.contactImpulses.marked(contacts[i].contact);
        // An impact is no load for the next step to start from, so only what has lasted is kept.
        const double grip = contact.friction * (contact.lasting[0] + contact.lasting[1]);
        impulses = {{storableImpulse(contact.lasting[0]), storableImpulse(contact.lasting[1])},
                    storableImpulse(clampTo(rows[contact.points].impulse, grip)),
                    contact.pushed && contact.approach > contact.earlierImpact
                        ? storableImpulse(contact.approach)
                        : 0};
        if (hasClusters_) {
            clusters.takeContactImpulse(
                sim, contacts[i],
                {{storableImpulse(contact.onB.x), storableImpulse(contact.onB.y)},
                 storableImpulse(contact.onA.angular),
                 storableImpulse(contact.onB.angular)});
        }
    }
}

}  // namespace pawl

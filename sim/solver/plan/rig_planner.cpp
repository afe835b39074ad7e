#include "solver/plan/rig_planner.hpp"

#include "joints/kinds.hpp"
#include "solver/constants.hpp"
#include "solver/welds/weld_cluster.hpp"

namespace pawl {
namespace {

/// The joint's dynamic bodies, or noSlot in their places.
std::array<Slot, 2> movedBy(const Simulation& sim, const Joint& joint) {
    const JointKind& kind = jointKind(joint.kind);
    if (kind.rowCount == 0) return {noSlot, noSlot};
    return {kind.actsOnA && sim.isDynamic(joint.bodyA) ? joint.bodyA : noSlot,
            sim.isDynamic(joint.bodyB) ? joint.bodyB : noSlot};
}

/// A body that cannot turn would take a torque from nowhere, so its welds stay rows.
bool mergesBodies(const Simulation& sim, const Joint& joint) {
    return joint.kind == kindOf(JointType::weld) && holdsRigidly(joint) &&
           sim.cache.bulks[joint.bodyA].inverseInertia > 0 &&
           sim.cache.bulks[joint.bodyB].inverseInertia > 0;
}

bool hasLongLever(const Simulation& sim, Slot body, Point anchor) {
    if (body == noSlot) return false;
    const Bulk& bulk = sim.cache.bulks[body];
    const Point lever = anchor - convert<double>(bulk.localCenter);
    const RigCache& plan = sim.cache.rigs;
    const Slot root = plan.bodies[body].cluster;
    if (root == noSlot)
        return bulk.mass * bulk.inverseInertia * dot(lever, lever) > tuning::maxLightLeverage;
    const WeldCluster& cluster = *plan.clusters[root];
    const double reach = length(cluster.members[cluster.numberOf(body)].center) + length(lever);
    return cluster.mass * reach * reach > tuning::maxLightLeverage * cluster.inertia;
}

}  // namespace

struct RigPlanner::Survey {
    Rig rig;
    std::uint32_t nodes = 0;
    float lightest = infinity;
    /// It has a joint that iteration holds poorly even in a small tree.
    bool demanding = false;
    bool sprungCluster = false;
};

template <class Follows>
void RigPlanner::collect(const Simulation& sim, Slot first, Follows follows) {
    bodies_.assign(1, first);
    joints_.clear();
    nodeOf_[first] = 0;
    for (std::size_t next = 0; next < bodies_.size(); ++next) {
        const Slot body = bodies_[next];
        sim.cache.jointsOf.forEach(body, [&](Slot slot) {
            const Joint& joint = sim.state.joints[slot];
            const auto [a, b] = movedBy(sim, joint);
            if ((a != body && b != body) || !follows(joint)) return;
            const Slot other = a == body ? b : a;
            // noSlot is the largest slot, so each joint is listed from just one of its bodies.
            if (body < other) joints_.push_back(slot);
            if (other == noSlot || nodeOf_[other] != noSlot) return;
            nodeOf_[other] = 0;
            bodies_.push_back(other);
        });
    }
    std::sort(bodies_.begin(), bodies_.end());
    std::sort(joints_.begin(), joints_.end());
}

void RigPlanner::planCluster(Simulation& sim, Slot body) {
    RigCache& plan = sim.cache.rigs;
    collect(sim, body, [&](const Joint& joint) { return mergesBodies(sim, joint); });
    const Slot root = joints_.empty() ? noSlot : bodies_[0];
    for (std::uint32_t number = 0; number < bodies_.size(); ++number) {
        const Slot member = bodies_[number];
        plan.forgetCluster(member);
        plan.staleClusters.erase(member);
        plan.bodies.edit(member).cluster = root;
        nodeOf_[member] = number;
    }
    if (root != noSlot)
        plan.clusters.reach(root) = makeWeldCluster(sim, bodies_, joints_, nodeOf_, minimumDegree_);
    for (const Slot member : bodies_) nodeOf_[member] = noSlot;
}

void RigPlanner::numberNodes(const Simulation& sim, Survey& survey) {
    const RigCache& plan = sim.cache.rigs;
    for (const Slot body : bodies_) {
        const Slot root = plan.bodies[body].cluster;
        if (root != noSlot && root != body) {
            nodeOf_[body] = nodeOf_[root];
            continue;
        }
        nodeOf_[body] = survey.nodes++;
        const float mass = root == noSlot ? sim.cache.bulks[body].mass
                                          : static_cast<float>(plan.clusters[root]->mass);
        survey.lightest = minOf(survey.lightest, mass);
        survey.rig.heaviest = maxOf(survey.rig.heaviest, mass);
    }
}

std::uint8_t RigPlanner::takeColor(JointKindIndex kind, std::uint32_t a, std::uint32_t b) {
    std::uint16_t& takenA = colors_[a * jointKindCount() + kind];
    std::uint16_t& takenB = colors_[b * jointKindCount() + kind];
    const int color = __builtin_ctz(~unsigned{takenA} & ~unsigned{takenB});
    if (color + 1 < RigCache::colorCount) {
        takenA |= static_cast<std::uint16_t>(1U << color);
        takenB |= static_cast<std::uint16_t>(1U << color);
    }
    return static_cast<std::uint8_t>(color);
}

void RigPlanner::placeJoint(Simulation& sim, Slot slot, Survey& survey) {
    const Joint& joint = sim.state.joints[slot];
    RigCache::JointPlace& place = sim.cache.rigs.joints.edit(slot);
    survey.rig.exact = survey.rig.exact || joint.tuning.solver == SolverChoice::exact;
    survey.rig.cheap = survey.rig.cheap || joint.tuning.solver == SolverChoice::cheap;
    if (mergesBodies(sim, joint)) {
        place = {.welds = true};
        return;
    }
    const auto [a, b] = movedBy(sim, joint);
    const bool both = a != noSlot && b != noSlot;
    const std::uint32_t nodeA = nodeOf_[a != noSlot ? a : b];
    const std::uint32_t nodeB = nodeOf_[b != noSlot ? b : a];
    place = {.rig = bodies_[0],
             .color = takeColor(joint.kind, nodeA, nodeB),
             .kind = static_cast<std::uint8_t>(joint.kind),
             .internal = both && nodeA == nodeB};
    ++jointsAt_[nodeA];
    if (nodeB != nodeA) ++jointsAt_[nodeB];
    // Only the direct solver can size a spring by one member of a cluster.
    const auto isMember = [&](Slot body) {
        return body != noSlot && sim.cache.rigs.bodies[body].cluster != noSlot;
    };
    survey.sprungCluster =
        survey.sprungCluster || (hasSpring(joint.tuning) && (isMember(a) || isMember(b)));
    if (both) edges_.push_back({nodeA, nodeB});
    const JointKind& kind = jointKind(joint.kind);
    survey.rig.anchored = survey.rig.anchored || !both || kind.grounded;
    survey.demanding = survey.demanding || !kind.iteratesWell || hasLivelySpring(joint.tuning) ||
                       hasLongLever(sim, a, joint.tuning.anchorA) ||
                       hasLongLever(sim, b, joint.tuning.anchorB);
}

// Each round cuts off all the leaves, so the rounds that a tree lasts are its radius.
bool RigPlanner::isShallowTree(std::uint32_t nodeCount) {
    if (edges_.size() >= nodeCount || edges_.size() > tuning::maxLightJoints) return false;
    std::array<GraphEdge, tuning::maxLightJoints> left{};
    auto* end = std::copy(edges_.begin(), edges_.end(), left.data());
    for (std::size_t round = 0; round < tuning::maxLightRadius; ++round) {
        degrees_.assign(nodeCount, 0);
        std::for_each(left.data(), end,
                      [&](GraphEdge edge) { ++degrees_[edge.a], ++degrees_[edge.b]; });
        if (*std::max_element(degrees_.begin(), degrees_.end()) > tuning::maxLightDegree)
            return false;
        end = std::remove_if(left.data(), end, [&](GraphEdge edge) {
            return degrees_[edge.a] == 1 || degrees_[edge.b] == 1;
        });
    }
    return end == left.data();
}

void RigPlanner::chooseMethod(Survey& survey) {
    Rig& rig = survey.rig;
    rig.cheap = rig.cheap && !rig.exact;
    const bool even = rig.heaviest <= tuning::maxLightMassRatio * survey.lightest;
    rig.light = !rig.anchored && !survey.demanding && even && isShallowTree(survey.nodes);
    const std::size_t joints = edges_.size();
    const bool tree = joints < survey.nodes;
    const std::size_t budget = tuning::largestFill.of(joints);
    const bool ordered = !rig.cheap && !tree;
    const bool fits = !ordered || minimumDegree_.plan(survey.nodes, edges_, budget, order_);
    rig.size = static_cast<std::uint32_t>(bodies_.size() + joints_.size());
    if (ordered) rig.plannedBlocks = static_cast<std::uint32_t>(fits ? order_.work() : budget);
    if (rig.cheap || !fits) {
        rig.method = RigMethod::iterated;
    } else {
        const bool evenMesh =
            !tree && order_.work() > tuning::sparseFill.of(joints) && even &&
            *std::max_element(jointsAt_.begin(), jointsAt_.end()) <= tuning::maxLightDegree;
        rig.method = (rig.light || evenMesh) && !rig.exact && !survey.sprungCluster
                         ? RigMethod::byNeed
                         : RigMethod::direct;
    }
}

void RigPlanner::markSupports(RigCache& plan) const {
    for (const Slot body : bodies_) {
        if (plan.bodies[body].cluster != body) continue;
        for (const WeldCluster::Weld& support : plan.clusters[body]->supports)
            plan.joints.edit(support.joint).supports = true;
    }
}

// Many joints that each correct one light body in turn chase each other round it, and with their
// warm start that grows. Each then counts on only its share of the body's mass (Tonge et al. 2012).
void RigPlanner::relaxHubs(Simulation& sim) const {
    for (const Slot slot : joints_) {
        const std::array<Slot, 2> ends = movedBy(sim, sim.state.joints[slot]);
        float crowding = 1;
        for (const Slot body : ends) {
            if (body == noSlot) continue;
            crowding = maxOf(crowding, static_cast<float>(jointsAt_[nodeOf_[body]]) /
                                           tuning::maxUnrelaxedDegree);
        }
        sim.cache.rigs.joints.edit(slot).relaxation =
            static_cast<std::uint8_t>(maxOf(255 / crowding, 1.0F));
    }
}

void RigPlanner::planRig(Simulation& sim, Slot body) {
    RigCache& plan = sim.cache.rigs;
    collect(sim, body, [](const Joint& /*joint*/) { return true; });
    Survey survey;
    numberNodes(sim, survey);
    edges_.clear();
    jointsAt_.assign(survey.nodes, 0);
    colors_.assign(survey.nodes * jointKindCount(), 0);
    for (const Slot joint : joints_) placeJoint(sim, joint, survey);
    if (!joints_.empty()) {
        chooseMethod(survey);
        markSupports(plan);
        if (survey.rig.method != RigMethod::direct) relaxHubs(sim);
        plan.rigs.reach(bodies_[0]) = survey.rig;
    }
    for (const Slot each : bodies_) {
        plan.bodies.edit(each).rig = joints_.empty() ? noSlot : bodies_[0];
        plan.staleRigs.erase(each);
        nodeOf_[each] = noSlot;
    }
}

void RigPlanner::update(Simulation& sim) {
    RigCache& plan = sim.cache.rigs;
    nodeOf_.resize(plan.bodies.size(), noSlot);
    const auto forEachAwake = [&](const SlotSet& stale, auto planAround) {
        stale_.clear();
        stale.forEachAlsoIn(sim.cache.awakeBodies, [&](Slot body) { stale_.push_back(body); });
        for (const Slot body : stale_) {
            if (stale.contains(body)) (this->*planAround)(sim, body);
        }
    };
    forEachAwake(plan.staleClusters, &RigPlanner::planCluster);
    forEachAwake(plan.staleRigs, &RigPlanner::planRig);
}

}  // namespace pawl

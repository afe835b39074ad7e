#include "solver/welds/weld_cluster.hpp"

#include <numeric>

#include "math/trig.hpp"
#include "solver/constants.hpp"

namespace pawl {
namespace {

class ClusterMaker {
public:
    ClusterMaker(const Memory& world, WeldCluster& cluster) : world_(world), cluster_(cluster) {}

    void list(std::span<const Slot> bodies, std::span<const Slot> welds,
              std::span<const std::uint32_t> numberOf) {
        cluster_.members.reserve(bodies.size());
        for (const Slot body : bodies) {
            const Bulk& bulk = world_.cache.bulks[body];
            cluster_.members.push_back({body, noSlot, {}, 0, bulk.mass, bulk.inertia});
        }
        welds_.reserve(welds.size());
        firstEnd_.assign(bodies.size() + 1, 0);
        for (const Slot slot : welds) {
            const Joint& joint = world_.state.joints[slot];
            welds_.push_back({slot, numberOf[joint.bodyA], numberOf[joint.bodyB], false, {}, {}});
            ++firstEnd_[welds_.back().a];
            ++firstEnd_[welds_.back().b];
        }
        degrees_ = firstEnd_;
        std::partial_sum(firstEnd_.begin(), firstEnd_.end(), firstEnd_.begin());
        ends_.resize(2 * welds.size());
        for (auto weld = static_cast<std::uint32_t>(welds_.size()); weld-- > 0;) {
            ends_[--firstEnd_[welds_[weld].a]] = weld;
            ends_[--firstEnd_[welds_[weld].b]] = weld;
        }
    }

    /// Places the members along a breadth-first spanning tree. A weld outside it that contradicts
    /// the others stays open.
    void layOut() {
        std::vector<WeldCluster::Member>& members = cluster_.members;
        rotations_.resize(members.size());
        parentWelds_.assign(members.size(), noSlot);
        reached_.assign(1, 0);
        for (std::size_t next = 0; next < reached_.size(); ++next) {
            const std::uint32_t parent = reached_[next];
            for (std::uint32_t end = firstEnd_[parent]; end < firstEnd_[parent + 1]; ++end) {
                const WeldCluster::Weld& weld = welds_[ends_[end]];
                const std::uint32_t child = weld.a + weld.b - parent;
                if (child == 0 || parentWelds_[child] != noSlot) continue;
                parentWelds_[child] = ends_[end];
                reached_.push_back(child);
                const double turn = world_.state.joints[weld.joint].tuning.referenceAngle;
                members[child].angle =
                    clampTo(members[parent].angle + (child == weld.b ? turn : -turn),
                            2 * ranges::angle.max);
                rotations_[child] = rotationOf(members[child].angle);
                members[child].center =
                    members[parent].center + leverOf(weld, parent) - leverOf(weld, child);
            }
        }

        Point moment;
        for (const WeldCluster::Member& member : members) {
            cluster_.mass += member.mass;
            moment += member.mass * member.center;
        }
        for (WeldCluster::Member& member : members) {
            member.center -= (1 / cluster_.mass) * moment;
            cluster_.inertia += member.inertia + member.mass * dot(member.center, member.center);
        }
        for (WeldCluster::Weld& weld : welds_) {
            weld.leverB = leverOf(weld, weld.b);
            weld.leverA = members[weld.b].center + weld.leverB - members[weld.a].center;
        }
    }

    void divideWelds(MinimumDegree& minimumDegree) {
        findSupports();
        takeBranches(false);
        const bool determinate =
            cluster_.branches.size() == welds_.size() && cluster_.supports.empty();
        if (determinate || factorLoops(minimumDegree)) return;
        cluster_.supports.clear();
        takeBranches(true);
        for (const WeldCluster::Weld& weld : welds_) {
            if (weld.joint != noSlot) cluster_.spares.push_back(weld.joint);
        }
    }

private:
    [[nodiscard]] Point leverOf(const WeldCluster::Weld& weld, std::uint32_t member) const {
        const JointTuning& tuning = world_.state.joints[weld.joint].tuning;
        const Vec2 center = world_.cache.bulks[cluster_.members[member].body].localCenter;
        return rotate(rotations_[member], (member == weld.b ? tuning.anchorB : tuning.anchorA) -
                                              convert<double>(center));
    }

    void findSupports() {
        std::vector<WeldCluster::Weld>& supports = cluster_.supports;
        for (std::uint32_t member = 0; member < cluster_.members.size(); ++member) {
            const Slot body = cluster_.members[member].body;
            world_.cache.jointsOf.forEach(body, [&](Slot slot) {
                const Joint& joint = world_.state.joints[slot];
                if (!world_.state.bodies[joint.other(body)].isStatic() || !holdsRigidly(joint))
                    return;
                const bool isB = joint.bodyB == body;
                WeldCluster::Weld support{slot, member, isB ? member : noSlot, isB, {}, {}};
                support.leverB = leverOf(support, member);
                support.b = member;
                if (joint.kind == kindOf(JointType::weld))
                    support.turnStiffness = turnStiffnessOf(support);
                supports.push_back(support);
            });
        }
        std::sort(supports.begin(), supports.end(),
                  [](const auto& a, const auto& b) { return a.joint < b.joint; });
        const auto placeOf = [&](const WeldCluster::Weld& each) {
            return cluster_.members[each.b].center + each.leverB;
        };
        const auto stopsTurning = [&](const WeldCluster::Weld& each) {
            return each.turnStiffness > 0 ||
                   length(placeOf(each) - placeOf(supports[0])) > speculativeDistance;
        };
        if (supports.size() < 2 || std::none_of(supports.begin(), supports.end(), stopsTurning))
            supports.clear();
        for (const WeldCluster::Weld& support : supports) ++degrees_[support.b];
    }

    /// Takes the welds that leaves hang by, or else all that are left of the spanning tree.
    void takeBranches(bool wholeTree) {
        for (std::size_t i = reached_.size(); i-- > 1;) {
            const std::uint32_t child = reached_[i];
            WeldCluster::Weld& weld = welds_[parentWelds_[child]];
            if (weld.joint == noSlot || (degrees_[child] > 1 && !wholeTree)) continue;
            weld.holdsB = weld.b == child;
            cluster_.branches.push_back(weld);
            weld.joint = noSlot;
            --degrees_[weld.a];
            --degrees_[weld.b];
        }
    }

    /// A weld is taken to be as wide as its bodies, so a deep beam carries a bending moment as
    /// tension and compression, as a real one does.
    [[nodiscard]] double turnStiffnessOf(const WeldCluster::Weld& weld) const {
        const WeldCluster::Member& a = cluster_.members[weld.a];
        const WeldCluster::Member& b = cluster_.members[weld.b];
        const double levers = dot(weld.leverA, weld.leverA) + dot(weld.leverB, weld.leverB);
        return maxOf(minOf(a.inertia / a.mass, b.inertia / b.mass),
                     tuning::minWeldTurnStiffness * levers);
    }

    bool factorLoops(MinimumDegree& minimumDegree) {
        std::vector<WeldCluster::Member>& members = cluster_.members;
        std::vector<std::uint32_t> nodeOf(members.size(), noSlot);
        std::uint32_t nodes = 0;
        for (std::size_t i = 0; i < members.size(); ++i) {
            if (degrees_[i] > 0) nodeOf[i] = nodes++;
        }
        std::vector<GraphEdge> edges;
        for (const WeldCluster::Weld& weld : welds_) {
            if (weld.joint != noSlot) edges.push_back({nodeOf[weld.a], nodeOf[weld.b]});
        }
        Elimination order;
        cluster_.plannedBlocks = tuning::clusterFill.of(edges.size());
        if (!minimumDegree.plan(nodes, edges, cluster_.plannedBlocks, order)) return false;
        cluster_.plannedBlocks = order.work();
        for (std::size_t i = 0; i < members.size(); ++i) {
            if (nodeOf[i] != noSlot) members[i].place = order.position(nodeOf[i]);
        }

        // Without supports the loads balance, so holding the last node still changes none of them.
        constexpr double leastPivot = 1e-30;
        std::vector<Triple> grounding(nodes + 1, {leastPivot, leastPivot, leastPivot});
        if (cluster_.supports.empty()) grounding[nodes - 1] = {1, 1, 1};
        cluster_.factor.reset(order, grounding);
        for (const WeldCluster::Weld& support : cluster_.supports) {
            const Coupling at{nodes, members[support.b].place, order.spareEntry()};
            cluster_.factor.addPin(at, tuning::supportStiffness, {}, support.leverB);
            cluster_.factor.add(at, tuning::supportStiffness * support.turnStiffness, 0.0, 1.0);
        }
        cluster_.loops.reserve(edges.size());
        for (WeldCluster::Weld weld : welds_) {
            if (weld.joint == noSlot) continue;
            weld.turnStiffness = turnStiffnessOf(weld);
            const std::uint32_t a = members[weld.a].place;
            const std::uint32_t b = members[weld.b].place;
            const Coupling at{a, b, order.entryBetween(a, b)};
            cluster_.factor.addPin(at, 1, weld.leverA, weld.leverB);
            cluster_.factor.add(at, weld.turnStiffness, -1.0, 1.0);
            cluster_.loops.push_back(weld);
        }
        cluster_.factor.factor(order, grounding);
        order.dropUpdates();
        cluster_.order = std::move(order);
        return true;
    }

    const Memory& world_;
    WeldCluster& cluster_;
    /// One that has been taken as a branch has no joint.
    std::vector<WeldCluster::Weld> welds_;
    /// Each member's welds: a run of `ends_`.
    std::vector<std::uint32_t> firstEnd_, ends_;
    // By member.
    std::vector<std::uint32_t> degrees_, parentWelds_;
    std::vector<Rotation2<double>> rotations_;
    /// The members in the order of the search.
    std::vector<std::uint32_t> reached_;
};

}  // namespace

bool holdsRigidly(const Joint& joint) {
    const JointTuning& tuning = joint.tuning;
    if (joint.kind == kindOf(JointType::weld))
        return tuning.linearSpringHertz == 0 && tuning.angularSpringHertz == 0;
    return joint.kind == kindOf(JointType::revolute) && tuning.constraintHertz == 0 &&
           !tuning.enableMotor && !tuning.enableLimit && !tuning.enableSpring;
}

std::uint32_t WeldCluster::numberOf(Slot body) const {
    const auto found = std::partition_point(
        members.begin(), members.end(), [body](const Member& each) { return each.body < body; });
    return static_cast<std::uint32_t>(found - members.begin());
}

std::shared_ptr<const WeldCluster> makeWeldCluster(const Memory& world,
                                                   std::span<const Slot> bodies,
                                                   std::span<const Slot> welds,
                                                   std::span<const std::uint32_t> numberOf,
                                                   MinimumDegree& minimumDegree) {
    const auto cluster = std::make_shared<WeldCluster>();
    ClusterMaker maker(world, *cluster);
    maker.list(bodies, welds, numberOf);
    maker.layOut();
    maker.divideWelds(minimumDegree);
    return cluster;
}

}  // namespace pawl

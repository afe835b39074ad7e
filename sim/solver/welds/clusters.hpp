// The awake clusters through one step. Each has a solver index of its own, which its members'
// joints and contacts act on. Afterwards it moves its members, and works out what its welds
// carried.
#pragma once

#include "solver/joint_loads.hpp"
#include "solver/welds/floor_loads.hpp"
#include "solver/welds/weld_cluster.hpp"
#include "solver/zones.hpp"

namespace pawl {

struct SolverBodies;

struct AwakeCluster {
    const WeldCluster* shape = nullptr;
    std::uint32_t index = 0;
    /// The solver index of its first member. The others follow.
    std::uint32_t firstMember = 0;
    /// From its own frame to the world, as the step begins.
    Rotation2<double> rotation;
    Vec2 startVelocity;
    /// The velocity, with the step's kicks, that its members' impulses are counted from.
    Point baseVelocity;
};

class Clusters {
public:
    void clear() { all_.clear(); }
    void add(const AwakeCluster& cluster) { all_.push_back(cluster); }
    [[nodiscard]] std::size_t size() const { return all_.size(); }
    /// Call it once all are added, with the number of solver indices.
    void reserveMembers(std::size_t indices) {
        if (all_.empty()) return;
        members_.resize(indices);
        if (footings_.size() < all_.size()) footings_.resize(all_.size());
    }
    [[nodiscard]] std::span<AwakeCluster> all() { return all_; }
    [[nodiscard]] std::span<AwakeCluster> of(const Zone& zone) {
        return all().subspan(zone.firstCluster, zone.firstMemberIndex - zone.firstClusterIndex);
    }

    // clusters.cpp
    /// Makes one solver body of the members, which have been packed as if they were alone.
    void merge(Simulation& sim, AwakeCluster& cluster);
    /// Gives the members the cluster's move and velocity.
    void moveMembers(SolverBodies& bodies, const AwakeCluster& cluster) const;

    // weld_loads.cpp
    /// These note what acted on members over the step. Moments are about the solver's bodies,
    /// as they lay before each substep's move, or after it.
    void takeJointImpulses(const Simulation& sim, Slot joint, const LoadTotals<double>& totals,
                           bool afterMoves);
    void takeContactImpulse(const Simulation& sim, const ContactPlace& place,
                            const ContactTotals& totals);
    /// `turnShare` says how far through the cluster's turn the impulse acted.
    void takeImpulse(const Simulation& sim, Slot body, Point linear, double moment,
                     double turnShare);
    void recordLoads(Simulation& sim, const AwakeCluster& cluster, std::vector<Triple>& buffer);

private:
    struct Member {
        /// From the cluster's centre, as the step begins.
        Point arm;
        /// This step's part of the way to where its welds put it.
        Triple correction;
        /// What has acted on it apart from its welds, in the cluster's frame, about its own centre.
        Triple impulse;
    };

    /// Turns what has acted on each member into what its welds must give it.
    void findDemands(const Simulation& sim, const AwakeCluster& cluster);
    void fitShape(const Simulation& sim, AwakeCluster& cluster);

    std::vector<AwakeCluster> all_;
    /// By solver index.
    std::vector<Member> members_;
    /// By cluster. Each is empty between steps.
    std::vector<std::vector<Footing>> footings_;
};

}  // namespace pawl

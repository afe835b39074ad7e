// Plans the awake rigs that edits have touched, at the cost of those rigs alone.
#pragma once

#include "simulation.hpp"
#include "solver/direct/elimination.hpp"

namespace pawl {

/// An object only so that its buffers are used again.
class RigPlanner {
public:
    void update(Simulation& sim);

private:
    struct Survey;

    /// Lists the bodies and joints that `first` reaches by the joints that `follows` accepts, each
    /// in ascending order.
    template <class Follows>
    void collect(const Simulation& sim, Slot first, Follows follows);
    void planCluster(Simulation& sim, Slot body);
    void planRig(Simulation& sim, Slot body);
    void numberNodes(const Simulation& sim, Survey& survey);
    void placeJoint(Simulation& sim, Slot slot, Survey& survey);
    [[nodiscard]] std::uint8_t takeColor(JointKindIndex kind, std::uint32_t a, std::uint32_t b);
    [[nodiscard]] bool isShallowTree(std::uint32_t nodeCount);
    void chooseMethod(Survey& survey);
    void markSupports(RigCache& plan) const;
    void relaxHubs(Simulation& sim) const;

    std::vector<Slot> stale_, bodies_, joints_;
    /// By body. All are noSlot between plans. A cluster's members share a node.
    std::vector<std::uint32_t> nodeOf_;
    std::vector<GraphEdge> edges_;
    /// By node and kind, a bit for each colour.
    std::vector<std::uint16_t> colors_;
    std::vector<std::uint32_t> jointsAt_, degrees_;
    MinimumDegree minimumDegree_;
    Elimination order_;
};

}  // namespace pawl

// Bodies that rigid welds tie together, which are stepped as one body. All here comes from the
// welds' definitions and not from present poses, so a cache that is rebuilt has the same bits.
#pragma once

#include "simulation.hpp"
#include "solver/direct/block_factor.hpp"

namespace pawl {

struct WeldCluster {
    struct Member {
        Slot body = noSlot;
        /// Its place in the factor, or noSlot if no loop of welds runs through it.
        std::uint32_t place = noSlot;
        /// Where the welds put its centre of mass, from the cluster's, and how they turn it.
        Point center;
        double angle = 0;
        double mass = 0;
        double inertia = 0;
    };
    struct Weld {
        Slot joint = noSlot;
        /// Its members' numbers.
        std::uint32_t a = 0, b = 0;
        /// On a branch: B is the side that hangs by it.
        bool holdsB = false;
        /// From each member's centre to B's anchor.
        Point leverA, leverB;
        /// In a loop: its stiffness against turning, where that against moving is 1.
        double turnStiffness = 0;
    };

    /// In the order of their slots.
    std::vector<Member> members;
    double mass = 0;
    double inertia = 0;

    /// Each of these welds alone holds some members, and carries just their load. Outermost first.
    std::vector<Weld> branches;
    /// These share their loads, as equal stiff springs would. The factor is of their stiffness.
    std::vector<Weld> loops;
    /// Rigid joints to static bodies, where there are more than it needs to stand still. They share
    /// its load by the same factor. Only `b` and its lever are used, and `holdsB` if that is the
    /// joint's B.
    std::vector<Weld> supports;
    Elimination order;
    BlockFactor factor;
    /// The welds that carry nothing, because the factor would have passed its budget.
    std::vector<Slot> spares;
    /// The block products that making it took.
    std::size_t plannedBlocks = 0;

    [[nodiscard]] std::uint32_t numberOf(Slot body) const;
};

/// Whether a joint may be one of a cluster's supports, if one of its bodies is static.
bool holdsRigidly(const Joint& joint);

/// Both lists are in ascending order, and `numberOf` gives each body's place in its list, by slot.
std::shared_ptr<const WeldCluster> makeWeldCluster(const Memory& world,
                                                   std::span<const Slot> bodies,
                                                   std::span<const Slot> welds,
                                                   std::span<const std::uint32_t> numberOf,
                                                   MinimumDegree& minimumDegree);

}  // namespace pawl

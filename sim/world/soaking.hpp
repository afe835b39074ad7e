// Finds which parts of a body lie in which fluid or wind, and adds up what those do to it.
#pragma once

#include "world/areas.hpp"
#include "world/drag.hpp"
#include "world/prices.hpp"

namespace pawl {

class Soaker {
public:
    /// `dips` are the body's, as `listDips` gives them. It charges for the work.
    MediumLoad loadOn(const Simulation& sim, Slot body, std::span<const Dip> dips);

private:
    /// The most areas that are cut out of another, or shapes that hide another's edges.
    static constexpr std::size_t mostCovers = 8;

    /// An area around the piece in hand.
    struct Pool {
        Slot area = noSlot;
        /// The part of its box that the piece's shares.
        Bounds bounds;
        /// Those that take its place where they overlap it.
        std::array<Slot, mostCovers> covers{};
        std::size_t coverCount = 0;
    };

    void soakPiece(std::span<const Dip> dips, std::size_t place);
    void listPools(std::span<const Dip> dips);
    void findScreens(std::size_t place);
    void soakIn(const Pool& pool);
    void cutAway(Slot cover);
    void addPatch(const ArcPolygon& patch, const Medium& medium);
    void splitAtScreens(const ArcEdge& edge);
    [[nodiscard]] Medium mediumOf(Slot area) const;
    [[nodiscard]] Transform poseOf(Slot collider) const;
    void findPlanes(Slot collider, std::vector<CutPlane>& planes);
    void cut(ArcPolygon& outline, const CutPlane& plane);

    // Of the body in hand. Points are from its centre of mass, in the world's axes.
    const Simulation* sim_ = nullptr;
    MediumLoad load_;
    Triple velocity_;
    /// Buoyancy for each kilogram of fluid that it displaces.
    Point lift_;
    /// How strong gravity is, to the laws of damping.
    double gravity_ = 0;
    double wetArea_ = 0;
    /// In the last step.
    double dryShare_ = 1;
    /// Its colliders that are in any area.
    std::vector<Slot> pieces_;

    // Of the piece in hand.
    Slot piece_ = noSlot;
    Disc focus_;
    ArcPolygon outline_;
    std::vector<Pool> pools_;
    /// The half planes of the pieces that it abuts or overlaps, and where each one's end.
    std::vector<CutPlane> screens_;
    std::vector<std::size_t> screenEnds_;
    Work work_ = 0;

    // Working space.
    std::vector<CutPlane> planes_;
    std::vector<ArcPolygon> patches_ = std::vector<ArcPolygon>(1);
    ArcPolygon spare_;
    std::vector<ArcEdge> shown_, hidden_;
};

}  // namespace pawl

// The surfaces that a sliding shape meets. Pieces that adjoin make one, with no seams.
#pragma once

#include <optional>

#include "collision/distance.hpp"
#include "queries/obstacles.hpp"

namespace pawl {

/// In the world's axes.
struct Surface {
    Slot collider = noSlot;
    Point point;
    Point normal;
    /// Along the normal. Negative for an overlap.
    double gap = 0;
    /// For a cast: how much of the way was travelled.
    double share = 0;
};

class SurfaceFinder {
public:
    static constexpr std::size_t mostSurfaces = 16;
    static constexpr std::size_t mostNearPieces = 1024;

    /// One-way pieces and one-sided chains are judged by `heading`, which is the whole move.
    SurfaceFinder(const Simulation& sim, const Piece& shape, Rotation rotation, Point heading,
                  const QueryFilter& filter);

    /// Those within `reach` of the shape, deepest first. Nothing if too many pieces are near.
    [[nodiscard]] std::optional<std::vector<Surface>> near(Point position, double reach) const;
    /// The first that comes within `clearance` of it on its way. That may be negative.
    [[nodiscard]] std::optional<Surface> first(Point from, Point travel, float clearance) const;
    [[nodiscard]] const Collider& recordOf(Slot collider) const {
        return obstacles_.record(collider);
    }

private:
    /// The shape against one collider, in the frame of that one's body.
    struct Meeting {
        Slot collider = noSlot;
        Transform shape;
        Separation apart;
    };

    [[nodiscard]] Geometry geometry() const { return {shape_, detail_}; }
    [[nodiscard]] const Transform& poseOf(Slot collider) const;
    /// An order that all replicas share.
    [[nodiscard]] auto rankOf(Slot collider) const {
        const Collider& record = recordOf(collider);
        return std::tuple(sim_.state.bodies[record.body].id, record.shapeNumber,
                          record.pieceNumber);
    }
    [[nodiscard]] Meeting meet(Slot collider, Point position) const;
    [[nodiscard]] Surface surfaceOf(const Meeting& meeting, Separation along) const;

    /// Whether a piece that counts holds the point, and `matches(collider)`.
    template <class Matches>
    [[nodiscard]] bool anyPieceAt(Point point, Matches matches) const;
    [[nodiscard]] bool letsThrough(const Meeting& meeting, Point position) const;
    [[nodiscard]] bool isSeamOfPassedFloor(const Surface& surface, Point position) const;
    [[nodiscard]] bool isHidden(const Meeting& meeting, const Edge& face) const;
    [[nodiscard]] std::optional<Separation> wayOut(const Meeting& meeting) const;

    const Simulation& sim_;
    Piece shape_;
    PieceDetail detail_;
    Rotation rotation_;
    Point heading_;
    Obstacles obstacles_;
};

}  // namespace pawl

// The convex pieces that collide. Each is a core of points in its body's frame, grown by a radius.
#pragma once

#include <array>
#include <span>

#include "collision/quad.hpp"
#include "pawl/definitions.hpp"

namespace pawl {

/// The overlap that goes unnoticed.
inline constexpr float linearSlop = 0.005F;
/// The shortest edge, and the least radius of a circle or capsule.
inline constexpr float smallestSize = 0.0005F;
/// Shapes this near count as touching, so that the solver can stop them before they meet.
inline constexpr float speculativeDistance = 0.02F;
/// A distance that nothing reaches.
inline constexpr double endless = std::numeric_limits<double>::infinity();

enum class GeometryKind : std::uint8_t {
    circle,
    capsule,
    polygon,
    segment,
    chainSegment,
    twoSidedChainSegment
};
constexpr auto namesOf(GeometryKind /*tag*/) {
    return nameList("circle", "capsule", "polygon", "segment", "chain_segment",
                    "two_sided_chain_segment");
}
constexpr bool isOfChain(GeometryKind kind) {
    return kind == GeometryKind::chainSegment || kind == GeometryKind::twoSidedChainSegment;
}

/// A piece as it is stored. Unused vertices are zero.
struct Piece {
    GeometryKind kind = GeometryKind::circle;
    /// 1 for a circle; 2 for a capsule or either segment; 3 or more, counter-clockwise, otherwise.
    std::uint8_t count = 0;
    /// A chain segment runs from vertex 0 to 1. Where the chain goes on, vertex 2 is the one before
    /// it and vertex 3 the one after.
    bool hasPrevious = false;
    bool hasNext = false;
    float radius = 0;
    std::array<Vec2, limits::polygonVertices> vertices{};

    static constexpr auto fields() {
        using S = Piece;
        return fieldList(field(0, "kind", &S::kind),
                         field(1, "count", &S::count, Range{1, limits::polygonVertices}),
                         field(2, "has_previous", &S::hasPrevious),
                         field(3, "has_next", &S::hasNext),
                         field(4, "radius", &S::radius, ranges::size),
                         field(5, "vertices", &S::vertices, Range{-3e5, 3e5}));
    }
};

inline bool usesVertex(const Piece& piece, std::size_t i) {
    return i < piece.count || (i == 2 && piece.hasPrevious) || (i == 3 && piece.hasNext);
}

/// What is worked out from a piece once.
struct PieceDetail {
    /// The outward normal of the edge that starts at each vertex. A chain segment's solid side is
    /// edge 1, and entries 2 and 3 are those sides of the segments before and after it.
    std::array<Vec2, limits::polygonVertices> normals{};
    Vec2 centroid;
    /// The radii of the circles about the centroid that fit inside the piece and around it.
    float innerRadius = 0;
    float outerRadius = 0;
};

struct Geometry {
    const Piece& piece;
    const PieceDetail& detail;
};

/// Appends a shape's pieces: one, or one for each segment of a chain. The numbers in `shape` are
/// in range. Throws Error if it is degenerate, concave or has too many vertices.
void appendPieces(const ShapeDef& shape, std::vector<Piece>& pieces);
/// The inverse: sets the type and the geometry fields of `shape`, from its pieces in order.
void describePieces(std::span<const Piece> pieces, ShapeDef& shape);
/// Whether appendPieces could have made it.
bool isSound(const Piece& piece);
/// For a piece from a file. Throws Error if appendPieces could not have made it.
void checkPiece(const Piece& piece);
PieceDetail detailOf(const Piece& piece);

/// At unit density.
struct MassData {
    double area = 0;
    Point centroid;
    /// About the centroid.
    double inertia = 0;
};
MassData massOf(const Piece& piece);

struct Bounds {
    Point lower;
    Point upper;
};

PAWL_INLINE bool overlaps(const Bounds& a, const Bounds& b) {
    // One branch for the caller rather than four, none of which could be predicted.
    const auto before = [](Point lower, Point upper) {
        return static_cast<int>(lower.x <= upper.x) & static_cast<int>(lower.y <= upper.y);
    };
    return (before(a.lower, b.upper) & before(b.lower, a.upper)) != 0;
}

/// The box around a piece, with half the speculative distance to spare on each side.
PAWL_INLINE Bounds boundsOf(const Piece& piece, const Transform& pose) {
    // x, y, -x and -y of each vertex, so that one minimum finds all four sides.
    const auto [cos, sin] = pose.rotation;
    const Quad perX{cos, sin, -cos, -sin};
    const Quad perY{-sin, cos, sin, -cos};
    const auto sidesAt = [&](std::size_t i) {
        return piece.vertices[i].x * perX + piece.vertices[i].y * perY;
    };
    Quad sides = sidesAt(0);
    for (std::size_t i = 1; i < piece.count; ++i) sides = lesser(sides, sidesAt(i));
    const double margin = piece.radius + speculativeDistance / 2;
    return {pose.position + Point{sides[0], sides[1]} - Point{margin, margin},
            pose.position - Point{sides[2], sides[3]} + Point{margin, margin}};
}

}  // namespace pawl

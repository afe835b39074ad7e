// The geometry of a one-way piece, which is solid only from its body's +y side.
#pragma once

#include "collision/distance.hpp"

namespace pawl {

/// A one-way piece holds what was no deeper than this in its top.
inline constexpr float topCatchDepth = 2 * linearSlop;
/// In a one-way piece's frame.
inline constexpr Vec2 localUp{0, 1};

/// Whether a one-way piece may push along `normal`: up to about 75 degrees from its `up`.
inline bool facesUp(Vec2 normal, Vec2 up = localUp) {
    return dot(normal, up) > 0.25F;
}

/// How far all of `mover` lies beyond all of `piece`.
inline float gapAlong(Vec2 axis, const AnyHull& piece, const AnyHull& mover) {
    return -mover.reach(-axis) - piece.reach(axis) - (piece.radius + mover.radius);
}

/// Whether `matches` holds for a face that looks up. A hull with none offers its highest point.
template <class Matches>
bool anyTop(const AnyHull& hull, Vec2 up, Matches matches) {
    bool hasFace = false;
    Vec2 highest = hull.vertex(0);
    for (unsigned i = 0; hull.count > 1 && i < hull.count; ++i) {
        if (dot(up, hull.vertex(i) - highest) > 0) highest = hull.vertex(i);
        if (!facesUp(hull.normal(i), up)) continue;
        if (matches(hull.edge(i))) return true;
        hasFace = true;
    }
    return !hasFace && matches(Edge{highest, highest, up, 0, 0, hull.radius});
}

/// A mover's piece beside a one-way piece, in the axes of the latter.
struct Encounter {
    Encounter(Geometry oneWay, Geometry moving, const Transform& moverInPiece)
        : piece(oneWay, moverInPiece.position), mover(moving, moverInPiece.rotation) {}

    [[nodiscard]] float gap(Vec2 axis) const { return gapAlong(axis, piece, mover); }
    [[nodiscard]] bool isAbove(Vec2 axis) const { return gap(axis) >= -topCatchDepth; }

    AnyHull piece;
    AnyHull mover;
};

/// The top that the mover is farthest above.
Edge nearestTop(const AnyHull& piece, const AnyHull& mover, Vec2 up = localUp);

/// Whether a mover that touches along `normal` has come from above. `move` took it from `before`.
bool comesFromAbove(Geometry oneWay, const Encounter& before, const Encounter& now, Vec2 move,
                    Vec2 normal);

/// Whether two one-way pieces are stretches of one floor. B is placed in A's frame.
bool shareTop(Geometry a, Geometry b, const Transform& bInA);

}  // namespace pawl

// Convex regions bounded by lines and arcs, which half planes cut exactly.
#pragma once

#include "collision/geometry.hpp"

namespace pawl {

/// The points for which dot(normal, point) is at most `offset`.
struct CutPlane {
    Point normal;
    double offset = 0;

    [[nodiscard]] double distanceTo(Point point) const { return dot(normal, point) - offset; }
    [[nodiscard]] CutPlane flipped() const { return {-normal, -offset}; }
};

struct ArcEdge {
    Point from;
    Point to;
    /// An arc turns counter-clockwise, by a quarter turn at most. A line has no radius.
    Point center{};
    double radius = 0;
    /// A half plane made it, so it is not on the piece's surface.
    bool cut = false;

    /// Of the chord, and outward. Zero if that has no length.
    [[nodiscard]] Point normal() const {
        return inverseOrZero(length(to - from)) * rightOf(to - from);
    }
    [[nodiscard]] Point middle() const {
        if (radius == 0) return 0.5 * (from + to);
        const Point outward = (from - center) + (to - center);
        return center + radius * inverseOrZero(length(outward)) * outward;
    }
};

/// Counter-clockwise. That of a segment goes there and back.
using ArcPolygon = std::vector<ArcEdge>;

void traceOutline(const Piece& piece, const Transform& pose, ArcPolygon& outline);
/// Keeps what is in the half plane. `spare` is working space.
void cutOutline(ArcPolygon& outline, const CutPlane& plane, ArcPolygon& spare);

struct AreaMoments {
    double area = 0;
    /// The area times the centroid.
    Point moment;
};
AreaMoments momentsOf(const ArcPolygon& outline);

struct Disc {
    Point center;
    double radius = 0;
};
/// Half planes that bound a piece within `focus`, at most 40 and 17 for each vertex. They are exact
/// for straight edges. Round ones get tangents, which are as close together as the focus is small.
void findCutPlanes(const Piece& piece, const Transform& pose, const Disc& focus,
                   std::vector<CutPlane>& planes);

}  // namespace pawl

#include "collision/arc_polygon.hpp"

#include "math/trig.hpp"

namespace pawl {
namespace {

/// The tangents that stand in for an arc: all around it, or on each side of a far focus.
constexpr int tangentsAround = 32;
constexpr int tangentsAside = 8;

Point unitAlong(Point direction) {
    return inverseOrZero(length(direction)) * direction;
}

/// A piece's core at a pose.
struct PlacedCore {
    PlacedCore(const Piece& piece, const Transform& pose) : count(piece.count) {
        for (std::size_t i = 0; i < count; ++i) {
            vertices[i] = pose.position + rotate(convert<double>(pose.rotation),
                                                 convert<double>(piece.vertices[i]));
        }
        for (std::size_t i = 0; i < count; ++i)
            normals[i] = unitAlong(rightOf(vertices[next(i)] - vertices[i]));
    }

    [[nodiscard]] std::size_t next(std::size_t i) const { return i + 1 == count ? 0 : i + 1; }
    /// Whether no vertex is farther along `direction` than this one.
    [[nodiscard]] bool leads(std::size_t i, Point direction) const {
        return dot(direction, vertices[next(i)] - vertices[i]) <= 0 &&
               dot(direction, vertices[(i + count - 1) % count] - vertices[i]) <= 0;
    }

    std::size_t count;
    std::array<Point, limits::polygonVertices> vertices{}, normals{};
};

/// Between two unit directions, which are up to half a turn apart.
void traceCorner(Point center, double radius, Point from, Point to, ArcPolygon& outline) {
    if (dot(from, to) < 0) {
        const Point halfway = unitAlong(rightOf(to - from));
        outline.push_back({center + radius * from, center + radius * halfway, center, radius});
        from = halfway;
    }
    outline.push_back({center + radius * from, center + radius * to, center, radius});
}

/// The least and the greatest distance of an outline from a plane.
std::pair<double, double> spanOf(const ArcPolygon& outline, const CutPlane& plane) {
    double least = endless;
    double most = -endless;
    for (const ArcEdge& edge : outline) {
        least = minOf(least, plane.distanceTo(edge.from));
        most = maxOf(most, plane.distanceTo(edge.from));
        if (edge.radius == 0) continue;
        const double before = cross(edge.from - edge.center, plane.normal);
        const double after = cross(plane.normal, edge.to - edge.center);
        const double distance = plane.distanceTo(edge.center);
        if (before > 0 && after > 0) most = maxOf(most, distance + edge.radius);
        if (before < 0 && after < 0) least = minOf(least, distance - edge.radius);
    }
    return {least, most};
}

/// Where an edge crosses a plane, in order. Returns how many.
std::size_t findCrossings(const ArcEdge& edge, const CutPlane& plane, std::array<Point, 2>& at) {
    if (edge.radius == 0) {
        const double first = plane.distanceTo(edge.from);
        const double last = plane.distanceTo(edge.to);
        if (!(first * last < 0)) return 0;
        at[0] = edge.from + first / (first - last) * (edge.to - edge.from);
        return 1;
    }
    const double rise = -plane.distanceTo(edge.center);
    if (magnitude(rise) >= edge.radius) return 0;
    const Point aside =
        squareRoot((edge.radius - rise) * (edge.radius + rise)) * leftOf(plane.normal);
    // An arc this short can cross twice only around the circle's point that is nearer the plane.
    const double order = rise > 0 ? 1 : -1;
    std::size_t count = 0;
    for (const double side : {-order, order}) {
        const Point spoke = rise * plane.normal + side * aside;
        if (cross(edge.from - edge.center, spoke) > 0 && cross(spoke, edge.to - edge.center) > 0)
            at[count++] = edge.center + spoke;
    }
    return count;
}

void closeGap(ArcPolygon& outline, Point to) {
    if (outline.empty() || outline.back().to == to) return;
    outline.push_back({.from = outline.back().to, .to = to, .cut = true});
}

}  // namespace

void traceOutline(const Piece& piece, const Transform& pose, ArcPolygon& outline) {
    outline.clear();
    const PlacedCore core(piece, pose);
    const double radius = piece.radius;
    if (core.count == 1) {
        traceCorner(core.vertices[0], radius, {1, 0}, {-1, 0}, outline);
        traceCorner(core.vertices[0], radius, {-1, 0}, {1, 0}, outline);
        return;
    }
    for (std::size_t i = 0; i < core.count; ++i) {
        const std::size_t next = core.next(i);
        const Point out = radius * core.normals[i];
        outline.push_back({core.vertices[i] + out, core.vertices[next] + out});
        if (radius > 0)
            traceCorner(core.vertices[next], radius, core.normals[i], core.normals[next], outline);
    }
}

void cutOutline(ArcPolygon& outline, const CutPlane& plane, ArcPolygon& spare) {
    const auto [least, most] = spanOf(outline, plane);
    if (most <= 0) return;
    outline.swap(spare);
    outline.clear();
    if (least >= 0) return;
    for (const ArcEdge& edge : spare) {
        std::array<Point, 2> crossings{};
        const std::size_t count = findCrossings(edge, plane, crossings);
        ArcEdge part = edge;
        for (std::size_t i = 0; i <= count; ++i) {
            part.to = i < count ? crossings[i] : edge.to;
            if (plane.distanceTo(part.middle()) < 0) {
                closeGap(outline, part.from);
                outline.push_back(part);
            }
            part.from = part.to;
        }
    }
    if (!outline.empty()) closeGap(outline, outline.front().from);
}

AreaMoments momentsOf(const ArcPolygon& outline) {
    AreaMoments sum;
    if (outline.empty()) return sum;
    // About one of its own points, or a sliver would be lost in rounding.
    const Point origin = outline.front().from;
    for (const ArcEdge& edge : outline) {
        const Point a = edge.from - origin;
        const Point b = edge.to - origin;
        sum.area += cross(a, b) / 2;
        sum.moment += cross(a, b) / 6 * (a + b);
        if (edge.radius == 0) continue;
        const Point first = edge.from - edge.center;
        const Point last = edge.to - edge.center;
        const double angle = angleOf(Point{dot(first, last), cross(first, last)});
        const double bulge = (edge.radius * edge.radius * angle - cross(first, last)) / 2;
        sum.area += bulge;
        sum.moment += bulge * (edge.center - origin) + dot(b - a, b - a) / 12 * rightOf(b - a);
    }
    sum.moment += sum.area * origin;
    return sum;
}

void findCutPlanes(const Piece& piece, const Transform& pose, const Disc& focus,
                   std::vector<CutPlane>& planes) {
    planes.clear();
    const PlacedCore core(piece, pose);
    const auto addTangent = [&](std::size_t i, Point normal) {
        const CutPlane plane{normal, dot(normal, core.vertices[i]) + piece.radius};
        if (plane.distanceTo(focus.center) > -focus.radius) planes.push_back(plane);
    };
    for (std::size_t i = 0; i < core.count; ++i) {
        if (core.count > 1) addTangent(i, core.normals[i]);
        if (piece.radius == 0) continue;
        const auto addIfLeading = [&](Point normal) {
            if (core.leads(i, normal)) addTangent(i, normal);
        };
        const Point toFocus = focus.center - core.vertices[i];
        if (length(toFocus) < 1.5 * focus.radius) {
            for (int k = 0; k < tangentsAround; ++k)
                addIfLeading(rotate(rotationOf(2 * pi * k / tangentsAround), Point{1, 0}));
            continue;
        }
        // From 1.5 radii away, the focus lies within 1.35 radii of its centre as the vertex sees
        // it.
        const Point step = 1.35 * focus.radius / tangentsAside * leftOf(unitAlong(toFocus));
        for (int k = -tangentsAside; k <= tangentsAside; ++k)
            addIfLeading(unitAlong(toFocus + static_cast<double>(k) * step));
    }
}

}  // namespace pawl

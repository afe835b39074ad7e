// Between the shapes that users define and the pieces that collide.
#include "collision/geometry.hpp"

#include <algorithm>

#include "collision/corners.hpp"
#include "math/trig.hpp"

namespace pawl {

namespace {

void requireOfShape(bool holds, const char* problem) {
    if (!holds) throw Error(ErrorCode::invalid, problem);
}

bool isLocal(Vec2 point) {
    return ranges::local.contains(point.x) && ranges::local.contains(point.y);
}

Piece pieceOf(GeometryKind kind, std::span<const Vec2> core, float radius) {
    Piece piece{.kind = kind, .count = static_cast<std::uint8_t>(core.size()), .radius = radius};
    std::copy(core.begin(), core.end(), piece.vertices.begin());
    return piece;
}

Piece boxOf(const ShapeDef& shape) {
    const Point half = convert<double>(shape.halfExtents);
    requireOfShape(2 * minOf(half.x, half.y) >= smallestSize,
                   "a box needs half_extents of at least 0.00025 each");
    const auto rotation = rotationOf(static_cast<double>(shape.angle));
    const auto corner = [&](double x, double y) {
        return convert<float>(convert<double>(shape.center) + rotate(rotation, Point{x, y}));
    };
    const std::array corners{corner(-half.x, -half.y), corner(half.x, -half.y),
                             corner(half.x, half.y), corner(-half.x, half.y)};
    if (!std::all_of(corners.begin(), corners.end(), isLocal)) {
        throw Error(ErrorCode::outOfRange,
                    "a box's corners must lie within 100000 of its body's origin on each axis");
    }
    requireOfShape(
        isConvexPolygon(corners),
        "the box is too thin for its distance from its body's origin; move the origin nearer");
    return pieceOf(GeometryKind::polygon, corners, shape.radius);
}

Piece polygonOf(const ShapeDef& shape) {
    std::vector<Vec2> outline = shape.vertices;
    if (doubledArea(outline) < 0) std::reverse(outline.begin(), outline.end());
    const std::vector<Vec2> corners = cornersOf(outline);
    requireOfShape(corners.size() >= 3,
                   "a polygon needs 3 vertices that are 0.0005 or more apart and not in a line");
    requireOfShape(
        isConvexPolygon(corners),
        "a polygon must be convex, with its vertices in order around it; splitOutline cuts a "
        "concave outline into polygons, and convexHull wraps loose points");
    if (corners.size() > limits::polygonVertices) {
        throw Error(ErrorCode::limit, "a polygon has at most " +
                                          std::to_string(limits::polygonVertices) +
                                          " corners, not " + std::to_string(corners.size()) +
                                          "; splitOutline cuts it into several");
    }
    return pieceOf(GeometryKind::polygon, corners, shape.radius);
}

void appendChain(const ShapeDef& shape, std::vector<Piece>& pieces) {
    std::vector<Vec2> path;
    for (const Vec2 point : shape.vertices) {
        if (path.empty() || !coincide(path.back(), point)) path.push_back(point);
    }
    while (shape.loop && path.size() > 1 && coincide(path.back(), path.front())) path.pop_back();
    const std::size_t count = path.size();
    requireOfShape(count >= 2, "a chain needs 2 vertices that are 0.0005 or more apart");
    requireOfShape(count >= 3 || !shape.loop, "a chain with loop set needs 3 distinct vertices");

    const auto kind = shape.twoSided || (shape.oneWay && !shape.sensor)
                          ? GeometryKind::twoSidedChainSegment
                          : GeometryKind::chainSegment;
    const auto wrap = [count](std::size_t i) { return i < count ? i : i - count; };
    for (std::size_t i = 0; i + (shape.loop ? 0 : 1) < count; ++i) {
        Piece piece = pieceOf(kind, std::array{path[i], path[wrap(i + 1)]}, 0);
        piece.hasPrevious = shape.loop || i > 0;
        piece.hasNext = shape.loop || i + 2 < count;
        if (piece.hasPrevious) piece.vertices[2] = path[wrap(i + count - 1)];
        if (piece.hasNext) piece.vertices[3] = path[wrap(i + 2)];
        pieces.push_back(piece);
    }
}

bool hasSoundCore(const Piece& piece) {
    const auto& vertices = piece.vertices;
    const bool isLine = piece.count == 2 && !coincide(vertices[0], vertices[1]);
    switch (piece.kind) {
        case GeometryKind::circle:
            return piece.count == 1 && piece.radius >= smallestSize;
        case GeometryKind::capsule:
            return isLine && piece.radius >= smallestSize;
        case GeometryKind::polygon:
            return piece.count >= 3 && piece.count <= vertices.size() &&
                   isConvexPolygon({vertices.data(), piece.count});
        case GeometryKind::segment:
            return isLine && piece.radius == 0;
        case GeometryKind::chainSegment:
        case GeometryKind::twoSidedChainSegment:
            return isLine && piece.radius == 0 &&
                   !(piece.hasPrevious && coincide(vertices[2], vertices[0])) &&
                   !(piece.hasNext && coincide(vertices[1], vertices[3]));
    }
    return false;
}

}  // namespace

void appendPieces(const ShapeDef& shape, std::vector<Piece>& pieces) {
    const std::array ends{shape.a, shape.b};
    switch (shape.type) {
        case ShapeType::circle:
            requireOfShape(shape.radius >= smallestSize,
                           "a circle needs a radius of at least 0.0005");
            return pieces.push_back(
                pieceOf(GeometryKind::circle, {&shape.center, 1}, shape.radius));
        case ShapeType::box:
            return pieces.push_back(boxOf(shape));
        case ShapeType::polygon:
            return pieces.push_back(polygonOf(shape));
        case ShapeType::capsule:
            requireOfShape(shape.radius >= smallestSize,
                           "a capsule needs a radius of at least 0.0005");
            requireOfShape(!coincide(shape.a, shape.b),
                           "a capsule needs a and b at least 0.0005 apart; use a circle instead");
            return pieces.push_back(pieceOf(GeometryKind::capsule, ends, shape.radius));
        case ShapeType::segment:
            requireOfShape(!coincide(shape.a, shape.b),
                           "a segment needs a and b at least 0.0005 apart");
            return pieces.push_back(pieceOf(GeometryKind::segment, ends, 0));
        case ShapeType::chain:
            return appendChain(shape, pieces);
    }
    throw Error(ErrorCode::invalid, "unknown shape type");
}

void describePieces(std::span<const Piece> pieces, ShapeDef& shape) {
    const Piece& first = pieces.front();
    shape.radius = first.radius;
    shape.center = shape.halfExtents = shape.a = shape.b = {};
    shape.angle = 0;
    shape.vertices.clear();
    shape.loop = first.hasPrevious;
    shape.twoSided = first.kind == GeometryKind::twoSidedChainSegment;
    switch (first.kind) {
        case GeometryKind::circle:
            shape.type = ShapeType::circle;
            shape.center = first.vertices[0];
            break;
        case GeometryKind::capsule:
        case GeometryKind::segment:
            shape.type =
                first.kind == GeometryKind::capsule ? ShapeType::capsule : ShapeType::segment;
            shape.a = first.vertices[0];
            shape.b = first.vertices[1];
            break;
        case GeometryKind::polygon:
            shape.type = ShapeType::polygon;
            shape.vertices.assign(first.vertices.begin(), first.vertices.begin() + first.count);
            break;
        case GeometryKind::chainSegment:
        case GeometryKind::twoSidedChainSegment:
            shape.type = ShapeType::chain;
            for (const Piece& piece : pieces) shape.vertices.push_back(piece.vertices[0]);
            if (!shape.loop) shape.vertices.push_back(pieces.back().vertices[1]);
            break;
    }
}

bool isSound(const Piece& piece) {
    bool sound = ranges::size.contains(piece.radius) && hasSoundCore(piece) &&
                 (isOfChain(piece.kind) || !(piece.hasPrevious || piece.hasNext));
    for (std::size_t i = 0; i < piece.vertices.size(); ++i) {
        sound = sound &&
                (usesVertex(piece, i) ? isLocal(piece.vertices[i]) : piece.vertices[i] == Vec2{});
    }
    return sound;
}

void checkPiece(const Piece& piece) {
    if (!isSound(piece)) {
        throw Error(ErrorCode::corrupt,
                    "a stored " + std::string(nameOf(piece.kind)) + " has impossible geometry");
    }
}

}  // namespace pawl

#include "queries/surfaces.hpp"

#include "collision/cast.hpp"
#include "collision/top_side.hpp"
#include "queries/probe.hpp"

namespace pawl {
namespace {

/// Pieces this near each other adjoin, and a step that is no higher is flat.
constexpr float seamWidth = 0.0006F;

/// A sharp piece shrinks about its centroid, by at most half.
Piece grown(Piece piece, const PieceDetail& detail, float amount) {
    amount = maxOf(amount, -detail.innerRadius / 2);
    const float lacking = minOf(piece.radius + amount, 0.0F);
    const float scale = 1 + lacking * inverseOrZero(detail.innerRadius - piece.radius);
    piece.radius = maxOf(piece.radius + amount, 0.0F);
    for (unsigned i = 0; lacking < 0 && i < piece.count; ++i)
        piece.vertices[i] = detail.centroid + scale * (piece.vertices[i] - detail.centroid);
    return piece;
}

/// The vertex that reaches farthest along `direction`.
Vec2 tipOf(const AnyHull& hull, Vec2 direction) {
    Vec2 tip = hull.vertex(0);
    for (unsigned i = 1; i < hull.count; ++i) {
        if (dot(direction, hull.vertex(i) - tip) > 0) tip = hull.vertex(i);
    }
    return tip;
}

/// A corner that the mover all but clears pushes as the face beside it does.
Separation flattened(const Encounter& both, Separation apart) {
    Separation face{-infinity, {}};
    for (unsigned i = 0; both.piece.count > 1 && i < both.piece.count; ++i) {
        const float gap = both.gap(both.piece.normal(i));
        if (gap > face.distance) face = {gap, both.piece.normal(i)};
    }
    const bool alike =
        face.distance >= apart.distance - seamWidth && dot(face.normal, apart.normal) > 0.7F;
    return alike ? face : apart;
}

/// What has sunk into a chain does not leave by the end of a segment.
std::optional<Separation> wayOutOfChain(const Piece& segment, const Encounter& both, Vec2 centroid,
                                        Separation apart) {
    const Vec2 left = both.piece.normal(1);
    const Vec2 side = dot(left, centroid - both.piece.vertex(0)) < 0 ? -left : left;
    const bool toEnd = dot(apart.normal, rightOf(left)) > 0;
    if (dot(side, apart.normal) >= 0.5F || !(toEnd ? segment.hasNext : segment.hasPrevious))
        return apart;
    if (apart.distance < 0) return Separation{both.gap(side), side};
    const Vec2 onward = segment.vertices[toEnd ? 3 : 2] - segment.vertices[toEnd ? 1 : 0];
    if (dot(onward, apart.normal) > length(onward) / 2) return std::nullopt;
    return apart;
}

}  // namespace

SurfaceFinder::SurfaceFinder(const Simulation& sim, const Piece& shape, Rotation rotation,
                             Point heading, const QueryFilter& filter)
    : sim_(sim),
      shape_(shape),
      detail_(detailOf(shape)),
      rotation_(rotation),
      heading_(heading),
      obstacles_(sim, filter) {}

const Transform& SurfaceFinder::poseOf(Slot collider) const {
    return sim_.cache.frames[recordOf(collider).body].pose;
}

SurfaceFinder::Meeting SurfaceFinder::meet(Slot collider, Point position) const {
    const Transform placed = relative(poseOf(collider), {position, rotation_});
    const Encounter both(obstacles_.geometry(collider), geometry(), placed);
    return {collider, placed, flattened(both, separationOf(both.piece, both.mover))};
}

Surface SurfaceFinder::surfaceOf(const Meeting& meeting, Separation along) const {
    const Encounter both(obstacles_.geometry(meeting.collider), geometry(), meeting.shape);
    const Vec2 normal = along.normal;
    // The piece's point that is nearest to the shape's tip, on the side that faces it.
    Vec2 core = both.piece.vertex(0);
    if (both.piece.count > 1) {
        const Edge face = both.piece.edgeFacing(-normal);
        core = dot(face.normal, normal) > 1 - 1e-6F
                   ? nearestOnSegment(face.from, face.to, tipOf(both.mover, -normal))
                   : tipOf(both.piece, normal);
    }
    const Transform& pose = poseOf(meeting.collider);
    const auto rotation = convert<double>(pose.rotation);
    const Point local = meeting.shape.position + convert<double>(core + both.piece.radius * normal);
    return {meeting.collider, pose.position + rotate(rotation, local),
            rotate(rotation, convert<double>(normal)), along.distance};
}

template <class Matches>
bool SurfaceFinder::anyPieceAt(Point point, Matches matches) const {
    bool found = false;
    obstacles_.forEachIn({point, point}, [&](Slot slot) {
        if (found) return;
        const Transform at = relative(poseOf(slot), {point, {}});
        const float distance =
            separationOf(AnyHull(obstacles_.geometry(slot), at.position), Point{}).distance;
        found = distance <= seamWidth && matches(slot);
    });
    return found;
}

bool SurfaceFinder::isSeamOfPassedFloor(const Surface& surface, Point position) const {
    const Transform& pose = poseOf(surface.collider);
    const Encounter both(obstacles_.geometry(surface.collider), geometry(),
                         relative(pose, {position, rotation_}));
    if (both.isAbove(nearestTop(both.piece, both.mover).normal)) return false;
    return anyPieceAt(surface.point, [&](Slot other) {
        return other != surface.collider && recordOf(other).isOneWay() &&
               meet(other, position).apart.distance < -topCatchDepth;
    });
}

bool SurfaceFinder::letsThrough(const Meeting& meeting, Point position) const {
    const Geometry piece = obstacles_.geometry(meeting.collider);
    const Point heading = unrotate(convert<double>(poseOf(meeting.collider).rotation), heading_);
    if (recordOf(meeting.collider).isOneWay()) {
        return !meetsTop(piece, geometry(), meeting.shape, heading, 0,
                         convert<double>(meeting.apart.normal)) ||
               isSeamOfPassedFloor(surfaceOf(meeting, meeting.apart), position);
    }
    if (piece.piece.kind != GeometryKind::chainSegment) return false;
    const Point solid = convert<double>(piece.detail.normals[1]);
    const Point centroid = toWorld(meeting.shape, detail_.centroid);
    return dot(solid, centroid - convert<double>(piece.piece.vertices[0])) < 0 ||
           (meeting.apart.distance < 0 && dot(solid, heading) > 1e-4 * length(heading));
}

// A face may be half buried, so it is tried across from both the shape's tip and its middle.
bool SurfaceFinder::isHidden(const Meeting& meeting, const Edge& face) const {
    const AnyHull mover(geometry(), meeting.shape.rotation);
    const Vec2 along = leftOf(face.normal);
    const float inset = minOf(3 * seamWidth, length(face.to - face.from) / 2);
    const Transform& pose = poseOf(meeting.collider);
    const auto isCoveredNear = [&](Vec2 point) {
        const Vec2 outside =
            nearestOnSegment(face.from + inset * along, face.to - inset * along, point) +
            (face.radius + 2 * seamWidth) * face.normal;
        const Point local = meeting.shape.position + convert<double>(outside);
        return anyPieceAt(
            pose.position + rotate(convert<double>(pose.rotation), local),
            [&](Slot other) { return other != meeting.collider && !recordOf(other).isOneWay(); });
    };
    return isCoveredNear(rotate(meeting.shape.rotation, detail_.centroid)) &&
           isCoveredNear(tipOf(mover, -face.normal));
}

std::optional<Separation> SurfaceFinder::wayOut(const Meeting& meeting) const {
    const Geometry piece = obstacles_.geometry(meeting.collider);
    const Encounter both(piece, geometry(), meeting.shape);
    if (both.piece.count == 1 || recordOf(meeting.collider).isOneWay()) return meeting.apart;
    const Vec2 centroid = rotate(meeting.shape.rotation, detail_.centroid);
    if (isOfChain(piece.piece.kind))
        return wayOutOfChain(piece.piece, both, centroid, meeting.apart);
    const Edge facing = both.piece.edgeFacing(-meeting.apart.normal);
    if (dot(facing.normal, meeting.apart.normal) < 0.7F || !isHidden(meeting, facing))
        return meeting.apart;

    const bool buried =
        greatestOf(both.piece.gapsTo(centroid)).gap <= both.piece.radius + seamWidth;
    std::optional<Separation> best;
    for (unsigned i = 0; i < both.piece.count; ++i) {
        const Edge face = both.piece.edge(i);
        const float gap = both.gap(face.normal);
        if (best && gap <= best->distance) continue;
        if (!buried && dot(face.normal, centroid - face.from) < 0) continue;
        if (meeting.apart.distance >= 0 && gap < -seamWidth) continue;
        if (!isHidden(meeting, face)) best = Separation{gap, face.normal};
    }
    if (best || !buried) return best;
    // A tile with no exposed face passes what is inside it upward.
    const Vec2 gravity = sim_.state.settings().gravity;
    const Vec2 up = both.piece
                        .edgeFacing(unrotate(poseOf(meeting.collider).rotation,
                                             gravity == Vec2{} ? Vec2{0, -1} : gravity))
                        .normal;
    return Separation{both.gap(up), up};
}

std::optional<std::vector<Surface>> SurfaceFinder::near(Point position, double reach) const {
    const Bounds own = boundsOf(shape_, {position, rotation_});
    const Bounds around{own.lower - Point{reach, reach}, own.upper + Point{reach, reach}};
    std::vector<Meeting> meetings;
    std::size_t met = 0;
    obstacles_.forEachIn(around, [&](Slot slot) {
        if (++met > mostNearPieces) return;
        const Meeting meeting = meet(slot, position);
        if (meeting.apart.distance <= reach) meetings.push_back(meeting);
    });
    if (met > mostNearPieces) return std::nullopt;
    std::sort(meetings.begin(), meetings.end(), [&](const Meeting& a, const Meeting& b) {
        return std::pair(a.apart.distance, rankOf(a.collider)) <
               std::pair(b.apart.distance, rankOf(b.collider));
    });

    std::vector<Surface> surfaces;
    for (const Meeting& meeting : meetings) {
        if (surfaces.size() == mostSurfaces) break;
        // A long floor of tiles is one surface, and must not crowd out a wall.
        const Surface plain = surfaceOf(meeting, meeting.apart);
        const auto isAlike = [&](const Surface& each) {
            return dot(each.normal, plain.normal) > 1 - 1e-6;
        };
        if (std::count_if(surfaces.begin(), surfaces.end(), isAlike) >= 4) continue;
        if (letsThrough(meeting, position)) continue;
        if (const std::optional<Separation> way = wayOut(meeting))
            surfaces.push_back(surfaceOf(meeting, *way));
    }
    return surfaces;
}

std::optional<Surface> SurfaceFinder::first(Point from, Point travel, float clearance) const {
    const Piece probe = grown(shape_, detail_, clearance);
    const PieceDetail detail = detailOf(probe);
    const Bounds bounds = boundsOf(probe, {from, rotation_});
    std::optional<Surface> best;
    double latest = 1;
    obstacles_.forEachAlong(bounds, travel, latest, [&](Slot slot) {
        const Transform start = relative(poseOf(slot), {from, rotation_});
        const Point way = unrotate(convert<double>(poseOf(slot).rotation), travel);
        const std::optional<Impact> impact =
            castPiece({probe, detail}, start, way, obstacles_.geometry(slot));
        if (!impact || dot(way, impact->normal) >= 0) return;
        if (best && std::pair(impact->fraction, rankOf(slot)) >
                        std::pair(best->share, rankOf(best->collider)))
            return;
        const Point there = from + impact->fraction * travel;
        const Meeting meeting = meet(slot, there);
        const bool flatBlocks = dot(way, convert<double>(meeting.apart.normal)) < 0;
        const Vec2 normal = flatBlocks ? meeting.apart.normal : convert<float>(impact->normal);
        Surface surface = surfaceOf(meeting, {meeting.apart.distance, normal});
        surface.share = impact->fraction;
        if (recordOf(slot).isOneWay() &&
            (!meetsTop(obstacles_.geometry(slot), geometry(), start, way, impact->fraction,
                       convert<double>(normal)) ||
             isSeamOfPassedFloor(surface, there)))
            return;
        best = surface;
        latest = surface.share;
    });
    return best;
}

}  // namespace pawl

// Conservative advancement (Mirtich, 1996) on a signed distance. A piece is stopped only if it
// would sink deeper than the contact solver should be left to mend, which a slider never does.
#include "collision/sweep.hpp"

#include "collision/chain_side.hpp"
#include "collision/distance.hpp"
#include "math/trig.hpp"

namespace pawl {

namespace {

constexpr int maxAdvances = 48;

/// Well short of the piece's middle, but enough for it to rest on, or graze, a gentle bend.
float allowedDepth(float innerRadius, float travel) {
    const float thickness = maxOf(innerRadius, smallestSize);
    const float resting = minOf(1.5F * linearSlop, 0.75F * thickness);
    return maxOf(resting, minOf(0.25F * thickness, 2 * linearSlop + 0.1F * travel));
}

/// Whether a circle that moves from the origin stays beyond one of the first four faces throughout.
PAWL_INLINE bool staysBeyondAFace(const Hull<1>& hull, Vec2 translation, float radius) {
    const Quad least = lesser(hull.gapsTo({})[0], hull.gapsTo(translation)[0]);
    return hull.count > 1 && bitsOf(least > quadOf(radius + hull.radius)) != 0;
}

/// A sweep in the obstacle's axes, from where the centre of mass starts.
class Approach {
public:
    Approach(Geometry moving, const Sweep& sweep, const AnyHull& obstacle,
             Rotation obstacleRotation)
        : obstacle_(obstacle),
          body_(moving, convert<double>(sweep.localCenter)),
          start_(relative(obstacleRotation, bodyRotation(sweep.startAngle))),
          translation_(unrotate(obstacleRotation, sweep.translation)),
          turn_(sweep.turn) {
        for (unsigned i = 0; i < body_.count; ++i) arm_ = maxOf(arm_, length(body_.vertex(i)));
    }

    [[nodiscard]] AnyHull hullAt(float time) const {
        const Rotation rotation = time == 0 ? start_ : relative(rotationOf(-turn_ * time), start_);
        const Rotation2<Quad> turn{quadOf(rotation.cos), quadOf(rotation.sin)};
        AnyHull hull = body_;
        for (unsigned block = 0; block < blocksFor(hull.count); ++block) {
            hull.set(4 * block, rotate(turn, body_.vertices(block)) + quadOf(time * translation_),
                     rotate(turn, body_.normals(block)));
        }
        return hull;
    }
    [[nodiscard]] Vec2 atStart(Vec2 fromCenter) const { return rotate(start_, fromCenter); }

    /// The first time at which the distance is within `tolerance` above `target`, or `limit`.
    [[nodiscard]] float timeToReach(float target, float tolerance, Separation separation,
                                    float limit, unsigned& advances) const {
        AnyHull hull = hullAt(0);
        float time = 0;
        for (int i = 0; i < maxAdvances && separation.distance > target + tolerance; ++i) {
            ++advances;
            time += safeTime(hull, time, separation.normal, target);
            if (!(time < limit)) return limit;
            hull = hullAt(time);
            separation = separationOf(obstacle_, hull);
        }
        return time;
    }

    /// For how long the distance along `axis` must stay above `target`.
    [[nodiscard]] float safeTime(const AnyHull& hull, float time, Vec2 axis, float target) const {
        const Vec2 center = time * translation_;
        const float floor = obstacle_.reach(axis) + obstacle_.radius + hull.radius + target;
        const float closing = -dot(axis, translation_);

        // Each vertex stays above a parabola, since turning accelerates it by no more than this.
        const float pull = turn_ * turn_ * arm_;
        float soonest = infinity;
        for (unsigned i = 0; i < hull.count; ++i) {
            const float room = maxOf(dot(axis, hull.vertex(i)) - floor, 0.0F);
            const float speed = closing - turn_ * cross(hull.vertex(i) - center, axis);
            const float rate = speed + squareRoot(speed * speed + 2 * pull * room);
            if (rate > 0) soonest = minOf(soonest, 2 * room / rate);
        }

        // Under a fast spin, the circle that it sweeps is the better bound.
        const float circleRoom = dot(axis, center) - arm_ - floor;
        if (circleRoom <= 0) return soonest;
        return closing > 0 ? maxOf(soonest, circleRoom / closing) : infinity;
    }

private:
    const AnyHull& obstacle_;
    AnyHull body_;
    Rotation start_;
    Vec2 translation_;
    float turn_;
    /// From the centre of mass to the core's farthest vertex.
    float arm_ = 0;
};

/// Whether a piece that reaches well behind a one-sided segment is already through the chain.
/// Then either a contact holds it, or it came from behind and is free to fall back.
bool straddlesChain(Geometry segment, const AnyHull& wall, const AnyHull& piece, Vec2 centroid) {
    constexpr float straight = 1e-4F;
    const auto& normals = segment.detail.normals;
    const Vec2 along = rightOf(normals[1]);
    if (segment.piece.hasPrevious && dot(along, centroid - wall.vertex(0)) < 0 &&
        magnitude(cross(normals[2], normals[1])) < straight && dot(normals[2], normals[1]) > 0)
        return true;
    if (segment.piece.hasNext && dot(along, centroid - wall.vertex(1)) > 0 &&
        magnitude(cross(normals[1], normals[3])) < straight && dot(normals[1], normals[3]) > 0)
        return true;
    return separationOf(wall, piece).distance < -chainCatchDepth;
}

/// `center` is where the sweep starts, in the obstacle's frame.
float timeOfImpactFrom(Point center, Geometry moving, const Sweep& sweep, Geometry obstacle,
                       const Transform& obstaclePose, float limit, unsigned& advances) {
    const Vec2 translation = unrotate(obstaclePose.rotation, sweep.translation);
    const Vec2 toCentroid = moving.detail.centroid - sweep.localCenter;
    const float depth = allowedDepth(moving.detail.innerRadius, length(translation));
    const float reach = moving.detail.outerRadius + length(toCentroid);
    if (staysBeyondAFace(Hull<1>(obstacle, center), limit * translation, reach - depth))
        return limit;

    advances += 2;
    const AnyHull wall(obstacle, center);
    const Approach approach(moving, sweep, wall, obstaclePose.rotation);
    const AnyHull start = approach.hullAt(0);
    float floor = -depth;
    if (isOfChain(obstacle.piece.kind)) {
        const Vec2 normal = wall.normal(1);
        if (dot(normal, approach.atStart(toCentroid) - wall.vertex(0)) < 0) return limit;
        // What rests on the segment before this one is as deep in this one's plane.
        const float height = -start.reach(-normal) - dot(normal, wall.vertex(0)) - start.radius;
        if (obstacle.piece.kind == GeometryKind::chainSegment && height < -chainCatchDepth &&
            straddlesChain(obstacle, wall, start, approach.atStart(toCentroid)))
            return limit;
        if (height > -2 * linearSlop) floor = minOf(floor, height - depth / 8);
        if (height > floor && approach.safeTime(start, 0, normal, floor) >= limit) return limit;
    }

    // One that starts deep may go a little deeper, but not past the middle of a thin obstacle.
    const Separation initial = separationOf(wall, start);
    const float toMiddle =
        moving.detail.innerRadius + obstacle.detail.innerRadius + initial.distance;
    const float slack =
        toMiddle > 0 ? clampBetween(toMiddle / 2, depth / 16, depth / 2) : depth / 2;
    floor = minOf(floor, initial.distance - slack);

    // A small ball that stopped a slop short, or sank into another, would meet at another angle.
    const bool ball = moving.piece.kind == GeometryKind::circle;
    const float tolerance = ball ? minOf(linearSlop, moving.piece.radius / 100) : linearSlop;
    const bool apart = initial.distance > speculativeDistance;
    const float sunk =
        apart && ball && obstacle.piece.kind == GeometryKind::circle
            ? approach.timeToReach(-2 * tolerance, tolerance, initial, limit, advances)
            : approach.timeToReach(floor, slack / 4, initial, limit, advances);
    if (sunk >= limit || !apart) return sunk;
    return approach.timeToReach(0, tolerance, initial, sunk, advances);
}

}  // namespace

float timeOfImpact(Geometry moving, const Sweep& sweep, Geometry obstacle,
                   const Transform& obstaclePose, float limit, unsigned* advances) {
    unsigned uncounted = 0;
    unsigned& count = advances != nullptr ? *advances : uncounted;
    const Point center = unrotate(convert<double>(obstaclePose.rotation),
                                  offsetBetween(obstaclePose.position, sweep.startCenter));
    if (obstacle.piece.kind != GeometryKind::twoSidedChainSegment)
        return timeOfImpactFrom(center, moving, sweep, obstacle, obstaclePose, limit, count);
    const Rotation start = relative(obstaclePose.rotation, bodyRotation(sweep.startAngle));
    const Vec2 toCentroid = rotate(start, moving.detail.centroid - sweep.localCenter);
    const FacingSegment facing(obstacle, center + convert<double>(toCentroid));
    return timeOfImpactFrom(center, moving, sweep, facing.geometry(), obstaclePose, limit, count);
}

}  // namespace pawl

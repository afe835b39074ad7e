#include "world/seams.hpp"

#include "collision/clip.hpp"
#include "tiles/maps.hpp"
#include "world/contacts.hpp"
#include "world/one_way.hpp"

namespace pawl {
namespace {

/// Shapes this near each other adjoin, as do those that only rounding keeps apart.
constexpr float widestSeam = 0.0005F;
/// The sine of the greatest angle between a normal and a face's that counts as none.
constexpr float sameDirection = 1e-5F;
/// A moving body with more pieces than this is searched through the broad phase.
constexpr std::uint32_t mostPiecesToScan = 16;
/// More shapes than this at one point are a heap, and not a surface with seams.
constexpr std::uint32_t mostShapesAtASeam = 32;
/// No pair is ever here, so a contact that claims to be is not recycled.
constexpr Point stalePosition{farthestOffset, farthestOffset};

/// The face with this normal, or the piece's vertex count if there is none.
unsigned faceAlong(const PlacedCollider& side, Vec2 normal) {
    const Geometry geometry = side.geometry();
    const Vec2 local = side.directionInBody(normal);
    const unsigned count = geometry.piece.count;
    for (unsigned i = 0; i < count; ++i) {
        const Vec2 own = geometry.detail.normals[i];
        if (magnitude(cross(own, local)) <= sameDirection && dot(own, local) > 0) return i;
    }
    return count;
}

/// How far along the face a point lies, from its start.
float placeOn(const Edge& face, Vec2 point) {
    return dot(leftOf(face.normal), point - face.from);
}

/// A piece among its neighbours, as one mover meets it.
class Tile {
public:
    Tile(const PlacedCollider& tile, const PlacedCollider& mover)
        : tile_(tile), mover_(mover), hull_(tile.hull()), moverHull_(mover.hull()) {
        const PieceDetail& detail = tile.geometry().detail;
        const float extent =
            magnitude(detail.centroid.x) + magnitude(detail.centroid.y) + detail.outerRadius;
        seam_ = widestSeam + 0x1p-23F * extent;
    }

    [[nodiscard]] bool hidesCorner(const Manifold& manifold) const {
        constexpr float rounding = 1e-5F;
        const Vec2 normal = tile_.outward(manifold.normal);
        const ManifoldPoint& deepest = deepestPoint(manifold);
        // A one-way floor has no corners at its seams, even for what is passing through it.
        return isCovered(deepest.offset - deepest.separation / 2 * normal, normal, rounding,
                         isOneWay(tile_.sim, tile_.collider));
    }

    /// Tests a little past the points, so that a tip in an inner corner still meets both faces.
    [[nodiscard]] bool hidesFace(unsigned index, const Manifold& manifold) const {
        const Edge face = hull_.edge(index);
        if (leadsNowhere(face)) return true;
        const Vec2 along = leftOf(face.normal);
        const float width = placeOn(face, face.to);
        const float first = placeOn(face, manifold.points[0].offset);
        const float last = placeOn(face, manifold.points[manifold.count - 1].offset);
        const float origin = dot(along, face.from);
        const float low = maxOf(minOf(first, last) - speculativeDistance,
                                -moverHull_.reach(-along) - moverHull_.radius - origin);
        const float high = minOf(maxOf(first, last) + speculativeDistance,
                                 moverHull_.reach(along) + moverHull_.radius - origin);

        // A neighbour that only meets an end of the face does not hide it.
        const float inset = minOf(2 * seam_, width / 2);
        const auto coveredAt = [&](float place) {
            const float within = clampBetween(place, inset, width - inset);
            return isCovered(face.from + within * along + face.radius * face.normal, face.normal,
                             seam_);
        };
        if (coveredAt(low) && coveredAt(high) && coveredAt((low + high) / 2)) return true;

        // Unless it is a line, which the mover rides on and has sunk into.
        const float middle = placeOn(face, mover_.centroid());
        if (middle < 0 && high < 2 * linearSlop) return lineLeaves(face.from, face.normal);
        return middle > width && low > width - 2 * linearSlop && lineLeaves(face.to, face.normal);
    }

    /// The contact with the exposed face that is the shortest way out, if the mover is at one.
    [[nodiscard]] Manifold exposedContact() const {
        if (hull_.count < 2) return noContact();
        const Vec2 centroid = mover_.centroid();
        const bool buried =
            hull_.count > 2 && greatestOf(hull_.gapsTo(centroid)).gap <= hull_.radius + seam_;
        Manifold best = noContact();
        float bestGap = -infinity;
        for (unsigned i = 0; i < hull_.count; ++i) {
            const Edge face = hull_.edge(i);
            if (!buried && dot(face.normal, centroid - face.from) < 0) continue;
            if (tile_.geometry().piece.kind == GeometryKind::chainSegment && i == 0) continue;
            const float gap = -moverHull_.reach(-face.normal) - dot(face.normal, face.from) -
                              (face.radius + moverHull_.radius);
            if (gap <= bestGap) continue;
            const Manifold manifold = contactWith(face);
            if (manifold.count == 0 || hidesFace(i, manifold)) continue;
            if (!buried && gap < -speculativeDistance && !goesOn(face, manifold)) continue;
            best = manifold;
            bestGap = gap;
        }
        return buried && best.count == 0 ? contactWith(topFace()) : best;
    }

private:
    /// A merged piece reaches far from what is buried in it. That must not be sent out of the level
    /// through its floor or sides, or toward tiles that have no colliders just now.
    [[nodiscard]] bool leadsNowhere(const Edge& face) const {
        const State& state = tile_.sim.state;
        if (!isTile(state.colliders[tile_.collider])) return false;
        const Vec2 centroid = mover_.centroid();
        const float depth = dot(face.normal, face.from - centroid);
        if (depth <= 0) return false;
        const MapIndex& map = mapOf(tile_.sim, tile_.body);
        const Optional<Cell> next = cellAt(
            map, tile_.pointInBody(nearestOnSegment(face.from, face.to, centroid) +
                                   static_cast<float>(ranges::tileSize.min / 2) * face.normal));
        if (!next) return depth > maxOf(map.tileSize.x, map.tileSize.y);
        return !state.openChunks.contains(map.chunkSlots[chunkNumberOf(map, *next)]) &&
               !map.kinds[tileIn(state, map, *next)].pieces.empty();
    }

    /// Whether `matches(hull, direction)` holds for a neighbour at the point. The hull is seen
    /// from the point, and both are in the neighbour's axes. A one-way neighbour counts only if it
    /// holds the mover, or with `evenPassed`.
    template <class Matches>
    [[nodiscard]] bool anyNeighborAt(Vec2 point, Vec2 direction, Matches matches,
                                     bool evenPassed = false) const {
        const Simulation& sim = tile_.sim;
        const Point local = tile_.pointInBody(point);
        const Vec2 localDirection = tile_.directionInBody(direction);
        const auto test = [&](Slot slot, Point at, Vec2 way) {
            if (sim.state.colliders[slot].sensor) return false;
            const AnyHull hull(sim.geometry(slot), at);
            return matches(hull, way) && holdsOrigin(hull) &&
                   mayTouch(sim, slot, mover_.collider) &&
                   (evenPassed || !isOneWay(sim, slot) ||
                    holdsCollider(sim, slot, mover_.collider));
        };
        const bool fixed = sim.isStatic(tile_.body);
        if (!fixed && sim.cache.collidersOf.count(tile_.body) <= mostPiecesToScan) {
            chargeForNeighbors(sim.cache.collidersOf.count(tile_.body),
                               sim.cache.oneWay.movablePieces > 0);
            return sim.cache.collidersOf.any(tile_.body, [&](Slot slot) {
                return slot != tile_.collider && test(slot, local, localDirection);
            });
        }

        // The boxes are those of the present pose, whichever the manifold is for.
        const Transform& pose = sim.cache.frames[tile_.body].pose;
        const Point offset = rotate(exactly(pose.rotation), local);
        const Point spare{seam_, seam_};
        const Bounds spot{pose.position + offset - spare, pose.position + offset + spare};
        bool found = false;
        std::uint32_t met = 0;
        bool oneWay = false;
        const Layer last = fixed ? Layer::fixed : Layer::awake;
        sim.cache.broadPhase.queryWhile(spot, Layer::fixed, last, [&](Slot slot) {
            if (slot == tile_.collider || !overlaps(spot, sim.cache.bounds[slot])) return true;
            oneWay = oneWay || isOneWay(sim, slot);
            if (++met > mostShapesAtASeam || found) return met <= mostShapesAtASeam;
            const Slot body = sim.state.colliders[slot].body;
            if (body == tile_.body) {
                found = test(slot, local, localDirection);
            } else if (fixed) {
                const Transform& other = sim.cache.frames[body].pose;
                const Point at = unrotate(convert<double>(other.rotation),
                                          (pose.position - other.position) + offset);
                found =
                    test(slot, at, rotate(relative(other.rotation, pose.rotation), localDirection));
            }
            return true;
        });
        chargeForNeighbors(price::seamSearch / price::neighbor + met,
                           hasOneWays(sim) && (oneWay || met > mostShapesAtASeam));
        return found && met <= mostShapesAtASeam;
    }

    void chargeForNeighbors(Work count, bool oneWay) const {
        const Work holding = oneWay ? priceOfHolding(tile_.sim, mover_.body) : 0;
        chargePair(tile_.sim, {tile_.collider, mover_.collider, tile_.body, mover_.body},
                   WorkKind::contacts, price::neighbor * count + holding);
    }

    /// Undoes `unrotate`, although a rounded rotation is not quite of unit length.
    static Rotation2<double> exactly(Rotation rounded) {
        const auto [cos, sin] = convert<double>(rounded);
        const double scale = 2 - (cos * cos + sin * sin);
        return {scale * cos, scale * sin};
    }

    [[nodiscard]] bool holdsOrigin(const AnyHull& hull) const {
        if (hull.count > 2) {
            const float gap = greatestOf(hull.gapsTo({})).gap;
            if (gap > hull.radius + seam_) return false;
            if (gap <= seam_ / 16) return true;
        }
        for (unsigned i = 0; i < hull.count; ++i) {
            const Edge edge = hull.edge(i);
            if (length(nearestOnSegment(edge.from, edge.to, Vec2{})) <= hull.radius + seam_)
                return true;
        }
        return false;
    }

    /// Whether a neighbour holds the point and goes on from it by more than `least`.
    [[nodiscard]] bool isCovered(Vec2 point, Vec2 direction, float least,
                                 bool evenPassed = false) const {
        const auto goesPast = [&](const AnyHull& hull, Vec2 way) {
            return hull.reach(way) + hull.radius > least;
        };
        return anyNeighborAt(point, direction, goesPast, evenPassed);
    }

    [[nodiscard]] bool lineLeaves(Vec2 point, Vec2 direction) const {
        return anyNeighborAt(point, direction, [&](const AnyHull& hull, Vec2 way) {
            return hull.count == 2 && hull.reach(way) > seam_;
        });
    }

    /// Whether a neighbour carries the face on, past the end that is nearer the contact.
    [[nodiscard]] bool goesOn(const Edge& face, const Manifold& manifold) const {
        const bool atStart =
            2 * placeOn(face, deepestPoint(manifold).offset) < placeOn(face, face.to);
        const Vec2 end = (atStart ? face.from : face.to) + face.radius * face.normal;
        return anyNeighborAt(end, face.normal, [&](const AnyHull& hull, Vec2 way) {
            return magnitude(hull.reach(way) + hull.radius) <= seam_;
        });
    }

    /// The face is widened to span the seams at its ends.
    [[nodiscard]] Manifold contactWith(Edge face) const {
        face.from -= seam_ * leftOf(face.normal);
        face.to += seam_ * leftOf(face.normal);
        return contactWithFace(tile_, face, moverHull_);
    }

    /// A tile with no exposed face passes what is inside it upward.
    [[nodiscard]] Edge topFace() const {
        const Simulation& sim = tile_.sim;
        const Vec2 gravity = sim.state.settings().gravity;
        const Rotation axes = sim.cache.frames[tile_.isA ? tile_.body : mover_.body].pose.rotation;
        return hull_.edgeFacing(unrotate(axes, gravity == Vec2{} ? Vec2{0, -1} : gravity));
    }

    const PlacedCollider& tile_;
    const PlacedCollider& mover_;
    AnyHull hull_;
    AnyHull moverHull_;
    float seam_ = 0;
};

/// A corner that meets a face well clear of its ends cannot catch on it.
bool isAmidFace(const PlacedCollider& side, const Manifold& manifold) {
    const unsigned index = faceAlong(side, side.outward(manifold.normal));
    if (index == side.geometry().piece.count) return false;
    const Edge face = side.hull().edge(index);
    const float place = placeOn(face, deepestPoint(manifold).offset);
    return place > speculativeDistance && place < placeOn(face, face.to) - speculativeDistance;
}

/// The moving bodies beside the colliders. If a heap makes that dear to find, it gives all that are
/// within one box around them.
SlotSet bodiesNear(Simulation& sim, std::span<const Slot> colliders) {
    SlotSet bodies;
    std::uint64_t met = 0;
    const auto search = [&](const Bounds& bounds, std::uint64_t most) {
        const Point spare{speculativeDistance, speculativeDistance};
        const Bounds around{bounds.lower - spare, bounds.upper + spare};
        sim.cache.broadPhase.queryWhile(around, Layer::asleep, Layer::awake, [&](Slot near) {
            if (!overlaps(around, sim.cache.bounds[near])) return true;
            bodies.insert(sim.state.colliders[near].body);
            return ++met <= most;
        });
    };
    const std::uint64_t most = std::uint64_t{mostShapesAtASeam} * colliders.size();
    for (std::size_t i = 0; i < colliders.size() && met <= most; ++i)
        search(sim.cache.bounds[colliders[i]], most);
    if (met > most) {
        Bounds all = sim.cache.bounds[colliders.front()];
        for (const Slot collider : colliders) {
            const auto& [lower, upper] = sim.cache.bounds[collider];
            all = {{minOf(all.lower.x, lower.x), minOf(all.lower.y, lower.y)},
                   {maxOf(all.upper.x, upper.x), maxOf(all.upper.y, upper.y)}};
        }
        search(all, UINT64_MAX);
    }
    sim.meter.edits += price::movedShape * colliders.size() + price::overlap * met;
    return bodies;
}

}  // namespace

Manifold contactWithFace(const PlacedCollider& side, const Edge& face, const AnyHull& mover) {
    if (mover.count > 1) return Clip(face, mover.edgeFacing(face.normal), !side.isA).manifold();

    const Vec2 center = mover.vertex(0);
    const float place = placeOn(face, center);
    if (place < 0 || place > placeOn(face, face.to)) return noContact();
    Manifold manifold = touchCircle(center, mover.radius, face.normal,
                                    dot(face.normal, center - face.from), face.radius);
    manifold.normal = side.outward(face.normal);
    return manifold;
}

void renewContact(Simulation& sim, Slot contact) {
    sim.state.contacts.edit(contact).position = stalePosition;
}

void avoidSeams(const PlacedCollider& tile, const PlacedCollider& mover, const Contact& contact,
                Manifold& manifold) {
    const Piece& piece = tile.geometry().piece;
    const unsigned face = faceAlong(tile, tile.outward(manifold.normal));
    const bool atCorner = face == piece.count;
    if (isOfChain(piece.kind) && !atCorner) return;

    if (deepestPoint(manifold).separation > -speculativeDistance) {
        // A face that was exposed stays so until its neighbours change.
        const bool known = contact.pointCount > 0 && contact.position != stalePosition;
        if (!atCorner && known && dot(contact.normal, manifold.normal) > 0.999F) return;
        if (atCorner && (known || !tile.sim.isStatic(tile.body)) && isAmidFace(mover, manifold))
            return;
    }
    const auto& colliders = tile.sim.state.colliders;
    if (colliders[tile.collider].sensor || colliders[mover.collider].sensor) return;

    const Tile among(tile, mover);
    if (atCorner ? among.hidesCorner(manifold) : among.hidesFace(face, manifold))
        manifold = among.exposedContact();
}

void renewContactsAround(Simulation& sim, Slot changed, std::span<const Slot> colliders) {
    if (sim.state.contacts.size() == 0 || sim.state.bodies[changed].disabled ||
        !mayHaveSeams(sim, changed))
        return;
    const auto renew = [&](Slot body, auto adjoins) {
        sim.meter.edits += price::visit * sim.cache.contactsOf.count(body);
        sim.cache.contactsOf.forEach(body, [&](Slot slot) {
            const Contact& contact = sim.state.contacts[slot];
            if (!contact.isSensor() && adjoins(contact.other(body))) renewContact(sim, slot);
        });
    };
    if (!sim.isStatic(changed)) {
        renew(changed, [](Slot /*other*/) { return true; });
        return;
    }
    const SlotSet nearBodies = bodiesNear(sim, colliders);
    nearBodies.forEach(
        [&](Slot body) { renew(body, [&](Slot other) { return sim.isStatic(other); }); });
}

}  // namespace pawl

// The world's casts and overlap tests. The broad phase only proposes: each hit rests on exact
// geometry, and the hits are sorted by what all replicas share.
#include "collision/cast.hpp"
#include "collision/distance.hpp"
#include "math/float_environment.hpp"
#include "queries/probe.hpp"
#include "queries/tile_queries.hpp"

namespace pawl {

namespace {

/// The first hit on each shape, nearest first.
std::vector<CastHit> firstHits(std::vector<PieceHit>& found) {
    std::sort(found.begin(), found.end(), [](const PieceHit& a, const PieceHit& b) {
        return std::tie(a.hit.body, a.hit.shape, a.hit.fraction, a.pieceNumber, a.probeNumber) <
               std::tie(b.hit.body, b.hit.shape, b.hit.fraction, b.pieceNumber, b.probeNumber);
    });
    std::vector<CastHit> hits;
    for (const PieceHit& each : found) {
        if (hits.empty() || hits.back().body != each.hit.body ||
            hits.back().shape != each.hit.shape)
            hits.push_back(each.hit);
    }
    std::sort(hits.begin(), hits.end(), [](const CastHit& a, const CastHit& b) {
        return std::tie(a.fraction, a.body, a.shape) < std::tie(b.fraction, b.body, b.shape);
    });
    return hits;
}

std::vector<CastHit> cast(const Simulation& sim, std::span<const Piece> probes,
                          const Transform& start, Vec2 translation, const QueryFilter& filter) {
    const Point travel = checkedTranslation(translation);
    std::vector<PieceHit> found;
    for (std::size_t i = 0; i < probes.size(); ++i) {
        const PieceDetail detail = detailOf(probes[i]);
        const Bounds bounds = boundsOf(probes[i], start);
        sim.cache.broadPhase.cast(bounds, translation, [&](Slot slot) {
            const Collider& collider = sim.state.colliders[slot];
            if (!passesFilter(sim, collider, filter) ||
                !BroadPhase::meets(bounds, travel, sim.cache.bounds[slot]))
                return;
            const Transform& pose = sim.cache.frames[collider.body].pose;
            const auto rotation = convert<double>(pose.rotation);
            const Geometry probe{probes[i], detail};
            const Transform from = relative(pose, start);
            const Point way = unrotate(rotation, travel);
            const std::optional<Impact> impact = castPiece(probe, from, way, sim.geometry(slot));
            if (!impact || (collider.isOneWay() && !meetsTop(sim.geometry(slot), probe, from, way,
                                                             impact->fraction, impact->normal)))
                return;
            const CastHit hit{sim.state.bodies[collider.body].id, collider.shapeNumber,
                              static_cast<float>(impact->fraction),
                              pose.position + rotate(rotation, impact->point),
                              convert<float>(rotate(rotation, impact->normal))};
            found.push_back({hit, collider.pieceNumber, i});
        });
        const std::size_t firstOnTiles = found.size();
        castAtTiles(sim, {probes[i], detail}, start, travel, filter, found);
        for (PieceHit& each : std::span(found).subspan(firstOnTiles)) each.probeNumber = i;
    }
    return firstHits(found);
}

std::vector<ShapeRef> overlap(const Simulation& sim, std::span<const Piece> probes,
                              const Transform& pose, const QueryFilter& filter) {
    std::vector<ShapeRef> shapes;
    std::vector<ShapeRef> tiles;
    for (const Piece& probe : probes) {
        const PieceDetail detail = detailOf(probe);
        const Bounds bounds = boundsOf(probe, pose);
        sim.cache.broadPhase.query(bounds, false, [&](Slot slot) {
            const Collider& collider = sim.state.colliders[slot];
            if (!passesFilter(sim, collider, filter) || !overlaps(bounds, sim.cache.bounds[slot]))
                return;
            const Transform probeInBody = relative(sim.cache.frames[collider.body].pose, pose);
            if (separationOf(sim.geometry(slot), {probe, detail}, probeInBody).distance > 0) return;
            shapes.push_back({sim.state.bodies[collider.body].id, collider.shapeNumber});
        });
        overlapTiles(sim, {probe, detail}, pose, filter, limits::tilesPerOverlap, tiles);
    }
    shapes.insert(shapes.end(), tiles.begin(), tiles.end());
    const auto rank = [](const ShapeRef& each) {
        const Cell cell = each.cell.value_or(Cell{});
        return std::tuple(each.body, each.shape, cell.y, cell.x);
    };
    std::sort(shapes.begin(), shapes.end(),
              [&](const ShapeRef& a, const ShapeRef& b) { return rank(a) < rank(b); });
    shapes.erase(std::unique(shapes.begin(), shapes.end()), shapes.end());
    return shapes;
}

}  // namespace

std::vector<CastHit> World::castRay(Point from, Vec2 translation, QueryFilter filter) const {
    const FloatEnvironment strict;
    return cast(*sim_, {&pointPiece, 1}, checkedPose("from", from, 0), translation, filter);
}

std::vector<CastHit> World::castShape(const ShapeDef& shape, Point from, double angle,
                                      Vec2 translation, QueryFilter filter) const {
    const FloatEnvironment strict;
    const Transform start = checkedPose("from", from, angle);
    return cast(*sim_, checkedPieces(shape), start, translation, filter);
}

std::vector<ShapeRef> World::overlapShape(const ShapeDef& shape, Point position, double angle,
                                          QueryFilter filter) const {
    const FloatEnvironment strict;
    const Transform pose = checkedPose("position", position, angle);
    return overlap(*sim_, checkedPieces(shape), pose, filter);
}

std::vector<ShapeRef> World::overlapPoint(Point point, QueryFilter filter) const {
    const FloatEnvironment strict;
    return overlap(*sim_, {&pointPiece, 1}, checkedPose("point", point, 0), filter);
}

}  // namespace pawl

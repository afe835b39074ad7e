#include "world/manifolds.hpp"

#include "solver/timing.hpp"
#include "world/one_sided.hpp"
#include "world/one_way.hpp"
#include "world/seams.hpp"

namespace pawl {
namespace {

/// A chain knows its own neighbours, so only its ends can be hidden.
bool isAmidChain(const Piece& piece) {
    return piece.hasPrevious && piece.hasNext;
}

/// Takes from the manifold what the surface that `side` is part of would not push.
PAWL_INLINE void fitToSurface(const PlacedCollider& side, const PlacedCollider& other,
                              const Contact& contact, Manifold& manifold) {
    const Piece& piece = side.geometry().piece;
    if (manifold.count > 0 && !isAmidChain(piece)) avoidSeams(side, other, contact, manifold);
    if (piece.kind == GeometryKind::chainSegment && contact.pointCount == 0 && manifold.count > 0 &&
        isPassingThrough(side, other, manifold)) {
        manifold.count = 0;
    }
}

/// Holds a pair apart by what it lacks of the thickness that a soft contact needs.
void widen(const WorldTuning& settings, float thickness, Manifold& manifold) {
    const double omega = 2 * pi * Timing(settings).substepRate * tuning::anchoredContactHertzShare;
    const double sag = length(settings.gravity) / (omega * omega);
    const float least =
        minOf(static_cast<float>(tuning::minThicknessInSags * sag), tuning::maxWidenedThickness);
    if (thickness >= least) return;
    for (ManifoldPoint& point : manifold.points) point.separation -= least - thickness;
}

}  // namespace

Manifold manifoldOf(const Simulation& sim, const Contact& contact, const Transform& bInA) {
    const Geometry a = sim.geometry(contact.colliderA);
    const Geometry b = sim.geometry(contact.colliderB);
    Manifold manifold = collide(a, b, bInA);
    if (manifold.count == 0) return manifold;
    const float thickness = a.detail.innerRadius + b.detail.innerRadius;
    if (thickness < tuning::maxWidenedThickness && !contact.isSensor())
        widen(sim.state.settings(), thickness, manifold);

    const bool fitA = isAmidChain(a.piece)
                          ? contact.pointCount == 0
                          : isOfChain(a.piece.kind) || mayHaveSeams(sim, contact.bodyA);
    // B is dynamic unless the pair has a sensor.
    const bool fitB = isOfChain(b.piece.kind) || sim.cache.collidersOf.count(contact.bodyB) > 1;
    const bool oneWay = isOneWayPair(sim, contact.colliderA, contact.colliderB);
    if (!fitA && !fitB && !oneWay) return manifold;

    const PlacedCollider sideA{sim, contact.colliderA, contact.bodyA, bInA, true};
    const PlacedCollider sideB{sim, contact.colliderB, contact.bodyB, bInA, false};
    if (fitA) fitToSurface(sideA, sideB, contact, manifold);
    if (fitB) fitToSurface(sideB, sideA, contact, manifold);
    if (oneWay && isOneWay(sim, contact.colliderA)) fitToTop(sideA, sideB, manifold);
    if (oneWay && isOneWay(sim, contact.colliderB)) fitToTop(sideB, sideA, manifold);
    return manifold;
}

}  // namespace pawl

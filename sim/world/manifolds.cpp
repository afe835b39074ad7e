#include "world/manifolds.hpp"

#include "world/one_sided.hpp"
#include "world/seams.hpp"

namespace pawl {
namespace {

/// Takes from the manifold what the surface that `side` is part of would not push.
PAWL_INLINE void fitToSurface(const PlacedCollider& side, const PlacedCollider& other,
                              const Contact& contact, Manifold& manifold) {
    const Piece& piece = side.geometry().piece;
    // A chain knows its own neighbours, so only its ends can be hidden.
    if (!piece.hasPrevious || !piece.hasNext) avoidSeams(side, other, contact, manifold);
    if (piece.kind == GeometryKind::chainSegment && contact.pointCount == 0 && manifold.count > 0 &&
        isPassingThrough(side, other, manifold)) {
        manifold.count = 0;
    }
}

}  // namespace

Manifold manifoldOf(const Simulation& sim, const Contact& contact, const PosePair& /*poses*/,
                    const Transform& bInA) {
    const Geometry geometryA = sim.geometry(contact.colliderA);
    const Geometry geometryB = sim.geometry(contact.colliderB);
    Manifold manifold = collide(geometryA, geometryB, bInA);
    if (manifold.count == 0) return manifold;

    const auto sideA = [&] {
        return PlacedCollider{sim, contact.colliderA, contact.bodyA, bInA, true};
    };
    const auto sideB = [&] {
        return PlacedCollider{sim, contact.colliderB, contact.bodyB, bInA, false};
    };
    if (isOfChain(geometryA.piece.kind) || mayHaveSeams(sim, contact.bodyA))
        fitToSurface(sideA(), sideB(), contact, manifold);
    // B is dynamic unless the pair has a sensor.
    const bool compoundB = sim.cache.collidersOf.count(contact.bodyB) > 1;
    if ((compoundB || isOfChain(geometryB.piece.kind)) && manifold.count > 0)
        fitToSurface(sideB(), sideA(), contact, manifold);
    return manifold;
}

}  // namespace pawl

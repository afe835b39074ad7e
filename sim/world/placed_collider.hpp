// One collider of a contact, in the manifold's frame: A's axes, from B's origin.
#pragma once

#include "collision/distance.hpp"
#include "collision/narrow_phase.hpp"
#include "simulation.hpp"

namespace pawl {

struct PlacedCollider {
    const Simulation& sim;
    Slot collider;
    Slot body;
    const Transform& bInA;
    bool isA;

    [[nodiscard]] Geometry geometry() const { return sim.geometry(collider); }
    /// That of any collider of this body.
    [[nodiscard]] AnyHull hullOf(Slot piece) const {
        return isA ? AnyHull(sim.geometry(piece), bInA.position)
                   : AnyHull(sim.geometry(piece), bInA.rotation);
    }
    [[nodiscard]] AnyHull hull() const { return hullOf(collider); }
    [[nodiscard]] Vec2 centroid() const {
        const Vec2 local = geometry().detail.centroid;
        return isA ? convert<float>(convert<double>(local) - bInA.position)
                   : rotate(bInA.rotation, local);
    }
    /// The manifold's normal, turned to point out of this side.
    [[nodiscard]] Vec2 outward(Vec2 normal) const { return isA ? normal : -normal; }

    [[nodiscard]] Point pointInBody(Vec2 point) const {
        return isA ? bInA.position + convert<double>(point)
                   : convert<double>(unrotate(bInA.rotation, point));
    }
    [[nodiscard]] Vec2 directionInBody(Vec2 direction) const {
        return isA ? direction : unrotate(bInA.rotation, direction);
    }
};

inline const ManifoldPoint& deepestPoint(const Manifold& manifold) {
    const auto& points = manifold.points;
    return points[manifold.count > 1 && points[1].separation < points[0].separation ? 1 : 0];
}

}  // namespace pawl

#include "queries/explosion.hpp"

#include "collision/clip.hpp"
#include "collision/distance.hpp"
#include "world/bodies.hpp"
#include "world/prices.hpp"

namespace pawl {

namespace {

/// By slot, so that a body's impulses add up in the same order everywhere.
std::vector<Slot> targetsOf(const Simulation& sim, const Explode& blast) {
    const double reach = double{blast.radius} + blast.falloff;
    const Bounds region{blast.center - Point{reach, reach}, blast.center + Point{reach, reach}};
    std::vector<Slot> targets;
    sim.cache.broadPhase.query(region, false, [&](Slot slot) {
        if (!overlaps(region, sim.cache.bounds[slot])) return;
        sim.meter.edits += price::overlap;
        const Collider& collider = sim.state.colliders[slot];
        if (sim.isDynamic(collider.body) && !collider.sensor &&
            (collider.category & blast.mask) != 0) {
            targets.push_back(slot);
        }
    });
    std::sort(targets.begin(), targets.end());
    return targets;
}

/// Along the line from the blast to the piece's nearest point.
void push(Simulation& sim, Slot collider, const Explode& blast) {
    const Slot body = sim.state.colliders[collider].body;
    sim.meter.edits += price::shape;
    const Frame frame = sim.cache.frames[body];
    const Geometry geometry = sim.geometry(collider);
    const Point center = relative(frame.pose, {blast.center, {}}).position;
    const AnyHull hull(geometry, center);
    const Separation separation = separationOf(hull, Point{});

    const float beyond = separation.distance - blast.radius;
    if (beyond > 0 && beyond >= blast.falloff) return;
    const double strength = beyond > 0 ? 1 - beyond / blast.falloff : 1;

    Vec2 direction = -separation.normal;
    if (separation.distance <= 0) {
        // From inside, it pushes through the centroid, and from the very centroid not at all.
        const Vec2 toCentroid = convert<float>(convert<double>(geometry.detail.centroid) - center);
        if (length(toCentroid) < shortestDirection) return;
        direction = 1 / length(toCentroid) * toCentroid;
    }
    const float width =
        hull.reach(leftOf(direction)) + hull.reach(rightOf(direction)) + 2 * hull.radius;
    const Point impulse = strength * blast.impulsePerMeter * width *
                          convert<double>(rotate(frame.pose.rotation, direction));
    if (impulse != Point{})
        applyImpulse(sim, body, impulse, cross(blast.center - frame.center(), impulse));
}

}  // namespace

void explode(Simulation& sim, const Explode& blast) {
    for (const Slot collider : targetsOf(sim, blast)) push(sim, collider, blast);
}

}  // namespace pawl

#include "world/drag.hpp"

#include <numbers>

namespace pawl {
namespace {

/// Of an edge's damping, the share that acts along it. Without it a ball would spin for ever.
constexpr double skinShare = 0.15;
/// An arc is halved until its chord is at most this many radii: 16 chords for a circle.
constexpr double longestChord = 0.4;

Point velocityOfPoint(const Triple& velocity, Point at) {
    return Point{velocity.x, velocity.y} + velocity.angular * leftOf(at);
}

/// A stretch of surface of length `size`, taken to lie all at one point.
void dragPoint(Point at, Point normal, double size, const Medium& medium, const Triple& velocity,
               MediumForces& forces) {
    const Point flow = velocityOfPoint(medium.velocity, at);
    const double closing = maxOf(dot(normal, velocityOfPoint(velocity, at) - flow), 0.0);
    const double quadratic = medium.density * size * medium.drag * closing / 2;
    const double linear = medium.density * size * medium.dampingSpeed;
    const auto resist = [&](Point direction, double byShape, double byDamping) {
        const double strength = byShape + byDamping;
        if (strength == 0) return;
        const double push = strength * dot(direction, flow);
        forces.atRest += {push * direction.x, push * direction.y, push * cross(at, direction)};
        forces.resistance.add(strength, at, direction);
        forces.steepest.add(strength + byShape, at, direction);
        forces.drift += strength * Triple{flow.x, flow.y, medium.velocity.angular};
        forces.weight += strength;
    };
    resist(normal, quadratic, linear);
    // Air pushes the way that it blows, so its force goes by the width shown.
    resist(leftOf(normal), medium.isAir ? quadratic : 0, skinShare * linear);
}

/// Gauss's two points are exact for a line that leads, or trails, all along.
void dragLine(Point from, Point to, Point normal, const Medium& medium, const Triple& velocity,
              MediumForces& forces) {
    const Point middle = 0.5 * (from + to);
    const Point aside = std::numbers::inv_sqrt3 / 2 * (to - from);
    const double half = length(to - from) / 2;
    dragPoint(middle - aside, normal, half, medium, velocity, forces);
    dragPoint(middle + aside, normal, half, medium, velocity, forces);
}

}  // namespace

void dragEdge(const ArcEdge& edge, const Medium& medium, const Triple& velocity,
              MediumForces& forces) {
    const double chord = length(edge.to - edge.from);
    if (edge.radius > 0 && chord > longestChord * edge.radius) {
        const Point middle = edge.middle();
        dragEdge({edge.from, middle, edge.center, edge.radius}, medium, velocity, forces);
        dragEdge({middle, edge.to, edge.center, edge.radius}, medium, velocity, forces);
        return;
    }
    const Point normal = edge.normal();
    if (edge.radius > 0) {
        dragPoint(edge.middle(), normal, chord, medium, velocity, forces);
        return;
    }
    const Triple against = velocity - medium.velocity;
    const double first = dot(normal, velocityOfPoint(against, edge.from));
    const double last = dot(normal, velocityOfPoint(against, edge.to));
    Point from = edge.from;
    if (first * last < 0) {
        from = edge.from + first / (first - last) * (edge.to - edge.from);
        dragLine(edge.from, from, normal, medium, velocity, forces);
    }
    dragLine(from, edge.to, normal, medium, velocity, forces);
}

}  // namespace pawl

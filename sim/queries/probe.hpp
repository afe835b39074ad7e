// What the world's queries share: checking their input, and which colliders they count.
#pragma once

#include "simulation.hpp"

namespace pawl {

/// These throw Error for a number that is out of range, or a bad shape.
Transform checkedPose(const char* name, Point position, double angle);
Point checkedTranslation(Vec2 translation);
std::vector<Piece> checkedPieces(const ShapeDef& shape);

inline bool passesFilter(const Collider& collider, const QueryFilter& filter) {
    return (collider.category & filter.mask) != 0 && (filter.sensors || !collider.sensor) &&
           (filter.oneWay || !collider.isOneWay());
}
/// Tiles are searched apart, whether or not they have colliders.
inline bool passesFilter(const Simulation& sim, const Collider& collider,
                         const QueryFilter& filter) {
    return passesFilter(collider, filter) && !isTile(collider) &&
           sim.state.bodies[collider.body].id != filter.ignoreBody;
}

/// Whether a probe that has gone `share` of its way, and touches a one-way piece along `normal`,
/// meets its solid side. All is in the piece's frame.
bool meetsTop(Geometry oneWay, Geometry probe, const Transform& start, Point travel, double share,
              Point normal);

}  // namespace pawl

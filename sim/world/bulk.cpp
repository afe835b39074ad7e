#include "world/bulk.hpp"

#include "tiles/maps.hpp"
#include "world/bodies.hpp"

namespace pawl {
namespace {

constexpr double leastMass = 1e-9;
constexpr double leastInertia = 1e-15;

MassData addUp(const State& state, std::span<const Slot> colliders, bool unitDensity) {
    MassData total;
    for (const Slot slot : colliders) {
        const Collider& collider = state.colliders[slot];
        if (!collider.sensor) addMass(total, collider.piece, unitDensity ? 1 : collider.density);
    }
    return total;
}

}  // namespace

void addMass(MassData& total, const Piece& piece, double density) {
    const MassData own = massOf(piece);
    const double mass = density * own.area;
    if (mass <= 0) return;
    const Point apart = own.centroid - total.centroid;
    const double share = mass / (total.area + mass);
    total.inertia += density * own.inertia + total.area * share * dot(apart, apart);
    total.centroid += share * apart;
    total.area += mass;
}

Bulk bulkOf(const Memory& world, Slot body) {
    const Body& record = world.state.bodies[body];
    Bulk bulk;
    if (record.isStatic()) return bulk;

    const std::vector<Slot> colliders = collidersInOrder(world, body);
    if (record.type == BodyType::dynamic) {
        MassData shapes = addUp(world.state, colliders, false);
        // Weightless shapes still say how the mass is spread, and a body with none weighs 1 kg.
        const double shapeMass = shapes.area > 0 ? shapes.area : 1;
        if (shapes.area <= 0) shapes = addUp(world.state, colliders, true);
        const double mass =
            clampBetween(record.mass > 0 ? record.mass : shapeMass, leastMass, ranges::mass.max);
        const double spread = shapes.area > 0 ? shapes.inertia / shapes.area : 0;
        const double inertia = record.inertia > 0 ? record.inertia : mass * spread;

        bulk.mass = static_cast<float>(mass);
        bulk.inverseMass = 1 / bulk.mass;
        const Table<Character>& characters = world.state.characters;
        const bool upright = characters.contains(body) && characters[body].stance != Stance::seated;
        if (inertia > 0 && !record.fixedRotation && !upright) {
            bulk.inertia =
                static_cast<float>(clampBetween(inertia, leastInertia, ranges::inertia.max));
            bulk.inverseInertia = 1 / bulk.inertia;
        }
        bulk.localCenter =
            record.hasCenterOfMass ? record.centerOfMass : convert<float>(shapes.centroid);
    }
    if (const MapIndex* map = findMap(world, body)) {
        const Point far = boxOfCells(*map, {}, map->tiles).upper;
        bulk.outerRadius = static_cast<float>(length(far));
    }
    for (const Slot collider : colliders) {
        const PieceDetail& detail = world.cache.details[collider];
        const float reach = length(detail.centroid - bulk.localCenter) + detail.outerRadius;
        bulk.outerRadius = maxOf(bulk.outerRadius, reach);
        if (world.state.colliders[collider].sensor) continue;
        bulk.innerRadius = minOf(bulk.innerRadius, detail.innerRadius);
        bulk.elastic = bulk.elastic || world.state.colliders[collider].restitution > 0;
    }
    return bulk;
}

}  // namespace pawl

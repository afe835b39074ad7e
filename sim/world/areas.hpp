// Fluids and force areas as parts of the world: their records, their gravity, and whom they wake.
#pragma once

#include "simulation.hpp"

namespace pawl {

inline bool isArea(const ShapeDef& shape) {
    return shape.fluid || shape.forceArea;
}
/// Throws Error if the shape is an area, and has no inside.
void checkArea(const ShapeDef& shape);
/// For a shape that is one.
Area areaOf(const ShapeDef& shape);
/// The inverse.
void describeArea(const Area& area, ShapeDef& shape);
/// Follows `addColliders`, for shapes that were numbered from `firstNumber`.
void addAreas(Simulation& sim, Slot body, std::span<const ShapeDef> shapes,
              std::uint32_t firstNumber);

/// An area, and a solid collider that is in it.
struct Dip {
    Slot collider = noSlot;
    Slot area = noSlot;
};
/// The area is noSlot for a contact of another kind.
Dip dipOf(const State& state, const Contact& contact);
/// Appends those of a body's own colliders, by collider and then by area.
void listDips(const Simulation& sim, Slot body, std::vector<Dip>& dips);

/// The gravity at a body through this step, before its own scale.
Vec2 gravityAt(const Simulation& sim, Slot body, std::span<const Dip> dips);
/// What a body feels: the world's gravity and that of areas, times its scale. It knows of the areas
/// that the last `beginContacts` found.
Vec2 gravityOn(const Simulation& sim, Slot body);

/// A speed under which a body in a fluid is at rest. Drag makes all motion slow, so it is lower
/// than for others.
float stillSpeed(const WorldTuning& settings);
/// Whether a body moves enough for its areas to keep others awake.
bool stirsAreas(const Simulation& sim, Slot body);
void wakeInMovingAreas(Simulation& sim);
/// For a new contact with a sensor. A body that has just been placed asleep stays so.
void wakeIfEngulfed(Simulation& sim, const Contact& contact);

}  // namespace pawl

// Casts of a character's shapes, and of rays, at what is around it.
#pragma once

#include <optional>

#include "simulation.hpp"

namespace pawl {

/// Where a character touches a piece, or would.
struct Touch {
    Slot collider = noSlot;
    /// How far it has to move to get there.
    float distance = 0;
    /// From its origin as it is now.
    Vec2 point;
    /// Out of the piece.
    Vec2 normal;
    /// That is known to be the normal of a face.
    bool onFace = false;
};

class Surroundings {
public:
    /// It sees what is within `reach` of the character's shapes, unless that is a heap.
    Surroundings(Simulation& sim, Slot body, float reach);

    /// What the character would first meet, moving from `offset` along a unit `direction`. What it
    /// only grazes, as it does a wall that it leans on, is not met.
    [[nodiscard]] std::optional<Touch> sweep(Vec2 offset, Vec2 direction, float distance) const;
    /// A ray straight down. It meets what it starts in at once, with no normal.
    [[nodiscard]] std::optional<Touch> plumb(Vec2 offset, float distance) const;
    /// From its origin to the middle of the underside of its lowest shape.
    [[nodiscard]] Vec2 sole() const;

    /// A body with more solid shapes steps with the first so many.
    static constexpr std::size_t mostLimbs = 8;

private:
    [[nodiscard]] std::optional<Touch> cast(Geometry moving, Vec2 offset, Vec2 translation,
                                            Slot obstacle) const;

    const Simulation& sim_;
    Slot body_;
    std::array<Slot, mostLimbs> limbs_{};
    std::size_t limbCount_ = 0;
    std::span<const Slot> near_;
};

}  // namespace pawl

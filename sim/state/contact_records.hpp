// The state of contacts. Only pairs that touch have one: the pairs that are merely near are cache.
#pragma once

#include "containers/slot_set.hpp"
#include "math/vector.hpp"
#include "state/stored.hpp"

namespace pawl {

/// Contacts of one colour share no dynamic body, so they can be solved side by side. Those against
/// bodies that cannot yield come last, which keeps piles from being pressed through the ground.
/// The last colour of each group takes the overflow, and is solved one contact at a time.
namespace colors {
inline constexpr std::uint8_t pairOverflow = 15;
inline constexpr std::uint8_t firstAnchored = 16;
inline constexpr std::uint8_t anchoredOverflow = 21;
inline constexpr std::uint8_t count = 22;
/// A sensor overlap, which is never solved.
inline constexpr std::uint8_t sensor = 22;

constexpr bool isOverflow(std::size_t color) {
    return color == pairOverflow || color == anchoredOverflow;
}
/// In a set of the colours that a body's contacts have taken.
constexpr std::uint32_t bit(std::uint8_t color) {
    return isOverflow(color) || color == sensor ? 0 : 1U << color;
}
/// The overflow colours are never taken, so the search stops at one of them.
constexpr std::uint8_t firstFree(std::uint32_t taken, bool anchored) {
    const unsigned first = anchored ? firstAnchored : 0;
    return static_cast<std::uint8_t>(first + __builtin_ctz(~(taken >> first)));
}
}  // namespace colors

/// The separation of a point that does not exist: too far ever to push.
inline constexpr float absentSeparation = 1e6F;
/// Saturates every stored impulse and load.
inline constexpr float largestLoad = 1e15F;

/// A manifold, with the relative pose at which it was found. It is used again while the pair stays
/// near that pose ("contact recycling", after Erin Catto). The solver loads it four floats at a
/// time.
struct Contact {
    /// B's frame in A's.
    Point position;
    Rotation rotation;
    Slot bodyA = noSlot;
    Slot bodyB = noSlot;

    /// From A to B, in A's axes.
    Vec2 normal;
    float friction = 0;
    float restitution = 0;

    /// From B's origin, in A's axes.
    Vec2 offset0;
    float separation0 = absentSeparation;
    float surfaceSpeed = 0;

    /// With one point, this repeats its offset.
    Vec2 offset1;
    float separation1 = absentSeparation;
    /// How far a turn of one radian can move B's piece.
    float reach = 0;

    Slot colliderA = noSlot;
    Slot colliderB = noSlot;
    std::array<std::uint16_t, 2> features{};
    std::uint8_t pointCount = 0;
    std::uint8_t color = 0;
    /// How far the pair may move before the manifold is found again.
    std::uint16_t toleranceMicrons = 0;

    [[nodiscard]] bool isSensor() const { return color == colors::sensor; }
    [[nodiscard]] Slot other(Slot body) const { return body == bodyA ? bodyB : bodyA; }

    static constexpr auto fields() {
        using S = Contact;
        constexpr Range near{-1e9, 1e9};
        return fieldList(
            field(0, "position", &S::position, near),
            field(1, "rotation", &S::rotation, Range{-2, 2}), field(2, "body_a", &S::bodyA),
            field(3, "body_b", &S::bodyB), field(4, "normal", &S::normal, Range{-2, 2}),
            field(5, "friction", &S::friction, Range{0, 1e6}),
            field(6, "restitution", &S::restitution, Range{0, 1e4}),
            field(7, "offset0", &S::offset0, near), field(8, "separation0", &S::separation0, near),
            field(9, "surface_speed", &S::surfaceSpeed, Range{-2e4, 2e4}),
            field(10, "offset1", &S::offset1, near),
            field(11, "separation1", &S::separation1, near),
            field(12, "reach", &S::reach, ranges::length), field(13, "collider_a", &S::colliderA),
            field(14, "collider_b", &S::colliderB), field(15, "features", &S::features),
            field(16, "point_count", &S::pointCount, Range{1, 2}),
            field(17, "color", &S::color, Range{0, colors::sensor}),
            field(18, "tolerance_microns", &S::toleranceMicrons));
    }
};

/// The impulses of a contact's last substep, from which the next one starts.
struct ContactImpulses {
    std::array<float, 2> normal{};
    /// Both points lie on one tangent, so they share one friction row.
    float friction = 0;
    /// The speed at which the bodies met in the last step, if they pushed.
    float impactSpeed = 0;

    static constexpr auto fields() {
        using S = ContactImpulses;
        constexpr Range load{-largestLoad, largestLoad};
        return fieldList(field(0, "normal_impulse", &S::normal, load),
                         field(1, "friction_impulse", &S::friction, load),
                         field(2, "impact_speed", &S::impactSpeed, load));
    }
};

}  // namespace pawl

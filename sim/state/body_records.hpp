// The state of bodies and their shapes. What changes on every tick has a record of its own, so
// that a tick hashes and saves little else.
#pragma once

#include "collision/geometry.hpp"
#include "containers/slot_set.hpp"
#include "state/stored.hpp"

namespace pawl {

/// The fixed world: a static body with no id, shapes or name.
inline constexpr Slot groundSlot = 0;

/// Saturates each component of a velocity, and a spin.
inline constexpr auto fastestSpeed = static_cast<float>(ranges::speed.max);

struct Body {
    Id id;
    PlayerId owner = hostPlayer;
    std::uint32_t nextShapeNumber = 0;
    /// 0: from the shapes.
    float mass = 0;
    float inertia = 0;
    Vec2 centerOfMass;
    float linearDamping = 0;
    float angularDamping = 0;
    float gravityScale = 1;
    BodyType type = BodyType::dynamic;
    bool hasCenterOfMass = false;
    bool fixedRotation = false;
    bool bullet = false;
    Flag disabled{};
    /// A player gave it away, left it behind, or acted on it although it was the host's. All such
    /// bodies share one budget.
    Flag inherited{};

    /// Whether it is held where it is.
    [[nodiscard]] bool isStatic() const { return type == BodyType::fixed || disabled; }
    static constexpr auto fields() {
        using S = Body;
        return fieldList(
            field(0, "id", &S::id), field(1, "owner", &S::owner),
            field(2, "next_shape_number", &S::nextShapeNumber),
            field(3, "mass", &S::mass, ranges::mass),
            field(4, "inertia", &S::inertia, ranges::inertia),
            field(5, "center_of_mass", &S::centerOfMass, ranges::local),
            field(6, "linear_damping", &S::linearDamping, ranges::coefficient),
            field(7, "angular_damping", &S::angularDamping, ranges::coefficient),
            field(8, "gravity_scale", &S::gravityScale, ranges::scale), field(9, "type", &S::type),
            field(10, "has_center_of_mass", &S::hasCenterOfMass),
            field(11, "fixed_rotation", &S::fixedRotation), field(12, "bullet", &S::bullet),
            field(13, "disabled", &S::disabled), field(14, "inherited", &S::inherited));
    }
};

struct Motion {
    Point position;
    double angle = 0;
    Vec2 velocity;
    float spin = 0;
    /// How long it has been slow enough to sleep.
    std::uint16_t quietTicks = 0;
    bool awake = false;
    /// A command placed or reshaped it, so it looks for contacts once even if it is not awake.
    bool disturbed = false;

    static constexpr auto fields() {
        using S = Motion;
        return fieldList(field(0, "position", &S::position, ranges::position),
                         field(1, "angle", &S::angle, ranges::angle),
                         field(2, "velocity", &S::velocity, ranges::speed),
                         field(3, "spin", &S::spin, ranges::speed),
                         field(4, "quiet_ticks", &S::quietTicks), field(5, "awake", &S::awake),
                         field(6, "disturbed", &S::disturbed));
    }
};

/// What acts on a body through the coming step. Only bodies that are being pushed have one.
struct Push {
    Vec2 force;
    float torque = 0;

    static constexpr auto fields() {
        return fieldList(field(0, "force", &Push::force, ranges::load),
                         field(1, "torque", &Push::torque, ranges::load));
    }
};

/// One convex piece of a shape.
struct Collider {
    Slot body = noSlot;
    std::uint32_t category = 0;
    std::uint32_t mask = 0;
    std::int32_t group = 0;
    Flag sensor;
    std::uint32_t shapeNumber = 0;
    /// Its place along a chain.
    std::uint32_t pieceNumber = 0;
    float density = 0;
    float friction = 0;
    float restitution = 0;
    float surfaceSpeed = 0;
    Piece piece;
    float rollingResistance = 0;
    Flag oneWay{};

    [[nodiscard]] bool isOneWay() const { return oneWay && !sensor; }
    static constexpr auto fields() {
        using S = Collider;
        return fieldList(
            field(0, "body", &S::body), field(1, "category", &S::category),
            field(2, "mask", &S::mask), field(3, "group", &S::group),
            field(4, "sensor", &S::sensor), field(5, "shape_number", &S::shapeNumber),
            field(6, "piece_number", &S::pieceNumber),
            field(7, "density", &S::density, ranges::density),
            field(8, "friction", &S::friction, ranges::coefficient),
            field(9, "restitution", &S::restitution, ranges::restitution),
            field(10, "surface_speed", &S::surfaceSpeed, ranges::speed),
            field(11, "piece", &S::piece, Flatten{}),
            field(12, "rolling_resistance", &S::rollingResistance, ranges::coefficient),
            field(13, "one_way", &S::oneWay));
    }
};

}  // namespace pawl

// What a room lets its players build. docs/building.md gives each rule and its reason.
#pragma once

#include "pawl/definitions.hpp"

namespace pawl {

/// What build rules keep from players, unless they list it.
enum class BuildPower : std::uint8_t {
    bullet,
    sensor,
    gravityScale,
    /// A restitution above 1.
    extraBounce,
    conveyor,
    /// A category, mask or group.
    filter,
    tags,
    data,
    fixedRotation,
    centerOfMass,
    /// A dynamic body whose solid shapes cover nothing.
    noArea,
    /// Disabling a body, or putting it to sleep.
    freeze,
    teleport,
    /// Impulses, forces, torques, and setting the velocity of a body that exists.
    push,
    /// A joint that holds to what does not yield.
    fixedWorld,
    /// Changing what a joint holds, or making one that starts open.
    rerig,
    /// Explosions, the world's settings and the game state.
    editWorld,
    oneWay,
    fluid,
    forceArea,
    tiles,
    /// Doing anything to a character but moving it.
    characters,
};
constexpr auto namesOf(BuildPower /*tag*/) {
    return nameList("bullet", "sensor", "gravity_scale", "extra_bounce", "conveyor", "filter",
                    "tags", "data", "fixed_rotation", "center_of_mass", "no_area", "freeze",
                    "teleport", "push", "fixed_world", "rerig", "edit_world", "one_way", "fluid",
                    "force_area", "tiles", "characters");
}

/// One that is absent bounds nothing.
template <template <class> class Slot>
struct BasicBuildLimits {
    /// Across a shape, at its thinnest and at its longest.
    Slot<float> minShapeSize{};
    Slot<float> maxShapeSize{};
    /// From a body's origin to any point of it.
    Slot<float> maxBodyRadius{};
    Slot<float> maxJointReach{};
    /// Of each solid shape, and of a body's mass over its area.
    Slot<float> minDensity{};
    Slot<float> maxDensity{};
    Slot<float> minMass{};
    Slot<float> maxMass{};
    Slot<float> maxFriction{};
    Slot<float> maxDamping{};
    Slot<float> maxSpeed{};
    Slot<float> maxSpin{};
    Slot<float> maxMotorSpeed{};
    Slot<float> maxMotorEffort{};
    Slot<float> maxSpringHertz{};
    /// Of a gear or pulley joint, either way round.
    Slot<float> maxRatio{};
    Slot<float> maxBreakForce{};
    Slot<float> maxBreakTorque{};
    /// These four bound the sum of a player's pushes in one tick.
    Slot<float> maxImpulse{};
    Slot<float> maxAngularImpulse{};
    Slot<float> maxForce{};
    Slot<float> maxTorque{};

    bool operator==(const BasicBuildLimits&) const = default;
    static constexpr auto fields() {
        using S = BasicBuildLimits;
        constexpr Range least{0, 1e15};
        constexpr Range most = ranges::budget;
        return fieldList(
            field(0, "min_shape_size", &S::minShapeSize, least),
            field(1, "max_shape_size", &S::maxShapeSize, most),
            field(2, "max_body_radius", &S::maxBodyRadius, most),
            field(3, "max_joint_reach", &S::maxJointReach, most),
            field(4, "min_density", &S::minDensity, least),
            field(5, "max_density", &S::maxDensity, most), field(6, "min_mass", &S::minMass, least),
            field(7, "max_mass", &S::maxMass, most),
            field(8, "max_friction", &S::maxFriction, most),
            field(9, "max_damping", &S::maxDamping, most),
            field(10, "max_speed", &S::maxSpeed, most), field(11, "max_spin", &S::maxSpin, most),
            field(12, "max_motor_speed", &S::maxMotorSpeed, most),
            field(13, "max_motor_effort", &S::maxMotorEffort, most),
            field(14, "max_spring_hertz", &S::maxSpringHertz, most),
            field(15, "max_ratio", &S::maxRatio, Range{1, most.max, true}),
            field(16, "max_break_force", &S::maxBreakForce, most),
            field(17, "max_break_torque", &S::maxBreakTorque, most),
            field(18, "max_impulse", &S::maxImpulse, most),
            field(19, "max_angular_impulse", &S::maxAngularImpulse, most),
            field(20, "max_force", &S::maxForce, most),
            field(21, "max_torque", &S::maxTorque, most));
    }
};
using BuildLimits = BasicBuildLimits<std::optional>;

/// A box in the world.
struct BuildRegion {
    Point lower{};
    Point upper{};
    /// 0: it is for every player.
    std::uint32_t team = 0;

    bool operator==(const BuildRegion&) const = default;
    static constexpr auto fields() {
        using S = BuildRegion;
        return fieldList(field(0, "lower", &S::lower, ranges::position),
                         field(1, "upper", &S::upper, ranges::position),
                         field(2, "team", &S::team));
    }
};

namespace limits {
inline constexpr MaxSize buildRegions{256};
/// In one list of types or powers.
inline constexpr MaxSize buildChoices{32};
}  // namespace limits

struct BuildRules {
    /// [all] These five list the types that players may make.
    Optional<std::vector<BodyType>> bodyTypes{};
    Optional<std::vector<ShapeType>> shapeTypes{};
    Optional<std::vector<JointType>> jointTypes{};
    Optional<std::vector<PartType>> partTypes{};
    Optional<std::vector<LinkType>> linkTypes{};
    /// [none]
    std::vector<BuildPower> powers{};
    BuildLimits limits{};
    /// [anywhere]
    std::vector<BuildRegion> regions{};

    bool operator==(const BuildRules&) const = default;
    static constexpr auto fields() {
        using S = BuildRules;
        constexpr MaxSize choices = pawl::limits::buildChoices;
        return fieldList(field(0, "body_types", &S::bodyTypes, choices),
                         field(1, "shape_types", &S::shapeTypes, choices),
                         field(2, "joint_types", &S::jointTypes, choices),
                         field(3, "part_types", &S::partTypes, choices),
                         field(4, "link_types", &S::linkTypes, choices),
                         field(5, "powers", &S::powers, choices),
                         field(6, "limits", &S::limits, Flatten{}),
                         field(7, "regions", &S::regions, pawl::limits::buildRegions));
    }
};

/// From the host or an admin. It replaces the build rules, and changes nothing that is built.
struct SetBuildRules {
    static constexpr std::string_view op = "set_build_rules";
    static constexpr OperationTraits traits{OperationKind::atomic, Creates::nothing};
    /// With none, players may build anything again.
    Optional<BuildRules> rules{};
    static constexpr auto fields() { return fieldList(field(0, "rules", &SetBuildRules::rules)); }
};

}  // namespace pawl

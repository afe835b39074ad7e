// What a world is made of. The same structs create things, change them and read them back: an
// absent setting means its default on creation and "leave it" in a change.
#pragma once

#include <optional>

#include "pawl/character.hpp"
#include "pawl/datum.hpp"
#include "pawl/fields.hpp"
#include "pawl/operation_traits.hpp"
#include "pawl/shapes.hpp"
#include "pawl/tile_map.hpp"

namespace pawl {

/// A body, joint, part or link, by id or else by name. Empty means the fixed world, where allowed.
struct Ref {
    Id id{};
    std::string name{};

    Ref() = default;
    // NOLINTBEGIN(*-explicit-*): an id or a name is a reference, wherever one is wanted.
    Ref(Id byId) : id(byId) {}
    Ref(std::string byName) : name(std::move(byName)) {}
    Ref(const char* byName) : name(byName) {}
    // NOLINTEND(*-explicit-*)

    [[nodiscard]] bool empty() const { return !id && name.empty(); }
    bool operator==(const Ref&) const = default;
    static constexpr auto fields() {
        return fieldList(field(0, "id", &Ref::id), field(1, "name", &Ref::name, limits::nameBytes));
    }
};

/// How the frictions or restitutions of two shapes make that of their contact.
enum class Mix : std::uint8_t { geometricMean, mean, smaller, larger, product };
constexpr auto namesOf(Mix /*tag*/) {
    return nameList("geometric_mean", "mean", "smaller", "larger", "product");
}

/// `Slot` is Optional in commands; the world stores the same fields as plain values.
template <template <class> class Slot>
struct BasicWorldSettings {
    /// [0, -10]
    Slot<Vec2> gravity{};
    /// [60] Steps a second. Fixed once the world is made.
    Slot<std::uint32_t> tickRate{};
    /// [4]
    Slot<std::uint32_t> substeps{};
    /// [1] A slower impact makes no hit event.
    Slot<float> hitSpeed{};
    /// [1] A slower impact does not bounce.
    Slot<float> bounceSpeed{};
    /// [30] A player's controls return to neutral after this many ticks without a command.
    Slot<std::uint32_t> controlTimeoutTicks{};
    /// [1000 each] What one player may own. Admins and the host have no quota.
    Slot<std::uint32_t> maxBodiesPerPlayer{};
    Slot<std::uint32_t> maxJointsPerPlayer{};
    /// [4000] Each segment of a chain counts as one.
    Slot<std::uint32_t> maxShapesPerPlayer{};
    /// [true]
    Slot<bool> sleep{};
    /// [false] Players may change these settings and the game state, and set off explosions.
    Slot<bool> playersEditWorld{};
    /// [false] Players may act on what anyone owns.
    Slot<bool> playersEditOthers{};
    /// [false] Players may act on what their team mates own.
    Slot<bool> playersEditTeam{};
    /// [geometricMean]
    Slot<Mix> frictionMix{};
    /// [larger]
    Slot<Mix> restitutionMix{};
    /// [0.05] An island may sleep while no point of it goes faster than this...
    Slot<float> sleepSpeed{};
    /// [0.5] ...once that has lasted this long.
    Slot<float> sleepSeconds{};
    /// [0: from the quotas and substeps] What one player may cost in a tick. See docs/budgets.md.
    Slot<std::uint64_t> maxWorkPerPlayer{};
    /// [0] Of the random numbers that shared rules draw.
    Slot<std::uint64_t> seed{};

    bool operator==(const BasicWorldSettings&) const = default;
    static constexpr auto fields() {
        using S = BasicWorldSettings;
        return fieldList(
            field(0, "gravity", &S::gravity, ranges::acceleration),
            field(1, "tick_rate", &S::tickRate, Range{1, 1000}),
            field(2, "substeps", &S::substeps, Range{1, 64}),
            field(3, "hit_speed", &S::hitSpeed, ranges::speedLimit),
            field(4, "bounce_speed", &S::bounceSpeed, ranges::speedLimit),
            field(5, "control_timeout_ticks", &S::controlTimeoutTicks, Range{1, 1e6}),
            field(6, "max_bodies_per_player", &S::maxBodiesPerPlayer, Range{0, limits::bodies}),
            field(7, "max_joints_per_player", &S::maxJointsPerPlayer, Range{0, limits::joints}),
            field(8, "max_shapes_per_player", &S::maxShapesPerPlayer, Range{0, limits::shapes}),
            field(9, "sleep", &S::sleep), field(10, "players_edit_world", &S::playersEditWorld),
            field(11, "players_edit_others", &S::playersEditOthers),
            field(12, "players_edit_team", &S::playersEditTeam),
            field(13, "friction_mix", &S::frictionMix),
            field(14, "restitution_mix", &S::restitutionMix),
            field(15, "sleep_speed", &S::sleepSpeed, ranges::speedLimit),
            field(16, "sleep_seconds", &S::sleepSeconds, Range{0, 60}),
            field(17, "max_work_per_player", &S::maxWorkPerPlayer, Range{0, 1e15}),
            field(18, "seed", &S::seed, Range{0, 1e15}));
    }
};
// GCC and Clang would mangle the alias Optional differently here, and not link with each other.
using WorldSettings = BasicWorldSettings<std::optional>;

enum class BodyType : std::uint8_t { dynamic, fixed, kinematic };
constexpr auto namesOf(BodyType /*tag*/) {
    return nameList("dynamic", "static", "kinematic");
}

struct BodySettings {
    /// [dynamic]
    Optional<BodyType> type{};
    /// Of the body's origin.
    Optional<Point> position{};
    /// Never wraps: ten turns read 62.83.
    Optional<double> angle{};
    /// Of the centre of mass.
    Optional<Vec2> velocity{};
    Optional<float> spin{};
    /// [0: from the shapes] The inertia scales with it.
    Optional<float> mass{};
    /// [0: from the shapes] About the centre of mass.
    Optional<float> inertia{};
    /// [from the shapes]
    Optional<Vec2> centerOfMass{};
    Optional<float> linearDamping{};
    Optional<float> angularDamping{};
    /// [1]
    Optional<float> gravityScale{};
    Optional<bool> fixedRotation{};
    /// Never passes through moving bodies either.
    Optional<bool> bullet{};
    /// [true]
    Optional<bool> awake{};
    /// [true] A disabled body stays where it is and touches nothing. Its joints hold to it.
    Optional<bool> enabled{};
    /// [none] Makes it a character, or retunes it. It then stays upright.
    Optional<CharacterSettings> character{};

    bool operator==(const BodySettings&) const = default;
    static constexpr auto fields() {
        using S = BodySettings;
        return fieldList(
            field(0, "type", &S::type), field(1, "position", &S::position, ranges::position),
            field(2, "angle", &S::angle, ranges::angle),
            field(3, "velocity", &S::velocity, ranges::speed),
            field(4, "spin", &S::spin, ranges::speed), field(5, "mass", &S::mass, ranges::mass),
            field(6, "inertia", &S::inertia, ranges::inertia),
            field(7, "center_of_mass", &S::centerOfMass, ranges::local),
            field(8, "linear_damping", &S::linearDamping, ranges::coefficient),
            field(9, "angular_damping", &S::angularDamping, ranges::coefficient),
            field(10, "gravity_scale", &S::gravityScale, ranges::scale),
            field(11, "fixed_rotation", &S::fixedRotation), field(12, "bullet", &S::bullet),
            field(13, "awake", &S::awake), field(14, "enabled", &S::enabled),
            field(15, "character", &S::character));
    }
};

struct BodyDef {
    static constexpr std::string_view op = "create_body";
    static constexpr OperationTraits traits{OperationKind::atomic, Creates::entity};
    /// [the creator's next]
    Id id{};
    /// Optional, and unique among bodies.
    std::string name{};
    /// [the creator]
    Optional<PlayerId> owner{};
    BodySettings settings{};
    /// Numbered from 0, in the order in which they were added.
    std::vector<ShapeDef> shapes{};
    /// What it is to the game, such as "bullet". Many may share one.
    std::string tag{};
    GameData data{};
    /// Its body is static unless it is made kinematic, and cannot be dynamic.
    Optional<TileMapDef> tileMap{};

    [[nodiscard]] Additions additions() const {
        return {.bodies = 1, .shapes = countShapes(shapes) + (tileMap ? countShapes(*tileMap) : 0)};
    }
    bool operator==(const BodyDef&) const = default;
    static constexpr auto fields() {
        using S = BodyDef;
        return fieldList(
            field(0, "id", &S::id), field(1, "name", &S::name, limits::nameBytes),
            field(2, "owner", &S::owner), field(3, "settings", &S::settings, Flatten{}),
            field(4, "shapes", &S::shapes, limits::shapesPerBody),
            field(5, "tag", &S::tag, limits::nameBytes),
            field(6, "data", &S::data, limits::dataPerEntity), field(7, "tile_map", &S::tileMap));
    }
};

enum class JointType : std::uint8_t {
    distance,
    revolute,
    prismatic,
    weld,
    wheel,
    motor,
    mouse,
    filter,
    gear,
    pulley,
    ratchet,
    line,
};
constexpr auto namesOf(JointType /*tag*/) {
    return nameList("distance", "revolute", "prismatic", "weld", "wheel", "motor", "mouse",
                    "filter", "gear", "pulley", "ratchet", "line");
}

/// How a joint asks for its whole rig to be solved. If a rig's joints differ, `exact` wins.
enum class SolverChoice : std::uint8_t { automatic, exact, cheap };
constexpr auto namesOf(SolverChoice /*tag*/) {
    return nameList("auto", "exact", "cheap");
}

/// The settings of all kinds of joint. docs/joints.md says which kind takes which.
/// `WideSlot` lets the world store a flag with no padding after it.
template <template <class> class Slot, template <class> class WideSlot = Slot>
struct BasicJointSettings {
    Slot<Point> target{};
    Slot<Point> groundA{};
    Slot<Point> groundB{};
    Slot<Point> linearOffset{};
    Slot<double> angularOffset{};
    /// [as created] The angle of B against A that counts as zero; for a gear, the value of
    /// ratio * angle A + angle B.
    Slot<double> referenceAngle{};
    /// Ratchet: the angle of one tooth's edge.
    Slot<double> phase{};
    Slot<double> tooth{};
    Slot<double> ratio{};
    /// [as created]
    Slot<double> length{};
    /// [as created] Pulley: length A + ratio * length B.
    Slot<double> totalLength{};
    /// In each body's own frame, which for the fixed world is the world's.
    Slot<Point> anchorA{};
    Slot<Point> anchorB{};
    /// In A's frame, of any length.
    Slot<Vec2> axis{};
    /// [never] The joint breaks when its load is greater.
    Slot<float> breakForce{};
    Slot<float> breakTorque{};
    Slot<float> minLength{};
    Slot<float> maxLength{};
    Slot<float> springHertz{};
    Slot<float> springDampingRatio{};
    /// Revolute and wheel: the angle or travel at which the spring rests.
    Slot<float> springOffset{};
    Slot<float> motorSpeed{};
    /// A torque on revolute and wheel joints, a force on prismatic ones.
    Slot<float> maxMotorEffort{};
    Slot<float> lower{};
    Slot<float> upper{};
    /// [0: rigid]
    Slot<float> constraintHertz{};
    Slot<float> constraintDampingRatio{};
    Slot<float> linearSpringHertz{};
    Slot<float> linearSpringDampingRatio{};
    Slot<float> angularSpringHertz{};
    Slot<float> angularSpringDampingRatio{};
    Slot<float> maxForce{};
    Slot<float> maxTorque{};
    Slot<bool> connectedCollision{};
    Slot<bool> enableSpring{};
    Slot<bool> enableMotor{};
    Slot<bool> enableLimit{};
    Slot<bool> slack{};
    /// [automatic]
    Slot<SolverChoice> solver{};
    /// It ties two assemblies together, as a seat or a tow rope does, and is part of neither.
    WideSlot<bool> attachment{};

    bool operator==(const BasicJointSettings&) const = default;
    static constexpr auto fields() {
        using S = BasicJointSettings;
        using namespace ranges;
        return fieldList(
            field(0, "target", &S::target, position), field(1, "ground_a", &S::groundA, position),
            field(2, "ground_b", &S::groundB, position),
            field(3, "linear_offset", &S::linearOffset, Range{-4e15, 4e15}),
            field(4, "angular_offset", &S::angularOffset, Range{-2e12, 2e12}),
            field(5, "reference_angle", &S::referenceAngle, Range{-2e15, 2e15}),
            field(6, "phase", &S::phase, angle), field(7, "tooth", &S::tooth, scale),
            field(8, "ratio", &S::ratio, scale), field(9, "length", &S::length, Range{0, 2e9}),
            field(10, "anchor_a", &S::anchorA, position), field(11, "anchor_b", &S::anchorB, local),
            field(12, "axis", &S::axis, offset), field(13, "break_force", &S::breakForce, budget),
            field(14, "break_torque", &S::breakTorque, budget),
            field(15, "min_length", &S::minLength, ranges::length),
            field(16, "max_length", &S::maxLength, ranges::maxLength),
            field(17, "spring_hertz", &S::springHertz, hertz),
            field(18, "spring_damping_ratio", &S::springDampingRatio, coefficient),
            field(19, "motor_speed", &S::motorSpeed, speed),
            field(20, "max_motor_effort", &S::maxMotorEffort, budget),
            field(21, "lower", &S::lower, bound), field(22, "upper", &S::upper, bound),
            field(23, "constraint_hertz", &S::constraintHertz, hertz),
            field(24, "constraint_damping_ratio", &S::constraintDampingRatio, coefficient),
            field(25, "linear_spring_hertz", &S::linearSpringHertz, hertz),
            field(26, "linear_spring_damping_ratio", &S::linearSpringDampingRatio, coefficient),
            field(27, "angular_spring_hertz", &S::angularSpringHertz, hertz),
            field(28, "angular_spring_damping_ratio", &S::angularSpringDampingRatio, coefficient),
            field(29, "max_force", &S::maxForce, budget),
            field(30, "max_torque", &S::maxTorque, budget),
            field(31, "connected_collision", &S::connectedCollision),
            field(32, "enable_spring", &S::enableSpring),
            field(33, "enable_motor", &S::enableMotor), field(34, "enable_limit", &S::enableLimit),
            field(35, "slack", &S::slack), field(36, "spring_offset", &S::springOffset, offset),
            field(37, "total_length", &S::totalLength, Range{0, 2e12}),
            field(38, "solver", &S::solver), field(39, "attachment", &S::attachment));
    }
};
using JointSettings = BasicJointSettings<std::optional>;

struct JointDef {
    static constexpr std::string_view op = "create_joint";
    static constexpr OperationTraits traits{OperationKind::atomic, Creates::entity};
    Id id{};
    std::string name{};
    Optional<PlayerId> owner{};
    JointType type = JointType::distance;
    /// [the fixed world]
    Ref bodyA{};
    Ref bodyB{};
    /// One world point, in place of both anchors.
    Optional<Point> anchor{};
    JointSettings settings{};
    std::string tag{};
    GameData data{};

    [[nodiscard]] static Additions additions() { return {.joints = 1}; }
    bool operator==(const JointDef&) const = default;
    static constexpr auto fields() {
        using S = JointDef;
        return fieldList(field(0, "id", &S::id), field(1, "name", &S::name, limits::nameBytes),
                         field(2, "owner", &S::owner), field(3, "type", &S::type),
                         field(4, "body_a", &S::bodyA), field(5, "body_b", &S::bodyB),
                         field(6, "anchor", &S::anchor, ranges::position),
                         field(7, "settings", &S::settings, Flatten{}),
                         field(8, "tag", &S::tag, limits::nameBytes),
                         field(9, "data", &S::data, limits::dataPerEntity));
    }
};

enum class PartType : std::uint8_t { pulley, button };
constexpr auto namesOf(PartType /*tag*/) {
    return nameList("pulley", "switch");
}

/// Something on a body that links can join. It belongs to the body's owner.
struct PartDef {
    static constexpr std::string_view op = "create_part";
    static constexpr OperationTraits traits{OperationKind::atomic, Creates::entity};
    Id id{};
    std::string name{};
    PartType type = PartType::pulley;
    Ref body{};
    /// Pulley, centred on the body's origin. Only pulleys on one layer link.
    float radius = 0;
    std::int32_t layer = 0;
    /// Switch: held down by command, whatever touches its body.
    bool pressed = false;

    [[nodiscard]] static Additions additions() { return {.parts = 1}; }
    bool operator==(const PartDef&) const = default;
    static constexpr auto fields() {
        using S = PartDef;
        return fieldList(field(0, "id", &S::id), field(1, "name", &S::name, limits::nameBytes),
                         field(2, "type", &S::type), field(3, "body", &S::body),
                         field(4, "radius", &S::radius, ranges::size), field(5, "layer", &S::layer),
                         field(6, "pressed", &S::pressed));
    }
};

enum class LinkType : std::uint8_t { belt, switchToMotor };
constexpr auto namesOf(LinkType /*tag*/) {
    return nameList("belt", "switch_to_motor");
}

struct LinkDef {
    static constexpr std::string_view op = "create_link";
    static constexpr OperationTraits traits{OperationKind::atomic, Creates::entity};
    Id id{};
    std::string name{};
    LinkType type = LinkType::belt;
    Ref partA{};
    /// Belt.
    Ref partB{};
    /// Switch to motor.
    Ref joint{};
    /// For a belt of two pulleys.
    bool crossed = false;
    /// The belt breaks once two neighbouring pulleys have shifted by more than this.
    float maxDrift = 0.5F;

    [[nodiscard]] static Additions additions() { return {.links = 1}; }
    bool operator==(const LinkDef&) const = default;
    static constexpr auto fields() {
        using S = LinkDef;
        return fieldList(field(0, "id", &S::id), field(1, "name", &S::name, limits::nameBytes),
                         field(2, "type", &S::type), field(3, "part_a", &S::partA),
                         field(4, "part_b", &S::partB), field(5, "joint", &S::joint),
                         field(6, "crossed", &S::crossed),
                         field(7, "max_drift", &S::maxDrift, ranges::maxLength));
    }
};

}  // namespace pawl

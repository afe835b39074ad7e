// What a world is made of. The same structs create things, change them and read them back: an
// absent setting means its default on creation and "leave it" in a change.
#pragma once

#include <optional>
#include <span>

#include "pawl/areas.hpp"
#include "pawl/character.hpp"
#include "pawl/fields.hpp"
#include "pawl/operation_traits.hpp"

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

template <class T>
using Optional = std::optional<T>;

/// A named value that a game keeps on a body or joint, such as `{.key = "health", .integer = 3}`.
/// At most one of its values is set. With none, it erases the key.
struct Datum {
    std::string key{};
    Optional<bool> boolean{};
    Optional<std::int64_t> integer{};
    /// Finite.
    Optional<double> real{};
    Optional<std::string> text{};
    /// Kept as it is given, even if what it names is gone or was copied.
    Optional<Id> id{};

    [[nodiscard]] bool hasValue() const { return boolean || integer || real || text || id; }
    bool operator==(const Datum&) const = default;
    static constexpr auto fields() {
        using S = Datum;
        return fieldList(field(0, "key", &S::key, limits::nameBytes),
                         field(1, "boolean", &S::boolean), field(2, "integer", &S::integer),
                         field(3, "real", &S::real), field(4, "text", &S::text, limits::nameBytes),
                         field(5, "id", &S::id));
    }
};
/// No key comes twice. It reads back in the order of its keys.
using GameData = std::vector<Datum>;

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

enum class ShapeType : std::uint8_t { circle, box, polygon, capsule, segment, chain };
constexpr auto namesOf(ShapeType /*tag*/) {
    return nameList("circle", "box", "polygon", "capsule", "segment", "chain");
}

/// A shape in its body's frame. A box reads back as a polygon.
struct ShapeDef {
    ShapeType type = ShapeType::circle;
    /// Circle and capsule; the rounding of a box or polygon.
    float radius = 0;
    /// Circle and box.
    Vec2 center{};
    /// Box.
    Vec2 halfExtents{};
    float angle = 0;
    /// Capsule and segment.
    Vec2 a{};
    Vec2 b{};
    /// Polygon (convex) and chain (solid from its left side).
    std::vector<Vec2> vertices{};
    /// Chain.
    bool loop = false;
    /// Chain: solid from its right side too.
    bool twoSided = false;

    float density = 1;
    /// A pair mixes these two as the world's settings say.
    float friction = 0.6F;
    /// Above 1, a bounce adds speed.
    float restitution = 0;
    /// A conveyor. Positive carries what lies on top of the shape to the right.
    float surfaceSpeed = 0;
    /// Reports overlaps and pushes nothing.
    bool sensor = false;
    /// Two shapes collide when each one's category meets the other's mask...
    std::uint32_t category = 1;
    std::uint32_t mask = 0xFFFFFFFF;
    /// ...unless they share a group: then never if it is negative, and always if positive.
    std::int32_t group = 0;
    /// The torque against rolling, as a share of the normal force times the larger radius. A pair
    /// uses the larger.
    float rollingResistance = 0;
    /// Either makes it a sensor that acts on what is in it. Not for a segment or chain.
    Optional<FluidDef> fluid{};
    Optional<ForceAreaDef> forceArea{};
    /// Solid only from its body's +y side. It makes a chain two-sided, and does nothing to a
    /// sensor.
    bool oneWay = false;

    bool operator==(const ShapeDef&) const = default;
    static constexpr auto fields() {
        using S = ShapeDef;
        return fieldList(
            field(0, "type", &S::type), field(1, "radius", &S::radius, ranges::size),
            field(2, "center", &S::center, ranges::local),
            field(3, "half_extents", &S::halfExtents, ranges::size),
            field(4, "angle", &S::angle, ranges::scale), field(5, "a", &S::a, ranges::local),
            field(6, "b", &S::b, ranges::local),
            field(7, "vertices", &S::vertices, ranges::local, limits::outlineVertices),
            field(8, "loop", &S::loop), field(9, "density", &S::density, ranges::density),
            field(10, "friction", &S::friction, ranges::coefficient),
            field(11, "restitution", &S::restitution, ranges::restitution),
            field(12, "surface_speed", &S::surfaceSpeed, ranges::speed),
            field(13, "sensor", &S::sensor), field(14, "category", &S::category),
            field(15, "mask", &S::mask), field(16, "group", &S::group),
            field(17, "two_sided", &S::twoSided),
            field(18, "rolling_resistance", &S::rollingResistance, ranges::coefficient),
            field(19, "fluid", &S::fluid), field(20, "force_area", &S::forceArea),
            field(21, "one_way", &S::oneWay));
    }
};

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

/// As `Additions` counts them.
inline std::size_t countShapes(std::span<const ShapeDef> shapes) {
    std::size_t count = 0;
    for (const ShapeDef& shape : shapes) {
        count += shape.type == ShapeType::chain ? shape.vertices.size() : 1;
    }
    return count;
}

/// What all tiles with one number are. With no shapes it is decoration, or a mark for rules to
/// read.
struct TileKind {
    /// In metres from the tile's lower left corner. They may reach one tile past its edges.
    std::vector<ShapeDef> shapes{};
    std::string tag{};
    GameData data{};
    /// The ASCII character that stands for it in `rows`. It does not read back.
    std::string symbol{};

    bool operator==(const TileKind&) const = default;
    static constexpr auto fields() {
        using S = TileKind;
        return fieldList(field(0, "shapes", &S::shapes, limits::shapesPerTile),
                         field(1, "tag", &S::tag, limits::nameBytes),
                         field(2, "data", &S::data, limits::dataPerEntity),
                         field(3, "symbol", &S::symbol, MaxSize{1}));
    }
};

/// A grid of tiles, whose lower left corner is its body's origin. See docs/tile-maps.md.
struct TileMapDef {
    Vec2 tileSize{1, 1};
    /// [from `rows`] In tiles.
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::vector<TileKind> kinds{};
    /// [all empty] Row by row from the lower left: 0 for none, and k for `kinds[k - 1]`.
    std::vector<std::uint16_t> tiles{};
    /// In place of `tiles`, a picture with its top row first: each kind's `symbol`, and a space or
    /// a dot for none. It reads back as `tiles`.
    std::vector<std::string> rows{};

    bool operator==(const TileMapDef&) const = default;
    static constexpr auto fields() {
        using S = TileMapDef;
        constexpr Range side{0, limits::tileMapSide};
        return fieldList(field(0, "tile_size", &S::tileSize, ranges::tileSize),
                         field(1, "width", &S::width, side), field(2, "height", &S::height, side),
                         field(3, "kinds", &S::kinds, limits::tileKinds),
                         field(4, "tiles", &S::tiles, limits::tilesPerMap),
                         field(5, "rows", &S::rows, MaxSize{limits::tileMapSide}));
    }
};

/// As `Additions` and quotas count them: one for each chunk and kind, and for each shape and
/// data value of a kind.
std::size_t countShapes(const TileMapDef& map);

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

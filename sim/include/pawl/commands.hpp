// Every way to change a world. `op` is an operation's name in JSON, and operation_traits.hpp
// explains `traits`.
#pragma once

#include <array>
#include <variant>

#include "pawl/build_rules.hpp"
#include "pawl/definitions.hpp"

namespace pawl {

struct DestroyBody {
    static constexpr std::string_view op = "destroy_body";
    static constexpr OperationTraits traits{OperationKind::atomic, Creates::nothing};
    Ref body{};
    static constexpr auto fields() { return fieldList(field(0, "body", &DestroyBody::body)); }
};

/// Setting `position` or `angle` teleports the body. It wakes, unless only `tag` and `data` are
/// set.
struct SetBody {
    static constexpr std::string_view op = "set_body";
    static constexpr OperationTraits traits{OperationKind::atomic, Creates::shapes};
    Ref body{};
    BodySettings settings{};
    Optional<std::string> name{};
    /// Replaces all of its shapes.
    Optional<std::vector<ShapeDef>> shapes{};
    Optional<std::string> tag{};
    /// Merged into what it has.
    GameData data{};
    [[nodiscard]] Additions additions() const {
        return {.shapes = shapes ? countShapes(*shapes) : 0};
    }
    static constexpr auto fields() {
        using S = SetBody;
        return fieldList(field(0, "body", &S::body), field(1, "settings", &S::settings, Flatten{}),
                         field(2, "name", &S::name, limits::nameBytes),
                         field(3, "shapes", &S::shapes, limits::shapesPerBody),
                         field(4, "tag", &S::tag, limits::nameBytes),
                         field(5, "data", &S::data, limits::dataPerEntity));
    }
};

struct AddShape {
    static constexpr std::string_view op = "add_shape";
    static constexpr OperationTraits traits{OperationKind::atomic, Creates::shapes};
    Ref body{};
    ShapeDef shape{};
    [[nodiscard]] Additions additions() const { return {.shapes = countShapes({&shape, 1})}; }
    static constexpr auto fields() {
        return fieldList(field(0, "body", &AddShape::body), field(1, "shape", &AddShape::shape));
    }
};

/// The body's other shapes keep their numbers.
struct RemoveShape {
    static constexpr std::string_view op = "remove_shape";
    static constexpr OperationTraits traits{OperationKind::atomic, Creates::nothing};
    Ref body{};
    std::uint32_t shape = 0;
    static constexpr auto fields() {
        using S = RemoveShape;
        return fieldList(field(0, "body", &S::body), field(1, "shape", &S::shape));
    }
};

struct ApplyImpulse {
    static constexpr std::string_view op = "apply_impulse";
    static constexpr OperationTraits traits{OperationKind::push, Creates::nothing};
    Ref body{};
    Vec2 impulse{};
    /// [the centre of mass] In the world.
    Optional<Point> point{};
    static constexpr auto fields() {
        using S = ApplyImpulse;
        return fieldList(field(0, "body", &S::body), field(1, "impulse", &S::impulse, ranges::load),
                         field(2, "point", &S::point, ranges::position));
    }
};

struct ApplyAngularImpulse {
    static constexpr std::string_view op = "apply_angular_impulse";
    static constexpr OperationTraits traits{OperationKind::push, Creates::nothing};
    Ref body{};
    float impulse = 0;
    static constexpr auto fields() {
        using S = ApplyAngularImpulse;
        return fieldList(field(0, "body", &S::body),
                         field(1, "impulse", &S::impulse, ranges::load));
    }
};

/// Acts through the coming step.
struct ApplyForce {
    static constexpr std::string_view op = "apply_force";
    static constexpr OperationTraits traits{OperationKind::push, Creates::nothing};
    Ref body{};
    Vec2 force{};
    /// [the centre of mass] In the world.
    Optional<Point> point{};
    static constexpr auto fields() {
        using S = ApplyForce;
        return fieldList(field(0, "body", &S::body), field(1, "force", &S::force, ranges::load),
                         field(2, "point", &S::point, ranges::position));
    }
};

/// Acts through the coming step.
struct ApplyTorque {
    static constexpr std::string_view op = "apply_torque";
    static constexpr OperationTraits traits{OperationKind::push, Creates::nothing};
    Ref body{};
    float torque = 0;
    static constexpr auto fields() {
        using S = ApplyTorque;
        return fieldList(field(0, "body", &S::body), field(1, "torque", &S::torque, ranges::load));
    }
};

/// Lets a body fall through the one-way shapes that it rests on.
struct DropThrough {
    static constexpr std::string_view op = "drop_through";
    static constexpr OperationTraits traits{OperationKind::push, Creates::nothing};
    Ref body{};
    static constexpr auto fields() { return fieldList(field(0, "body", &DropThrough::body)); }
};

/// Pushes each shape within `radius` by the width that it shows to the centre. The push fades to
/// nothing over a further `falloff`, and a negative one pulls.
struct Explode {
    static constexpr std::string_view op = "explode";
    static constexpr OperationTraits traits{OperationKind::atomic, Creates::nothing};
    Point center{};
    float radius = 0;
    float falloff = 0;
    float impulsePerMeter = 0;
    std::uint32_t mask = 0xFFFFFFFF;
    static constexpr auto fields() {
        using S = Explode;
        return fieldList(field(0, "center", &S::center, ranges::position),
                         field(1, "radius", &S::radius, ranges::size),
                         field(2, "falloff", &S::falloff, ranges::size),
                         field(3, "impulse_per_meter", &S::impulsePerMeter, ranges::offset),
                         field(4, "mask", &S::mask));
    }
};

struct DestroyJoint {
    static constexpr std::string_view op = "destroy_joint";
    static constexpr OperationTraits traits{OperationKind::atomic, Creates::nothing};
    Ref joint{};
    static constexpr auto fields() { return fieldList(field(0, "joint", &DestroyJoint::joint)); }
};

struct SetJoint {
    static constexpr std::string_view op = "set_joint";
    static constexpr OperationTraits traits{OperationKind::atomic, Creates::nothing};
    Ref joint{};
    JointSettings settings{};
    Optional<std::string> tag{};
    /// Merged into what it has.
    GameData data{};
    static constexpr auto fields() {
        using S = SetJoint;
        return fieldList(field(0, "joint", &S::joint),
                         field(1, "settings", &S::settings, Flatten{}),
                         field(2, "tag", &S::tag, limits::nameBytes),
                         field(3, "data", &S::data, limits::dataPerEntity));
    }
};

struct DestroyPart {
    static constexpr std::string_view op = "destroy_part";
    static constexpr OperationTraits traits{OperationKind::atomic, Creates::nothing};
    Ref part{};
    static constexpr auto fields() { return fieldList(field(0, "part", &DestroyPart::part)); }
};

struct PressSwitch {
    static constexpr std::string_view op = "press_switch";
    static constexpr OperationTraits traits{OperationKind::atomic, Creates::nothing};
    Ref part{};
    bool pressed = true;
    static constexpr auto fields() {
        using S = PressSwitch;
        return fieldList(field(0, "part", &S::part), field(1, "pressed", &S::pressed));
    }
};

struct DestroyLink {
    static constexpr std::string_view op = "destroy_link";
    static constexpr OperationTraits traits{OperationKind::atomic, Creates::nothing};
    Ref link{};
    static constexpr auto fields() { return fieldList(field(0, "link", &DestroyLink::link)); }
};

struct SetWorld {
    static constexpr std::string_view op = "set_world";
    static constexpr OperationTraits traits{OperationKind::atomic, Creates::nothing};
    WorldSettings settings{};
    static constexpr auto fields() {
        return fieldList(field(0, "settings", &SetWorld::settings, Flatten{}));
    }
};

enum class Role : std::uint8_t { spectator, player, admin };
constexpr auto namesOf(Role /*tag*/) {
    return nameList("spectator", "player", "admin");
}

/// From the host: a player enters, or returns. A new player's id is above all earlier ones.
struct Join {
    static constexpr std::string_view op = "join";
    static constexpr OperationTraits traits{OperationKind::atomic, Creates::nothing};
    PlayerId player = 0;
    std::string name{};
    std::uint32_t team = 0;
    Role role = Role::player;
    static constexpr auto fields() {
        using S = Join;
        return fieldList(field(0, "player", &S::player),
                         field(1, "name", &S::name, limits::nameBytes), field(2, "team", &S::team),
                         field(3, "role", &S::role));
    }
};

/// From the host. The player's controls and buttons go neutral and what they own stays.
struct Leave {
    static constexpr std::string_view op = "leave";
    static constexpr OperationTraits traits{OperationKind::atomic, Creates::nothing};
    PlayerId player = 0;
    /// For good: what they own passes to the host, and their record is dropped.
    bool forget = false;
    static constexpr auto fields() {
        return fieldList(field(0, "player", &Leave::player), field(1, "forget", &Leave::forget));
    }
};

/// Whether a control that goes from one value to the other leaves, reaches or crosses zero.
constexpr bool changesSign(float before, float after) {
    return (before > 0) != (after > 0) || (before < 0) != (after < 0);
}

/// Holds one of the sender's controls at a value.
struct SetControl {
    static constexpr std::string_view op = "set_control";
    static constexpr OperationTraits traits{OperationKind::input, Creates::nothing};
    std::uint32_t channel = 0;
    float value = 0;
    /// If the control has already moved in this tick, a value on another side of zero, or to or
    /// from zero, waits for a tick of its own. So a tap counts even if both ends arrive together.
    bool inTurn = false;
    static constexpr auto fields() {
        using S = SetControl;
        return fieldList(field(0, "channel", &S::channel, Range{0, limits::controlChannels - 1}),
                         field(1, "value", &S::value, Range{-1, 1}),
                         field(2, "in_turn", &S::inTurn));
    }
};

/// The sender's buttons and aim, for the game's rules to read. The physics ignores them.
struct SetInput {
    static constexpr std::string_view op = "set_input";
    static constexpr OperationTraits traits{OperationKind::input, Creates::nothing};
    /// A bit for each button that is held.
    std::uint32_t buttons = 0;
    /// A bit for each button that was pressed since the last `SetInput`, whether or not it is still
    /// held. Two presses of one button take two operations.
    std::uint32_t presses = 0;
    /// [as it was]
    Optional<Point> aim{};
    /// [as it was] Opaque.
    Optional<Bytes> data{};
    static constexpr auto fields() {
        using S = SetInput;
        return fieldList(field(0, "buttons", &S::buttons, ranges::buttons),
                         field(1, "presses", &S::presses, ranges::buttons),
                         field(2, "aim", &S::aim, ranges::position),
                         field(3, "data", &S::data, limits::inputBytes));
    }
};

/// Runs a joint's motor at `scale` times a control of the joint's owner. A scale of 0 unbinds it.
struct BindControl {
    static constexpr std::string_view op = "bind_control";
    static constexpr OperationTraits traits{OperationKind::atomic, Creates::nothing};
    Ref joint{};
    std::uint32_t channel = 0;
    float scale = 0;
    static constexpr auto fields() {
        using S = BindControl;
        return fieldList(field(0, "joint", &S::joint),
                         field(1, "channel", &S::channel, Range{0, limits::controlChannels - 1}),
                         field(2, "scale", &S::scale, ranges::speed));
    }
};

/// An opaque game message, ordered and journaled with the physics.
struct PostGameMessage {
    static constexpr std::string_view op = "post_message";
    static constexpr OperationTraits traits{OperationKind::input, Creates::nothing};
    std::uint32_t channel = 0;
    Bytes data{};
    static constexpr auto fields() {
        using S = PostGameMessage;
        return fieldList(field(0, "channel", &S::channel),
                         field(1, "data", &S::data, limits::messageBytes));
    }
};

/// Writes the game state, which is hashed and saved with the world. An empty value erases the key.
struct SetValue {
    static constexpr std::string_view op = "set_value";
    static constexpr OperationTraits traits{OperationKind::atomic, Creates::nothing};
    std::string key{};
    Bytes value{};
    static constexpr auto fields() {
        using S = SetValue;
        return fieldList(field(0, "key", &S::key, limits::nameBytes),
                         field(1, "value", &S::value, limits::valueBytes));
    }
};

/// An assembly, apart from any world. Its ids only tie its own items together.
struct Blueprint {
    std::vector<BodyDef> bodies{};
    std::vector<JointDef> joints{};
    std::vector<PartDef> parts{};
    std::vector<LinkDef> links{};
    std::vector<BindControl> controls{};
    static constexpr auto fields() {
        using S = Blueprint;
        return fieldList(field(0, "bodies", &S::bodies, limits::blueprintItems),
                         field(1, "joints", &S::joints, limits::blueprintItems),
                         field(2, "parts", &S::parts, limits::blueprintItems),
                         field(3, "links", &S::links, limits::blueprintItems),
                         field(4, "controls", &S::controls, limits::blueprintItems));
    }
};

struct PlaceBlueprint {
    static constexpr std::string_view op = "place_blueprint";
    static constexpr OperationTraits traits{OperationKind::compound, Creates::entities};
    Blueprint blueprint{};
    Point position{};
    double angle = 0;
    /// Goes before each name in the blueprint. With none, the copies are nameless.
    std::string namePrefix{};
    /// [the creator]
    Optional<PlayerId> owner{};
    [[nodiscard]] Additions additions() const {
        Additions all{blueprint.bodies.size(), blueprint.joints.size(), blueprint.parts.size(),
                      blueprint.links.size()};
        for (const BodyDef& body : blueprint.bodies) all.shapes += body.additions().shapes;
        return all;
    }
    static constexpr auto fields() {
        using S = PlaceBlueprint;
        return fieldList(field(0, "blueprint", &S::blueprint),
                         field(1, "position", &S::position, ranges::position),
                         field(2, "angle", &S::angle, ranges::angle),
                         field(3, "name_prefix", &S::namePrefix, limits::nameBytes),
                         field(4, "owner", &S::owner));
    }
};

/// An assembly is a body with all the moving bodies that joints and links tie to it. It stops at
/// attachments.
struct TransferAssembly {
    static constexpr std::string_view op = "transfer_assembly";
    static constexpr OperationTraits traits{OperationKind::atomic, Creates::nothing};
    Ref body{};
    PlayerId owner = hostPlayer;
    static constexpr auto fields() {
        using S = TransferAssembly;
        return fieldList(field(0, "body", &S::body), field(1, "owner", &S::owner));
    }
};

struct DestroyAssembly {
    static constexpr std::string_view op = "destroy_assembly";
    static constexpr OperationTraits traits{OperationKind::atomic, Creates::nothing};
    Ref body{};
    static constexpr auto fields() { return fieldList(field(0, "body", &DestroyAssembly::body)); }
};

/// From the host or an admin: makes a `signal` event, for a sound or an effect. It changes nothing.
struct RaiseSignal {
    static constexpr std::string_view op = "signal";
    static constexpr OperationTraits traits{OperationKind::atomic, Creates::nothing};
    std::string name{};
    /// It need not exist any more, if it is given by its id.
    Ref body{};
    PlayerId player = hostPlayer;
    Point point{};
    float value = 0;
    static constexpr auto fields() {
        using S = RaiseSignal;
        return fieldList(field(0, "name", &S::name, limits::nameBytes), field(1, "body", &S::body),
                         field(2, "player", &S::player),
                         field(3, "point", &S::point, ranges::position),
                         field(4, "value", &S::value, ranges::load));
    }
};

/// Fills a rectangle of a body's tile map, from the cell at its lower left.
struct SetTiles {
    static constexpr std::string_view op = "set_tiles";
    static constexpr OperationTraits traits{OperationKind::atomic, Creates::nothing};
    Ref body{};
    std::uint32_t x = 0;
    std::uint32_t y = 0;
    std::uint32_t width = 1;
    std::uint32_t height = 1;
    /// 0 digs, and k places the map's `kinds[k - 1]`.
    std::uint32_t tile = 0;
    bool operator==(const SetTiles&) const = default;
    static constexpr auto fields() {
        using S = SetTiles;
        constexpr Range place{0, limits::tileMapSide - 1};
        constexpr Range side{1, limits::tileMapSide};
        return fieldList(field(0, "body", &S::body), field(1, "x", &S::x, place),
                         field(2, "y", &S::y, place), field(3, "width", &S::width, side),
                         field(4, "height", &S::height, side),
                         field(5, "tile", &S::tile, Range{0, limits::tileKinds.value}));
    }
};

struct MoveCharacter {
    static constexpr std::string_view op = "move_character";
    static constexpr OperationTraits traits{OperationKind::push, Creates::nothing};
    Ref body{};
    /// [as it was] Held until the next.
    Optional<float> move{};
    /// Presses.
    bool jump = false;
    bool drop = false;
    static constexpr auto fields() {
        using S = MoveCharacter;
        return fieldList(field(0, "body", &S::body), field(1, "move", &S::move, Range{-1, 1}),
                         field(2, "jump", &S::jump), field(3, "drop", &S::drop));
    }
};

/// The order is that of the union in the schema, so new operations go at the end.
using Operation =
    std::variant<BodyDef, DestroyBody, SetBody, AddShape, RemoveShape, ApplyImpulse,
                 ApplyAngularImpulse, ApplyForce, ApplyTorque, Explode, JointDef, DestroyJoint,
                 SetJoint, PartDef, DestroyPart, PressSwitch, LinkDef, DestroyLink, SetWorld, Join,
                 Leave, SetControl, BindControl, PostGameMessage, SetValue, PlaceBlueprint,
                 TransferAssembly, DestroyAssembly, RaiseSignal, SetInput, SetTiles, MoveCharacter,
                 DropThrough, SetBuildRules>;

/// An operation's traits must be there, and must agree with its members.
template <class Op>
concept HasOperationTraits =
    std::is_same_v<decltype(Op::traits), const OperationTraits> &&
    (Op::traits.creates != Creates::nothing) == requires(const Op& op) { op.additions(); } &&
    (Op::traits.creates == Creates::entity) == requires(const Op& op) { op.id; };

template <HasOperationTraits... Ops>
constexpr OperationTraits traitsOf(const std::variant<Ops...>& operation) {
    return std::array{Ops::traits...}[operation.index()];
}
static_assert(
    requires(const Operation& operation) { traitsOf(operation); },
    "every operation needs traits that agree with its members");

template <HasOperationTraits Op>
Additions additionsOf(const Op& op) {
    if constexpr (Op::traits.creates == Creates::nothing) {
        return {};
    } else {
        return op.additions();
    }
}

/// Operations that apply whole or not at all. With none, it only shows that its player is there.
struct Command {
    std::vector<Operation> operations{};
    PlayerId player = hostPlayer;
    /// Counts up for each player; a number that has been passed is refused as a duplicate.
    /// 0 is never checked.
    std::uint64_t sequence = 0;
    static constexpr auto fields() {
        using S = Command;
        return fieldList(field(0, "operations", &S::operations, limits::operationsPerCommand),
                         field(1, "player", &S::player), field(2, "sequence", &S::sequence));
    }
};

/// Checks all that needs no world: ranges, sizes, enums and text. Throws Error.
void validate(const Operation& operation);

}  // namespace pawl

// What a world reports: the result of a tick, read-backs and query answers.
#pragma once

#include "pawl/commands.hpp"

namespace pawl {

/// The answer to one command.
struct Outcome {
    ErrorCode code = ErrorCode::none;
    std::string message{};
    /// Which of the command's operations was refused.
    std::uint32_t operation = 0;
    /// In the order of creation.
    std::vector<Id> created{};

    [[nodiscard]] bool ok() const { return code == ErrorCode::none; }
    static constexpr auto fields() {
        using S = Outcome;
        return fieldList(field(0, "code", &S::code), field(1, "message", &S::message),
                         field(2, "operation", &S::operation), field(3, "created", &S::created));
    }
};

enum class EventType : std::uint8_t {
    /// `subject` is the joint; with both bodies, `force` and `torque`.
    jointBreak,
    /// `subject` is the link that drifted; with the bodies of its pulleys.
    beltBreak,
    /// These and those down to `hit` have both bodies and shapes.
    contactBegin,
    contactEnd,
    /// A is the sensor.
    sensorBegin,
    sensorEnd,
    /// With `point`, `normal` (from A to B) and the approach `speed`.
    hit,
    /// `subject` is the part.
    switchOn,
    switchOff,
    /// With `player`.
    playerJoin,
    playerLeave,
    /// `subject` is the body that cost too much; with its owner as `player`, and the `cause`.
    bodyDisabled,
    /// `subject` is what the host created with one of the spawn ids of `player`.
    spawn,
    /// With `name`, `player`, `point` and `value`. `subject` is its body.
    signal,
    /// `subject` is the character, and `bodyA` and `shapeA` its ground; with `point`, `normal` and
    /// the `speed` at which it left or came down.
    jump,
    land,
};
constexpr auto namesOf(EventType /*tag*/) {
    return nameList("joint_break", "belt_break", "contact_begin", "contact_end", "sensor_begin",
                    "sensor_end", "hit", "switch_on", "switch_off", "player_join", "player_leave",
                    "body_disabled", "spawn", "signal", "jump", "land");
}

constexpr bool isFootfall(EventType type) {
    return type == EventType::jump || type == EventType::land;
}

/// What a body costs the simulation.
enum class WorkKind : std::uint8_t {
    none,
    /// Shapes whose bounding boxes overlap, whether or not they collide.
    overlaps,
    contacts,
    /// Bodies and their joints.
    rigs,
    /// Continuous collision.
    sweeps,
};
constexpr auto namesOf(WorkKind /*tag*/) {
    return nameList("none", "overlaps", "contacts", "rigs", "sweeps");
}

struct Event {
    EventType type = EventType::jointBreak;
    Id subject{};
    Id bodyA{};
    Id bodyB{};
    std::uint32_t shapeA = 0;
    std::uint32_t shapeB = 0;
    float force = 0;
    float torque = 0;
    float speed = 0;
    Point point{};
    Vec2 normal{};
    PlayerId player = hostPlayer;
    WorkKind cause = WorkKind::none;
    float value = 0;
    std::string name{};

    bool operator==(const Event&) const = default;
    static constexpr auto fields() {
        using S = Event;
        return fieldList(field(0, "type", &S::type), field(1, "subject", &S::subject),
                         field(2, "body_a", &S::bodyA), field(3, "body_b", &S::bodyB),
                         field(4, "shape_a", &S::shapeA), field(5, "shape_b", &S::shapeB),
                         field(6, "force", &S::force), field(7, "torque", &S::torque),
                         field(8, "speed", &S::speed), field(9, "point", &S::point),
                         field(10, "normal", &S::normal), field(11, "player", &S::player),
                         field(12, "cause", &S::cause), field(13, "value", &S::value),
                         field(14, "name", &S::name, limits::nameBytes));
    }
};

struct GameMessage {
    PlayerId player = hostPlayer;
    std::uint32_t channel = 0;
    Bytes data{};

    bool operator==(const GameMessage&) const = default;
    static constexpr auto fields() {
        using S = GameMessage;
        return fieldList(field(0, "player", &S::player), field(1, "channel", &S::channel),
                         field(2, "data", &S::data));
    }
};

enum class EntityType : std::uint8_t { body, joint, part, link };
constexpr auto namesOf(EntityType /*tag*/) {
    return nameList("body", "joint", "part", "link");
}

/// Something that a tick created, redefined or removed.
struct Change {
    EntityType type = EntityType::body;
    Id id{};
    bool removed = false;
    /// The name and tag that it had, if it was removed.
    std::string name{};
    std::string tag{};
};

struct PlayerCost {
    /// The host stands for the shared budget.
    PlayerId player = 0;
    std::uint64_t work = 0;
};

struct TickResult {
    /// The tick that the step produced.
    Tick tick = 0;
    /// One for each command, in order.
    std::vector<Outcome> outcomes{};
    std::vector<Event> events{};
    std::vector<GameMessage> messages{};
    /// In order. One thing may appear more than once.
    std::vector<Change> changes{};
    /// What players were charged for the tick, in all. See docs/budgets.md.
    std::uint64_t work = 0;
    /// Those that changed a tile, in order, with their bodies by id. They are not among `changes`.
    std::vector<SetTiles> tileEdits{};
    /// The shares of `work`, for those who were charged any.
    std::vector<PlayerCost> costs{};
};

struct BodyState {
    Id id{};
    Point position{};
    double angle = 0;
    Vec2 velocity{};
    float spin = 0;
    bool awake = false;
    BodyType type = BodyType::dynamic;
    PlayerId owner = hostPlayer;
    /// As in use, whether given or worked out from the shapes.
    float mass = 0;
    float inertia = 0;
    Vec2 centerOfMass{};
    bool enabled = true;
    /// The share of its solid shapes' area that was in a fluid as its last step began.
    float submerged = 0;

    bool operator==(const BodyState&) const = default;
};

struct JointState {
    Id id{};
    /// Magnitudes, as the mean over the last step. A pulley's force is the tension on side A.
    float force = 0;
    float torque = 0;
    /// How far the joint is from what it holds.
    float linearSeparation = 0;
    float angularSeparation = 0;
    /// The linear impulse on B over the last step. A joint with an axis gives it along (x) and
    /// across (y) that axis, and the others in the world's axes.
    Vec2 impulse{};

    bool operator==(const JointState&) const = default;
};

/// Counters above this are spawn ids, which the host gives to what it creates on a player's behalf.
/// Each player's run in order, so a client can foresee its own whatever the others do.
inline constexpr std::uint32_t spawnCounters = 1U << 31U;

struct PlayerState {
    PlayerId id = hostPlayer;
    std::string name{};
    std::uint32_t team = 0;
    Role role = Role::player;
    bool present = false;
    /// The highest command sequence number and id counter that the player has used.
    std::uint64_t lastSequence = 0;
    std::uint32_t lastCounter = 0;
    std::array<float, limits::controlChannels> controls{};
    /// Work past their budget that later ticks have yet to make up for.
    std::uint64_t debt = 0;
    /// How many of their spawn ids are used up.
    std::uint32_t spawns = 0;
    /// A bit for each button that is held.
    std::uint32_t buttons = 0;
    /// A bit for each button with a press in this tick. Each press shows for exactly one tick.
    std::uint32_t pressed = 0;
    Point aim{};
    Bytes inputData{};
};

/// A belt's way around one pulley: an arc from `arrive` to `depart`, then straight to the next.
struct BeltArc {
    Id part{};
    Point center{};
    float radius = 0;
    bool clockwise = false;
    Point arrive{};
    Point depart{};
};

struct Counts {
    std::uint32_t bodies = 0;
    std::uint32_t awakeBodies = 0;
    std::uint32_t shapes = 0;
    std::uint32_t joints = 0;
    /// Those that the last step gave to the direct solver.
    std::uint32_t directJoints = 0;
    std::uint32_t contacts = 0;
    std::uint32_t parts = 0;
    std::uint32_t links = 0;
    /// The rigid welds whose bodies the last step moved as one.
    std::uint32_t mergedWelds = 0;
    /// The joints and contacts that needed the direct solver in the last step, and were iterated
    /// because it would have passed its budget. They give more than they should.
    std::uint32_t softened = 0;
};

struct QueryFilter {
    /// Meets each shape's category.
    std::uint32_t mask = 0xFFFFFFFF;
    bool sensors = false;
    Id ignoreBody{};
    /// Whether one-way shapes count.
    bool oneWay = true;
};

/// A place in a tile map, counted from its lower left.
struct Cell {
    std::uint32_t x = 0;
    std::uint32_t y = 0;

    bool operator==(const Cell&) const = default;
    static constexpr auto fields() {
        return fieldList(field(0, "x", &Cell::x), field(1, "y", &Cell::y));
    }
};

/// In events and answers, the shape number of a tile of kind k is this plus k.
inline constexpr std::uint32_t tileShapes = 1U << 30U;

struct TileState {
    Cell cell{};
    /// 0 for none, and k for the map's `kinds[k - 1]`.
    std::uint32_t tile = 0;
    /// Of the cell, in the world.
    Point center{};

    bool operator==(const TileState&) const = default;
    static constexpr auto fields() {
        using S = TileState;
        return fieldList(field(0, "cell", &S::cell), field(1, "tile", &S::tile),
                         field(2, "center", &S::center));
    }
};

struct ShapeRef {
    Id body{};
    std::uint32_t shape = 0;
    /// Where the shape is a tile.
    Optional<Cell> cell{};

    bool operator==(const ShapeRef&) const = default;
};

/// Two shapes that touched in the last step, as one of their bodies sees them.
struct BodyContact {
    Id other{};
    std::uint32_t shape = 0;
    std::uint32_t otherShape = 0;
    /// Either shape is a sensor, so they only overlap.
    bool sensor = false;
    /// In the world, pointing at this body: up, for one that stands on the ground.
    Vec2 normal{};
    /// Where they are deepest in each other, or nearest.
    Point point{};
    /// Now, and so above zero if the step has parted them. Negative for an overlap.
    float separation = 0;
    /// Along the normal over a step, at the force with which the last one ended.
    float impulse = 0;
    /// Where the other shape is a tile.
    Optional<Cell> cell{};

    bool operator==(const BodyContact&) const = default;
};

struct CastHit {
    Id body{};
    std::uint32_t shape = 0;
    /// How much of the translation was travelled.
    float fraction = 0;
    Point point{};
    /// Out of the shape that was hit.
    Vec2 normal{};
    /// Where the shape is a tile.
    Optional<Cell> cell{};

    bool operator==(const CastHit&) const = default;
};

}  // namespace pawl

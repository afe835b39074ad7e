// Reading a world's bodies and joints.
#include "joints/kinds.hpp"
#include "joints/parts.hpp"
#include "math/float_environment.hpp"
#include "world/areas.hpp"
#include "world/bodies.hpp"
#include "world/budgets.hpp"
#include "world/entities.hpp"
#include "world/read_tiles.hpp"

namespace pawl {
namespace {

BodyState stateOf(const Simulation& sim, Slot slot) {
    const Body& body = sim.state.bodies[slot];
    const Motion& motion = sim.state.motions[slot];
    const Bulk& bulk = sim.cache.bulks[slot];
    const float submerged =
        sim.state.immersions.contains(slot) ? sim.state.immersions[slot].submerged : 0;
    return {body.id,          motion.position, motion.angle, motion.velocity, motion.spin,
            motion.awake,     body.type,       body.owner,   bulk.mass,       bulk.inertia,
            bulk.localCenter, !body.disabled,  submerged};
}

std::vector<ShapeDef> shapesOf(const Simulation& sim, Slot body) {
    std::vector<ShapePiece> colliders;
    for (const Slot slot : collidersInOrder(sim, body)) {
        colliders.push_back({sim.state.colliders[slot]});
        if (sim.state.areas.contains(slot)) colliders.back().area = sim.state.areas[slot];
    }
    return describeShapes(colliders);
}

template <class Record>
std::vector<Id> idsIn(const Table<Record>& table) {
    std::vector<Id> ids;
    table.slots().forEach([&](Slot slot) {
        if (table[slot].id) ids.push_back(table[slot].id);
    });
    return ids;
}

}  // namespace

std::vector<ShapeDef> describeShapes(std::span<const ShapePiece> colliders) {
    std::vector<ShapeDef> shapes;
    std::vector<Piece> pieces;
    for (std::size_t i = 0; i < colliders.size(); ++i) {
        const Collider& collider = colliders[i].collider;
        pieces.push_back(collider.piece);
        if (i + 1 < colliders.size() && colliders[i + 1].collider.pieceNumber > 0) continue;
        shapes.push_back({.density = collider.density,
                          .friction = collider.friction,
                          .restitution = collider.restitution,
                          .surfaceSpeed = collider.surfaceSpeed,
                          .sensor = collider.sensor,
                          .category = collider.category,
                          .mask = collider.mask,
                          .group = collider.group,
                          .rollingResistance = collider.rollingResistance,
                          .oneWay = collider.oneWay});
        describePieces(pieces, shapes.back());
        if (const Optional<Area>& area = colliders[i].area) describeArea(*area, shapes.back());
        pieces.clear();
    }
    return shapes;
}

WorldSettings World::settings() const {
    return readSettings<WorldSettings>(sim_->state.settings());
}

std::uint64_t World::workBudget() const {
    return budgetOf(sim_->state.settings());
}

Counts World::counts() const {
    const State& state = sim_->state;
    return {.bodies = state.bodies.size() - 1,
            .awakeBodies = sim_->cache.awakeBodies.count(),
            .shapes = state.colliders.size() - sim_->cache.tiles.pieces,
            .joints = state.joints.size() - sim_->cache.hiddenJoints,
            .directJoints = sim_->solved.directJoints,
            .contacts = state.contacts.size(),
            .parts = state.parts.size(),
            .links = state.links.size(),
            .mergedWelds = sim_->solved.mergedWelds,
            .softened = sim_->solved.softened};
}

std::uint64_t World::misuse() const {
    return sim_->state.progress[onlySlot].misuse;
}

Id World::find(EntityType type, const Ref& ref) const {
    return findId(*sim_, type, ref);
}

std::vector<Id> World::list(EntityType type) const {
    if (type == EntityType::body) return idsIn(sim_->state.bodies);
    if (type == EntityType::joint) return idsIn(sim_->state.joints);
    if (type == EntityType::part) return idsIn(sim_->state.parts);
    return idsIn(sim_->state.links);
}

std::string World::name(Id id) const {
    if (findEntity(*sim_, id).slot != noSlot) return std::string(nameOfEntity(*sim_, id));
    for (const Change& change : sim_->result.changes) {
        if (change.removed && change.id == id) return change.name;
    }
    return {};
}

BodyState World::body(const Ref& ref) const {
    return stateOf(*sim_, slotOf(*sim_, EntityType::body, ref));
}

std::vector<BodyState> World::bodies() const {
    std::vector<BodyState> states;
    states.reserve(sim_->state.bodies.size());
    sim_->state.bodies.slots().forEach([&](Slot slot) {
        if (slot != groundSlot) states.push_back(stateOf(*sim_, slot));
    });
    return states;
}

BodyDef World::bodyDef(const Ref& ref) const {
    BodyDef def = bodyDefWithoutTiles(ref);
    if (def.tileMap) def.tileMap->tiles = tilesOf(sim_->state, requireMap(*sim_, ref));
    return def;
}

BodyDef World::bodyDefWithoutTiles(const Ref& ref) const {
    const Slot slot = slotOf(*sim_, EntityType::body, ref);
    const Body& body = sim_->state.bodies[slot];
    const Motion& motion = sim_->state.motions[slot];
    const Optional<Vec2> center =
        body.hasCenterOfMass ? Optional<Vec2>(body.centerOfMass) : std::nullopt;
    Optional<CharacterSettings> character;
    if (sim_->state.characters.contains(slot))
        character = readSettings<CharacterSettings>(sim_->state.characterTunings[slot]);
    return {body.id,
            name(body.id),
            body.owner,
            {body.type, motion.position, motion.angle, motion.velocity, motion.spin, body.mass,
             body.inertia, center, body.linearDamping, body.angularDamping, body.gravityScale,
             body.fixedRotation, body.bullet, motion.awake, !body.disabled, character},
            shapesOf(*sim_, slot),
            tag(body.id),
            data(body.id),
            tileMap(ref)};
}

std::vector<std::uint32_t> World::shapeNumbers(const Ref& ref) const {
    std::vector<std::uint32_t> numbers;
    for (const Slot slot : collidersInOrder(*sim_, slotOf(*sim_, EntityType::body, ref))) {
        const Collider& collider = sim_->state.colliders[slot];
        if (collider.pieceNumber == 0) numbers.push_back(collider.shapeNumber);
    }
    return numbers;
}

JointState World::joint(const Ref& ref) const {
    const FloatEnvironment strict;
    const Slot slot = slotOf(*sim_, EntityType::joint, ref);
    const Joint& joint = sim_->state.joints[slot];
    const JointLoad& load = sim_->state.jointLoads[slot];
    const JointKind& kind = jointKind(joint.kind);
    const JointSeparation separation = kind.separation(*sim_, slot);
    Point impulse = convert<double>(load.impulse);
    if ((kind.settings & settingsNamed("axis")) != 0) {
        const auto rotationA = convert<double>(sim_->cache.frames[joint.bodyA].pose.rotation);
        const Point axis = rotate(rotationA, convert<double>(joint.tuning.axis));
        impulse = (1 / length(axis)) * Point{dot(axis, impulse), cross(axis, impulse)};
    }
    return {joint.id,          load.force,         load.torque,
            separation.linear, separation.angular, convert<float>(impulse)};
}

JointDef World::jointDef(const Ref& ref) const {
    const State& state = sim_->state;
    const Joint& joint = state.joints[slotOf(*sim_, EntityType::joint, ref)];
    return {.id = joint.id,
            .name = name(joint.id),
            .owner = joint.owner,
            .type = typeOfKind(joint.kind),
            .bodyA = state.bodies[joint.bodyA].id,
            .bodyB = state.bodies[joint.bodyB].id,
            .settings = readSettings<JointSettings>(joint.tuning, jointKind(joint.kind).settings),
            .tag = tag(joint.id),
            .data = data(joint.id)};
}

}  // namespace pawl

#include "characters/characters.hpp"
#include "commands/operations.hpp"
#include "commands/tile_operations.hpp"
#include "world/areas.hpp"
#include "world/bodies.hpp"
#include "world/entities.hpp"
#include "world/game_data.hpp"
#include "world/sleep.hpp"

namespace pawl {
namespace {

void applySettings(Simulation& sim, Slot slot, const BodySettings& given, bool reshaped) {
    const bool wasEnabled = !sim.state.bodies[slot].disabled;
    const bool enabled = given.enabled.value_or(wasEnabled);
    const bool retyped = given.type || enabled != wasEnabled;
    setBodyType(sim, slot, given.type.value_or(sim.state.bodies[slot].type), enabled);
    Body& body = sim.state.bodies.edit(slot);
    body.mass = given.mass.value_or(body.mass);
    body.inertia = given.inertia.value_or(body.inertia);
    body.centerOfMass = given.centerOfMass.value_or(body.centerOfMass);
    body.hasCenterOfMass = body.hasCenterOfMass || given.centerOfMass;
    body.linearDamping = given.linearDamping.value_or(body.linearDamping);
    body.angularDamping = given.angularDamping.value_or(body.angularDamping);
    body.gravityScale = given.gravityScale.value_or(body.gravityScale);
    body.fixedRotation = given.fixedRotation.value_or(body.fixedRotation);
    body.bullet = given.bullet.value_or(body.bullet);
    indexSweep(sim, slot);
    if (given.character) setCharacter(sim, slot, *given.character);
    if (given.position || retyped) loseGround(sim, slot);

    const bool moved = given.position || given.angle || retyped || reshaped;
    if (moved) wakeWithNeighbors(sim, slot);
    wake(sim, slot);
    Motion& motion = sim.state.motions.edit(slot);
    motion.position = given.position.value_or(motion.position);
    motion.angle = given.angle.value_or(motion.angle);
    if (moved) disturb(sim, slot);
    if (reshaped || retyped || given.mass || given.inertia || given.centerOfMass ||
        given.fixedRotation || given.character) {
        updateBulk(sim, slot);
    }

    if (body.isStatic()) return;
    const bool canTurn = !sim.isDynamic(slot) || sim.cache.bulks[slot].inverseInertia > 0;
    motion.velocity = given.velocity.value_or(motion.velocity);
    if (canTurn) motion.spin = given.spin.value_or(motion.spin);
    if (!given.awake.value_or(true) && sim.state.settings().sleep) putToSleep(sim, slot);
}

void addShapes(Simulation& sim, Slot body, std::span<const ShapeDef> shapes,
               std::span<const Collider> colliders) {
    if (colliders.empty()) return;
    addColliders(sim, body, colliders);
    addAreas(sim, body, shapes, colliders.front().shapeNumber);
    sim.state.bodies.edit(body).nextShapeNumber = colliders.back().shapeNumber + 1;
}

/// Whether a change goes past the pose and velocity, which every tick may change anyway.
bool redefines(const SetBody& op) {
    BodySettings lasting = op.settings;
    lasting.velocity.reset();
    lasting.spin.reset();
    lasting.awake.reset();
    lasting.position.reset();
    lasting.angle.reset();
    return op.name || op.shapes || lasting != BodySettings{};
}

bool onlySetsGameData(const SetBody& op) {
    return (op.tag || !op.data.empty()) && !op.name && !op.shapes && op.settings == BodySettings{};
}

}  // namespace

std::vector<Collider> collidersFor(const Request& request, std::span<const ShapeDef> shapes,
                                   std::uint32_t firstNumber) {
    checkRoom(firstNumber, shapes.size(), tileShapes, "shape numbers on a body");
    std::vector<Collider> colliders;
    std::vector<Piece> pieces;
    for (std::uint32_t index = 0; index < shapes.size(); ++index) {
        const ShapeDef& shape = shapes[index];
        pieces.clear();
        try {
            checkArea(shape);
            appendPieces(shape, pieces);
        } catch (const Error& flaw) {
            throw Error(flaw.code(), "shape " + std::to_string(index) + ": " + flaw.what());
        }
        checkRoom(request.sim.state.colliders.size() + colliders.size(), pieces.size(),
                  limits::shapes, "shapes in a world");
        for (std::uint32_t i = 0; i < pieces.size(); ++i) {
            colliders.push_back(
                {noSlot, shape.category, shape.mask, shape.group, shape.sensor || isArea(shape),
                 firstNumber + index, i, shape.density, shape.friction, shape.restitution,
                 shape.surfaceSpeed, pieces[i], shape.rollingResistance, shape.oneWay});
        }
    }
    return colliders;
}

void apply(const Request& request, const BodyDef& def) {
    Simulation& sim = request.sim;
    checkRoom(sim.state.bodies.size() - 1, 1, limits::bodies, "bodies in a world");
    checkNameFree(sim, EntityType::body, def.name);
    const Id id = chooseId(request, def.id);
    const PlayerId owner = chooseOwner(request, def.owner);
    const std::vector<Collider> colliders = collidersFor(request, def.shapes, 0);
    checkRoomForData(sim, {}, def.data);
    Optional<MapDraft> map;
    if (def.tileMap) {
        checkTypeOfMap(def.settings.type);
        map = draftMap(request, *def.tileMap);
    }

    claimId(request, id);
    const Slot body = addBody(sim, id, owner, def.name);
    if (map) addMap(sim, body, *map);
    // It takes its place before it takes its shapes, so that they enter the broad phase once.
    BodySettings placement;
    placement.type = def.settings.type.value_or(map ? BodyType::fixed : BodyType::dynamic);
    placement.enabled = def.settings.enabled;
    placement.position = def.settings.position;
    placement.angle = def.settings.angle;
    applySettings(sim, body, placement, false);
    addShapes(sim, body, def.shapes, colliders);
    applySettings(sim, body, def.settings, true);
    setTag(sim, id, def.tag);
    mergeData(sim, id, def.data);
}

void apply(const Request& request, const DestroyBody& op) {
    removeBody(request.sim, slotOf(request.sim, EntityType::body, op.body));
}

void apply(const Request& request, const SetBody& op) {
    Simulation& sim = request.sim;
    const Slot body = slotOf(sim, EntityType::body, op.body);
    const Id id = sim.state.bodies[body].id;
    if (op.name) checkNameFree(sim, EntityType::body, *op.name, id);
    checkRoomForData(sim, id, op.data);
    if (sim.state.tileMaps.contains(body)) checkTypeOfMap(op.settings.type);
    if (op.shapes) {
        const std::vector<Collider> colliders = collidersFor(request, *op.shapes, 0);
        wakeWithNeighbors(sim, body);
        removeColliders(sim, body, ownColliders(sim, body));
        sim.state.bodies.edit(body).nextShapeNumber = 0;
        addShapes(sim, body, *op.shapes, colliders);
    }
    if (op.name) rename(sim, id, *op.name);
    const bool retagged = op.tag && setTag(sim, id, *op.tag);
    const bool dataChanged = mergeData(sim, id, op.data);
    const bool physical = !onlySetsGameData(op);
    if (physical) applySettings(sim, body, op.settings, op.shapes.has_value());
    if (retagged || dataChanged || redefines(op) || (physical && sim.isStatic(body)))
        noteChange(sim, id);
}

void apply(const Request& request, const AddShape& op) {
    Simulation& sim = request.sim;
    const Slot body = slotOf(sim, EntityType::body, op.body);
    std::size_t shapes = 0;
    sim.cache.collidersOf.forEach(body, [&](Slot collider) {
        const Collider& piece = sim.state.colliders[collider];
        if (piece.pieceNumber == 0 && !isTile(piece)) ++shapes;
    });
    checkRoom(shapes, 1, limits::shapesPerBody.value, "shapes on a body");
    addShapes(sim, body, {&op.shape, 1},
              collidersFor(request, {&op.shape, 1}, sim.state.bodies[body].nextShapeNumber));
    applySettings(sim, body, {}, true);
    noteChange(sim, sim.state.bodies[body].id);
}

void apply(const Request& request, const RemoveShape& op) {
    Simulation& sim = request.sim;
    const Slot body = slotOf(sim, EntityType::body, op.body);
    const Id id = sim.state.bodies[body].id;
    std::vector<Slot> pieces = ownColliders(sim, body);
    std::erase_if(pieces,
                  [&](Slot slot) { return sim.state.colliders[slot].shapeNumber != op.shape; });
    if (pieces.empty()) {
        throw Error(ErrorCode::notFound,
                    describe(sim, id) + " has no shape " + std::to_string(op.shape));
    }
    wakeWithNeighbors(sim, body);
    removeColliders(sim, body, pieces);
    applySettings(sim, body, {}, true);
    noteChange(sim, id);
}

}  // namespace pawl

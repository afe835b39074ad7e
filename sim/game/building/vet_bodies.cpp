#include "game/building/vet_bodies.hpp"

#include "characters/characters.hpp"
#include "game/building/vet_shapes.hpp"
#include "game/building/vet_tiles.hpp"
#include "math/trig.hpp"
#include "tiles/maps.hpp"
#include "world/bodies.hpp"
#include "world/bulk.hpp"
#include "world/prices.hpp"

namespace pawl {
namespace {

/// A body as an operation would leave it.
struct BodyPlan {
    BodyType type = BodyType::dynamic;
    Point position{};
    double angle = 0;
    float mass = 0;
    float inertia = 0;
    std::vector<WeighedPiece> pieces{};
    Optional<WeighedPiece> mapOutline{};

    void take(const BodySettings& given) {
        type = given.type.value_or(type);
        position = given.position.value_or(position);
        angle = given.angle.value_or(angle);
        mass = given.mass.value_or(mass);
        inertia = given.inertia.value_or(inertia);
    }
    [[nodiscard]] MassData weigh(bool unitDensity) const {
        MassData total;
        for (const WeighedPiece& each : pieces) {
            if (each.solid) addMass(total, each.piece, unitDensity ? 1 : each.density);
        }
        return total;
    }
};

BodyPlan planOf(const Simulation& world, Slot slot, Optional<std::uint32_t> withoutShape = {}) {
    const Body& body = world.state.bodies[slot];
    const Motion& motion = world.state.motions[slot];
    BodyPlan plan{body.type, motion.position, motion.angle, body.mass, body.inertia};
    world.meter.edits += price::weighedShape * world.cache.collidersOf.count(slot);
    for (const Slot each : collidersInOrder(world, slot)) {
        const Collider& collider = world.state.colliders[each];
        if (collider.shapeNumber != withoutShape)
            plan.pieces.push_back({collider.piece, collider.density, !collider.sensor});
    }
    if (const MapIndex* map = findMap(world, slot)) plan.mapOutline = outlineOf(*map);
    return plan;
}

void vetMassAndDensity(const Inspector& inspector, const std::string& what, double mass,
                       double area) {
    inspector.atLeast(&BuildBounds::minMass, what, mass);
    inspector.atMost(&BuildBounds::maxMass, what, mass);
    const double density = area > 0 ? mass / area : endless;
    inspector.atLeast(&BuildBounds::minDensity, what + " over its area", density);
    inspector.atMost(&BuildBounds::maxDensity, what + " over its area", density);
}

/// It follows `bulkOf`.
void vetWeight(const Inspector& inspector, const BodyPlan& plan) {
    if (plan.type != BodyType::dynamic) return;
    const MassData covered = plan.weigh(true);
    const MassData weighed = plan.weigh(false);
    if (covered.area <= 0)
        inspector.needs(BuildPower::noArea, R"(its solid "shapes" have no area)");
    if (plan.mass > 0) {
        vetMassAndDensity(inspector, R"("mass")", plan.mass, covered.area);
    } else if (covered.area > 0) {
        vetMassAndDensity(inspector, "its mass", weighed.area > 0 ? weighed.area : 1, covered.area);
    } else {
        inspector.atLeast(&BuildBounds::minMass, "its mass", 1);
        inspector.atMost(&BuildBounds::maxMass, "its mass", 1);
    }
    if (plan.inertia == 0) return;
    const MassData& spread = weighed.area > 0 ? weighed : covered;
    vetMassAndDensity(
        inspector, R"(the mass that "inertia" )" + Inspector::spell(plan.inertia) + " takes",
        spread.inertia > 0 ? plan.inertia * spread.area / spread.inertia : endless, covered.area);
}

void vetPlace(const Inspector& inspector, BodyPlan plan) {
    if (plan.mapOutline) plan.pieces.push_back(*plan.mapOutline);
    inspector.inRegion(R"("position")", plan.position);
    const Rotation2<double> rotation = rotationOf(plan.angle);
    Bounds box{plan.position, plan.position};
    for (const WeighedPiece& each : plan.pieces) {
        const double radius = each.piece.radius;
        for (std::size_t i = 0; i < each.piece.count; ++i) {
            const Point at =
                plan.position + rotate(rotation, convert<double>(each.piece.vertices[i]));
            box.lower = {minOf(box.lower.x, at.x - radius), minOf(box.lower.y, at.y - radius)};
            box.upper = {maxOf(box.upper.x, at.x + radius), maxOf(box.upper.y, at.y + radius)};
        }
    }
    inspector.inRegion(R"(the box around its "shapes")", box);
}

void vetBodyPowers(const Inspector& inspector, const BodySettings& given) {
    if (given.bullet == true) inspector.needs(BuildPower::bullet, R"("bullet" is true)");
    if (given.fixedRotation == true)
        inspector.needs(BuildPower::fixedRotation, R"("fixed_rotation" is true)");
    if (given.awake == false) inspector.needs(BuildPower::freeze, R"("awake" is false)");
    if (given.enabled == false) inspector.needs(BuildPower::freeze, R"("enabled" is false)");
    inspector.needsUnless(BuildPower::gravityScale, R"("gravity_scale")",
                          given.gravityScale.value_or(1), 1);
    if (!given.centerOfMass) return;
    const Point center = convert<double>(*given.centerOfMass);
    inspector.needs(BuildPower::centerOfMass, R"("center_of_mass" is )" + Inspector::spell(center));
    inspector.atMost(&BuildBounds::maxBodyRadius, R"(the reach of "center_of_mass")",
                     length(center));
}

void vetBodySettings(const Inspector& inspector, const BodySettings& given) {
    inspector.nothingAfter("character", given);
    if (given.type) inspector.typeIn(inspector.rules().bodyTypes, "body_types", *given.type);
    vetBodyPowers(inspector, given);
    inspector.atMost(&BuildBounds::maxSpeed, R"(the size of "velocity")",
                     length(convert<double>(given.velocity.value_or(Vec2{}))));
    inspector.atMost(&BuildBounds::maxSpin, R"("spin")", given.spin.value_or(0));
    inspector.atMost(&BuildBounds::maxDamping, R"("linear_damping")",
                     given.linearDamping.value_or(0));
    inspector.atMost(&BuildBounds::maxDamping, R"("angular_damping")",
                     given.angularDamping.value_or(0));
}

/// `isNew` if the body is not yet a character, and so takes the defaults.
void vetCharacter(const Inspector& inspector, const Optional<CharacterSettings>& given,
                  bool isNew) {
    if (!given) return;
    inspector.needs(BuildPower::characters, R"("character" is given)");
    inspector.nothingAfter("swim_speed", *given);
    if (given->enabled == false) return;
    CharacterTuning tuning;
    if (isNew) overlay(tuning, characterDefaults());
    overlay(tuning, *given);
    inspector.atMost(&BuildBounds::maxSpeed, R"(the character's "speed")", tuning.speed);
    inspector.atMost(&BuildBounds::maxSpeed, R"("jump_speed")", tuning.jumpSpeed);
    inspector.atMost(&BuildBounds::maxSpeed, R"("swim_speed")", tuning.swimSpeed);
}

void vetMotionOfExisting(const Inspector& inspector, const BodySettings& given) {
    const auto vet = [&](BuildPower power, const char* what, auto value) {
        inspector.needs(power, what + (" is set to " + Inspector::spell(value)));
    };
    if (given.position) vet(BuildPower::teleport, R"("position")", *given.position);
    if (given.angle) vet(BuildPower::teleport, R"("angle")", *given.angle);
    if (given.velocity) vet(BuildPower::push, R"("velocity")", convert<double>(*given.velocity));
    if (given.spin) vet(BuildPower::push, R"("spin")", double{*given.spin});
}

/// Its joints would then hold as if to the fixed world.
void vetPinning(const Inspector& inspector, Slot body, const BodySettings& given) {
    if (inspector.world().cache.jointsOf.count(body) == 0) return;
    if (given.enabled == false)
        inspector.needs(BuildPower::fixedWorld, R"("enabled" is false, and it has joints)");
    const BodyType type = given.type.value_or(BodyType::dynamic);
    if (type == BodyType::dynamic) return;
    inspector.needs(BuildPower::fixedWorld,
                    R"("type" is )" + Inspector::quoted(nameOf(type)) + ", and it has joints");
}

/// What does not rebuild a body may be done to it anywhere.
bool rebuilds(const SetBody& op) {
    const BodySettings& given = op.settings;
    return op.shapes || given != BodySettings{.velocity = given.velocity,
                                              .spin = given.spin,
                                              .awake = given.awake,
                                              .enabled = given.enabled};
}

}  // namespace

void vetBody(const Inspector& inspector, const BodyDef& def) {
    inspector.nothingAfter("tile_map", def);
    inspector.gameData(def.tag, def.data);
    BodyPlan plan{.type = def.tileMap ? BodyType::fixed : BodyType::dynamic};
    plan.take(def.settings);
    inspector.typeIn(inspector.rules().bodyTypes, "body_types", plan.type);
    vetBodySettings(inspector, def.settings);
    vetCharacter(inspector, def.settings.character, true);
    vetShapes(inspector, def.shapes, plan.pieces);
    if (def.tileMap) plan.mapOutline = vetTileMap(inspector, *def.tileMap);
    vetWeight(inspector, plan);
    vetPlace(inspector, std::move(plan));
}

void vetBody(const Inspector& inspector, Slot body, const SetBody& op) {
    const BodySettings& given = op.settings;
    inspector.nothingAfter("data", op);
    if (op.tag) inspector.needs(BuildPower::tags, R"("tag" is )" + Inspector::quoted(*op.tag));
    inspector.gameData({}, op.data);
    vetBodySettings(inspector, given);
    vetCharacter(inspector, given.character, !inspector.world().state.characters.contains(body));
    vetMotionOfExisting(inspector, given);
    vetPinning(inspector, body, given);
    if (!rebuilds(op)) return;
    BodyPlan plan = planOf(inspector.world(), body);
    plan.take(given);
    if (op.shapes) {
        plan.pieces.clear();
        vetShapes(inspector, *op.shapes, plan.pieces);
    }
    if (op.shapes || given.type || given.mass || given.inertia) vetWeight(inspector, plan);
    vetPlace(inspector, std::move(plan));
}

void vetBody(const Inspector& inspector, Slot body, const AddShape& op) {
    BodyPlan plan = planOf(inspector.world(), body);
    vetShape(inspector.within("the new shape"), op.shape, plan.pieces);
    vetWeight(inspector, plan);
    vetPlace(inspector, std::move(plan));
}

void vetBody(const Inspector& inspector, Slot body, const RemoveShape& op) {
    vetWeight(inspector.within("without shape " + std::to_string(op.shape)),
              planOf(inspector.world(), body, op.shape));
}

}  // namespace pawl

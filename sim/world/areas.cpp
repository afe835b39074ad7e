#include "world/areas.hpp"

#include "tiles/pieces.hpp"
#include "world/sleep.hpp"

namespace pawl {
namespace {

constexpr float stillShareOfSleepSpeed = 0.2F;

bool holdsPoint(const Piece& piece, Point point) {
    bool inCore = piece.count > 2;
    for (std::size_t i = 0; i < piece.count; ++i) {
        const Point from = convert<double>(piece.vertices[i]);
        const Point edge = convert<double>(piece.vertices[(i + 1) % piece.count]) - from;
        const double along =
            clampBetween(dot(point - from, edge) * inverseOrZero(dot(edge, edge)), 0.0, 1.0);
        if (length(point - from - along * edge) < piece.radius) return true;
        inCore = inCore && cross(edge, point - from) >= 0;
    }
    return inCore;
}

/// Both are in the frame of the area's body.
Point pullOf(const Area& area, Point at) {
    const Point toCenter = convert<double>(area.center) - at;
    const double distance = length(toCenter);
    double strength = area.attraction;
    if (area.surfaceRadius > 0) {
        const double radii = distance / area.surfaceRadius;
        strength *= radii < 1 ? radii : 1 / (radii * radii);
    }
    return convert<double>(area.gravity) + strength * inverseOrZero(distance) * toCenter;
}

}  // namespace

void checkArea(const ShapeDef& shape) {
    if (!isArea(shape) || (shape.type != ShapeType::segment && shape.type != ShapeType::chain))
        return;
    throw Error(ErrorCode::invalid, "a " + std::string(nameOf(shape.type)) +
                                        " has no inside, so it cannot be a " +
                                        (shape.fluid ? "fluid" : "force_area"));
}

Area areaOf(const ShapeDef& shape) {
    const ForceAreaDef forces = shape.forceArea.value_or(ForceAreaDef{});
    return {.sensor = shape.sensor,
            .hasFluid = shape.fluid.has_value(),
            .fluid = shape.fluid.value_or(FluidDef{}),
            .hasForces = shape.forceArea.has_value(),
            .hasWind = forces.wind.has_value(),
            .wind = forces.wind.value_or(Vec2{}),
            .airDensity = forces.airDensity,
            .gravity = forces.gravity,
            .attraction = forces.attraction,
            .center = forces.center,
            .surfaceRadius = forces.surfaceRadius,
            .replacesGravity = forces.replacesGravity};
}

void describeArea(const Area& area, ShapeDef& shape) {
    shape.sensor = area.sensor;
    if (area.hasFluid) shape.fluid = area.fluid;
    if (!area.hasForces) return;
    shape.forceArea = ForceAreaDef{area.hasWind ? Optional<Vec2>(area.wind) : std::nullopt,
                                   area.airDensity,
                                   area.gravity,
                                   area.attraction,
                                   area.center,
                                   area.surfaceRadius,
                                   area.replacesGravity};
}

void addAreas(Simulation& sim, Slot body, std::span<const ShapeDef> shapes,
              std::uint32_t firstNumber) {
    if (std::none_of(shapes.begin(), shapes.end(), isArea)) return;
    sim.cache.collidersOf.forEach(body, [&](Slot collider) {
        const std::uint32_t number = sim.state.colliders[collider].shapeNumber;
        if (number < firstNumber || number - firstNumber >= shapes.size()) return;
        const ShapeDef& shape = shapes[number - firstNumber];
        if (isArea(shape)) sim.state.areas.put(collider, areaOf(shape));
    });
}

Dip dipOf(const State& state, const Contact& contact) {
    if (state.areas.contains(contact.colliderA)) return {contact.colliderB, contact.colliderA};
    if (state.areas.contains(contact.colliderB)) return {contact.colliderA, contact.colliderB};
    return {};
}

void listDips(const Simulation& sim, Slot body, std::vector<Dip>& dips) {
    sim.cache.contactsOf.forEach(body, [&](Slot contact) {
        const Dip dip = dipOf(sim.state, sim.state.contacts[contact]);
        if (dip.area != noSlot && sim.state.colliders[dip.collider].body == body)
            dips.push_back(dip);
    });
    std::sort(dips.begin(), dips.end(), [](Dip a, Dip b) {
        return std::pair(a.collider, a.area) < std::pair(b.collider, b.area);
    });
}

Vec2 gravityAt(const Simulation& sim, Slot body, std::span<const Dip> dips) {
    const State& state = sim.state;
    const WorldTuning& settings = state.settings();
    std::vector<Slot> areas;
    for (const Dip dip : dips) {
        if (state.areas[dip.area].hasForces) areas.push_back(dip.area);
    }
    std::sort(areas.begin(), areas.end());
    areas.erase(std::unique(areas.begin(), areas.end()), areas.end());

    // A pull that is held through the substeps keeps an orbit's energy if it is taken this far on.
    const double ahead = (1 - 1.0 / settings.substeps) / (2.0 * settings.tickRate);
    Point sum;
    bool replaced = false;
    const Collider* lastTile = nullptr;
    for (const Slot slot : areas) {
        const Collider& collider = state.colliders[slot];
        const Transform& pose = sim.cache.frames[collider.body].pose;
        const auto rotation = convert<double>(pose.rotation);
        const Vec2 velocity = state.motions[body].velocity - state.motions[collider.body].velocity;
        const Point at =
            unrotate(rotation, offsetBetween(pose.position, sim.cache.frames[body].center()) +
                                   ahead * convert<double>(velocity));
        if (!holdsPoint(collider.piece, at)) continue;
        // A point on a seam is in the tiles on both sides.
        if (lastTile != nullptr && haveOneSource(*lastTile, collider)) continue;
        if (isTile(collider)) lastTile = &collider;
        sum += rotate(rotation, pullOf(state.areas[slot], at));
        replaced = replaced || state.areas[slot].replacesGravity;
    }
    if (!replaced) sum += convert<double>(settings.gravity);
    return convert<float>(clampEach(sum, ranges::acceleration.max));
}

Vec2 gravityOn(const Simulation& sim, Slot body) {
    const float scale = sim.state.bodies[body].gravityScale;
    if (sim.state.areas.size() == 0) return scale * sim.state.settings().gravity;
    std::vector<Dip> dips;
    listDips(sim, body, dips);
    return scale * gravityAt(sim, body, dips);
}

float stillSpeed(const WorldTuning& settings) {
    return stillShareOfSleepSpeed * settings.sleepSpeed;
}

bool stirsAreas(const Simulation& sim, Slot body) {
    const Motion& motion = sim.state.motions[body];
    const float speed =
        length(motion.velocity) + magnitude(motion.spin) * sim.cache.bulks[body].outerRadius;
    return speed > (sim.isDynamic(body) ? stillSpeed(sim.state.settings()) : 0);
}

void wakeInMovingAreas(Simulation& sim) {
    const State& state = sim.state;
    if (state.areas.size() == 0) return;
    std::vector<Slot> sleepers;
    sim.cache.awakeContacts.forEach([&](Slot contact) {
        const Dip dip = dipOf(state, state.contacts[contact]);
        if (dip.area == noSlot) return;
        const Slot body = state.colliders[dip.collider].body;
        if (!sim.isAwake(body) && sim.isDynamic(body) &&
            stirsAreas(sim, state.colliders[dip.area].body))
            sleepers.push_back(body);
    });
    for (const Slot body : sleepers) wake(sim, body);
}

void wakeIfEngulfed(Simulation& sim, const Contact& contact) {
    const Dip dip = dipOf(sim.state, contact);
    if (dip.area == noSlot) return;
    const Slot body = sim.state.colliders[dip.collider].body;
    if (!sim.isAwake(body) && sim.isDynamic(body) && !sim.cache.disturbedBodies.contains(body))
        wake(sim, body);
}

}  // namespace pawl

#include "world/traction.hpp"

#include "world/contacts.hpp"

namespace pawl {
namespace {

/// Two normals with this cosine between them are those of one foothold.
constexpr float sameFoothold = 0.95F;
/// Friction to spare, over what it takes to stay on a slope.
constexpr float holdingMargin = 1.05F;
constexpr float mostTraction = 1000;
/// A normal that rises by less is a wall's already.
constexpr float leastRise = 1e-3F;

float accelerationOn(const CharacterTuning& tuning, float friction) {
    if (friction >= tuning.slipperyFriction) return tuning.acceleration;
    return tuning.acceleration * friction / tuning.slipperyFriction;
}

/// Or a runner would be thrown up a slope that it cannot stand on.
void makeWall(const Character& character, Vec2 normal, Rotation axes, Contact& contact) {
    if (character.stance != Stance::standing || dot(normal, character.up) < leastRise) return;
    const Vec2 right = unrotate(axes, rightOf(character.up));
    const float sideways = dot(contact.normal, right);
    // A `max_slope` near zero makes walls of what is all but level.
    if (magnitude(sideways) < 0.1F) return;
    contact.normal = sideways > 0 ? right : -right;
    contact.separation0 /= magnitude(sideways);
    if (contact.pointCount > 1) contact.separation1 /= magnitude(sideways);
}

void grip(const Simulation& sim, Slot body, Vec2 normal, const ContactImpulses& impulses,
          Contact& contact) {
    const State& state = sim.state;
    const Character& character = state.characters[body];
    const Slot ground = body == contact.bodyB ? contact.colliderA : contact.colliderB;
    const float friction = state.colliders[ground].friction;
    float speed = character.runSpeed;
    if (character.stance != Stance::standing) {
        // A landing keeps the sideways speed, and turns none of the fall into a run.
        const Vec2 velocity = state.motions[body].velocity -
                              surfaceVelocity(sim, ground, body, character.foot, normal);
        speed = nextRunSpeed(sim, body, dot(velocity, rightOf(character.up)), friction);
    }
    contact.surfaceSpeed = clampTo(state.colliders[ground].surfaceSpeed + speed, fastestSpeed);
    // Its feet must give m (a + g sin). That must not grow with the normal force, or running into
    // a wedge would drive it ever deeper.
    const WorldTuning& settings = state.settings();
    const float needed = accelerationOn(state.characterTunings[body], friction) +
                         holdingMargin * character.gravity * magnitude(cross(normal, character.up));
    const float borne = (impulses.normal[0] + impulses.normal[1]) *
                        static_cast<float>(settings.tickRate * settings.substeps) *
                        sim.cache.bulks[body].inverseMass;
    const float weight = character.gravity * dot(normal, character.up);
    contact.friction = minOf(needed * inverseOrZero(maxOf(borne, weight)), mostTraction);
}

}  // namespace

bool isFoothold(const Character& character, Vec2 normal) {
    return isWalkable(character, normal) ||
           (character.stance == Stance::standing && dot(normal, character.up) > 0 &&
            !isWalkable(character, character.footNormal) &&
            dot(normal, character.footNormal) > sameFoothold);
}

Vec2 velocityAt(const Simulation& sim, Slot body, Slot from, Vec2 offset) {
    const Motion& motion = sim.state.motions[body];
    if (motion.spin == 0) return motion.velocity;
    const Point origin = sim.cache.frames[from].pose.position;
    const Vec2 arm = convert<float>(offsetBetween(sim.cache.frames[body].center(), origin));
    return clampEach(motion.velocity + motion.spin * leftOf(arm + offset), fastestSpeed);
}

Vec2 surfaceVelocity(const Simulation& sim, Slot collider, Slot from, Vec2 offset, Vec2 normal) {
    const Collider& shape = sim.state.colliders[collider];
    const Vec2 own = velocityAt(sim, shape.body, from, offset);
    if (shape.surfaceSpeed == 0) return own;
    return clampEach(own + shape.surfaceSpeed * rightOf(normal), fastestSpeed);
}

bool isInStride(const Simulation& sim, Slot body, Slot obstacle) {
    const Character& character = sim.state.characters[body];
    const Geometry geometry = sim.geometry(obstacle);
    const Collider& collider = sim.state.colliders[obstacle];
    const std::size_t count = geometry.piece.count;
    if (character.stance != Stance::standing || count < 3 || collider.sensor) return false;
    const Transform& pose = sim.cache.frames[collider.body].pose;
    const Point origin = offsetBetween(pose.position, sim.cache.frames[body].pose.position);
    const double highest = dot(origin, convert<double>(character.up)) +
                           dot(character.foot, character.up) +
                           sim.state.characterTunings[body].stepHeight - geometry.piece.radius;
    const Vec2 up = unrotate(pose.rotation, character.up);
    for (std::size_t i = 0; i < count; ++i) {
        const Vec2 normal = geometry.detail.normals[i];
        const bool faces = dot(normal, rightOf(up)) * character.runSpeed < 0;
        if (!faces || dot(normal, up) >= character.leastUprightness) continue;
        const auto& corners = geometry.piece.vertices;
        if (maxOf(dot(corners[i], up), dot(corners[(i + 1) % count], up)) > highest) return false;
    }
    return character.runSpeed != 0;
}

float nextRunSpeed(const Simulation& sim, Slot body, float speed, float friction) {
    const CharacterTuning& tuning = sim.state.characterTunings[body];
    const float wanted = sim.state.characters[body].move * tuning.speed;
    const float most =
        accelerationOn(tuning, friction) / static_cast<float>(sim.state.settings().tickRate);
    if (magnitude(wanted - speed) <= most) return wanted + 0;
    return clampTo(speed + (wanted > speed ? most : -most), fastestSpeed);
}

void setTraction(const Simulation& sim, Contact& contact, const ContactImpulses& impulses) {
    const State& state = sim.state;
    const Collider& a = state.colliders[contact.colliderA];
    const Collider& b = state.colliders[contact.colliderB];
    if (a.sensor || b.sensor) return;
    const auto runs = [&](Slot body) {
        return state.characters.contains(body) && sim.isDynamic(body) &&
               state.characters[body].stance != Stance::seated;
    };
    if (!runs(contact.bodyA) && !runs(contact.bodyB)) {
        mixMaterials(state, contact);
        return;
    }
    contact.friction = 0;
    contact.surfaceSpeed = 0;
    for (const Slot body : {contact.bodyB, contact.bodyA}) {
        if (!runs(body)) continue;
        const Vec2 normal = normalToward(sim, contact, body);
        if (isFoothold(state.characters[body], normal)) {
            grip(sim, body, normal, impulses, contact);
            return;
        }
        makeWall(state.characters[body], normal, sim.cache.frames[contact.bodyA].pose.rotation,
                 contact);
    }
}

}  // namespace pawl

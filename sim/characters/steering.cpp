// What a character does before the step.
#include "characters/characters.hpp"
#include "characters/feel.hpp"
#include "characters/harness.hpp"
#include "characters/jump.hpp"
#include "solver/scratch.hpp"
#include "world/areas.hpp"
#include "world/bodies.hpp"
#include "world/entities.hpp"
#include "world/one_way.hpp"
#include "world/traction.hpp"

namespace pawl {
namespace {

/// Weaker gravity says nothing about which way is up.
constexpr float leastGravity = 1e-3F;
/// In radians a second, and the tilt that is left alone.
constexpr float rightingSpin = 10;
constexpr float unnoticedTilt = 1e-4F;
/// A kinematic platform takes its rider through a change of velocity up to this. A greater one
/// throws them.
constexpr float greatestCarriedJerk = 12;
/// On a rope it leans and swings, and cannot drive itself over the top.
constexpr float tetheredShareOfGravity = 0.5F;
/// It swims once this share of it is under.
constexpr float leastSwimmingShare = 0.5F;

void feelGravity(const Simulation& sim, Slot body, Character& character) {
    const Vec2 gravity = gravityOn(sim, body);
    character.gravity = length(gravity);
    if (character.gravity >= leastGravity) character.up = -1 / character.gravity * gravity + Vec2{};
}

void takeOrLeaveSeat(Simulation& sim, Slot body, Character& character) {
    const bool seated = isSeated(sim, body);
    if (seated == (character.stance == Stance::seated)) return;
    character.stance = seated ? Stance::seated : Stance::airborne;
    character.graceTicks = 0;
    character.groundVelocity = sim.state.motions[body].velocity;
    updateBulk(sim, body);
}

/// It has no inertia, so it turns at whatever spin it is given.
void turnUpright(Simulation& sim, Slot body, const Character& character) {
    if (sim.state.bodies[body].fixedRotation) return;
    const Vec2 head = rotate(sim.cache.frames[body].pose.rotation, Vec2{0, 1});
    const float sine = cross(head, character.up);
    const float tilt = dot(head, character.up) > 0 ? sine : sine < 0 ? -1.0F : 1.0F;
    const auto tickRate = static_cast<float>(sim.state.settings().tickRate);
    const float spin = magnitude(tilt) < unnoticedTilt ? 0 : clampTo(tilt * tickRate, rightingSpin);
    if (spin != sim.state.motions[body].spin) sim.state.motions.edit(body).spin = spin;
}

/// The piece of its ground that it touches, or noSlot if that has gone.
Slot groundPiece(const Simulation& sim, Slot body, const Character& character) {
    Slot found = noSlot;
    sim.cache.contactsOf.forEach(body, [&](Slot slot) {
        const Contact& contact = sim.state.contacts[slot];
        const Slot piece = contact.bodyB == body ? contact.colliderA : contact.colliderB;
        const Collider& collider = sim.state.colliders[piece];
        if (collider.shapeNumber == character.groundShape &&
            sim.state.bodies[collider.body].id == character.ground)
            found = minOf(found, piece);
    });
    return found;
}

void run(Simulation& sim, Slot body, Character& character) {
    float friction = infinity;
    // It may have just stepped onto ground with which it has no contact yet.
    if (const Slot piece = groundPiece(sim, body, character); piece != noSlot) {
        const Collider& ground = sim.state.colliders[piece];
        friction = ground.friction;
        const Vec2 now = surfaceVelocity(sim, piece, body, character.foot, character.normal);
        const Vec2 jerk = now - character.groundVelocity;
        if (jerk != Vec2{} && !sim.isDynamic(ground.body) && length(jerk) <= greatestCarriedJerk)
            accelerateCharacter(sim, body, jerk);
        character.groundVelocity = now;
    }
    const Vec2 velocity = sim.state.motions[body].velocity - character.groundVelocity;
    character.runSpeed =
        nextRunSpeed(sim, body, dot(velocity, rightOf(character.normal)), friction);
}

void drop(Simulation& sim, Slot body, Character& character) {
    if (character.stance == Stance::seated) return;
    const std::uint32_t passes = sim.cache.oneWay.passesOf.count(body);
    dropThrough(sim, body);
    if (sim.cache.oneWay.passesOf.count(body) == passes) return;
    character.stance = Stance::airborne;
    character.graceTicks = 0;
}

/// Steering into it would climb it.
bool facesSteepSlope(const Simulation& sim, Slot body, const Character& character) {
    return sim.cache.contactsOf.any(body, [&](Slot slot) {
        const Contact& contact = sim.state.contacts[slot];
        if (contact.isSensor()) return false;
        const Vec2 normal = normalToward(sim, contact, body);
        return dot(normal, character.up) > leastTilt && !isWalkable(character, normal) &&
               dot(normal, rightOf(character.up)) * character.move < 0;
    });
}

/// Speeds count from the ground that it left. One that was thrown faster than it runs is slowed
/// only by steering against that.
void steerInAir(Simulation& sim, Slot body, const Character& character) {
    const CharacterTuning& tuning = sim.state.characterTunings[body];
    const Vec2 right = rightOf(character.up);
    const float speed = dot(sim.state.motions[body].velocity - character.groundVelocity, right);
    const float lack = character.move * tuning.speed - speed;
    const bool tethered = isTethered(sim, body);
    float share = 0;
    if (lack * character.move > 0) {
        share = facesSteepSlope(sim, body, character) ? 0 : tuning.airControl;
    } else if (magnitude(speed) <= tuning.speed + linearSlop && !tethered) {
        share = tuning.airBraking;
    }
    float acceleration = share * tuning.acceleration;
    if (tethered) acceleration = minOf(acceleration, tetheredShareOfGravity * character.gravity);
    const float most = acceleration / static_cast<float>(sim.state.settings().tickRate);
    accelerateCharacter(sim, body, clampTo(lack, most) * right);
}

/// A stroke brings its speed up or down to `swim_speed`, and never slows it.
void swim(Simulation& sim, Slot body, Character& character, bool dives) {
    const float speed = sim.state.characterTunings[body].swimSpeed;
    if (speed == 0 || !sim.state.immersions.contains(body) ||
        sim.state.immersions[body].submerged < leastSwimmingShare)
        return;
    character.groundVelocity = {};
    if (character.jumpTicks == 0 && !dives) return;
    const Vec2 way = dives ? -character.up : character.up;
    const float lack = speed - dot(sim.state.motions[body].velocity, way);
    accelerateCharacter(sim, body, maxOf(lack, 0.0F) * way);
    character.jumpTicks = 0;
    character.jumpRise = 0;
}

void findFooting(Simulation& sim, Slot body) {
    Character& character = sim.state.characters.edit(body);
    feelGravity(sim, body, character);
    takeOrLeaveSeat(sim, body, character);
    if (character.stance != Stance::airborne) character.jumpRise = 0;
    if (character.wantsDrop) drop(sim, body, character);
    if (character.stance != Stance::seated) turnUpright(sim, body, character);
    if (character.stance == Stance::standing) run(sim, body, character);
}

void steer(Simulation& sim, Slot body) {
    Character& character = sim.state.characters.edit(body);
    const bool dives = std::exchange(character.wantsDrop, false);
    if (character.stance != Stance::seated) {
        if (character.jumpTicks > 0 && character.graceTicks > 0) jump(sim, body);
        if (character.stance == Stance::airborne) swim(sim, body, character, dives);
        if (character.stance != Stance::standing) steerInAir(sim, body, character);
        const Motion& motion = sim.state.motions[body];
        sim.scratch->strides.push_back({body, motion.position, motion.velocity});
    }
    if (character.jumpTicks > 0) --character.jumpTicks;
    if (character.graceTicks > 0) --character.graceTicks;
    if (character.jumpRise == 0) return;
    const auto tickRate = static_cast<float>(sim.state.settings().tickRate);
    character.jumpRise = maxOf(character.jumpRise - character.gravity / tickRate, 0.0F);
}

}  // namespace

void steerCharacters(Simulation& sim) {
    State& state = sim.state;
    sim.scratch->strides.clear();
    const auto forEachAwake = [&](auto visit) {
        state.characters.slots().forEach([&](Slot body) {
            if (sim.isAwake(body) && sim.isDynamic(body)) visit(body);
        });
    };
    // All read their ground before any jumps, or those in a stack would add their jumps up.
    forEachAwake([&](Slot body) { findFooting(sim, body); });
    forEachAwake([&](Slot body) { steer(sim, body); });
    // A contact between two characters needs both to have been steered.
    forEachAwake([&](Slot body) {
        sim.cache.contactsOf.forEach(body, [&](Slot contact) {
            setTraction(sim, state.contacts.edit(contact), state.contactImpulses[contact]);
        });
    });
}

}  // namespace pawl

#include "characters/jump.hpp"

#include "characters/characters.hpp"
#include "characters/harness.hpp"
#include "world/bodies.hpp"
#include "world/charges.hpp"
#include "world/entities.hpp"
#include "world/traction.hpp"

namespace pawl {
namespace {

/// The search for what holds the ground up ends after this many bodies, or joints and contacts.
constexpr std::size_t mostSupports = 64;
constexpr std::size_t mostSupportLinks = 1024;
/// A contact holds a body up if it pushes, and its normal rises by this much.
constexpr float leastSupportingRise = 0.1F;

/// The bodies that a jump pushes down.
struct Supports {
    std::vector<Slot> bodies;
    double mass = 0;
    /// They rest on, or hang from, something that cannot be moved.
    bool anchored = false;
};

/// The bodies under this one or joined to it, in an order that all replicas share.
std::vector<Slot> supportsOf(const Simulation& sim, Slot body, Vec2 up) {
    std::vector<Slot> found;
    sim.cache.contactsOf.forEach(body, [&](Slot slot) {
        const Contact& contact = sim.state.contacts[slot];
        const auto& pushes = sim.state.contactImpulses[slot].normal;
        if (pushes[0] + pushes[1] > 0 &&
            dot(normalToward(sim, contact, body), up) > leastSupportingRise)
            found.push_back(contact.other(body));
    });
    sim.cache.jointsOf.forEach(body, [&](Slot slot) {
        const Joint& joint = sim.state.joints[slot];
        if (joint.kind != kindOf(JointType::filter)) found.push_back(joint.other(body));
    });
    std::sort(found.begin(), found.end());
    return found;
}

Supports findSupports(const Simulation& sim, Slot jumper, Slot ground) {
    if (ground == noSlot || !sim.isDynamic(ground)) return {.bodies = {}, .anchored = true};
    Supports all{.bodies = {ground}};
    std::size_t links = 0;
    for (std::size_t next = 0; next < all.bodies.size() && !all.anchored; ++next) {
        const Slot body = all.bodies[next];
        links += std::size_t{sim.cache.contactsOf.count(body)} + sim.cache.jointsOf.count(body);
        if (links > mostSupportLinks) break;
        for (const Slot other : supportsOf(sim, body, sim.state.characters[jumper].up)) {
            if (!sim.isDynamic(other)) {
                all.anchored = true;
            } else if (other != jumper && all.bodies.size() < mostSupports &&
                       std::find(all.bodies.begin(), all.bodies.end(), other) == all.bodies.end()) {
                all.bodies.push_back(other);
            }
        }
    }
    for (const Slot body : all.bodies) all.mass += sim.cache.bulks[body].mass;
    if (sim.meter.isActive())
        charge(sim, jumper, WorkKind::contacts, price::neighbor * minOf(links, mostSupportLinks));
    return all;
}

void pushAtFoot(Simulation& sim, Slot jumper, Slot ground, double impulse) {
    const Character& character = sim.state.characters[jumper];
    const Point foot = sim.cache.frames[jumper].pose.position + convert<double>(character.foot);
    const Point push = -impulse * convert<double>(character.up);
    applyImpulse(sim, ground, push,
                 cross(offsetBetween(sim.cache.frames[ground].center(), foot), push));
}

}  // namespace

void jump(Simulation& sim, Slot body) {
    Character& character = sim.state.characters.edit(body);
    const float jumpSpeed = sim.state.characterTunings[body].jumpSpeed;
    const Slot ground = findEntity(sim, character.ground).slot;
    const Vec2 velocity = sim.state.motions[body].velocity - character.groundVelocity;
    double gain = maxOf(jumpSpeed - dot(velocity, character.up), 0.0F);
    const double mass = ladenMass(sim, body);

    const Supports supports = findSupports(sim, body, ground);
    if (!supports.anchored) {
        gain *= supports.mass / (supports.mass + mass);
        const double recoil = gain * mass / supports.mass;
        pushAtFoot(sim, body, ground, recoil * sim.cache.bulks[ground].mass);
        for (const Slot each : std::span(supports.bodies).subspan(1)) {
            const double impulse = recoil * sim.cache.bulks[each].mass;
            applyImpulse(sim, each, -impulse * convert<double>(character.up), 0);
        }
    } else if (!supports.bodies.empty() && !sim.state.characters.contains(ground)) {
        // A light plank passes the rest on to what holds it, and is not fired through that. A
        // character braces itself, and may be jumping too.
        pushAtFoot(sim, body, ground, gain * minOf<double>(mass, sim.cache.bulks[ground].mass));
    }
    accelerateCharacter(sim, body, static_cast<float>(gain) * character.up);

    character.stance = Stance::airborne;
    character.graceTicks = 0;
    character.jumpTicks = 0;
    if (sim.state.characterTunings[body].jumpCut > 0) character.jumpRise = static_cast<float>(gain);
    reportFootfall(sim, body, EventType::jump, jumpSpeed);
}

void cutJump(Simulation& sim, Slot body) {
    if (sim.state.characters[body].jumpRise == 0 || !sim.isAwake(body) || !sim.isDynamic(body))
        return;
    Character& character = sim.state.characters.edit(body);
    // A ceiling may have stopped it, and what an explosion has added is not the jump's.
    const float rising =
        dot(sim.state.motions[body].velocity - character.groundVelocity, character.up);
    const float own = minOf(std::exchange(character.jumpRise, 0.0F), maxOf(rising, 0.0F));
    accelerateCharacter(sim, body, -sim.state.characterTunings[body].jumpCut * own * character.up);
}

void reportFootfall(Simulation& sim, Slot body, EventType type, float speed) {
    const Character& character = sim.state.characters[body];
    sim.result.events.push_back(
        {.type = type,
         .subject = sim.state.bodies[body].id,
         .bodyA = character.ground,
         .shapeA = character.groundShape,
         .speed = speed,
         .point = sim.cache.frames[body].pose.position + convert<double>(character.foot),
         .normal = character.normal});
}

}  // namespace pawl

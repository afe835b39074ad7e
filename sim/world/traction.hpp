// A character runs by its contacts. On the ground, a contact's friction is what its acceleration
// needs, and its surface speed is the run. So the solver itself gives the reaction to whatever it
// stands on, and limits how hard it pushes. Its other contacts have no friction.
#pragma once

#include "simulation.hpp"

namespace pawl {

inline bool isWalkable(const Character& character, Vec2 normal) {
    return dot(normal, character.up) >= character.leastUprightness;
}

/// Also the edge of a stair that it stands on, however steeply that is met.
bool isFoothold(const Character& character, Vec2 normal);

/// The velocity of the body's point that is `offset` from the origin of `from`.
Vec2 velocityAt(const Simulation& sim, Slot body, Slot from, Vec2 offset);
/// The same for a shape's surface, which a conveyor moves along too.
Vec2 surfaceVelocity(const Simulation& sim, Slot collider, Slot from, Vec2 offset, Vec2 normal);

/// The contact's normal in the world, pointing at one of its bodies.
inline Vec2 normalToward(const Simulation& sim, const Contact& contact, Slot body) {
    const Vec2 normal = rotate(sim.cache.frames[contact.bodyA].pose.rotation, contact.normal);
    return body == contact.bodyB ? normal : -normal;
}

/// Whether a character that runs into the piece would meet only slopes and steps of it.
bool isInStride(const Simulation& sim, Slot body, Slot obstacle);

/// What one step makes of a speed over ground that has this friction.
float nextRunSpeed(const Simulation& sim, Slot body, float speed, float friction);

/// For a contact with a character, which has these impulses from the last step.
void setTraction(const Simulation& sim, Contact& contact, const ContactImpulses& impulses);

inline void setTractionIfAny(const Simulation& sim, Contact& contact,
                             const ContactImpulses& impulses) {
    const Table<Character>& characters = sim.state.characters;
    if (characters.size() > 0 &&
        (characters.contains(contact.bodyB) || characters.contains(contact.bodyA)))
        setTraction(sim, contact, impulses);
}

}  // namespace pawl

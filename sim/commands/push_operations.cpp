// Impulses, forces and torques. Only a dynamic body answers to them.
#include "commands/operations.hpp"
#include "queries/explosion.hpp"
#include "world/bodies.hpp"
#include "world/entities.hpp"
#include "world/one_way.hpp"
#include "world/sleep.hpp"

namespace pawl {
namespace {

double momentAbout(const Simulation& sim, Slot body, Vec2 push, const Optional<Point>& point) {
    if (!point) return 0;
    return cross(offsetBetween(sim.cache.frames[body].center(), *point), convert<double>(push));
}

void addPush(Simulation& sim, Slot body, Vec2 force, double torque) {
    if (!sim.isDynamic(body)) return;
    wake(sim, body);
    if (!sim.state.pushes.contains(body)) sim.state.pushes.put(body, {});
    Push& push = sim.state.pushes.edit(body);
    push.force = clampEach(push.force + force, largestLoad);
    push.torque = static_cast<float>(clampTo<double>(push.torque + torque, largestLoad));
}

}  // namespace

void apply(const Request& request, const ApplyImpulse& op) {
    const Slot body = slotOf(request.sim, EntityType::body, op.body);
    applyImpulse(request.sim, body, convert<double>(op.impulse),
                 momentAbout(request.sim, body, op.impulse, op.point));
}

void apply(const Request& request, const ApplyAngularImpulse& op) {
    applyImpulse(request.sim, slotOf(request.sim, EntityType::body, op.body), {}, op.impulse);
}

void apply(const Request& request, const ApplyForce& op) {
    const Slot body = slotOf(request.sim, EntityType::body, op.body);
    addPush(request.sim, body, op.force, momentAbout(request.sim, body, op.force, op.point));
}

void apply(const Request& request, const ApplyTorque& op) {
    addPush(request.sim, slotOf(request.sim, EntityType::body, op.body), {}, op.torque);
}

void apply(const Request& request, const DropThrough& op) {
    dropThrough(request.sim, slotOf(request.sim, EntityType::body, op.body));
}

void apply(const Request& request, const Explode& op) {
    explode(request.sim, op);
}

}  // namespace pawl

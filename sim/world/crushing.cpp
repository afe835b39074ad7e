#include "world/crushing.hpp"

#include <map>

#include "world/budgets.hpp"

namespace pawl {
namespace {

/// What a shape may cost in contacts and sweeps. One in a tumbling pile costs about half.
constexpr Work allowancePerShape = 2500;
/// A push is violent if it would give what it touches this speed within a substep.
constexpr double violentSpeed = 100;
/// A bounce leaves no impulse behind, so this much of a body's momentum counts as a push.
constexpr double momentumShare = 1e-3;

struct Push {
    /// The sum cancels for a body that is only caught in between.
    Point impulse{};
    float greatestInverseMass = 0;
};

/// noSlot if none is violent.
Slot hardestPusher(const Simulation& sim) {
    const Cache& cache = sim.cache;
    std::map<Slot, Push> pushes;
    cache.awakeContacts.forEach([&](Slot slot) {
        const Contact& contact = sim.state.contacts[slot];
        const auto [first, second] = sim.state.contactImpulses[slot].normal;
        const Vec2 normal = rotate(cache.frames[contact.bodyA].pose.rotation, contact.normal);
        for (const Slot body : {contact.bodyA, contact.bodyB}) {
            if (!isMetered(sim, body)) continue;
            Push& push = pushes[body];
            const double size = double{first} + second;
            push.impulse += (body == contact.bodyB ? size : -size) * convert<double>(normal);
            const Slot other = contact.other(body);
            if (contact.isSensor() || isMetered(sim, other)) continue;
            push.greatestInverseMass =
                maxOf(push.greatestInverseMass, cache.bulks[other].inverseMass);
        }
    });
    Slot hardest = noSlot;
    double greatest = 0;
    for (const auto& [body, push] : pushes) {
        const float inverseMass = cache.bulks[body].inverseMass;
        const double speed = length(sim.state.motions[body].velocity);
        const double size =
            length(push.impulse) + (inverseMass > 0 ? momentumShare * speed / inverseMass : 0);
        if (size <= greatest || size * push.greatestInverseMass < violentSpeed) continue;
        hardest = body;
        greatest = size;
    }
    return hardest;
}

}  // namespace

void chargeForCrushing(Simulation& sim) {
    if (!sim.meter.isActive()) return;
    const WorldTuning& settings = sim.state.settings();
    const Work allowance = budgetOf(settings) + allowancePerShape *
                                                    sim.cache.awakeColliders.count() *
                                                    std::max(settings.substeps, 4U) / 4;
    if (sim.meter.unmetered() <= allowance) return;
    if (const Slot pusher = hardestPusher(sim); pusher != noSlot)
        charge(sim, pusher, WorkKind::contacts, sim.meter.unmetered() - allowance);
}

}  // namespace pawl

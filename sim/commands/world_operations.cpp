#include "commands/operations.hpp"
#include "world/contacts.hpp"
#include "world/sleep.hpp"

namespace pawl {

void apply(const Request& request, const SetWorld& op) {
    Simulation& sim = request.sim;
    const WorldTuning before = sim.state.settings();
    if (op.settings.tickRate.value_or(before.tickRate) != before.tickRate) {
        throw Error(ErrorCode::invalid, R"("tick_rate" is fixed once a world is made)");
    }
    sim.meter.edits += price::visit * (Work{sim.state.bodies.size()} + sim.state.joints.size() +
                                       sim.state.contacts.size());
    WorldTuning& settings = sim.state.tuning.edit(onlySlot);
    overlay(settings, op.settings);
    if (settings.gravity != before.gravity || settings.sleep != before.sleep ||
        settings.sleepSpeed < before.sleepSpeed) {
        sim.state.bodies.slots().forEach([&](Slot body) { wake(sim, body); });
    }
    if (settings.frictionMix != before.frictionMix ||
        settings.restitutionMix != before.restitutionMix) {
        sim.state.contacts.slots().forEach([&](Slot slot) {
            Contact& contact = sim.state.contacts.edit(slot);
            mixMaterials(sim.state, contact);
            wake(sim, contact.bodyB);
        });
    }
    if (settings.substeps == before.substeps) return;

    // Each step starts from the impulses of one substep, which now has another length.
    const float scale = static_cast<float>(before.substeps) / static_cast<float>(settings.substeps);
    const auto rescale = [&](float& impulse) { impulse = clampTo(impulse * scale, largestLoad); };
    sim.state.joints.slots().forEach([&](Slot joint) {
        for (float& impulse : sim.state.jointLoads.edit(joint).rowImpulses) rescale(impulse);
    });
    sim.state.contacts.slots().forEach([&](Slot contact) {
        ContactImpulses& impulses = sim.state.contactImpulses.edit(contact);
        for (float& impulse : impulses.normal) rescale(impulse);
        rescale(impulses.friction);
    });
}

}  // namespace pawl

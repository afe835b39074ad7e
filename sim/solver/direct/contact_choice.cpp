#include "solver/direct/contact_choice.hpp"

#include "solver/direct/squeezed_bodies.hpp"

namespace pawl {

ContactChoice::ContactChoice(Simulation& sim, const SolverBodies& bodies)
    : sim_(sim),
      bodies_(bodies),
      softness_(Timing(sim.state.settings()).contactSoftness(false)),
      anchoredSoftness_(Timing(sim.state.settings()).contactSoftness(true)) {}

float ContactChoice::impulseAt(const ContactPlace& place, float depth) const {
    const Softness<float> softness = bodies_.yields(place.indexA) ? softness_ : anchoredSoftness_;
    const float ease =
        bodies_.inverseMasses[place.indexA].x + bodies_.inverseMasses[place.indexB].x;
    return softness.rate * depth / (softness.give * ease);
}

ContactNeed ContactChoice::needOf(const ContactPlace& place, ContactSide a, ContactSide b) const {
    if (a.squeezed || b.squeezed) return ContactNeed::outweighed;
    if (a.rig == nullptr && b.rig == nullptr) return ContactNeed::none;
    const auto has = [](const ContactSide& side, bool Rig::* trait) {
        return side.rig != nullptr && side.rig->*trait;
    };
    const float ease =
        bodies_.inverseMasses[place.indexA].x + bodies_.inverseMasses[place.indexB].x;
    if (has(a, &Rig::exact) || has(b, &Rig::exact) ||
        ease * minOf(a.burden, b.burden) > tuning::maxIteratedMassRatio)
        return ContactNeed::outweighed;
    const Contact& contact = sim_.state.contacts[place.contact];
    const bool anchoredA = has(a, &Rig::anchored);
    const bool onAnchored = bodies_.yields(place.indexA) && anchoredA != has(b, &Rig::anchored);
    if (onAnchored || contact.restitution > 0) {
        const bool impact = closingSpeedOf(sim_, contact) > tuning::impactSpeed;
        // A bounce must know the whole rig's mass.
        if (impact && contact.restitution > 0) return ContactNeed::outweighed;
        const float most = impact ? tuning::maxIteratedImpactRatioOnAnchored
                                  : tuning::maxIteratedMassRatioOnAnchored;
        if (onAnchored && ease * (anchoredA ? b.burden : a.burden) > 1 + most)
            return ContactNeed::outweighed;
    }

    // In a tangle, stiffer contacts would jam and raise each other's loads.
    if (a.rig != nullptr && b.rig != nullptr) return ContactNeed::none;
    const std::array<float, 2>& impulses = sim_.state.contactImpulses[place.contact].normal;
    const float impulse = maxOf(impulses[0], impulses[1]);
    if (onAnchored && impulse > impulseAt(place, tuning::maxIteratedDepthOnAnchored))
        return ContactNeed::outweighed;
    return impulse > impulseAt(place, tuning::maxIteratedDepth) ? ContactNeed::overloaded
                                                                : ContactNeed::none;
}

void ContactChoice::limitWarmStart(const ContactPlace& place) const {
    const Contact& contact = sim_.state.contacts[place.contact];
    ContactImpulses& impulses = sim_.state.contactImpulses.marked(place.contact);
    const float depth = maxOf(-minOf(contact.separation0, contact.separation1), 0.0F);
    const float most = impulseAt(place, 2 * depth + tuning::maxIteratedDepth);
    const float held = maxOf(impulses.normal[0], impulses.normal[1]);
    if (held <= most) return;
    for (float& impulse : impulses.normal) impulse *= most / held;
    impulses.friction *= most / held;
}

}  // namespace pawl

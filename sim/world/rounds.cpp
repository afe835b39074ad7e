#include "world/rounds.hpp"

#include "solver/scratch.hpp"
#include "solver/solve.hpp"
#include "world/budgets.hpp"
#include "world/collide.hpp"
#include "world/contacts.hpp"
#include "world/look_ahead.hpp"
#include "world/media.hpp"
#include "world/solver_charges.hpp"
#include "world/stops.hpp"
#include "world/tile_touches.hpp"

namespace pawl {

Rounds::Rounds() = default;
Rounds::~Rounds() = default;

bool Rounds::addIslands(const Simulation& sim, std::span<const Slot> bodies, std::size_t most) {
    std::vector<Slot>& listed = zone_.bodies;
    const std::size_t first = listed.size();
    bool fits = true;
    const auto reach = [&](Slot body) {
        if (sim.isStatic(body) || inZone_.contains(body)) return;
        inZone_.insert(body);
        listed.push_back(body);
        fits = fits && listed.size() - first <= most && !tooLarge_.contains(body);
    };
    for (const Slot body : bodies) reach(body);
    for (std::size_t next = first; next < listed.size() && fits; ++next)
        sim.forEachNeighbor(listed[next], reach);
    if (fits) return true;
    for (std::size_t i = first; i < listed.size(); ++i) tooLarge_.insert(listed[i]);
    dropFrom(first);
    return false;
}

void Rounds::dropFrom(std::size_t first) {
    for (std::size_t i = first; i < zone_.bodies.size(); ++i) inZone_.erase(zone_.bodies[i]);
    zone_.bodies.resize(first);
}

bool Rounds::mend(Simulation& sim, std::span<const SweepHit> impacts, int round) {
    freed_.clear();
    tooLarge_.clear();
    breaker_.breakWithinStep(sim, round < tuning::worstFirstRounds, freed_);
    addIslands(sim, freed_, SIZE_MAX);
    bool changed = !freed_.empty();

    for (const SweepHit& impact : impacts) {
        const std::array bodies{sim.state.colliders[impact.moving].body,
                                sim.state.colliders[impact.obstacle].body};
        if (isExhausted(sim, bodies[0]) || isExhausted(sim, bodies[1]) ||
            haveContact(sim, {impact.moving, impact.obstacle, bodies[0], bodies[1]}))
            continue;
        const std::size_t before = zone_.bodies.size();
        // Each island is judged alone, so that one that is too large is searched only once.
        const bool fit = std::all_of(bodies.begin(), bodies.end(), [&](Slot body) {
            return addIslands(sim, {&body, 1}, tuning::maxResolvedIsland);
        });
        const std::optional<ContactPlace> place = fit ? addContactAt(sim, impact) : std::nullopt;
        if (place) {
            ahead_.push_back(*place);
            changed = true;
        } else {
            dropFrom(before);
        }
    }
    return changed;
}

void Rounds::listConstraints(Simulation& sim, Scratch& outer) {
    const Cache& cache = sim.cache;
    State& state = sim.state;
    zone_.contacts.clear();
    zone_.joints.clear();
    std::sort(zone_.bodies.begin(), zone_.bodies.end());
    for (const Slot body : zone_.bodies) {
        cache.contactsOf.forEach(body, [&](Slot contact) {
            if (!state.contacts[contact].isSensor()) zone_.contacts.push_back(contact);
        });
        cache.jointsOf.forEach(body, [&](Slot joint) { zone_.joints.push_back(joint); });
    }
    for (std::vector<Slot>* list : {&zone_.contacts, &zone_.joints}) {
        std::sort(list->begin(), list->end());
        list->erase(std::unique(list->begin(), list->end()), list->end());
    }
    std::sort(ahead_.begin(), ahead_.end(),
              [](const ContactPlace& a, const ContactPlace& b) { return a.contact < b.contact; });

    // What no solve has touched yet, being new or just woken, still has its own warm start.
    WarmStarts& kept = outer.warmStarts;
    outer.reserveWarmStarts(sim);
    for (const Slot contact : zone_.contacts) {
        if (!solvedContacts_.contains(contact))
            kept.contacts[contact] = state.contactImpulses[contact];
        solvedContacts_.insert(contact);
        state.contactImpulses.edit(contact) = kept.contacts[contact];
    }
    for (const Slot joint : zone_.joints) {
        JointLoad& load = state.jointLoads.edit(joint);
        if (!solvedJoints_.contains(joint)) kept.keep(joint, load);
        solvedJoints_.insert(joint);
        load.rowImpulses = kept.joints[joint].rowImpulses;
        load.strain = kept.joints[joint].strain;
        load.handoverTicks = kept.joints[joint].handoverTicks;
        load.strained = kept.joints[joint].strained;
    }
    for (const ContactPlace& place : ahead_) strainIfBouncing(sim, state.contacts[place.contact]);
}

// A sensor that a body is still in gets its contact as the next step begins.
void Rounds::reportCrossings(Simulation& sim, const Scratch& outer) {
    const auto endOf = [&](Slot body) {
        const SolverBodies& bodies = inZone_.contains(body) ? inner_->bodies : outer.bodies;
        return poseAt(sweepOf(sim, body, bodies.moves[bodies.indexOf[body]]), 1);
    };
    for (const SweepHit& crossing : crossings_) {
        const NearPair pair = orderPair(sim, crossing.moving, crossing.obstacle);
        Contact contact = contactOf(pair);
        ContactImpulses none;
        if (findManifoldAt(sim, contact, none, {endOf(pair.bodyA), endOf(pair.bodyB)})) continue;
        for (const EventType type : {EventType::sensorBegin, EventType::sensorEnd})
            sim.result.events.push_back(touchEvent(sim, type, contact));
    }
}

void Rounds::run(Simulation& sim) {
    Scratch& outer = *sim.scratch;
    zone_.bodies.clear();
    inZone_.clear();
    ahead_.clear();
    firstImpacts_.find(sim, nullptr);
    stopAtImpacts(sim, firstImpacts_.impacts);
    chargeForRigs(sim);
    solvedContacts_ = sim.cache.awakeContacts;
    solvedJoints_ = sim.cache.awakeJoints;

    const std::vector<SweepHit>* impacts = &firstImpacts_.impacts;
    const auto mayGoOn = [&](int round) {
        if (std::any_of(zone_.bodies.begin(), zone_.bodies.end(),
                        [&](Slot body) { return isExhausted(sim, body); }))
            return false;
        return round < tuning::minRounds ||
               (round < tuning::maxRounds &&
                round * zone_.bodies.size() < tuning::maxResolvedBodies);
    };
    for (int round = 0; mayGoOn(round) && mend(sim, *impacts, round); ++round) {
        listConstraints(sim, outer);
        chargeForZone(sim, zone_);
        sim.media->measureAlso(sim, zone_.bodies);
        if (!inner_) inner_ = std::make_unique<Scratch>();
        const ScratchLoan loan(sim, inner_);
        solveAgain(sim, updateContacts, zone_, ahead_);
        laterImpacts_.find(sim, &outer.bodies);
        stopAtImpacts(sim, laterImpacts_.impacts);
        chargeForRigs(sim);
        impacts = &laterImpacts_.impacts;
    }

    breaker_.removeStandIns(sim);

    crossings_.clear();
    for (const SweepHit& crossing : firstImpacts_.crossings) {
        if (!inZone_.contains(sim.state.colliders[crossing.moving].body))
            crossings_.push_back(crossing);
    }
    if (!zone_.bodies.empty())
        crossings_.insert(crossings_.end(), laterImpacts_.crossings.begin(),
                          laterImpacts_.crossings.end());
    reportCrossings(sim, outer);
    for (const Slot body : zone_.bodies) {
        if (const std::uint32_t index = outer.bodies.indexOf[body]; index != staticIndex)
            outer.bodies.fractions[index] = SolverBodies::superseded;
    }
}

}  // namespace pawl

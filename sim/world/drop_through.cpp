#include "collision/top_side.hpp"
#include "world/bodies.hpp"
#include "world/contacts.hpp"
#include "world/one_way.hpp"
#include "world/sleep.hpp"

namespace pawl {
namespace {

struct Support {
    Slot piece = noSlot;
    float gap = 0;
};

/// The one-way pieces that the body touches from above. It need not have their contacts yet.
std::vector<Support> supportsOf(Simulation& sim, Slot body) {
    const Cache& cache = sim.cache;
    std::vector<Support> supports;
    cache.collidersOf.forEach(body, [&](Slot limb) {
        sim.meter.edits += price::seamSearch;
        cache.broadPhase.query(cache.bounds[limb], false, [&](Slot piece) {
            if (!overlaps(cache.bounds[limb], cache.bounds[piece])) return;
            sim.meter.edits += price::overlap;
            if (!isOneWay(sim, piece) || !isOneWayPair(sim, piece, limb) ||
                !mayTouch(sim, piece, limb))
                return;
            sim.meter.edits += price::manifold * (1 + cache.oneWay.passesOf.count(body));
            const NearPair pair = pairOf(sim, piece, limb);
            const Separation apart =
                separationOf(sim.geometry(piece), sim.geometry(limb),
                             relative(cache.frames[pair.bodyA].pose, cache.frames[body].pose));
            const bool onTop = facesUp(apart.normal) && apart.distance >= -topCatchDepth;
            if (apart.distance <= speculativeDistance && (onTop || haveContact(sim, pair)))
                supports.push_back({piece, apart.distance});
        });
    });
    std::sort(supports.begin(), supports.end(), [](const Support& a, const Support& b) {
        return std::tie(a.gap, a.piece) < std::tie(b.gap, b.piece);
    });
    return supports;
}

}  // namespace

void dropThrough(Simulation& sim, Slot body) {
    if (!hasOneWays(sim) || !sim.isDynamic(body)) return;
    const std::vector<Support> supports = supportsOf(sim, body);
    if (supports.empty()) return;
    wake(sim, body);
    for (const Support& support : supports) {
        // One that is a little lower is the next floor.
        if (support.gap > maxOf(supports.front().gap, 0.0F) + topCatchDepth) break;
        if (!isPassing(sim, support.piece, body)) addPass(sim, {body, support.piece, true});
    }
    for (const Slot slot : sim.cache.contactsOf.sorted(body)) {
        const Contact& contact = sim.state.contacts[slot];
        const Slot piece = contact.bodyA == body ? contact.colliderB : contact.colliderA;
        sim.meter.edits += price::neighbor * sim.cache.oneWay.passesOf.count(body);
        if (!contact.isSensor() && isOneWay(sim, piece) && isPassing(sim, piece, body))
            removeContact(sim, slot);
    }
    findPairsAgain(sim, body);
}

}  // namespace pawl

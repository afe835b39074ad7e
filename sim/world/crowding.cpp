#include "world/crowding.hpp"

#include "world/budgets.hpp"

namespace pawl {
namespace {

/// Several times what a shape has in the densest pile.
constexpr std::uint64_t overlapsPerShape = 32;
/// On top of that, a player may have one overlap for so much of their budget...
constexpr Work budgetPerOverlap = 100;
/// ...and the host and admins this many between them, which bounds the memory of a step.
constexpr std::uint64_t unmeteredOverlaps = 1'000'000;

struct OverlapLimits {
    explicit OverlapLimits(const Simulation& sim) {
        const Cache& cache = sim.cache;
        std::uint64_t shapes = cache.awakeColliders.count();
        cache.disturbedBodies.forEach([&](Slot body) {
            if (!sim.isAwake(body) && !sim.state.bodies[body].disabled)
                shapes += cache.collidersOf.count(body);
        });
        metered = overlapsPerShape * shapes + budgetOf(sim.state.settings()) / budgetPerOverlap;
        unmetered = overlapsPerShape * shapes + unmeteredOverlaps;
    }

    std::uint64_t metered = 0;
    std::uint64_t unmetered = 0;
};

/// One pass over the active colliders. Once an account has had its limit, each body that is found
/// to have more than its share goes at once, so that the rest of a heap need not be counted.
class Census {
public:
    explicit Census(Simulation& sim)
        : sim_(sim),
          limits_(sim),
          active_(activeColliders(sim.cache)),
          ofBody_(sim.cache.frames.size()),
          ofAccount_(sim.meter.accounts().size() + 1) {}

    /// True if it disabled anything.
    bool run() {
        bool thinned = false;
        active_.forEach([&](Slot collider) {
            if (sim_.state.bodies[sim_.state.colliders[collider].body].disabled) return;
            countAround(collider);
            payers_.forEach([&](Slot body) {
                if (!isCrowded(body)) return;
                charge(sim_, body, WorkKind::overlaps, 2 * price::overlap * ofBody_[body]);
                disableFor(sim_, body, WorkKind::overlaps);
                thinned = true;
            });
            payers_.clear();
        });
        return thinned;
    }

private:
    std::uint64_t& totalFor(Slot body) {
        return isMetered(sim_, body) ? ofAccount_[sim_.cache.game.accounts[body]]
                                     : ofAccount_.back();
    }

    void countAround(Slot collider) {
        const Bounds& bounds = sim_.cache.bounds[collider];
        const bool fixed = sim_.isStatic(sim_.state.colliders[collider].body);
        const auto count = [&](Slot other) {
            const bool counted = other <= collider && active_.contains(other);
            if (counted || !overlaps(bounds, sim_.cache.bounds[other])) return true;
            const Slot payer = payerOf(sim_, pairOf(sim_, collider, other));
            ++ofBody_[payer];
            ++totalFor(payer);
            payers_.insert(payer);
            return true;
        };
        sim_.cache.broadPhase.queryWhile(bounds, fixed ? Layer::asleep : Layer::fixed, Layer::awake,
                                         count);
    }

    bool isCrowded(Slot body) {
        return totalFor(body) > (isMetered(sim_, body) ? limits_.metered : limits_.unmetered) &&
               ofBody_[body] > overlapsPerShape * sim_.cache.collidersOf.count(body);
    }

    Simulation& sim_;
    OverlapLimits limits_;
    SlotSet active_;
    std::vector<std::uint64_t> ofBody_;
    /// The last is for all that is not metered.
    std::vector<std::uint64_t> ofAccount_;
    /// Those that pay for the overlaps of the collider in hand.
    SlotSet payers_;
};

}  // namespace

SlotSet activeColliders(const Cache& cache) {
    SlotSet colliders = cache.awakeColliders;
    cache.disturbedBodies.forEach([&](Slot body) {
        cache.collidersOf.forEach(body, [&](Slot collider) { colliders.insert(collider); });
    });
    return colliders;
}

std::uint64_t harmlessOverlaps(const Simulation& sim) {
    const OverlapLimits limits(sim);
    return sim.meter.isActive() ? std::min(limits.metered, limits.unmetered) : limits.unmetered;
}

void thinCrowds(Simulation& sim) {
    // A body that goes wakes those that it touched, and they may be a crowd too. Each pass but the
    // last wakes a body.
    for (bool again = true; again;) {
        const SlotSet before = sim.cache.awakeBodies;
        again = false;
        if (!Census(sim).run()) return;
        sim.cache.awakeBodies.forEach([&](Slot body) { again = again || !before.contains(body); });
    }
}

}  // namespace pawl

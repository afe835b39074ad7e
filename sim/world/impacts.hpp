// Continuous collision: what the solver's moves would run into, or pass through, with no contact.
#pragma once

#include "collision/sweep.hpp"
#include "simulation.hpp"
#include "solver/solver_bodies.hpp"
#include "solver/wide/lanes.hpp"

namespace pawl {

struct SweepHit {
    /// Colliders.
    Slot moving = noSlot;
    Slot obstacle = noSlot;
    /// As a share of the step.
    float time = 1;
    /// Of the two bodies, over the whole step.
    BodyQuad move, obstacleMove;
};

PAWL_INLINE Sweep sweepOf(const Simulation& sim, Slot body, const BodyQuad& move) {
    /// No step can take a body farther, or turn it more, at the fastest speed.
    constexpr float longestMove = 1e5F;
    return {sim.cache.frames[body].center(),
            sim.state.motions[body].angle,
            {storable(move.x, longestMove), storable(move.y, longestMove)},
            storable(move.angular, longestMove),
            sim.cache.bulks[body].localCenter};
}
/// Where a sweep has brought its body by a share of the step.
Transform poseAt(const Sweep& sweep, float time);
/// Those of A and B, for the pair of the hit's colliders.
std::pair<Sweep, Sweep> sweepsOf(const Simulation& sim, const SweepHit& hit, const NearPair& pair);

class ImpactFinder {
public:
    /// Sweeps the bodies in the scratch. `others` has the moves of the awake ones that it lacks.
    void find(Simulation& sim, const SolverBodies* others);

    /// The first of each body that has one, in the order of their colliders.
    std::vector<SweepHit> impacts;
    /// The sensors that a body enters before that.
    std::vector<SweepHit> crossings;

private:
    struct FastCollider {
        Bounds path;
        Slot slot = noSlot;
        /// The farthest to the right that its path reaches, or any before it in the list.
        double reach = 0;
    };
    struct alignas(64) Found {
        std::vector<SweepHit> impacts, crossings;
        /// Bodies that are left for `sweepMetered`.
        std::vector<Slot> metered;
        std::vector<Slot> colliders;
    };
    struct SweptBody {
        Slot body = noSlot;
        BodyQuad move;
        Sweep sweep;
        bool fast = false;
        /// A character that would not count as fast if it were any other body.
        bool onlyBrisk = false;
    };

    [[nodiscard]] BodyQuad moveOf(const Simulation& sim, Slot body) const;
    void listFastColliders(const Simulation& sim);
    /// These two spare a character the sweeps that would find nothing.
    void listBesetCharacters(const Simulation& sim);
    [[nodiscard]] bool mayBeNearAnything(const Simulation& sim, Slot body) const;
    /// One after another, since each account may only sweep so much in a step.
    void sweepMetered(const Simulation& sim);
    void sweep(const Simulation& sim, Slot body, Found& out) const;
    /// These two return the work that they took.
    Work sweepCollider(const Simulation& sim, const SweptBody& swept, Slot moving, SweepHit& first,
                       Found& out) const;
    Work test(const Simulation& sim, SweepHit candidate, SweepHit& first, Found& out) const;

    const SolverBodies* others_ = nullptr;
    bool nearPairsAreWhole_ = false;
    /// The characters that have a near pair on their path.
    SlotSet beset_;
    /// By the left ends of their paths.
    std::vector<FastCollider> fast_;
    /// Some of those are one-way, and so every body is swept against them.
    bool fastOneWays_ = false;
    std::vector<Found> found_;
};

}  // namespace pawl

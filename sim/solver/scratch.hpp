// Scratch lives for one step. It is kept only so that a settled tick allocates nothing.
#pragma once

#include "simulation.hpp"
#include "solver/direct/rig_set.hpp"
#include "solver/direct/squeezed_bodies.hpp"
#include "solver/plan/rig_planner.hpp"
#include "solver/rolling.hpp"
#include "solver/solver_bodies.hpp"
#include "solver/tension_guard.hpp"
#include "solver/welds/clusters.hpp"
#include "solver/zones.hpp"

namespace pawl {

struct alignas(64) CacheLine {
    std::array<std::byte, 64> bytes;
};

/// One worker's output, on cache lines of its own.
struct alignas(64) WorkerScratch {
    std::vector<NearPair> pairs;
    std::vector<Contact> newContacts;
    std::vector<Pass> newPasses;
    std::vector<Slot> slots;
    /// The contacts whose manifolds it has found again.
    std::vector<Slot> renewedContacts;

    // Of the zone that it is solving.
    ContactBuckets contactBuckets;
    /// By kind and colour.
    std::vector<std::vector<Slot>> jointBuckets;
    std::vector<Batch> jointBatches;
    std::vector<Batch> contactBatches;
    std::vector<CacheLine> blocks;
    std::vector<ContactTotals> contactTotals;
    std::vector<Triple> weldBuffer;
    RigSet rigs;
    TensionGuard tensionGuard;
    RollingContacts rolling;
    SolverCounts solved;
};

/// What a step's solve started from, by slot.
struct WarmStarts {
    struct OfJoint {
        std::array<float, maxJointRows> rowImpulses;
        std::uint16_t strain, handoverTicks;
        Flag strained;
    };

    std::vector<ContactImpulses> contacts;
    std::vector<OfJoint> joints;

    void keep(Slot joint, const JointLoad& load) {
        joints[joint] = {load.rowImpulses, load.strain, load.handoverTicks, load.strained};
    }
};

/// How a character began the step.
struct Stride {
    Slot body = noSlot;
    Point position;
    Vec2 velocity;
};

struct Scratch {
    std::vector<WorkerScratch> workers;
    std::vector<Slot> floodStack;
    SlotSet quietBodies;
    std::vector<ProxyPair> foundPairs;
    std::vector<std::pair<std::uint64_t, const Contact*>> sortedContacts;
    std::vector<Slot> partedContacts;
    std::vector<Stride> strides;
    /// The colliders around one character.
    std::vector<Slot> surroundings;
    /// By rig.
    std::vector<float> rigFractions;

    Zones zones;
    SolverBodies bodies;
    Clusters clusters;
    RigPlanner planner;
    StrainedRigs strainedRigs;
    SqueezedBodies squeezedBodies;
    WarmStarts warmStarts;

    void reserveWarmStarts(const Simulation& sim) {
        const auto reach = [](auto& list, const SlotSet& slots) {
            list.resize(std::max(list.size(), slots.words().size() * SlotSet::wordBits));
        };
        reach(warmStarts.contacts, sim.state.contacts.slots());
        reach(warmStarts.joints, sim.state.joints.slots());
    }

    /// Visits and empties the workers' lists of slots, in order.
    template <class Visit>
    void drainSlots(Visit visit) {
        for (WorkerScratch& worker : workers) {
            for (const Slot slot : worker.slots) visit(slot);
            worker.slots.clear();
        }
    }
};

/// Has a world use another scratch for as long as it lives.
class ScratchLoan {
public:
    ScratchLoan(Simulation& sim, std::unique_ptr<Scratch>& other) : sim_(sim), other_(other) {
        sim_.scratch.swap(other_);
    }
    ScratchLoan(const ScratchLoan&) = delete;
    ScratchLoan(ScratchLoan&&) = delete;
    ScratchLoan& operator=(const ScratchLoan&) = delete;
    ScratchLoan& operator=(ScratchLoan&&) = delete;
    ~ScratchLoan() { sim_.scratch.swap(other_); }

private:
    Simulation& sim_;
    std::unique_ptr<Scratch>& other_;
};

inline WorkerScratch& scratchOf(const ZoneRun& run) {
    return run.sim.scratch->workers[run.worker];
}

}  // namespace pawl

// The rigs that a step solves directly, grouped into systems by the contacts that press on them.
#pragma once

#include "solver/contact_buckets.hpp"
#include "solver/direct/contact_choice.hpp"
#include "solver/direct/rig_system.hpp"
#include "solver/disjoint_sets.hpp"
#include "solver/parallel.hpp"

namespace pawl {

/// The rigs with a joint whose load is more than iteration holds well.
class StrainedRigs {
public:
    void find(const Simulation& sim, std::span<const Zone> zones);
    [[nodiscard]] bool contains(Slot rig) const { return rigs_.contains(rig); }
    [[nodiscard]] bool isDirect(const RigCache& plan, Slot rig) const {
        const RigMethod method = plan.rigs[rig].method;
        return method == RigMethod::direct || (method == RigMethod::byNeed && rigs_.contains(rig));
    }

private:
    SlotSet rigs_;
};

/// Those of one worker, zone after zone.
class RigSet {
public:
    void beginStep() { systemCount_ = jointCount_ = 0; }
    void beginZone(const ZoneRun& run);
    void addJoint(const ZoneRun& run, Slot joint, Slot rig);
    [[nodiscard]] std::uint32_t jointCount() const { return jointCount_; }
    [[nodiscard]] std::span<const RigSystem> systems() const {
        return {systems_.data(), systemCount_};
    }

    /// Whether a contact is on a directly solved rig or a cluster, and must wait for `formSystems`.
    [[nodiscard]] bool defers(const ContactPlace& place) const {
        return active_ && (bodies_[place.indexA].defers || bodies_[place.indexB].defers);
    }
    /// Takes the deferred contacts that need the direct solver, and hands the rest to iteration.
    /// Returns how many needed it and would have passed its budget.
    std::uint32_t formSystems(const ZoneRun& run, ContactBuckets& buckets);

    template <class Stage>
    void forEachInZone(const Execution& execution, Stage stage) {
        forEachFrom(firstOfZone_, joints_.size(), execution, stage);
    }
    template <class Stage>
    void forEachInStep(const Execution& execution, Stage stage) {
        forEachFrom(0, jointCount_, execution, stage);
    }

private:
    struct DirectJoint {
        Slot slot;
        /// The solver index of one of its dynamic bodies.
        std::uint32_t index;
    };
    struct BodyNotes {
        /// noSlot unless it is in a directly solved rig.
        Slot rig = noSlot;
        /// Of a set's root.
        std::uint32_t system = noSlot;
        /// Of the heaviest body that is it, or that a joint or a contact ties it to.
        float burden = 0;
        bool defers = false;
        bool squeezed = false;
    };

    template <class Stage>
    void forEachFrom(std::size_t first, std::size_t joints, const Execution& execution,
                     Stage stage) {
        constexpr std::size_t leastJointsPerWorker = 100;
        const std::size_t count = systemCount_ - first;
        inParallel(execution, count, std::min(count, joints / leastJointsPerWorker),
                   [&](Share share) {
                       for (std::size_t i = share.begin; i < share.end; ++i) {
                           stage(systems_[first + i]);
                       }
                   });
    }
    void shareBurdens(const SolverBodies& bodies, std::uint32_t a, std::uint32_t b);
    void activate(const ZoneRun& run);
    void routeContacts(const ZoneRun& run, const ContactChoice& choice, ContactBuckets& buckets);
    void fillSystems(const Simulation& sim);
    bool planWithContacts(const Simulation& sim, RigSystem& system);
    RigSystem& systemOf(std::uint32_t index);

    /// The zone has a direct joint or a cluster. Only then is what goes by solver index filled in.
    bool active_ = false;
    std::vector<DirectJoint> joints_;
    std::vector<PressingContact> pressing_;
    std::vector<std::uint32_t> touched_;
    std::vector<BodyNotes> bodies_;
    DisjointSets sets_;
    SystemPlanner planner_;

    /// Those past the count keep their buffers for later steps.
    std::vector<RigSystem> systems_;
    std::size_t systemCount_ = 0;
    std::size_t firstOfZone_ = 0;
    std::uint32_t jointCount_ = 0;
};

}  // namespace pawl

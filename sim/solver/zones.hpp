// A large world is solved a zone at a time, so that all the substeps of one run in the processor's
// cache, and threads need not wait for each other. A zone is some whole islands, which share no
// constraint with the rest, so how the world is divided cannot affect a result.
#pragma once

#include "simulation.hpp"
#include "solver/disjoint_sets.hpp"
#include "solver/kernels.hpp"

namespace pawl {

struct Zone {
    /// The awake ones, each list in ascending order.
    std::vector<Slot> bodies, contacts, joints;
    /// Its solver indices: loose bodies, then clusters, then their members, which no pass touches.
    std::uint32_t firstIndex = 0;
    std::uint32_t firstClusterIndex = 0;
    std::uint32_t firstMemberIndex = 0;
    std::uint32_t endIndex = 0;
    /// Its first cluster's place among the awake ones.
    std::uint32_t firstCluster = 0;

    [[nodiscard]] bool hasClusters() const { return firstClusterIndex < firstMemberIndex; }
};

class Zones {
public:
    void divide(const Simulation& sim);
    /// Has just this one.
    void take(const Zone& zone);

    [[nodiscard]] std::span<Zone> all() { return {zones_.data(), count_}; }
    /// Whether each worker would get about an equal share of them.
    [[nodiscard]] bool suit(unsigned workers) const;

private:
    void reset(std::size_t count);
    void takeWhole(const Cache& cache);
    void findZones(const Simulation& sim, std::size_t count);
    /// False if the last division no longer holds.
    bool deal(const Simulation& sim);

    /// Those past the count keep their buffers for later steps.
    std::vector<Zone> zones_;
    std::size_t count_ = 1;
    /// A division is kept while it holds, but only this much longer, since islands also part.
    unsigned stepsLeft_ = 0;

    // By body.
    std::vector<std::uint32_t> zoneOf_, weights_;
    DisjointSets islands_;
};

/// A zone being solved, and by whom.
struct ZoneRun {
    Simulation& sim;
    const Zone& zone;
    /// It has no workers while others are solving other zones.
    Execution execution;
    /// Whose scratch it uses. Its helpers, if any, are the workers that follow.
    unsigned worker = 0;
    /// The zone has been solved once in this step, so its manifolds are up to date. These contacts
    /// lie where their bodies will meet, in the order of their slots.
    bool again = false;
    std::span<const ContactPlace> ahead{};
};

}  // namespace pawl

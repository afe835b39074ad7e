// The awake bodies, packed for the solver. Index 0 stands for every static body.
#pragma once

#include "solver/kernels.hpp"
#include "state/body_records.hpp"

namespace pawl {

struct Simulation;
struct Zone;
struct ZoneRun;

struct SolverBodies {
    /// By slot. Until its zone is solved, a cluster's member has the cluster's index, and an arm
    /// from the cluster's centre to its own.
    std::vector<std::uint32_t> indexOf;
    std::vector<Vec2> armOf;

    // By index. See SolverView.
    /// A cluster has the ground's slot.
    std::vector<Slot> slots;
    std::vector<BodyQuad> velocities, moves, contactPushes, inverseMasses, kicks, dampings;
    /// The share of its move that continuous collision has left to each.
    std::vector<float> fractions;
    /// In place of that, for a body that a later round has solved again.
    static constexpr float superseded = -1;
    /// A cluster's place among the awake ones.
    std::vector<std::uint32_t> clusterAt;
    std::uint32_t firstSpareIndex = 0;

    [[nodiscard]] bool yields(std::uint32_t index) const { return inverseMasses[index].x > 0; }
    [[nodiscard]] bool isCluster(std::uint32_t index) const {
        return index != staticIndex && slots[index] == groundSlot;
    }

    /// Gives each zone a run of indices, and lists the awake clusters.
    void number(const Simulation& sim, std::span<Zone> zones);
    /// Packs a zone's bodies, with the forces that were applied to them for this step.
    void gather(const ZoneRun& run, float substepSeconds);
};

}  // namespace pawl

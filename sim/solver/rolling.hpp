// Rolling resistance: a torque against the two bodies' relative spin, up to a length times the
// normal force. Few contacts have any, so they are solved one by one and take no room in the SIMD
// blocks.
#pragma once

#include "solver/solver_bodies.hpp"
#include "solver/zones.hpp"

namespace pawl {

class RollingContacts {
public:
    /// Call it once the zone's contacts are up to date.
    void find(const ZoneRun& run);
    void warmStart(SolverBodies& bodies) const;
    void solve(SolverBodies& bodies);

private:
    struct Row {
        std::uint32_t indexA, indexB;
        float inertia, budget, impulse;
    };

    static void push(SolverBodies& bodies, const Row& row, float impulse);

    std::vector<Row> rows_;
};

}  // namespace pawl

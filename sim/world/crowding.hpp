// Shapes heaped on one spot make pairs by the square of their number, even if they do not collide.
// Bodies that overlap far more than any real pile are disabled before their pairs are listed.
#pragma once

#include "simulation.hpp"

namespace pawl {

/// Awake, or just placed: only such a body looks for contacts.
inline bool isActive(const Cache& cache, Slot body) {
    return cache.awakeBodies.contains(body) || cache.disturbedBodies.contains(body);
}

SlotSet activeColliders(const Cache& cache);

/// With no more overlapping pairs than this, `thinCrowds` would do nothing.
std::uint64_t harmlessOverlaps(const Simulation& sim);
/// Counts the overlaps of active colliders by their exact boxes, which are a function of state, and
/// disables the bodies that pass the limit.
void thinCrowds(Simulation& sim);

}  // namespace pawl

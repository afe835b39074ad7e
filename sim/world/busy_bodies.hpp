// Keeps the lists of each body's contacts. A contact is looked for in the shorter list of its two
// bodies, unless both are long: the contacts between such busy bodies are also in a hash map.
#pragma once

#include "simulation.hpp"

namespace pawl {

inline bool areBusy(const Cache& cache, const NearPair& pair) {
    return cache.busyBodies.contains(pair.bodyB) && cache.busyBodies.contains(pair.bodyA);
}

void attachContact(Memory& world, Slot slot);
void detachContact(Memory& world, Slot slot);

}  // namespace pawl

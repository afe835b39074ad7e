#include "world/manifolds.hpp"

namespace pawl {

Manifold manifoldOf(const Simulation& sim, const Contact& contact, const PosePair& /*poses*/,
                    const Transform& bInA) {
    return collide(sim.geometry(contact.colliderA), sim.geometry(contact.colliderB), bInA);
}

}  // namespace pawl

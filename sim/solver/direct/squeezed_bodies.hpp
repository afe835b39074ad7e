// Loose bodies that are caught between a far heavier one and something else that will not give way.
// Iteration would let the heavy one sink in and rebound, so their contacts are solved directly.
#pragma once

#include "solver/zones.hpp"

namespace pawl {

class SqueezedBodies {
public:
    struct Squeezed {
        Slot body;
        /// The mass of what presses on its group.
        float burden;
    };

    /// Those of all the awake bodies, in the order of their slots.
    void find(const Simulation& sim);
    [[nodiscard]] const std::vector<Squeezed>& all() const { return squeezed_; }

private:
    void findGroup(const Simulation& sim, Slot light, Slot heavy, float ratio);

    std::vector<Squeezed> squeezed_;
    std::vector<Slot> group_;
};

/// How fast the centres of a contact's bodies are closing along its normal, as the step begins.
float closingSpeedOf(const Simulation& sim, const Contact& contact);

}  // namespace pawl

// Tension makes a light body act like a stiff spring against turning, which a substep is explicit
// in. In a strained rig that must be iterated, such a body gets enough inertia for the step to stay
// stable. The inertia has no momentum of its own, so the rig gets duller and never livelier.
#pragma once

#include "solver/zones.hpp"

namespace pawl {

class TensionGuard {
public:
    void addJoint(const Simulation& sim, Slot joint);
    /// Changes the solver's bodies, and forgets the joints.
    void apply(const Simulation& sim);

private:
    /// By solver index: the stiffness against turning, times the substep. Zero between steps.
    std::vector<float> stiffnesses_;
    std::vector<std::uint32_t> loaded_;
};

}  // namespace pawl

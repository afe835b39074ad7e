// Joints that give way under their load.
#pragma once

#include "simulation.hpp"

namespace pawl {

/// Breaks every joint whose load is past a limit.
void breakOverloadedJoints(Simulation& sim);

class Breaker {
public:
    /// Breaks the joints of each rig that has one far past its limit, and appends their bodies.
    /// Each leaves a stand-in that passes on only what its limit allows. With `worstFirst`, those
    /// that are less overloaded wait, since their load may have come through one that gives way.
    void breakWithinStep(Simulation& sim, bool worstFirst, std::vector<Slot>& freed);
    void removeStandIns(Simulation& sim);

private:
    struct Overload {
        Slot rig, joint;
        /// The load over the limit.
        float ratio;
    };

    std::vector<Overload> overloads_;
    std::vector<Slot> standIns_;
};

}  // namespace pawl

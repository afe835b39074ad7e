// The stages of a step that concern water, wind and local gravity.
#pragma once

#include "world/soaking.hpp"

namespace pawl {

/// Its buffers are kept only for their capacity.
class Media {
public:
    /// Finds the loads on all awake bodies, once contacts have begun.
    void measure(Simulation& sim);
    /// Before some bodies are solved again, since an impact may have woken them.
    void measureAlso(Simulation& sim, std::span<const Slot> bodies);
    /// Once bodies have moved: keeps how they lay, and keeps awake those that are not at rest.
    static void finish(Simulation& sim);

private:
    void measureBody(Simulation& sim, Slot body);

    Soaker soaker_;
    std::vector<Dip> dips_;
    SlotSet dipped_;
};

}  // namespace pawl

// Which of a directly solved rig's contacts join its system. Iteration sizes a contact's push by
// its two bodies alone, which is cheap and always stable, but too weak under a far heavier load.
#pragma once

#include "simulation.hpp"
#include "solver/solver_bodies.hpp"
#include "solver/timing.hpp"

namespace pawl {

/// One side of a contact.
struct ContactSide {
    /// Of the heaviest body that is it, or that a joint or a contact ties it to.
    float burden = 0;
    /// Null unless it is in a directly solved rig.
    const Rig* rig = nullptr;
    bool squeezed = false;
};

enum class ContactNeed : std::uint8_t {
    none,
    /// The masses that meet are far more than its own two bodies have.
    outweighed,
    /// Its last impulse would sink it too far under iteration.
    overloaded,
};

class ContactChoice {
public:
    ContactChoice(Simulation& sim, const SolverBodies& bodies);

    [[nodiscard]] ContactNeed needOf(const ContactPlace& place, ContactSide a, ContactSide b) const;
    /// Cuts the impulses that iteration starts from down to what it could have built up itself.
    /// It could not take back in time those that the direct solver has left.
    void limitWarmStart(const ContactPlace& place) const;

private:
    /// The impulse with which iteration holds the contact at a depth.
    [[nodiscard]] float impulseAt(const ContactPlace& place, float depth) const;

    Simulation& sim_;
    const SolverBodies& bodies_;
    Softness<float> softness_, anchoredSoftness_;
};

}  // namespace pawl

// A solve may show that it was given the wrong constraints: a joint could not have held, or a body
// would have met something that it had no contact with. Those islands are then solved again from
// the start of the step, for a bounded number of rounds.
#pragma once

#include "solver/zones.hpp"
#include "world/breaking.hpp"
#include "world/impacts.hpp"

namespace pawl {

class Rounds {
public:
    Rounds();
    Rounds(const Rounds&) = delete;
    Rounds(Rounds&&) = delete;
    Rounds& operator=(const Rounds&) = delete;
    Rounds& operator=(Rounds&&) = delete;
    ~Rounds();

    /// Call it after the first solve. It leaves every move clear of what it would pass through.
    void run(Simulation& sim);

    /// Holds the bodies that were solved again. Null if there were none.
    [[nodiscard]] Scratch* again() const { return zone_.bodies.empty() ? nullptr : inner_.get(); }

private:
    /// Adds the islands of these bodies to the zone, unless that would add more than `most`.
    bool addIslands(const Simulation& sim, std::span<const Slot> bodies, std::size_t most);
    void dropFrom(std::size_t first);
    /// True if anything has changed.
    bool mend(Simulation& sim, std::span<const SweepHit> impacts, int round);
    void listConstraints(Simulation& sim, Scratch& outer);
    void reportCrossings(Simulation& sim, const Scratch& outer);

    std::unique_ptr<Scratch> inner_;
    Zone zone_;
    SlotSet inZone_;
    /// Some of the bodies of islands that were too large in this round.
    SlotSet tooLarge_;
    /// The contacts that were made for impacts, in the order of their slots.
    std::vector<ContactPlace> ahead_;
    /// Those whose warm starts have been kept.
    SlotSet solvedContacts_, solvedJoints_;
    std::vector<SweepHit> crossings_;
    std::vector<Slot> freed_;
    ImpactFinder firstImpacts_, laterImpacts_;
    Breaker breaker_;
};

}  // namespace pawl

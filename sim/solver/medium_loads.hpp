// What water, wind and local gravity do to bodies through one step. The forces are found once, and
// held. That is stable only while drag takes less than all of a body's speed in a tick, so a body
// that is too light is solved with more mass, as if it carried some of the medium along. Its joints
// and contacts meet that mass too, so every depth and steady speed stays as the forces have it.
#pragma once

#include "solver/direct/triple.hpp"
#include "solver/zones.hpp"

namespace pawl {

struct AwakeCluster;

/// A symmetric matrix, from a velocity and spin to the force and torque against them.
struct Resistance {
    double xx = 0, xy = 0, yy = 0;
    Point coupling;
    double angular = 0;

    /// A damper at `arm`, along a unit direction.
    void add(double strength, Point arm, Point direction);
    /// Another body's, whose centre is at `arm`.
    void add(const Resistance& other, Point arm);
    [[nodiscard]] Triple against(const Triple& velocity) const;
};

/// About a centre of mass.
struct MediumForces {
    /// The force and torque are this, less what `resistance` makes of the velocity.
    Triple atRest;
    Resistance resistance;
    /// No less than how fast they change with the velocity.
    Resistance steepest;
    /// The medium's velocity and spin, summed with weights that add up to `weight`.
    Triple drift;
    double weight = 0;

    void add(const MediumForces& other, Point arm);
};

struct MediumLoad {
    Slot body = noSlot;
    Vec2 gravity;
    MediumForces forces;
    /// The solver sets its ratios.
    Immersion immersion;
    /// Something that it is in flows or moves.
    bool stirred = false;
    /// As the step began.
    float speed = 0, spin = 0;

    /// For the loads on a cluster's welds: this member's part in what acted on the whole.
    struct Part {
        /// About the cluster's centre, if the cluster kept `velocity` through the step.
        Triple impulse;
        Triple velocity;
        double addedMass = 0, addedInertia = 0;
        /// From where the added mass is centred.
        Point lever;
    } part;
};

class MediumLoads {
public:
    void clear() {
        all_.clear();
        bodies_.clear();
    }
    /// The body has none yet.
    void add(const MediumLoad& load);
    [[nodiscard]] bool has(Slot body) const { return bodies_.contains(body); }
    [[nodiscard]] std::span<const MediumLoad> all() const { return all_; }

    // Zones may call these side by side.
    /// Before clusters are merged.
    void replaceGravity(const ZoneRun& run, float substepSeconds);
    /// After that.
    void apply(const ZoneRun& run);
    /// Once the zone is solved, and before its welds' loads are found.
    void loadMembers(Simulation& sim, const AwakeCluster& cluster);

private:
    MediumLoad& of(Slot body) { return all_[placeOf_[body]]; }
    /// Those in `members` that have loads all move as the solver's body `index`.
    void applyTo(Simulation& sim, std::uint32_t index, std::span<const Slot> members);

    std::vector<MediumLoad> all_;
    SlotSet bodies_;
    /// By slot.
    std::vector<std::uint32_t> placeOf_;
};

}  // namespace pawl

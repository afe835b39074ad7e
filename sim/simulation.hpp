#pragma once

#include <map>
#include <memory>

#include "pawl/world.hpp"
#include "state/cache.hpp"
#include "state/work_meter.hpp"

namespace pawl {

/// All that a save holds.
struct Memory {
    State state;
    Cache cache;

    static auto members(auto& self) { return std::tie(self.state, self.cache); }
};

/// What the last step's solver did. See Counts.
struct SolverCounts {
    std::uint32_t directJoints = 0;
    std::uint32_t mergedWelds = 0;
    std::uint32_t softened = 0;
};

/// Buffers that live for one step, and are kept only for their capacity.
struct Scratch;
class Media;
class MediumLoads;
class Rounds;
struct Simulation;

/// A kind of thing that hangs on bodies and joints, and must go before they do.
struct Dependent {
    void (*leaveBody)(Simulation&, Slot);
    void (*leaveJoint)(Simulation&, Slot);
};

/// The inside of a World.
struct Simulation : Memory {
    explicit Simulation(Execution how);
    Simulation(const Simulation&) = delete;
    Simulation(Simulation&&) = delete;
    Simulation& operator=(const Simulation&) = delete;
    Simulation& operator=(Simulation&&) = delete;
    ~Simulation();

    Execution execution;
    TickResult result;
    std::unique_ptr<Scratch> scratch;
    std::unique_ptr<Rounds> rounds;
    /// Scratch too, but all the rounds of a step share them.
    std::unique_ptr<Media> media;
    std::unique_ptr<MediumLoads> mediumLoads;
    std::span<const Dependent> dependents;
    /// The world before the command in hand, when that has several operations.
    Memory undo;
    /// A saved copy keeps this alive, to tell whether its stamps are this world's.
    std::shared_ptr<const char> identity = std::make_shared<const char>();
    SolverCounts solved;
    /// Kept only under build rules.
    std::map<PlayerId, PushTally> pushTallies;
    /// Reading the world is work too.
    mutable WorkMeter meter;

    [[nodiscard]] Geometry geometry(Slot collider) const {
        return {state.colliders[collider].piece, cache.details[collider]};
    }
    [[nodiscard]] bool isDynamic(Slot body) const { return cache.bulks[body].inverseMass > 0; }
    [[nodiscard]] bool isStatic(Slot body) const { return state.bodies[body].isStatic(); }
    [[nodiscard]] bool isAwake(Slot body) const { return cache.awakeBodies.contains(body); }
    /// Calls `visit` for each body that shares an island with this one directly, and any static
    /// ones.
    template <class Visit>
    void forEachNeighbor(Slot body, Visit visit) const {
        cache.contactsOf.forEach(body, [&](Slot slot) {
            const Contact& contact = state.contacts[slot];
            if (!contact.isSensor()) visit(contact.other(body));
        });
        cache.jointsOf.forEach(body, [&](Slot joint) { visit(state.joints[joint].other(body)); });
    }
};

}  // namespace pawl

// How each rig is solved. A rig is a set of dynamic bodies that joints tie together, and a cluster
// is a part of one that rigid welds tie together. Both follow from joints and masses alone. An edit
// marks the bodies that it touches, and their rigs are planned again when they are next awake.
#pragma once

#include <memory>

#include "containers/paged.hpp"
#include "containers/slot_set.hpp"

namespace pawl {

enum class RigMethod : std::uint8_t {
    direct,
    /// Iterated unless it is strained: a small, loose and even tree, or a mesh of middling size.
    byNeed,
    /// Too dense to factor, or asked to be cheap.
    iterated,
};

struct Rig {
    RigMethod method = RigMethod::direct;
    /// A joint of it asks for the direct solver, or for iteration.
    bool exact = false;
    bool cheap = false;
    /// It is tied to something that cannot yield.
    bool anchored = false;
    /// A small tree, which a wall stops as a whole while it is iterated.
    bool light = false;
    /// Of its heaviest body or cluster.
    float heaviest = 0;
    /// What planning it takes: its bodies and joints, and the block products that were counted.
    std::uint32_t size = 0;
    std::uint32_t plannedBlocks = 0;
};

struct WeldCluster;

struct RigCache {
    /// A rig or a cluster goes by its lowest body.
    struct BodyPlace {
        Slot rig = noSlot;
        Slot cluster = noSlot;
    };
    struct JointPlace {
        /// noSlot if it moves nothing, or is a weld of a cluster.
        Slot rig = noSlot;
        /// Joints of one kind and colour share no dynamic body or cluster.
        std::uint8_t color = 0;
        std::uint8_t kind = 0;
        bool welds = false;
        /// Both its bodies are in one cluster.
        bool internal = false;
        /// It is one of a cluster's supports.
        bool supports = false;
        /// Iteration takes this share of each step toward its impulse, in 255ths.
        std::uint8_t relaxation = 255;
    };
    /// The last takes the overflow.
    static constexpr std::uint8_t colorCount = 12;

    Paged<BodyPlace> bodies;
    Paged<JointPlace> joints;
    Paged<Rig> rigs;
    /// Never changed once made, so saved worlds share them.
    Paged<std::shared_ptr<const WeldCluster>> clusters;
    /// The bodies whose rig, and those whose cluster too, must be planned again.
    SlotSet staleRigs;
    SlotSet staleClusters;

    void forgetRig(Slot body) {
        bodies.edit(body).rig = noSlot;
        staleRigs.insert(body);
    }
    void forgetCluster(Slot body) {
        forgetRig(body);
        bodies.edit(body).cluster = noSlot;
        if (body < clusters.size() && clusters[body]) clusters.edit(body).reset();
        staleClusters.insert(body);
    }

    static auto members(auto& self) {
        auto& [a, b, c, d, e, f] = self;
        return std::tie(a, b, c, d, e, f);
    }
};

}  // namespace pawl

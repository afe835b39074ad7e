// The state of joints. All kinds share these records, and use the settings that they name.
#pragma once

#include "pawl/definitions.hpp"
#include "state/contact_records.hpp"

namespace pawl {

using JointTuning = BasicJointSettings<Stored, Choice>;

/// A place in the list of kinds, which has the engine's own belt span before each JointType.
using JointKindIndex = std::uint32_t;
inline constexpr JointKindIndex beltSpanKind = 0;

constexpr JointKindIndex kindOf(JointType type) {
    return static_cast<JointKindIndex>(type) + 1;
}
constexpr JointType typeOfKind(JointKindIndex kind) {
    return static_cast<JointType>(kind - 1);
}

struct Joint {
    /// Zero for one that the engine made, which users never see.
    Id id;
    JointKindIndex kind = 0;
    PlayerId owner = hostPlayer;
    Slot bodyA = noSlot;
    Slot bodyB = noSlot;
    JointTuning tuning;

    [[nodiscard]] Slot other(Slot body) const { return body == bodyA ? bodyB : bodyA; }

    static constexpr auto fields() {
        using S = Joint;
        return fieldList(field(0, "id", &S::id), field(1, "kind", &S::kind),
                         field(2, "owner", &S::owner), field(3, "body_a", &S::bodyA),
                         field(4, "body_b", &S::bodyB), field(5, "tuning", &S::tuning, Flatten{}));
    }
};

inline bool hasSpring(const JointTuning& tuning) {
    return (tuning.enableSpring && tuning.springHertz > 0) || tuning.constraintHertz > 0 ||
           tuning.linearSpringHertz > 0 || tuning.angularSpringHertz > 0;
}

/// Whether it has a spring with so little damping that iteration's own would show.
inline bool hasLivelySpring(const JointTuning& tuning) {
    constexpr float leastIteratedDampingRatio = 0.1F;
    return (tuning.enableSpring && tuning.springHertz > 0 &&
            tuning.springDampingRatio < leastIteratedDampingRatio) ||
           (tuning.constraintHertz > 0 &&
            tuning.constraintDampingRatio < leastIteratedDampingRatio);
}

inline constexpr std::size_t maxJointRows = 6;

/// Three straining ticks in close succession pass the mark, and the most drains within a second.
inline constexpr std::uint16_t strainPerTick = 8;
inline constexpr std::uint16_t strainMark = 20;
inline constexpr std::uint16_t mostStrain = 40;
inline constexpr std::uint16_t longestHandover = 30;

/// What a step leaves in a joint. The solver loads and stores it four floats at a time.
struct JointLoad {
    /// Of each row in the last substep, from which the next one starts.
    std::array<float, maxJointRows> rowImpulses{};
    float force = 0;
    float torque = 0;
    /// On B, over the whole step.
    Vec2 impulse;
    /// Rises while the load is more than iteration holds well, and falls otherwise.
    std::uint16_t strain = 0;
    /// Counts down after the direct solver has left it. Iteration brings in its give over that
    /// time, or the load would dip and then overshoot as the joint sagged.
    std::uint16_t handoverTicks = 0;
    /// The strain has passed its mark and not yet drained, so the rig is solved directly.
    Flag strained;
    /// For the kind's own use, such as a ratchet's engaged tooth.
    double memory = 0;

    void markStrained() {
        strain = std::max(strain, strainMark);
        strained = true;
    }

    static constexpr auto fields() {
        using S = JointLoad;
        constexpr Range load{-largestLoad, largestLoad};
        return fieldList(
            field(0, "row_impulses", &S::rowImpulses, load), field(1, "force", &S::force, load),
            field(2, "torque", &S::torque, load), field(3, "impulse", &S::impulse, load),
            field(4, "strain", &S::strain, Range{0, mostStrain}),
            field(5, "strained", &S::strained), field(6, "memory", &S::memory, Range{-1e30, 1e30}),
            field(7, "handover_ticks", &S::handoverTicks, Range{0, longestHandover}));
    }
};

}  // namespace pawl

// The packed form of constraints. Every member is one 32-bit word for each lane, so a block of any
// width has the layout of the one-lane block, with each word repeated.
#pragma once

#include "joints/rows.hpp"
#include "solver/contact_rows.hpp"
#include "solver/kernels.hpp"

namespace pawl {

inline constexpr std::size_t wordSize = 4;
template <class F>
inline constexpr std::uint32_t laneCount = sizeof(F) / wordSize;

/// Like std::array, whose member functions would be shared between instruction sets.
template <class T, std::size_t Size>
struct LaneArray {
    T items[Size];
    PAWL_INLINE T& operator[](std::size_t index) { return items[index]; }
    PAWL_INLINE const T& operator[](std::size_t index) const { return items[index]; }
};

/// A velocity, a move or an impulse of one body in each lane.
template <class F>
struct Twist {
    Vector2<F> linear;
    F angular{};
};

/// A joint's impulses, summed over a step's substeps.
template <class F>
struct LoadTotals {
    /// The sizes of the linear impulses on A, and of the angular ones about B's anchor.
    F force{}, torque{};
    Twist<F> onA, onB;

    PAWL_INLINE void add(const Twist<F>& a, const Twist<F>& b, F twist) {
        force = force + length(a.linear);
        torque = torque + magnitude(twist);
        onA = {onA.linear + a.linear, onA.angular + a.angular};
        onB = {onB.linear + b.linear, onB.angular + b.angular};
    }
};

/// The two bodies of each lane.
template <class F>
struct Ends {
    LaneArray<std::uint32_t, laneCount<F>> indexA, indexB;
    F inverseMassA, inverseInertiaA, inverseMassB, inverseInertiaB;
};

template <class F>
struct ContactBlock {
    struct PointLanes {
        ContactPointRow<F> row;
        F mass, impulse;
        /// After the moves so far.
        F separation;
    };

    Ends<F> ends;
    Vector2<F> normal;
    F friction, surfaceSpeed, frictionArmA, frictionArmB, frictionMass, frictionImpulse;
    PointLanes first, second;
    /// The largest sum of normal impulses in any substep.
    F peakImpulse;
    F restitution;
    /// The speed at which the bodies meet in this step, and at which they did in the last.
    F approach, earlierImpact;
};

template <class Kind, class F>
struct JointBlock {
    using Terms = typename Kind::template Terms<F>;

    /// Packed as whole lanes, which the first pass transposes.
    struct Input {
        Ends<F> ends;
        JointStart<F> start;
        Terms terms;
        /// How much of the usual give its rigid rows have.
        F giveShare;
        /// 1 in a light rig, whose gaps are closed by position. In a mesh that only moves them.
        F projected;
        F relaxation;
        LaneArray<F, Kind::rowCount> impulses;
    };

    Input input;
    /// Read back lane by lane.
    LoadTotals<F> totals;
    JointFrame<F> frame;
};

/// The room that one lane's input takes while it is packed: a whole number of 128-bit loads.
template <class Kind>
inline constexpr std::size_t packedBytes =
    (sizeof(typename JointBlock<Kind, float>::Input) + sizeof(BodyQuad) - 1) / sizeof(BodyQuad) *
    sizeof(BodyQuad);

}  // namespace pawl

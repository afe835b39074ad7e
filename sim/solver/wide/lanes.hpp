// Moving records in and out of lanes. A back end `L` supplies its vector type `F`, `any`, and
// either is one lane wide or has `join`, `split` and `transpose` over groups of four floats.
#pragma once

#include "solver/wide/blocks.hpp"

namespace pawl {

template <class F>
struct QuadLanes {
    F x, y, z, w;
};

/// Loads the four floats at `address(lane)` for each lane.
template <class L, class Address>
PAWL_INLINE QuadLanes<typename L::F> gather(Address address) {
    QuadLanes<typename L::F> quads;
    if constexpr (laneCount<typename L::F> == 1) {
        __builtin_memcpy(&quads, address(0), sizeof quads);
    } else {
        quads = {L::join(address, 0), L::join(address, 1), L::join(address, 2),
                 L::join(address, 3)};
        L::transpose(quads);
    }
    return quads;
}

template <class L, class Address>
PAWL_INLINE void scatter(Address address, QuadLanes<typename L::F> quads) {
    if constexpr (laneCount<typename L::F> == 1) {
        __builtin_memcpy(static_cast<void*>(address(0)), &quads, sizeof quads);
    } else {
        L::transpose(quads);
        L::split(address, 0, quads.x);
        L::split(address, 1, quads.y);
        L::split(address, 2, quads.z);
        L::split(address, 3, quads.w);
    }
}

template <class L, class Indices>
PAWL_INLINE Twist<typename L::F> loadTwists(const BodyQuad* quads, const Indices& indices) {
    const auto lanes = gather<L>([&](unsigned lane) { return quads + indices[lane]; });
    return {{lanes.x, lanes.y}, lanes.z};
}

/// The velocities of each lane's two bodies, from when it is made until `store`.
template <class L>
class BodyPair {
    using F = typename L::F;

public:
    PAWL_INLINE BodyPair(const SolverView& view, const Ends<F>& laneEnds)
        : ends(laneEnds),
          a(loadTwists<L>(view.velocities, ends.indexA)),
          b(loadTwists<L>(view.velocities, ends.indexB)) {}

    /// `linear` and `angularB` act on B; minus `linear`, and `angularA`, on A.
    PAWL_INLINE void push(Vector2<F> linear, F angularA, F angularB) {
        a.linear -= ends.inverseMassA * linear;
        b.linear += ends.inverseMassB * linear;
        turn(angularA, angularB);
    }
    PAWL_INLINE void turn(F angularA, F angularB) {
        a.angular = a.angular + ends.inverseInertiaA * angularA;
        b.angular = b.angular + ends.inverseInertiaB * angularB;
    }

    PAWL_INLINE void store(const SolverView& view, Share share) const {
        const std::uint32_t spare = view.firstSpareIndex + share.worker * bodiesPerLine;
        storeSide(view.velocities, ends.indexA, ends.inverseMassA, spare, a);
        storeSide(view.velocities, ends.indexB, ends.inverseMassB, spare, b);
    }

    const Ends<F>& ends;
    Twist<F> a, b;

private:
    using Indices = LaneArray<std::uint32_t, laneCount<F>>;

    /// Many lanes and threads may share a body that cannot yield, so it is never written.
    PAWL_INLINE static void storeSide(BodyQuad* velocities, const Indices& indices, F inverseMass,
                                      std::uint32_t spare, const Twist<F>& twist) {
        const auto yields = inverseMass > 0;
        if (!L::any(yields)) return;
        const QuadLanes<F> quads{twist.linear.x, twist.linear.y, twist.angular, F{}};
        if (!L::any(inverseMass <= 0)) {
            scatter<L>([&](unsigned lane) { return velocities + indices[lane]; }, quads);
            return;
        }
        LaneArray<float, laneCount<F>> masses;
        __builtin_memcpy(&masses, &inverseMass, sizeof masses);
        scatter<L>(
            [&](unsigned lane) { return velocities + (masses[lane] > 0 ? indices[lane] : spare); },
            quads);
    }
};

/// Finite, and never minus zero, whose sign would tell a skipped row from one that did nothing.
template <class F>
PAWL_INLINE F storable(F value, float bound) {
    if constexpr (!isWide<F>) {
        if (__builtin_fabsf(value) <= bound) [[likely]]
            return value + 0;
    }
    return (magnitude(value) >= 0 ? clampTo(value, splat<F>(bound)) : F{}) + 0;
}

}  // namespace pawl

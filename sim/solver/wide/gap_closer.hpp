// One nonlinear Gauss-Seidel step on the positions of a joint's bodies. Soft rows stand in for
// rigid ones under iteration, and this takes back their give without adding speed or load.
#pragma once

#include "solver/wide/row_solver.hpp"

namespace pawl {

template <class L>
class GapCloser : public RowByRow<GapCloser<L>, typename L::F> {
    using F = typename L::F;

public:
    /// `moves` holds the bodies' moves in place of their velocities. A lane with no `share` is
    /// left.
    PAWL_INLINE GapCloser(const JointFrame<F>& now, BodyPair<L>& moves, F share)
        : RowByRow<GapCloser, F>(now),
          moves_(moves),
          startA_(moves.a),
          startB_(moves.b),
          share_(share) {}

    template <class R>
    PAWL_INLINE void hold(int /*index*/, const R& row, Softness<F> softness, F budget) {
        if (L::any(budget > 0)) close(row, rigidPart(valueOf(row), softness, budget));
    }
    template <class R>
    PAWL_INLINE void stop(int /*index*/, const R& row, Softness<F> softness, F budget) {
        if (L::any(budget > 0)) close(row, rigidPart(minOf(valueOf(row), F{}), softness, budget));
    }
    template <class R>
    PAWL_INLINE void spring(int /*index*/, const R& /*row*/, const SpringTerms<F>& /*terms*/) {}
    template <class R>
    PAWL_INLINE void motor(int /*index*/, const R& /*row*/, const MotorTerms<F>& /*terms*/) {}

    PAWL_INLINE void pull(int /*index*/, Softness<F> softness, F budget) {
        if (!L::any(budget > 0)) return;
        const Row<F> x = gapRow(this->frame, {splat<F>(1), F{}});
        const Row<F> y = gapRow(this->frame, {F{}, splat<F>(1)});
        const Vector2<F> error{rigidPart(valueOf(x), softness, budget),
                               rigidPart(valueOf(y), softness, budget)};
        if (!L::any(dot(error, error) > 0)) return;
        const F linear = moves_.ends.inverseMassA + moves_.ends.inverseMassB;
        const F xx = linear + angularEase(x, x);
        const F xy = angularEase(x, y);
        const F share = xy * inverseOrZero(xx);
        const F yy = linear + angularEase(y, y);
        // Rounding can make the two rows look parallel.
        const F alongY = (error.y - share * error.x) *
                         inverseOrZero(maxOf(yy - share * xy, splat<F>(1e-6) * yy));
        applyAtAnchors<L>(moves_, this->frame,
                          {share * alongY - error.x * inverseOrZero(xx), -alongY});
        moved = true;
    }

    bool moved = false;

private:
    /// The part of an error to close now. It is zero in a lane that would be skipped alone.
    [[nodiscard]] PAWL_INLINE F rigidPart(F error, Softness<F> softness, F budget) const {
        const F excess = error - clampTo(error, splat<F>(tuning::positionSlop));
        const F step = share_ * clampTo(excess, splat<F>(tuning::maxPositionStep));
        return softness.give > 0 ? F{} : budget > 0 ? step : F{};
    }
    /// The frame is that of the start, so a row's value must allow for the rows before it.
    template <class R>
    [[nodiscard]] PAWL_INLINE F valueOf(const R& row) const {
        F value = row.value + (row.angularA * (moves_.a.angular - startA_.angular) +
                               row.angularB * (moves_.b.angular - startB_.angular));
        if constexpr (std::is_same_v<R, Row<F>>) {
            value = value + (dot(row.linearA, moves_.a.linear - startA_.linear) +
                             dot(row.linearB, moves_.b.linear - startB_.linear));
        }
        return value;
    }
    template <class R>
    [[nodiscard]] PAWL_INLINE F angularEase(const R& one, const R& other) const {
        return moves_.ends.inverseInertiaA * one.angularA * other.angularA +
               moves_.ends.inverseInertiaB * one.angularB * other.angularB;
    }
    template <class R>
    PAWL_INLINE void close(const R& row, F error) {
        if (!L::any(magnitude(error) > 0)) return;
        F ease = angularEase(row, row);
        if constexpr (std::is_same_v<R, Row<F>>) {
            ease = ease + (moves_.ends.inverseMassA * dot(row.linearA, row.linearA) +
                           moves_.ends.inverseMassB * dot(row.linearB, row.linearB));
        }
        applyRow(moves_, row, -error * inverseOrZero(ease));
        moved = true;
    }

    BodyPair<L>& moves_;
    Twist<F> startA_, startB_;
    F share_;
};

}  // namespace pawl

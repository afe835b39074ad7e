// A joint describes itself as rows: each is one number that follows from its bodies' poses, with
// its gradient, under a law (hold it at zero, keep it positive, drive it). A sink receives them and
// does something with them: iterate, assemble a matrix, add up the load or measure the error.
// F is float or a SIMD vector for the iterative solver, and double for the direct one.
#pragma once

#include "math/trig.hpp"

namespace pawl {

/// Where a joint is, part-way through a step. All is in the world's axes.
template <class F>
struct JointFrame {
    /// From each centre of mass to its anchor.
    Vector2<F> leverA, leverB;
    /// From anchor A to anchor B.
    Vector2<F> gap;
    /// How far each anchor has moved, and each body turned, since the step began.
    Vector2<F> moveA, moveB;
    F turnA{}, turnB{};
    Rotation2<F> rotationA;
};

/// The frame as the step begins.
template <class F>
struct JointStart {
    Vector2<F> leverA, leverB, gap;
};

/// How far a body has come since the step began.
template <class F>
struct BodyMove {
    Vector2<F> translation;
    F turn{};
    Rotation2<F> rotation;
};

template <class F>
PAWL_INLINE JointFrame<F> frameAfter(const JointStart<F>& start, const BodyMove<F>& a,
                                     const BodyMove<F>& b) {
    const Vector2<F> leverA = rotate(a.rotation, start.leverA);
    const Vector2<F> leverB = rotate(b.rotation, start.leverB);
    const Vector2<F> moveA = a.translation + (leverA - start.leverA);
    const Vector2<F> moveB = b.translation + (leverB - start.leverB);
    return {leverA, leverB, start.gap + (moveB - moveA), moveA, moveB, a.turn, b.turn, a.rotation};
}

/// A row that involves only the two angles.
template <class F>
struct AngleRow {
    F value{};
    F angularA{}, angularB{};
};

template <class F>
struct Row {
    F value{};
    Vector2<F> linearA, linearB;
    F angularA{}, angularB{};
    /// Second derivatives, for the direct solver: against each body's turn (negated), and against
    /// sideways motion of one anchor past the other.
    F swingA{}, swingB{}, curvature{};
    /// The torque about B's anchor that a unit impulse carries.
    F twist{};
    /// Falls to 0 near a kink in the value, where the direct solver must not look ahead.
    F smoothness = splat<F>(1);
};

template <class F>
PAWL_INLINE Row<F> general(const AngleRow<F>& row) {
    return {row.value, {}, {}, row.angularA, row.angularB, F{}, F{}, F{}, row.angularB};
}
template <class F>
PAWL_INLINE Row<F> general(const Row<F>& row) {
    return row;
}

template <class R, class F>
PAWL_INLINE R shifted(R row, F zero) {
    row.value = row.value - zero;
    return row;
}
template <class F>
PAWL_INLINE AngleRow<F> reversed(const AngleRow<F>& row) {
    return {-row.value, -row.angularA, -row.angularB};
}
template <class F>
PAWL_INLINE Row<F> reversed(const Row<F>& row) {
    return {-row.value,  -row.linearA, -row.linearB,   -row.angularA, -row.angularB,
            -row.swingA, -row.swingB,  -row.curvature, -row.twist,    row.smoothness};
}

/// A row that pushes along `linearA` at the end of `leverA`, and likewise on B.
template <class F>
PAWL_INLINE Row<F> rowThrough(F value, Vector2<F> leverA, Vector2<F> linearA, Vector2<F> leverB,
                              Vector2<F> linearB) {
    return {value,
            linearA,
            linearB,
            cross(leverA, linearA),
            cross(leverB, linearB),
            dot(leverA, linearA),
            dot(leverB, linearB)};
}

/// How much B has turned against A since the step began.
template <class F>
PAWL_INLINE AngleRow<F> turnRow(const JointFrame<F>& frame) {
    return {frame.turnB - frame.turnA, splat<F>(-1), splat<F>(1)};
}
/// The same, on top of the angle at which it began.
template <class F>
PAWL_INLINE AngleRow<F> angleRow(const JointFrame<F>& frame, F start) {
    return shifted(turnRow(frame), -start);
}

/// The gap along a direction that is fixed in the world.
template <class F>
PAWL_INLINE Row<F> gapRow(const JointFrame<F>& frame, Vector2<F> direction) {
    return rowThrough(dot(direction, frame.gap), frame.leverA, -direction, frame.leverB, direction);
}

/// The gap along an axis that turns with A, so A's lever reaches to B's anchor.
template <class F>
PAWL_INLINE Row<F> axisRow(const JointFrame<F>& frame, Vector2<F> axisAtStart) {
    const Vector2<F> axis = rotate(frame.rotationA, axisAtStart);
    return rowThrough(dot(axis, frame.gap), frame.leverA + frame.gap, -axis, frame.leverB, axis);
}

/// An implicit spring: its impulse is -(speed + rate * error) * mass / give. No give means rigid.
template <class F>
struct Softness {
    F rate{}, give{};
};
/// The direct solver also aims at this share of the last substep's speed, which takes back the
/// damping that being implicit has added.
template <>
struct Softness<double> {
    double rate = 0, give = 0, recoil = 0;
};

// A budget is the largest impulse in one substep. With none, a row is switched off.
template <class F>
PAWL_INLINE F unlimited() {
    return splat<F>(__builtin_inf());
}

template <class F>
struct SpringTerms {
    Softness<F> softness;
    F rest{}, budget{};
};
template <class F>
struct MotorTerms {
    F speed{}, budget{};
};
template <class F>
struct RangeTerms {
    F lower{}, upper{}, lowerBudget{}, upperBudget{};
};

/// The calls that a joint may make. Each takes the index of its first row. A sink supplies `hold`,
/// `stop` and `motor`, and may solve the rest as blocks where this base splits them into rows.
template <class Sink, class F>
class RowByRow {
public:
    /// Like `hold`, but stretching it is no error.
    template <class R>
    PAWL_INLINE void spring(int index, const R& row, const SpringTerms<F>& terms) {
        self().hold(index, shifted(row, terms.rest), terms.softness, terms.budget);
    }
    /// Two rows.
    template <class R>
    PAWL_INLINE void range(int index, const R& row, const RangeTerms<F>& terms,
                           Softness<F> softness = {}) {
        self().stop(index, shifted(row, terms.lower), softness, terms.lowerBudget);
        self().stop(index + 1, reversed(shifted(row, terms.upper)), softness, terms.upperBudget);
    }
    /// Two rows that hold the anchors together.
    PAWL_INLINE void pin(int index, Softness<F> softness) {
        self().pull(index, softness, unlimited<F>());
    }
    /// The same, within a budget for the length of the impulse.
    PAWL_INLINE void pull(int index, Softness<F> softness, F budget) {
        self().hold(index, gapRow(frame, {splat<F>(1), F{}}), softness, budget);
        self().hold(index + 1, gapRow(frame, {F{}, splat<F>(1)}), softness, budget);
    }
    /// Three rows.
    PAWL_INLINE void pinAndHold(int index, Softness<F> linear, const AngleRow<F>& angle,
                                Softness<F> angular) {
        self().pin(index, linear);
        self().hold(index + 2, angle, angular, unlimited<F>());
    }
    /// Two rows.
    PAWL_INLINE void holdBoth(int index, const Row<F>& row, const AngleRow<F>& angle,
                              Softness<F> softness) {
        self().hold(index, row, softness, unlimited<F>());
        self().hold(index + 1, angle, softness, unlimited<F>());
    }
    /// Three rows: one held, and the two ends of a range on another.
    PAWL_INLINE void holdWithin(int index, const Row<F>& held, const Row<F>& bounded,
                                const RangeTerms<F>& terms, Softness<F> softness) {
        self().hold(index, held, softness, unlimited<F>());
        range(index + 1, bounded, terms, softness);
    }

    const JointFrame<F>& frame;

private:
    friend Sink;
    PAWL_INLINE explicit RowByRow(const JointFrame<F>& now) : frame(now) {}
    PAWL_INLINE Sink& self() { return static_cast<Sink&>(*this); }
};

}  // namespace pawl

// One Gauss-Seidel step on a joint's rows. Each solves (K + c) dI = -(speed + bias + c I) for the
// change dI of its impulse I, where K is its inverse mass and c its compliance.
#pragma once

#include "solver/wide/lanes.hpp"

namespace pawl {

template <class L>
PAWL_INLINE void applyRow(BodyPair<L>& bodies, const AngleRow<typename L::F>& row,
                          typename L::F impulse) {
    bodies.turn(impulse * row.angularA, impulse * row.angularB);
}
template <class L>
PAWL_INLINE void applyRow(BodyPair<L>& bodies, const Row<typename L::F>& row,
                          typename L::F impulse) {
    bodies.a.linear += (bodies.ends.inverseMassA * impulse) * row.linearA;
    bodies.b.linear += (bodies.ends.inverseMassB * impulse) * row.linearB;
    bodies.turn(impulse * row.angularA, impulse * row.angularB);
}
template <class L>
PAWL_INLINE void applyAtAnchors(BodyPair<L>& bodies, const JointFrame<typename L::F>& frame,
                                Vector2<typename L::F> impulse) {
    bodies.push(impulse, -cross(frame.leverA, impulse), cross(frame.leverB, impulse));
}

/// When `Relax`, the bodies have moved, and rigid rows take back the speed that closed their gaps.
template <class L, bool Relax>
class RowSolver : public RowByRow<RowSolver<L, Relax>, typename L::F> {
    using F = typename L::F;
    using Base = RowByRow<RowSolver, F>;

public:
    PAWL_INLINE RowSolver(const SolverView& view, const JointFrame<F>& now, BodyPair<L>& bodies,
                          F* impulses, F rigidFirmness, F relaxation)
        : Base(now),
          view_(view),
          bodies_(bodies),
          impulses_(impulses),
          rigidFirmness_(rigidFirmness),
          relaxation_(relaxation),
          relaxes_(L::any(relaxation < 1)) {}

    template <class R>
    PAWL_INLINE void hold(int index, const R& row, Softness<F> softness, F budget) {
        if (!L::any(budget > 0)) return;
        const F wanted = impulses_[index] + holding(index, row, softness).solve();
        set(index, row, clampTo(firmness(softness) * wanted, budget));
    }
    template <class R>
    PAWL_INLINE void stop(int index, const R& row, Softness<F> softness, F budget) {
        if (!L::any(budget > 0)) return;
        const F wanted = impulses_[index] + stopping(impulses_[index], row, softness).solve();
        set(index, row, clampBetween(firmness(softness, row) * wanted, F{}, budget));
    }
    template <class R>
    PAWL_INLINE void motor(int index, const R& row, const MotorTerms<F>& terms) {
        if (!L::any(terms.budget > 0)) return;
        const Equation equation{coupling(row, row), terms.speed - speedOf(row)};
        set(index, row, clampTo(impulses_[index] + equation.solve(), terms.budget));
    }

    PAWL_INLINE void pin(int index, Softness<F> softness) {
        setPin(index, firmness(softness) * (pinImpulse(index) + pinning(index, softness).solve()));
    }
    PAWL_INLINE void pull(int index, Softness<F> softness, F budget) {
        if (!L::any(budget > 0)) return;
        const Vector2<F> wanted =
            firmness(softness) * (pinImpulse(index) + pinning(index, softness).solve());
        const F size = length(wanted);
        const Vector2<F> allowed = (size > budget ? budget / size : splat<F>(1)) * wanted;
        setPin(index, {budget > 0 ? allowed.x : F{}, budget > 0 ? allowed.y : F{}});
    }
    PAWL_INLINE void pinAndHold(int index, Softness<F> linear, const AngleRow<F>& angle,
                                Softness<F> angular) {
        Pair point = pinning(index, linear);
        const Equation turn = holding(index + 2, angle, angular);
        // The angle is eliminated first, which leaves a 2 by 2 system for the point.
        const Vector2<F> mixed = (ends().inverseInertiaA * leftOf(this->frame.leverA)) +
                                 (ends().inverseInertiaB * leftOf(this->frame.leverB));
        const Vector2<F> share = inverseOrZero(turn.diagonal) * mixed;
        point.first = {point.first.diagonal - share.x * mixed.x,
                       point.first.miss - share.x * turn.miss};
        point.second = {point.second.diagonal - share.y * mixed.y,
                        point.second.miss - share.y * turn.miss};
        point.coupling = point.coupling - share.x * mixed.y;
        const Vector2<F> change = point.solve();
        setPin(index, firmness(linear) * (pinImpulse(index) + change));
        set(index + 2, angle,
            firmness(angular) * (impulses_[index + 2] + (turn.solve() - dot(share, change))));
    }
    PAWL_INLINE void holdBoth(int index, const Row<F>& row, const AngleRow<F>& angle,
                              Softness<F> softness) {
        const Pair pair{holding(index, row, softness), holding(index + 1, angle, softness),
                        coupling(angle, row)};
        const Vector2<F> change = pair.solve();
        set(index, row, firmness(softness) * (impulses_[index] + change.x));
        set(index + 1, angle, firmness(softness) * (impulses_[index + 1] + change.y));
    }
    PAWL_INLINE void holdWithin(int index, const Row<F>& held, const Row<F>& bounded,
                                const RangeTerms<F>& terms, Softness<F> softness) {
        // The two stops are one row, whose net impulse each may push its own way.
        const Equation across = holding(index, held, softness);
        const F net = impulses_[index + 1] - impulses_[index + 2];
        const auto pressing = [&](const Row<F>& stop, F impulse, F budget) {
            const Pair pair{across, stopping(impulse, stop, softness), coupling(held, stop)};
            return clampBetween(impulse + pair.solveSecond(), F{}, budget);
        };
        const Row<F> lower = shifted(bounded, terms.lower);
        const Row<F> upper = reversed(shifted(bounded, terms.upper));
        const F onLower = pressing(lower, net, terms.lowerBudget);
        const F onUpper = pressing(upper, -net, terms.upperBudget);
        const F change =
            Pair{across, across, coupling(held, bounded)}.solveFirst((onLower - onUpper) - net);
        set(index, held, firmness(softness) * (impulses_[index] + change));
        set(index + 1, lower, firmness(softness) * onLower);
        set(index + 2, upper, firmness(softness) * onUpper);
    }

private:
    struct Equation {
        F diagonal, miss;
        [[nodiscard]] PAWL_INLINE F solve() const { return miss * inverseOrZero(diagonal); }
    };
    struct Pair {
        Equation first, second;
        F coupling;

        /// The second's change, allowing for how the first will answer it.
        [[nodiscard]] PAWL_INLINE F solveSecond() const {
            const F share = coupling * inverseOrZero(first.diagonal);
            // Rounding can make rows that are nearly parallel look exactly so.
            const F rest =
                maxOf(second.diagonal - share * coupling, splat<F>(1e-6) * second.diagonal);
            return Equation{rest, second.miss - share * first.miss}.solve();
        }
        [[nodiscard]] PAWL_INLINE F solveFirst(F secondChange) const {
            return Equation{first.diagonal, first.miss - coupling * secondChange}.solve();
        }
        [[nodiscard]] PAWL_INLINE Vector2<F> solve() const {
            const F secondChange = solveSecond();
            return {solveFirst(secondChange), secondChange};
        }
    };

    [[nodiscard]] PAWL_INLINE const Ends<F>& ends() const { return bodies_.ends; }

    template <class R, class S>
    [[nodiscard]] PAWL_INLINE F angularCoupling(const R& one, const S& other) const {
        return ends().inverseInertiaA * one.angularA * other.angularA +
               ends().inverseInertiaB * one.angularB * other.angularB;
    }
    [[nodiscard]] PAWL_INLINE F linearCoupling(const Row<F>& one, const Row<F>& other) const {
        return ends().inverseMassA * dot(one.linearA, other.linearA) +
               ends().inverseMassB * dot(one.linearB, other.linearB);
    }
    template <class R>
    [[nodiscard]] PAWL_INLINE F coupling(const AngleRow<F>& one, const R& other) const {
        return angularCoupling(one, other);
    }
    [[nodiscard]] PAWL_INLINE F coupling(const Row<F>& one, const Row<F>& other) const {
        return linearCoupling(one, other) + angularCoupling(one, other);
    }
    /// The inverse mass that sizes a spring. It leaves out levers, so the stiffness is constant.
    [[nodiscard]] PAWL_INLINE F springScale(const AngleRow<F>& row) const {
        return coupling(row, row);
    }
    [[nodiscard]] PAWL_INLINE F springScale(const Row<F>& row) const {
        return linearCoupling(row, row);
    }

    [[nodiscard]] PAWL_INLINE F speedOf(const AngleRow<F>& row) const {
        return row.angularA * bodies_.a.angular + row.angularB * bodies_.b.angular;
    }
    [[nodiscard]] PAWL_INLINE F speedOf(const Row<F>& row) const {
        return (dot(row.linearA, bodies_.a.linear) + dot(row.linearB, bodies_.b.linear)) +
               (row.angularA * bodies_.a.angular + row.angularB * bodies_.b.angular);
    }

    /// Rigid rows give a little by keeping only this share of their impulse. That sizes the give by
    /// the mass of a whole block, so a long lever does not make a joint soft.
    [[nodiscard]] PAWL_INLINE F firmness(Softness<F> softness) const {
        if constexpr (Relax) return splat<F>(1);
        return softness.give > 0 ? splat<F>(1) : rigidFirmness_;
    }
    template <class R>
    [[nodiscard]] PAWL_INLINE F firmness(Softness<F> softness, const R& stop) const {
        return stop.value > 0 ? splat<F>(1) : firmness(softness);
    }

    [[nodiscard]] PAWL_INLINE Equation equation(F impulse, F error, F speed, F inverseMass, F scale,
                                                Softness<F> softness) const {
        F bias{};
        F compliance{};
        if constexpr (!Relax) {
            bias = clampTo(view_.jointSoftness.rate * error, splat<F>(tuning::maxJointBiasSpeed));
            // A joint that answers slowly would overshoot if it aimed as high as the others.
            if (relaxes_)
                bias = relaxation_ < 1 ? (tuning::relaxedBiasShare * relaxation_) * bias : bias;
        }
        const auto sprung = softness.give > 0;
        if (L::any(sprung)) {
            // A spring goes on solving for the stretch at which the substep began.
            const F stretch = Relax ? error - view_.substepSeconds * speed : error;
            bias = sprung ? softness.rate * stretch : bias;
            compliance = sprung ? softness.give * scale : compliance;
        }
        return {inverseMass + compliance, -(speed + bias + compliance * impulse)};
    }
    template <class R>
    [[nodiscard]] PAWL_INLINE Equation holding(int index, const R& row,
                                               Softness<F> softness) const {
        return equation(impulses_[index], row.value, speedOf(row), coupling(row, row),
                        springScale(row), softness);
    }
    /// Short of a stop, the row may close just that far in the substep.
    template <class R>
    [[nodiscard]] PAWL_INLINE Equation stopping(F impulse, const R& row,
                                                Softness<F> softness) const {
        const Equation pressed = equation(impulse, row.value, speedOf(row), coupling(row, row),
                                          springScale(row), softness);
        const auto apart = row.value > 0;
        const F compliance = softness.give * springScale(row);
        const F miss = -(speedOf(row) + view_.substepRate * row.value + compliance * impulse);
        return {apart ? coupling(row, row) + compliance : pressed.diagonal,
                apart ? miss : pressed.miss};
    }
    [[nodiscard]] PAWL_INLINE Pair pinning(int index, Softness<F> softness) const {
        const JointFrame<F>& now = this->frame;
        const Vector2<F> swingA = leftOf(now.leverA);
        const Vector2<F> swingB = leftOf(now.leverB);
        const Vector2<F> speed = (bodies_.b.linear + bodies_.b.angular * swingB) -
                                 (bodies_.a.linear + bodies_.a.angular * swingA);
        const F linear = ends().inverseMassA + ends().inverseMassB;
        const Vector2<F> easeA = ends().inverseInertiaA * swingA;
        const Vector2<F> easeB = ends().inverseInertiaB * swingB;
        return {equation(impulses_[index], now.gap.x, speed.x,
                         linear + (easeA.x * swingA.x + easeB.x * swingB.x), linear, softness),
                equation(impulses_[index + 1], now.gap.y, speed.y,
                         linear + (easeA.y * swingA.y + easeB.y * swingB.y), linear, softness),
                easeA.x * swingA.y + easeB.x * swingB.y};
    }

    [[nodiscard]] PAWL_INLINE F relaxed(int index, F impulse) const {
        if (!relaxes_) return impulse;
        return relaxation_ < 1 ? impulses_[index] + relaxation_ * (impulse - impulses_[index])
                               : impulse;
    }
    template <class R>
    PAWL_INLINE void set(int index, const R& row, F impulse) {
        impulse = relaxed(index, impulse);
        applyRow(bodies_, row, impulse - impulses_[index]);
        impulses_[index] = impulse;
    }
    [[nodiscard]] PAWL_INLINE Vector2<F> pinImpulse(int index) const {
        return {impulses_[index], impulses_[index + 1]};
    }
    PAWL_INLINE void setPin(int index, Vector2<F> impulse) {
        impulse = {relaxed(index, impulse.x), relaxed(index + 1, impulse.y)};
        applyAtAnchors(bodies_, this->frame, impulse - pinImpulse(index));
        impulses_[index] = impulse.x;
        impulses_[index + 1] = impulse.y;
    }

    const SolverView& view_;
    BodyPair<L>& bodies_;
    F* impulses_;
    F rigidFirmness_, relaxation_;
    bool relaxes_;
};

}  // namespace pawl

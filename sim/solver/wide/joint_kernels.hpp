// The iterative joint solver's passes, for any kind of joint.
#pragma once

#include "solver/wide/gap_closer.hpp"
#include "solver/wide/row_solver.hpp"

namespace pawl {

/// Adds up what a joint's impulses do to each body. Each impulse is first brought within its row's
/// budget, which a command may have cut since the last step.
template <class L>
class ImpulseSum : public RowByRow<ImpulseSum<L>, typename L::F> {
    using F = typename L::F;

public:
    PAWL_INLINE ImpulseSum(const JointFrame<F>& now, F* impulses)
        : RowByRow<ImpulseSum, F>(now), impulses_(impulses) {}

    template <class R>
    PAWL_INLINE void hold(int index, const R& row, Softness<F> /*softness*/, F budget) {
        if (!L::any(budget > 0)) {
            impulses_[index] = F{};
            return;
        }
        add(row, impulses_[index] = clampTo(impulses_[index], budget));
    }
    template <class R>
    PAWL_INLINE void stop(int index, const R& row, Softness<F> softness, F budget) {
        hold(index, row, softness, budget);
    }
    template <class R>
    PAWL_INLINE void motor(int index, const R& row, const MotorTerms<F>& terms) {
        hold(index, row, {}, terms.budget);
    }
    PAWL_INLINE void pull(int index, Softness<F> /*softness*/, F budget) {
        const Vector2<F> impulse = clampEach<F>({impulses_[index], impulses_[index + 1]}, budget);
        impulses_[index] = impulse.x;
        impulses_[index + 1] = impulse.y;
        onA.linear -= impulse;
        onB.linear += impulse;
        onA.angular = onA.angular - cross(this->frame.leverA, impulse);
        onB.angular = onB.angular + cross(this->frame.leverB, impulse);
    }

    Twist<F> onA{}, onB{};
    /// About B's anchor.
    F twist{};

private:
    template <class R>
    PAWL_INLINE void add(const R& row, F impulse) {
        onA.angular = onA.angular + impulse * row.angularA;
        onB.angular = onB.angular + impulse * row.angularB;
        if constexpr (std::is_same_v<R, AngleRow<F>>) {
            twist = twist + impulse * row.angularB;
        } else {
            onA.linear += impulse * row.linearA;
            onB.linear += impulse * row.linearB;
            twist = twist + impulse * row.twist;
        }
    }

    F* impulses_;
};

template <class L, class Kind>
class JointKernel {
    using F = typename L::F;
    using Block = JointBlock<Kind, F>;

public:
    template <JointPass Pass>
    [[gnu::flatten]] static void run(const SolverView& sharedView, const Batch& batch,
                                     Share blocks) {
        const SolverView view = sharedView;
        for (std::uint32_t index = blocks.begin; index < blocks.end; ++index) {
            Block& block = static_cast<Block*>(batch.blocks)[index];
            if constexpr (Pass == JointPass::begin) {
                transposeInput(block);
                const JointStart<F>& start = block.input.start;
                block.frame =
                    JointFrame<F>{start.leverA, start.leverB, start.gap, {}, {}, F{}, F{}, {}};
                block.totals = {};
            } else if constexpr (Pass == JointPass::project) {
                project(view, block, blocks);
            } else {
                BodyPair<L> bodies(view, block.input.ends);
                if constexpr (Pass == JointPass::warmStart) warmStart(block, bodies);
                if constexpr (Pass == JointPass::solve) solve<false>(view, block, bodies);
                if constexpr (Pass == JointPass::relax) relax(view, block, bodies);
                bodies.store(view, blocks);
            }
        }
    }

private:
    /// From one lane after another, as they were packed, to one word after another.
    PAWL_INLINE static void transposeInput(Block& block) {
        constexpr std::size_t laneBytes = packedBytes<Kind>;
        LaneArray<QuadLanes<F>, laneBytes / sizeof(BodyQuad)> words;
        const auto* packed = reinterpret_cast<const char*>(&block);
        for (std::size_t at = 0; at < laneBytes; at += sizeof(BodyQuad)) {
            words[at / sizeof(BodyQuad)] =
                gather<L>([&](unsigned lane) { return packed + lane * laneBytes + at; });
        }
        __builtin_memcpy(static_cast<void*>(&block.input), &words, sizeof block.input);
    }

    PAWL_INLINE static ImpulseSum<L> sumImpulses(Block& block) {
        ImpulseSum<L> sum(block.frame, block.input.impulses.items);
        Kind::rows(block.input.terms, sum);
        return sum;
    }

    PAWL_INLINE static void warmStart(Block& block, BodyPair<L>& bodies) {
        const ImpulseSum<L> sum = sumImpulses(block);
        bodies.a.linear += bodies.ends.inverseMassA * sum.onA.linear;
        bodies.b.linear += bodies.ends.inverseMassB * sum.onB.linear;
        bodies.turn(sum.onA.angular, sum.onB.angular);
    }

    template <bool Relax>
    PAWL_INLINE static void solve(const SolverView& view, Block& block, BodyPair<L>& bodies) {
        RowSolver<L, Relax> solver(view, block.frame, bodies, block.input.impulses.items,
                                   1 / (1 + view.jointSoftness.give * block.input.giveShare),
                                   block.input.relaxation);
        Kind::rows(block.input.terms, solver);
    }

    PAWL_INLINE static JointFrame<F> frameAt(const Block& block, const Twist<F>& a,
                                             const Twist<F>& b) {
        return frameFor<Kind, F>(block.input.start, {a.linear, a.angular, rotationOf(a.angular)},
                                 {b.linear, b.angular, rotationOf(b.angular)});
    }

    PAWL_INLINE static void relax(const SolverView& view, Block& block, BodyPair<L>& bodies) {
        const Twist<F> a = loadTwists<L>(view.moves, bodies.ends.indexA);
        const Twist<F> b = loadTwists<L>(view.moves, bodies.ends.indexB);
        block.frame = frameAt(block, a, b);
        if constexpr (!Kind::samplesOnce) solve<true>(view, block, bodies);

        const ImpulseSum<L> sum = sumImpulses(block);
        block.totals.add(sum.onA, sum.onB, sum.twist);
    }

    PAWL_INLINE static void project(SolverView view, const Block& block, Share blocks) {
        if (!L::any(block.input.projected > 0)) return;
        view.velocities = view.moves;
        BodyPair<L> moves(view, block.input.ends);
        const JointFrame<F> frame = frameAt(block, moves.a, moves.b);
        GapCloser<L> closer(frame, moves, block.input.projected);
        Kind::rows(block.input.terms, closer);
        if (closer.moved) moves.store(view, blocks);
    }
};

}  // namespace pawl

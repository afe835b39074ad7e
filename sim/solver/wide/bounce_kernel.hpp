// Restitution, as each substep begins. A contact that would close within the substep bounces by
// Newton's rule at the moment when it closes, so no result depends on where in a tick that falls.
// Each bounce is between two bodies alone and keeps their energy, and sweeps pass it along a row.
#pragma once

#include "solver/wide/contact_lanes.hpp"
#include "state/body_records.hpp"

namespace pawl {

template <class L>
class BounceKernel : ContactLanes<L> {
    using F = typename L::F;
    using Base = ContactLanes<L>;
    using Block = ContactBlock<F>;
    using PointLanes = typename Block::PointLanes;

public:
    [[gnu::flatten]] static void run(const SolverView& sharedView, const Batch& batch,
                                     Share blocks) {
        const SolverView view = sharedView;
        for (std::uint32_t index = blocks.begin; index < blocks.end; ++index) {
            Block& block = static_cast<Block*>(batch.blocks)[index];
            if (!L::any(block.restitution > 0)) continue;
            view.bounces->possible = true;
            bounce(view, block,
                   batch.totals == nullptr ? nullptr
                                           : batch.totals + std::size_t{index} * laneCount<F>,
                   blocks);
        }
    }

private:
    /// How one point meets.
    struct Meeting {
        F gap, speed;
        /// In substeps from now. It is negative if the point has already sunk in.
        F time;
        /// At that time. Zero if it does not bounce.
        F approach;
    };

    PAWL_INLINE static Meeting meetingOf(const SolverView& view, const Block& block,
                                         const PointLanes& point, const BodyPair<L>& bodies,
                                         const BodyPair<L>& moves, const BodyPair<L>& kicks) {
        const F gap = point.row.separation + Base::speedAt(block, point, moves);
        const F speed = Base::speedAt(block, point, bodies);
        const F kick = Base::speedAt(block, point, kicks);
        const F travel = -view.substepSeconds * (speed + kick);
        const F time = maxOf(gap * inverseOrZero(travel), splat<F>(-view.substeps));
        // A velocity is that of half a substep ago.
        const F approach = -(speed + (time + splat<F>(0.5)) * kick);
        const F meets = travel > 0 ? (gap < travel ? block.restitution * point.mass : F{}) : F{};
        return {gap, speed, time, meets > 0 ? (approach > view.bounceSpeed ? approach : F{}) : F{}};
    }

    PAWL_INLINE static BodyPair<L> pairIn(SolverView& view, BodyQuad* quads, const Block& block) {
        view.velocities = quads;
        return {view, block.ends};
    }

    PAWL_INLINE static void bounce(const SolverView& view, Block& block, ContactTotals* totals,
                                   Share blocks) {
        SolverView other = view;
        BodyPair<L> bodies(view, block.ends);
        const BodyPair<L> kicks = pairIn(other, view.kicks, block);
        BodyPair<L> moves = pairIn(other, view.moves, block);
        Meeting first = meetingOf(view, block, block.first, bodies, moves, kicks);
        Meeting second = meetingOf(view, block, block.second, bodies, moves, kicks);
        // An earlier bounce may have moved either body.
        block.first.separation = block.restitution > 0 ? first.gap : block.first.separation;
        block.second.separation = block.restitution > 0 ? second.gap : block.second.separation;
        if (!L::any(first.approach + second.approach > 0)) return;
        view.bounces->happened = true;

        // A point that is still apart when the other meets waits for the next sweep.
        const F never = splat<F>(2);
        const F time = minOf(first.approach > 0 ? first.time : never,
                             second.approach > 0 ? second.time : never);
        const auto together = [&](const Meeting& meeting) __attribute__((always_inline)) {
            const F apart = (meeting.time - time) * view.substepSeconds * meeting.approach;
            return apart < tuning::simultaneousGap ? meeting.approach : F{};
        };
        first.approach = together(first);
        second.approach = together(second);

        F onFirst{};
        F onSecond{};
        const auto kick = [&](const PointLanes& point, const Meeting& meeting,
                              F& impulse) __attribute__((always_inline)) {
            const F target = meeting.speed + meeting.approach +
                             minOf(block.restitution * meeting.approach, splat<F>(fastestSpeed));
            const F wanted = impulse + point.mass * (target - Base::speedAt(block, point, bodies));
            const F change = (meeting.approach > 0 ? maxOf(wanted, F{}) : F{}) - impulse;
            impulse = impulse + change;
            bodies.push(change * block.normal, -(change * point.row.armA), change * point.row.armB);
        };
        for (int turn = 0; turn < tuning::bounceTurns; ++turn) {
            kick(block.first, first, onFirst);
            kick(block.second, second, onSecond);
        }
        const F friction = clampTo(-block.frictionMass * Base::slipOf(block, bodies),
                                   block.friction * (onFirst + onSecond));
        Base::push(block, bodies, F{}, F{}, friction);
        bodies.store(view, blocks);

        // The move will use the new velocities for the whole substep, and this makes up for that.
        const F early = onFirst + onSecond > 0 ? -view.substepSeconds * time : F{};
        Base::push(block, moves, early * onFirst, early * onSecond, early * friction);
        moves.store(other, blocks);
        for (PointLanes* point : {&block.first, &block.second}) {
            const F gap = point->row.separation + Base::speedAt(block, *point, moves);
            point->separation = onFirst + onSecond > 0 ? gap : point->separation;
        }
        block.peakImpulse = maxOf(block.peakImpulse, onFirst + onSecond);
        block.approach = maxOf(block.approach, maxOf(first.approach, second.approach));
        block.earlierImpact = onFirst + onSecond > 0 ? F{} : block.earlierImpact;
        if (totals != nullptr) Base::tally(totals, block, onFirst, onSecond, friction);
    }
};

}  // namespace pawl

// The contact solver: soft constraints in substeps, each followed by a pass that relaxes the speed
// that pushing out has added. The scheme is Erin Catto's "soft step" (Solver2D, 2024).
#pragma once

#include "solver/wide/contact_lanes.hpp"

namespace pawl {

template <class L>
class ContactKernel : ContactLanes<L> {
    using Base = ContactLanes<L>;
    using Base::along;
    using Base::speedAt;
    using F = typename L::F;
    using Block = ContactBlock<F>;
    using PointLanes = typename Block::PointLanes;
    static constexpr std::uint32_t width = laneCount<F>;

public:
    template <ContactPass Pass>
    [[gnu::flatten]] static void run(const SolverView& sharedView, const Batch& batch,
                                     Share blocks) {
        // Copies, which the compiler need not load again after each store.
        const SolverView view = sharedView;
        const Softness<float> softness = batch.softness;
        for (std::uint32_t index = blocks.begin; index < blocks.end; ++index) {
            Block& block = static_cast<Block*>(batch.blocks)[index];
            const ContactPlace* places = batch.places + std::size_t{index} * width;
            const std::uint32_t used = minOf(width, batch.count - index * width);
            if constexpr (Pass == ContactPass::prepare) {
                for (std::uint32_t i = (index + 1) * width;
                     i < minOf(batch.count, (index + 2) * width); ++i) {
                    __builtin_prefetch(&view.contacts[batch.places[i].contact].normal);
                    __builtin_prefetch(&view.contacts[batch.places[i].contact].reach);
                }
                prepare(view, places, used, block);
            } else if constexpr (Pass == ContactPass::store) {
                store(view, places, used, block);
            } else if constexpr (Pass == ContactPass::tally) {
                Base::tally(batch.totals + std::size_t{index} * width, block, block.first.impulse,
                            block.second.impulse, block.frictionImpulse);
            } else {
                BodyPair<L> bodies(view, block.ends);
                if constexpr (Pass == ContactPass::warmStart)
                    Base::push(block, bodies, block.first.impulse, block.second.impulse,
                               block.frictionImpulse);
                if constexpr (Pass == ContactPass::solve) solve(view, softness, block, bodies);
                if constexpr (Pass == ContactPass::relax) relax(view, block, bodies);
                bodies.store(view, blocks);
            }
        }
    }

private:
    PAWL_INLINE static F massAlong(const Ends<F>& ends, F armA, F armB) {
        return inverseOrZero(
            (ends.inverseMassA + ends.inverseMassB) +
            (ends.inverseInertiaA * armA * armA + ends.inverseInertiaB * armB * armB));
    }
    /// A block of circles has no second points, and skipping them equals solving them.
    PAWL_INLINE static bool hasSecond(const Block& block) { return L::any(block.second.mass > 0); }

    PAWL_INLINE static void loadEnds(const SolverView& view, const ContactPlace* places,
                                     std::uint32_t used, Ends<F>& ends) {
        for (std::uint32_t lane = 0; lane < width; ++lane) {
            ends.indexA[lane] = lane < used ? places[lane].indexA : staticIndex;
            ends.indexB[lane] = lane < used ? places[lane].indexB : staticIndex;
        }
        const Twist<F> a = loadTwists<L>(view.inverseMasses, ends.indexA);
        const Twist<F> b = loadTwists<L>(view.inverseMasses, ends.indexB);
        ends.inverseMassA = a.linear.x;
        ends.inverseInertiaA = a.angular;
        ends.inverseMassB = b.linear.x;
        ends.inverseInertiaB = b.angular;
    }

    PAWL_INLINE static void prepare(const SolverView& view, const ContactPlace* places,
                                    std::uint32_t used, Block& block) {
        loadEnds(view, places, used, block.ends);
        // Spare lanes repeat the last contact, between bodies that cannot move.
        const auto place = [&](unsigned lane) { return places + minOf(lane, used - 1); };
        const auto contact = [&](unsigned lane) { return view.contacts + place(lane)->contact; };
        const auto drift = gather<L>([&](unsigned lane) { return &place(lane)->rotationA; });
        const auto centers = gather<L>([&](unsigned lane) { return &place(lane)->fromCenterA; });
        const F turn = gather<L>([&](unsigned lane) { return &place(lane)->turn; }).x;
        const auto surface = gather<L>([&](unsigned lane) { return &contact(lane)->normal; });
        const auto first = gather<L>([&](unsigned lane) { return &contact(lane)->offset0; });
        const auto second = gather<L>([&](unsigned lane) { return &contact(lane)->offset1; });
        const auto impulses =
            gather<L>([&](unsigned lane) { return view.contactImpulses + place(lane)->contact; });

        const ContactRows<F> rows = contactRows<F>({{drift.x, drift.y},
                                                    {drift.z, drift.w},
                                                    {centers.x, centers.y},
                                                    {centers.z, centers.w},
                                                    turn},
                                                   {surface.x, surface.y}, {first.x, first.y},
                                                   first.z, {second.x, second.y}, second.z);
        const auto present = second.z < absentSeparation;
        const Ends<F>& ends = block.ends;
        block.normal = rows.normal;
        block.friction = surface.z;
        block.restitution = surface.w;
        block.surfaceSpeed = first.w;
        block.frictionArmA = rows.frictionArmA;
        block.frictionArmB = rows.frictionArmB;
        block.frictionMass = massAlong(ends, rows.frictionArmA, rows.frictionArmB);
        block.frictionImpulse = impulses.z;
        block.first = {rows.first, massAlong(ends, rows.first.armA, rows.first.armB), impulses.x,
                       rows.first.separation};
        block.second = {rows.second,
                        present ? massAlong(ends, rows.second.armA, rows.second.armB) : F{},
                        present ? impulses.y : F{}, rows.second.separation};
        block.peakImpulse = F{};

        const BodyPair<L> bodies(view, ends);
        block.approach = maxOf(-speedAt(block, block.first, bodies),
                               present ? -speedAt(block, block.second, bodies) : F{});
        block.earlierImpact = impulses.w;
    }

    PAWL_INLINE static void setImpulse(const Block& block, PointLanes& point, BodyPair<L>& bodies,
                                       F wanted) {
        const F total = maxOf(wanted, F{});
        const F change = total - point.impulse;
        point.impulse = total;
        bodies.push(change * block.normal, -(change * point.row.armA), change * point.row.armB);
    }

    PAWL_INLINE static void solveFriction(Block& block, BodyPair<L>& bodies) {
        const Vector2<F> tangent = rightOf(block.normal);
        const F slip = Base::slipOf(block, bodies);
        const F grip = block.friction * (block.first.impulse + block.second.impulse);
        const F total = clampTo(block.frictionImpulse - block.frictionMass * slip, grip);
        const F change = total - block.frictionImpulse;
        block.frictionImpulse = total;
        bodies.push(change * tangent, -(change * block.frictionArmA), change * block.frictionArmB);
    }

    PAWL_INLINE static void solvePoint(const SolverView& view, Softness<float> softness,
                                       Block& block, PointLanes& point, BodyPair<L>& bodies) {
        // Across a gap it is rigid, and lets the bodies close just that far.
        const auto apart = point.separation > 0;
        const F bias =
            apart ? view.substepRate * point.separation
                  : maxOf(softness.rate * point.separation, splat<F>(-tuning::maxPushOutSpeed));
        const F firmness = apart ? splat<F>(1) : splat<F>(1 / (1 + softness.give));
        setImpulse(
            block, point, bodies,
            firmness * (point.impulse - point.mass * (speedAt(block, point, bodies) + bias)));
    }

    PAWL_INLINE static void solve(const SolverView& view, Softness<float> softness, Block& block,
                                  BodyPair<L>& bodies) {
        solvePoint(view, softness, block, block.first, bodies);
        if (hasSecond(block)) solvePoint(view, softness, block, block.second, bodies);
        solveFriction(block, bodies);
        block.peakImpulse = maxOf(block.peakImpulse, block.first.impulse + block.second.impulse);
    }

    PAWL_INLINE static void relaxPoint(const SolverView& view, const Twist<F>& moveA,
                                       const Twist<F>& moveB, Block& block, PointLanes& point,
                                       BodyPair<L>& bodies) {
        point.separation = point.row.separation +
                           along(block.normal, point.row.armA, point.row.armB, moveA, moveB);
        const F bias = view.substepRate * maxOf(point.separation, F{});
        const F wanted = point.impulse - point.mass * (speedAt(block, point, bodies) + bias);
        // Slowing an elastic pair ahead of the next substep would take away its bounce.
        setImpulse(block, point, bodies,
                   block.restitution * bias > 0 ? minOf(wanted, point.impulse) : wanted);
    }

    PAWL_INLINE static void relax(const SolverView& view, Block& block, BodyPair<L>& bodies) {
        const Twist<F> moveA = loadTwists<L>(view.moves, block.ends.indexA);
        const Twist<F> moveB = loadTwists<L>(view.moves, block.ends.indexB);
        relaxPoint(view, moveA, moveB, block, block.first, bodies);
        if (hasSecond(block)) relaxPoint(view, moveA, moveB, block, block.second, bodies);
        solveFriction(block, bodies);
        block.peakImpulse = maxOf(block.peakImpulse, block.first.impulse + block.second.impulse);
    }

    PAWL_INLINE static void store(const SolverView& view, const ContactPlace* places,
                                  std::uint32_t used, const Block& block) {
        // An impact that began in the last step, and is only being finished, is not a new one.
        const F approach = block.approach > block.earlierImpact ? block.approach : F{};
        ContactImpulses spare;
        scatter<L>(
            [&](unsigned lane) {
                return lane < used ? view.contactImpulses + places[lane].contact : &spare;
            },
            {storable(block.first.impulse, largestLoad),
             storable(block.second.impulse, largestLoad),
             storable(block.frictionImpulse, largestLoad),
             storable(block.peakImpulse > 0 ? approach : F{}, largestLoad)});
    }
};

}  // namespace pawl

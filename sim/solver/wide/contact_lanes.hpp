// What the kernels on a block of contacts share.
#pragma once

#include "solver/wide/lanes.hpp"

namespace pawl {

template <class L>
class ContactLanes {
protected:
    using F = typename L::F;
    using Block = ContactBlock<F>;

    PAWL_INLINE static F along(Vector2<F> direction, F armA, F armB, const Twist<F>& a,
                               const Twist<F>& b) {
        return dot(direction, b.linear - a.linear) + (armB * b.angular - armA * a.angular);
    }
    PAWL_INLINE static F speedAt(const Block& block, const typename Block::PointLanes& point,
                                 const BodyPair<L>& bodies) {
        return along(block.normal, point.row.armA, point.row.armB, bodies.a, bodies.b);
    }
    PAWL_INLINE static F slipOf(const Block& block, const BodyPair<L>& bodies) {
        return along(rightOf(block.normal), block.frictionArmA, block.frictionArmB, bodies.a,
                     bodies.b) -
               block.surfaceSpeed;
    }

    /// What impulses on the three rows come to: the one on B, and the moments on A and on B.
    PAWL_INLINE static QuadLanes<F> sumOf(const Block& block, F first, F second, F friction) {
        const Vector2<F> onB = (first + second) * block.normal + friction * rightOf(block.normal);
        const ContactPointRow<F>& one = block.first.row;
        const ContactPointRow<F>& two = block.second.row;
        return {onB.x, onB.y,
                -(first * one.armA + second * two.armA + friction * block.frictionArmA),
                first * one.armB + second * two.armB + friction * block.frictionArmB};
    }
    PAWL_INLINE static void push(const Block& block, BodyPair<L>& bodies, F first, F second,
                                 F friction) {
        const QuadLanes<F> sum = sumOf(block, first, second, friction);
        bodies.push({sum.x, sum.y}, sum.z, sum.w);
    }
    /// Adds them to each lane's totals.
    PAWL_INLINE static void tally(ContactTotals* totals, const Block& block, F first, F second,
                                  F friction) {
        const auto address = [&](unsigned lane) { return totals + lane; };
        const QuadLanes<F> before = gather<L>(address);
        const QuadLanes<F> sum = sumOf(block, first, second, friction);
        scatter<L>(address,
                   {before.x + sum.x, before.y + sum.y, before.z + sum.z, before.w + sum.w});
    }
};

}  // namespace pawl

// Builds a back end's table of kernels. Its `L` must be in an unnamed namespace: then every
// function made from it is private to its file, and no wider instruction can leak into baseline
// code.
#pragma once

#include "joints/kind_list.hpp"
#include "solver/wide/body_kernels.hpp"
#include "solver/wide/bounce_kernel.hpp"
#include "solver/wide/contact_kernels.hpp"
#include "solver/wide/joint_kernels.hpp"

namespace pawl {

template <class L>
inline constexpr auto jointKernelsOf =
    JointKinds::map([]<class Kind>(Kind) -> Kernels::JointKernels {
        if constexpr (Kind::rowCount == 0) {
            return {};
        } else {
            using K = JointKernel<L, Kind>;
            return {&K::template run<JointPass::begin>, &K::template run<JointPass::warmStart>,
                    &K::template run<JointPass::solve>, &K::template run<JointPass::relax>,
                    &K::template run<JointPass::project>};
        }
    });

template <class L>
consteval Kernels kernelsOf() noexcept {
    using C = ContactKernel<L>;
    return {laneCount<typename L::F>,
            {&bodyKernel<L, BodyPass::accelerate>, &bodyKernel<L, BodyPass::beginPushes>,
             &bodyKernel<L, BodyPass::endPushes>, &bodyKernel<L, BodyPass::repeatPushes>,
             &bodyKernel<L, BodyPass::move>},
            {&C::template run<ContactPass::prepare>, &C::template run<ContactPass::warmStart>,
             &C::template run<ContactPass::solve>, &C::template run<ContactPass::relax>,
             &BounceKernel<L>::run, &C::template run<ContactPass::tally>,
             &C::template run<ContactPass::store>},
            jointKernelsOf<L>.data()};
}

}  // namespace pawl

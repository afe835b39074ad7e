#include "solver/joint_packing.hpp"

#include <cstring>

#include "joints/kind_list.hpp"
#include "solver/joint_loads.hpp"
#include "solver/solver_pose.hpp"

namespace pawl {
namespace {

constexpr std::size_t prefetchDistance = 8;

/// One lane of a block, reached by the offsets of the one-lane layout.
template <class Block>
class Lane {
public:
    Lane(const Batch& batch, std::size_t block, std::size_t lane)
        : width_(batch.kernels->width),
          first_(static_cast<std::byte*>(batch.blocks) + block * width_ * sizeof(Block) +
                 lane * wordSize) {}

    template <class T>
    [[nodiscard]] T read(std::size_t offset) const {
        T value;
        auto* bytes = reinterpret_cast<std::byte*>(&value);
#pragma GCC unroll 64
        for (std::size_t at = 0; at < sizeof(T); at += wordSize) {
            std::memcpy(bytes + at, first_ + (offset + at) * width_, wordSize);
        }
        return value;
    }

private:
    std::size_t width_;
    std::byte* first_;
};

template <class Kind>
struct Packing {
    using Block = JointBlock<Kind, float>;
    using Input = typename Block::Input;

    PAWL_INLINE static Input inputOf(const Simulation& sim, Slot slot, double substepSeconds) {
        const Joint& joint = sim.state.joints[slot];
        const JointLoad& load = sim.state.jointLoads[slot];
        const SolverBodies& bodies = sim.scratch->bodies;
        const std::uint32_t indexA = bodies.indexOf[actingA<Kind>(joint)];
        const std::uint32_t indexB = bodies.indexOf[joint.bodyB];
        const BodyQuad& a = bodies.inverseMasses[indexA];
        const BodyQuad& b = bodies.inverseMasses[indexB];
        const RigCache& plan = sim.cache.rigs;
        const JointPose pose = solverPoseOf<Kind>(sim, joint);
        decltype(Input::impulses) impulses;
        std::memcpy(&impulses, load.rowImpulses.data(), sizeof impulses);
        return {{{{indexA}}, {{indexB}}, a.x, a.angular, b.x, b.angular},
                {convert<float>(pose.start.leverA), convert<float>(pose.start.leverB),
                 convert<float>(pose.start.gap)},
                Kind::template prepare<float>({joint.tuning, pose, load.memory, substepSeconds}),
                1 - static_cast<float>(load.handoverTicks) / longestHandover,
                plan.rigs[plan.joints[slot].rig].light ? 1.0F : 0.0F,
                static_cast<float>(plan.joints[slot].relaxation) / 255,
                impulses};
    }

    /// The joints of a colour lie far apart, and each spans several cache lines.
    PAWL_INLINE static void prefetch(const State& state, Slot slot) {
        const auto* joint = reinterpret_cast<const char*>(&state.joints[slot]);
        for (std::size_t at = 0; at < sizeof(Joint); at += sizeof(CacheLine))
            __builtin_prefetch(joint + at);
        __builtin_prefetch(joint + sizeof(Joint) - 1);
        __builtin_prefetch(&state.jointLoads[slot]);
    }

    static void pack(Simulation& sim, const Batch& batch, Share blocks) {
        const double substepSeconds = Timing(sim.state.settings()).substepSeconds;
        const std::size_t width = batch.kernels->width;
        for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
            std::byte* packed =
                static_cast<std::byte*>(batch.blocks) + block * width * sizeof(Block);
            for (std::size_t index = block * width; index < (block + 1) * width; ++index) {
                if (index + prefetchDistance < batch.count)
                    prefetch(sim.state, batch.joints[index + prefetchDistance]);
                if (index < batch.count) {
                    new (packed) Input(inputOf(sim, batch.joints[index], substepSeconds));
                } else {
                    new (packed) Input{};
                }
                packed += packedBytes<Kind>;
            }
        }
    }

    [[gnu::flatten]] static void unpack(Simulation& sim, const Batch& batch, Share blocks) {
        const LoadRecorder recorder{Timing(sim.state.settings())};
        Clusters& clusters = sim.scratch->clusters;
        const std::size_t width = batch.kernels->width;
        for (std::size_t block = blocks.begin; block < blocks.end; ++block) {
            const std::size_t used = std::min(width, batch.count - block * width);
            for (std::size_t lane = 0; lane < used; ++lane) {
                const Lane<Block> source(batch, block, lane);
                const auto ends = source.template read<Ends<float>>(offsetof(Input, ends));
                const auto impulses =
                    source.template read<decltype(Input::impulses)>(offsetof(Input, impulses));
                const auto totals =
                    source.template read<LoadTotals<float>>(offsetof(Block, totals));
                JointLoad& load = sim.state.jointLoads.marked(batch.joints[block * width + lane]);
                for (std::size_t row = 0; row < Kind::rowCount; ++row) {
                    load.rowImpulses[row] = storable(impulses[row], largestLoad);
                }
                if (load.handoverTicks > 0) --load.handoverTicks;
                recorder.record(load, totals.force, totals.torque, totals.onB.linear,
                                ends.inverseMassA + ends.inverseMassB);
                if (clusters.size() == 0) continue;
                const auto widen = [](const Twist<float>& impulse) {
                    return Twist<double>{convert<double>(impulse.linear), impulse.angular};
                };
                clusters.takeJointImpulses(sim, batch.joints[block * width + lane],
                                           {0, 0, widen(totals.onA), widen(totals.onB)}, true);
            }
        }
    }
};

constexpr auto packers = JointKinds::map([]<class Kind>(Kind) {
    if constexpr (Kind::rowCount == 0) {
        return JointPacker{};
    } else {
        return JointPacker{sizeof(JointBlock<Kind, float>), &Packing<Kind>::pack,
                           &Packing<Kind>::unpack};
    }
});

}  // namespace

const JointPacker& jointPacker(JointKindIndex kind) {
    return packers[kind];
}

}  // namespace pawl

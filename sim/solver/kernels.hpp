// The contract between the step and its SIMD back ends. Constraints are packed in blocks of one
// lane each. No two in a batch share a dynamic body, so the width never affects a result.
#pragma once

#include "joints/rows.hpp"
#include "pawl/world.hpp"
#include "solver/constants.hpp"
#include "state/contact_records.hpp"

namespace pawl {

/// A body's two linear components and its angular one, in one 128-bit load.
struct alignas(16) BodyQuad {
    float x = 0;
    float y = 0;
    float angular = 0;
    float unused = 0;
};

/// The solver's index of every static body.
inline constexpr std::uint32_t staticIndex = 0;
/// This many fill a cache line.
inline constexpr std::uint32_t bodiesPerLine = 4;

/// Where a contact lies as the step begins. The solver loads it four floats at a time.
struct alignas(16) ContactPlace {
    Rotation rotationA;
    /// How far B's origin has moved since the manifold was found, in A's axes.
    Vec2 drift;
    /// To B's origin.
    Vec2 fromCenterA;
    Vec2 fromCenterB;
    /// How far B has turned against A since then.
    float turn = 0;
    Slot contact = noSlot;
    std::uint32_t indexA = staticIndex;
    std::uint32_t indexB = staticIndex;
};

/// A contact's impulses over a step. The moments are about the solver's bodies.
struct alignas(16) ContactTotals {
    Vec2 onB;
    float momentOnA = 0;
    float momentOnB = 0;
};

/// What a sweep for bounces has found.
struct BounceReport {
    bool possible = false;
    bool happened = false;
};

/// What a step's kernels work on.
struct SolverView {
    // By solver index.
    BodyQuad* velocities = nullptr;
    /// Since the step began.
    BodyQuad* moves = nullptr;
    /// The change of velocity that contacts make in a substep.
    BodyQuad* contactPushes = nullptr;
    /// Inverse mass in x, and inverse inertia.
    const BodyQuad* inverseMasses = nullptr;
    /// The change of velocity in a substep, and the share that damping leaves.
    BodyQuad* kicks = nullptr;
    const BodyQuad* dampings = nullptr;
    /// Bodies that cannot yield are written here instead, a cache line for each worker.
    std::uint32_t firstSpareIndex = 0;

    // By slot.
    const Contact* contacts = nullptr;
    ContactImpulses* contactImpulses = nullptr;

    float substepSeconds = 0;
    float substepRate = 0;
    float substeps = 0;
    BounceReport* bounces = nullptr;
    float bounceSpeed = 0;
    /// What stands in for rigid, since iteration needs a little give to stay stable.
    Softness<float> jointSoftness;
};

struct Kernels;

/// Constraints of one colour and kind.
struct Batch {
    const Kernels* kernels = nullptr;
    void* blocks = nullptr;
    std::uint32_t count = 0;
    std::uint32_t blockCount = 0;
    /// An overflow: its constraints may share bodies, so they run one by one.
    bool serial = false;
    /// Joints only.
    std::uint32_t kind = 0;
    const Slot* joints = nullptr;
    /// Contacts only.
    const ContactPlace* places = nullptr;
    /// Those on clusters come last. From this one on, `totals` are kept beside the places.
    std::uint32_t firstTallied = 0;
    ContactTotals* totals = nullptr;
    Softness<float> softness;
};

struct Share {
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    std::uint32_t worker = 0;
};

enum class BodyPass : std::uint8_t {
    accelerate,
    /// These two go around a pass over contacts, and add what it does to `contactPushes`.
    beginPushes,
    endPushes,
    /// A warm start for every contact at once: the same pushes as in the last substep.
    repeatPushes,
    move,
    count,
};
enum class ContactPass : std::uint8_t {
    prepare,
    warmStart,
    solve,
    relax,
    bounce,
    tally,
    store,
    count
};
enum class JointPass : std::uint8_t { begin, warmStart, solve, relax, project, count };

struct Kernels {
    using BodyKernel = void (*)(const SolverView&, Share indices);
    using BatchKernel = void (*)(const SolverView&, const Batch&, Share blocks);
    using JointKernels = std::array<BatchKernel, static_cast<std::size_t>(JointPass::count)>;

    std::uint32_t width = 1;
    std::array<BodyKernel, static_cast<std::size_t>(BodyPass::count)> bodies{};
    std::array<BatchKernel, static_cast<std::size_t>(ContactPass::count)> contacts{};
    /// By kind.
    const JointKernels* joints = nullptr;
};

// Each is defined in a file of its own, compiled for its instruction set.
extern const Kernels scalarKernels;
extern const Kernels fourLaneKernels;
extern const Kernels avx2Kernels;
extern const Kernels avx512Kernels;

/// The widest that this processor has. Throws Error if it lacks one that is asked for by name.
Simd resolveSimd(Simd simd);
/// The narrowest back end that takes `count` constraints in one block, up to `widest`.
const Kernels& kernelsFor(Simd widest, std::size_t count);

}  // namespace pawl

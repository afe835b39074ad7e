#include "solver/batches.hpp"

#include "joints/kinds.hpp"
#include "solver/joint_packing.hpp"
#include "solver/scratch.hpp"
#include "solver/timing.hpp"
#include "solver/wide/blocks.hpp"

namespace pawl {
namespace {

Batch batchOf(Simd widest, std::size_t count, bool serial) {
    Batch batch;
    batch.kernels = &kernelsFor(widest, serial ? 1 : count);
    batch.count = static_cast<std::uint32_t>(count);
    batch.blockCount = (batch.count + batch.kernels->width - 1) / batch.kernels->width;
    batch.serial = serial;
    return batch;
}

/// Calls `visit(batch, lines)` with the cache lines that each batch's blocks take.
template <class Visit>
void forEachBatch(WorkerScratch& scratch, Visit visit) {
    const auto measure = [&](Batch& batch, std::size_t bytesPerLane) {
        const std::size_t bytes = bytesPerLane * batch.blockCount * batch.kernels->width;
        visit(batch, (bytes + sizeof(CacheLine) - 1) / sizeof(CacheLine));
    };
    for (Batch& batch : scratch.jointBatches) measure(batch, jointPacker(batch.kind).bytesPerLane);
    for (Batch& batch : scratch.contactBatches) measure(batch, sizeof(ContactBlock<float>));
}

}  // namespace

void bucketJoints(const ZoneRun& run) {
    Simulation& sim = run.sim;
    WorkerScratch& scratch = scratchOf(run);
    const RigCache& plan = sim.cache.rigs;
    const StrainedRigs& strained = sim.scratch->strainedRigs;
    scratch.jointBuckets.resize(jointKindCount() * RigCache::colorCount);
    for (std::vector<Slot>& bucket : scratch.jointBuckets) bucket.clear();
    scratch.rigs.beginZone(run);
    for (const Slot joint : run.zone.joints) {
        const RigCache::JointPlace& place = plan.joints[joint];
        if (!run.again) sim.scratch->warmStarts.keep(joint, sim.state.jointLoads[joint]);
        if (place.welds) {
            ++scratch.solved.mergedWelds;
        } else if (place.rig != noSlot && strained.isDirect(plan, place.rig)) {
            scratch.rigs.addJoint(run, joint, place.rig);
        } else if (place.rig == noSlot || place.internal) {
            JointLoad& load = sim.state.jointLoads.marked(joint);
            load = {.impulse = {}, .strained = false, .memory = load.memory};
        } else {
            const Rig& rig = plan.rigs[place.rig];
            const bool isStrained = strained.contains(place.rig);
            // On a hub, many small loads add up.
            if (place.relaxation < 255 || (isStrained && sim.state.jointLoads[joint].strained))
                scratch.tensionGuard.addJoint(sim, joint);
            if (rig.exact || (isStrained && !rig.cheap)) ++scratch.solved.softened;
            scratch.jointBuckets[std::size_t{place.kind} * RigCache::colorCount + place.color]
                .push_back(joint);
        }
    }
    scratch.tensionGuard.apply(sim);
}

void layOutBatches(const ZoneRun& run) {
    const Simulation& sim = run.sim;
    WorkerScratch& scratch = scratchOf(run);
    scratch.jointBatches.clear();
    for (std::size_t i = 0; i < scratch.jointBuckets.size(); ++i) {
        const std::vector<Slot>& joints = scratch.jointBuckets[i];
        if (joints.empty()) continue;
        const bool overflow = (i + 1) % RigCache::colorCount == 0;
        Batch& batch =
            scratch.jointBatches.emplace_back(batchOf(sim.execution.simd, joints.size(), overflow));
        batch.kind = static_cast<std::uint32_t>(i / RigCache::colorCount);
        batch.joints = joints.data();
    }

    const Timing timing(sim.state.settings());
    scratch.contactBatches.clear();
    for (std::size_t color = 0; color < colors::count; ++color) {
        const std::vector<ContactPlace>& places = scratch.contactBuckets.of(color);
        if (places.empty()) continue;
        Batch& batch = scratch.contactBatches.emplace_back(
            batchOf(sim.execution.simd, places.size(), colors::isOverflow(color)));
        batch.places = places.data();
        batch.firstTallied = scratch.contactBuckets.firstOnCluster(color);
        batch.softness = timing.contactSoftness(color >= colors::firstAnchored);
    }

    if (run.zone.hasClusters()) {
        const auto lanesOf = [](const Batch& batch) {
            return batch.blockCount * batch.kernels->width;
        };
        std::size_t lanes = 0;
        for (const Batch& batch : scratch.contactBatches) lanes += lanesOf(batch);
        scratch.contactTotals.assign(lanes, {});
        ContactTotals* totals = scratch.contactTotals.data();
        for (Batch& batch : scratch.contactBatches)
            batch.totals = std::exchange(totals, totals + lanesOf(batch));
    }

    std::size_t total = 0;
    forEachBatch(scratch, [&](Batch&, std::size_t lines) { total += lines; });
    if (total > scratch.blocks.size()) scratch.blocks.resize(total + total / 8);
    CacheLine* next = scratch.blocks.data();
    forEachBatch(scratch, [&](Batch& batch, std::size_t lines) {
        batch.blocks = next;
        next += lines;
    });
}

}  // namespace pawl

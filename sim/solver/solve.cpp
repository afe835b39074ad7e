#include "solver/solve.hpp"

#include "solver/batches.hpp"
#include "solver/joint_packing.hpp"
#include "solver/medium_loads.hpp"
#include "solver/parallel.hpp"
#include "solver/scratch.hpp"
#include "solver/timing.hpp"

namespace pawl {
namespace {

constexpr std::size_t leastConstraintsPerWorker = 200;
constexpr std::size_t leastBodiesPerWorker = 1000;

/// Runs passes over the bodies and batches of one zone.
class Passes {
public:
    Passes(const ZoneRun& run, const Timing& timing) : run_(run), scratch_(scratchOf(run)) {
        Simulation& sim = run.sim;
        SolverBodies& bodies = sim.scratch->bodies;
        view_ = {.velocities = bodies.velocities.data(),
                 .moves = bodies.moves.data(),
                 .contactPushes = bodies.contactPushes.data(),
                 .inverseMasses = bodies.inverseMasses.data(),
                 .kicks = bodies.kicks.data(),
                 .dampings = bodies.dampings.data(),
                 .firstSpareIndex = bodies.firstSpareIndex + run.worker * bodiesPerLine,
                 .substepSeconds = static_cast<float>(timing.substepSeconds),
                 .substepRate = static_cast<float>(timing.substepRate),
                 .substeps = static_cast<float>(timing.substeps),
                 .bounces = &bounces_,
                 .bounceSpeed = sim.state.settings().bounceSpeed,
                 .jointSoftness = timing.jointSoftness()};
        if (scratch_.contactBatches.empty()) return;
        view_.contacts = &sim.state.contacts[0];
        view_.contactImpulses = &sim.state.contactImpulses.marked(0);
    }

    void bodies(BodyPass pass) const {
        const bool aboutContacts = pass != BodyPass::accelerate && pass != BodyPass::move;
        if (aboutContacts && scratch_.contactBatches.empty()) return;
        const std::size_t count = run_.zone.firstMemberIndex - run_.zone.firstIndex;
        const std::uint32_t first = run_.zone.firstIndex;
        const auto kernel =
            kernelsFor(run_.execution.simd, count).bodies[static_cast<std::size_t>(pass)];
        inParallel(run_.execution, count, count / leastBodiesPerWorker,
                   [&](Share share) { kernel(view_, {first + share.begin, first + share.end}); });
    }
    void contacts(ContactPass pass) const {
        for (const Batch& batch : scratch_.contactBatches) {
            const auto kernel = batch.kernels->contacts[static_cast<std::size_t>(pass)];
            overBlocks(batch, [&](Share blocks) { kernel(view_, batch, blocks); });
        }
    }
    /// A pass whose effect the next substep will start from.
    void pushingContacts(ContactPass pass) const {
        bodies(BodyPass::beginPushes);
        contacts(pass);
        bodies(BodyPass::endPushes);
    }
    void bounce() {
        for (int sweep = 0; sweep < tuning::maxBounceSweeps && bounces_.possible; ++sweep) {
            bounces_ = {};
            for (const Batch& batch : scratch_.contactBatches)
                batch.kernels->contacts[static_cast<std::size_t>(ContactPass::bounce)](
                    view_, batch, {0, batch.blockCount});
            if (!bounces_.happened) return;
        }
    }
    void warmStartRolling() const { scratch_.rolling.warmStart(run_.sim.scratch->bodies); }
    void solveRolling() const { scratch_.rolling.solve(run_.sim.scratch->bodies); }
    /// Adds this substep's impulses to the totals of the contacts on clusters.
    void tallyContacts() const {
        for (const Batch& batch : scratch_.contactBatches) {
            if (batch.firstTallied == batch.count) continue;
            const auto kernel =
                batch.kernels->contacts[static_cast<std::size_t>(ContactPass::tally)];
            kernel(view_, batch, {batch.firstTallied / batch.kernels->width, batch.blockCount});
        }
    }
    void joints(JointPass pass) const {
        for (const Batch& batch : scratch_.jointBatches) {
            const auto kernel = batch.kernels->joints[batch.kind][static_cast<std::size_t>(pass)];
            overBlocks(batch, [&](Share blocks) { kernel(view_, batch, blocks); });
        }
    }
    template <class Step>
    void jointRecords(Step JointPacker::* step) const {
        for (const Batch& batch : scratch_.jointBatches) {
            overBlocks(batch, [&](Share blocks) {
                (jointPacker(batch.kind).*step)(run_.sim, batch, blocks);
            });
        }
    }
    template <class Stage>
    void rigs(Stage stage) const {
        scratch_.rigs.forEachInZone(run_.execution, stage);
    }

private:
    template <class Work>
    void overBlocks(const Batch& batch, Work work) const {
        inParallel(run_.execution, batch.blockCount,
                   batch.serial ? 1 : batch.count / leastConstraintsPerWorker, work);
    }

    ZoneRun run_;
    WorkerScratch& scratch_;
    BounceReport bounces_{.possible = true};
    SolverView view_;
};

void substep(Passes& passes, bool first, bool last) {
    passes.bounce();
    passes.rigs([](RigSystem& rig) { rig.noteBounces(); });
    passes.bodies(BodyPass::accelerate);
    passes.joints(JointPass::warmStart);
    passes.warmStartRolling();
    if (first) {
        passes.pushingContacts(ContactPass::warmStart);
    } else {
        passes.bodies(BodyPass::repeatPushes);
    }

    passes.rigs([](RigSystem& rig) { rig.drive(); });
    passes.joints(JointPass::solve);
    passes.solveRolling();
    passes.pushingContacts(ContactPass::solve);
    passes.rigs([](RigSystem& rig) { rig.correct(); });

    passes.bodies(BodyPass::move);
    passes.rigs([&](RigSystem& rig) { rig.move(last); });

    passes.joints(JointPass::relax);
    passes.solveRolling();
    passes.pushingContacts(ContactPass::relax);
    passes.tallyContacts();
    passes.rigs([&](RigSystem& rig) { rig.relax(last); });
}

void finishClusters(const ZoneRun& run) {
    Simulation& sim = run.sim;
    Clusters& clusters = sim.scratch->clusters;
    WorkerScratch& scratch = scratchOf(run);
    for (const Batch& batch : scratch.contactBatches) {
        for (std::uint32_t i = batch.firstTallied; i < batch.count; ++i) {
            clusters.takeContactImpulse(sim, batch.places[i], batch.totals[i]);
        }
    }
    for (const AwakeCluster& cluster : clusters.of(run.zone)) {
        sim.mediumLoads->loadMembers(sim, cluster);
        clusters.recordLoads(sim, cluster, scratch.weldBuffer);
        clusters.moveMembers(sim.scratch->bodies, cluster);
    }
}

void solveZone(const ZoneRun& run, UpdateContacts updateContacts) {
    const Timing timing(run.sim.state.settings());
    WorkerScratch& scratch = scratchOf(run);
    run.sim.scratch->bodies.gather(run, static_cast<float>(timing.substepSeconds));
    bucketJoints(run);
    updateContacts(run);
    scratch.rolling.find(run);
    scratch.solved.softened += scratch.rigs.formSystems(run, scratch.contactBuckets);
    layOutBatches(run);

    Passes passes(run, timing);
    passes.jointRecords(&JointPacker::pack);
    passes.joints(JointPass::begin);
    passes.contacts(ContactPass::prepare);
    for (std::uint32_t i = 0; i < timing.substeps; ++i) {
        substep(passes, i == 0, i + 1 == timing.substeps);
    }
    for (int i = 0; i < tuning::positionSweeps; ++i) passes.joints(JointPass::project);
    passes.contacts(ContactPass::store);
    passes.jointRecords(&JointPacker::unpack);
    passes.rigs([&](RigSystem& rig) { rig.store(run.sim); });
    finishClusters(run);
}

void solveZones(Simulation& sim, UpdateContacts updateContacts) {
    const std::span<Zone> zones = sim.scratch->zones.all();
    const unsigned workers = workerCount(sim.execution);
    const bool apart = workers > 1 && sim.scratch->zones.suit(workers);
    const Execution within{sim.execution.simd, apart ? nullptr : sim.execution.workers};
    inParallel(sim.execution, zones.size(), apart ? workers : 1, [&](Share share) {
        for (std::size_t i = share.begin; i < share.end; ++i) {
            if (!zones[i].bodies.empty())
                solveZone({sim, zones[i], within, share.worker}, updateContacts);
        }
    });
}

/// Its zones have been chosen.
void beginSolve(Simulation& sim) {
    Scratch& scratch = *sim.scratch;
    scratch.planner.update(sim);
    scratch.strainedRigs.find(sim, scratch.zones.all());
    scratch.squeezedBodies.find(sim);
    scratch.bodies.number(sim, scratch.zones.all());
    for (WorkerScratch& worker : scratch.workers) {
        worker.rigs.beginStep();
        worker.solved = {};
    }
}

}  // namespace

void solve(Simulation& sim, UpdateContacts updateContacts) {
    Scratch& scratch = *sim.scratch;
    scratch.zones.divide(sim);
    scratch.reserveWarmStarts(sim);
    sim.state.jointLoads.markEdited(sim.cache.awakeJoints);
    sim.state.contactImpulses.markEdited(sim.cache.awakeContacts);
    beginSolve(sim);
    solveZones(sim, updateContacts);

    sim.solved = {};
    for (const WorkerScratch& worker : scratch.workers) {
        sim.solved.directJoints += worker.rigs.jointCount();
        sim.solved.mergedWelds += worker.solved.mergedWelds;
        sim.solved.softened += worker.solved.softened;
    }
}

void solveAgain(Simulation& sim, UpdateContacts updateContacts, const Zone& zone,
                std::span<const ContactPlace> ahead) {
    Scratch& scratch = *sim.scratch;
    scratch.workers.resize(workerCount(sim.execution));
    scratch.zones.take(zone);
    beginSolve(sim);
    solveZone({sim, scratch.zones.all()[0], sim.execution, 0, true, ahead}, updateContacts);
}

}  // namespace pawl

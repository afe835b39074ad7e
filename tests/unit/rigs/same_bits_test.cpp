// Rigs and clusters are planned in a cache, which must never show in the results.
#include "pawl/thread_pool.hpp"
#include "support/welded.hpp"

namespace pawl::sandbox {
namespace {

/// Edits that split, join, move and reweigh the first few of `weldedVehicles`.
std::vector<Command> vehicleEditsAt(Tick tick) {
    switch (tick) {
        case 10:
            return {{{DestroyBody{"v0.0_2"}}}, {{SetBody{"v1.4_1", {.mass = 40}}}}};
        case 20:
            return {{{SetJoint{"v2.4_0+v2.5_0", {.breakForce = 0}},
                      SetJoint{"v2.4_1+v2.5_1", {.breakForce = 0}},
                      SetJoint{"v2.4_2+v2.5_2", {.breakForce = 0}}}}};
        case 30:
            return {{{weld("v0.9_1", "v1.0_1", {6, 1.5})}}};
        case 40:
            return {{{SetBody{"v3.2_2", {.position = Point{22, 5}}}}}};
        case 50:
            return {{{SetJoint{"v1.w0", {.solver = SolverChoice::cheap}}}},
                    {{SetBody{"v3.0_0", {.type = BodyType::fixed}}}}};
        default:
            return {};
    }
}

std::vector<std::uint64_t> vehicleHashes(int count, Execution execution, bool reloading = false) {
    World world({}, weldedVehicles(count), execution);
    std::vector<std::uint64_t> hashes;
    while (world.tick() < 70) {
        for (const Outcome& outcome : world.advance(vehicleEditsAt(world.tick())).outcomes) {
            EXPECT_TRUE(outcome.ok()) << outcome.message;
        }
        EXPECT_GT(world.counts().mergedWelds, weldsPerVehicle * (count - 1));
        hashes.push_back(world.hash());
        if (reloading) world = World(world.image(), execution);
    }
    return hashes;
}

TEST(SameBits, ClustersGoThroughASnapshotOnEveryTick) {
    EXPECT_EQ(vehicleHashes(4, {}, true), vehicleHashes(4, {}));
}

TEST(SameBits, ClustersAgreeAtEverySimdWidthAndOnThreads) {
    // Fewer would not be divided between threads.
    constexpr int count = 48;
    const std::vector<std::uint64_t> expected = vehicleHashes(count, {Simd::scalar});
    for (const Simd simd : {Simd::sse2, Simd::avx2, Simd::avx512}) {
        if (!isSupported(simd)) continue;
        EXPECT_EQ(vehicleHashes(count, {simd}), expected) << nameOf(simd);
    }
    ThreadPool pool(3);
    EXPECT_EQ(vehicleHashes(count, {.workers = &pool}), expected);
}

TEST(SameBits, ARollbackUndoesTheEditsOfClusters) {
    World world({}, weldedVehicles(4));
    SavedWorld saved;
    for (const std::uint64_t expected : vehicleHashes(4, {})) {
        world.save(saved);
        world.advance(std::vector<Command>{{{DestroyBody{"v1.5_1"}}}});
        world.restore(saved);
        world.advance(vehicleEditsAt(world.tick()));
        ASSERT_EQ(world.hash(), expected) << world.tick();
    }
}

TEST(SameBits, EditingOneRigLeavesSleepingOnesAsAReloadedWorldHasThem) {
    Operations setup{ground(), disc("hook", {-20, 5}), axle("hook", {-20, 7})};
    for (int i = 0; i < 3; ++i) {
        const std::string name = "h" + std::to_string(i) + ".";
        append(setup, slab(name, {5.0 * i, 0.24}, 3, 2));
        append(setup, {block(name, {5.0 * i + 1.5, 0.24}),
                       joint(JointType::revolute, name, cell(name, 2, 0), name, {},
                             Point{5.0 * i + 1.25, 0.24})});
    }
    Sandbox kept(setup, {});
    ASSERT_EQ(kept.run(120).world.counts().awakeBodies, 0U);
    const JointState asleep = kept.joint("h1.0_0+h1.0_1");
    for (int i = 0; i < 10; ++i) {
        kept.apply(joint(JointType::distance, "grapple", {}, "hook"));
        kept.apply(DestroyJoint{"grapple"});
        ASSERT_EQ(kept.world.counts().awakeBodies, 1U);
        ASSERT_EQ(kept.world.counts().directJoints, 1U);
        ASSERT_EQ(kept.world.counts().mergedWelds, 0U);
    }
    EXPECT_EQ(kept.joint("h1.0_0+h1.0_1"), asleep);

    World reloaded(kept.world.image());
    const std::vector<Command> kick{{{ApplyImpulse{"h1.", {3, 9}}}}};
    for (World* world : {&kept.world, &reloaded}) {
        world->advance(kick);
        EXPECT_EQ(world->counts().mergedWelds, 7U);
        for (int i = 0; i < 60; ++i) world->advance();
    }
    EXPECT_EQ(kept.world.hash(), reloaded.hash());
}

}  // namespace
}  // namespace pawl::sandbox

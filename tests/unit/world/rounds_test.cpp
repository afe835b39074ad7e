// Ticks that are solved several times give the same bits however they are run.
#include "pawl/thread_pool.hpp"
#include "support/sweep.hpp"
#include "support/welded.hpp"

namespace pawl::sandbox {
namespace {

constexpr int panesPerLane = 3;

/// Each lane has a tonne that smashes through panes, and a bullet that strikes a row of balls.
Operations smashingLanes(int lanes) {
    Draws draws(1);
    Operations setup;
    for (int lane = 0; lane < lanes; ++lane) {
        const double y = 5.0 * lane;
        append(setup,
               {body("", {-draws.between(1, 2), y}, circle(0.5F), moving(20, 0, {.mass = 1000})),
                body("", {-draws.between(2, 9), y + 2.5}, circle(0.1F, slick(1)),
                     moving(90, 0, {.bullet = true}))});
        for (int i = 0; i < panesPerLane; ++i) {
            const std::string name = numbered("pane", lane * panesPerLane + i);
            append(setup, {body(name, {0.25 * i, y}, box(0.1F, 1)),
                           weld("", name, {0.25 * i, y}, {.breakForce = 100}),
                           body("", {0.2 * i, y + 2.5}, circle(0.1F, slick(1)))});
        }
    }
    return setup;
}

std::vector<std::uint64_t> smashingHashes(int lanes, Execution execution, bool reloading = false) {
    World world(weightless, smashingLanes(lanes), execution);
    std::vector<std::uint64_t> hashes;
    while (world.tick() < 15) {
        world.advance();
        hashes.push_back(world.hash());
        if (reloading) world = World(world.image(), execution);
    }
    EXPECT_EQ(world.counts().joints, 0U);
    return hashes;
}

TEST(Rounds, GoThroughASnapshotOnEveryTick) {
    EXPECT_EQ(smashingHashes(8, {}, true), smashingHashes(8, {}));
}

TEST(Rounds, AgreeAtEverySimdWidthAndOnThreads) {
    // Enough to be divided between threads.
    constexpr int lanes = 200;
    const std::vector<std::uint64_t> expected = smashingHashes(lanes, {Simd::scalar});
    for (const Simd simd : {Simd::sse2, Simd::avx2, Simd::avx512}) {
        if (!isSupported(simd)) continue;
        EXPECT_EQ(smashingHashes(lanes, {simd}), expected) << nameOf(simd);
    }
    ThreadPool pool(3);
    EXPECT_EQ(smashingHashes(lanes, {.workers = &pool}), expected);
}

}  // namespace
}  // namespace pawl::sandbox

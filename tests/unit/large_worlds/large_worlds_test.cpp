// Worlds that are large enough to be solved in zones, and what a step allocates.
#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>
#include <new>

#include "pawl/thread_pool.hpp"
#include "pawl/world.hpp"

namespace {

std::atomic<std::size_t>& allocations() {
    static std::atomic<std::size_t> count;
    return count;
}

void* allocate(std::size_t size, std::size_t alignment) {
    ++allocations();
    void* memory = std::aligned_alloc(alignment, (size / alignment + 1) * alignment);
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
}

}  // namespace

// NOLINTBEGIN(*-no-malloc, *-owning-memory, *-inconsistent-declaration-parameter-name)
void* operator new(std::size_t size) {
    return allocate(size, alignof(std::max_align_t));
}
void* operator new(std::size_t size, std::align_val_t alignment) {
    return allocate(size, static_cast<std::size_t>(alignment));
}
void operator delete(void* memory) noexcept {
    std::free(memory);
}
void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
    std::free(memory);
}
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
    std::free(memory);
}
// NOLINTEND(*-no-malloc, *-owning-memory, *-inconsistent-declaration-parameter-name)

namespace pawl {
namespace {

using Operations = std::vector<Operation>;

BodyDef crate(std::string name, Point position, Vec2 velocity = {}) {
    return {.name = std::move(name),
            .settings = {.position = position, .velocity = velocity},
            .shapes = {{.type = ShapeType::box, .halfExtents = {0.5F, 0.5F}}}};
}

Operations ground() {
    return {BodyDef{.settings = {.type = BodyType::fixed, .position = Point{0, -1}},
                    .shapes = {{.type = ShapeType::box, .halfExtents = {900, 1}}}}};
}

/// Pyramids of 15 crates, which lie still from the first tick.
void addPiles(Operations& setup, int count, double left) {
    for (int pile = 0; pile < count; ++pile) {
        for (int row = 0; row < 5; ++row) {
            for (int i = row; i < 5; ++i) {
                setup.emplace_back(crate("", {left + 7 * pile + 1.1 * i - 0.55 * row, 0.5 + row}));
            }
        }
    }
}

/// A chain that hangs and is solved directly, and a loose pair that is iterated.
void addRigs(Operations& setup, const std::string& name, double x) {
    for (int i = 0; i < 6; ++i) {
        const std::string link = name + std::to_string(i);
        setup.emplace_back(crate(link, {x, 20.0 - 1.2 * i}));
        setup.emplace_back(JointDef{.type = JointType::revolute,
                                    .bodyA = i == 0 ? Ref{} : Ref{name + std::to_string(i - 1)},
                                    .bodyB = link,
                                    .anchor = Point{x, 20.6 - 1.2 * i}});
    }
    setup.emplace_back(crate(name + "left", {x, 0.5}));
    setup.emplace_back(crate(name + "right", {x + 2, 0.5}));
    setup.emplace_back(JointDef{.bodyA = name + "left", .bodyB = name + "right"});
}

/// Two sets of rigs, and a crate that strikes one and then the other. `piles` of other bodies come
/// between the two in the order of slots, which puts them in different zones until then.
Operations duel(int piles) {
    Operations setup = ground();
    addRigs(setup, "a", -20);
    addPiles(setup, piles, 10);
    addRigs(setup, "b", -17.9);
    setup.emplace_back(crate("shot", {-24, 14.4}, {30, 0}));
    return setup;
}

constexpr int pilesForZones = 120;

TEST(Zones, ChangeNoBitOfWhatIslandsDoAsTheyMeetAndPart) {
    ThreadPool pool(2);
    const WorldSettings settings{.sleep = false};
    World small(settings, duel(0));
    World large(settings, duel(pilesForZones));
    World threaded(settings, duel(pilesForZones), {.workers = &pool});
    for (int tick = 1; tick <= 70; ++tick) {
        small.advance();
        ASSERT_EQ(large.advance().events, threaded.advance().events) << tick;
        ASSERT_EQ(large.hash(), threaded.hash()) << tick;
        ASSERT_EQ(large.counts().directJoints, small.counts().directJoints) << tick;
        for (const char* name : {"a5", "aright", "b5", "bleft", "shot"}) {
            ASSERT_EQ(large.body(name).position, small.body(name).position) << name << tick;
            ASSERT_EQ(large.body(name).velocity, small.body(name).velocity) << name << tick;
        }
    }
    EXPECT_EQ(large.hash(), large.freshHash());
    EXPECT_GT(large.body("b5").position.x, -17.8) << "the two chains never met";
}

TEST(Workspace, WorldsThatShareOneStepAsTheyWouldAlone) {
    const WorldSettings settings{.sleep = false};
    Operations shuffled = ground();
    addPiles(shuffled, pilesForZones, 10);
    addRigs(shuffled, "a", -20);
    addRigs(shuffled, "b", -30);
    std::vector<std::pair<World, World>> worlds;
    for (const Operations& setup : {duel(0), duel(pilesForZones), shuffled}) {
        worlds.emplace_back(World(settings, setup), World(settings, setup));
    }
    Workspace workspace;
    for (int tick = 1; tick <= 15; ++tick) {
        for (auto& [sharing, alone] : worlds) {
            ASSERT_EQ(sharing.advance({}, workspace).events, alone.advance().events) << tick;
            ASSERT_EQ(sharing.hash(), alone.hash()) << tick;
        }
    }
}

TEST(Allocation, ASettledTickMakesNoneEvenToHashSaveAndRollBack) {
    for (const int piles : {2, pilesForZones}) {
        Operations setup = ground();
        addRigs(setup, "a", -20);
        addPiles(setup, piles, 10);
        const std::size_t beforeWorld = allocations();
        World world({.sleep = false}, setup);
        ASSERT_GT(allocations(), beforeWorld);

        SavedWorld saved;
        const auto play = [&](int ticks) {
            for (int i = 0; i < ticks; ++i) {
                world.save(saved);
                world.advance();
                if (i % 8 == 0) world.restore(saved);
                static_cast<void>(world.hash());
            }
        };
        play(30);
        const std::size_t settled = allocations();
        play(70);
        EXPECT_EQ(allocations() - settled, 0) << piles << " piles";
    }
}

}  // namespace
}  // namespace pawl

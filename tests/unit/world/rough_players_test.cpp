// Each rough build, against a budget that is as much smaller than the default as the build is.
#include <gtest/gtest.h>

#include "pawl/thread_pool.hpp"
#include "support/rough_builds.hpp"

namespace pawl {
namespace {

class RoughPlayer : public testing::TestWithParam<std::string_view> {};

constexpr PlayerId roughPlayer = 1;
constexpr PlayerId bystander = 2;
/// Even refusing a command is work. The server bounds how many there are.
constexpr std::uint64_t refusalWork = 3000;

World roomWith(std::uint64_t budget, Point origin, Execution execution = {}) {
    const Point floorCenter{origin.x, origin.y - 1};
    const Point far{origin.x, origin.y - 5000};
    const std::vector<Operation> setup{
        BodyDef{.settings = {.type = BodyType::fixed, .position = floorCenter},
                .shapes = {{.type = ShapeType::box, .halfExtents = {500, 1}}}},
        Join{.player = roughPlayer}, Join{.player = bystander},
        BodyDef{.name = "top",
                .owner = bystander,
                .settings = {.position = far, .spin = 1, .gravityScale = 0},
                .shapes = {{.radius = 1}}}};
    return World({.playersEditWorld = true, .maxWorkPerPlayer = budget}, setup, execution);
}

std::uint64_t debtOf(const World& world, PlayerId player) {
    return world.player(player).value_or(PlayerState{.debt = UINT64_MAX}).debt;
}

TEST_P(RoughPlayer, BuildsWithinTheQuotas) {
    World world = roomWith(0, {});
    const RoughPlan plan{.build = GetParam(), .size = 0.02, .player = roughPlayer};
    const Outcome outcome = world.advance(roughCommands(plan, world, 0)).outcomes.at(0);
    EXPECT_EQ(outcome.ok(), GetParam() != "refused_building") << outcome.message;
}

TEST_P(RoughPlayer, IsHeldToTheBudgetAlikeOnEveryReplica) {
    constexpr Tick ticks = 24;
    ThreadPool pool(3);
    std::uint64_t seed = 0;
    for (const auto& [size, budget] :
         {std::pair<double, std::uint64_t>(0.02, 200'000), {0.05, 60'000}, {0.15, 1'500'000}}) {
        ++seed;
        SCOPED_TRACE("size " + std::to_string(size));
        const RoughPlan plan{GetParam(), size, seed, roughPlayer, {seed == 2 ? 1e5 : 0, 0}, true};
        World world = roomWith(budget, plan.origin);
        World threaded = roomWith(budget, plan.origin, {.workers = &pool});
        std::uint64_t work = 0;
        std::uint64_t refusals = 0;
        for (Tick age = 0; age < ticks; ++age) {
            const std::vector<Command> commands = roughCommands(plan, world, age);
            World joiner(world.image(), {.simd = Simd::scalar});
            const TickResult& result = world.advance(commands);
            work += result.work;
            for (const Outcome& outcome : result.outcomes) refusals += outcome.ok() ? 0 : 1;
            for (World* other : {&joiner, &threaded}) {
                const TickResult& theirs = other->advance(commands);
                ASSERT_EQ(theirs.work, result.work) << "tick " << result.tick;
                ASSERT_EQ(theirs.events, result.events) << "tick " << result.tick;
                ASSERT_EQ(other->hash(), world.hash()) << "tick " << result.tick;
            }
        }
        // All that was not paid for is still owed, so the player cannot have run up more.
        EXPECT_LE(work, (ticks + 1) * budget + debtOf(world, roughPlayer));
        EXPECT_LE(debtOf(world, roughPlayer), 12 * budget + refusalWork * refusals);
        EXPECT_TRUE(world.body("top").enabled);
        EXPECT_EQ(debtOf(world, bystander), 0U);
    }
}

INSTANTIATE_TEST_SUITE_P(Builds, RoughPlayer, testing::ValuesIn(roughBuildNames()),
                         [](const auto& each) { return std::string(each.param); });

}  // namespace
}  // namespace pawl

// What a world promises the process that it lives in.
#include <gtest/gtest.h>

#include <algorithm>
#include <cfenv>

#include "pawl/world.hpp"

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace pawl {
namespace {

std::vector<Operation> crates(int count, double spacing) {
    std::vector<Operation> setup;
    setup.reserve(count);
    for (int i = 0; i < count; ++i) {
        setup.emplace_back(BodyDef{
            .name = std::to_string(i),
            .settings = {.position = Point{spacing * i, 0}, .angle = spacing * i, .spin = 1.0F},
            .shapes = {{.type = ShapeType::box, .halfExtents = {0.5F, 0.25F}}}});
    }
    return setup;
}

std::uint64_t hashAfterASecond(const std::vector<Operation>& setup) {
    World world({}, setup);
    for (int i = 0; i < 60; ++i) world.advance();
    return world.hash();
}

TEST(Host, ItsRoundingModeChangesNoResultAndIsKept) {
    std::vector<Operation> setup = crates(20, 0.7);
    setup.emplace_back(JointDef{.type = JointType::revolute, .bodyB = "3", .anchor = Point{2, 3}});
    const std::uint64_t expected = hashAfterASecond(setup);
    for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
        std::fesetround(mode);
        const std::uint64_t found = hashAfterASecond(setup);
        const int modeAfter = std::fegetround();
        std::fesetround(FE_TONEAREST);
        EXPECT_EQ(found, expected);
        EXPECT_EQ(modeAfter, mode);
    }
}

#if defined(__x86_64__)
TEST(Host, ItsFlushToZeroChangesNoResultAndIsKept) {
    const std::vector<Operation> setup{BodyDef{.settings = {.velocity = Vec2{1e-40F, 0}}}};
    const std::uint64_t expected = hashAfterASecond(setup);
    constexpr unsigned flushToZero = 0x8040;
    const unsigned before = _mm_getcsr();
    _mm_setcsr(before | flushToZero);
    const std::uint64_t found = hashAfterASecond(setup);
    const unsigned after = _mm_getcsr();
    _mm_setcsr(before);
    EXPECT_EQ(found, expected);
    EXPECT_EQ(after & flushToZero, flushToZero);
}
#endif

TEST(Host, BodiesHeapedOnOneSpotAreDisabledInsteadOfTakingItsMemory) {
    World world({}, crates(3000, 0));
    const auto disabled =
        std::ranges::count(world.advance().events, EventType::bodyDisabled, &Event::type);
    EXPECT_GT(disabled, 1500);
    EXPECT_LT(world.counts().contacts, 1'100'000U);
}

}  // namespace
}  // namespace pawl

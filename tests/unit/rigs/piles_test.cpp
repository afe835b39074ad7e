// Rigs on either side of the solver's thresholds: none may blow up, go soft or change its loads.
#include "support/welded.hpp"
#include "unit/rigs/rig_watch.hpp"

namespace pawl::sandbox {
namespace {

BodyDef terrain(std::vector<Vec2> vertices) {
    return fixed("terrain", {}, {.type = ShapeType::chain, .vertices = std::move(vertices)});
}

Operations ropesOverAPit(int count, int links) {
    const ShapeDef link{
        .type = ShapeType::capsule, .radius = 0.06F, .a = {-0.15F, 0}, .b = {0.15F, 0}};
    Operations setup{terrain({{-9, 20}, {-8, 0}, {0, -4}, {8, 0}, {9, 20}})};
    for (int rope = 0; rope < count; ++rope) {
        const double stagger = (rope * 7 % 11 - 5) / 5.0;
        const Point start{-0.15 * links + stagger, 1 + 0.5 * rope};
        for (int i = 0; i < links; ++i) {
            const Point end{start.x + 0.3 * i, start.y};
            setup.emplace_back(body(cell("r", rope, i), {end.x + 0.15, end.y}, link, {.mass = 1}));
            if (i == 0) continue;
            setup.emplace_back(joint(JointType::revolute, "", cell("r", rope, i - 1),
                                     cell("r", rope, i), {}, end));
        }
    }
    return setup;
}

TEST(Piles, RopesDroppedInAPitStayWholeAndGainNoEnergy) {
    for (const auto& [count, links] : {std::pair{3, 40}, {6, 40}, {10, 20}, {10, 40}, {14, 30}}) {
        SCOPED_TRACE(std::to_string(count) + " ropes of " + std::to_string(links));
        World world({}, ropesOverAPit(count, links));
        test::RigWatch watch(world);
        watch.run(150);
        EXPECT_TRUE(watch.finite);
        EXPECT_LT(watch.worstGap, 0.1);
        // Less than 100 J/kg is in play, so this is under 0.5 J/kg.
        EXPECT_LT(watch.energyGained(), 0.005);
    }
}

TEST(Piles, AWeldedSlabHeldByOneCornerIsRigidAtAnySize) {
    for (const int side : {4, 10, 20, 30}) {
        Operations setup = slab("b", {}, side, side);
        setup.emplace_back(weld("", "b0_0", {-0.25, 0}));
        EXPECT_GT(lowest(Sandbox(setup, {}).ys(cell("b", side - 1, 0), 120)), -0.005) << side;
    }
}

Sandbox carDroppedOnHills(Optional<float> axleBreakForce) {
    std::vector<Vec2> hills;
    for (int x = -30; x <= 30; ++x) {
        const double y = 0.6 * std::sin(x / 5.0) + 0.2 * std::sin(x / 1.7);
        hills.push_back({static_cast<float>(x), static_cast<float>(y)});
    }
    BodyDef car = body("car", {0, 3}, box(1.5F, 0.3F));
    car.shapes.push_back(box(0.6F, 0.25F, {.center = {0, 0.55F}}));
    Operations setup{terrain(hills), car};
    for (const auto& [name, x] : {std::pair{"rear", -1.0}, {"front", 1.0}}) {
        const JointSettings driven = spring(5, 0.7F, limit(-0.25F, 0.25F, motor(-10, 8)));
        append(setup, {body(name, {x, 2.4}, circle(0.4F, {.density = 2, .friction = 1.2F})),
                       joint(JointType::wheel, name, "car", name, driven, Point{x, 2.4})});
    }
    if (axleBreakForce) setup.emplace_back(SetJoint{"rear", {.breakForce = axleBreakForce}});
    return Sandbox(setup, {});
}

TEST(Piles, ALimitThatIsSetFromAReadingBehavesAsRead) {
    const Series free = carDroppedOnHills({}).forces("rear", 180);
    const auto peak = static_cast<float>(highest(free));
    EXPECT_EQ(carDroppedOnHills(1e9F).forces("rear", 180), free);
    EXPECT_EQ(carDroppedOnHills(peak).run(180).events(EventType::jointBreak).size(), 0U);
    EXPECT_EQ(carDroppedOnHills(0.99F * peak).run(180).events(EventType::jointBreak).size(), 1U);
}

}  // namespace
}  // namespace pawl::sandbox

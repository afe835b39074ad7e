// Which solver a rig gets, and that it does not matter to its loads when that changes.
#include <gtest/gtest.h>

#include "unit/rigs/rig_watch.hpp"

namespace pawl::test {
namespace {

using Operations = std::vector<Operation>;

BodyDef disc(const std::string& name, Point position, float mass) {
    return {.name = name,
            .settings = {.position = position, .mass = mass},
            .shapes = {{.radius = 0.3F, .group = -1}}};
}

JointDef hinge(const std::string& name, const Ref& a, const Ref& b, Point anchor) {
    return {.name = name, .type = JointType::revolute, .bodyA = a, .bodyB = b, .anchor = anchor};
}

/// Links "0", "1", ... of 1 kg along a line from the origin, each hinged to the last by "j0", ...
Operations chain(int links, Point step, bool anchored) {
    Operations setup;
    for (int i = 0; i < links; ++i) {
        const std::string name = std::to_string(i);
        setup.emplace_back(disc(name, {step.x * (i + 0.5), step.y * (i + 0.5)}, 1));
        if (i == 0 && !anchored) continue;
        const Ref previous = i == 0 ? Ref{} : Ref{std::to_string(i - 1)};
        setup.emplace_back(hinge("j" + name, previous, name, {step.x * i, step.y * i}));
    }
    return setup;
}

/// A square net that hangs from its whole top edge.
Operations net(int size) {
    const auto knot = [&](int x, int y) { return "k" + std::to_string(y * size + x); };
    Operations setup;
    for (int y = 0; y < size; ++y) {
        for (int x = 0; x < size; ++x) {
            setup.emplace_back(disc(knot(x, y), {100.0 + x, -1.0 * y}, 1));
            const Ref above = y == 0 ? Ref{} : Ref{knot(x, y - 1)};
            setup.emplace_back(hinge("v" + knot(x, y), above, knot(x, y), {100.0 + x, 0.5 - y}));
            if (x > 0)
                setup.emplace_back(hinge("", knot(x - 1, y), knot(x, y), {99.5 + x, -1.0 * y}));
        }
    }
    return setup;
}

Operations operator+(Operations first, const Operations& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

const TickResult& submit(World& world, const Operations& operations) {
    const std::array commands{Command{operations}};
    const TickResult& result = world.advance(commands);
    EXPECT_EQ(result.outcomes[0].message, "");
    return result;
}

/// Every pair of its bodies has a rope, so it is too dense to factor.
Operations thicket(int size) {
    Operations setup;
    for (int i = 0; i < size; ++i) {
        const std::string name = "t" + std::to_string(i);
        setup.emplace_back(disc(name, {1.0 * i, 0.01 * i * i}, 1));
        for (int j = 0; j < i; ++j) {
            setup.emplace_back(JointDef{.name = name + "_" + std::to_string(j),
                                        .bodyA = "t" + std::to_string(j),
                                        .bodyB = name});
        }
    }
    return setup;
}

Operations asking(const Ref& joint, SolverChoice choice) {
    return {SetJoint{joint, {.solver = choice}}};
}

Counts countsOf(const Operations& setup) {
    World world({}, setup);
    world.advance();
    return world.counts();
}

std::uint32_t directJoints(const Operations& setup) {
    return countsOf(setup).directJoints;
}

TEST(ChoiceOfSolver, OnlySmallLooseEvenRigsAndDenseMeshesAreIterated) {
    const Point along{0.5, 0};
    EXPECT_EQ(directJoints(chain(8, along, false)), 0);
    EXPECT_EQ(directJoints(net(30)), 0);

    EXPECT_EQ(directJoints(chain(8, along, true)), 8);
    EXPECT_EQ(directJoints(chain(30, along, false)), 29);
    EXPECT_EQ(directJoints(chain(8, along, false) + Operations{SetBody{"7", {.mass = 100.0F}}}), 7);
    EXPECT_EQ(directJoints(net(4)), 28);
}

TEST(ChoiceOfSolver, ABreakLimitPlaysNoPart) {
    const Operations limit{SetJoint{"j3", {.breakForce = 1e6F, .breakTorque = 1e6F}}};
    EXPECT_EQ(directJoints(chain(8, {0.5, 0}, false) + limit), 0);
    EXPECT_EQ(directJoints(chain(8, {0.5, 0}, true) + limit), 8);
}

TEST(ChoiceOfSolver, OneJointsSettingAppliesToItsRigAloneAndExactWins) {
    const Operations loose = chain(8, {0.5, 0}, false);
    const Operations hung = chain(8, {0.5, 0}, true);
    const Operations exact = asking("j2", SolverChoice::exact);
    const Operations cheap = asking("j5", SolverChoice::cheap);
    EXPECT_EQ(directJoints(loose + exact), 7);
    EXPECT_EQ(directJoints(hung + cheap), 0);
    EXPECT_EQ(directJoints(hung + cheap + net(4)), 28);
    EXPECT_EQ(directJoints(hung + cheap + exact), 8);
    EXPECT_EQ(directJoints(loose + exact + cheap), 7);
    EXPECT_EQ(directJoints(net(10) + asking("vk0", SolverChoice::exact)), 190);
}

TEST(ChoiceOfSolver, TheSettingIsStateAndGoesWithItsJoint) {
    World world({.sleep = false}, chain(8, {0, -0.5}, true));
    EXPECT_EQ(world.jointDef("j7").settings.solver, SolverChoice::automatic);
    submit(world, asking("j7", SolverChoice::cheap));
    world = World(world.image());
    world.advance();
    EXPECT_EQ(world.jointDef("j7").settings.solver, SolverChoice::cheap);
    EXPECT_EQ(world.counts().directJoints, 0);
    submit(world, {DestroyJoint{"j7"}});
    EXPECT_EQ(world.counts().directJoints, 7);
}

TEST(ChoiceOfSolver, WhatNeedsTheDirectSolverAndDoesNotFitIsCountedAsSoftened) {
    constexpr int size = 96;
    const Operations exact = asking("t1_0", SolverChoice::exact);
    EXPECT_EQ(countsOf(thicket(size)).softened, 0);
    const Counts asked = countsOf(thicket(size) + exact);
    EXPECT_EQ(asked.directJoints, 0);
    EXPECT_EQ(asked.softened, size * (size - 1) / 2);
    EXPECT_EQ(countsOf(thicket(8) + exact).softened, 0);

    for (const SolverChoice choice : {SolverChoice::automatic, SolverChoice::cheap}) {
        World world({.gravity = Vec2{}}, thicket(size) + asking("t1_0", choice));
        const Operations pull{ApplyForce{"t0", {-1e6F, 0}}, ApplyForce{"t95", {1e6F, 0}}};
        for (int i = 0; i < 10; ++i) submit(world, pull);
        EXPECT_EQ(world.counts().softened > 0, choice == SolverChoice::automatic);
    }
}

TEST(ChoiceOfSolver, ChainsAndStarsOfAnySizeFitTheFillBudget) {
    Operations star{disc("hub", {}, 1)};
    for (int i = 0; i < 2000; ++i) {
        const std::string name = std::to_string(i);
        BodyDef spoke = disc(name, {1.0 + i, 0}, 1);
        spoke.shapes.clear();
        star.emplace_back(spoke);
        star.emplace_back(hinge("", "hub", name, {1.0 + i, 0}));
    }
    EXPECT_EQ(directJoints(star), 2000);

    World world({}, chain(2000, {0, -0.5}, true));
    world.advance();
    EXPECT_EQ(world.counts().directJoints, 2000);
    EXPECT_NEAR(world.joint("j0").force, 20'000, 20);
}

TEST(ChoiceOfSolver, AChangeOfSolverEitherWayMakesNoJoltOrFalseBreak) {
    const SetJoint weakLink{"j0", {.breakForce = 63.0F}};
    World world({.sleep = false}, chain(6, {0, -0.5}, true) + Operations{weakLink});
    const auto watchFor = [&](int ticks, std::uint32_t expectedDirect) {
        for (int i = 0; i < ticks; ++i) {
            ASSERT_EQ(world.counts().directJoints, expectedDirect);
            ASSERT_NEAR(world.joint("j0").force, 60, 3) << "at tick " << world.tick();
            ASSERT_NEAR(world.body("5").velocity.y, 0, 0.01);
            world.advance();
        }
    };
    world.advance();
    watchFor(10, 6);
    submit(world, asking("j3", SolverChoice::cheap));
    watchFor(60, 0);
    submit(world, asking("j3", SolverChoice::automatic));
    watchFor(10, 6);
}

TEST(ChoiceOfSolver, ALightRigIsSolvedDirectlyWhileItIsStrained) {
    World world({.gravity = Vec2{}, .sleep = false}, chain(4, {0.5, 0}, false));
    const Operations pull{ApplyForce{"0", {-1e4F, 0}}, ApplyForce{"3", {1e4F, 0}}};
    for (int i = 0; i < 10; ++i) submit(world, pull);
    EXPECT_EQ(world.counts().directJoints, 3);
    EXPECT_LT(world.joint("j2").linearSeparation, 1e-5);
    EXPECT_NEAR(world.joint("j2").force, 1e4, 10);
    for (int i = 0; i < 60; ++i) world.advance();
    EXPECT_EQ(world.counts().directJoints, 0);
}

TEST(DirectSolver, RedundantJointsShareTheirLoad) {
    World world({}, Operations{disc("bob", {0, -1}, 30), hinge("a", {}, "bob", {}),
                               hinge("b", {}, "bob", {}), hinge("c", {}, "bob", {})});
    world.advance();
    for (const char* name : {"a", "b", "c"}) EXPECT_NEAR(world.joint(name).force, 100, 0.1);
}

TEST(DirectSolver, AStraightBridgeComesToRestAndSleeps) {
    World world({}, chain(30, {1, 0}, true) + Operations{hinge("end", {}, "29", {30, 0})});
    for (int i = 0; i < 180; ++i) world.advance();
    EXPECT_EQ(world.counts().awakeBodies, 0);
    EXPECT_GT(world.body("15").position.y, -0.1);
    EXPECT_LT(world.joint("j15").linearSeparation, 1e-4);
}

TEST(DirectSolver, AVeryShortRodFlingsNothing) {
    for (const double length : {0.0, 0.002, 0.02}) {
        BodyDef ball = disc("ball", {length, 0}, 1);
        ball.settings.velocity = Vec2{3, 5};
        World world({}, Operations{ball, JointDef{.bodyB = "ball"}});
        RigWatch watch(world);
        watch.run(60);
        EXPECT_LT(watch.worstGap, 1e-3) << length;
        EXPECT_LT(watch.energyGained(), 0.01) << length;
    }
}

TEST(DirectSolver, LoadsAreTrueOnTheTickAfterABreak) {
    const Operations weight{SetBody{"9", {.mass = 1000.0F}}};
    World world({.sleep = false}, chain(10, {0, -0.5}, true) + weight);
    for (int i = 0; i < 10; ++i) world.advance();
    const TickResult& result = submit(world, {SetJoint{"j9", {.breakForce = 9000.0F}}});
    ASSERT_EQ(result.events.size(), 1);
    EXPECT_NEAR(result.events[0].force, 10'000, 1);
    world.advance();
    EXPECT_NEAR(world.joint("j0").force, 90, 0.1);
    EXPECT_NEAR(world.body("8").velocity.y, 0, 1e-4);
}

TEST(DirectSolver, ALimitThatIsTunedPastThePoseMovesTheRigWithoutThrowingIt) {
    World world({.gravity = Vec2{}, .sleep = false}, chain(3, {0.5, 0}, true));
    submit(world, {SetJoint{"j0", {.lower = 0.5F, .upper = 1.0F, .enableLimit = true}}});
    for (int i = 0; i < 30; ++i) world.advance();
    EXPECT_NEAR(world.body("0").angle, 0.5, 1e-3);
    EXPECT_NEAR(world.body("0").spin, 0, 1e-6);
}

TEST(DirectSolver, AHeapOfTangledRopesComesToRest) {
    Operations setup{BodyDef{.settings = {.type = BodyType::fixed, .position = Point{0, -1}},
                             .shapes = {{.type = ShapeType::box, .halfExtents = {50, 1}}}}};
    const ShapeDef link{
        .type = ShapeType::capsule, .radius = 0.06F, .a = {-0.15F, 0}, .b = {0.15F, 0}};
    for (int rope = 0; rope < 4; ++rope) {
        const auto name = [&](int i) { return std::to_string(100 * rope + i); };
        const auto place = [&](double i) {
            return Point{0.5 * rope + 0.24 * i, 1 + 2 * rope + 0.32 * i};
        };
        for (int i = 0; i < 16; ++i) {
            setup.emplace_back(
                BodyDef{.name = name(i),
                        .settings = {.position = place(i), .angle = 0.927, .mass = 1.0F},
                        .shapes = {link}});
            if (i > 0) setup.emplace_back(hinge("", name(i - 1), name(i), place(i - 0.5)));
        }
    }
    World world({.sleep = false}, setup);
    RigWatch watch(world);
    watch.run(300);
    EXPECT_LT(watch.worstGap, 1e-3);
    EXPECT_LT(watch.energyGained(), 0.01);
    for (const BodyState& body : world.bodies()) {
        EXPECT_LT(std::hypot(body.velocity.x, body.velocity.y), 0.5);
    }
}

}  // namespace
}  // namespace pawl::test

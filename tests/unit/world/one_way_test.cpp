// One-way shapes, swept over kinds of platform and mover, offsets and speeds.
#include "support/platforms.hpp"

namespace pawl::sandbox {
namespace {

constexpr BodySettings upright{.fixedRotation = true};

std::size_t touchesIn(const Sandbox& scene) {
    return scene.events(EventType::contactBegin).size() + scene.events(EventType::hit).size();
}

/// A head and feet, 1.2 m apart with nothing between, that stand on the body's origin.
BodyDef dumbbell(Point at, BodySettings settings) {
    BodyDef def = body("mover", at, box(0.2F, 0.2F, {.center = {0, 0.2F}}), settings);
    def.shapes.push_back(box(1.2F, 0.2F, {.center = {0, 1.8F}}));
    return def;
}

TEST(OneWay, HoldsWhatLandsAtAnySpeed) {
    sweepTrials(240, [](Draws& draws, std::size_t trial, Point origin) {
        const float size = draws.between(0.05F, 1);
        const float speed = draws.between(0, trial % 7 < 4 ? 20 : 900);
        const Point start{draws.between(-3, 3), size + draws.between(0, 3)};
        BodySettings settings = moving(0, -speed, upright);
        settings.mass = trial % 11 == 0 ? 1000 : draws.between(0.1F, 10);
        Sandbox scene({oneWayFloor(trial, origin), body("mover", beside(origin, start.x, start.y),
                                                        walker(trial, size), settings)});
        EXPECT_GT(lowest(scene.ys("mover", 100)) - origin.y, 0.45 * size);
        EXPECT_NEAR(scene.body("mover").position.y - origin.y, size, 0.006);
        EXPECT_NEAR(scene.body("mover").position.x - origin.x, start.x, 0.01);
    });
}

TEST(OneWay, HoldsWhatComesDownAtASlantAndLetsItSlideOverSeams) {
    sweepTrials(240, [](Draws& draws, std::size_t trial, Point origin) {
        const float size = draws.between(0.05F, 0.6F);
        const Vec2 velocity{draws.between(1, 60), -draws.between(0, 15)};
        const Point start = beside(origin, draws.between(-49, -48), size + draws.between(0, 0.5F));
        Sandbox scene(
            {oneWayFloor(trial, origin, 50), body("mover", start, walker(trial, size, slick()),
                                                  moving(velocity.x, velocity.y, upright))});
        const BodyState end = scene.run(60).body("mover");
        EXPECT_NEAR(end.position.y - origin.y, size, 0.006);
        EXPECT_NEAR(end.velocity.x, velocity.x, 0.01 * velocity.x);
    });
}

TEST(OneWay, HoldsABoxThatLandsOnItsVeryEdge) {
    sweepTrials(40, [](Draws& draws, std::size_t trial, Point origin) {
        const Point start{4.5 - draws.between(0.03F, 0.2F), draws.between(1, 9)};
        Sandbox scene({oneWayFloor(trial % 2, origin),
                       body("mover", beside(origin, start.x, start.y), box(0.5F, 0.5F), upright)});
        EXPECT_NEAR(scene.run(150).body("mover").position.y - origin.y, 0.5, 0.006);
    });
}

TEST(OneWay, ARoundOneHoldsFromAboveOnly) {
    for (const float side : {1.0F, -1.0F}) {
        Sandbox scene({fixed("knob", {}, oneWay(circle(0.5F))),
                       body("mover", {0, 3 * side}, box(1, 0.5F), moving(0, -12 * side, upright))});
        const double top = highest(scene.ys("mover", 200));
        if (side < 0) {
            EXPECT_NEAR(top, -3 + 144 / (2 * g), 0.03);
        }
        EXPECT_NEAR(scene.body("mover").position.y, 1, 0.006);
    }
}

TEST(OneWay, BouncesAsASolidFloorDoes) {
    sweepTrials(48, [](Draws& draws, std::size_t trial, Point origin) {
        const float speed = draws.between(3, 200);
        const Point start = beside(origin, draws.between(-3, 3), draws.between(0.5F, 2));
        Sandbox scene({oneWayFloor(trial, origin),
                       body("mover", start, circle(0.2F, slick(0.5F)), moving(0, -speed))},
                      weightless);
        EXPECT_NEAR(scene.run(60).body("mover").velocity.y, speed / 2, 0.01 * speed);
    });
}

TEST(OneWay, WhatComesFromBelowOrTheSideFliesAsIfItWereNotThere) {
    sweepTrials(360, [](Draws& draws, std::size_t trial, Point origin) {
        const float size = draws.between(0.05F, 0.8F);
        const float speed = draws.between(3, trial % 7 < 5 ? 12 : 500);
        const bool fromBelow = trial / 24 % 2 == 0;
        const Point start = fromBelow ? Point{draws.between(-4.5F, 4.5F), -1 - size}
                                      : Point{-6, draws.between(-size - 0.3F, size - 0.015F)};
        const BodyDef mover = body("mover", beside(origin, start.x, start.y),
                                   walker(trial, size, slick(trial % 11 == 0 ? 0.5F : 0)),
                                   fromBelow ? moving(0, speed) : moving(speed, 0));
        Sandbox scene({oneWayFloor(trial, origin), mover}, weightless);
        Sandbox alone({mover}, weightless);
        EXPECT_EQ(scene.run(240).body("mover").position, alone.run(240).body("mover").position);
        EXPECT_EQ(touchesIn(scene), 0U);
    });
}

TEST(OneWay, AJumpLandsIfItClearsTheTopAndOtherwiseFallsBackWithNoPop) {
    sweepTrials(360, [](Draws& draws, std::size_t trial, Point origin) {
        const bool compound = trial / 24 % 3 == 2;
        const float margin = draws.between(0.025F, trial % 7 < 3 ? 0.1F : 1.9F);
        const float apex = trial % 11 < 4 ? margin : -margin;
        const float speed = std::sqrt(20 * (3 + apex));
        const Point feet = beside(origin, draws.between(-1, 1), -3);
        const BodySettings jump = moving(draws.between(-3, 3), speed, upright);
        BodyDef mover = dumbbell(feet, jump);
        if (!compound) mover = body("mover", beside(feet, 0, 0.5), walker(trial, 0.5F), jump);
        const WorldSettings fine{.substeps = 16, .sleep = false};
        Sandbox scene({oneWayFloor(trial, origin, 12), mover}, fine);
        Sandbox alone({mover}, fine);
        EXPECT_EQ(highest(scene.ys("mover", 120)), highest(alone.ys("mover", 120)));
        if (apex > 0) {
            EXPECT_NEAR(scene.body("mover").position.y - origin.y, compound ? 0 : 0.5, 0.006);
        } else {
            EXPECT_EQ(scene.body("mover").position, alone.body("mover").position);
            EXPECT_EQ(touchesIn(scene), 0U);
        }
    });
}

TEST(OneWay, ACommandThatChangesTheSpeedDoesNotChangeTheSide) {
    Sandbox passing({oneWayFloor(0, {}), body("mover", {0, 0.4}, box(0.5F, 0.5F))});
    passing.run(1).apply(SetBody{"mover", {.velocity = Vec2{0, -12}}});
    const double seconds = 11.0 / 60;
    EXPECT_NEAR(passing.run(10).body("mover").position.y,
                0.4 - 12 * seconds - g * seconds * seconds / 2, 0.01);

    Sandbox landing(
        {oneWayFloor(0, {}), body("mover", {0, 0.53}, box(0.5F, 0.5F), moving(0, -12))});
    ASSERT_LT(landing.run(1).body("mover").position.y, 0.35);
    landing.apply(SetBody{"mover", {.velocity = Vec2{}}});
    EXPECT_NEAR(landing.run(60).body("mover").position.y, 0.5, 0.006);
}

TEST(OneWay, ItsSolidSideTurnsWithItsBody) {
    sweepTrials(96, [](Draws& draws, std::size_t trial, Point origin) {
        const float angle = draws.between(-3, 3);
        const Vec2 up{-std::sin(angle), std::cos(angle)};
        const float side = trial / 8 % 2 == 0 ? 1 : -1;
        const float speed = side * draws.between(3, 50);
        Sandbox scene({oneWayFloor(trial, origin, 4, {.type = BodyType::fixed, .angle = angle}),
                       body("mover", beside(origin, 2 * side * up.x, 2 * side * up.y), circle(0.3F),
                            moving(-speed * up.x, -speed * up.y))},
                      weightless);
        const Vec2 after = scene.run(90).body("mover").velocity;
        EXPECT_NEAR(after.x * up.x + after.y * up.y, side > 0 ? 0 : -speed, 0.02);
    });
}

TEST(OneWay, ARisingOneCatchesWhatFallsOrSleepsAboveIt) {
    sweepTrials(144, [](Draws& draws, std::size_t trial, Point origin) {
        const float rise = draws.between(1, trial % 7 < 3 ? 10 : 200);
        const float size = draws.between(0.05F, 0.5F);
        const bool asleep = trial / 24 % 3 == 0;
        BodySettings settings = moving(0, -draws.between(0, 100), upright);
        settings.awake = !asleep;
        const Point start{draws.between(-3, 3), draws.between(1, 1.5F)};
        Sandbox scene(
            {oneWayFloor(trial, origin, 4, moving(0, rise, {.type = BodyType::kinematic})),
             body("mover", beside(origin, start.x, start.y), walker(trial, size), settings)},
            {});
        scene.run(150);
        EXPECT_NEAR(scene.body("mover").position.y - scene.body("platform").position.y, size, 0.01);
        EXPECT_NEAR(scene.body("platform").position.y - origin.y, 2.5 * rise, 1e-3);
    });
}

TEST(OneWay, AFallingOnePassesOverWhatIsBelowIt) {
    sweepTrials(48, [](Draws& draws, std::size_t trial, Point origin) {
        const BodySettings falling =
            moving(0, -draws.between(3, 90), {.type = BodyType::kinematic});
        Sandbox scene({oneWayFloor(trial, beside(origin, 0, 2), 4, falling),
                       body("mover", origin, walker(trial, 0.4F))},
                      weightless);
        EXPECT_EQ(scene.run(90).body("mover").position, origin);
        EXPECT_EQ(touchesIn(scene), 0U);
    });
}

TEST(OneWay, ADynamicOneSharesMomentumAndAJointedOneBearsTheLoad) {
    sweepTrials(24, [](Draws& draws, std::size_t trial, Point origin) {
        const float speed = draws.between(2, 300);
        Operations setup{
            oneWayFloor(trial % 4, origin, 4, {.mass = 3, .fixedRotation = true}),
            body("mover", beside(origin, 0, 2), box(0.3F, 0.3F), moving(0, -speed, {.mass = 1}))};
        if (trial / 4 % 2 == 0) std::swap(setup[0], setup[1]);
        Sandbox loose(setup, weightless);
        loose.run(90);
        EXPECT_NEAR(loose.body("platform").velocity.y, -speed / 4, 0.02 + 0.01 * speed);
        EXPECT_NEAR(loose.body("mover").velocity.y, -speed / 4, 0.02 + 0.01 * speed);

        setup.emplace_back(joint(JointType::weld, "post", {}, "platform", {}, origin));
        Sandbox held(setup);
        EXPECT_NEAR(held.run(180).joint("post").force, 4 * g, 0.1);
    });
}

TEST(OneWay, ATurningOneCarriesItsRider) {
    Sandbox scene({oneWayFloor(0, {}, 4, {.type = BodyType::kinematic, .spin = 0.2F}),
                   body("mover", {3, 0.5}, box(0.5F, 0.5F))});
    const BodyState end = scene.run(120).body("mover");
    EXPECT_NEAR(end.position.x, 3 * std::cos(0.4) - 0.5 * std::sin(0.4), 0.02);
    EXPECT_NEAR(end.position.y, 3 * std::sin(0.4) + 0.5 * std::cos(0.4), 0.02);
}

TEST(OneWay, AStackRestsAndSleepsOnOne) {
    sweepTrials(16, [](Draws& draws, std::size_t trial, Point origin) {
        Operations setup{oneWayFloor(trial, origin)};
        const double x = draws.between(-2, 2);
        for (int i = 0; i < 8; ++i)
            setup.emplace_back(body(numbered("b", i), beside(origin, x, 0.5 + i), box(0.5F, 0.5F)));
        Sandbox scene(setup, {});
        EXPECT_EQ(scene.run(300).world.counts().awakeBodies, 0U);
        EXPECT_NEAR(scene.body("b7").position.y - origin.y, 7.5, 0.03);
        scene.apply(DropThrough{"b0"});
        EXPECT_LT(scene.run(240).body("b0").position.y - origin.y, -10);
        EXPECT_NEAR(scene.body("b1").position.y - origin.y, 0.5, 0.02);
    });
}

TEST(OneWay, ASliderCrossesFromSolidGroundAndBack) {
    sweepTrials(96, [](Draws& draws, std::size_t trial, Point origin) {
        // A box stops at the face that a wedge's thin tip leaves bare, whether that is one-way or
        // not.
        if (trial % platformKinds == 3 && trial % 3 == 1) return;
        const float speed = draws.between(4, 12);
        Sandbox scene({oneWayFloor(trial, origin, 2),
                       fixed("", beside(origin, -12, -1), box(10, 1)),
                       fixed("", beside(origin, 22, -1), box(20, 1)),
                       body("mover", beside(origin, draws.between(-5, -4), 0.399),
                            walker(trial, 0.4F, slick()), moving(speed, 0, upright))});
        const Series ys = scene.ys("mover", 150);
        EXPECT_LT(highest(ys) - lowest(ys), 0.006);
        EXPECT_NEAR(scene.body("mover").velocity.x, speed, 0.01);
    });
}

TEST(OneWay, ItHidesNoFaceFromWhatPassesThroughIt) {
    sweepTrials(48, [](Draws& draws, std::size_t trial, Point origin) {
        // It stands on the floor, and against the wall, within a block that covers both.
        const float speed = draws.between(2, 40);
        Sandbox scene(
            {fixed("", beside(origin, 0, -1), box(20, 1)),
             fixed("", beside(origin, 3, 2), box(1, 2)),
             fixed("", beside(origin, 0, 1), oneWay(box(2, 1))),
             body("mover", beside(origin, -3, 0.4), walker(3 * trial + trial % 2, 0.4F, slick()),
                  moving(speed, 0, upright))});
        const Point end = scene.run(180).body("mover").position;
        EXPECT_NEAR(end.x - origin.x, trial % 2 == 0 ? 1.6 : 1.68, 0.02);
        EXPECT_NEAR(end.y - origin.y, 0.4, 0.006);
    });
}

TEST(OneWay, WhatJumpsUpAWallAndLandsBesideItsTopWalksOn) {
    Sandbox scene({oneWayFloor(0, {}, 2), fixed("", {12, -3}, box(10, 3)),
                   body("mover", {1.6, -1}, box(0.4F, 0.4F, slick()),
                        moving(0, std::sqrt(20 * 1.408F), upright))});
    for (int i = 0; i < 90; ++i) scene.apply(ApplyForce{"mover", {2, 0}});
    EXPECT_GT(scene.body("mover").position.x, 2.5);
    EXPECT_NEAR(scene.body("mover").position.y, 0.4, 0.006);
}

TEST(OneWay, ASlopeIsClimbedFromItsFootAndPassedFromBehind) {
    sweepTrials(72, [](Draws& draws, std::size_t trial, Point origin) {
        const float rise = draws.between(2, 7);
        const std::array<ShapeDef, 4> slopes{
            line({0, 0}, {10, rise}),
            {.type = ShapeType::polygon, .vertices = {{0, 0}, {10, 0}, {10, rise}}},
            {.type = ShapeType::chain, .vertices = {{0, 0}, {1, rise / 10}, {10, rise}}},
            line({-1, -rise / 10}, {10, rise})};
        const auto slide = [&](double x, float speed, bool solid = false) {
            const ShapeDef& slope = slopes.at(trial % 4);
            return Sandbox({fixed("", beside(origin, 0, -1), box(50, 1)),
                            fixed("", origin, solid ? slope : oneWay(slope)),
                            body("mover", beside(origin, x, 0.4), walker(trial, 0.4F, slick()),
                                 moving(speed, 0, upright))});
        };
        const float speed = draws.between(3, 6);
        const double climbed = highest(slide(-2, speed).ys("mover", 150));
        EXPECT_GT(climbed - origin.y, 0.4 + speed * speed / (4 * g));
        EXPECT_NEAR(climbed, highest(slide(-2, speed, true).ys("mover", 150)), 0.02);

        Sandbox behind = slide(12, -speed);
        EXPECT_LT(highest(behind.ys("mover", 330)) - origin.y, 0.405);
        EXPECT_NEAR(behind.body("mover").velocity.x, -speed, 0.01);
    });
}

TEST(OneWay, ABallRollsOverACrest) {
    sweepTrials(60, [](Draws& draws, std::size_t trial, Point origin) {
        const float rise = draws.between(1, 6);
        const std::vector<Vec2> roof{{-10, -rise}, {0, 0}, {10, -rise}};
        BodyDef hill = fixed("", origin, {.type = ShapeType::chain, .vertices = roof});
        if (trial % 3 == 1) hill.shapes[0].type = ShapeType::polygon;
        if (trial % 3 == 2) hill.shapes = {line(roof[0], roof[1]), line(roof[1], roof[2])};
        const float way = trial % 2 == 0 ? 1 : -1;
        const BodyDef ball = body("mover", beside(origin, -0.1 * way, 0.55), circle(0.5F, slick()),
                                  moving(way * draws.between(0.8F, 3), 0));
        Sandbox solid({hill, ball});
        for (ShapeDef& shape : hill.shapes) shape.oneWay = true;
        Sandbox scene({hill, ball});
        EXPECT_LT(
            distance(scene.run(80).body("mover").position, solid.run(80).body("mover").position),
            0.05);
    });
}

TEST(OneWay, ADropLandsOnTheNextFloorHoweverClose) {
    sweepTrials(240, [](Draws& draws, std::size_t trial, Point origin) {
        const double gap = draws.between(0.015F, trial % 7 < 4 ? 0.1F : 3);
        const bool compound = trial / 24 % 3 == 2;
        const float speed =
            trial % 11 < 5 ? 0 : draws.between(0.1F, 12) * (trial % 13 < 6 ? 1.0F : -1.0F);
        BodyDef lower = oneWayFloor(trial / 8, beside(origin, 0, -gap), 40);
        lower.name = "lower";
        const Point feet = beside(origin, draws.between(-1, 1), 0);
        BodyDef mover = dumbbell(feet, moving(speed, 0, upright));
        if (!compound)
            mover = body("mover", beside(feet, 0, 0.4), walker(trial, 0.4F), mover.settings);
        for (ShapeDef& shape : mover.shapes) shape.friction = 0;
        const double height = origin.y + (compound ? 0 : 0.4);
        Sandbox scene({oneWayFloor(trial, origin, 40), lower, mover}, {});
        scene.run(static_cast<int>(trial % 4) * 17).apply(DropThrough{"mover"});
        EXPECT_NEAR(scene.run(90).body("mover").position.y - height, -gap, 0.006);
        EXPECT_NEAR(scene.body("mover").velocity.x, speed, 0.02);

        const float jump = std::sqrt(20 * static_cast<float>(gap + 0.2));
        scene.apply(SetBody{"mover", {.velocity = Vec2{0, jump}}});
        EXPECT_NEAR(scene.run(120).body("mover").position.y - height, 0, 0.006);
    });
}

TEST(OneWay, ADropWorksAtEveryTickRateAndInWeakGravity) {
    for (const std::uint32_t rate : {10U, 60U, 1000U}) {
        for (const float gravity : {0.5F, 10.0F}) {
            Sandbox scene({oneWayFloor(0, {}), body("mover", {0, 0.5}, box(0.5F, 0.5F))},
                          {.gravity = Vec2{0, -gravity}, .tickRate = rate});
            const double start = scene.run(static_cast<int>(rate)).body("mover").position.y;
            scene.apply(DropThrough{"mover"});
            EXPECT_NEAR(scene.run(static_cast<int>(rate) - 1).body("mover").position.y,
                        start - gravity / 2, 0.015 * gravity);
        }
    }
}

TEST(OneWay, ADropThatCannotHappenIsForgotten) {
    Sandbox scene({oneWayFloor(0, {}), fixed("", {-14, -1}, box(10, 1)),
                   body("mover", {-4.2, 0.5}, box(0.5F, 0.5F, slick()), upright),
                   body("high", {2, 2}, circle(0.5F))});
    scene.run(20).apply(DropThrough{"mover"}, DropThrough{"high"}, DropThrough{"platform"});
    scene.run(30).apply(SetBody{"mover", {.velocity = Vec2{2, 0}}});
    EXPECT_NEAR(scene.run(60).body("mover").position.y, 0.5, 0.006);
    EXPECT_NEAR(scene.body("high").position.y, 0.5, 0.006);
    EXPECT_EQ(scene.attempt({DropThrough{"nobody"}}).code, ErrorCode::notFound);
}

TEST(OneWay, WhatIsPassingOutlastsAReloadOnEveryTick) {
    sweepTrials(8, [](Draws& draws, std::size_t trial, Point origin) {
        BodyDef lift = oneWayFloor(trial + 1, beside(origin, 0, -4), 4,
                                   moving(0, 1.5F, {.type = BodyType::kinematic}));
        lift.name = "lift";
        Operations setup{oneWayFloor(trial, origin), lift,
                         dumbbell(beside(origin, -2, -3), moving(0, 6.5F))};
        for (std::size_t i = 0; i < 6; ++i) {
            setup.emplace_back(body(numbered("b", static_cast<int>(i)),
                                    beside(origin, 0.6 * static_cast<double>(i), 0.3),
                                    walker(i, 0.25F), moving(0, draws.between(-30, 3))));
        }
        World kept({}, setup);
        World reloaded({}, setup);
        for (int tick = 0; tick < 240; ++tick) {
            std::vector<Command> commands;
            if (tick % 9 == 0) commands.push_back({{DropThrough{numbered("b", tick % 6)}}});
            if (tick == 181) commands.push_back({{SetBody{"lift", {.type = BodyType::fixed}}}});
            if (tick == 199) commands.push_back({{DestroyBody{"platform"}}});
            if (tick == 217) commands.push_back({{DestroyBody{"b0"}, DestroyBody{"lift"}}});
            reloaded = World(reloaded.image());
            EXPECT_EQ(kept.advance(commands).events, reloaded.advance(commands).events);
            ASSERT_EQ(kept.hash(), reloaded.freshHash()) << tick;
        }
    });
}

TEST(OneWay, ItReadsBackAndSensorsIgnoreIt) {
    Sandbox scene(
        {oneWayFloor(0, {}), body("mover", {0, -2}, circle(0.3F, {.sensor = true}), moving(0, 5))},
        weightless);
    EXPECT_TRUE(scene.world.bodyDef("platform").shapes.at(0).oneWay);
    EXPECT_TRUE(scene.world.blueprint("platform").bodies.at(0).shapes.at(0).oneWay);
    EXPECT_EQ(scene.run(60).events(EventType::sensorBegin).size(), 1U);
}

TEST(OneWay, CastsMeetOnlyItsSolidSide) {
    sweepTrials(24, [](Draws& draws, std::size_t trial, Point origin) {
        const World world({}, Operations{oneWayFloor(trial, origin)});
        const double x = draws.between(-3, 3);
        const ShapeDef shape = walker(trial, 0.5F);
        EXPECT_NEAR(world.castRay(beside(origin, x, 2), {0, -4}).at(0).fraction, 0.5, 1e-5);
        EXPECT_NEAR(world.castShape(shape, beside(origin, x, 2.5), 0, {0, -4}).at(0).fraction, 0.5,
                    1e-5);
        EXPECT_TRUE(world.castRay(beside(origin, x, 2), {0, -4}, {.oneWay = false}).empty());
        EXPECT_TRUE(world.castRay(beside(origin, x, -2), {0, 4}).empty());
        EXPECT_TRUE(world.castRay(beside(origin, x, -0.05), {0, -4}).empty());
        EXPECT_TRUE(world.castRay(beside(origin, -9, -0.1), {20, 0}).empty());
        EXPECT_TRUE(world.castShape(shape, beside(origin, x, -2), 0, {0, 4}).empty());
        EXPECT_FALSE(world.overlapShape(shape, origin, 0).empty());
        EXPECT_TRUE(world.overlapShape(shape, origin, 0, {.oneWay = false}).empty());
    });
}

}  // namespace
}  // namespace pawl::sandbox

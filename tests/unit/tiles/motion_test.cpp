// Bodies on tiles move as they would on one smooth surface.
#include "support/sweep.hpp"
#include "support/tile_maps.hpp"

namespace pawl::sandbox {
namespace {

using namespace tiles;

constexpr std::array tileSides{0.3F, 0.5F, 1.0F, 2.0F};

float anySide(Draws& draws) {
    return tileSides.at(static_cast<std::size_t>(draws.between(0, 3.99F)));
}

Point anyOrigin(Draws& draws) {
    const double far = draws.between(0, 1) < 0.5F ? 0 : 10'000;
    return {far + draws.between(-5, 5), -far + draws.between(-5, 5)};
}

/// Its underside is `half` below its origin.
ShapeDef anySlider(Draws& draws, float half) {
    const float choice = draws.between(0, 3);
    if (choice < 1) return circle(half, slick());
    if (choice < 2) return box(half, half, slick());
    return {.type = ShapeType::capsule,
            .radius = half / 2,
            .a = {0, -half / 2},
            .b = {0, half / 2},
            .friction = 0};
}

TEST(TileSeams, AFloorTakesNoSpeed) {
    sweepSeeds(60, [](Draws& draws) {
        const float side = anySide(draws);
        const Point origin = anyOrigin(draws);
        const float half = draws.between(0.15F, 1.5F);
        const float pace = std::pow(10.0F, draws.between(0, 2.3F));
        const float speed = draws.between(0, 1) < 0.5F ? pace : -pace;
        // Half of the floors change kind from tile to tile, and so do not merge.
        const std::uint32_t kinds = draws.between(0, 1) < 0.5F ? 1 : 3;
        const TileMapDef map = drawn(side, 3000, 20, std::vector(3, block(side, slick())),
                                     [&](std::uint32_t x, std::uint32_t y) {
                                         return y < 17 ? 1 + noiseAt(x, y) % kinds : 0;
                                     });
        const Point start{origin.x + 1500 * side, origin.y + 17 * side + half};
        Sandbox sandbox({level(map, origin), body("slider", start, anySlider(draws, half),
                                                  moving(speed, 0, {.fixedRotation = true}))});
        const Series heights = sandbox.ys("slider", 120);
        EXPECT_NEAR(sandbox.body("slider").velocity.x, speed, 1e-4 * pace);
        EXPECT_NEAR(highest(heights), start.y, 0.002);
        EXPECT_NEAR(lowest(heights), start.y, 0.005);
        if (kinds > 1) return;
        EXPECT_EQ(sandbox.events(EventType::contactBegin).size(), 1U);
        EXPECT_EQ(sandbox.events(EventType::contactEnd).size(), 0U);
    });
}

TEST(TileSeams, AWallTakesNoSpeedFromWhatIsPressedToIt) {
    sweepSeeds(30, [](Draws& draws) {
        const float side = anySide(draws);
        const Point origin = anyOrigin(draws);
        const float half = draws.between(0.15F, 1);
        // The wall's back is ragged, so its rows do not merge.
        const TileMapDef map =
            drawn(side, 8, 400, {block(side, slick())},
                  [](std::uint32_t x, std::uint32_t y) { return x < 1 + noiseAt(0, y) % 7; });
        Sandbox sandbox(
            {level(map, origin),
             body("faller", {origin.x - half, origin.y + 390 * side}, box(half, half, slick()))},
            {.gravity = Vec2{5, -10}});
        sandbox.run(180);
        EXPECT_NEAR(sandbox.body("faller").velocity.y, -30, 0.01);
    });
}

TEST(TileSeams, ASlopeAcceleratesByItsSine) {
    sweepSeeds(40, [](Draws& draws) {
        const float side = anySide(draws);
        const Point origin = anyOrigin(draws);
        const float half = draws.between(0.15F, 1);
        const float speed = draws.between(-40, 40);
        const TileMapDef map = drawn(side, 600, 600, {block(side, slick()), ramp(side, slick())},
                                     [](std::uint32_t x, std::uint32_t y) {
                                         return y < x ? 1 : y == x ? 2 : 0;
                                     });
        const double root = std::numbers::sqrt2 / 2;
        const Point start{origin.x + 300 * side - half * root, origin.y + 300 * side + half * root};
        const auto each = static_cast<float>(speed * root);
        const ShapeDef shape =
            draws.between(0, 1) < 0.5F ? circle(half, slick()) : box(half, half, slick());
        Sandbox sandbox({level(map, origin),
                         body("slider", start, shape, moving(each, each, {.angle = tau / 8}))});
        sandbox.run(120);
        const BodyState slider = sandbox.body("slider");
        EXPECT_NEAR((slider.velocity.x + slider.velocity.y) * root, speed - 2 * g * root, 0.02);
        EXPECT_NEAR((slider.position.y - start.y) - (slider.position.x - start.x), 0, 0.01);
    });
}

TEST(TileSeams, ACharacterRunsOverEveryKindAtItsSpeed) {
    sweepSeeds(12, [](Draws& draws) {
        const float side = anySide(draws);
        const float speed = draws.between(2, 20);
        const TileMapDef map =
            drawn(side, 400, 4, std::vector(3, block(side)),
                  [](std::uint32_t x, std::uint32_t y) { return 1 + noiseAt(x, y) % 3; });
        BodyDef hero = body("hero", {3, 4 * side + 0.5}, anySlider(draws, 0.5F));
        hero.settings.character = CharacterSettings{.speed = speed};
        Sandbox sandbox({level(map), hero});
        sandbox.apply(MoveCharacter{.body = "hero", .move = 1.0F});
        const Series speeds =
            sandbox.run(60).trace(180, [&] { return sandbox.body("hero").velocity.x; });
        EXPECT_NEAR(lowest(speeds), speed, 0.01);
        EXPECT_EQ(sandbox.world.character("hero").value_or(CharacterState{}).groundShape / 4,
                  tileShapes / 4);
    });
}

TEST(Tiles, ABodyInsideThemGetsOut) {
    sweepSeeds(40, [](Draws& draws) {
        const float side = anySide(draws);
        const float half = draws.between(0.1F, 1.2F);
        const std::uint32_t kinds = draws.between(0, 1) < 0.5F ? 1 : 3;
        const Point start{draws.between(40, 60) * side, draws.between(8, 20) * side};
        const ShapeDef shape = anySlider(draws, half);
        const TileMapDef solid = drawn(side, 100, 40, std::vector(3, block(side)),
                                       [&](std::uint32_t x, std::uint32_t y) {
                                           return y < 20 ? 1 + noiseAt(x, y) % kinds : 0;
                                       });
        const bool builtAround = kinds == 1 && draws.between(0, 1) < 0.5F;
        Sandbox sandbox(
            {level(builtAround ? plain(side, 100, 40, 0, solid.kinds) : solid),
             body("buried", start, shape, {.fixedRotation = true, .awake = !builtAround})},
            {});
        if (builtAround) sandbox.run(3).apply(SetTiles{"level", 0, 0, 100, 20, 1});
        sandbox.run(900);
        EXPECT_NEAR(sandbox.body("buried").position.y, 20 * side + half, 0.01);
    });
}

TEST(Tiles, StopWhatIsFast) {
    sweepSeeds(80, [](Draws& draws) {
        const float side = anySide(draws);
        const Point origin = anyOrigin(draws);
        const float speed = std::pow(10.0F, draws.between(1.7F, 3.95F));
        const float slope = draws.between(-0.3F, 0.3F);
        const TileMapDef map = drawn(side, 200, 400, {block(side)},
                                     [](std::uint32_t x, std::uint32_t) { return x == 150; });
        const Point start{origin.x + draws.between(-20, 20), origin.y + 200 * side};
        const BodySettings settings =
            moving(speed, slope * speed, {.bullet = draws.between(0, 1) < 0.5F});
        const ShapeDef shape = anySlider(draws, draws.between(0.02F, 0.5F));
        Sandbox sandbox({level(map, origin), body("shot", start, shape, settings)}, weightless);
        while (sandbox.events(EventType::hit).empty() && sandbox.world.tick() < 600) sandbox.run(1);
        EXPECT_FALSE(sandbox.events(EventType::hit).empty());
        EXPECT_LT(sandbox.run(1).body("shot").position.x, origin.x + 150 * side);
    });
}

TEST(Tiles, StopWhatIsStruckWithinAStep) {
    const TileMapDef map =
        drawn(1, 100, 20, {block(1)}, [](std::uint32_t x, std::uint32_t) { return x == 40; });
    Sandbox sandbox(
        {level(map), body("ball", {10, 10}, circle(0.1F, slick(1))),
         body("bat", {8, 10}, circle(0.5F, slick(1)), moving(3000, 0, {.mass = 1000.0F}))},
        weightless);
    EXPECT_LT(highest(sandbox.xs("ball", 1)), 40);
}

TEST(Tiles, AKinematicMapCarriesAndStrikes) {
    Sandbox carrying(
        {level(plain(1, 64, 2, 1, {block(1)}), {}, moving(3, 1, {.type = BodyType::kinematic})),
         body("crate", {16, 1.5}, box(0.5F, 0.5F), moving(3, 1))},
        {});
    carrying.run(300);
    EXPECT_NEAR(carrying.body("crate").position.x, 16 + 15, 0.01);
    EXPECT_NEAR(carrying.body("crate").position.y, 1.5 + 5, 0.01);

    Sandbox striking(
        {level(plain(1, 40, 40, 40, {block(1)}), {}, moving(3, 0, {.type = BodyType::kinematic})),
         body("sleeper", {50, 20}, circle(0.5F), {.awake = false})},
        {.gravity = Vec2{}});
    EXPECT_NEAR(striking.run(300).body("sleeper").velocity.x, 3, 0.05);
}

TEST(Tiles, AMapPlacedAsleepWakesWithTheSleeperThatItTouches) {
    Sandbox sandbox({body("sleeper", {2, 1.5}, circle(0.5F), {.awake = false})}, {});
    sandbox.run(1).apply(
        level(plain(1, 4, 1, 1, {block(1)}), {}, {.type = BodyType::kinematic, .awake = false}));
    EXPECT_TRUE(sandbox.body("sleeper").awake && sandbox.body("level").awake);
    EXPECT_EQ(World(sandbox.world.image()).hash(), sandbox.world.hash());
}

TEST(Tiles, KeepTheirMaterialsAndFilters) {
    const std::vector kinds{block(1, {.friction = 0.25F}), block(1, {.surfaceSpeed = 2}),
                            block(1, {.category = 2})};
    const TileMapDef map =
        drawn(1, 150, 1, kinds, [](std::uint32_t x, std::uint32_t) { return 1 + x / 50; });
    Sandbox sandbox({level(map),
                     body("braked", {5, 1.5}, box(0.5F, 0.5F, {.friction = 1}), moving(10, 0)),
                     body("carried", {60, 1.5}, box(0.5F, 0.5F)),
                     body("ghost", {120, 1.5}, box(0.5F, 0.5F, {.mask = 1}))});
    sandbox.run(180);
    EXPECT_NEAR(sandbox.body("braked").position.x, 5 + 100 / (2 * 0.5 * g), 0.05);
    EXPECT_NEAR(sandbox.body("carried").velocity.x, 2, 1e-3);
    EXPECT_NEAR(sandbox.body("ghost").velocity.y, -30, 1e-2);
}

TEST(Tiles, OneWayOnesAreEachAFloor) {
    sweepSeeds(24, [](Draws& draws) {
        const float side = anySide(draws);
        const double x = draws.between(14, 18) * side;
        const TileMapDef map = drawn(side, 40, 24, {block(side, {.oneWay = true})},
                                     [](std::uint32_t, std::uint32_t y) { return y / 2 == 9; });
        const auto rise = static_cast<float>(std::sqrt(2 * g * draws.between(21, 40) * side));
        Sandbox sandbox({level(map), body("hero", {x, 0}, anySlider(draws, 0.1F),
                                          moving(0, rise, {.fixedRotation = true}))});
        EXPECT_NEAR(sandbox.run(500).body("hero").position.y, 20 * side + 0.1, 0.005);
        sandbox.apply(SetTiles{"level", 5, 19}, SetTiles{"level", 25, 19});
        EXPECT_NEAR(sandbox.run(30).body("hero").position.y, 20 * side + 0.1, 0.005);
        sandbox.apply(DropThrough{"hero"});
        EXPECT_NEAR(sandbox.run(90).body("hero").position.y, 19 * side + 0.1, 0.005);
    });
}

TEST(Tiles, OfWaterBuoyAsOnePoolDoes) {
    sweepSeeds(16, [](Draws& draws) {
        const float side = anySide(draws);
        const Point origin = anyOrigin(draws);
        const float density = draws.between(0.2F, 0.8F);
        const ShapeDef water{.fluid = FluidDef{}};
        const auto kinds = static_cast<std::uint32_t>(draws.between(1, 3));
        const TileMapDef map = drawn(side, 64, 20, std::vector(2, block(side, water)),
                                     [&](std::uint32_t x, std::uint32_t y) {
                                         return y < 17 ? 1 + noiseAt(x, y) % kinds : 0;
                                     });
        const double surface = origin.y + 17 * side;
        const BodyDef raft = body("raft", {origin.x + draws.between(30, 34) * side, surface + 1},
                                  box(2, 0.3F, {.density = density}), {.angle = 0.3});
        Sandbox tiled({level(map, origin), raft});
        Sandbox whole({fixed("pool", {origin.x + 32 * side, surface - 8.5 * side},
                             box(32 * side, 8.5F * side, water)),
                       raft});
        for (int i = 0; i < 10; ++i) {
            EXPECT_NEAR(
                distance(tiled.run(20).body("raft").position, whole.run(20).body("raft").position),
                0, 0.005);
        }
        tiled.apply(SetTiles{"level", 17, 16}, SetTiles{"level", 46, 16});
        EXPECT_NEAR(tiled.run(900).body("raft").position.y, surface + 0.3 - 0.6 * density, 0.002);
        if (kinds > 1) return;
        EXPECT_EQ(tiled.events(EventType::sensorBegin).size(),
                  whole.events(EventType::sensorBegin).size());
    });
}

TEST(Tiles, OfLocalGravityPullOnceOnASeam) {
    const ShapeDef lift{.forceArea = ForceAreaDef{.gravity = {0, 4}}};
    Sandbox sandbox(
        {level(plain(1, 32, 64, 64, {block(1, lift)})), body("ball", {16, 10}, circle(0.5F))},
        weightless);
    EXPECT_NEAR(sandbox.run(180).body("ball").velocity.y, 12, 1e-3);
}

TEST(Tiles, EachSensorTileSaysWhereItIs) {
    for (const float speed : {5.0F, 2000.0F}) {
        const TileMapDef map = drawn(1, 40, 1, {block(1, {.sensor = true}, "coin")},
                                     [](std::uint32_t x, std::uint32_t) { return x / 4 == 4; });
        Sandbox sandbox(
            {level(map, {100, 0}), body("hero", {110, 0.5}, circle(0.2F), moving(speed, 0))},
            weightless);
        std::vector<std::uint32_t> columns;
        for (const Event& event : sandbox.run(180).events(EventType::sensorBegin)) {
            EXPECT_EQ(event.shapeA, tileShapes + 1);
            columns.push_back(
                sandbox.world.tileAt(event.bodyA, event.point).value_or(TileState{}).cell.x);
        }
        std::sort(columns.begin(), columns.end());
        EXPECT_EQ(columns, (std::vector<std::uint32_t>{16, 17, 18, 19}));
        EXPECT_EQ(sandbox.events(EventType::sensorEnd).size(), 4U);
    }
}

TEST(Digging, WakesWhatLayThereAndNothingElse) {
    Sandbox sandbox(
        {level(plain(1, 32, 8, 4, {block(1)})), body("above", {5.5, 4.4}, box(0.4F, 0.4F)),
         body("beside", {6.6, 4.4}, box(0.4F, 0.4F))},
        {});
    const BodyState before = sandbox.run(90).body("beside");
    ASSERT_FALSE(before.awake || sandbox.body("above").awake);
    sandbox.apply(SetTiles{"level", 5, 2, 1, 2, 0});
    EXPECT_NEAR(sandbox.run(120).body("above").position.y, 2.4, 0.005);
    EXPECT_EQ(sandbox.body("beside"), before);
    ASSERT_EQ(sandbox.world.contactsOf("beside").size(), 1U);
    EXPECT_EQ(sandbox.world.contactsOf("beside")[0].cell, (Cell{6, 3}));
    for (const Event& event : sandbox.events(EventType::contactEnd))
        EXPECT_EQ(event.bodyB, sandbox.body("above").id);
}

TEST(Digging, DoesNotJoltAStackNearby) {
    sweepSeeds(20, [](Draws& draws) {
        const float x = draws.between(12, 20);
        Operations setup{level(plain(1, 32, 16, 8, {block(1), block(1)}))};
        for (int i = 0; i < 4; ++i)
            setup.emplace_back(body(numbered("box", i), {x, 8.5 + i}, box(0.9F, 0.5F)));
        Sandbox sandbox(setup);
        sandbox.run(240);
        const std::size_t begun = sandbox.events(EventType::contactBegin).size();
        for (int i = 0; i < 200; ++i) {
            const auto column = static_cast<std::uint32_t>(draws.between(0, 31.9F));
            const auto row = static_cast<std::uint32_t>(draws.between(4, 7.9F));
            const auto tile = static_cast<std::uint32_t>(draws.between(0, 2.9F));
            if (row == 7 && std::abs(column + 0.5 - x) < 1.5) continue;
            sandbox.apply(SetTiles{"level", column, row, 1, 1, tile});
            ASSERT_LT(speedOf(sandbox.body("box3")), 1e-3);
        }
        EXPECT_EQ(sandbox.events(EventType::contactBegin).size(), begun);
        EXPECT_EQ(sandbox.events(EventType::contactEnd).size(), 0U);
    });
}

TEST(Digging, ExposesAWallAndHidesItAgain) {
    Sandbox sandbox(
        {level(plain(1, 64, 8, 4, {block(1, slick())})),
         body("slider", {14.5, 4.3}, box(0.3F, 0.3F, slick()), {.fixedRotation = true})});
    sandbox.run(5).apply(SetTiles{"level", 14, 3, 2, 1, 0});
    sandbox.run(60).apply(SetBody{"slider", moving(4, 0)});
    EXPECT_NEAR(sandbox.run(60).body("slider").position.x, 15.7, 0.01);
    sandbox.apply(SetBody{"slider", moving(4, 0, {.position = Point{12, 4.3}})},
                  SetTiles{"level", 14, 3, 2, 1, 1});
    EXPECT_NEAR(sandbox.run(120).body("slider").velocity.x, 4, 1e-3);
}

}  // namespace
}  // namespace pawl::sandbox

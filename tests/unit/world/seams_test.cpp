// Seams between shapes and one-sided chains, swept over shapes, speeds, offsets and angles.
#include "support/sweep.hpp"

namespace pawl::sandbox {
namespace {

/// Each is frictionless, and reaches `height` below its origin.
std::vector<ShapeDef> sliders(float height) {
    const float half = height / 2;
    return {circle(height, {.friction = 0}),
            box(0.4F, height, {.friction = 0}),
            {.type = ShapeType::capsule,
             .radius = half,
             .a = {0, -half},
             .b = {0, half},
             .friction = 0},
            {.type = ShapeType::polygon,
             .vertices = {{-0.3F, -height}, {0.3F, -height}, {0.4F, height}, {-0.4F, height}},
             .friction = 0}};
}

Point turned(double angle, double x, double y) {
    return {x * std::cos(angle) - y * std::sin(angle), x * std::sin(angle) + y * std::cos(angle)};
}
Vec2 narrow(Point point) {
    return {static_cast<float>(point.x), static_cast<float>(point.y)};
}

enum class Tiling : std::uint8_t { separate, overlapping, oneStatic, oneKinematic, segments };

/// A row whose surface runs through `origin` at `angle`.
Operations tileRow(Tiling tiling, Point origin, double angle) {
    const BodyType type = tiling == Tiling::oneKinematic ? BodyType::kinematic : BodyType::fixed;
    BodyDef whole{.settings = {.type = type, .position = origin, .angle = angle}};
    Operations row;
    for (int i = -2; i < 32; ++i) {
        ShapeDef tile = box(tiling == Tiling::overlapping ? 0.6F : 0.5F, 0.5F);
        if (tiling == Tiling::segments)
            tile = {.type = ShapeType::segment, .a = {-0.5F, 0.5F}, .b = {0.5F, 0.5F}};
        const Point at = turned(angle, i, -0.5);
        row.emplace_back(body("", {origin.x + at.x, origin.y + at.y}, tile,
                              {.type = BodyType::fixed, .angle = angle}));
        tile.center = {static_cast<float>(i), -0.5F};
        whole.shapes.push_back(tile);
    }
    if (tiling == Tiling::oneStatic || tiling == Tiling::oneKinematic) return {whole};
    return row;
}

TEST(Seams, SlidersKeepTheirSpeedOnFloorsWallsCeilingsAndSlopes) {
    Draws draws(13);
    for (int trial = 0; trial < 200; ++trial) {
        const auto tiling = static_cast<Tiling>(trial % 5);
        const ShapeDef shape = sliders(0.4F).at(static_cast<std::size_t>(trial / 5 % 4));
        const double angle = trial < 80 ? trial / 20 % 4 * tau / 4 : draws.between(-3, 3);
        const Point origin = trial % 3 == 0 ? Point{17000.3, -9000.7} : Point{};
        const float speed = trial % 2 == 0 ? draws.between(1, 4) : draws.between(4, 29);
        const Point start = turned(angle, draws.between(0, 1), 0.4 - draws.between(0, 0.004F));
        Operations setup = tileRow(tiling, origin, angle);
        setup.emplace_back(body(
            "b", {origin.x + start.x, origin.y + start.y}, shape,
            {.angle = angle, .velocity = narrow(turned(angle, speed, 0)), .fixedRotation = true}));
        Sandbox box(setup, {.gravity = narrow(turned(angle, 0, -g)), .sleep = false});
        const auto place = [&] {
            const Point at = box.body("b").position;
            return turned(-angle, at.x - origin.x, at.y - origin.y);
        };
        const double from = place().x;
        const Series heights = box.trace(60, [&] { return place().y; });
        EXPECT_LT(highest(heights), 0.403) << trial;
        EXPECT_GT(lowest(heights), 0.39) << trial;
        EXPECT_NEAR(place().x - from, speed, 0.01 * speed) << trial;
    }
}

TEST(Seams, ARealStepStillStopsABox) {
    for (const double height : {0.01, 0.05, 0.3, 1.0}) {
        Operations setup = tileRow(Tiling::separate, {}, 0);
        setup.emplace_back(fixed("step", {3, height - 0.5}, box(0.5F, 0.5F)));
        setup.emplace_back(
            body("b", {0, 0.4}, sliders(0.4F)[1], {.velocity = Vec2{2, 0}, .fixedRotation = true}));
        EXPECT_NEAR(Sandbox(setup).run(120).body("b").position.x, 2.1, 0.01) << height;
    }
}

TEST(Seams, OnlyWhatTheMoverCollidesWithHidesAFace) {
    for (const ShapeDef& ghost : {ShapeDef{.sensor = true}, ShapeDef{.mask = 0}}) {
        Sandbox world(
            {fixed("", {0, 0}, box(0.5F, 0.5F, ghost)), fixed("", {1, 0}, box(0.5F, 0.5F)),
             body("b", {-2, 0}, circle(0.2F), {.velocity = Vec2{3, 0}})},
            weightless);
        EXPECT_NEAR(highest(world.xs("b", 90)), 0.3, 0.05);
    }
}

TEST(Seams, WhatIsBuriedInABlockComesOut) {
    Draws draws(13);
    for (int trial = 0; trial < 24; ++trial) {
        Operations setup;
        for (int column = -4; column < 4; ++column) {
            for (int row = 0; row < 6; ++row)
                setup.emplace_back(fixed("", {column + 0.5, -row - 0.5}, box(0.5F, 0.5F)));
        }
        const Point start{trial < 8 ? 0 : draws.between(-0.5F, 0.5F), draws.between(-2.5F, 0)};
        setup.emplace_back(body("b", start, sliders(0.3F).at(static_cast<std::size_t>(trial % 4)),
                                {.fixedRotation = true}));
        EXPECT_NEAR(Sandbox(setup).run(300).body("b").position.y, 0.3, 0.02) << trial;
    }
}

TEST(Seams, ATileThatIsAddedOrRemovedChangesWhatItsNeighborShows) {
    // The box is pressed 3 mm down, so it leans on the side of the tile ahead while that is bare.
    const BodyDef infill = fixed("infill", {0, -0.5}, box(0.5F, 0.5F));
    const BodyDef slider = body("b", {0.095, 0.397}, sliders(0.4F)[1], {.fixedRotation = true});
    const SetBody push{.body = "b", .settings = {.velocity = Vec2{1, 0}}};
    for (const bool filled : {false, true}) {
        Operations setup{fixed("", {1, -0.5}, box(0.5F, 0.5F)), slider};
        Sandbox world(setup, weightless);
        world.run(2);
        if (filled) {
            world.apply(infill, push);
        } else {
            world.apply(infill, DestroyBody{"infill"}, push);
        }
        EXPECT_NEAR(world.run(30).body("b").velocity.x, filled ? 1 : 0, 0.01);
    }
}

TEST(Seams, ABallRollsOverTheShapesOfADynamicBody) {
    Draws draws(13);
    for (int trial = 0; trial < 20; ++trial) {
        BodyDef raft{.name = "raft", .settings = {.position = Point{0, 0.5}, .mass = 1000}};
        for (int i = 0; i < (trial % 2 == 0 ? 12 : 30); ++i)
            raft.shapes.push_back(box(0.5F, 0.5F, {.center = {static_cast<float>(i), 0}}));
        const float speed = draws.between(1, 9);
        Sandbox world({ground(), raft,
                       body("b", {draws.between(0, 1), 1.5}, circle(0.5F),
                            {.velocity = Vec2{speed, 0}, .spin = -2 * speed})});
        EXPECT_LT(highest(world.ys("b", 60)), 1.503) << trial;
        EXPECT_NEAR(world.body("b").velocity.x, speed, 0.01 * speed) << trial;
    }
}

TEST(Seams, NothingThatTumblesInATiledRoomSinksIntoIt) {
    Draws draws(13);
    std::vector<ShapeDef> shapes = sliders(0.3F);
    shapes.push_back(
        {.type = ShapeType::polygon, .vertices = {{-0.3F, -0.2F}, {0.5F, 0}, {-0.3F, 0.2F}}});
    for (int trial = 0; trial < 100; ++trial) {
        Operations setup;
        for (int x = -3; x <= 3; ++x) {
            for (int y = -3; y <= 3; ++y) {
                if (std::abs(x) == 3 || std::abs(y) == 3)
                    setup.emplace_back(fixed("", {0.5 * x, 0.5 * y}, box(0.25F, 0.25F)));
            }
        }
        setup.emplace_back(body("b", {}, shapes.at(static_cast<std::size_t>(trial % 5)),
                                {.angle = draws.between(-3, 3),
                                 .velocity = Vec2{draws.between(-30, 30), draws.between(-30, 30)},
                                 .spin = draws.between(-20, 20)}));
        Sandbox world(setup, {.gravity = Vec2{draws.between(-20, 20), -20}, .sleep = false});
        const Series reach = world.trace(180, [&] {
            const Point at = world.body("b").position;
            return std::max(std::abs(at.x), std::abs(at.y));
        });
        EXPECT_LT(highest(reach), 1.2) << trial;
    }
}

BodyDef platform(double height, int segments) {
    ShapeDef line{.type = ShapeType::chain};
    for (int i = 0; i <= segments; ++i)
        line.vertices.push_back(
            {-8 + 16 * static_cast<float>(i) / static_cast<float>(segments), 0});
    return fixed("platform", {0, height}, line);
}

TEST(OneSidedChains, AJumperLandsOnlyIfItClears) {
    Draws draws(13);
    for (int trial = 0; trial < 120; ++trial) {
        const float height = draws.between(0.3F, 0.9F);
        const bool clears = trial % 3 == 0;
        const double jump = clears ? draws.between(2.05F, 3) : 2 - draws.between(0.08F, height);
        const Vec2 velocity{draws.between(-2, 2), static_cast<float>(std::sqrt(2 * g * jump))};
        BodyDef jumper = body("b", {draws.between(-1, 1), height},
                              sliders(height).at(static_cast<std::size_t>(trial % 4)),
                              {.velocity = velocity, .fixedRotation = true});
        if (trial % 5 == 0) jumper.shapes.push_back(circle(0.1F, {.center = {0, height}}));
        Sandbox world({ground(), platform(2, trial < 60 ? 1 : 40), jumper});
        EXPECT_NEAR(world.run(100).body("b").position.y - height, clears ? 2 : 0, 0.02) << trial;
    }
}

TEST(OneSidedChains, NothingThatLandsOrIsPlacedOnOneFallsThrough) {
    Draws draws(13);
    for (int trial = 0; trial < 200; ++trial) {
        const bool placed = trial % 5 == 0;
        const double start = placed ? draws.between(0.1F, 0.5F) : draws.between(1, 2);
        const Vec2 velocity{draws.between(-2, 2), placed ? 0 : -draws.between(0, 40)};
        Sandbox world({platform(0, trial % 3 == 0 ? 1 : 40),
                       body("b", {0, start}, sliders(0.5F).at(static_cast<std::size_t>(trial % 4)),
                            {.angle = draws.between(-3, 3),
                             .velocity = velocity,
                             .spin = draws.between(-10, 10)})});
        EXPECT_GT(lowest(world.ys("b", 60)), 0) << trial;
    }
}

TEST(OneSidedChains, APileOnRoughTerrainStaysAboveIt) {
    Draws draws(13);
    for (int trial = 0; trial < 10; ++trial) {
        ShapeDef bowl{.type = ShapeType::chain, .vertices = {{-4, 90}}};
        for (int i = -10; i <= 10; ++i)
            bowl.vertices.push_back({0.4F * static_cast<float>(i), draws.between(0, 0.3F)});
        bowl.vertices.push_back({4, 90});
        Operations setup{fixed("", {}, bowl)};
        for (int i = 0; i < 60; ++i) {
            const int row = i / 6;
            setup.emplace_back(
                body("b" + std::to_string(i), {1.2 * (i % 6) - 3, 1.5 + 1.2 * row},
                     sliders(0.3F).at(static_cast<std::size_t>(i % 4)),
                     {.angle = draws.between(-3, 3),
                      .velocity = Vec2{draws.between(-5, 5), -draws.between(0, 15)}}));
        }
        Sandbox world(setup);
        world.run(180);
        for (int i = 0; i < 60; ++i)
            EXPECT_GT(world.body("b" + std::to_string(i)).position.y, 0) << trial << " " << i;
    }
}

}  // namespace
}  // namespace pawl::sandbox

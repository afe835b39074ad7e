// World::slideShape against closed forms, swept over shapes, angles and offsets.
#include "support/platforms.hpp"

namespace pawl::sandbox {
namespace {

constexpr double skinWidth = 0.005;

World worldOf(const Operations& setup) {
    return World({}, setup);
}

BodyDef solidRow(std::size_t kind, Point origin, float half = 30) {
    BodyDef row = oneWayFloor(kind, origin, half);
    for (ShapeDef& shape : row.shapes) shape.oneWay = false;
    // That kind is drawn right to left.
    row.shapes[0].twoSided = kind % platformKinds == 4;
    return row;
}

testing::AssertionResult endsAt(const Slide& slide, Point expected, double tolerance = 2e-4) {
    if (distance(slide.position, expected) <= tolerance) return testing::AssertionSuccess();
    return testing::AssertionFailure() << "it is off by " << slide.position.x - expected.x << ", "
                                       << slide.position.y - expected.y;
}

TEST(Slide, GoesAllTheWayThroughEmptySpace) {
    const Slide slide =
        worldOf({ground()}).slideShape(circle(0.5F), {0, 3}, 0, {4, -1}, {}, {.velocity = {1, -2}});
    EXPECT_EQ(slide, (Slide{.position = {4, 2}, .velocity = {1, -2}, .passes = 1}));
}

TEST(Slide, KeepsWhatIsAlongASurfaceAtAnyAngle) {
    sweepTrials(240, [](Draws& draws, std::size_t trial, Point origin) {
        const double angle = draws.between(-3, 3);
        const auto turned = [&](double x, double y) {
            return Point{x * std::cos(angle) - y * std::sin(angle),
                         x * std::sin(angle) + y * std::cos(angle)};
        };
        const auto narrow = [](Point p) {
            return Vec2{static_cast<float>(p.x), static_cast<float>(p.y)};
        };
        BodyDef row = trial % 7 < 2 ? oneWayFloor(trial, origin, 30) : solidRow(trial, origin);
        row.settings.angle = angle;
        const World world = worldOf({row});
        const float size = draws.between(0.05F, 1);
        const Point start{draws.between(-3, 3), size + draws.between(0, 2)};
        const Point move{draws.between(-20, 20), -draws.between(2.1F, 40)};
        const Point from = turned(start.x, start.y);
        const Slide slide = world.slideShape(walker(trial, size), beside(origin, from.x, from.y),
                                             angle, narrow(turned(move.x, move.y)), {},
                                             {.velocity = narrow(turned(3, -4))});
        const Point end = turned(start.x + move.x, size + skinWidth);
        EXPECT_TRUE(endsAt(slide, beside(origin, end.x, end.y)));
        EXPECT_LT(distance({slide.velocity.x, slide.velocity.y}, turned(3, 0)), 1e-3);
        EXPECT_LE(slide.passes, 2U);
        ASSERT_FALSE(slide.touches.empty());
        EXPECT_TRUE(slide.touches.back().atEnd);
        for (const SlideTouch& touch : slide.touches) {
            const Point up = turned(0, 1);
            EXPECT_EQ(touch.body, world.find(EntityType::body, "platform"));
            EXPECT_LT(distance({touch.normal.x, touch.normal.y}, up), 1e-3);
            EXPECT_NEAR((touch.point.x - origin.x) * up.x + (touch.point.y - origin.y) * up.y, 0,
                        1e-4);
        }
    });
}

TEST(Slide, AWalkerNeverCatchesOrHopsOnASeam) {
    sweepTrials(96, [](Draws& draws, std::size_t trial, Point origin) {
        const World world = worldOf(
            {trial / 24 % 2 == 0 ? solidRow(trial, origin) : oneWayFloor(trial, origin, 30)});
        const Vec2 step{draws.between(0.003F, trial % 7 < 3 ? 0.02F : 0.2F),
                        -draws.between(0, trial % 11 < 5 ? 0.002F : 0.2F)};
        Point at = beside(origin, draws.between(-1, 0), 0.5 + skinWidth);
        for (int tick = 0; tick < 120; ++tick) {
            const Slide slide =
                world.slideShape(walker(trial, 0.5F), at, 0, step, {}, {.velocity = {5, -1}});
            ASSERT_TRUE(endsAt(slide, {at.x + step.x, origin.y + 0.5 + skinWidth}, 1e-5)) << tick;
            ASSERT_NEAR(slide.velocity.x, 5, 1e-4);
            ASSERT_NEAR(slide.velocity.y, 0, 1e-4);
            at = slide.position;
        }
    });
}

TEST(Slide, ComesToRestInACreaseHoweverSharp) {
    sweepTrials(120, [](Draws& draws, std::size_t trial, Point origin) {
        const float half = draws.between(0.06F, 1.3F);
        const std::vector<Vec2> vee{{-40 * std::sin(half), 40 * std::cos(half)},
                                    {0, 0},
                                    {40 * std::sin(half), 40 * std::cos(half)}};
        BodyDef walls = fixed("", origin, {.type = ShapeType::chain, .vertices = vee});
        if (trial % 2 == 0) walls.shapes = {line(vee[0], vee[1]), line(vee[1], vee[2])};
        const World world = worldOf({walls});
        const Point rest = beside(origin, 0, (0.5 + skinWidth) / std::sin(half));
        Slide slide = world.slideShape(circle(0.5F), beside(origin, draws.between(-0.5F, 0.5F), 25),
                                       0, {0, -90}, {}, {.velocity = {0, -9}});
        EXPECT_TRUE(endsAt(slide, rest));
        EXPECT_LT(std::hypot(slide.velocity.x, slide.velocity.y), 1e-4);
        const Point first = slide.position;
        for (int tick = 0; tick < 20; ++tick) {
            slide = world.slideShape(circle(0.5F), slide.position, 0,
                                     {0, -draws.between(0, tick % 2 == 0 ? 0.004F : 1)});
            EXPECT_TRUE(endsAt(slide, first, 2e-5));
        }
    });
}

TEST(Slide, StopsInTheCornerOfAFloorAndAWall) {
    sweepTrials(48, [](Draws& draws, std::size_t trial, Point origin) {
        const World world =
            worldOf({solidRow(trial, origin), fixed("wall", beside(origin, 6, 5), box(1, 5))});
        const Point start = beside(origin, draws.between(-3, 3), draws.between(1, 4));
        const Slide slide = world.slideShape(box(0.4F, 0.5F), start, 0,
                                             {draws.between(9, 30), -draws.between(4, 30)}, {},
                                             {.velocity = {3, -3}});
        EXPECT_TRUE(endsAt(slide, beside(origin, 4.6 - skinWidth, 0.5 + skinWidth)));
        EXPECT_LT(std::hypot(slide.velocity.x, slide.velocity.y), 1e-4);
        const auto rests = [&](Vec2 normal) {
            return std::any_of(
                slide.touches.begin(), slide.touches.end(), [&](const SlideTouch& each) {
                    return each.atEnd &&
                           each.normal.x * normal.x + each.normal.y * normal.y > 0.9999F;
                });
        };
        EXPECT_TRUE(rests({0, 1}) && rests({-1, 0}));
    });
}

TEST(Slide, GetsOutOfAnOverlapByTheSurfaceAndNotByASeam) {
    sweepTrials(120, [](Draws& draws, std::size_t trial, Point origin) {
        const World world = worldOf({solidRow(trial, origin)});
        const Point start{draws.between(-3, 3), 0.5 - draws.between(0, 0.12F)};
        const Slide slide =
            world.slideShape(walker(trial, 0.5F), beside(origin, start.x, start.y), 0, {});
        EXPECT_TRUE(endsAt(slide, beside(origin, start.x, 0.5 + skinWidth)));
        EXPECT_FALSE(slide.stuck);
    });
}

TEST(Slide, ClimbsOutOfABlockOfTilesOrSaysThatItIsStuck) {
    BodyDef block{.settings = {.type = BodyType::fixed}};
    for (int x = -6; x < 6; ++x) {
        for (int y = 0; y < 20; ++y) {
            block.shapes.push_back(
                box(0.5F, 0.5F,
                    {.center = {static_cast<float>(x) + 0.5F, -static_cast<float>(y) - 0.5F}}));
        }
    }
    const World world = worldOf({block});
    sweepTrials(30, [&](Draws& draws, std::size_t trial, Point /*origin*/) {
        const Point start{draws.between(-2, 2), draws.between(-2.5F, 0)};
        EXPECT_TRUE(endsAt(world.slideShape(walker(trial, 0.4F), start, 0, {}),
                           {start.x, 0.4 + skinWidth}));
    });
    EXPECT_TRUE(world.slideShape(box(0.4F, 0.4F), {0.2, -15}, 0, {}).stuck);
}

TEST(Slide, PassesAlongACorridorOfItsOwnHeight) {
    sweepTrials(24, [](Draws& draws, std::size_t trial, Point origin) {
        BodyDef roof = solidRow(6, beside(origin, 0, 1.5));
        roof.name = "roof";
        const World world = worldOf({solidRow(6, origin), roof});
        Point at = beside(origin, draws.between(-1, 0), 0.5);
        const float step = draws.between(0.01F, 0.4F);
        for (int tick = 0; tick < 60; ++tick) {
            const Slide slide = world.slideShape(walker(trial, 0.5F), at, 0, {step, -0.1F});
            ASSERT_TRUE(endsAt(slide, {at.x + step, origin.y + 0.5})) << tick;
            EXPECT_FALSE(slide.stuck);
            at = slide.position;
        }
    });
}

TEST(Slide, GoesThroughAOneWayShapeExceptFromAbove) {
    sweepTrials(96, [](Draws& draws, std::size_t trial, Point origin) {
        const World world = worldOf({oneWayFloor(trial, origin, 8)});
        const ShapeDef shape = walker(trial, 0.5F);
        const auto isFree = [&](Point at, Vec2 step, int steps, QueryFilter filter = {}) {
            for (int i = 0; i < steps; ++i) {
                const Slide slide = world.slideShape(shape, at, 0, step, filter);
                if (!slide.touches.empty() || !endsAt(slide, beside(at, step.x, step.y)))
                    return false;
                at = slide.position;
            }
            return true;
        };
        const double x = draws.between(-3, 3);
        const float step = draws.between(0.03F, 0.5F);
        EXPECT_TRUE(isFree(beside(origin, x, -1.5), {0, step}, 80));
        EXPECT_TRUE(isFree(beside(origin, -9, draws.between(-0.5F, 0.48F)), {step, 0}, 80));
        EXPECT_TRUE(isFree(beside(origin, x, draws.between(0, 0.48F)), {step / 2, -step}, 40));
        EXPECT_TRUE(isFree(beside(origin, x, 1), {0, -step}, 40, {.oneWay = false}));
        EXPECT_TRUE(endsAt(world.slideShape(shape, beside(origin, x, 1), 0, {0, -900}),
                           beside(origin, x, 0.5 + skinWidth)));
    });
}

TEST(Slide, WalksATileMapAndJumpsUpThroughItsOneWayTiles) {
    const ShapeDef block = box(0.5F, 0.5F, {.center = {0.5F, 0.5F}});
    BodyDef level{.settings = {.type = BodyType::fixed}};
    level.tileMap = TileMapDef{
        .kinds = {{.shapes = {block}, .symbol = "#"}, {.shapes = {oneWay(block)}, .symbol = "-"}},
        .rows = {".......#", "-------#", ".......#", ".......#", "########"}};
    const World world = worldOf({level});
    sweepTrials(30, [&](Draws& draws, std::size_t trial, Point /*origin*/) {
        const ShapeDef shape = walker(trial, 0.4F);
        const double x = draws.between(1, 3);
        const Slide walked = world.slideShape(shape, {x, 2}, 0, {3, -9});
        EXPECT_TRUE(endsAt(walked, {x + 3, 1.4 + skinWidth}));
        const Slide jumped = world.slideShape(shape, walked.position, 0, {0, 3.5F});
        EXPECT_TRUE(jumped.touches.empty());
        const double halfWidth = std::array{0.4, 0.32, 0.2}.at(trial % 3);
        EXPECT_TRUE(endsAt(world.slideShape(shape, jumped.position, 0, {9, -9}),
                           {7 - halfWidth - skinWidth, 4.4 + skinWidth}));
    });
}

TEST(Slide, FollowsABowlForAsManyPassesAsItMay) {
    ShapeDef bowl{.type = ShapeType::chain};
    for (int i = -20; i <= 20; ++i)
        bowl.vertices.push_back({static_cast<float>(i), static_cast<float>(i * i) / 40});
    const World world = worldOf({fixed("", {}, bowl)});
    const auto slide = [&](std::uint32_t passes) {
        return world.slideShape(circle(0.5F), {0, 1}, 0, {16, -1}, {}, {.maxPasses = passes});
    };
    EXPECT_EQ(slide(1).passes, 1U);
    EXPECT_EQ(slide(3).passes, 3U);
    EXPECT_LT(slide(32).passes, 32U);
    EXPECT_GT(slide(32).position.x, slide(3).position.x + 2);
    for (const std::uint32_t passes : {1U, 3U, 32U})
        EXPECT_TRUE(world.overlapShape(circle(0.504F), slide(passes).position, 0).empty());
}

TEST(Slide, NeverEndsInAnythingAndIsTheSameAfterAReload) {
    sweepTrials(30, [](Draws& draws, std::size_t trial, Point origin) {
        Operations setup;
        for (std::size_t i = 0; i < 40; ++i) {
            const Point at{draws.between(-8, 8), draws.between(-8, 8)};
            const float size = draws.between(0.2F, 1.2F);
            if (std::hypot(at.x, at.y) < 2.5) continue;
            setup.emplace_back(body("", beside(origin, at.x, at.y), walker(i, size),
                                    {.type = BodyType::fixed, .angle = draws.between(-3, 3)}));
        }
        const World world = worldOf(setup);
        const World loaded(world.image());
        const ShapeDef shape = walker(trial, 0.4F);
        Point at = origin;
        for (int i = 0; i < 100; ++i) {
            const Vec2 move{draws.between(-3, 3), draws.between(-3, 3)};
            const Slide slide = world.slideShape(shape, at, 0.3, move);
            ASSERT_EQ(slide, loaded.slideShape(shape, at, 0.3, move));
            ASSERT_TRUE(world.overlapShape(shape, slide.position, 0.3).empty()) << i;
            EXPECT_LT(distance(at, slide.position), std::hypot(move.x, move.y) + 0.02);
            at = slide.position;
        }
    });
}

TEST(Slide, StaysWhereItIsAmongTooManyPieces) {
    for (const std::size_t count : {1024U, 1025U}) {
        const World world = worldOf(Operations(count, fixed("", {0, -1}, box(100, 1))));
        const Slide slide = world.slideShape(circle(0.5F), {0, 0.505}, 0, {1, -1});
        EXPECT_EQ(slide.stuck, count > 1024);
        EXPECT_TRUE(endsAt(slide, {slide.stuck ? 0.0 : 1.0, 0.505}));
    }
}

TEST(Slide, TakesAFilterAndRefusesBadInput) {
    const World world = worldOf({ground()});
    const auto slide = [&](const SlideOptions& options, QueryFilter filter = {}) {
        return world.slideShape(circle(0.5F), {0, 3}, 0, {0, -9}, filter, options);
    };
    EXPECT_TRUE(endsAt(slide({}, {.mask = 2}), {0, -6}));
    EXPECT_TRUE(endsAt(slide({}, {.ignoreBody = world.find(EntityType::body, "ground")}), {0, -6}));
    EXPECT_TRUE(endsAt(slide({.skin = 0.002F}), {0, 0.502}));
    EXPECT_TRUE(endsAt(slide({.skin = 1}), {0, 1.5}));
    for (const SlideOptions& bad : {SlideOptions{.skin = 0.0019F},
                                    {.skin = 1.01F},
                                    {.maxPasses = 0},
                                    {.maxPasses = 33},
                                    {.velocity = {0, std::numeric_limits<float>::quiet_NaN()}}})
        EXPECT_THROW(slide(bad), Error);
    EXPECT_THROW((void)world.slideShape(platformShapes(5, 1).at(0), {}, 0, {}), Error);
    EXPECT_THROW((void)world.slideShape(circle(1), {}, 0, {2e9F, 0}), Error);
}

}  // namespace
}  // namespace pawl::sandbox

// Writing maps, reading them back, and finding their tiles.
#include "pawl/protocol/tile_runs.hpp"
#include "support/sweep.hpp"
#include "support/tile_maps.hpp"

namespace pawl::sandbox {
namespace {

using namespace tiles;

TileMapDef mapIn(const World& world) {
    return world.bodyDef("level").tileMap.value_or(TileMapDef{});
}

TileMapDef noisyMap(std::uint32_t width, std::uint32_t height) {
    return drawn(0.5F, width, height,
                 {block(0.5F), ramp(0.5F), TileKind{.tag = "mark"},
                  block(0.5F, {.fluid = FluidDef{.density = 2}})},
                 [](std::uint32_t x, std::uint32_t y) {
                     return noiseAt(x, y) % 3 == 0 ? noiseAt(y, x) % 4 : 0;
                 });
}

TEST(TileReading, APictureHasItsTopRowFirst) {
    TileMapDef map{.kinds = {block(1, {}, "rock"), {.tag = "spawn", .data = {{"team", {}, 2}}}},
                   .rows = {" s", "#.#"}};
    map.kinds[0].symbol = "#";
    map.kinds[1].symbol = "s";
    const World world({}, Operations{level(map, {10, 20}, {.angle = tau / 4})});
    EXPECT_EQ(mapIn(world).tiles, (std::vector<std::uint16_t>{1, 0, 1, 0, 2, 0}));
    EXPECT_EQ(world.body("level").type, BodyType::fixed);
    EXPECT_EQ(world.tileKind("level", 2).tag, "spawn");
    EXPECT_EQ(world.tileKind("level", 2).data, map.kinds[1].data);
    EXPECT_EQ(world.tileKind("level", 0), TileKind{});
    EXPECT_THROW(std::ignore = world.tileKind("level", 3), Error);

    const TileState found = world.tileAt("level", Point{8.2, 21.9}).value_or(TileState{});
    EXPECT_EQ(found.cell, (Cell{1, 1}));
    EXPECT_EQ(found.tile, 2U);
    EXPECT_NEAR(distance(found.center, {8.5, 21.5}), 0, 1e-6);
    EXPECT_EQ(world.tileAt("level", 1, 1), found);
    EXPECT_TRUE(world.tileAt("level", 2, 1));
    EXPECT_FALSE(world.tileAt("level", 3, 1) || world.tileAt("level", 0, 2) ||
                 world.tileAt("level", -1, 0) || world.tileAt("level", Point{10.1, 21}) ||
                 world.tileAt("level", Point{std::nan(""), 0}));
}

TEST(TileReading, ReadBackAndBlueprintsRebuildTheMap) {
    for (const std::uint32_t width : {1U, 15U, 16U, 17U, 100U}) {
        BodyDef def = level(noisyMap(width, 33), {3, 4});
        def.shapes = {circle(0.1F)};
        Sandbox sandbox({def, body("ball", {3.2, 21}, circle(0.2F))});
        sandbox.run(30).apply(SetTiles{"level", 0, 30, width, 2, 3});
        const TileMapDef map = mapIn(sandbox.world);
        EXPECT_EQ(sandbox.world.counts().shapes, 2U);
        EXPECT_EQ(sandbox.world.shapeNumbers("level").size(), 1U);
        std::vector<std::uint16_t> expected = noisyMap(width, 33).tiles;
        std::fill_n(expected.begin() + std::ptrdiff_t{30} * width, 2 * width, 3);
        EXPECT_EQ(map.tiles, expected);
        EXPECT_EQ(map.kinds.at(3).shapes.at(0).fluid, FluidDef{.density = 2});
        EXPECT_EQ(mapIn(World({}, readBack(sandbox.world))), map);

        sandbox.apply(PlaceBlueprint{sandbox.world.blueprint("level"), {0, 100}, 0, "new_"});
        EXPECT_EQ(sandbox.world.bodyDef("new_level").tileMap, map);
        sandbox.apply(SetBody{.body = "level", .shapes = std::vector<ShapeDef>{}});
        EXPECT_EQ(mapIn(World(sandbox.world.image())), map);
    }
}

TEST(TileQueries, FindWhatSeparateShapesWould) {
    const TileMapDef map = noisyMap(40, 40);
    sweepSeeds(8, [&](Draws& draws) {
        const Point origin{draws.between(-1e4F, 1e4F), draws.between(-1e4F, 1e4F)};
        const BodySettings turned{.type = BodyType::fixed, .angle = draws.between(-0.5F, 0.5F)};
        BodyDef loose = body("level", origin, {}, turned);
        loose.shapes.clear();
        std::vector<Cell> cells;
        for (std::uint32_t i = 0; i < map.tiles.size(); ++i) {
            if (map.tiles[i] == 0 || map.tiles[i] == 3) continue;
            const Cell cell = cells.emplace_back(Cell{i % 40, i / 40});
            const Vec2 at{0.5F * static_cast<float>(cell.x), 0.5F * static_cast<float>(cell.y)};
            ShapeDef& shape = loose.shapes.emplace_back(map.kinds[map.tiles[i] - 1].shapes[0]);
            shape.center = {at.x + 0.25F, at.y + 0.25F};
            for (Vec2& vertex : shape.vertices) vertex = {vertex.x + at.x, vertex.y + at.y};
        }
        const World tiled({}, Operations{level(map, origin, turned)});
        const World reference({}, Operations{loose});
        for (int i = 0; i < 200; ++i) {
            const Point from{origin.x + draws.between(-5, 25), origin.y + draws.between(-5, 25)};
            const Vec2 way{draws.between(-20, 20), draws.between(-20, 20)};
            const ShapeDef probe = box(draws.between(0.01F, 1), 0.1F);
            const auto cast = [&](const World& world) {
                return i % 2 == 0 ? world.castRay(from, way) : world.castShape(probe, from, i, way);
            };
            const std::vector<CastHit> hits = cast(tiled);
            const std::vector<CastHit> expected = cast(reference);
            ASSERT_EQ(hits.empty(), expected.empty());
            if (!hits.empty()) {
                EXPECT_EQ(hits[0].fraction, expected[0].fraction);
                EXPECT_TRUE(std::any_of(expected.begin(), expected.end(), [&](const CastHit& hit) {
                    return hit.fraction == hits[0].fraction && cells[hit.shape] == hits[0].cell;
                }));
            }
            EXPECT_EQ(tiled.overlapShape(probe, from, i).size(),
                      reference.overlapShape(probe, from, i).size());
        }
    });
}

TEST(TileQueries, ARayDownASeamMeetsTheSurface) {
    Sandbox sandbox({level(plain(1, 40, 8, 4, {block(1)})), body("ball", {3, 4.5}, circle(0.5F))});
    sandbox.run(2);
    for (int x = 1; x < 39; ++x) {
        for (const float lean : {0.0F, 1.0F, -1.0F}) {
            const auto hits = sandbox.world.castRay({x - 2.0 * lean, 6}, {4 * lean, -4},
                                                    {.ignoreBody = sandbox.body("ball").id});
            ASSERT_EQ(hits.size(), 1U);
            EXPECT_FLOAT_EQ(hits[0].fraction, 0.5F);
            EXPECT_EQ(hits[0].normal, (Vec2{0, 1}));
            EXPECT_EQ(hits[0].shape, tileShapes + 1);
            EXPECT_EQ(hits[0].cell.value_or(Cell{}).y, 3U);
        }
    }
}

TEST(TileQueries, ASlideRunsAlongTheFloorToAWall) {
    const World world(
        {}, Operations{level(drawn(1, 100, 8, {block(1)}, [](std::uint32_t x, std::uint32_t y) {
            return y < 2 || x == 70;
        }))});
    const float skin = SlideOptions{}.skin;
    sweepSeeds(20, [&](Draws& draws) {
        const float half = draws.between(0.1F, 1.5F);
        const ShapeDef shape = draws.between(0, 1) < 0.5F ? circle(half) : box(half, half);
        const Slide slide = world.slideShape(shape, {draws.between(2, 60), 4}, 0, {90, -40});
        EXPECT_NEAR(slide.position.x, 70 - half - skin, 1e-3);
        EXPECT_NEAR(slide.position.y, 2 + half + skin, 1e-3);
        ASSERT_EQ(slide.touches.size(), 2U);
        EXPECT_EQ(slide.touches[0].shape, tileShapes + 1);
    });
}

TEST(TileQueries, HeedFiltersAndTheirLimit) {
    const std::vector kinds{block(1, {.category = 2}), block(1, {.sensor = true})};
    Sandbox sandbox({level(
        drawn(1, 200, 200, kinds, [](std::uint32_t x, std::uint32_t) { return x == 0 ? 2 : 1; }))});
    const World& world = sandbox.world;
    const Id id = sandbox.body("level").id;
    EXPECT_EQ(world.overlapPoint({5.5, 6.5}),
              (std::vector<ShapeRef>{{id, tileShapes + 1, Cell{5, 6}}}));
    EXPECT_TRUE(world.overlapPoint({5.5, 6.5}, {.mask = 1}).empty());
    EXPECT_TRUE(world.overlapPoint({5.5, 6.5}, {.ignoreBody = id}).empty());
    EXPECT_TRUE(world.overlapPoint({0.5, 6.5}).empty());
    EXPECT_EQ(world.overlapPoint({0.5, 6.5}, {.sensors = true}).size(), 1U);
    EXPECT_EQ(world.overlapShape(box(63.9F, 63.4F), {100, 100.5}, 0).size(), 128U * 127);
    EXPECT_EQ(world.overlapShape(box(90, 90), {100, 100}, 0).size(), limits::tilesPerOverlap);
    EXPECT_EQ(world.castRay({-1e8, 5.5}, {1e9F, 0}).size(), 1U);
    sandbox.apply(SetBody{"level", {.enabled = false}});
    EXPECT_TRUE(world.overlapPoint({5.5, 6.5}).empty());
}

TEST(TileRuns, RebuildAMapFromSmallParts) {
    for (const std::uint32_t side : {1U, 20U, 600U}) {
        const TileMapDef map = noisyMap(side, side);
        TileMapDef copy = map;
        copy.tiles.clear();
        wire::inheritTiles(copy, {});
        for (const wire::TileRuns& part : wire::packTiles({}, map.tiles)) {
            EXPECT_LT(part.runs.size(), 33U << 10U);
            wire::applyTiles(copy, part);
        }
        EXPECT_EQ(copy, map);
        EXPECT_THROW(wire::applyTiles(copy, wire::TileRuns{{}, side * side, {1, 1}}), Error);
        EXPECT_THROW(wire::applyTiles(copy, wire::TileRuns{{}, 0, {1, 5}}), Error);
        EXPECT_THROW(wire::applyTiles(copy, wire::TileRuns{{}, 0, {0x81}}), Error);
        EXPECT_THROW(wire::applyTiles(copy, SetTiles{{}, side, 0}), Error);
    }
}

}  // namespace
}  // namespace pawl::sandbox

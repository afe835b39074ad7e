// Maps are state: saved, checked, limited, owned and metered.
#include "pawl/protocol/snapshot.hpp"
#include "support/match.hpp"
#include "support/random_commands.hpp"
#include "support/tile_maps.hpp"

namespace pawl::match {
namespace {

using namespace tiles;

constexpr WorldSettings falling{.gravity = Vec2{0, -10}};

TileMapDef cave(std::uint32_t side) {
    TileKind marked = ramp(0.5F);
    marked.data = {{.key = "ore", .integer = 3}};
    return drawn(0.5F, side, side, {block(0.5F), marked, block(0.5F, {.fluid = FluidDef{}})},
                 [](std::uint32_t x, std::uint32_t y) {
                     return y < 2 ? 1 : noiseAt(x / 2, y / 2) % 5 == 0 ? 1 + noiseAt(x, y) % 3 : 0;
                 });
}

TileMapDef checkerboard(float side, std::uint32_t tiles) {
    return drawn(side, tiles, tiles, {block(side)},
                 [](std::uint32_t x, std::uint32_t y) { return (x + y) % 2; });
}

std::size_t rowsOf(const World& world, std::string_view name) {
    for (const TableImage& table : world.image().tables) {
        if (table.name == name) return table.slots.size();
    }
    throw std::logic_error("no such table");
}

std::vector<Command> mischiefAt(std::uint32_t tick) {
    const std::uint32_t x = noiseAt(tick, 1) % 60;
    const std::uint32_t y = noiseAt(tick, 2) % 60;
    Operations operations{SetTiles{"level", x, y, 1 + tick % 4, 1 + tick % 3, tick % 7 % 4}};
    if (tick % 10 == 0) {
        const Vec2 velocity{static_cast<float>(noiseAt(tick, 3) % 200) - 100, 5};
        operations.emplace_back(ball("", {x / 2.0, y / 2.0}, {.velocity = velocity}));
    }
    if (tick % 97 == 0) operations.emplace_back(SetBody{"level", {.angle = tick * 1e-4}});
    if (tick % 150 < 2) operations.emplace_back(SetBody{"level", {.enabled = tick % 150 == 1}});
    if (tick % 13 == 0) operations.emplace_back(DestroyBody{"nobody"});
    return {{operations, tick % 20 == 0 ? ann : hostPlayer}};
}

TEST(TilesAsState, NothingRestsOnCacheOrSurvivesARollback) {
    WorldSettings settings = falling;
    settings.playersEditWorld = settings.playersEditOthers = true;
    for (const BodyType type : {BodyType::fixed, BodyType::kinematic}) {
        Match match(settings, {level(cave(64), {}, {.type = type, .velocity = Vec2{0.5F, 0}})});
        SavedWorld saved;
        for (std::uint32_t tick = 0; tick < 400; ++tick) {
            World reloaded(match.world.image());
            match.world.save(saved);
            for (std::uint32_t i = 0; i < 3; ++i) match.world.advance(mischiefAt(1000 + tick + i));
            match.world.restore(saved);
            const TickResult& expected = reloaded.advance(mischiefAt(tick));
            const TickResult& result = match.world.advance(mischiefAt(tick));
            ASSERT_EQ(match.world.hash(), reloaded.freshHash()) << tick;
            ASSERT_EQ(result.events, expected.events) << tick;
            ASSERT_EQ(result.work, expected.work) << tick;
        }
        match.accept(hostPlayer, {DestroyBody{"level"}});
        for (const char* table :
             {"tile_chunks", "open_chunks", "tile_shapes", "tile_data", "tile_areas", "areas"})
            EXPECT_EQ(rowsOf(match.world, table), 0U);
    }
}

TEST(TilesAsState, RandomCommandsGiveTheSameAfterEachReload) {
    std::size_t edits = 0;
    std::size_t open = 0;
    for (std::uint64_t seed = 1; seed <= 20; ++seed) {
        RandomCommands random(seed, seed % 2 == 0 ? 0 : 5);
        World world({}, RandomCommands::setup());
        for (int tick = 0; tick < 300; ++tick) {
            const std::vector<Command> commands = random.next(world);
            World reloaded;
            ASSERT_NO_THROW(reloaded = World(world.image())) << seed << ' ' << tick;
            const TickResult& result = world.advance(commands);
            ASSERT_EQ(result.events, reloaded.advance(commands).events) << seed << ' ' << tick;
            ASSERT_EQ(world.hash(), reloaded.hash()) << seed << ' ' << tick;
            edits += result.tileEdits.size();
        }
        open += rowsOf(world, "open_chunks");
    }
    EXPECT_GT(edits, 10U);
    EXPECT_GT(open, 10U);
}

TEST(TilesAsState, OnlyChunksNearBodiesHaveShapes) {
    World world({.gravity = Vec2{}}, Operations{level(checkerboard(1, 1000))});
    world.advance();
    EXPECT_EQ(rowsOf(world, "shapes"), 0U);
    EXPECT_LT(protocol::encodeSnapshot(world.image()).size(), 50'000U);

    BodyDef ghost = ball("ghost", {8, 8}, {.velocity = Vec2{60, 0}});
    ghost.shapes[0].mask = 0;
    const Command visit{{ghost}};
    world.advance({&visit, 1});
    EXPECT_EQ(rowsOf(world, "shapes"), 1U + 128);
    for (int i = 0; i < 900; ++i) world.advance();
    EXPECT_LE(rowsOf(world, "open_chunks"), 7U);
    for (int i = 0; i < 200; ++i) world.advance();
    EXPECT_EQ(rowsOf(world, "shapes"), 1U);
}

TEST(TilesAsState, ADamagedSnapshotIsRefusedOrSound) {
    Match match(falling, {level(cave(20)), ball("a", {3, 3}), ball("b", {9, 2})});
    match.run(40);
    const StateImage image = match.world.image();
    int refused = 0;
    for (std::size_t table = 0; table < image.tables.size(); ++table) {
        const std::string& name = image.tables[table].name;
        if (!name.starts_with("tile_") && name != "open_chunks" && name != "shapes") continue;
        for (std::uint32_t i = 0; i < 3 * image.tables[table].columns.size(); ++i) {
            StateImage damaged = image;
            Bytes& values = damaged.tables[table].columns[i / 3].values;
            values[noiseAt(i, 0) % values.size()] ^=
                static_cast<std::uint8_t>(1U << noiseAt(i, 1) % 8);
            try {
                World world(damaged);
                world.advance();
                EXPECT_EQ(World(world.image()).hash(), world.hash());
            } catch (const Error& flaw) {
                EXPECT_EQ(flaw.code(), ErrorCode::corrupt) << flaw.what();
                ++refused;
            }
        }
        StateImage lacking = image;
        lacking.tables.erase(lacking.tables.begin() + static_cast<std::ptrdiff_t>(table));
        if (name == "tile_data") continue;
        EXPECT_THROW(World{lacking}, Error) << name;
    }
    EXPECT_GT(refused, 100);
    EXPECT_EQ(match.world.labelledImage().tables.size(), image.tables.size());
}

TEST(TileLimits, ABadMapIsRefusedWithItsCause) {
    Match match;
    const auto expect = [&](const TileMapDef& map, std::string_view words) {
        const std::string message = match.refuse(hostPlayer, {level(map)}).message;
        EXPECT_NE(message.find(words), std::string::npos) << message;
    };
    const TileKind rock{.symbol = "#"};
    expect({}, "it needs a \"width\"");
    expect({.width = 2, .height = 2, .tiles = {0}}, "2 by 2, but \"tiles\" has 1");
    expect({.width = 2, .height = 1, .kinds = {rock}, .tiles = {1, 2}}, "tiles[1] is 2");
    expect({.kinds = {rock}, .rows = {"#", "#?"}}, "rows[1]: no kind has the symbol at x = 1");
    expect({.kinds = {rock, rock}, .rows = {"#"}}, "kinds[1]: the symbol");
    expect({.width = 1, .kinds = {rock}, .rows = {"##"}}, "its \"rows\" are 2 by 1");
    expect({.kinds = {rock}, .tiles = {1}, .rows = {"#"}}, "not both");
    expect({.width = 1, .height = 1, .kinds = {block(2.1F)}}, "kinds[0]: a shape reaches");
    expect({.width = 1, .height = 1, .kinds = {{.shapes = {{}}}}}, "kinds[0]: shape 0: a circle");
    expect({.width = 65'536, .height = 1, .kinds = {block(0.001F)}}, "too thin");
    expect({.tileSize = Vec2{100, 1}, .width = 1000, .height = 1}, "at most 100000 m");
    expect({.width = 2049, .height = 2048}, "the limit is 4194304");
    const TileMapDef small{.width = 3, .height = 2, .kinds = {block(2)}};
    EXPECT_EQ(match.refusal(hostPlayer, level(small, {}, {.type = BodyType::dynamic})), "invalid");

    match.accept(hostPlayer, {level(small), ball("ball"), SetTiles{"level", 1, 1, 2, 1, 1}});
    EXPECT_EQ(match.refusal(hostPlayer, SetBody{"level", {.type = BodyType::dynamic}}), "invalid");
    EXPECT_EQ(match.refusal(hostPlayer, SetTiles{"level", 1, 1, 3, 1}), "out_of_range");
    EXPECT_EQ(match.refusal(hostPlayer, SetTiles{"level", 0, 2}), "out_of_range");
    EXPECT_EQ(match.refusal(hostPlayer, SetTiles{"level", 0, 0, 1, 1, 2}), "out_of_range");
    EXPECT_EQ(match.refusal(hostPlayer, SetTiles{"ball"}), "invalid");
    EXPECT_EQ(match.refusal(hostPlayer, RemoveShape{"level", tileShapes + 1}), "not_found");
    match.refuse(hostPlayer, {SetTiles{"level", 1, 1}, DestroyBody{"nobody"}});
    EXPECT_TRUE(match.world.lastResult().tileEdits.empty());
}

TEST(TileLimits, AWorldHoldsSoManyChunksAndMaps) {
    const auto outcomeOf = [](World& world, std::uint32_t side) {
        BodyDef def;
        def.tileMap = TileMapDef{.width = side, .height = side};
        const Command command{{def}};
        return world.advance({&command, 1}).outcomes.at(0).code;
    };
    World large;
    EXPECT_EQ(outcomeOf(large, 2048), ErrorCode::none);
    EXPECT_EQ(outcomeOf(large, 2048), ErrorCode::none);
    EXPECT_EQ(outcomeOf(large, 1), ErrorCode::limit);
    World many;
    for (std::uint32_t i = 0; i < limits::tileMaps; ++i)
        ASSERT_EQ(outcomeOf(many, 1), ErrorCode::none);
    EXPECT_EQ(outcomeOf(many, 1), ErrorCode::limit);
}

TEST(TileLimits, NoChunkOpensPastTheLimitOfPieces) {
    BodyDef giant = ball("giant", {550, 550}, {.type = BodyType::kinematic});
    giant.shapes[0].radius = 550;
    World world({}, Operations{level(checkerboard(1, 1100)), giant});
    world.advance();
    const std::size_t pieces = rowsOf(world, "shapes") - 1;
    EXPECT_GE(pieces, limits::tilePieces);
    EXPECT_LT(pieces, limits::tilePieces + 128);
}

TEST(TileOwners, DiggingAndMakingNeedPermissionAndQuota) {
    const TileMapDef map = plain(1, 64, 32, 4, {block(1)});
    Match closed({.playersEditOthers = true}, {level(map)});
    EXPECT_EQ(closed.refusal(ann, SetTiles{"level"}), "forbidden");
    closed.accept(admin, {DestroyBody{"level"}});
    EXPECT_EQ(closed.refusal(ann, level(map)), "forbidden");

    // Eight chunks, a kind and its shape.
    EXPECT_EQ(level(map).additions().shapes, 10U);
    Match tight({.maxShapesPerPlayer = 9, .playersEditWorld = true});
    EXPECT_EQ(tight.refusal(ann, level(map)), "limit");
    Match open({.maxShapesPerPlayer = 11, .playersEditWorld = true});
    EXPECT_EQ(open.refusal(ann, level(plain(1, 1, 1, 1, {block(1, {}, "@goal")}))), "forbidden");
    open.accept(ann, {level(map)});
    open.accept(eve, {ball("visitor", {16, 4.3})});
    open.accept(ann, {SetTiles{"level", 15, 2}, SetBody{.body = "level", .tag = "mine"}});
    EXPECT_EQ(open.refusal(eve, SetTiles{"level"}), "forbidden");
    open.accept(ann, {ball("last", {0, 50})});
    EXPECT_EQ(open.refusal(ann, ball("more", {0, 60})), "limit");
}

TEST(TileOwners, ABodyThatWouldOpenAWholeMapIsDisabled) {
    Match match({}, {level(checkerboard(0.25F, 1000))});
    BodyDef giant = ball("giant", {125, 125});
    giant.shapes[0].radius = 120;
    const TickResult& result = match.step({{{giant, ball("small", {-5, -5})}, ann}});
    EXPECT_FALSE(match.world.body("giant").enabled);
    EXPECT_TRUE(match.world.body("small").enabled);
    EXPECT_LT(result.work, 3 * match.world.workBudget());
    EXPECT_LT(rowsOf(match.world, "open_chunks"), 200U);
}

}  // namespace
}  // namespace pawl::match

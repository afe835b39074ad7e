// What maps of a million tiles cost: to load, step, dig, roll back and send.
#include <cstdio>
#include <ctime>

#include "pawl/protocol/snapshot.hpp"
#include "pawl/protocol/tile_runs.hpp"
#include "support/tile_maps.hpp"

namespace {

using namespace pawl;
using namespace pawl::tiles;

constexpr std::uint32_t side = 1000;
constexpr std::uint32_t floorRow = 500;
constexpr std::uint32_t runners = 300;

/// Of the processor, so that a busy machine matters less.
template <class Work>
double microsEach(int times, Work work) {
    const std::clock_t start = std::clock();
    for (int i = 0; i < times; ++i) work(i);
    return 1e6 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / times;
}

/// A corridor with a level floor runs through each pattern.
template <class Pattern>
BodyDef levelOf(Pattern pattern) {
    const std::vector<TileKind> kinds(4, block(1, {.friction = 0}));
    return level(drawn(1, side, side, kinds, [&](std::uint32_t x, std::uint32_t y) {
        const std::uint32_t tile = pattern(x, y);
        return y + 1 == floorRow                   ? std::max(tile, 1U)
               : y >= floorRow && y < floorRow + 4 ? 0
                                                   : tile;
    }));
}

World worldWithRunners(const BodyDef& ground, bool characters) {
    std::vector<Operation> setup{ground};
    for (std::uint32_t i = 0; i < runners; ++i) {
        BodyDef runner{
            .settings = {.position = Point{5 + 3.03 * i, floorRow + 0.9},
                         .velocity = Vec2{5, 0},
                         .fixedRotation = true},
            .shapes = {
                {.type = ShapeType::capsule, .radius = 0.4F, .a = {0, -0.5F}, .b = {0, 0.5F}}}};
        if (characters) runner.settings.character.emplace();
        setup.emplace_back(std::move(runner));
    }
    World world({}, setup);
    Command run;
    for (std::uint32_t i = 0; characters && i < runners; ++i)
        run.operations.emplace_back(MoveCharacter{.body = Id{hostPlayer, i + 2}, .move = 1.0F});
    world.advance({&run, 1});
    for (int i = 0; i < 30; ++i) world.advance();
    return world;
}

double tickMicros(World& world) {
    return microsEach(600, [&](int) {
        world.advance();
        std::ignore = world.hash();
    });
}

void measureRunners(const BodyDef& ground) {
    World capsules = worldWithRunners(ground, false);
    World characters = worldWithRunners(ground, true);
    std::printf("  tick with 300 capsules %.0f us,", tickMicros(capsules));
    std::printf(" with 300 characters %.0f us\n", tickMicros(characters));

    SavedWorld saved;
    capsules.save(saved);
    double restoring = 0;
    for (int i = 0; i < 200; ++i) {
        capsules.advance();
        restoring += microsEach(1, [&](int) { capsules.restore(saved); }) / 200;
    }
    std::printf("  restore after a tick of those %.0f us, snapshot %zu bytes\n", restoring,
                protocol::encodeSnapshot(capsules.image()).size());
}

void measureMap(const char* name, const BodyDef& ground) {
    const std::vector<Operation> setup{ground};
    World world;
    std::printf("%s\n  load %.1f ms,", name,
                microsEach(3, [&](int) { world = World({}, setup); }) / 1000);
    const Bytes snapshot = protocol::encodeSnapshot(world.image());
    const double joining =
        microsEach(3, [&](int) { world = World(protocol::decodeSnapshot(snapshot)); });
    std::size_t viewerBytes = 0;
    for (const auto& part : wire::packTiles({}, ground.tileMap.value_or(TileMapDef{}).tiles))
        viewerBytes += part.runs.size();
    std::printf(" snapshot %zu bytes, loading that %.1f ms, to a viewer %zu bytes\n",
                snapshot.size(), joining / 1000, viewerBytes);
    std::printf("  idle tick %.1f us,", tickMicros(world));

    const Command visit{{BodyDef{.settings = {.position = Point{40, floorRow + 0.5}},
                                 .shapes = {{.radius = 0.5F}}}}};
    world.advance({&visit, 1});
    const auto dig = [&](int i) {
        const Command command{
            {SetTiles{"level", 36, floorRow - 2, 1, 1, static_cast<std::uint32_t>(i % 2)}}};
        world.advance({&command, 1});
    };
    std::printf(" with a dig near a body %.1f us,", microsEach(600, dig));
    SavedWorld saved;
    world.save(saved);
    std::printf(" with a save and restore too %.1f us\n", microsEach(600, [&](int i) {
                                                              dig(i);
                                                              world.save(saved);
                                                              dig(i + 1);
                                                              world.restore(saved);
                                                          }) / 2);
    measureRunners(ground);
}

}  // namespace

int main() try {
    std::printf("one box\n");
    measureRunners({.settings = {.type = BodyType::fixed, .position = Point{500, floorRow - 1}},
                    .shapes = {{.type = ShapeType::box, .halfExtents = {500, 1}, .friction = 0}}});
    measureMap("flat",
               levelOf([](std::uint32_t, std::uint32_t y) { return y < floorRow ? 1U : 0; }));
    measureMap("cave", levelOf([](std::uint32_t x, std::uint32_t y) {
                   const bool rock = noiseAt(x / 5, y / 5) % 100 + noiseAt(x, y) % 30 > 60;
                   return rock ? 1 + noiseAt(x / 9, y / 7) % 4 : 0;
               }));
    measureMap("noise",
               levelOf([](std::uint32_t x, std::uint32_t y) { return noiseAt(x, y) % 5; }));
    measureMap("checkerboard",
               levelOf([](std::uint32_t x, std::uint32_t y) { return (x + y) % 2; }));
    return 0;
} catch (const std::exception& failure) {
    std::fprintf(stderr, "%s\n", failure.what());
    return 1;
}

// Large tile maps and digs, as viewers and predicting replicas get them.
#include "pawl/server/viewer_frames.hpp"
#include "simnet/scripted/fixture.hpp"
#include "support/tile_maps.hpp"

namespace pawl::simnet {
namespace {

BodyDef noisyLevel(std::uint32_t side) {
    return tiles::level(tiles::drawn(
        1, side, side, {tiles::block(1), tiles::ramp(1)}, [](std::uint32_t x, std::uint32_t y) {
            return y < 4 ? 1 : y < 9 ? 0 : tiles::noiseAt(x / 3, y) % 3;
        }));
}

TEST(TileFeeds, ALargeMapComesInSmallFramesAndAChangeInOne) {
    World world({}, std::vector<Operation>{noisyLevel(1000)});
    for (const server::Frame& frame : server::describeWorld(world))
        EXPECT_LT(frame->size(), 128U << 10U);
    const std::vector<Command> commands{
        {{SetTiles{"level", 5, 5, 900, 900, 0}, SetBody{.body = "level", .tag = "cave"}}}};
    const auto frames =
        server::describeChanges(world, commands, world.advance(commands)).definitions;
    ASSERT_EQ(frames.size(), 1U);
    EXPECT_LT(frames[0]->size(), 1000U);
}

TEST(TileFeeds, ViewersAndPredictionFollowTheDigging) {
    Cluster cluster(
        serverOf({noisyLevel(400), ball("ball", {20.5, 4.5})}, {.playersEditWorld = true}));
    const Peer& early = join(cluster, {.feed = wire::Feed::viewer});
    client::Options predicting{.player = "ada"};
    predicting.prediction.emplace();
    Peer& digger = join(cluster, predicting);
    for (std::uint32_t i = 0; i < 20; ++i) {
        digger.core.submit({SetTiles{"level", 10 + i, 3, 1, 1, 0}});
        if (i == 7) digger.core.submit({SetBody{.body = "level", .tag = "cave"}});
        cluster.runFor(30 * millis);
    }
    BodyDef second = noisyLevel(20);
    second.name = "second";
    second.settings.position = Point{-50, 0};
    digger.core.submit({second, SetTiles{"second", 1, 1, 2, 2, 2}});
    const Peer& late = join(cluster, {.feed = wire::Feed::viewer});
    digger.core.submit({SetTiles{"second", 0, 0, 2, 2, 0}});
    cluster.runFor(2000 * millis);

    const World& world = cluster.server.room().world();
    EXPECT_LT(world.body("ball").position.y, 3.9);
    EXPECT_EQ(digger.status().desyncs, 0U);
    EXPECT_GE(digger.heard<client::ChangeNotice>().size(), 20U);
    for (const Peer* viewer : {&early, &late}) {
        for (const char* name : {"level", "second"}) {
            const BodyDef def = world.bodyDef(name);
            EXPECT_TRUE(viewer->core.scenery().bodies.at(def.id).tileMap == def.tileMap) << name;
        }
    }
}

}  // namespace
}  // namespace pawl::simnet

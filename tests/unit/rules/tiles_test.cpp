// Rules read tiles and dig them.
#include "lua_game.hpp"

namespace pawl::rules::test {
namespace {

TEST(Rules, ReadAndDigTiles) {
    LuaGame game(R"(
        local rock = {symbol = "#", tag = "rock", data = {hardness = 3},
                      shapes = {{type = "box", center = {0.5, 0.5}, half_extents = {0.5, 0.5}}}}
        local level = game:command{op = "create_body", name = "level", position = {10, 0},
                                   tile_map = {rows = {"#..", "###"}, kinds = {rock}}}
        local hit = game:cast_ray({11.5, 9}, {0, -20})[1]
        local tile = game:tile(hit.body, hit.cell.x, hit.cell.y)
        print(hit.body == level, tile.x, tile.y, tile.tile, tile.tag, tile.data.hardness, tile.center.x)
        game:command{op = "set_tiles", body = level, x = tile.x, y = tile.y, tile = 0}
        print(game:tile_at("level", {11.2, 0.9}).tile, game:overlap_point({10.5, 1.5})[1].cell.y,
              game:tile_map("level").width, #game:definition("level").tile_map.tiles)
        print(game:tile("level", -1, 0) == nil, game:tile("crate", 0, 0) == nil,
              game:tile_at("nobody", {0, 0}) == nil, game:tile_map("crate") == nil)
    )");
    EXPECT_EQ(game.said(), "true 1 0 1 rock 3 11.5; 0 1 3 0; true true true true");
}

}  // namespace
}  // namespace pawl::rules::test

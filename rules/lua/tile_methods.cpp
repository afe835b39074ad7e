// Reading tile maps. A body that is gone or has no map gives nil, as does a place outside one.
#include "lua/game_methods.hpp"

namespace pawl::rules::lua {
namespace {

template <lua_CFunction Read>
int readIfMap(lua_State* state) {
    const World& world = gameOf(state).world();
    const Id body =
        lua_isnoneornil(state, 2) ? Id{} : world.find(EntityType::body, refAt(state, 2));
    return body && world.hasTileMap(body) ? Read(state) : 0;
}

int pushTile(lua_State* state, const Optional<TileState>& found) {
    if (!found) return 0;
    const TileKind kind = gameOf(state).world().tileKind(refAt(state, 2), found->tile);
    Sandbox::of(state).charge(4 * static_cast<double>(kind.shapes.size() + kind.data.size()));
    Fields fields(state, 6);
    fields.set("x", found->cell.x).set("y", found->cell.y).set("tile", found->tile);
    fields.set("center", found->center).set("data", kind.data);
    if (!kind.tag.empty()) fields.set("tag", kind.tag);
    return 1;
}

int readTile(lua_State* state) {
    const lua_Integer x = luaL_checkinteger(state, 3);
    const lua_Integer y = luaL_checkinteger(state, 4);
    return pushTile(state, gameOf(state).world().tileAt(refAt(state, 2), x, y));
}

int readTileAt(lua_State* state) {
    const Point point = pointAt(state, 3);
    return pushTile(state, gameOf(state).world().tileAt(refAt(state, 2), point));
}

int readTileMap(lua_State* state) {
    const Optional<TileMapDef> map = gameOf(state).world().tileMap(refAt(state, 2));
    if (!map) return 0;
    push(state, *map);
    return 1;
}

}  // namespace

void addTileMethods(lua_State* state) {
    const std::array<luaL_Reg, 4> methods{{{"tile", metered<readIfMap<readTile>>},
                                           {"tile_at", metered<readIfMap<readTileAt>>},
                                           {"tile_map", metered<readIfMap<readTileMap>>},
                                           {}}};
    luaL_setfuncs(state, methods.data(), 0);
}

}  // namespace pawl::rules::lua

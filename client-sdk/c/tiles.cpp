// Tile maps, from a replica's world or from a viewer's definitions.
#include "handles.hpp"

using namespace pawl;
using namespace pawl::c;

namespace {

static_assert(PAWL_TILE_SHAPES == tileShapes);

[[noreturn]] void refuseMapless(Id body) {
    throw Error(ErrorCode::invalid, "body " + toString(body) + " has no tile map");
}

const TileMapDef& viewedMap(const client::Scenery& scenery, Id body) {
    const auto found = scenery.bodies.find(body);
    if (found == scenery.bodies.end())
        throw Error(ErrorCode::notFound, "there is no body " + toString(body));
    const Optional<TileMapDef>& map = found->second.tileMap;
    if (!map) refuseMapless(body);
    return *map;
}

pawl_tile_map mapToC(const TileMapDef& map) {
    return {toC(map.sizeOfTile()), map.width, map.height,
            static_cast<std::uint32_t>(map.kinds.size()), 0};
}

std::uint16_t tileOrNone(const pawl_world& world, Id body, std::int64_t x, std::int64_t y) {
    if (const World* replica = world.replicaIfAny())
        return static_cast<std::uint16_t>(replica->tileAt(body, x, y).value_or(TileState{}).tile);
    const TileMapDef& map = viewedMap(world.scenery(), body);
    if (x < 0 || y < 0 || x >= map.width || y >= map.height) return 0;
    return map.tiles[static_cast<std::size_t>(y * map.width + x)];
}

TileKind kindOfTile(const pawl_world& world, Id body, std::uint32_t tile) {
    if (const World* replica = world.replicaIfAny()) return replica->tileKind(body, tile);
    const TileMapDef& map = viewedMap(world.scenery(), body);
    if (tile > map.kinds.size())
        throw Error(ErrorCode::outOfRange, "there is no tile " + std::to_string(tile));
    return tile == 0 ? TileKind{} : map.kinds[tile - 1];
}

}  // namespace

pawl_code pawl_world_tile_map(pawl_world* world, pawl_id body, pawl_tile_map* map, size_t size) {
    return guarded([&] {
        const World* replica = required(world, "the world").replicaIfAny();
        if (replica == nullptr) {
            giveStruct(mapToC(viewedMap(world->scenery(), fromC(body))), map, size);
            return;
        }
        const Optional<TileMapDef> found = replica->tileMap(fromC(body));
        if (!found) refuseMapless(fromC(body));
        giveStruct(mapToC(*found), map, size);
    });
}

pawl_code pawl_world_tiles(pawl_world* world, pawl_id body, int32_t x, int32_t y, uint32_t width,
                           uint32_t height, uint16_t* tiles) {
    return guarded([&] {
        if (std::uint64_t{width} * height > limits::tilesPerMap.value) {
            throw Error(ErrorCode::limit, "at most " + std::to_string(limits::tilesPerMap.value) +
                                              " tiles can be read at once");
        }
        const pawl_world& source = required(world, "the world");
        std::uint16_t* next = &required(tiles, "tiles");
        for (std::int64_t row = 0; width > 0 && row < height; ++row) {
            for (std::int64_t column = 0; column < width; ++column)
                *next++ = tileOrNone(source, fromC(body), x + column, y + row);
        }
    });
}

pawl_code pawl_world_tile_at(pawl_world* world, pawl_id body, pawl_point point, pawl_tile* tile,
                             size_t size) {
    return guarded([&] {
        const Optional<TileState> found =
            required(world, "the world").replica().tileAt(fromC(body), fromC(point));
        const TileState state = found.value_or(TileState{});
        giveStruct(pawl_tile{toC(state.center), state.cell.x, state.cell.y, state.tile,
                             toC(found.has_value())},
                   tile, size);
    });
}

pawl_code pawl_world_tile_kind(pawl_world* world, pawl_id body, uint32_t tile, const char** tag,
                               size_t itemSize, const pawl_datum** data, size_t* count) {
    return guarded([&] {
        const ListRequest request(itemSize, data, count);
        required(tag, "tag") = "";
        pawl_world::Answers& answers = required(world, "the world").answers;
        answers.tileKind = kindOfTile(*world, fromC(body), tile);
        request.answer(answers.tileData, answers.tileKind.data, datumToC);
        *tag = answers.tileKind.tag.c_str();
    });
}

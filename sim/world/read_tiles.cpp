// Reading tile maps back.
#include "world/read_tiles.hpp"

#include "math/float_environment.hpp"
#include "world/bodies.hpp"
#include "world/entities.hpp"
#include "world/game_data.hpp"

namespace pawl {
namespace {

TileKind describeKind(const State& state, const KindIndex& kind) {
    if (kind.slot == noSlot) return {};
    TileKind described{describeShapes(kind.pieces),
                       std::string(state.tileKinds[kind.slot].tag.view())};
    for (const Slot slot : kind.data)
        described.data.push_back(datumFrom(state.tileData[slot].datum));
    std::sort(described.data.begin(), described.data.end(),
              [](const Datum& a, const Datum& b) { return a.key < b.key; });
    return described;
}

TileState stateOfTile(const Memory& world, const MapIndex& map, Cell cell) {
    return {cell, tileIn(world.state, map, cell), centerOfCell(world, map, cell)};
}

}  // namespace

const MapIndex& requireMap(const Simulation& sim, const Ref& body) {
    const Slot slot = slotOf(sim, EntityType::body, body);
    if (const MapIndex* map = findMap(sim, slot)) return *map;
    throw Error(ErrorCode::invalid, describe(sim, sim.state.bodies[slot].id) + " has no tile map");
}

void checkTileNumber(std::uint32_t tile, std::size_t kinds) {
    if (tile <= kinds) return;
    throw Error(ErrorCode::outOfRange, "there is no tile " + std::to_string(tile) +
                                           ", as the map's kinds end at " + std::to_string(kinds));
}

std::vector<std::uint16_t> tilesOf(const State& state, const MapIndex& map) {
    std::vector<std::uint16_t> tiles;
    tiles.reserve(std::size_t{map.tiles.x} * map.tiles.y);
    for (std::uint32_t y = 0; y < map.tiles.y; ++y) {
        for (std::uint32_t x = 0; x < map.tiles.x; ++x)
            tiles.push_back(static_cast<std::uint16_t>(tileIn(state, map, {x, y})));
    }
    return tiles;
}

bool World::hasTileMap(const Ref& body) const {
    return sim_->state.tileMaps.contains(slotOf(*sim_, EntityType::body, body));
}

Optional<TileMapDef> World::tileMap(const Ref& body) const {
    const MapIndex* map = findMap(*sim_, slotOf(*sim_, EntityType::body, body));
    if (map == nullptr) return std::nullopt;
    TileMapDef def{convert<float>(map->tileSize), map->tiles.x, map->tiles.y};
    for (const KindIndex& kind : std::span(map->kinds).subspan(1))
        def.kinds.push_back(describeKind(sim_->state, kind));
    return def;
}

Optional<TileState> World::tileAt(const Ref& body, std::int64_t x, std::int64_t y) const {
    const FloatEnvironment strict;
    const MapIndex& map = requireMap(*sim_, body);
    if (x < 0 || y < 0 || x >= map.tiles.x || y >= map.tiles.y) return std::nullopt;
    return stateOfTile(*sim_, map, {static_cast<std::uint32_t>(x), static_cast<std::uint32_t>(y)});
}

Optional<TileState> World::tileAt(const Ref& body, Point inWorld) const {
    const FloatEnvironment strict;
    const MapIndex& map = requireMap(*sim_, body);
    const Optional<Cell> cell =
        cellAt(map, pointInFrame(sim_->cache.frames[map.body].pose, inWorld));
    if (!cell) return std::nullopt;
    return stateOfTile(*sim_, map, *cell);
}

TileKind World::tileKind(const Ref& body, std::uint32_t tile) const {
    const MapIndex& map = requireMap(*sim_, body);
    checkTileNumber(tile, map.kinds.size() - 1);
    return describeKind(sim_->state, map.kinds[tile]);
}

}  // namespace pawl

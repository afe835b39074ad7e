#include "tiles/maps.hpp"

#include "tiles/pieces.hpp"

namespace pawl {
namespace {

template <class Maps>
auto placeOfMap(Maps& maps, Slot body) {
    return std::partition_point(maps.begin(), maps.end(),
                                [body](const auto& map) { return map->body < body; });
}

}  // namespace

const MapIndex& mapOf(const Memory& world, Slot body) {
    return **placeOfMap(*world.cache.tiles.maps, body);
}

const MapIndex* findMap(const Memory& world, Slot body) {
    return world.state.tileMaps.contains(body) ? &mapOf(world, body) : nullptr;
}

std::uint32_t countOwnedShapes(const Memory& world, Slot body) {
    const MapIndex* map = findMap(world, body);
    if (map == nullptr) return world.cache.collidersOf.count(body);
    std::uint32_t count = map->weight;
    world.cache.collidersOf.forEach(
        body, [&](Slot slot) { count += isTile(world.state.colliders[slot]) ? 0 : 1; });
    return count;
}

void checkMapSize(const TileMap& size) {
    const std::uint64_t tiles = std::uint64_t{size.width} * size.height;
    if (tiles > limits::tilesPerMap.value) {
        throw Error(ErrorCode::limit, "it has " + std::to_string(tiles) +
                                          " tiles, and the limit is " +
                                          std::to_string(limits::tilesPerMap.value));
    }
    if ((size.width + 1.0) * size.tileSize.x > ranges::local.max ||
        (size.height + 1.0) * size.tileSize.y > ranges::local.max) {
        throw Error(ErrorCode::outOfRange,
                    "with one more tile, it must be at most 100000 m on each side");
    }
}

void checkTilePiece(const TileMap& size, const Piece& piece) {
    const Point tileSize = convert<double>(size.tileSize);
    if (overhangOf(piece, tileSize) > 1.00001 * minOf(tileSize.x, tileSize.y)) {
        throw Error(ErrorCode::outOfRange,
                    "a shape reaches more than a tile past its tile's edges; it is measured in "
                    "metres from the lower left corner");
    }
    if (!placePiece(piece, tileSize, {size.width - 1, size.height - 1})) {
        throw Error(ErrorCode::invalid, "a shape is too thin for the far corner of so large a map");
    }
}

MapIndex blankIndex(Slot body, const TileMap& size) {
    MapIndex map{body, convert<double>(size.tileSize), {size.width, size.height}};
    map.chunks = chunksFor(map.tiles);
    map.chunkSlots.assign(std::size_t{map.chunks.x} * map.chunks.y, noSlot);
    map.kinds.resize(size.kinds + 1);
    return map;
}

void finishIndex(Memory& world, MapIndex map) {
    std::size_t weight = map.chunkSlots.size() + map.kinds.size() - 1;
    for (KindIndex& kind : map.kinds) {
        weight += kind.shapes.size() + kind.data.size();
        for (const Slot slot : kind.shapes) {
            const Collider& shape = world.state.tileShapes[slot];
            Optional<Area> area;
            if (world.state.tileAreas.contains(slot)) area = world.state.tileAreas[slot];
            kind.pieces.push_back(shapePieceOf(shape, area, map.tileSize));
            map.solid = true;
            map.overhang = maxOf(map.overhang, overhangOf(shape.piece, map.tileSize));
        }
    }
    map.weight = static_cast<std::uint32_t>(weight);
    auto& maps = world.cache.tiles.maps.edit();
    const auto place = placeOfMap(maps, map.body);
    maps.insert(place, std::make_shared<const MapIndex>(std::move(map)));
}

void addMap(Memory& world, Slot body, const MapDraft& draft) {
    State& state = world.state;
    state.tileMaps.put(body, draft.size);
    MapIndex map = blankIndex(body, draft.size);
    for (TileChunk chunk : draft.chunks) {
        chunk.body = body;
        map.chunkSlots[chunk.number] = state.tileChunks.add(chunk);
    }
    std::uint32_t number = 0;
    for (const KindDraft& given : draft.kinds) {
        KindIndex& kind = map.kinds[++number];
        kind.slot = state.tileKinds.add({body, number, given.tag});
        for (Collider shape : given.shapes) {
            shape.body = kind.slot;
            kind.shapes.push_back(state.tileShapes.add({shape}));
            if (const Optional<Area>& area = given.areas[shape.shapeNumber])
                state.tileAreas.put(kind.shapes.back(), {*area});
        }
        for (const StoredDatum& datum : given.data)
            kind.data.push_back(state.tileData.add({kind.slot, datum}));
    }
    finishIndex(world, std::move(map));
}

void removeMap(Memory& world, Slot body) {
    State& state = world.state;
    const MapIndex& map = mapOf(world, body);
    for (const Slot slot : map.chunkSlots) state.tileChunks.remove(slot);
    for (const KindIndex& kind : std::span(map.kinds).subspan(1)) {
        for (const Slot slot : kind.shapes) {
            if (state.tileAreas.contains(slot)) state.tileAreas.remove(slot);
            state.tileShapes.remove(slot);
        }
        for (const Slot slot : kind.data) state.tileData.remove(slot);
        state.tileKinds.remove(kind.slot);
    }
    state.tileMaps.remove(body);
    auto& maps = world.cache.tiles.maps.edit();
    maps.erase(placeOfMap(maps, body));
}

}  // namespace pawl

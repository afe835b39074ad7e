#include "engine/load_tiles.hpp"

#include <map>

#include "engine/checks.hpp"
#include "tiles/maps.hpp"
#include "tiles/pieces.hpp"
#include "world/game_data.hpp"

namespace pawl {
namespace {

class MapLoader {
public:
    explicit MapLoader(Simulation& sim) : sim_(sim), state_(sim.state) {}

    void run() {
        const auto loadEach = [&](const auto& table, std::string_view what) {
            checkEach(table, what, [&](Slot slot, const auto& record) { load(slot, record); });
        };
        loadEach(state_.tileMaps, "tile map");
        loadEach(state_.tileChunks, "tile chunk");
        loadEach(state_.tileKinds, "tile kind");
        loadEach(state_.tileShapes, "tile shape");
        loadEach(state_.tileAreas, "tile area");
        loadEach(state_.tileData, "tile datum");
        checkEach(state_.tileMaps, "tile map", [&](Slot body, const TileMap&) { finish(body); });
    }

private:
    MapIndex& mapOn(Slot body) {
        const auto found = maps_.find(body);
        require(found != maps_.end(), "its map is missing");
        return found->second;
    }
    KindIndex& kindIn(Slot slot) {
        require(state_.tileKinds.contains(slot), "its kind is missing");
        return mapOn(state_.tileKinds[slot].body).kinds[state_.tileKinds[slot].number];
    }

    void load(Slot body, const TileMap& size) {
        require(state_.bodies.contains(body) && body != groundSlot &&
                    state_.bodies[body].type != BodyType::dynamic,
                "its body is missing or dynamic");
        checkMapSize(size);
        const Cell chunks = chunksFor({size.width, size.height});
        chunks_ += std::uint64_t{chunks.x} * chunks.y;
        kinds_ += size.kinds;
        require(maps_.size() < limits::tileMaps && chunks_ <= state_.tileChunks.size() &&
                    kinds_ <= state_.tileKinds.size(),
                "it is one too many, or lacks chunks or kinds");
        maps_.emplace(body, blankIndex(body, size));
    }
    // There are no fewer chunks and kinds than places for them, so if none is twice, none lacks.
    void load(Slot slot, const TileChunk& chunk) {
        MapIndex& map = mapOn(chunk.body);
        require(chunk.number < map.chunkSlots.size() && map.chunkSlots[chunk.number] == noSlot,
                "it is outside its map, or comes twice");
        map.chunkSlots[chunk.number] = slot;
        for (std::uint32_t place = 0; place < tilesPerChunk; ++place) {
            const std::uint32_t tile = chunk.tile(place);
            require(tile == 0 || (tile < map.kinds.size() &&
                                  isInside(map, cellInChunk(map, chunk.number, place))),
                    "a tile has no kind, or is outside its map");
        }
    }
    void load(Slot slot, const StoredTileKind& kind) {
        std::vector<KindIndex>& kinds = mapOn(kind.body).kinds;
        require(kind.number > 0 && kind.number < kinds.size() && kinds[kind.number].slot == noSlot,
                "its number is unknown, or comes twice");
        kinds[kind.number].slot = slot;
    }
    // A kind's shapes were added in order, each in the lowest free slot.
    void load(Slot slot, const TileShape& shape) {
        std::vector<Slot>& shapes = kindIn(shape.body).shapes;
        checkPiece(shape.piece);
        checkTilePiece(state_.tileMaps[state_.tileKinds[shape.body].body], shape.piece);
        require(shapes.size() < limits::shapesPerTile.value &&
                    followsOn(shapes.empty() ? nullptr : &state_.tileShapes[shapes.back()], shape),
                "it is one too many, or does not follow on");
        shapes.push_back(slot);
    }
    void load(Slot slot, const TileArea& area) {
        require(state_.tileShapes.contains(slot), "its shape is missing");
        checkAreaOn(state_.tileShapes[slot], area);
    }
    void load(Slot slot, const TileDatum& record) {
        std::vector<Slot>& data = kindIn(static_cast<Slot>(record.kind)).data;
        checkStoredDatum(record.datum);
        const auto hasSameKey = [&](Slot other) {
            return state_.tileData[other].datum.key.view() == record.datum.key.view();
        };
        require(data.size() < limits::dataPerEntity.value &&
                    std::none_of(data.begin(), data.end(), hasSameKey),
                "it is one too many, or comes twice");
        data.push_back(slot);
    }
    void finish(Slot body) { finishIndex(sim_, std::move(mapOn(body))); }

    Simulation& sim_;
    const State& state_;
    std::map<Slot, MapIndex> maps_;
    std::uint64_t chunks_ = 0;
    std::uint64_t kinds_ = 0;
};

void checkOpenChunk(const Simulation& sim, Slot slot, const OpenChunk& open) {
    const State& state = sim.state;
    require(state.tileChunks.contains(slot) && state.tileChunks[slot].body == open.body,
            "its chunk is missing");
    const std::vector<Collider> wanted =
        piecesOfChunk(mapOf(sim, open.body), state.tileChunks[slot]);
    std::vector<Slot> pieces = sim.cache.tiles.piecesOf.sorted(slot);
    std::sort(pieces.begin(), pieces.end(), [&](Slot a, Slot b) {
        return state.colliders[a].pieceNumber < state.colliders[b].pieceNumber;
    });
    const auto matches = [&](const Collider& piece, Slot found) {
        const Optional<Area> area = areaOfTile(mapOf(sim, open.body), piece);
        return areIdentical(piece, state.colliders[found]) &&
               area.has_value() == state.areas.contains(found) &&
               (!area || areIdentical(*area, state.areas[found]));
    };
    require(std::equal(wanted.begin(), wanted.end(), pieces.begin(), pieces.end(), matches),
            "its shapes are not those of its tiles");
}

}  // namespace

void loadTileMaps(Simulation& sim) {
    MapLoader(sim).run();
}

void loadTilePieces(Simulation& sim) {
    checkEach(sim.state.colliders, "shape", [&](Slot slot, const Collider& collider) {
        if (!isTile(collider)) return;
        const MapIndex* map = findMap(sim, collider.body);
        const std::uint32_t number = chunkNumberOf(collider);
        const Slot chunk =
            map != nullptr && number < map->chunkSlots.size() ? map->chunkSlots[number] : noSlot;
        require(sim.state.openChunks.contains(chunk), "it is a tile of no open chunk");
        sim.cache.tiles.piecesOf.attach(slot, 0, chunk);
        ++sim.cache.tiles.pieces;
    });
    checkEach(sim.state.openChunks, "open chunk",
              [&](Slot slot, const OpenChunk& open) { checkOpenChunk(sim, slot, open); });
}

}  // namespace pawl

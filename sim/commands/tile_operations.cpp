#include "commands/tile_operations.hpp"

#include "world/areas.hpp"
#include "world/game_data.hpp"
#include "world/prices.hpp"
#include "world/read_tiles.hpp"
#include "world/tile_edits.hpp"

namespace pawl {
namespace {

void requireOfMap(bool holds, const std::string& otherwise) {
    if (!holds) throw Error(ErrorCode::invalid, otherwise);
}

std::size_t longestRow(const TileMapDef& def) {
    std::size_t longest = 0;
    for (const std::string& row : def.rows) longest = std::max(longest, row.size());
    return longest;
}

TileMap checkedSize(const TileMapDef& def) {
    const auto [width, height] = tilesAlongSides(def);
    requireOfMap(width > 0 && height > 0, R"(it needs a "width" and "height", or "rows")");
    const TileMap size{def.sizeOfTile(), width, height,
                       static_cast<std::uint32_t>(def.kinds.size())};
    checkMapSize(size);
    const std::string sides = std::to_string(width) + " by " + std::to_string(height);
    requireOfMap(def.tiles.empty() || def.rows.empty(), R"(give "tiles" or "rows", and not both)");
    requireOfMap(def.tiles.empty() || def.tiles.size() == std::size_t{width} * height,
                 "it is " + sides + R"(, but "tiles" has )" + std::to_string(def.tiles.size()));
    requireOfMap(def.rows.empty() || (def.rows.size() == height && longestRow(def) <= width),
                 "it is " + sides + R"(, but its "rows" are )" + std::to_string(longestRow(def)) +
                     " by " + std::to_string(def.rows.size()));
    return size;
}

std::vector<std::uint16_t> tilesOfPicture(const TileMapDef& def, const TileMap& size) {
    std::array<Optional<std::uint16_t>, 256> tileOf{};
    tileOf[' '] = tileOf['.'] = std::uint16_t{0};
    for (std::size_t i = 0; i < def.kinds.size(); ++i) {
        const std::string& symbol = def.kinds[i].symbol;
        if (symbol.empty()) continue;
        Optional<std::uint16_t>& tile = tileOf[static_cast<std::uint8_t>(symbol[0])];
        requireOfMap(!tile, "kinds[" + std::to_string(i) + "]: the symbol \"" + symbol +
                                "\" stands for no tile, or for an earlier kind");
        tile = static_cast<std::uint16_t>(i + 1);
    }
    std::vector<std::uint16_t> tiles(std::size_t{size.width} * size.height);
    for (std::size_t row = 0; row < def.rows.size(); ++row) {
        for (std::size_t x = 0; x < def.rows[row].size(); ++x) {
            const Optional<std::uint16_t> tile =
                tileOf[static_cast<std::uint8_t>(def.rows[row][x])];
            if (!tile) {
                throw Error(ErrorCode::invalid,
                            "rows[" + std::to_string(row) +
                                "]: no kind has the symbol at x = " + std::to_string(x));
            }
            tiles[(size.height - 1 - row) * size.width + x] = *tile;
        }
    }
    return tiles;
}

std::vector<TileChunk> chunksOf(std::span<const std::uint16_t> tiles, const TileMap& size) {
    const MapIndex map = blankIndex(noSlot, size);
    std::vector<TileChunk> chunks(map.chunkSlots.size());
    for (std::uint32_t number = 0; number < chunks.size(); ++number) chunks[number].number = number;
    for (std::uint32_t i = 0; i < tiles.size(); ++i) {
        if (tiles[i] == 0) continue;
        const Cell cell{i % size.width, i / size.width};
        if (tiles[i] > size.kinds) {
            throw Error(ErrorCode::outOfRange,
                        "tiles[" + std::to_string(i) + "] is " + std::to_string(tiles[i]) +
                            ", and its kinds end at " + std::to_string(size.kinds));
        }
        chunks[chunkNumberOf(map, cell)].setTile(placeInChunk(cell), tiles[i]);
    }
    return chunks;
}

KindDraft draftKind(const Request& request, const TileKind& kind, const TileMap& size) {
    KindDraft draft{collidersFor(request, kind.shapes, 0), Text(kind.tag)};
    request.sim.meter.edits += price::shape * draft.shapes.size() + price::datum * kind.data.size();
    checkRoom(0, draft.shapes.size(), limits::shapesPerTile.value, "shapes in a tile");
    for (const Collider& shape : draft.shapes) checkTilePiece(size, shape.piece);
    for (const ShapeDef& shape : kind.shapes)
        draft.areas.push_back(isArea(shape) ? Optional<Area>(areaOf(shape)) : std::nullopt);
    for (const Datum& datum : kind.data) {
        if (datum.hasValue()) draft.data.push_back(storedFrom({}, datum));
    }
    return draft;
}

MapDraft draftChecked(const Request& request, const TileMapDef& def) {
    const State& state = request.sim.state;
    MapDraft draft{checkedSize(def)};
    const Cell chunks = chunksFor({draft.size.width, draft.size.height});
    const std::uint64_t chunkCount = std::uint64_t{chunks.x} * chunks.y;
    checkRoom(state.tileMaps.size(), 1, limits::tileMaps, "tile maps in a world");
    checkRoom(state.tileChunks.size(), chunkCount, limits::tileChunks,
              "chunks of 16 by 16 tiles in a world");
    checkRoom(state.tileKinds.size(), def.kinds.size(), limits::tileKindItems,
              "kinds of tile in a world");
    std::size_t shapes = 0;
    std::size_t data = 0;
    for (const TileKind& kind : def.kinds) {
        try {
            draft.kinds.push_back(draftKind(request, kind, draft.size));
        } catch (const Error& flaw) {
            throw Error(flaw.code(),
                        "kinds[" + std::to_string(draft.kinds.size()) + "]: " + flaw.what());
        }
        checkRoom(state.tileShapes.size(), shapes += draft.kinds.back().shapes.size(),
                  limits::tileKindItems, "shapes in a world's kinds of tile");
        checkRoom(state.tileData.size(), data += draft.kinds.back().data.size(),
                  limits::tileKindItems, "data values in a world's kinds of tile");
    }
    request.sim.meter.edits +=
        price::tile * tilesPerChunk * chunkCount + price::datum * def.kinds.size();
    draft.chunks = def.rows.empty() ? chunksOf(def.tiles, draft.size)
                                    : chunksOf(tilesOfPicture(def, draft.size), draft.size);
    return draft;
}

}  // namespace

Cell tilesAlongSides(const TileMapDef& def) {
    return {def.width != 0 ? def.width : static_cast<std::uint32_t>(longestRow(def)),
            def.height != 0 ? def.height : static_cast<std::uint32_t>(def.rows.size())};
}

std::size_t countShapes(const TileMapDef& map) {
    const Cell chunks = chunksFor(tilesAlongSides(map));
    std::size_t count = std::size_t{chunks.x} * chunks.y + map.kinds.size();
    for (const TileKind& kind : map.kinds) count += countShapes(kind.shapes) + kind.data.size();
    return count;
}

MapDraft draftMap(const Request& request, const TileMapDef& def) {
    try {
        return draftChecked(request, def);
    } catch (const Error& flaw) {
        throw Error(flaw.code(), std::string("tile_map: ") + flaw.what());
    }
}

void checkTypeOfMap(Optional<BodyType> type) {
    requireOfMap(type != BodyType::dynamic, "a body with a tile map is static or kinematic");
}

void apply(const Request& request, const SetTiles& op) {
    Simulation& sim = request.sim;
    const MapIndex& map = requireMap(sim, op.body);
    const Cell last{op.x + op.width - 1, op.y + op.height - 1};
    if (!isInside(map, last)) {
        throw Error(ErrorCode::outOfRange, "the cell [" + std::to_string(last.x) + ", " +
                                               std::to_string(last.y) + "] is outside a map of " +
                                               std::to_string(map.tiles.x) + " by " +
                                               std::to_string(map.tiles.y));
    }
    checkTileNumber(op.tile, map.kinds.size() - 1);
    if (!fillTiles(sim, map, {op.x, op.y}, last, op.tile)) return;
    sim.result.tileEdits.push_back(op);
    sim.result.tileEdits.back().body = sim.state.bodies[map.body].id;
}

}  // namespace pawl

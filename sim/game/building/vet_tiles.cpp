#include "game/building/vet_tiles.hpp"

#include "commands/tile_operations.hpp"
#include "tiles/pieces.hpp"
#include "world/prices.hpp"
#include "world/read_tiles.hpp"

namespace pawl {
namespace {

Bounds boxOfMap(Point tileSize, Cell tiles, double overhang) {
    return grownBy({{}, {tiles.x * tileSize.x, tiles.y * tileSize.y}}, overhang);
}

WeighedPiece rectangleOf(const Bounds& box) {
    const Vec2 lower = convert<float>(box.lower);
    const Vec2 upper = convert<float>(box.upper);
    return {{.kind = GeometryKind::polygon,
             .count = 4,
             .vertices = {lower, Vec2{upper.x, lower.y}, upper, Vec2{lower.x, upper.y}}}};
}

}  // namespace

WeighedPiece outlineOf(const MapIndex& map) {
    return rectangleOf(boxOfMap(map.tileSize, map.tiles, map.overhang));
}

WeighedPiece vetTileMap(const Inspector& inspector, const TileMapDef& def) {
    inspector.needs(BuildPower::tiles, R"("tile_map" is given)");
    inspector.nothingAfter("rows", def);
    inspector.world().meter.edits += price::vetting * def.kinds.size();
    std::vector<WeighedPiece> pieces;
    for (std::size_t index = 0; index < def.kinds.size(); ++index) {
        const TileKind& kind = def.kinds[index];
        const Inspector ofKind = inspector.within("kinds[" + std::to_string(index) + ']');
        ofKind.nothingAfter("symbol", kind);
        ofKind.gameData(kind.tag, kind.data);
        vetShapes(ofKind, kind.shapes, pieces);
    }
    const Point tileSize = convert<double>(def.sizeOfTile());
    double overhang = 0;
    for (const WeighedPiece& each : pieces)
        overhang = maxOf(overhang, overhangOf(each.piece, tileSize));
    const Bounds box = boxOfMap(tileSize, tilesAlongSides(def), overhang);
    inspector.atMost(&BuildBounds::maxBodyRadius, R"(the reach of "tile_map")", length(box.upper));
    return rectangleOf(box);
}

void vetTiles(const Inspector& inspector, const SetTiles& op) {
    inspector.needs(BuildPower::tiles, R"("op" is "set_tiles")");
    inspector.nothingAfter("tile", op);
    const Simulation& world = inspector.world();
    const MapIndex& map = requireMap(world, op.body);
    const Bounds cells = boxOfCells(map, {op.x, op.y}, {op.x + op.width - 1, op.y + op.height - 1});
    inspector.inRegion("the rectangle of cells",
                       boxInWorld(world.cache.frames[map.body].pose, cells));
}

}  // namespace pawl

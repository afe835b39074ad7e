#include "tiles/pieces.hpp"

#include "collision/corners.hpp"

namespace pawl {
namespace {

constexpr auto piecesPerTile = static_cast<std::uint32_t>(limits::shapesPerTile.value);

/// Rounding, as of a box's centre plus its half, must not leave a crack between tiles.
bool isAtEdge(float coordinate, double edge, double size) {
    return magnitude(coordinate - edge) <= 1e-5 * size;
}

float placeCoordinate(float coordinate, double size, std::uint32_t cell, std::uint32_t span) {
    if (isAtEdge(coordinate, size, size)) return static_cast<float>((cell + span) * size);
    return static_cast<float>(cell * size + (isAtEdge(coordinate, 0, size) ? 0 : coordinate));
}

bool isUprightRectangle(const Piece& piece) {
    if (piece.kind != GeometryKind::polygon || piece.count != 4 || piece.radius != 0) return false;
    for (std::size_t i = 0; i < 4; ++i) {
        const Vec2 edge = piece.vertices[(i + 1) % 4] - piece.vertices[i];
        if (edge.x != 0 && edge.y != 0) return false;
    }
    return true;
}

Bounds tightBoundsOf(const Piece& piece) {
    Bounds box{{endless, endless}, {-endless, -endless}};
    for (std::size_t i = 0; i < piece.count; ++i) {
        const Point at = convert<double>(piece.vertices[i]);
        box = {{minOf(box.lower.x, at.x), minOf(box.lower.y, at.y)},
               {maxOf(box.upper.x, at.x), maxOf(box.upper.y, at.y)}};
    }
    return grownBy(box, piece.radius);
}

/// Runs along each row come first, and equal runs then stack, so that floors are long.
class ChunkMerger {
public:
    explicit ChunkMerger(const TileChunk& chunk) : chunk_(chunk) {}

    /// Zero if the piece of an earlier tile covers this one.
    [[nodiscard]] Cell spanAt(std::uint32_t place, const ShapePiece& piece) const {
        const std::uint32_t kind = chunk_.tile(place);
        const std::uint32_t width = runAt(place, kind, piece);
        if (width == 0 || !piece.joinsUp) return {width, 1};
        if (place >= chunkSide && runAt(place - chunkSide, kind, piece) == width) return {};
        std::uint32_t height = 1;
        while (place + height * chunkSide < tilesPerChunk &&
               runAt(place + height * chunkSide, kind, piece) == width)
            ++height;
        return {width, height};
    }

private:
    /// The length of the run that starts here, or zero.
    [[nodiscard]] std::uint32_t runAt(std::uint32_t place, std::uint32_t kind,
                                      const ShapePiece& piece) const {
        if (chunk_.tile(place) != kind) return 0;
        if (!piece.joinsAcross) return 1;
        const std::uint32_t column = place % chunkSide;
        if (column > 0 && chunk_.tile(place - 1) == kind) return 0;
        std::uint32_t run = 1;
        while (column + run < chunkSide && chunk_.tile(place + run) == kind) ++run;
        return run;
    }

    const TileChunk& chunk_;
};

}  // namespace

ShapePiece shapePieceOf(const Collider& collider, const Optional<Area>& area, Point tileSize) {
    // Each sensor has its own events, and each attraction its own centre.
    const bool standsAlone = area ? area->attraction != 0 : bool{collider.sensor};
    if (standsAlone || !isUprightRectangle(collider.piece)) return {collider, area};
    const Bounds box = tightBoundsOf(collider.piece);
    const auto fills = [](double lower, double upper, double size) {
        return isAtEdge(static_cast<float>(lower), 0, size) &&
               isAtEdge(static_cast<float>(upper), size, size);
    };
    // Each one-way tile has a top to land on.
    return {collider, area, fills(box.lower.x, box.upper.x, tileSize.x),
            !collider.isOneWay() && fills(box.lower.y, box.upper.y, tileSize.y)};
}

double overhangOf(const Piece& piece, Point tileSize) {
    const Bounds box = tightBoundsOf(piece);
    return std::max(
        {0.0, -box.lower.x, -box.lower.y, box.upper.x - tileSize.x, box.upper.y - tileSize.y});
}

Optional<Piece> placePiece(const Piece& piece, Point tileSize, Cell cell, Cell span) {
    Piece placed = piece;
    for (std::size_t i = 0; i < piece.vertices.size(); ++i) {
        if (!usesVertex(piece, i)) continue;
        placed.vertices[i] = {placeCoordinate(piece.vertices[i].x, tileSize.x, cell.x, span.x),
                              placeCoordinate(piece.vertices[i].y, tileSize.y, cell.y, span.y)};
    }
    if (isSound(placed)) return placed;
    if (placed.kind != GeometryKind::polygon) return std::nullopt;

    // Rounding has flattened a corner.
    const std::vector<Vec2> corners = cornersOf({placed.vertices.data(), placed.count});
    placed.vertices = {};
    placed.count = static_cast<std::uint8_t>(corners.size());
    std::copy(corners.begin(), corners.end(), placed.vertices.begin());
    return isSound(placed) ? Optional<Piece>(placed) : std::nullopt;
}

Collider colliderOfTile(const MapIndex& map, Cell cell, std::uint32_t kind, std::uint32_t index,
                        const Piece& placed) {
    Collider collider = map.kinds[kind].pieces[index].collider;
    collider.body = map.body;
    collider.shapeNumber = tileShapes + kind;
    collider.pieceNumber =
        (chunkNumberOf(map, cell) * tilesPerChunk + placeInChunk(cell)) * piecesPerTile + index;
    collider.piece = placed;
    return collider;
}

std::vector<Collider> piecesOfChunk(const MapIndex& map, const TileChunk& chunk) {
    const ChunkMerger merger(chunk);
    std::vector<Collider> colliders;
    for (std::uint32_t place = 0; place < tilesPerChunk; ++place) {
        const std::uint32_t kind = chunk.tile(place);
        const std::vector<ShapePiece>& pieces = map.kinds[kind].pieces;
        for (std::uint32_t index = 0; index < pieces.size(); ++index) {
            const Cell span = merger.spanAt(place, pieces[index]);
            if (span.x == 0) continue;
            const Cell cell = cellInChunk(map, chunk.number, place);
            if (const auto placed =
                    placePiece(pieces[index].collider.piece, map.tileSize, cell, span))
                colliders.push_back(colliderOfTile(map, cell, kind, index, *placed));
        }
    }
    return colliders;
}

std::uint32_t chunkNumberOf(const Collider& tile) {
    return tile.pieceNumber / piecesPerTile / tilesPerChunk;
}

const ShapePiece& sourceOf(const MapIndex& map, const Collider& tile) {
    return map.kinds[tile.shapeNumber - tileShapes].pieces[tile.pieceNumber % piecesPerTile];
}

Cell cellNearest(const MapIndex& map, const Collider& tile, Point point) {
    const Cell first =
        cellInChunk(map, chunkNumberOf(tile), tile.pieceNumber / piecesPerTile % tilesPerChunk);
    const ShapePiece& source = sourceOf(map, tile);
    const Point end = tightBoundsOf(tile.piece).upper;
    const auto along = [](std::uint32_t start, double at, double upper, double size) {
        return static_cast<std::uint32_t>(maxOf<double>(minOf(at, upper - size / 2) / size, start));
    };
    return {source.joinsAcross ? along(first.x, point.x, end.x, map.tileSize.x) : first.x,
            source.joinsUp ? along(first.y, point.y, end.y, map.tileSize.y) : first.y};
}

Optional<Area> areaOfTile(const MapIndex& map, const Collider& tile) {
    Optional<Area> area = sourceOf(map, tile).area;
    if (!area || area->attraction == 0) return area;
    const Cell cell = cellNearest(map, tile, {});
    const Point center = boxOfCells(map, cell, cell).lower + convert<double>(area->center);
    area->center = convert<float>(clampEach(center, ranges::local.max));
    return area;
}

bool haveOneSource(const Collider& a, const Collider& b) {
    return isTile(a) && a.body == b.body && a.shapeNumber == b.shapeNumber &&
           a.pieceNumber % piecesPerTile == b.pieceNumber % piecesPerTile;
}

}  // namespace pawl

// Where a map's cells and chunks lie, and which of them a box meets.
#pragma once

#include "simulation.hpp"

namespace pawl {

inline Cell chunksFor(Cell tiles) {
    return {(tiles.x + chunkSide - 1) / chunkSide, (tiles.y + chunkSide - 1) / chunkSide};
}
inline std::uint32_t chunkNumberOf(const MapIndex& map, Cell cell) {
    return cell.y / chunkSide * map.chunks.x + cell.x / chunkSide;
}
inline std::uint32_t placeInChunk(Cell cell) {
    return cell.y % chunkSide * chunkSide + cell.x % chunkSide;
}
inline Cell cellInChunk(const MapIndex& map, std::uint32_t chunk, std::uint32_t place) {
    return {chunk % map.chunks.x * chunkSide + place % chunkSide,
            chunk / map.chunks.x * chunkSide + place / chunkSide};
}
inline bool isInside(const MapIndex& map, Cell cell) {
    return cell.x < map.tiles.x && cell.y < map.tiles.y;
}
/// For a point in the map's frame. Nothing if it is outside.
inline Optional<Cell> cellAt(const MapIndex& map, Point point) {
    const Point at{point.x / map.tileSize.x, point.y / map.tileSize.y};
    const bool inside = at.x >= 0 && at.y >= 0 && at.x < map.tiles.x && at.y < map.tiles.y;
    if (!inside) return std::nullopt;
    return Cell{static_cast<std::uint32_t>(at.x), static_cast<std::uint32_t>(at.y)};
}
/// The cell is inside the map.
inline std::uint32_t tileIn(const State& state, const MapIndex& map, Cell cell) {
    return state.tileChunks[map.chunkSlots[chunkNumberOf(map, cell)]].tile(placeInChunk(cell));
}

inline Bounds grownBy(const Bounds& box, double margin) {
    return {box.lower - Point{margin, margin}, box.upper + Point{margin, margin}};
}
/// In the map's frame, with both cells in it.
inline Bounds boxOfCells(const MapIndex& map, Cell first, Cell last) {
    return {{first.x * map.tileSize.x, first.y * map.tileSize.y},
            {(last.x + 1.0) * map.tileSize.x, (last.y + 1.0) * map.tileSize.y}};
}
inline Bounds boxAround(Point center, const Bounds& unturned, Rotation turn) {
    const Point half = 0.5 * (unturned.upper - unturned.lower);
    const double cos = magnitude(turn.cos);
    const double sin = magnitude(turn.sin);
    const Point reach{cos * half.x + sin * half.y, sin * half.x + cos * half.y};
    return {center - reach, center + reach};
}
inline Point pointInFrame(const Transform& pose, Point inWorld) {
    return unrotate(convert<double>(pose.rotation), inWorld - pose.position);
}
inline Point pointInWorld(const Transform& pose, Point inFrame) {
    return pose.position + rotate(convert<double>(pose.rotation), inFrame);
}
inline Bounds boxInFrame(const Transform& pose, const Bounds& box) {
    return boxAround(pointInFrame(pose, 0.5 * (box.lower + box.upper)), box, pose.rotation);
}
inline Bounds boxInWorld(const Transform& pose, const Bounds& box) {
    return boxAround(pointInWorld(pose, 0.5 * (box.lower + box.upper)), box, pose.rotation);
}
inline Point centerOfCell(const Memory& world, const MapIndex& map, Cell cell) {
    return pointInWorld(world.cache.frames[map.body].pose,
                        {(cell.x + 0.5) * map.tileSize.x, (cell.y + 0.5) * map.tileSize.y});
}

/// One axis of a box that moves over a row of squares.
struct AxisPath {
    double lower, upper, travel, side;
    std::uint32_t count;

    /// Calls `visit(square)` for each that the box meets between two shares of its way, in that
    /// order, until that returns false.
    template <class Visit>
    [[nodiscard]] bool forEachBetween(double from, double to, Visit visit) const {
        const double low = (lower + minOf(from * travel, to * travel)) / side;
        const double high = (upper + maxOf(from * travel, to * travel)) / side;
        if (high < 0 || low >= count) return true;
        const auto first = static_cast<std::uint32_t>(maxOf(low, 0.0));
        const auto last = static_cast<std::uint32_t>(minOf(high, count - 1.0));
        for (std::uint32_t i = 0; i <= last - first; ++i) {
            if (!visit(travel < 0 ? last - i : first + i)) return false;
        }
        return true;
    }
    /// The shares of the way at which the box comes to a square that it meets, and leaves it.
    [[nodiscard]] std::pair<double, double> timesIn(std::uint32_t square) const {
        if (travel == 0) return {0, 1};
        const double a = clampBetween((square * side - upper) / travel, 0.0, 1.0);
        const double b = clampBetween(((square + 1.0) * side - lower) / travel, 0.0, 1.0);
        return {minOf(a, b), maxOf(a, b)};
    }
};

/// Calls `visit(square, arrival)` for each square of a grid that a box meets on its way, until that
/// returns false. `arrival()` gives the share of the way before which it cannot be there.
template <class Visit>
void forEachSquare(Point side, Cell count, const Bounds& box, Point travel, Visit visit) {
    const AxisPath across{box.lower.x, box.upper.x, travel.x, side.x, count.x};
    const AxisPath up{box.lower.y, box.upper.y, travel.y, side.y, count.y};
    std::ignore = up.forEachBetween(0, 1, [&](std::uint32_t y) {
        const std::pair<double, double> inRow = up.timesIn(y);
        return across.forEachBetween(inRow.first, inRow.second, [&](std::uint32_t x) {
            return visit(Cell{x, y}, [&] { return maxOf(inRow.first, across.timesIn(x).first); });
        });
    });
}

}  // namespace pawl
